//! Which faults one of kustomize's edits could cure. Those are not reported, since the edits are not imitated.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use crate::finding::{Finding, Rule, Subject};

/// The edits of one kustomization and of all that it includes.
#[derive(Default)]
pub(crate) struct Cures<'a> {
    fields: BTreeSet<SmolStr>,
    /// Each with its `target`.
    patches: Vec<(Option<&'a (SmolStr, SmolStr)>, &'a str)>,
}

/// A fault of one value, which only an edit of that very field cures.
const OF_ONE_VALUE: [&str; 7] = [
    "unknown-field",
    "wrong-type",
    "invalid-value",
    "doubtful-value",
    "unquoted-scalar",
    "unquoted-decimal",
    "unquoted-date",
];
/// kustomize fails on these before it edits anything, or they are about the tree itself.
const INCURABLE: [&str; 7] = [
    "unreadable-file",
    "duplicate-key",
    "not-a-resource",
    "broken-kustomization",
    "remote-base",
    "local-config-workload",
    "wrong-kind",
];

impl<'a> Cures<'a> {
    /// `field` is one of a kustomization.
    pub(crate) fn add_field(&mut self, field: &str) {
        self.fields.insert(field.into());
    }

    pub(crate) fn add_patch(&mut self, target: Option<&'a (SmolStr, SmolStr)>, text: &'a str) {
        self.patches.push((target, text));
    }

    pub(crate) fn may_cure(&self, finding: &Finding) -> bool {
        !INCURABLE.contains(&finding.rule.id())
            && (self.fields.iter().any(|field| field_may_cure(field, finding))
                || self.patches.iter().any(|(target, text)| patch_may_cure(*target, text, finding)))
    }
}

fn field_may_cure(field: &str, finding: &Finding) -> bool {
    let is_about = |words: &[&str]| {
        let message = if OF_ONE_VALUE.contains(&finding.rule.id()) { "" } else { &finding.message };
        let text = format!("{} {message}", finding.path.rsplit('.').next().unwrap_or_default()).to_lowercase();
        finding.rule != Rule::UNKNOWN_FIELD && words.iter().any(|word| text.contains(word))
    };
    let is_about_a_name =
        ["misspelt-reference", "name-collision", "unknown-reference", "unknown-service-name", "idle-autoscaler"]
            .contains(&finding.rule.id());
    match field {
        "commonLabels" | "labels" => is_about(&["select", "label", "`metadata`"]),
        "commonAnnotations" => is_about(&["annotation"]),
        "images" => is_about(&["image"]) && finding.rule != Rule::MISSING_FIELD,
        "replicas" => is_about(&["replicas", "number of pods"]),
        "namePrefix" | "nameSuffix" => is_about_a_name || finding.rule.id().starts_with("shared-"),
        "configMapGenerator" | "secretGenerator" => matches!(finding.rule.id(), "misspelt-reference" | "missing-key"),
        "patches"
        | "patchesStrategicMerge"
        | "patchesJson6902"
        | "buildMetadata"
        | "openapi"
        | "crds"
        | "validators" => false,
        // What lies elsewhere may hold the Workload that an overlay names, or this function.
        "resources" | "bases" | "helmCharts" | "generators" => is_about_a_name,
        // Replacements and other functions can write any value.
        _ => {
            finding.rule != Rule::UNKNOWN_FIELD
                && (!finding.subject.kind.starts_with("Workload") || !finding.rule.is_always_an_error())
        }
    }
}

fn patch_may_cure(target: Option<&(SmolStr, SmolStr)>, text: &str, finding: &Finding) -> bool {
    let takes = |subject: &Subject| match target {
        Some((kind, name)) => {
            (kind.is_empty() || *kind == subject.kind)
                && name.contains(if name.is_empty() { "" } else { subject.name.as_str() })
        }
        None => text.contains(subject.kind.as_str()) && text.contains(subject.name.as_str()),
    };
    let is_taken = takes(&finding.subject) || finding.related.iter().any(|other| takes(&other.subject));
    if OF_ONE_VALUE.contains(&finding.rule.id()) {
        let key =
            finding.path.split(['.', '[', ']', '"']).rfind(|key| !key.is_empty() && key.parse::<usize>().is_err());
        return is_taken && [key.unwrap_or_default(), "$patch", "remove"].iter().any(|word| text.contains(word));
    }
    // A warning at a Workload is about its objects, which a patch calls by their own kinds and names.
    is_taken
        || (finding.subject.kind.starts_with("Workload")
            && !finding.rule.is_always_an_error()
            && finding.rule.id() != "function-not-listed")
}
