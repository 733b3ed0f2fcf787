//! Kubernetes' strategic merge patch.
//!
//! It works on nodes so that each value of the result still knows who wrote it. Unlike kubectl it
//! appends new list entries, which keeps the main container first and earlier variables earlier.

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, format_smolstr};

use super::kind::Kind;
use crate::finding::wording::{quoted, suggestion};
use crate::finding::{Report, Rule};
use crate::yaml::{Node, Place, Value};

pub(crate) const DIRECTIVE: &str = "$patch";
const RETAIN_KEYS: &str = "$retainKeys";

/// The key by which the entries of the list `field` are paired, in a map that stands under the key `owner` (`""` at
/// the top) or is an entry of a list there. Any other list is replaced whole.
pub(crate) fn merge_key(kind: Kind, owner: &str, field: &str) -> Option<&'static str> {
    let has_pod = kind.pod_template_path().is_some();
    let in_container = has_pod && matches!(owner, "containers" | "initContainers" | "ephemeralContainers");
    Some(match (owner, field) {
        _ if kind.is_custom() => return None,
        ("metadata", "ownerReferences") => "uid",
        ("", "secrets") if kind == Kind::ServiceAccount => "name",
        ("spec", "ports") if kind == Kind::Service => "port",
        ("spec", "containers" | "initContainers" | "ephemeralContainers" | "volumes") if has_pod => "name",
        ("spec", "imagePullSecrets" | "resourceClaims" | "schedulingGates") if has_pod => "name",
        ("spec", "hostAliases") if has_pod => "ip",
        ("spec", "topologySpreadConstraints") if has_pod => "topologyKey",
        (_, "env") if in_container => "name",
        (_, "ports") if in_container => "containerPort",
        (_, "volumeMounts") if in_container => "mountPath",
        (_, "volumeDevices") if in_container => "devicePath",
        _ => return None,
    })
}

/// As [`object`], but unlike kubectl it tells a container's ports apart by their protocol too.
pub(crate) fn pod_template(
    base: Node,
    patch: &Node,
    overridden: &mut Vec<(Node, Place)>,
    report: &mut Report<'_>,
) -> Node {
    let merger = &mut Merger { kind: Kind::Deployment, pairs_protocols: true, overridden, report };
    merger.merge(Some(base), patch, Under::default())
}

/// Adds to `overridden` each value that the patch replaces or removes, with the place that does so.
pub(crate) fn object(
    base: Node,
    patch: &Node,
    kind: Kind,
    overridden: &mut Vec<(Node, Place)>,
    report: &mut Report<'_>,
) -> Node {
    Merger { kind, pairs_protocols: false, overridden, report }.merge(Some(base), patch, Under::default())
}

struct Merger<'m, 'r> {
    kind: Kind,
    pairs_protocols: bool,
    overridden: &'m mut Vec<(Node, Place)>,
    report: &'m mut Report<'r>,
}

/// Where a value stands.
#[derive(Clone, Copy, Default)]
struct Under<'a> {
    owner: &'a str,
    field: &'a str,
    /// For an entry of a list, the key that it was paired by.
    paired_by: Option<&'a str>,
}

impl Merger<'_, '_> {
    fn note(&mut self, old: impl IntoIterator<Item = Node>, by: Place) {
        self.overridden.extend(old.into_iter().map(|old| (old, by)));
    }

    fn merge(&mut self, base: Option<Node>, patch: &Node, under: Under<'_>) -> Node {
        // A budget's selector is the one map that is replaced whole.
        let merges_maps = (self.kind, under.owner, under.field) != (Kind::PodDisruptionBudget, "spec", "selector");
        let is_set = (under.owner, under.field) == ("metadata", "finalizers") && !self.kind.is_custom();
        let value = match (&patch.value, base) {
            (Value::Map(_), Some(Node { value: Value::Map(base), .. })) if merges_maps => {
                Value::Map(self.map(base, patch, under))
            }
            (Value::List(entries), Some(Node { value: Value::List(base), .. })) if is_set => {
                Value::List(union(base, entries))
            }
            (Value::List(_), Some(Node { value: Value::List(base), .. })) => Value::List(self.list(base, patch, under)),
            (Value::Map(_), Some(base)) if is_deletion(patch) => {
                self.note([base], patch.place);
                Value::Null
            }
            (value, base) => {
                self.note(base, patch.place);
                match value {
                    Value::Map(_) => Value::Map(self.map(Vec::new(), patch, under)),
                    Value::List(_) => Value::List(self.list(Vec::new(), patch, under)),
                    scalar => scalar.clone(),
                }
            }
        };
        Node::new(patch.place, value)
    }

    fn map(&mut self, mut base: Vec<(SmolStr, Node)>, patch: &Node, under: Under<'_>) -> Vec<(SmolStr, Node)> {
        if let Some(directive) = directive(patch, self.report) {
            self.note(base.drain(..).map(|(_, old)| old), patch.place);
            if directive == "delete" {
                return base;
            }
        }
        if let Some(retained) = patch.get(RETAIN_KEYS) {
            let keys: HashSet<_> = retained.items().iter().filter_map(Node::as_str).collect();
            let dropped: Vec<_> =
                base.extract_if(.., |(key, _)| !keys.contains(key.as_str())).map(|(_, old)| old).collect();
            self.note(dropped, retained.place);
        }
        let positions: HashMap<SmolStr, usize> = base.iter().map(|(key, _)| key.clone()).zip(0..).collect();
        for (key, change) in patch.entries().iter().filter(|(key, _)| key != DIRECTIVE && key != RETAIN_KEYS) {
            let inner = Under { owner: under.field, field: key, paired_by: None };
            if key.starts_with('$') {
                let cure = suggestion(key, [DIRECTIVE, RETAIN_KEYS]);
                let message = format!("{} is no directive that a Workload takes; {cure}", quoted(key));
                self.report.add_at_key(Rule::UNKNOWN_FIELD, change.place, message);
            } else if let Some((_, slot)) = positions.get(key).and_then(|index| base.get_mut(*index)) {
                let old = std::mem::replace(slot, Node::new(change.place, Value::Null));
                *slot = self.merge((under.paired_by != Some(key)).then_some(old), change, inner);
            } else if change.text(DIRECTIVE) != Some("delete") {
                base.push((key.clone(), self.merge(None, change, inner)));
            }
        }
        base.retain(|(_, node)| !node.is_null());
        base
    }

    fn list(&mut self, mut base: Vec<Node>, patch: &Node, under: Under<'_>) -> Vec<Node> {
        let is_replace = |entry: &Node| entry.text(DIRECTIVE) == Some("replace");
        let key = merge_key(self.kind, under.owner, under.field);
        if key.is_none() || patch.items().iter().any(is_replace) {
            self.note(base.drain(..), patch.place);
        }
        let identity = |entry: &Node| match &entry.get(key?)?.value {
            Value::Int(number) => Some(format_smolstr!("{number}")),
            Value::Plain(text) | Value::Text(text) => Some(text.clone()),
            _ => None,
        };
        // A TCP and a UDP port may share a number, so one key can have several entries.
        let mut positions: HashMap<SmolStr, Vec<(usize, SmolStr)>> = HashMap::default();
        for (index, entry) in base.iter().enumerate() {
            if let Some(id) = identity(entry) {
                positions.entry(id).or_default().push((index, entry.text("protocol").unwrap_or("TCP").into()));
            }
        }
        let pairs_protocols = self.pairs_protocols && key == Some("containerPort");
        let fits = |change: &Node, protocol: &str| {
            !pairs_protocols || change.text("protocol").is_none_or(|named| named == protocol)
        };
        let mut slots: Vec<Option<Node>> = base.into_iter().map(Some).collect();

        let (deletions, changes): (Vec<_>, Vec<_>) =
            patch.items().iter().partition(|entry| entry.text(DIRECTIVE) == Some("delete"));
        for deletion in deletions {
            let Some(id) = identity(deletion) else {
                let cure = key.map_or("this list is replaced whole, so write the entries to keep".to_owned(), |key| {
                    format!("add its `{key}`")
                });
                let message = format!("`$patch: delete` does not say which entry to delete; {cure}");
                self.report.add(Rule::MISSING_FIELD, deletion.place, message);
                continue;
            };
            for (index, _) in positions.entry(id).or_default().extract_if(.., |(_, protocol)| fits(deletion, protocol))
            {
                self.note(slots.get_mut(index).and_then(Option::take), deletion.place);
            }
        }
        let mut merged = HashSet::default();
        let under = Under { paired_by: key, ..under };
        for change in changes {
            if is_replace(change) {
                if change.entries().len() > 1 {
                    let message = "in a list, `$patch: replace` replaces the whole list and drops this entry's fields; give it an entry of its own";
                    self.report.add(Rule::CONFLICTING_FIELDS, change.place, message);
                }
                continue;
            }
            let candidates = identity(change).and_then(|id| positions.get(&id)).map_or(&[][..], Vec::as_slice);
            let position = candidates.iter().find(|(_, protocol)| fits(change, protocol)).map(|(index, _)| *index);
            match position.and_then(|index| Some((index, slots.get_mut(index)?))) {
                Some((index, _)) if !merged.insert(index) => {
                    let message = format!(
                        "an earlier entry has the same `{}`, and both would merge into one; write it once",
                        key.unwrap_or_default()
                    );
                    self.report.add(Rule::DUPLICATE_ENTRY, change.place, message);
                }
                Some((_, slot)) => *slot = Some(self.merge(slot.take(), change, under)),
                None => slots.push(Some(self.merge(None, change, under))),
            }
        }
        slots.into_iter().flatten().collect()
    }
}

/// Whether the node is `{$patch: delete}`. Where no map belongs it stands for null, which `kpt pkg update` would drop.
pub(crate) fn is_deletion(node: &Node) -> bool {
    node.entries().len() == 1 && node.text(DIRECTIVE) == Some("delete")
}

/// Merges `finalizers`, the one list that is a set.
fn union(base: Vec<Node>, patch: &[Node]) -> Vec<Node> {
    let mut seen = HashSet::default();
    let all = base.into_iter().chain(patch.iter().cloned());
    all.filter(|entry| seen.insert(entry.as_str().map(SmolStr::from))).collect()
}

fn directive<'a>(patch: &'a Node, report: &mut Report<'_>) -> Option<&'a str> {
    let directive = patch.get(DIRECTIVE)?;
    let text = directive.as_str().unwrap_or_default();
    if !matches!(text, "delete" | "replace") {
        report.add(
            Rule::INVALID_VALUE,
            directive.place,
            format!("{} is no directive; {}", quoted(text), suggestion(text, ["delete", "replace"])),
        );
    }
    Some(text)
}
