//! The settings as users write them.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use schemars::JsonSchema;
use serde::Deserialize;
use smol_str::SmolStr;

use super::modes::{Edits, Mode, Scope};
use crate::finding::{Report, Severity};
use crate::kube::pod_security::Level;
use crate::package::Item;
use crate::read::{self, At, Dialect, Entries, Fragment};
use crate::yaml::{Node, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TagMatching {
    /// A listed tag is a version constraint, as in Porch's pull request 1186
    #[default]
    Constraints,
    /// A listed tag is an exact string, as in every stable Porch
    Exact,
}

/// The settings of krm-workload.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[expect(dead_code, reason = "the header is read here only for its shape")]
pub(crate) struct WorkloadSettings {
    #[schemars(required, extend("const" = crate::package::API_VERSION))]
    api_version: Option<SmolStr>,
    #[schemars(required, extend("const" = "WorkloadSettings"))]
    kind: Option<SmolStr>,
    metadata: Option<Fragment<ObjectMeta>>,
    spec: Option<SettingsSpec>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct SettingsSpec {
    /// `expand` (the default) expands and checks; `check` reports the same faults and changes nothing; `import` turns
    /// existing objects into Workloads; `seal` only records the generated objects as the pipeline left them.
    pub mode: Option<At<Mode>>,
    /// The cluster's version, 1.18 or later. Default: 1.34.
    pub kube_version: Option<At<SmolStr>>,
    /// `false` keeps generated objects whose Workload is absent.
    pub prune: Option<bool>,
    /// What becomes of a hand edit to a generated object: `refuse` (the default) stops the render, `undo` overwrites
    /// the edit, and `keep` moves it into the Workload.
    pub edits: Option<At<Edits>>,
    /// How Porch compares a function's tag with a FunctionConfig's: `constraints` (the default) or `exact`.
    pub tag_matching: Option<At<TagMatching>>,
    /// A severity for each rule id.
    pub rules: Option<Entries<At<Severity>>>,
    /// The prefix of a function image that has none.
    pub default_image_prefix: Option<At<SmolStr>>,
    /// Rules for the images of pods. The first entry that matches counts.
    pub images: Option<Vec<At<ImageSpec>>>,
    /// `true` refuses an image that no entry of `images` matches.
    pub only_listed_images: Option<bool>,
    /// The level of the Pod Security Standards that every pod must pass. Nothing is added to a pod.
    pub pod_security: Option<At<Level>>,
    /// What a check judges: `all` objects (the default), or only what concerns `workloads`.
    pub scope: Option<At<Scope>>,
    /// Rules that neither `fn.kpt.dev/allow` nor a weaker source of settings can lower.
    pub locked: Option<Vec<At<SmolStr>>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ImageSpec {
    /// A repository; a final `*` matches any rest.
    #[schemars(required)]
    pub image: Option<At<SmolStr>>,
    /// Version constraints and literal tags. Without them, any tag is allowed.
    pub tags: Option<Vec<At<SmolStr>>>,
    /// Tags to refuse, such as `latest`. An image with neither a tag nor a digest is then refused too.
    pub deny_tags: Option<Vec<At<SmolStr>>>,
}

impl SettingsSpec {
    /// Reads the root of a `WorkloadSettings`.
    pub(super) fn of_settings(item: &Item, root: &Node, report: &mut Report<'_>) -> Self {
        read::read::<WorkloadSettings>(&mut root.clone(), &Sender(item), report).spec.unwrap_or_default()
    }

    /// Reads a ConfigMap's `data`, or the `configMap` of a Kptfile's entry.
    pub(super) fn of_data(item: &Item, data: &Node, report: &mut Report<'_>) -> Self {
        read::read(&mut nest_rules(data), &Sender(item), report)
    }
}

/// The host that sent an item.
struct Sender<'a>(&'a Item);

impl Dialect for Sender<'_> {
    fn decimals_are_lossy(&self) -> bool {
        self.0.is_kustomize_config()
    }
}

/// Turns a ConfigMap's `rules.ID` keys into the map that `WorkloadSettings` has.
fn nest_rules(data: &Node) -> Node {
    let (mut scalars, mut rules) = (Vec::new(), Vec::new());
    for (key, node) in data.entries() {
        match key.strip_prefix("rules.") {
            Some(id) => rules.push((id.into(), node.clone())),
            None => scalars.push((key.clone(), node.clone())),
        }
    }
    let mut spec =
        if scalars.is_empty() && rules.is_empty() { data.clone() } else { Node::new(data.place, Value::Map(scalars)) };
    spec.get_or_insert("rules", Node::new(data.place, Value::Map(rules)));
    spec
}
