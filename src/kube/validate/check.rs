//! The ways in which a single value is checked.

use super::relations::among;
use crate::finding::wording::quoted;
use crate::finding::{Report, Rule, rules};
use crate::kube::format::{self, Outcome};
use crate::kube::version::KubeVersion;
use crate::yaml::{Node, Value};

rules! {
    CONFLICTING_FIELDS = "conflicting-fields", Always,
        when "fields that exclude or contradict each other",
        cure "keep one",
        example "{replicas: 2, autoscaling: {maxReplicas: 4}}",
        source "validation.md";
    DUPLICATE_ENTRY = "duplicate-entry", Always,
        when "two ports, hosts, paths, volumes or containers with one name or number",
        cure "make them differ",
        example "containerPorts: [{name: web, containerPort: 80}, {name: web, containerPort: 81}]",
        source "validation.md";
}

pub(super) const MAX: i64 = i32::MAX as i64;

/// On a list, a check is for each entry.
#[derive(Clone, Copy)]
pub(super) enum Check {
    Text(fn(&str) -> Outcome),
    /// The server takes any text but the empty one, and a pod with a wrong one never starts.
    Reference(fn(&str) -> Outcome),
    /// Kubernetes takes the empty string for "not set".
    OptionalText(fn(&str) -> Outcome),
    /// With `""` among them where the server puts a default in its place.
    Among(&'static [&'static str]),
    Between(i64, i64),
    /// A number, or the name of a container port.
    Port,
    /// A number of pods, or a percentage of them up to this one.
    Pods(i64),
    EnvName,
    EnvPrefix,
    Node(fn(&Node, &mut Report<'_>)),
    /// Text that the server takes in any case. A complaint falls under this rule.
    Advice(Rule, fn(&str) -> Outcome),
}

impl Check {
    pub(super) fn apply(self, node: &Node, version: KubeVersion, report: &mut Report<'_>) {
        let outcome = match (self, &node.value) {
            (_, Value::List(items)) => return items.iter().for_each(|item| self.apply(item, version, report)),
            (Self::Node(check), _) => return check(node, report),
            (Self::Among(allowed), Value::Text(text)) => return among(allowed, text, node, report),
            (Self::Advice(rule, format), Value::Text(text)) => {
                if let Err(message) = format(text) {
                    report.add(rule, node.place, message);
                }
                return;
            }
            (Self::Reference(format), Value::Text(text)) => {
                if let Err(message) = format(text) {
                    report.add(Rule::INVALID_VALUE, node.place, message).tolerated(!text.is_empty());
                }
                return;
            }
            (Self::OptionalText(_) | Self::EnvPrefix, Value::Text(text)) if text.is_empty() => return,
            (Self::Text(format) | Self::OptionalText(format), Value::Text(text)) => format(text),
            (Self::Between(lowest, highest), Value::Int(number)) => format::between(lowest, highest, *number),
            (Self::Port, Value::Int(number)) => format::between(1, 65535, *number),
            (Self::Port, Value::Text(name)) => format::port_name(name),
            (Self::Pods(_), Value::Int(number)) => format::between(0, MAX, *number),
            (Self::Pods(highest), Value::Text(text)) => match percentage(text) {
                Some(percent) if percent <= highest => Ok(()),
                Some(_) => Err("this is more than all pods; write at most `100%`".to_owned()),
                None => {
                    Err(format!("{} is no count of pods; write 0 or more, or a percentage such as `25%`", quoted(text)))
                }
            },
            (Self::EnvName | Self::EnvPrefix, Value::Text(name)) => format::env_name(name, version.is_at_least(32)),
            _ => return,
        };
        report.check(node.place, outcome);
    }
}

fn percentage(text: &str) -> Option<i64> {
    text.strip_suffix('%').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?.parse().ok()
}

/// Whether a count of pods is `0` or `0%`.
pub(super) fn is_no_pods(count: &Node) -> bool {
    count.as_int().or_else(|| percentage(count.as_str()?)) == Some(0)
}
