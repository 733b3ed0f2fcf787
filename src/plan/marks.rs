//! The annotations that this function keeps on a stored object.

use super::entry::Seals;
use crate::package::{Built, Source, annotation};

/// Each of [`annotation::MARKS`], with its value if the object is to have it.
pub(crate) fn of<'a>(
    source: &'a Source<'_>,
    built: &'a Built,
    seals: &'a Seals,
) -> [(&'static str, Option<&'a str>); 6] {
    [
        (annotation::OWNER, Some(&source.owner.name)),
        (annotation::GENERATED_NAME, Some(&built.given_name)),
        (annotation::EXTERNAL_OWNER, source.id.is_none().then_some("true")),
        (annotation::SEAL, Some(&seals.seal)),
        (annotation::FINAL_SEAL, None),
        (annotation::UNCONFIRMED, seals.unconfirmed.as_deref()),
    ]
}
