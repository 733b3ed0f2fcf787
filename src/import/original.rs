//! The objects that an import reads, in the form that it compares and copies from.

use std::ops::Range;

use foldhash::HashSet;

use super::comments::{self, Layout, Note, Notes};
use super::live::{self, LastApplied};
use super::writer::write;
use crate::finding::{Finding, Rule, field_path};
use crate::kube::Kind;
use crate::kube::compare::drop_defaults;
use crate::package::{Host, Identity, Item, Object, Package, Role, annotation};
use crate::yaml::{Error, Node, Place, Tree, Value, limits, reread};

/// These defaults follow another field. Without them, a later change of that field would change them too.
const DEPENDENT_DEFAULTS: [&str; 7] = [
    "imagePullPolicy",
    "targetPort",
    "completions",
    "parallelism",
    "backoffLimit",
    "podReplacementPolicy",
    "policyTypes",
];

/// An object that goes to the cluster, and that no Workload generated.
pub(super) struct Original<'a> {
    pub item: &'a Item,
    pub kind: Option<Kind>,
    /// Without what a cluster added, and without defaults. Its places are unique in the run, and never the default
    /// place, so a node that is copied into a Workload still says where it came from.
    pub object: Object<'static>,
    /// Present if it came from a cluster.
    pub live: Option<LastApplied>,
    pub is_owned: bool,
    pub tree: &'a Tree,
    pub places: Range<Place>,
}

pub(super) struct Originals<'a> {
    /// In input order, which is the order of their places.
    pub all: Vec<Original<'a>>,
    pub notes: Notes,
}

impl<'a> Originals<'a> {
    pub(super) fn read(package: &Package<'a>, layout: Layout) -> Self {
        let mut originals = Self { all: Vec::new(), notes: Notes::new() };
        for item in package.items {
            originals.add(package, item, layout);
            item.listed().iter().for_each(|listed| originals.add(package, listed, Layout::Entry));
        }
        originals.drop_autoscaled_replicas();
        originals
    }

    /// In a cluster that count is the autoscaler's, and applying it again would undo its work.
    fn drop_autoscaled_replicas(&mut self) {
        let autoscalers = self.all.iter().filter(|original| original.kind == Some(Kind::HorizontalPodAutoscaler));
        let targets = autoscalers.filter_map(|autoscaler| {
            let target = autoscaler.object.at(&["spec", "scaleTargetRef"])?;
            Some(Identity::new(
                target.text("apiVersion")?,
                target.text("kind")?,
                autoscaler.object.namespace(),
                target.text("name")?,
            ))
        });
        let targets: HashSet<_> = targets.collect();
        for original in &mut self.all {
            if original.live.as_ref().is_some_and(|applied| !applied.has("replicas"))
                && targets.contains(&original.object.identity())
                && let Some(spec) = original.object.root_mut().get_mut("spec")
            {
                spec.remove("replicas");
            }
        }
    }

    fn add(&mut self, package: &Package<'a>, item: &'a Item, layout: Layout) {
        if !matches!(item.role, Role::Foreign) || item.marks.local_config || item.subject.kind.is_empty() {
            return;
        }
        let Some(tree) = package.resource(item).map(|resource| resource.tree) else { return };
        let first = self.all.last().map_or(Place::at(1), |last| last.places.end);
        let extent = comments::extent(package.text(item), item.span, layout);
        comments::scan(package.text(item), extent, tree, first, &mut self.notes);

        let (mut root, mut end) =
            (as_kubectl_reads(package.text(item), item).unwrap_or_else(|| tree.root.clone()), first);
        renumber(&mut root, &mut end);
        name_type(&mut root, item);
        let is_owned = live::is_owned(&root);
        let live = live::is_live(&root).then(|| LastApplied::of(&root));
        if let Some(applied) = &live {
            live::clean(&mut root, applied);
        }
        let kind = item.kind();
        if kind.is_some() {
            let is_needed = |key: &str, value: &Node| match key {
                _ if self.notes.get(&value.place).is_some_and(|note| note.beside.is_some()) => true,
                // A written `replicas: 1` takes back what `kubectl scale` did, so it says more than the default.
                "replicas" => live.is_none(),
                _ => DEPENDENT_DEFAULTS.contains(&key) && live.as_ref().is_none_or(|applied| applied.mentions(key)),
            };
            drop_defaults(&mut root, &is_needed);
        }
        self.all.push(Original { item, kind, object: root.into(), live, is_owned, tree, places: first..end });
    }

    pub(super) fn notes_of(&self, original: &Original<'_>) -> impl Iterator<Item = (&Place, &Note)> + Clone + use<'_> {
        self.notes.range(original.places.clone())
    }

    /// The object's document, after what the cluster added has been taken out.
    pub(super) fn rewritten(&self, original: &Original<'_>) -> Result<String, Error> {
        write(&original.object, comments::place(&original.object, self.notes_of(original)))
    }

    /// The object that a node was copied from.
    pub(super) fn holding(&self, place: Place) -> Option<&Original<'a>> {
        let candidate = self.all.get(self.all.partition_point(|original| original.places.end <= place))?;
        candidate.places.contains(&place).then_some(candidate)
    }
}

impl Original<'_> {
    pub(super) fn is_controller(&self) -> bool {
        self.kind.is_some_and(|kind| kind.pod_template_path().is_some())
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.places == other.places
    }

    /// What a cluster made for another object is not printed. No file of a package is deleted for that.
    pub(super) fn is_left_out(&self, host: Host) -> bool {
        self.is_owned && self.live.is_some() && !host.is_function()
    }

    /// Whether a Workload gave it, before it went through a cluster or into a `List`.
    pub(super) fn is_generated(&self) -> bool {
        self.object.at(&["metadata", "annotations", annotation::OWNER]).is_some()
    }

    /// A finding about the node at `place`, or about the name if that is not one of this object's.
    pub(super) fn finding(&self, rule: Rule, place: Place, message: &str) -> Finding {
        if !self.places.contains(&place) || place == self.places.start {
            return self.item.finding(rule, message);
        }
        let (places, own) = (&self.tree.places, Place::at(place.index() - self.places.start.index()));
        Finding::new(rule, &self.item.subject, field_path(places.steps(own)), places.key_span(own), message)
    }
}

/// kubectl ends a file's last line, and a block scalar there keeps that line break. Nothing if that can't matter.
fn as_kubectl_reads(text: &str, item: &Item) -> Option<Node> {
    if !text.get(item.span.end()..)?.bytes().all(|byte| byte == b' ') {
        return None;
    }
    Some(reread(&format!("{text}\n"), item.span, &mut { limits::ALIASES })?.root)
}

fn renumber(node: &mut Node, next: &mut Place) {
    node.place = *next;
    *next = Place::at(next.index().saturating_add(1));
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| renumber(item, next)),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, value)| renumber(value, next)),
        _ => {}
    }
}

/// The API server leaves the type out of a typed list's items.
fn name_type(root: &mut Node, item: &Item) {
    if root.get("kind").is_none()
        && let Value::Map(entries) = &mut root.value
    {
        let header = [("apiVersion", &item.subject.api_version), ("kind", &item.subject.kind)];
        entries.retain(|(key, _)| key != "apiVersion" && key != "kind");
        entries.splice(..0, header.map(|(key, text)| (key.into(), Node::string(Place::default(), text.clone()))));
    }
}
