//! The strategic merge patch that makes a list of changes.

use crate::kube::Kind;
use crate::kube::compare::{Change, Shape, keys_of, merge_key};
use crate::yaml::{Node, Step, Value};

/// `written` is the new side as its author spelt it. Nothing if a change removes or reorders something: a Workload
/// that needs such a patch says things that are not so.
pub(super) fn of(changes: &[Change<'_>], kind: Kind, written: &Node) -> Option<Node> {
    let mut patch = Node::map(written.place, []);
    for change in changes {
        let path = match change.shape {
            Shape::InWholeList(steps) => change.path.get(..steps)?,
            Shape::Field if change.new.is_some() => &change.path,
            Shape::Field | Shape::Order => return None,
        };
        copy(written, path, kind, &mut patch)?;
    }
    Some(patch)
}

/// Copies the field at `path`, with the merge key of each entry on the way there.
fn copy(mut source: &Node, path: &[Step], kind: Kind, mut target: &mut Node) -> Option<()> {
    for (depth, step) in path.iter().enumerate() {
        match step {
            Step::Key(key) => {
                source = source.get(key)?;
                let is_list = matches!(source.value, Value::List(_));
                let empty = if is_list { Value::List(Vec::new()) } else { Value::Map(Vec::new()) };
                target = target.get_or_insert(key, Node::new(source.place, empty))?;
            }
            Step::Index(index) => {
                source = source.items().get(*index)?;
                let key = merge_key(kind, &keys_of(path.get(..depth)?))?;
                let Value::List(entries) = &mut target.value else { return None };
                if entries.last().is_none_or(|last| last.place != source.place) {
                    entries.push(Node::map(source.place, [(key, source.get(key).cloned())]));
                }
                target = entries.last_mut()?;
            }
        }
    }
    *target = source.clone();
    Some(())
}
