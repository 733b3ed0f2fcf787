//! `patches`: the last word on any generated object.

use foldhash::HashMap;

use super::context::Context;
use super::dialect::check_reserved;
use super::spec::Spec;
use crate::finding::wording::{one_of, quoted};
use crate::finding::{Rule, field_path, rules};
use crate::kube::merge;
use crate::package::Built;
use crate::yaml::{Node, Place, Value};

rules! {
    UNKNOWN_REFERENCE = "unknown-reference", Guard,
        when "a mount, metric, policy or patch names something that is not there",
        cure "declare it, or fix the name";
    PATCH_OVERRIDE = "patch-override", Warning,
        when "a patch overrides a field that the Workload sets, so a later change of that field has no effect",
        cure "change the field itself";
}

/// Applies each patch for a whole kind, then each for one object. Returns whether each object was patched.
pub(super) fn apply(spec: &Spec, objects: &mut [Built], cx: &mut Context<'_, '_>) -> Vec<bool> {
    let mut is_patched = vec![false; objects.len()];
    let Some(patches) = &spec.patches else { return is_patched };
    let mut targets: HashMap<String, Vec<usize>> = HashMap::default();
    for (index, built) in objects.iter().enumerate() {
        targets.entry(built.kind.name().to_owned()).or_default().push(index);
        targets.entry(target_name(built)).or_default().push(index);
    }
    let is_complete = !cx.report.is_faulty(cx.root.place);
    let (for_one, for_kinds): (Vec<_>, Vec<_>) = patches.0.iter().partition(|(target, _)| target.contains('/'));
    for (target, patch) in for_kinds.into_iter().chain(for_one) {
        let patch = cx.node(patch.place);
        let Some(indexes) = targets.get(target.as_str()) else {
            // An object may be missing because of an error elsewhere.
            if is_complete {
                report_missing(target, patch, objects, cx);
            }
            continue;
        };
        if patch.entries().is_empty() || !cx.affords(indexes.len() - 1, patch.size(), patch.place) {
            continue;
        }
        for index in indexes {
            if let (Some(built), Some(is_patched)) = (objects.get_mut(*index), is_patched.get_mut(*index)) {
                patch_object(built, patch, patches.place, cx);
                *is_patched = true;
            }
        }
    }
    is_patched
}

fn target_name(built: &Built) -> String {
    format!("{}/{}", built.kind.name(), built.object.name())
}

fn report_missing(target: &str, patch: &Node, objects: &[Built], cx: &mut Context<'_, '_>) {
    let mut names: Vec<_> = objects.iter().map(target_name).collect();
    let kind = target.split('/').next().unwrap_or_default();
    names.sort_by_key(|name| !name.split('/').next().is_some_and(|other| other.eq_ignore_ascii_case(kind)));
    let message = format!("this Workload gives no {}; write {}, or only a kind", quoted(target), one_of(names));
    cx.refuse(Rule::UNKNOWN_REFERENCE, patch.place, message);
}

fn patch_object(built: &mut Built, patch: &Node, all_patches: Place, cx: &mut Context<'_, '_>) {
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
    for (old, place) in overridden {
        let is_in_patches = |field: &&Node| cx.report.places().ancestry(field.place).any(|above| above == all_patches);
        if let Some(field) = written_source(&old, cx).filter(|field| !is_in_patches(field)) {
            let field = field_path(cx.report.places().steps(field.place));
            let message = format!(
                "this overrides `{field}`, so a later change there has no effect here; change that field instead"
            );
            cx.report.add_at_key(Rule::PATCH_OVERRIDE, place, message);
        }
    }
    built.object = patched.into();
}

/// A value in `node` that stands in the Workload as it is, and was not derived from something else there.
fn written_source<'n>(node: &'n Node, cx: &Context<'_, '_>) -> Option<&'n Node> {
    match &node.value {
        Value::List(items) => items.iter().find_map(|item| written_source(item, cx)),
        Value::Map(entries) => entries.iter().find_map(|(_, value)| written_source(value, cx)),
        _ => (node.place != cx.name.place && cx.node(node.place).means(node)).then_some(node),
    }
}
