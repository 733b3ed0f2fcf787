//! The settings of a run, and what they say about a finding or an image.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::images::ImageRules;
use super::modes::{Edits, Mode, Scope};
use super::spec::{SettingsSpec, TagMatching};
use crate::finding::wording::{nearest, quoted};
use crate::finding::{Finding, Report, Rule, Severity, rules};
use crate::image::ImageRef;
use crate::kube::KubeVersion;
use crate::kube::pod_security::Level;
use crate::package::{Item, Resource, Role};
use crate::read::At;
use crate::yaml::{Node, Place};

rules! {
    IMAGE_TAG_NOT_ALLOWED = "image-tag-not-allowed", Error,
        when "an image misses the `images` setting",
        cure "use an allowed tag",
        example "image: shop:latest  # under denyTags: [latest]",
        source "settings.md#a-platforms-own-rules";
    IMAGE_NOT_LISTED = "image-not-listed", Error,
        when "under `onlyListedImages`, no entry of `images` matches an image",
        cure "take the image from a listed registry",
        example "image: docker.io/library/nginx:1.27",
        source "settings.md#a-platforms-own-rules";
}

const DEFAULT_IMAGE_PREFIX: &str = "ghcr.io/kptdev/krm-functions-catalog";

pub(crate) struct Settings {
    pub mode: Mode,
    pub kube_version: KubeVersion,
    pub prune: bool,
    pub edits: Edits,
    pub tag_matching: TagMatching,
    pub default_image_prefix: SmolStr,
    pub files: Files,
    pub(super) severities: HashMap<Rule, Severity>,
    /// One list for each source, from the weakest to the strongest.
    images: Vec<ImageRules>,
    /// Under `onlyListedImages`, the first of those lists that counts. A weaker source can't add a registry.
    listed_from: Option<usize>,
    pub pod_security: Option<Level>,
    scope: Scope,
    locked: HashSet<Rule>,
    /// Set once a source has been read whose locks also bind the stronger ones.
    pub(super) locks_are_final: bool,
}

/// What the command line knows about a package's files, and a function can't.
#[derive(Default)]
pub(crate) struct Files {
    /// Some were not named or can't be read, so the absence of an object proves nothing.
    pub some_are_absent: bool,
    /// Those in or beside a `generated/` folder that `.krmignore` hides.
    pub ignored: Vec<String>,
    /// The name of each Workload in those, and its file.
    pub hidden_workloads: Vec<(SmolStr, String)>,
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
            files: Files::default(),
            severities: HashMap::default(),
            images: Vec::new(),
            listed_from: None,
            pod_security: None,
            scope: Scope::default(),
            locked: HashSet::default(),
            locks_are_final: false,
        }
    }
}

impl Settings {
    /// Takes over each setting that the item gives. A faulty one is reported and left as it was.
    pub(crate) fn read(&mut self, item: &Item, findings: &mut Vec<Finding>) {
        let Some(resource) = item.resource() else { return };
        if matches!(item.role, Role::Settings) {
            let report = &mut resource.report(findings);
            self.apply(SettingsSpec::of_settings(item, &resource.tree.root, report), report);
        } else if let Some(data) = resource.tree.root.get("data") {
            self.read_data(resource, data, findings);
        }
    }

    /// The same for a map of scalars in a resource.
    pub(super) fn read_data(&mut self, resource: Resource<'_>, data: &Node, findings: &mut Vec<Finding>) {
        let report = &mut resource.report(findings);
        self.apply(SettingsSpec::of_data(resource.item, data, report), report);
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
        let is_bound = |settings: &Self, rule: Rule| settings.locks_are_final && settings.locked.contains(&rule);
        let locks = spec.locked.iter().flatten().filter_map(|id| rule_of(id, id.place, report));
        let locks: Vec<_> = locks.filter(|rule| !is_bound(self, *rule)).collect();
        for rule in &locks {
            // What a weaker source has lowered comes back.
            self.severities.retain(|other, severity| other != rule || *severity <= rule.default_severity());
            self.scope = Scope::All;
        }
        for (id, severity) in spec.rules.unwrap_or_default().0 {
            self.set_severity(&id, severity, report);
        }
        if !self.locks_are_final || self.locked.is_empty() {
            self.scope = spec.scope.map_or(self.scope, |scope| scope.value);
        }
        if let Some(level) = spec
            .pod_security
            .filter(|it| !is_bound(self, Rule::POD_SECURITY_LEVEL) || Some(it.value) > self.pod_security)
        {
            self.pod_security = Some(level.value);
        }
        if !is_bound(self, Rule::IMAGE_NOT_LISTED) && !is_bound(self, Rule::IMAGE_TAG_NOT_ALLOWED) {
            self.listed_from =
                spec.only_listed_images.map_or(self.listed_from, |only| only.then_some(self.images.len()));
            self.images.extend(spec.images.map(|specs| ImageRules::read(&specs, report)));
        }
        self.locked.extend(locks);
    }

    fn set_severity(&mut self, id: &str, severity: At<Severity>, report: &mut Report<'_>) {
        match rule_of(id, severity.place, report) {
            Some(rule) if self.locks_are_final && self.is_locked(rule) && severity.value > self.level_of(rule) => {}
            Some(rule) if rule.is_always_an_error() && severity.value != Severity::Error => {
                report.check(
                    severity.place,
                    Err(format!("`{id}` is always an error, so it can't be lowered; remove this entry")),
                );
            }
            Some(rule) if !report.is_faulty(severity.place) => drop(self.severities.insert(rule, severity.value)),
            _ => {}
        }
    }

    pub(crate) fn is_locked(&self, rule: Rule) -> bool {
        self.locked.contains(&rule)
    }

    /// Whether the objects that no Workload gives are judged too.
    pub(crate) fn judges_all(&self) -> bool {
        self.mode == Mode::Check && self.scope == Scope::All
    }

    fn level_of(&self, rule: Rule) -> Severity {
        self.severities.get(&rule).copied().unwrap_or(rule.default_severity())
    }

    /// A finding's severity once `rules` has had its say.
    pub(crate) fn severity(&self, finding: &Finding) -> Severity {
        self.severities.get(&finding.rule).copied().unwrap_or(finding.severity)
    }

    pub(crate) fn is_on(&self, rule: Rule) -> bool {
        self.level_of(rule) != Severity::Off
    }

    /// Why the settings do not allow a container's image.
    pub(crate) fn image_objection(&self, image: &Node) -> Option<(Rule, String)> {
        let is_ruled = !self.images.is_empty() || self.listed_from.is_some();
        let reference = ImageRef::parse(image.as_str().filter(|_| is_ruled)?).ok()?;
        let mut lists = self.images.iter().skip(self.listed_from.unwrap_or_default()).rev();
        match lists.find_map(|rules| rules.first_match(&reference)) {
            Some(rule) => Some((Rule::IMAGE_TAG_NOT_ALLOWED, rule.objection(&reference)?)),
            None => self.listed_from.map(|_| {
                let name = quoted(reference.repository());
                (
                    Rule::IMAGE_NOT_LISTED,
                    format!("no entry of the `images` setting matches {name}; use a listed image, or list this one"),
                )
            }),
        }
    }
}

fn rule_of(id: &str, place: Place, report: &mut Report<'_>) -> Option<Rule> {
    let rule = Rule::from_id(id);
    if rule.is_none() {
        let meant = Rule::all().find_map(|rule| nearest(id, [rule.id()]));
        let cure =
            meant.map_or("see the manual's list of rules".to_owned(), |meant| format!("did you mean `{meant}`?"));
        report.add_at_key(Rule::UNKNOWN_FIELD, place, format!("there is no rule {}; {cure}", quoted(id)));
    }
    rule
}
