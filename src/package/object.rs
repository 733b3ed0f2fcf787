//! A Kubernetes object as a located tree, whether it was generated or read.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use smol_str::SmolStr;

use crate::finding::Subject;
use crate::kube::{BuiltIn, Kind, group_of};
use crate::yaml::{Node, Value};

/// The places of a generated object are those of its Workload's fields; a read one has its own.
#[derive(Clone, Debug)]
pub(crate) struct Object<'a>(Cow<'a, Node>);

/// What makes two objects one to a cluster.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Identity {
    pub group: SmolStr,
    pub kind: SmolStr,
    /// Empty if it is left to whoever applies the object.
    pub namespace: SmolStr,
    pub name: SmolStr,
}

impl Identity {
    pub(crate) fn new(api_version: &str, kind: &str, namespace: &str, name: &str) -> Self {
        let is_namespaced = BuiltIn::of(api_version, kind).is_none_or(|it| it.is_namespaced);
        Self {
            group: group_of(api_version, kind).into(),
            kind: kind.into(),
            namespace: if is_namespaced { namespace.into() } else { SmolStr::default() },
            name: name.into(),
        }
    }

    pub(crate) fn of(subject: &Subject) -> Self {
        Self::new(&subject.api_version, &subject.kind, &subject.namespace, &subject.name)
    }
}

/// `Service prod/web`
impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, namespace, name, .. } = self.clone();
        Subject { kind, namespace, name, ..Subject::default() }.fmt(f)
    }
}

impl From<Node> for Object<'_> {
    fn from(root: Node) -> Self {
        Self(Cow::Owned(root))
    }
}

impl<'a> From<&'a Node> for Object<'a> {
    fn from(root: &'a Node) -> Self {
        Self(Cow::Borrowed(root))
    }
}

impl Deref for Object<'_> {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl Object<'_> {
    pub(crate) fn into_root(self) -> Node {
        self.0.into_owned()
    }

    pub(crate) fn root_mut(&mut self) -> &mut Node {
        self.0.to_mut()
    }

    pub(crate) fn kind(&self) -> Option<Kind> {
        Kind::of(self.text("apiVersion")?, self.text("kind")?)
    }

    pub(crate) fn name(&self) -> &str {
        self.at(&["metadata", "name"]).and_then(Node::as_str).unwrap_or_default()
    }

    /// Empty if it has none.
    pub(crate) fn namespace(&self) -> &str {
        self.at(&["metadata", "namespace"]).and_then(Node::as_str).unwrap_or_default()
    }

    pub(crate) fn identity(&self) -> Identity {
        let text = |key| self.text(key).unwrap_or_default();
        Identity::new(text("apiVersion"), text("kind"), self.namespace(), self.name())
    }

    /// Nothing unless it is a controller.
    pub(crate) fn pod_template(&self) -> Option<&Node> {
        self.at(self.kind()?.pod_template_path()?)
    }

    /// Sets an annotation, after those that it has.
    pub(crate) fn annotate(&mut self, key: &'static str, value: impl Into<SmolStr>) {
        self.annotate_all([(SmolStr::new_static(key), value.into())]);
    }

    pub(crate) fn annotate_all(&mut self, annotations: impl IntoIterator<Item = (SmolStr, SmolStr)>) {
        let place = self.place;
        let Some(Node { value: Value::Map(entries), .. }) = self.root_mut().map_at(&["metadata", "annotations"]) else {
            return;
        };
        // With room for the owner, the seal and the host's.
        entries.reserve(8_usize.saturating_sub(entries.len()));
        for (key, value) in annotations {
            match entries.iter_mut().find(|(name, _)| *name == key) {
                Some((_, old)) => *old = Node::string(place, value),
                None => entries.push((key, Node::string(place, value))),
            }
        }
    }
}
