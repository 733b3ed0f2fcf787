//! A Job can't change, so its name holds a hash of what it runs.

use smol_str::format_smolstr;

use super::context::Context;
use super::digest::Digest;
use crate::finding::wording::quoted;
use crate::package::Built;
use crate::yaml::Value;

/// The API server puts a Job's name into a label of its pods.
const LONGEST_NAME: usize = 63;
const HASH_BYTES: usize = 4;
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

pub(super) fn add_hash(job: &mut Built, cx: &mut Context<'_, '_>) {
    let mut spec = job.object.get("spec").unwrap_or(&job.object).clone();
    MUTABLE.into_iter().for_each(|field| drop(spec.remove(field)));
    let hashed = format_smolstr!("{}-{}", job.given_name, Digest::default().node(&spec).hex(HASH_BYTES));
    let Some(name) = job.object.root_mut().at_mut(&["metadata", "name"]) else { return };
    if hashed.len() > LONGEST_NAME && !cx.report.is_faulty(name.place) {
        let most = LONGEST_NAME - 1 - 2 * HASH_BYTES;
        let message =
            format!("{} leaves no room for the Job's hash; shorten it to {most} characters", quoted(&job.given_name));
        cx.report.check(name.place, Err(message));
    }
    name.value = Value::Text(hashed);
}
