//! A Job can't change, so its name holds a hash of what it runs.

use std::collections::BTreeSet;

use smol_str::format_smolstr;

use super::config_hash::{NEEDS_HASH_SUFFIX, references};
use super::context::Context;
use super::digest::Digest;
use crate::finding::wording::quoted;
use crate::package::Built;
use crate::yaml::Value;

/// The API server puts a Job's name into a label of its pods.
const LONGEST_NAME: usize = 63;
const HASH_BYTES: usize = 4;
/// A dash and ten characters.
const KUSTOMIZE_SUFFIX: usize = 11;
/// The fields of a Job's spec that an update may change.
const MUTABLE: [&str; 7] = [
    "parallelism",
    "activeDeadlineSeconds",
    "backoffLimit",
    "maxFailedIndexes",
    "podReplacementPolicy",
    "suspend",
    "ttlSecondsAfterFinished",
];

/// The hashes of the ConfigMaps or Secrets of a kind and name that kustomize will rename after their content.
pub(super) type Generated<'a> = &'a dyn Fn(&str, &str) -> Vec<String>;

/// kustomize edits the Job after this function, so it is asked to append its own hash of the result. That is made
/// before references get the hashed names of generated ConfigMaps and Secrets, so ours covers their data.
pub(super) fn add_hash(job: &mut Built, generated: Generated<'_>, cx: &mut Context<'_, '_>) {
    let mut spec = job.object.get("spec").unwrap_or(&job.object).clone();
    MUTABLE.into_iter().for_each(|field| drop(spec.remove(field)));
    let mut digest = Digest::default();
    digest.node(&spec);
    let mut most = LONGEST_NAME - 1 - 2 * HASH_BYTES;
    if cx.under_kustomize {
        let pod = spec.at(&["template", "spec"]).unwrap_or(&spec);
        let pull_secrets =
            pod.list("imagePullSecrets").iter().filter_map(|secret| Some(("Secret", secret.text("name")?)));
        let used: BTreeSet<_> = references(pod).into_iter().chain(pull_secrets).collect();
        for hash in used.into_iter().flat_map(|(kind, name)| generated(kind, name)) {
            digest.text(&hash);
        }
        job.object.annotate(NEEDS_HASH_SUFFIX, "enabled");
        most -= KUSTOMIZE_SUFFIX;
    }
    let Some(name) = job.object.root_mut().at_mut(&["metadata", "name"]) else { return };
    if job.given_name.len() > most && !cx.report.is_faulty(name.place) {
        let hashes = if cx.under_kustomize { "the Job's hash and kustomize's" } else { "the Job's hash" };
        let message =
            format!("{} leaves no room for {hashes}; shorten it to {most} characters", quoted(&job.given_name));
        cx.report.check(name.place, Err(message));
    }
    name.value = Value::Text(format_smolstr!("{}-{}", job.given_name, digest.hex(HASH_BYTES)));
}
