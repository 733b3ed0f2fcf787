//! The security contexts that `security` stands for.

use super::parts::{map, non_empty};
use super::spec::Security;
use crate::read::At;
use crate::yaml::{Node, Place};

/// Where `profile: restricted` is written, if it is.
pub fn restriction(security: Option<&At<Security>>) -> Option<Place> {
    Some(security?.profile?.place)
}

pub fn pod_context(security: &At<Security>) -> Option<Node> {
    let profile = restriction(Some(security));
    non_empty(map!(security.place;
        "runAsNonRoot": profile.map(|place| At { place, value: true }),
        "runAsUser": security.run_as_user,
        "runAsGroup": security.run_as_group,
        "fsGroup": security.fs_group,
        "seccompProfile": profile.map(|place| map!(place; "type": "RuntimeDefault")),
    ))
}

pub fn container_context(security: &At<Security>) -> Option<Node> {
    non_empty(map!(security.place; "readOnlyRootFilesystem": security.read_only_root_filesystem))
}
