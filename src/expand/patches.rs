//! `patches`: the last word on any generated object.

use foldhash::{HashMap, HashSet};

use super::components::Component;
use super::context::Context;
use super::dialect::check_reserved;
use super::overrides;
use super::spec::Spec;
use crate::finding::wording::{one_of, quoted};
use crate::finding::{Rule, rules};
use crate::kube::{Kind, merge};
use crate::package::Built;
use crate::yaml::Node;

rules! {
    UNKNOWN_REFERENCE = "unknown-reference", Always,
        when "a mount, metric, policy or patch names something that is not there",
        cure "declare it, or fix the name",
        example "patches: {Service/wbe: {spec: {sessionAffinity: ClientIP}}}",
        source "application.md#patches";
}

/// These keep the work for one missing target constant. No valid name has more dashes.
const MOST_LISTED: usize = 32;
const MOST_DASHES: usize = 253;

/// Applies each patch for a whole kind, then each for one object. Returns whether each object was patched.
pub(super) fn apply(
    spec: &Spec,
    components: &[Component<'_>],
    objects: &mut [Built],
    cx: &mut Context<'_, '_>,
) -> Vec<bool> {
    let mut is_patched = vec![false; objects.len()];
    let Some(written) = &spec.patches else { return is_patched };
    let names: Vec<_> = objects.iter().map(|built| format!("{}/{}", built.kind.name(), built.object.name())).collect();
    // A ClusterRole's name holds the namespace, which a clone may change, so it also goes by the name without.
    let given: Vec<_> = objects.iter().map(|built| format!("{}/{}", built.kind.name(), built.given_name)).collect();
    let mut targets: HashMap<&str, Vec<usize>> = HashMap::default();
    for (index, ((built, name), given)) in objects.iter().zip(&names).zip(&given).enumerate() {
        for target in [built.kind.name(), name].into_iter().chain((given != name).then_some(given.as_str())) {
            targets.entry(target).or_default().push(index);
        }
    }
    // An object may be missing because of an error elsewhere.
    let is_complete = !cx.report.is_faulty(cx.root.place);
    let left_out = components.iter().filter(|component| !component.is_enabled());
    let left_out: HashSet<_> = left_out.map(|component| component.object_name.as_str()).collect();
    for patches in cx.node(written.place).one_or_items() {
        let (for_one, for_kinds): (Vec<_>, Vec<_>) =
            patches.entries().iter().partition(|(target, _)| target.contains('/'));
        for (target, patch) in for_kinds.into_iter().chain(for_one) {
            let Some(indexes) = targets.get(target.as_str()) else {
                let is_for_others =
                    cx.is_shared(patch.place) && target.split('/').next().and_then(Kind::named).is_some();
                if is_complete && !is_for_others && !may_be_switched_off(target, &left_out, cx) {
                    report_missing(target, patch, &names, &targets, cx);
                }
                continue;
            };
            if patch.entries().is_empty() || !cx.affords(indexes.len() - 1, patch.size(), patch.place) {
                continue;
            }
            for index in indexes {
                if let (Some(built), Some(is_patched)) = (objects.get_mut(*index), is_patched.get_mut(*index)) {
                    patch_object(built, patch, cx);
                    *is_patched = true;
                }
            }
        }
    }
    is_patched
}

/// Switching something off, as an environment may, must not break the patches for it. `left_out` names components.
fn may_be_switched_off(target: &str, left_out: &HashSet<&str>, cx: &Context<'_, '_>) -> bool {
    let (kind, name) = target.split_once('/').map_or((target, None), |(kind, name)| (kind, Some(name)));
    // An object has its component's name, with or without a suffix.
    let is_left_out = |name: &str| {
        let stems = name.match_indices('-').take(MOST_DASHES).filter_map(|(end, _)| name.get(..end));
        stems.chain([name]).any(|stem| left_out.contains(stem))
    };
    Kind::named(kind)
        .is_some_and(|kind| cx.switched_off.contains(&kind) || name.map_or(!left_out.is_empty(), is_left_out))
}

/// Lists the objects of the same kind first.
fn report_missing(
    target: &str,
    patch: &Node,
    names: &[String],
    targets: &HashMap<&str, Vec<usize>>,
    cx: &mut Context<'_, '_>,
) {
    let written = target.split('/').next().unwrap_or_default();
    let kinds = names.iter().take(MOST_LISTED).filter_map(|name| name.split('/').next());
    let kind = kinds.into_iter().find(|kind| kind.eq_ignore_ascii_case(written)).unwrap_or(written);
    let of_kind = targets.get(kind).into_iter().flatten().filter_map(|index| names.get(*index));
    let others = names.iter().take(MOST_LISTED).filter(|name| name.split('/').next() != Some(kind));
    let candidates = one_of(of_kind.chain(others));
    let message = format!("this Workload gives no {}; write {candidates}, or only a kind", quoted(target));
    cx.refuse(Rule::UNKNOWN_REFERENCE, patch.place, message);
}

fn patch_object(built: &mut Built, patch: &Node, cx: &mut Context<'_, '_>) {
    if let Some(directive) = patch.get(merge::DIRECTIVE).filter(|directive| directive.as_str() == Some("delete")) {
        let message = "a patch can't remove an object; switch off the field that gives it";
        return cx.refuse(Rule::CONFLICTING_FIELDS, directive.place, message);
    }
    if let Some(annotations) = patch.at(&["metadata", "annotations"]) {
        check_reserved(annotations, cx.report);
    }
    let mut overridden = Vec::new();
    let patched = merge::object(Node::clone(&built.object), patch, built.kind, &mut overridden, cx.report);

    let fixed: [&[&str]; 6] = [
        &["apiVersion"],
        &["kind"],
        &["metadata", "name"],
        &["metadata", "namespace"],
        &["metadata", "generateName"],
        &["spec", "selector"],
    ];
    let is_controller = built.kind.pod_template_path().is_some();
    for path in fixed.into_iter().filter(|path| is_controller || path.first() != Some(&"spec")) {
        let is_same = match (built.object.at(path), patched.at(path)) {
            (Some(old), Some(new)) => old.means(new) || old.as_str().is_some_and(|old| Some(old) == new.as_str()),
            (old, new) => old.is_none() && new.is_none(),
        };
        if !is_same {
            // The place is as deep as the patch goes on that path.
            let step = |node: &'_ Node, key: &str| node.entries().iter().position(|(name, _)| name == key);
            let culprit = path.iter().fold(patch, |node, key| {
                step(node, key).and_then(|index| node.entries().get(index)).map_or(node, |(_, value)| value)
            });
            let message = format!(
                "a patch can't change `{}`, which other objects rely on; set it in the Workload itself",
                path.join(".")
            );
            return cx.refuse(Rule::CONFLICTING_FIELDS, culprit.place, message);
        }
    }
    overrides::report(overridden, cx);
    built.object = patched.into();
}
