//! `mode: seal`, the closing entry of a pipeline. It records each object as the mutators left it.
//!
//! Where a stored object misses that record, the expanding run can't tell which fields are the mutators' work. So it
//! rebuilds the object and passes the stored one along. What the mutators did not do again was a hand edit.

use serde::{Deserialize, Serialize};

use super::edits::{self, listed};
use super::entry::Cause;
use super::planner::Planner;
use super::seal::{Part, Seal, UNCHANGED, meaning};
use super::versions::Versions;
use crate::finding::Finding;
use crate::kube::compare::{self, Change, Normal, Shape};
use crate::package::{Item, Package, Resource, Source, annotation};
use crate::settings::Edits;
use crate::yaml::{self, EntryStyle, Span};

#[derive(Serialize, Deserialize)]
struct Request {
    undo: bool,
    keep: bool,
    /// The pipeline must give the stored object again in these parts, where the build is as before.
    parts: Vec<Part>,
    /// And in these fields, which nothing else explains.
    fields: Vec<String>,
    stored: String,
}

/// The value of [`annotation::UNCONFIRMED`], if there is anything to confirm.
pub(super) fn request(
    planner: &Planner<'_>,
    source: &Source<'_>,
    versions: &Versions<'_>,
    changes: &[(Change<'_>, Cause)],
) -> Option<String> {
    let is_written_earlier =
        |part: Part| part.writer().is_some_and(|it| planner.pipelines.lists_earlier(&source.owner.package, it));
    let is_as_before = |part: &Part| !versions.outdated().has(*part) && !is_written_earlier(*part);
    // An update can leave its traces anywhere, and without a record the mutators may be new.
    let is_comparable = versions.final_seal.is_some() && !source.follows_update;
    let edits = changes.iter().filter(|(_, cause)| *cause == Cause::HandEdit);
    let request = Request {
        undo: planner.settings.edits == Edits::Undo,
        keep: planner.settings.edits == Edits::Keep,
        parts: versions.broken.iter().filter(|part| is_comparable && is_as_before(part)).collect(),
        fields: edits.map(|(change, _)| name_of(change)).collect(),
        stored: EntryStyle::Document.write(&*versions.old).ok()?,
    };
    (!request.parts.is_empty() || !request.fields.is_empty()).then(|| serde_json::to_string(&request).ok())?
}

/// The final seal for a stored object, and the finding if it was edited. Nothing for an object without a seal.
pub(crate) fn record(item: &Item, package: &Package<'_>) -> Option<(String, Vec<Finding>)> {
    let object = package.resource(item)?;
    let (seal, meaning) = (Seal::on(&object.tree.root)?, meaning(&object.tree.root));
    let mut findings = Vec::new();
    if let Some(request) = object.tree.root.at(&["metadata", "annotations", annotation::UNCONFIRMED]) {
        confirm(request.as_str().unwrap_or_default(), object, &meaning, &mut findings);
    }
    let is_unchanged = seal.mismatches(&meaning).is_empty();
    Some((if is_unchanged { UNCHANGED.to_owned() } else { Seal::of(&meaning).to_string() }, findings))
}

fn confirm(request: &str, object: Resource<'_>, left: &Normal, findings: &mut Vec<Finding>) {
    let read = serde_json::from_str(request).ok().and_then(|request: Request| {
        let tree = yaml::reread(&request.stored, Span::new(0, request.stored.len()), &mut { yaml::limits::ALIASES })?;
        Some((request, meaning(&tree.root)))
    });
    let Some((request, stored)) = read else {
        let message = format!(
            "a mutator changed the annotation `{}`, so an edit can't be ruled out; make it leave that annotation alone",
            annotation::UNCONFIRMED
        );
        findings.push(object.item.finding(edits::rule(Edits::Refuse), &message));
        return;
    };
    let mut changes = compare::changes(left, &stored);
    changes.retain(|change| {
        let name = name_of(change);
        request.parts.contains(&Part::of(&object.item.subject.kind, &change.keys()))
            || request.fields.iter().any(|field| lies_within(field, &name) || lies_within(&name, field))
    });
    let Some(first) = changes.first() else { return };
    let policy = match request {
        Request { undo: true, .. } => Edits::Undo,
        Request { keep: true, .. } => Edits::Keep,
        _ => Edits::Refuse,
    };
    let workload = object.item.ownership().map(|it| format!("Workload {}", it.owner)).unwrap_or_default();
    let message = edits::message(policy, &listed(changes.iter().map(Change::field)), &workload);
    object.report(findings).add(edits::rule(policy), first.old_place, message).with(|it| it.path = first.field());
}

/// A list's order is a field of its own, which none of its entries lies within.
fn name_of(change: &Change<'_>) -> String {
    change.named_field() + if change.shape == Shape::Order { " order" } else { "" }
}

fn lies_within(field: &str, outer: &str) -> bool {
    field.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}
