//! One `WorkloadDefaults` or `WorkloadOverlay`.

use foldhash::HashMap;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use smol_str::{SmolStr, format_smolstr};

use super::directive::is_map;
use crate::finding::{Finding, Report, Rule};
use crate::kube::format;
use crate::package::{ItemId, LayerKind, Resource};
use crate::read::{self, At, Dialect, Entries, Fragment};
use crate::yaml::{Node, Place, Value};

/// Values that fill what Workloads leave unset.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[expect(dead_code, reason = "the header is read here only for its shape")]
pub(crate) struct WorkloadDefaults {
    #[schemars(required, extend("const" = crate::package::API_VERSION))]
    api_version: Option<SmolStr>,
    #[schemars(required, extend("const" = "WorkloadDefaults"))]
    kind: Option<SmolStr>,
    #[schemars(required)]
    metadata: Option<Fragment<ObjectMeta>>,
    spec: Option<DefaultsSpec>,
}

/// How one environment differs. It edits Workloads as if you had typed there.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[expect(dead_code, reason = "the header is read here only for its shape")]
pub(crate) struct WorkloadOverlay {
    #[schemars(required, extend("const" = crate::package::API_VERSION))]
    api_version: Option<SmolStr>,
    #[schemars(required, extend("const" = "WorkloadOverlay"))]
    kind: Option<SmolStr>,
    #[schemars(required)]
    metadata: Option<Fragment<ObjectMeta>>,
    spec: Option<OverlaySpec>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "the nodes are merged as they are")]
struct DefaultsSpec {
    /// Of two WorkloadDefaults, the one with the higher order wins. Default: 0.
    order: Option<i32>,
    /// The Workloads that get the defaults. Default: all.
    r#match: Option<At<Match>>,
    /// Fields of a Workload's `spec`. They switch nothing on, unless a map says `enabled: true`.
    defaults: Option<PartialSpec>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "the nodes are merged as they are")]
struct OverlaySpec {
    /// Of two WorkloadOverlays, the one with the higher order wins. Default: 0.
    order: Option<i32>,
    /// The namespace of every Workload.
    namespace: Option<At<SmolStr>>,
    /// Fields of a `spec`, for every Workload. They switch nothing on, unless a map says `enabled: true`.
    all: Option<PartialSpec>,
    /// Fields of a `spec`, for the Workload of each `NAME` or `NAMESPACE/NAME`.
    workloads: Option<Entries<PartialSpec>>,
}

/// A Workload must fit both fields.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Match {
    /// Labels that the Workload has under its `metadata`.
    pub labels: Option<Entries<SmolStr>>,
    /// Each is `NAME` or `NAMESPACE/NAME`.
    pub names: Option<Vec<At<SmolStr>>>,
}

/// The expanding stage checks its fields.
#[derive(Default, Deserialize, JsonSchema)]
struct PartialSpec(#[schemars(with = "serde_json::Value")] IgnoredAny);

struct Header;

impl Dialect for Header {
    fn report_unknown(&self, owner: &str, key: &str, node: &Node, report: &mut Report<'_>) -> bool {
        let message = match (owner, key) {
            ("DefaultsSpec", "all" | "workloads" | "namespace") => {
                "only a WorkloadOverlay has this field; move it into one"
            }
            ("OverlaySpec", "defaults" | "match") => {
                "only a WorkloadDefaults has this field; write `all` or `workloads`"
            }
            _ => return false,
        };
        report.add_at_key(Rule::UNKNOWN_FIELD, node.place, message);
        true
    }
}

pub(super) struct Layer<'a> {
    pub kind: LayerKind,
    pub id: ItemId,
    pub resource: Resource<'a>,
    /// The directory of its kpt package.
    pub package: String,
    pub order: i32,
    pub selector: Option<At<Match>>,
    /// Where `match` lists each name, or `workloads` has it.
    pub names: HashMap<SmolStr, Place>,
    /// In these three, each place names this document.
    pub namespace: Option<Node>,
    /// `defaults` or `all`.
    pub shared: Option<Node>,
    entries: HashMap<SmolStr, Node>,
}

/// The number by which a [`Place`] names an item.
pub(super) fn doc_of(id: ItemId) -> u32 {
    u32::try_from(id + 1).unwrap_or(u32::MAX)
}

impl<'a> Layer<'a> {
    pub(super) fn read(
        kind: LayerKind,
        id: ItemId,
        resource: Resource<'a>,
        package: String,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let (root, report) = (&resource.tree.root, &mut resource.report(findings));
        if resource.item.subject.name.is_empty() {
            let place = root.get("metadata").unwrap_or(root).place;
            report.add(Rule::MISSING_FIELD, place, "a layer needs a name; add `metadata.name`");
        }
        let spec = root.get("spec");
        spec.inspect(|spec| refuse_blanks(spec, report));
        let (order, selector, namespace) = match kind {
            LayerKind::Defaults => {
                let spec = read::read::<WorkloadDefaults>(&mut root.clone(), &Header, report).spec.unwrap_or_default();
                (spec.order, spec.r#match, None)
            }
            LayerKind::Overlay => {
                let spec = read::read::<WorkloadOverlay>(&mut root.clone(), &Header, report).spec.unwrap_or_default();
                (spec.order, None, spec.namespace)
            }
        };
        if let Some(selector) =
            selector.as_ref().filter(|it| it.names.is_none() && it.labels.iter().all(|it| it.0.is_empty()))
            && !report.is_faulty(selector.place)
        {
            let message = "this is empty, and would match every Workload; add `labels` or `names`, or remove it";
            report.add_at_key(Rule::MISSING_FIELD, selector.place, message);
        }
        let namespace = namespace.filter(|namespace| {
            report.check(namespace.place, format::dns_label(namespace));
            !report.is_faulty(namespace.place)
        });
        let named = |node: &Node| {
            let mut copy = node.clone();
            copy.map_places(&|place| place.in_doc(doc_of(id)));
            copy
        };
        let (shared, entries) = parts(kind, root);
        let listed =
            selector.iter().flat_map(|it| it.names.iter().flatten()).map(|name| (name.value.clone(), name.place));
        Self {
            kind,
            id,
            resource,
            package,
            order: order.unwrap_or_default(),
            names: entries.iter().map(|(name, spec)| (name.clone(), spec.place)).chain(listed).collect(),
            selector,
            namespace: namespace.map(|name| named(&Node::string(name.place, name.value))),
            shared: shared.filter(|spec| is_map(spec)).map(named),
            entries: entries
                .iter()
                .filter(|(_, spec)| is_map(spec))
                .map(|(name, spec)| (name.clone(), named(spec)))
                .collect(),
        }
    }

    /// Each spec in it, as it is written.
    pub(super) fn written_specs(&self) -> impl Iterator<Item = &'a Node> + use<'a> {
        let (shared, entries) = parts(self.kind, &self.resource.tree.root);
        shared.into_iter().chain(entries.iter().map(|(_, spec)| spec)).filter(|spec| !spec.is_null())
    }

    /// The ways in which this layer can name a Workload, from the least exact to the most.
    pub(super) fn keys_for(&self, workload: Resource<'_>) -> impl Iterator<Item = SmolStr> + use<> {
        let (name, written) = (&workload.item.subject.name, workload.item.subject.namespace.as_str());
        let set = self.namespace.as_ref().and_then(Node::as_str).filter(|set| *set != written);
        let [set, written] =
            [set, Some(written).filter(|it| !it.is_empty())].map(|it| Some(format_smolstr!("{}/{name}", it?)));
        [Some(name.clone()), set, written].into_iter().flatten()
    }

    pub(super) fn entries_for(&self, workload: Resource<'_>) -> impl Iterator<Item = &Node> {
        self.keys_for(workload).filter_map(|key| self.entries.get(&key))
    }

    pub(super) fn matches(&self, workload: Resource<'_>) -> bool {
        let is_named = || self.keys_for(workload).any(|key| self.names.contains_key(&key));
        match (self.kind, &self.selector) {
            (LayerKind::Overlay, _) => self.shared.is_some() || self.namespace.is_some() || is_named(),
            (LayerKind::Defaults, None) => true,
            (LayerKind::Defaults, Some(selector)) => {
                let labels = workload.tree.root.at(&["metadata", "labels"]);
                let has = |(key, value): &(SmolStr, SmolStr)| labels.and_then(|labels| labels.text(key)) == Some(value);
                (selector.names.is_none() || is_named()) && selector.labels.iter().flat_map(|labels| &labels.0).all(has)
            }
        }
    }

    /// Whether the place lies under `defaults` or `all`.
    pub(super) fn shares(&self, place: Place) -> bool {
        let mut above = self.resource.tree.places.ancestry(place.in_doc(0));
        self.shared.as_ref().is_some_and(|shared| above.any(|place| place == shared.place.in_doc(0)))
    }
}

/// The spec for all Workloads, and those for single ones.
fn parts(kind: LayerKind, root: &Node) -> (Option<&Node>, &[(SmolStr, Node)]) {
    match kind {
        LayerKind::Defaults => (root.at(&["spec", "defaults"]), &[]),
        LayerKind::Overlay => (root.at(&["spec", "all"]), root.at(&["spec", "workloads"]).map_or(&[], Node::entries)),
    }
}

/// A blank may be a value that was forgotten, or an attempt to remove one. In a patch it is Kubernetes' own `null`.
fn refuse_blanks(node: &Node, report: &mut Report<'_>) {
    if matches!(node.value, Value::Null) {
        let message = "this is blank, so it would do nothing; give it a value, write `{$patch: delete}` to remove the field, or remove this";
        report.add_at_key(Rule::MISSING_FIELD, node.place, message);
        return report.mark_unreadable(node.place);
    }
    let is_patch = |(key, value): &&(SmolStr, Node)| (key == "podTemplate" || key == "patches") && !value.is_null();
    let values = node.entries().iter().filter(|entry| !is_patch(entry)).map(|(_, value)| value);
    values.chain(node.items()).for_each(|child| refuse_blanks(child, report));
}
