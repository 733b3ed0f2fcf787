//! The security contexts that `security` stands for.

use super::spec::{Field, Security};
use super::values::Number;
use crate::read::At;
use crate::yaml::{Node, Place, Value};

/// Where `profile: restricted` is written, if it is.
pub fn restriction(security: Option<&At<Security>>) -> Option<Place> {
    Some(security?.profile?.place)
}

pub fn pod_context(security: &At<Security>) -> Option<Node> {
    let id = |id: Field<Number<0>>| id.map(|id| Node::new(id.place, Value::Int(id.0.into())));
    let profile = restriction(Some(security));
    let context = Node::map(
        security.place,
        [
            ("runAsNonRoot", profile.map(|place| Node::new(place, Value::Bool(true)))),
            ("runAsUser", id(security.run_as_user)),
            ("runAsGroup", id(security.run_as_group)),
            ("fsGroup", id(security.fs_group)),
            (
                "seccompProfile",
                profile.map(|place| Node::map(place, [("type", Some(Node::string(place, "RuntimeDefault")))])),
            ),
        ],
    );
    Some(context).filter(|context| !context.entries().is_empty())
}

pub fn container_context(security: &At<Security>) -> Option<Node> {
    let read_only = security.read_only_root_filesystem?;
    Some(Node::map(
        security.place,
        [("readOnlyRootFilesystem", Some(Node::new(read_only.place, Value::Bool(read_only.value))))],
    ))
}
