//! The settings of a run, and what they say about a finding or an image.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::images::ImageRules;
use super::modes::{Edits, Mode};
use super::spec::{SettingsSpec, TagMatching};
use crate::finding::wording::{nearest, quoted};
use crate::finding::{Finding, Report, Rule, Severity, rules};
use crate::image::ImageRef;
use crate::kube::KubeVersion;
use crate::package::{Item, Resource, Role};
use crate::read::At;
use crate::yaml::Node;

rules! {
    IMAGE_TAG_NOT_ALLOWED = "image-tag-not-allowed", Error,
        when "an image misses the `images` setting",
        cure "use an allowed tag";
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
}

/// What the command line knows about a package's files, and a function can't.
#[derive(Default)]
pub(crate) struct Files {
    /// Some were not named or can't be read, so the absence of an object proves nothing.
    pub some_are_absent: bool,
    /// A Kptfile above the paths that were named has a say in what the objects hold.
    pub pipeline_is_absent: bool,
    /// Those in a `generated/` folder that `.krmignore` hides.
    pub ignored: Vec<String>,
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
        for (id, severity) in spec.rules.unwrap_or_default().0 {
            self.set_severity(&id, severity, report);
        }
        self.images.extend(spec.images.map(|specs| ImageRules::read(&specs, report)));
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
    pub(crate) fn severity(&self, finding: &Finding) -> Severity {
        self.severities.get(&finding.rule).copied().unwrap_or(finding.severity)
    }

    pub(crate) fn is_on(&self, rule: Rule) -> bool {
        self.severities.get(&rule).copied().unwrap_or(rule.default_severity()) != Severity::Off
    }

    /// Holds a container's image against the `images` setting.
    pub(crate) fn check_image(&self, image: &Node, report: &mut Report<'_>) {
        if !self.images.is_empty()
            && let Some(Ok(reference)) = image.as_str().map(ImageRef::parse)
            && let Some(rule) = self.images.iter().rev().find_map(|rules| rules.first_match(&reference))
            && let Some(message) = rule.objection(&reference)
        {
            report.add(Rule::IMAGE_TAG_NOT_ALLOWED, image.place, message);
        }
    }
}
