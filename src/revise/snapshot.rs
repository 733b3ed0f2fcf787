//! Objects as flat sets of fields, in which three versions of a field can be looked up side by side.

use std::fmt::Write;

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::package::{Built, Family, Package, annotation};
use crate::yaml::{Node, Value};

/// A Workload's objects, by their kind and the name that they were given.
pub(super) type Snapshots = HashMap<(SmolStr, SmolStr), Snapshot>;

pub(super) const NAMESPACE: &str = ".metadata.namespace";

#[derive(Default)]
pub(super) struct Snapshot {
    /// Each scalar, by its path. Empty maps have no part in it, since an update leaves them in objects too.
    pub fields: HashMap<String, String>,
    /// Absent unless it is an Ingress with rules.
    takes_every_host: Option<bool>,
}

pub(super) fn of_built(objects: &[Built]) -> Snapshots {
    objects.iter().map(|built| (built.family_key(), Snapshot::of(&built.object))).collect()
}

pub(super) fn at_hand<'a>(family: &Family<'a>, package: &Package<'a>) -> Snapshots {
    let snapshots = family.iter().map(|(key, copies)| {
        // Where both sides gave a Job another name, the update puts upstream's after the clone's.
        let object = copies.last().and_then(|predecessor| package.object(predecessor.item));
        (key.clone(), object.map(|object| Snapshot::of(&object)).unwrap_or_default())
    });
    snapshots.collect()
}

/// How many Ingresses that name their hosts would come to take every host.
pub(super) fn widened(at_hand: &Snapshots, built: &Snapshots) -> usize {
    let open = built.iter().filter(|(_, object)| object.takes_every_host == Some(true));
    open.filter(|(key, _)| at_hand.get(*key).is_some_and(|old| old.takes_every_host == Some(false))).count()
}

impl Snapshot {
    fn of(object: &Node) -> Self {
        let mut fields = HashMap::default();
        flatten(object, &mut String::new(), &mut fields);
        // A Job's name holds a hash, and later functions may rename anything.
        fields.remove(".metadata.name");
        let rules = object.get("spec").map_or(&[][..], |spec| spec.list("rules"));
        let is_ingress = object.text("kind") == Some("Ingress") && !rules.is_empty();
        Self { fields, takes_every_host: is_ingress.then(|| rules.iter().any(|rule| rule.get("host").is_none())) }
    }
}

fn flatten(node: &Node, path: &mut String, fields: &mut HashMap<String, String>) {
    let length = path.len();
    match &node.value {
        Value::Map(entries) => {
            let are_annotations = path.ends_with(".annotations");
            for (key, value) in entries.iter().filter(|(key, _)| !(are_annotations && is_bookkeeping(key))) {
                path.extend([".", key]);
                flatten(value, path, fields);
                path.truncate(length);
            }
        }
        // An update may change the order of named entries.
        Value::List(items) => {
            for (index, item) in items.iter().enumerate() {
                let _ = match item.text("mountPath").or_else(|| item.text("name")) {
                    Some(name) => write!(path, "[{name:?}]"),
                    None => write!(path, "[{index}]"),
                };
                flatten(item, path, fields);
                path.truncate(length);
            }
        }
        Value::Null | Value::Broken => {}
        _ => drop(fields.insert(path.clone(), format!("{:?}", node.scalar()))),
    }
}

/// The annotations of the hosts, and our own marks and hashes.
fn is_bookkeeping(key: &str) -> bool {
    annotation::is_reserved(key) || key.starts_with("fn.kpt.dev/")
}
