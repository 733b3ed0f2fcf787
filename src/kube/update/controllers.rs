//! Updates of Deployments, StatefulSets and Jobs.

use super::check::{Check, Outcome};
use super::fixed::RERUN;
use super::pod::{drop_account, keeps_its_account};
use crate::yaml::{Node, Scalar, Value};

/// Server-side apply removes only what was applied, and not the defaults that the server added beside it.
pub(super) fn check_deployment(check: &mut Check<'_>) {
    const TYPE: &[&str] = &["spec", "strategy", "type"];
    let was_spelt_out =
        check.update.old.written.at(&["spec", "strategy", "rollingUpdate"]).is_some_and(|it| !it.entries().is_empty());
    if check.texts(TYPE) == [None, Some("Recreate")] && !was_spelt_out {
        check.add(
            Outcome::RefusedServerSide,
            check.place(TYPE),
            "server-side apply refuses the change from the default rollout to `Recreate`",
            r#"first run `kubectl patch` on it with `-p '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'`"#,
        );
    }
}

/// Only a strategy without a `type` gets a `rollingUpdate` from the server, which no apply removes.
pub(super) fn check_stateful_set(check: &mut Check<'_>) {
    const TYPE: &[&str] = &["spec", "updateStrategy", "type"];
    let old = check.update.old.written.at(&["spec", "updateStrategy"]);
    let was_left_out = old.is_none_or(|old| old.get("type").is_none() && old.get("rollingUpdate").is_none());
    if was_left_out && check.texts(TYPE) == [None, Some("OnDelete")] {
        check.add(
            Outcome::Refused,
            check.place(TYPE),
            "the server refuses the change from the default rollout to `OnDelete`",
            r#"first run `kubectl patch` on it with `-p '{"spec":{"updateStrategy":{"type":"OnDelete","rollingUpdate":null}}}'`"#,
        );
    }
}

pub(super) fn check_job(check: &mut Check<'_>) {
    const TEMPLATE: &[&str] = &["spec", "template"];
    check_completions(check);
    let is_suspended = check.old.get("spec").and_then(|spec| spec.flag("suspend")) == Some(true);
    let keeps_account = keeps_its_account(check.update);
    let strip = |template: &mut Node| {
        if is_suspended {
            drop_placement(template);
        }
        if keeps_account {
            drop_account(template);
        }
    };
    if check.differ_without(TEMPLATE, strip) {
        check.refuse_change(TEMPLATE, RERUN);
    }
}

/// Until a suspended Job first starts, it may still be told where to run.
fn drop_placement(template: &mut Node) {
    template.remove("metadata");
    let Some(Node { value: Value::Map(pod), .. }) = template.get_mut("spec") else { return };
    pod.retain_mut(|(key, value)| match key.as_str() {
        "nodeSelector" | "tolerations" | "schedulingGates" => false,
        "affinity" => {
            value.remove("nodeAffinity");
            !value.entries().is_empty()
        }
        _ => true,
    });
}

fn check_completions(check: &mut Check<'_>) {
    const COMPLETIONS: &[&str] = &["spec", "completions"];
    let [old, new] = [check.update.old, check.update.new].map(|version| {
        ["completions", "parallelism"].map(|field| match version.written.at(&["spec", field])?.scalar()? {
            Scalar::Int(count) => Some(count),
            _ => None,
        })
    });
    // `completions` gets its default only where `parallelism` is absent too.
    let with_defaults = |counts: [Option<i64>; 2]| match counts {
        [None, None] => [Some(1); 2],
        [completions, parallelism] => [completions, parallelism.or(Some(1))],
    };
    let live = with_defaults(old);
    let applied = |new: Option<i64>, old: Option<i64>, live: Option<i64>| new.or(live.filter(|_| old.is_none()));
    let [completions, parallelism] =
        with_defaults([applied(new[0], old[0], live[0]), applied(new[1], old[1], live[1])]);
    let is_elastic = check.texts(&["spec", "completionMode"]) == [Some("Indexed"); 2] && completions == parallelism;
    if completions != live[0] && !is_elastic {
        check.refuse_at(check.place(COMPLETIONS), COMPLETIONS, RERUN);
    }
}
