//! The functionConfig: a `WorkloadSettings`, or a ConfigMap with the scalar settings.

use std::collections::HashMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use schemars::JsonSchema;
use serde::Deserialize;
use smol_str::SmolStr;

use crate::finding::Finding;
use crate::finding::Report;
use crate::finding::wording::{nearest, one_of, quoted};
use crate::finding::{Rule, Severity};
use crate::image::{ImageRef, RepositoryPattern};
use crate::krm::{FUNCTION_NAME, Item, Role};
use crate::kube::KubeVersion;
use crate::read::{self, At, Dialect, Entries, Fragment};
use crate::version::{self, TagList};
use crate::yaml::{Node, Value};

const DEFAULT_IMAGE_PREFIX: &str = "ghcr.io/kptdev/krm-functions-catalog";

pub struct Settings {
    pub mode: Mode,
    pub kube_version: KubeVersion,
    pub prune: bool,
    pub edits: Edits,
    pub tag_matching: TagMatching,
    pub default_image_prefix: SmolStr,
    severities: HashMap<Rule, Severity>,
    images: Vec<ImageRule>,
}

/// What the command line and the environment say.
#[derive(Clone, Copy, Default)]
pub struct Overrides<'a> {
    pub file: Option<&'a Item>,
    pub mode: Option<Mode>,
    pub kube_version: Option<KubeVersion>,
    /// The environment's. What a repository says must not depend on who renders it, so this yields to all.
    pub fallback_version: Option<KubeVersion>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Expand,
    Check,
    Import,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Edits {
    #[default]
    Undo,
    Keep,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum TagMatching {
    /// A listed tag is a version constraint, as in Porch's pull request 1186
    #[default]
    Constraints,
    /// A listed tag is an exact string, as in every stable Porch
    Exact,
}

struct ImageRule {
    pattern: RepositoryPattern,
    tags: TagList,
    /// The tags, as messages list them.
    wording: String,
}

/// The settings of krm-workload.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[expect(dead_code, reason = "the header is read here only for its shape")]
pub struct WorkloadSettings {
    #[schemars(required, extend("const" = crate::krm::API_VERSION))]
    api_version: Option<SmolStr>,
    #[schemars(required, extend("const" = "WorkloadSettings"))]
    kind: Option<SmolStr>,
    metadata: Option<Fragment<ObjectMeta>>,
    spec: Option<SettingsSpec>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SettingsSpec {
    /// `expand` (the default) expands and checks; `check` reports the same faults and changes nothing; `import` turns
    /// existing objects into Workloads.
    mode: Option<At<Mode>>,
    /// The cluster's version, 1.18 or later. Default: 1.34.
    kube_version: Option<At<SmolStr>>,
    /// `false` keeps generated objects whose Workload is absent.
    prune: Option<bool>,
    /// What becomes of a hand edit to a generated object: `undo` (the default), or `keep` to move it into the Workload.
    edits: Option<At<Edits>>,
    /// How Porch compares a function's tag with a FunctionConfig's: `constraints` (the default) or `exact`.
    tag_matching: Option<At<TagMatching>>,
    /// A severity for each rule id.
    rules: Option<Entries<At<Severity>>>,
    /// The prefix of a function image that has none.
    default_image_prefix: Option<At<SmolStr>>,
    /// Tag constraints on the Workloads' own images. The first entry that matches counts.
    images: Option<Vec<At<ImageSpec>>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ImageSpec {
    /// A repository; a final `*` matches any rest.
    #[schemars(required)]
    image: Option<At<SmolStr>>,
    /// Version constraints and literal tags.
    #[schemars(required)]
    tags: Option<Vec<At<SmolStr>>>,
}

struct Host {
    is_kustomize: bool,
}

impl Dialect for Host {
    fn decimals_are_lossy(&self) -> bool {
        self.is_kustomize
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            kube_version: KubeVersion::default(),
            prune: true,
            edits: Edits::default(),
            tag_matching: TagMatching::default(),
            default_image_prefix: SmolStr::new_static(DEFAULT_IMAGE_PREFIX),
            severities: HashMap::new(),
            images: Vec::new(),
        }
    }
}

impl Settings {
    /// The settings of a run. Each source has precedence over those before it here.
    pub fn gather(config: Option<&Item>, overrides: &Overrides<'_>, findings: &mut Vec<Finding>) -> Self {
        let known = findings.len();
        let mut settings = Self { kube_version: overrides.fallback_version.unwrap_or_default(), ..Self::default() };
        for (item, is_function_config) in
            overrides.file.map(|file| (file, false)).into_iter().chain(config.map(|config| (config, true)))
        {
            match item.role {
                Role::Settings | Role::ConfigMap => settings.read(item, findings),
                Role::Workload | Role::FunctionConfig if is_function_config => {}
                Role::Misspelt => {}
                _ => {
                    let kinds = if is_function_config {
                        "a ConfigMap, a WorkloadSettings, a Workload or a Porch FunctionConfig"
                    } else {
                        "a ConfigMap or a WorkloadSettings"
                    };
                    let message = format!("this kind can't configure {FUNCTION_NAME}; pass {kinds}, or nothing");
                    findings.push(Finding { path: "kind".into(), ..item.finding(Rule::WRONG_KIND, &message) });
                }
            }
        }
        // Faulty settings can't excuse their own faults.
        if findings.iter().skip(known).any(Finding::is_error) {
            settings.severities.remove(&Rule::INVALID_TAG);
        }
        settings.kube_version = overrides.kube_version.unwrap_or(settings.kube_version);
        settings.mode = overrides.mode.unwrap_or(settings.mode);
        settings
    }

    /// Takes over each setting that the item gives. A faulty one is reported and left as it was.
    pub fn read(&mut self, item: &Item, findings: &mut Vec<Finding>) {
        let Some(resource) = item.resource() else { return };
        let (tree, report) = (resource.tree, &mut resource.report(findings));
        let host = &Host { is_kustomize: item.is_kustomize_config() };
        let spec = match item.role {
            Role::Settings => read::read::<WorkloadSettings>(&mut tree.root.clone(), host, report).spec,
            _ => tree.root.get("data").map(|data| read::read(&mut nest_rules(data), host, report)),
        };
        self.apply(spec.unwrap_or_default(), report);
    }

    fn apply(&mut self, spec: SettingsSpec, report: &mut Report<'_>) {
        self.mode = spec.mode.map_or(self.mode, |mode| mode.value);
        self.edits = spec.edits.map_or(self.edits, |edits| edits.value);
        self.tag_matching = spec.tag_matching.map_or(self.tag_matching, |matching| matching.value);
        self.prune = spec.prune.unwrap_or(self.prune);
        if let Some(version) = spec.kube_version {
            report.check(version.place, version.parse().map(|version| self.kube_version = version));
        }
        if let Some(prefix) = spec.default_image_prefix {
            let trimmed = prefix.trim_end_matches('/');
            match ImageRef::parse(&format!("{trimmed}/name")) {
                Ok(_) => self.default_image_prefix = trimmed.into(),
                Err(cause) => {
                    report.check(prefix.place, Err(format!("{} is no image prefix: {cause}", quoted(&prefix))))
                }
            }
        }
        for (id, severity) in spec.rules.unwrap_or_default().0 {
            self.set_severity(&id, severity, report);
        }
        self.images.extend(spec.images.iter().flatten().filter_map(|spec| image_rule(spec, report)));
    }

    fn set_severity(&mut self, id: &str, severity: At<Severity>, report: &mut Report<'_>) {
        match Rule::from_id(id) {
            Some(rule) if rule.is_guard() && severity.value != Severity::Error => {
                report.check(
                    severity.place,
                    Err(format!("`{id}` guards valid output, so it can't be lowered; remove this entry")),
                );
            }
            Some(rule) if !report.is_faulty(severity.place) => drop(self.severities.insert(rule, severity.value)),
            Some(_) => {}
            None => {
                let meant = nearest(id, Rule::all().map(|rule| rule.id()));
                let cure = meant
                    .map_or("see the manual's list of rules".to_owned(), |meant| format!("did you mean `{meant}`?"));
                report.add_at_key(
                    Rule::UNKNOWN_FIELD,
                    severity.place,
                    format!("there is no rule {}; {cure}", quoted(id)),
                );
            }
        }
    }

    /// A finding's severity once `rules` has had its say.
    pub fn severity(&self, finding: &Finding) -> Severity {
        self.severities.get(&finding.rule).copied().unwrap_or(finding.severity)
    }

    pub fn is_on(&self, rule: Rule) -> bool {
        self.severities.get(&rule).copied().unwrap_or(rule.default_severity()) != Severity::Off
    }

    /// Holds a container's image against the `images` setting.
    pub fn check_image(&self, image: &Node, report: &mut Report<'_>) {
        let Some(reference) =
            image.as_str().filter(|_| !self.images.is_empty()).and_then(|text| ImageRef::parse(text).ok())
        else {
            return;
        };
        let tag = reference.tag().unwrap_or_default();
        if let Some(rule) =
            self.images.iter().find(|rule| rule.pattern.matches(&reference)).filter(|rule| !rule.tags.allows(tag))
        {
            let fault =
                if tag.is_empty() { "has no tag".to_owned() } else { format!("may not have the tag {}", quoted(tag)) };
            let message =
                format!("{} {fault}; the `images` setting allows {}", quoted(reference.repository()), rule.wording);
            report.add(Rule::IMAGE_TAG_NOT_ALLOWED, image.place, message);
        }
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

fn image_rule(spec: &At<ImageSpec>, report: &mut Report<'_>) -> Option<ImageRule> {
    let (Some(image), Some(tags @ [_, ..])) = (&spec.image, spec.tags.as_deref()) else {
        report.add(
            Rule::MISSING_FIELD,
            spec.place,
            "an entry needs an `image` and at least one entry in `tags`; add what is missing",
        );
        return None;
    };
    for tag in tags {
        if let Err(invalid) = version::check_entry(tag) {
            report.add(Rule::INVALID_TAG, tag.place, invalid.to_string());
        }
    }
    let pattern =
        RepositoryPattern::parse(image).map_err(|cause| format!("{} is no repository: {cause}", quoted(image)));
    let pattern = pattern.map_err(|message| report.check(image.place, Err(message))).ok()?;
    let texts = tags.iter().map(|tag| tag.as_str());
    Some(ImageRule { pattern, tags: texts.clone().collect(), wording: one_of(texts) })
}
