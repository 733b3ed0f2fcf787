//! Where environments differ in their namespace, the base has none.

use foldhash::HashSet;

use crate::kustomize::set_namespace;
use crate::package::Object;
use crate::yaml::Node;

/// The one namespace of the objects, which is empty if they have none.
pub(super) fn only<'n>(objects: impl Iterator<Item = &'n Node>) -> Option<&'n str> {
    let mut namespaces =
        objects.map(|object| object.at(&["metadata", "namespace"]).and_then(Node::as_str).unwrap_or_default());
    let first = namespaces.next()?;
    namespaces.all(|other| other == first).then_some(first)
}

/// The objects without the namespace, if a kustomization's `namespace` gives exactly them again.
pub(super) fn without(objects: &[&Node], namespace: &str) -> Option<Vec<Node>> {
    let mut stripped: Vec<_> = objects.iter().copied().cloned().collect();
    if namespace.is_empty() {
        return Some(stripped);
    }
    let accounts = objects.iter().filter(|object| object.text("kind") == Some("ServiceAccount"));
    let accounts: HashSet<_> = accounts.map(|account| Object::from(*account).name().to_owned()).collect();
    for object in &mut stripped {
        object.get_mut("metadata").and_then(|metadata| metadata.remove("namespace"));
        let is_own = |it: &&mut Node| {
            it.text("namespace") == Some(namespace) && it.text("name").is_some_and(|name| accounts.contains(name))
        };
        object.list_mut("subjects").iter_mut().filter(is_own).for_each(|subject| drop(subject.remove("namespace")));
    }
    let mut again = stripped.clone();
    set_namespace(&mut again.iter_mut().collect::<Vec<_>>(), namespace);
    again.iter().zip(objects).all(|(again, original)| again.means(original)).then_some(stripped)
}
