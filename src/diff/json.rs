//! A report for programs.

use serde_json::{Value, json};

use super::report::{Action, Difference, Effect, Report};

pub(crate) fn json(report: &Report) -> String {
    format!("{:#}\n", json!({"objects": report.objects.iter().map(entry).collect::<Vec<_>>()}))
}

fn entry(object: &Difference) -> Value {
    let changes =
        object.changes.iter().map(|change| json!({"path": change.path, "old": change.old, "new": change.new}));
    json!({
        "unit": object.unit,
        "apiVersion": object.api_version,
        "kind": object.identity.kind,
        "namespace": object.identity.namespace,
        "name": object.identity.name,
        "action": match object.action {
            Action::Create => "create",
            Action::Update => "update",
            Action::Delete => "delete",
        },
        "effects": object.effects().map(Effect::name).collect::<Vec<_>>(),
        "notes": object.notes.iter().map(|note| note.text.plain()).filter(|text| !text.is_empty()).collect::<Vec<_>>(),
        "changes": changes.collect::<Vec<_>>(),
    })
}
