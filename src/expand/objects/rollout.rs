//! The fields of a controller's spec that say how its pods are replaced.

use crate::expand::components::Component;
use crate::expand::context::Context;
use crate::expand::parts::{map, non_empty};
use crate::expand::spec::{Field, PodCount, Rollout, RolloutType};
use crate::expand::storage;
use crate::finding::Rule;
use crate::kube::Kind;
use crate::read::At;
use crate::yaml::{Node, Place};

/// Kubernetes' default.
const PROGRESS_DEADLINE_SECONDS: i32 = 600;

pub(super) fn fields(component: &Component<'_>, cx: &mut Context<'_, '_>) -> Node {
    let written = component.get(|spec| &spec.rollout);
    let place = written.map_or(component.own.place, |rollout| rollout.place);
    let mut spec = written.map(|rollout| usable(rollout, component, cx)).unwrap_or_default();
    check_counts(&spec, cx);
    let is_deployment = component.kind == Kind::Deployment;
    if is_deployment {
        check_deadline(&spec, cx);
    }

    let rolling = non_empty(
        map!(place; "maxSurge": spec.max_surge, "maxUnavailable": spec.max_unavailable, "partition": spec.partition),
    );
    if is_deployment && !cx.is_bare && rolling.is_none() && storage::is_held_by_one_node(component, cx) {
        spec.r#type.get_or_insert(At { place, value: RolloutType::Recreate });
    }
    let strategy = non_empty(map!(place; "type": spec.r#type, "rollingUpdate": rolling));
    let (strategy, update_strategy) = if is_deployment { (strategy, None) } else { (None, strategy) };
    map!(place;
        "minReadySeconds": spec.min_ready_seconds,
        "progressDeadlineSeconds": spec.progress_deadline_seconds,
        "revisionHistoryLimit": spec.revision_history_limit,
        "strategy": strategy,
        "updateStrategy": update_strategy,
    )
}

/// The fields that the component's kind has. Any other is an error in its own `rollout`. In a default it is
/// passed over, with a warning if it can be meant for no sibling.
fn usable(spec: &Rollout, component: &Component<'_>, cx: &mut Context<'_, '_>) -> Rollout {
    let (kind, is_own) = (component.kind, component.own.rollout.is_some());
    let mut fits = |fits: bool, place: Place| {
        let message = || format!("the rollout of a {} has no such thing; remove it", kind.name());
        if !fits && is_own {
            cx.refuse(Rule::CONFLICTING_FIELDS, place, message());
        } else if !fits && component.is_the_only_kind && place.is_own() {
            cx.report.add(Rule::IGNORED_FIELD, place, message());
        }
        fits
    };
    let other_kinds_type = if kind == Kind::Deployment { RolloutType::OnDelete } else { RolloutType::Recreate };
    // A DaemonSet either surges or makes pods unavailable, and by default the latter.
    let surges = spec.max_surge.is_some_and(|count| !count.is_zero());
    let counts_fit =
        is_own || kind != Kind::DaemonSet || surges == spec.max_unavailable.is_some_and(|count| count.is_zero());
    Rollout {
        r#type: spec.r#type.filter(|word| fits(word.value != other_kinds_type, word.place)),
        max_surge: spec.max_surge.filter(|count| fits(kind != Kind::StatefulSet && counts_fit, count.place)),
        // A StatefulSet has it only in the newest clusters, and never as 0.
        max_unavailable: spec.max_unavailable.filter(|count| {
            fits(is_own || (kind != Kind::StatefulSet && (counts_fit || !count.is_zero())), count.place)
        }),
        partition: spec.partition.filter(|first| fits(kind == Kind::StatefulSet, first.place)),
        progress_deadline_seconds: spec
            .progress_deadline_seconds
            .filter(|seconds| fits(kind == Kind::Deployment, seconds.place)),
        min_ready_seconds: spec.min_ready_seconds,
        revision_history_limit: spec.revision_history_limit,
    }
}

fn check_counts(spec: &Rollout, cx: &mut Context<'_, '_>) {
    if spec.r#type.is_some_and(|word| word.value != RolloutType::RollingUpdate) {
        let counts = [spec.max_surge, spec.max_unavailable].into_iter().flatten().map(|count| count.place);
        for place in counts.chain(spec.partition.map(|first| first.place)) {
            cx.refuse(
                Rule::CONFLICTING_FIELDS,
                place,
                "this applies only to `type: RollingUpdate`; remove it, or change the type",
            );
        }
    } else if let (Some(unavailable), Some(surge)) = (spec.max_unavailable, spec.max_surge)
        && unavailable.is_zero()
        && surge.is_zero()
    {
        let message = "with `maxSurge` also 0, no pod could ever be replaced; raise one of them";
        cx.report.add(Rule::CONFLICTING_FIELDS, unavailable.place, message);
    }
    at_most_all(&spec.max_unavailable, cx);
}

fn check_deadline(spec: &Rollout, cx: &mut Context<'_, '_>) {
    let deadline = spec.progress_deadline_seconds.filter(|deadline| !cx.report.is_faulty(deadline.place));
    let seconds = deadline.map_or(PROGRESS_DEADLINE_SECONDS, |deadline| deadline.0);
    if let Some(ready) = spec.min_ready_seconds.filter(|ready| ready.0 >= seconds) {
        let message = format!(
            "`progressDeadlineSeconds` ({seconds}) must be greater than `minReadySeconds` ({}); raise it",
            ready.0
        );
        cx.report.add(Rule::CONFLICTING_FIELDS, deadline.map_or(ready.place, |deadline| deadline.place), message);
    }
}

pub(super) fn at_most_all(count: &Field<PodCount>, cx: &mut Context<'_, '_>) {
    if let Some(count) = count.filter(|count| matches!(count.value, PodCount::Percent(101..))) {
        cx.report.check(count.place, Err("this is more than all pods; write at most `100%`".to_owned()));
    }
}
