//! The short form of an RBAC rule, `get list watch: [pods, deployments.apps]`, which names resources as kubectl does.

use smol_str::{SmolStr, format_smolstr};

use super::spec::VERBS;
use crate::finding::wording::{nearest, one_of, quoted};
use crate::finding::{Report, Rule};
use crate::yaml::{Node, Place, Value};

const NAMES: &str = "resourceNames";
const URLS: &str = "nonResourceURLs";
const LONG_FIELDS: [&str; 5] = ["verbs", "apiGroups", "resources", NAMES, URLS];

/// Puts each short rule of a Workload's spec into Kubernetes' form.
pub(super) fn spell_out(spec: &mut Node, report: &mut Report<'_>) {
    for list in ["rules", "clusterRules"] {
        if let Some(Node { value: Value::List(rules), .. }) = spec.at_mut(&["serviceAccount", list]) {
            let long = |rule| if is_short(&rule) { long_rules(&rule, report) } else { vec![rule] };
            *rules = std::mem::take(rules).into_iter().flat_map(long).collect();
        }
    }
}

/// A misspelt field of Kubernetes' form is reported as that.
fn is_short(rule: &Node) -> bool {
    let keys = || rule.entries().iter().map(|(key, _)| key.as_str()).filter(|key| *key != NAMES);
    keys().next().is_some() && keys().all(|key| nearest(key, LONG_FIELDS).is_none())
}

/// One for each group, since a rule with two groups would grant each resource in both.
fn long_rules(rule: &Node, report: &mut Report<'_>) -> Vec<Node> {
    let mut entries = rule.entries().iter().filter(|(key, _)| key != NAMES);
    let Some((key, targets)) = entries.next() else { return Vec::new() };
    if let Some((_, second)) = entries.next() {
        let message = "a rule has one set of verbs, and may have `resourceNames`; start another rule with `-`";
        report.add_at_key(Rule::CONFLICTING_FIELDS, second.place, message);
    }
    let verbs: Vec<_> = key.split([' ', ',']).filter(|verb| !verb.is_empty()).collect();
    if let Some(unknown) = verbs.iter().find(|verb| !VERBS.contains(verb)) {
        let cure = match nearest(unknown, VERBS) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("write one such as {}, or Kubernetes' form with `verbs`", one_of(VERBS.iter().take(4))),
        };
        report.add_at_key(Rule::UNKNOWN_FIELD, targets.place, format!("{} is no known verb; {cure}", quoted(unknown)));
        return Vec::new();
    }
    if targets.items().is_empty() {
        let message = "these verbs have no list of resources; write one such as `[pods, deployments.apps]`";
        report.add(Rule::WRONG_TYPE, targets.place, message);
    }

    let mut parsed = Vec::new();
    for target in targets.items() {
        match parse(target.as_str().unwrap_or_default()) {
            Ok((group, name)) => parsed.push((group, Node::string(target.place, name))),
            Err(message) => drop(report.add(Rule::INVALID_VALUE, target.place, message)),
        }
    }
    parsed.sort_by_key(|(group, _)| *group);
    let list = |items| Some(Node::new(targets.place, Value::List(items)));
    let long = parsed.chunk_by(|one, next| one.0 == next.0).filter_map(|same_group| {
        let (group, first) = same_group.first()?;
        let fields = [
            ("apiGroups", group.and_then(|group| list(vec![Node::string(first.place, group)]))),
            (
                if group.is_some() { "resources" } else { URLS },
                list(same_group.iter().map(|it| it.1.clone()).collect()),
            ),
            (NAMES, rule.get(NAMES).cloned()),
            ("verbs", list(verbs.iter().map(|verb| Node::string(targets.place, *verb)).collect())),
        ];
        Some(Node::map(rule.place, fields))
    });
    long.collect()
}

/// The group and the resource of `RESOURCE.GROUP/SUBRESOURCE`. A URL has no group.
fn parse(target: &str) -> Result<(Option<&str>, SmolStr), &'static str> {
    let (whole, subresource) = target.split_at(target.find('/').unwrap_or(target.len()));
    let (resource, group) = whole.split_once('.').unwrap_or((whole, ""));
    match whole {
        _ if target.starts_with('/') => Ok((None, target.into())),
        "*" => Err("`*` could mean any group or the core one; write `*.*` for any, or Kubernetes' form"),
        _ if resource.is_empty() || whole.ends_with('.') || target.contains([' ', ',']) => {
            Err("this is not one resource; write it as `pods`, `pods/log` or `deployments.apps/scale`")
        }
        _ if subresource.strip_prefix("/v").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) => {
            Err("a rule names no version; remove it")
        }
        _ if subresource.contains('.') => Err("the group goes before the `/`; write it as `deployments.apps/scale`"),
        _ => Ok((Some(group), format_smolstr!("{resource}{subresource}"))),
    }
}

/// The short form of one of Kubernetes' rules, if it has one that gives just that rule.
pub(crate) fn shortened(rule: &Node) -> Option<Node> {
    let verbs = rule.list("verbs").iter().map(|verb| verb.as_str().filter(|verb| VERBS.contains(verb)));
    let key = verbs.collect::<Option<Vec<_>>>()?.join(" ");
    let is_plain = |(key, list): &(SmolStr, Node)| LONG_FIELDS.contains(&key.as_str()) && !list.items().is_empty();
    let (group, names) = match (rule.list("apiGroups"), rule.list("resources"), rule.list(URLS)) {
        _ if !rule.entries().iter().all(is_plain) => return None,
        ([group], resources, []) => (Some(group.as_str()?), resources),
        ([], [], urls) => (None, urls),
        _ => return None,
    };
    let targets = names.iter().map(|node| {
        let name = node.as_str()?;
        let (resource, subresource) = name.split_at(name.find('/').unwrap_or(name.len()));
        let target = match group {
            None | Some("") => name.into(),
            Some(group) => format_smolstr!("{resource}.{group}{subresource}"),
        };
        (parse(&target) == Ok((group, name.into()))).then(|| Node::string(node.place, target))
    });
    let targets = targets.collect::<Option<Vec<_>>>().filter(|targets| !targets.is_empty() && !key.is_empty())?;
    let mut short = Node::new(rule.place, Value::Map(vec![(key.into(), Node::new(Place::ROOT, Value::List(targets)))]));
    rule.get(NAMES).into_iter().for_each(|names| short.set(NAMES, names.clone()));
    Some(short)
}
