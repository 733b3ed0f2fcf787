//! Warns of a field that `podTemplate` or a patch leaves without effect.

use super::context::Context;
use crate::finding::{Rule, field_path, rules};
use crate::yaml::{Node, Place, Step, Value};

rules! {
    PATCH_OVERRIDE = "patch-override", Warning,
        when "`podTemplate` or a patch overrides a field that the Workload sets, so a later change of that field has no effect",
        cure "change the field itself",
        example "{args: [serve], podTemplate: {spec: {containers: [{name: main, args: [run]}]}}}",
        source "application.md#patches";
}

/// Each of `overridden` is a value that was replaced or removed, with the place that did so.
pub(super) fn report(overridden: Vec<(Node, Place)>, cx: &mut Context<'_, '_>) {
    for (old, by) in &overridden {
        let Some(written) = written_source(old, cx) else { continue };
        let steps: Vec<_> = cx.report.places().steps(written.place).collect();
        // A layer is there to override, or to be overridden. One patch may correct an earlier one of its own sort.
        let places = cx.report.places();
        if places.origin(written.place).doc() == places.origin(*by).doc()
            && patch_field(steps.iter().cloned()) != patch_field(cx.report.places().steps(*by))
        {
            let message = format!(
                "this overrides `{}`, so a later change there has no effect here; change that field instead",
                field_path(steps)
            );
            cx.report.add_at_key(Rule::PATCH_OVERRIDE, *by, message);
        }
    }
    cx.overridden.extend(overridden);
}

/// The field of the top level or of a component that the steps lead into, if it is `podTemplate` or `patches`.
fn patch_field(mut steps: impl Iterator<Item = Step>) -> Option<Step> {
    let field = match steps.nth(1)? {
        Step::Key(key) if key == "components" => steps.nth(1)?,
        field => field,
    };
    matches!(&field, Step::Key(key) if key == "podTemplate" || key == "patches").then_some(field)
}

/// A value in `node` that stands in the Workload as it is, and was not derived from something else there.
fn written_source<'n>(node: &'n Node, cx: &Context<'_, '_>) -> Option<&'n Node> {
    let is_tag = || cx.report.places().steps(node.place).last() == Some(Step::Key("imageTag".into()));
    match &node.value {
        Value::List(items) => items.iter().find_map(|item| written_source(item, cx)),
        Value::Map(entries) => entries.iter().find_map(|(_, value)| written_source(value, cx)),
        _ => (node.place != cx.name.place && (cx.node(node.place).means(node) || is_tag())).then_some(node),
    }
}
