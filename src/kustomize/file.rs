//! The paths that a kustomization names, and the edits that it makes.

use smol_str::SmolStr;

use crate::yaml::{Node, Span, Tree};

pub(crate) const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The fields that change no object, or that are imitated.
const FOLLOWED: [&str; 12] = [
    "apiVersion",
    "kind",
    "metadata",
    "resources",
    "bases",
    "components",
    "generators",
    "transformers",
    "namespace",
    "configurations",
    "generatorOptions",
    "sortOptions",
];

#[derive(Default)]
pub(crate) struct Kustomization {
    pub is_component: bool,
    pub namespace: Option<SmolStr>,
    /// In the order in which kustomize takes them.
    pub entries: Vec<Entry>,
    /// The fields whose edits are not imitated, each with the place of its key.
    pub edits: Vec<(SmolStr, Span)>,
}

pub(crate) struct Entry {
    pub list: List,
    pub field: &'static str,
    /// A path, or the content itself.
    pub text: SmolStr,
    pub span: Span,
    pub target: Target,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum List {
    Resources,
    Generators,
    Components,
    Transformers,
    Configurations,
    /// With the kind and the name under its `target`, if it has one. Each is empty if it may be any.
    Patches(Option<(SmolStr, SmolStr)>),
    /// Any other file that is read, and holds no resources.
    Sources,
}

/// What an entry leads to. The numbers are positions among the inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    /// Whoever reads the files has yet to look.
    Unresolved,
    File(usize),
    Kustomization(usize),
    Inline,
    Remote,
    Missing,
    NoKustomization,
    OutsideRepository,
}

impl Kustomization {
    pub(crate) fn read(Tree { root, places }: &Tree) -> Self {
        let mut entries = Vec::new();
        let mut add = |list: List, field, node: &Node, text: Option<&str>| {
            let text = text.unwrap_or_default();
            let target = match text {
                _ if text.contains('\n') || text.starts_with(['{', '[']) => Target::Inline,
                _ if is_remote(text) => Target::Remote,
                _ => Target::Unresolved,
            };
            entries.push(Entry { list, field, text: text.into(), span: places.span(node.place), target });
        };
        for (field, list) in [
            ("resources", List::Resources),
            ("bases", List::Resources),
            ("generators", List::Generators),
            ("components", List::Components),
            ("transformers", List::Transformers),
            ("configurations", List::Configurations),
            ("patchesStrategicMerge", List::Patches(None)),
            ("crds", List::Sources),
            ("validators", List::Sources),
        ] {
            root.list(field)
                .iter()
                .filter(|node| !node.is_null())
                .for_each(|node| add(list.clone(), field, node, node.as_str()));
        }
        for (field, patch) in ["patches", "patchesJson6902"]
            .into_iter()
            .flat_map(|field| root.list(field).iter().map(move |it| (field, it)))
        {
            // A name there is a regular expression.
            let is_literal = |text: &&str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
            let target = patch.get("target").map(|it| {
                ["kind", "name"].map(|key| SmolStr::from(it.text(key).filter(is_literal).unwrap_or_default())).into()
            });
            match patch.get("patch") {
                Some(inline) => add(
                    List::Patches(target),
                    field,
                    inline,
                    Some(&format!("{}\n", inline.as_str().unwrap_or_default())),
                ),
                None => add(
                    List::Patches(target),
                    field,
                    patch.get("path").unwrap_or(patch),
                    patch.text("path").or(patch.as_str()),
                ),
            }
        }
        for field in ["configMapGenerator", "secretGenerator", "replacements", "helmCharts"] {
            for holder in root.list(field) {
                let lists = ["files", "envs", "additionalValuesFiles"].into_iter().flat_map(|key| holder.list(key));
                for node in lists.chain(["env", "path", "valuesFile"].into_iter().filter_map(|key| holder.get(key))) {
                    // A file may be given as `KEY=PATH`.
                    add(List::Sources, field, node, node.as_str().and_then(|text| text.rsplit('=').next()));
                }
            }
        }
        root.at(&["openapi", "path"]).into_iter().for_each(|node| add(List::Sources, "openapi", node, node.as_str()));

        let says_something =
            |value: &Node| value.children().next().is_some() || value.as_str().is_some_and(|text| !text.is_empty());
        let is_a_list = |key: &str| key.ends_with('s') && !key.ends_with("Options");
        let is_followed =
            |key: &str, value: &Node| FOLLOWED.contains(&key) && (!is_a_list(key) || !value.items().is_empty());
        let edits = root.entries().iter().filter(|(key, value)| says_something(value) && !is_followed(key, value));
        Self {
            is_component: root.text("kind") == Some("Component"),
            namespace: root.text("namespace").filter(|name| !name.is_empty()).map(Into::into),
            entries,
            edits: edits.map(|(key, value)| (key.clone(), places.key_span(value.place))).collect(),
        }
    }
}

fn is_remote(text: &str) -> bool {
    let host = text.split('/').next().unwrap_or_default();
    text.contains("://")
        || text.starts_with("git@")
        || text.contains("?ref=")
        || matches!(host, "github.com" | "gitlab.com" | "bitbucket.org")
}
