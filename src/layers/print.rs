//! Writes a merged Workload, with a comment on each value that came from a layer.

use crate::finding::wording::printable;
use crate::package::{Built, Item, Resource, annotation};
use crate::yaml::{self, EntryStyle, Error, Node, Place, Span, Value, scalar};

/// `items` are those of the run, and `objects` what the Workload gave.
pub(crate) fn merged_workload(
    workload: Resource<'_>,
    namespace: Option<&str>,
    objects: &[Built],
    items: &[Item],
) -> Result<String, Error> {
    let places = &workload.tree.places;
    let mut root = workload.tree.root.clone();
    if let Some((metadata, namespace)) = root.get_mut("metadata").zip(namespace) {
        metadata.set("namespace", Node::string(metadata.place, namespace));
    }
    if let Some(annotations) = root.at_mut(&["metadata", "annotations"]) {
        annotations.retain(|key, _| !annotation::is_reserved(key));
    }
    if let Some(spec) = root.get_mut("spec") {
        let is_own = |value: &Node| value.any(&mut |node| !places.is_merged_in(node.place));
        spec.entries_mut().sort_by_cached_key(|(key, value)| (key != "image", !is_own(value)));
    }
    // A shared patch is passed over where it has no object. A Workload's own would be an error.
    let has_object = |target: &str| {
        let (kind, name) = target.split_once('/').map_or((target, None), |(kind, name)| (kind, Some(name)));
        objects.iter().any(|it| {
            it.kind.name() == kind && name.is_none_or(|name| it.given_name == name || it.object.name() == name)
        })
    };
    if let Some(patches) = root.at_mut(&["spec", "patches"]) {
        let prune =
            |patches: &mut Node| patches.retain(|target, it| !places.is_merged_in(it.place) || has_object(target));
        match &mut patches.value {
            Value::List(in_turn) => in_turn.iter_mut().for_each(prune),
            _ => prune(patches),
        }
    }
    let layer_of = |place: Place| {
        let id = (places.origin(place).doc() as usize).checked_sub(1).filter(|_| places.is_merged_in(place))?;
        let subject = &items.get(id)?.subject;
        Some(printable(&format!(" # from {} {}", subject.kind, subject.name)).into_owned())
    };
    with_comments(&root, &layer_of)
}

/// Unquoted scalars keep their spelling, since only their field says whether `1.10` is a number.
fn with_comments(root: &Node, comment: &dyn Fn(Place) -> Option<String>) -> Result<String, Error> {
    fn blanked(node: &Node) -> Node {
        let value = match &node.value {
            Value::List(items) => Value::List(items.iter().map(blanked).collect()),
            Value::Map(entries) => {
                Value::Map(entries.iter().map(|(key, value)| (key.clone(), blanked(value))).collect())
            }
            _ if spelling(node).is_some() => Value::Int(0),
            other => other.clone(),
        };
        Node::new(node.place, value)
    }
    let text = EntryStyle::Document.write_object(&blanked(root), &[])?;
    let written = yaml::reread(&text, Span::new(0, text.len()), &mut { yaml::limits::ALIASES })
        .ok_or_else(|| Error::new(0, "the merged Workload can't be written"))?;
    let (mut nodes, mut spans) = (Vec::new(), Vec::new());
    root.visit(&mut |node| nodes.push(node));
    written.root.visit(&mut |node| spans.push((written.places.key_span(node.place), written.places.span(node.place))));

    let (mut output, mut done) = (String::with_capacity(2 * text.len()), 0);
    let mut copy_to = |end: usize, skipped: usize, addition: &str| {
        output.extend([text.get(done..end).unwrap_or_default(), addition]);
        done = done.max(end + skipped);
    };
    for (node, (key, span)) in nodes.into_iter().zip(spans).filter(|(node, _)| node.children().next().is_none()) {
        if let Some(spelling) = spelling(node) {
            copy_to(span.start(), span.range().len(), spelling);
        }
        // The comment on text of several lines follows the `|`, which may stand before the text's own span.
        let follows_bar = key == span && node.as_str().is_some_and(|text| text.contains('\n'));
        let before = text.get(..key.start().min(span.start())).unwrap_or_default();
        let start = if follows_bar { before.trim_end().len() } else { before.len() };
        if let (Some(comment), Some(rest)) = (comment(node.place), text.get(start..)) {
            copy_to(start + rest.find('\n').unwrap_or(rest.len()), 0, &comment);
        }
    }
    copy_to(text.len(), 0, "");
    Ok(output)
}

fn spelling(node: &Node) -> Option<&str> {
    match &node.value {
        Value::Plain(text)
            if !scalar::is_surely_string(text)
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-._:".contains(&byte)) =>
        {
            Some(text)
        }
        _ => None,
    }
}
