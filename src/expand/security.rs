//! The security contexts that `security` stands for.

use super::components::Component;
use super::context::Context;
use super::parts::{extend, map, non_empty};
use super::spec::Security;
use crate::finding::Rule;
use crate::read::{At, Placed};
use crate::yaml::{Node, Place};

/// Where `profile: restricted` is written, if it is.
pub(super) fn restriction(security: Option<&At<Security>>) -> Option<Place> {
    Some(security?.profile?.place)
}

pub(super) fn pod_context(component: &Component<'_>, cx: &mut Context<'_, '_>) -> Option<Node> {
    let security = component.get(|spec| &spec.security)?;
    let profile = restriction(Some(security));
    let context = map!(security.place;
        "runAsNonRoot": profile.map(|place| At { place, value: true }),
        "runAsUser": security.run_as_user,
        "runAsGroup": security.run_as_group,
        "fsGroup": security.fs_group,
        "seccompProfile": profile.map(|place| map!(place; "type": "RuntimeDefault")),
    );
    extended(context, security.pod.as_ref(), &["runAsUser", "runAsGroup", "fsGroup"], cx)
}

pub(super) fn container_context(component: &Component<'_>, cx: &mut Context<'_, '_>) -> Option<Node> {
    let security = component.get(|spec| &spec.security)?;
    let context = map!(security.place; "readOnlyRootFilesystem": security.read_only_root_filesystem);
    extended(context, security.container.as_ref(), &["readOnlyRootFilesystem"], cx)
}

/// `own` are the fields that `security` itself has too. What the profile gives may be replaced, and is checked later.
fn extended(mut context: Node, further: Option<&impl Placed>, own: &[&str], cx: &mut Context<'_, '_>) -> Option<Node> {
    let further = cx.tidy_copy(further);
    let repeated = own.iter().filter(|field| context.get(field).is_some());
    for node in repeated.filter_map(|field| further.as_ref()?.get(field)) {
        cx.refuse(Rule::CONFLICTING_FIELDS, node.place, "`security` itself sets this too; keep one of them");
    }
    extend(&mut context, further);
    non_empty(context)
}
