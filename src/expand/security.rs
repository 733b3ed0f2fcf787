//! The security contexts that `security` stands for.

use super::components::Component;
use super::context::Context;
use super::parts::{extend, map, non_empty, tidy};
use super::spec::Security;
use crate::finding::Rule;
use crate::read::At;
use crate::yaml::{Node, Place};

/// Where `profile: restricted` is written, if it is.
pub(super) fn restriction(security: Option<&At<Security>>) -> Option<Place> {
    Some(security?.profile?.place)
}

pub(super) fn pod_context(component: &Component<'_>, cx: &mut Context<'_, '_>) -> Option<Node> {
    let security = cx.node(component.get(|spec| &spec.security)?.place);
    context(security, true, &["runAsUser", "runAsGroup", "fsGroup"], "pod", cx)
}

pub(super) fn main_context(component: &Component<'_>, cx: &mut Context<'_, '_>) -> Option<Node> {
    let security = cx.node(component.get(|spec| &spec.security)?.place);
    context(security, false, &["readOnlyRootFilesystem"], "container", cx)
}

/// For the `security` of a sidecar or an init container.
pub(super) fn container_context(security: &Node, cx: &mut Context<'_, '_>) -> Option<Node> {
    context(security, true, &["runAsUser", "runAsGroup", "readOnlyRootFilesystem"], "container", cx)
}

/// `own` are the fields that `security` itself has, and `rest` is its map of the others. What the profile
/// gives may be replaced, and is checked later.
fn context(security: &Node, has_profile: bool, own: &[&str], rest: &str, cx: &mut Context<'_, '_>) -> Option<Node> {
    let profile = security.get("profile").filter(|_| has_profile).map(|profile| profile.place);
    let mut context = map!(security.place; "runAsNonRoot": profile.map(|place| At { place, value: true }));
    let mut further = security.get(rest).cloned();
    further.iter_mut().for_each(tidy);
    for (field, value) in own.iter().filter_map(|field| Some((field, security.get(field)?))) {
        context.set(field, value.clone());
        if let Some(repeat) = further.as_ref().and_then(|further| further.get(field)) {
            cx.refuse(Rule::CONFLICTING_FIELDS, repeat.place, "`security` itself sets this too; keep one of them");
        }
    }
    extend(&mut context, profile.map(|place| map!(place; "seccompProfile": map!(place; "type": "RuntimeDefault"))));
    // A server keeps an empty context in a container, so one that is taken over must be able to say it.
    let is_kept = cx.is_bare && further.is_some() && rest == "container";
    extend(&mut context, further);
    if is_kept { Some(context) } else { non_empty(context) }
}
