//! `security`, taken out of a pod and its containers.

use super::nodes::{Comparer, NEW, fields, joined, non_empty, text};
use crate::kube::pod_security::Level;
use crate::yaml::{Node, Scalar};

const CONTEXT: &str = "securityContext";

/// Takes the settings of `profile: restricted` out of a pod, if it has exactly those. Returns whether it did.
pub(super) fn take_profile(pod: &mut Node, compare: Comparer<'_>) -> bool {
    let mut stripped = pod.clone();
    let mut fits = take_identity(&mut stripped, compare)
        && Level::passed_by(&Node::map(NEW, [("spec", Some(pod.clone()))])) == Level::Restricted;
    for list in ["containers", "initContainers"] {
        fits &= stripped.list_mut(list).iter_mut().all(|container| take_limits(container, compare));
    }
    if fits {
        *pod = stripped;
    }
    fits
}

/// A key, and what its value must be.
type Wanted = (&'static str, fn(&Node) -> bool);

/// Removes the values from the holder's context if it has them all, and the context if nothing is left.
fn take(holder: &mut Node, wanted: [Wanted; 2], compare: Comparer<'_>) -> bool {
    let Some(context) = holder.get_mut(CONTEXT) else { return false };
    let has_all = wanted.iter().all(|(key, fits)| {
        context.get(key).is_some_and(|it| fits(it) && !it.any(&mut |node| compare.has_comment(node)))
    });
    context.retain(|key, _| !has_all || wanted.iter().all(|(other, _)| *other != key));
    if has_all && context.entries().is_empty() {
        holder.remove(CONTEXT);
    }
    has_all
}

fn take_identity(holder: &mut Node, compare: Comparer<'_>) -> bool {
    let is_default = |it: &Node| it.entries().len() == 1 && it.text("type") == Some("RuntimeDefault");
    take(
        holder,
        [("runAsNonRoot", |it| it.scalar() == Some(Scalar::Bool(true))), ("seccompProfile", is_default)],
        compare,
    )
}

fn take_limits(container: &mut Node, compare: Comparer<'_>) -> bool {
    let drops_all =
        |it: &Node| it.entries().len() == 1 && matches!(it.list("drop"), [only] if only.as_str() == Some("ALL"));
    take(
        container,
        [("allowPrivilegeEscalation", |it| it.scalar() == Some(Scalar::Bool(false))), ("capabilities", drops_all)],
        compare,
    )
}

/// A context stays whole under `rest`, unless `security` itself has a field for all of it.
fn context(holder: &mut Node, own: &[&str], rest: &'static str) -> Option<Node> {
    let context = holder.remove(CONTEXT)?;
    let is_own = !context.entries().is_empty() && context.entries().iter().all(|(key, _)| own.contains(&key.as_str()));
    // A server keeps an empty context in a container, and not in a pod.
    if is_own {
        Some(context)
    } else {
        fields([(rest, if rest == "pod" { non_empty(context) } else { Some(context) })])
    }
}

fn profile(is_restricted: bool) -> Option<Node> {
    fields([("profile", is_restricted.then(|| text("restricted")))])
}

pub(super) fn of_main(pod: &mut Node, container: &mut Node, is_restricted: bool) -> Option<Node> {
    let own = joined(
        context(pod, &["runAsUser", "runAsGroup", "fsGroup"], "pod"),
        context(container, &["readOnlyRootFilesystem"], "container"),
    );
    joined(profile(is_restricted), own)
}

pub(super) fn of_sidecar(container: &mut Node, compare: Comparer<'_>) -> Option<Node> {
    let alone = Node::map(NEW, [("spec", fields([("containers", super::nodes::list(NEW, vec![container.clone()]))]))]);
    let mut stripped = container.clone();
    let is_restricted = Level::passed_by(&alone) == Level::Restricted
        && take_identity(&mut stripped, compare)
        && take_limits(&mut stripped, compare);
    if is_restricted {
        *container = stripped;
    }
    joined(
        profile(is_restricted),
        context(container, &["runAsUser", "runAsGroup", "readOnlyRootFilesystem"], "container"),
    )
}
