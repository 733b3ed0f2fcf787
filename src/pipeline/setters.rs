//! What the catalog's `apply-setters` would do to an item.

use super::config::Config;
use crate::package::{Item, Package};
use crate::yaml::{Node, Tree, Value};

const MARK: &str = "# kpt-set:";

/// In rising order: the effect on an item is the greatest of those on its fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    /// No field names one of the setters.
    None,
    /// The fields have the setters' values already.
    Applied,
    Changes,
}

/// The pattern in a field's `# kpt-set:` comment. `text` is what the tree was read from.
pub(crate) fn setter_pattern<'t>(text: &'t str, tree: &Tree, field: &Node) -> Option<&'t str> {
    let start = tree.places.key_span(field.place).end();
    let (before, pattern) = text.get(start..)?.split('\n').next()?.split_once(MARK)?;
    let between = text.get(tree.places.span(field.place).end()..start + before.len()).unwrap_or_default();
    let is_its_own = match field.value {
        Value::Map(_) => false,
        Value::List(_) => true,
        _ => between.trim().is_empty(),
    };
    is_its_own.then(|| pattern.trim())
}

/// The effect on the fields that `parts` picks from the item. A config that can't be read may change any of them.
pub(super) fn effect<'a>(
    config: Option<Config<'_>>,
    item: &'a Item,
    package: &Package<'a>,
    parts: &[&[&str]],
) -> Effect {
    let text = package.text(item);
    // A comment on the item's last line lies beyond its span.
    let last_line = text.get(item.span.end()..).and_then(|rest| rest.split('\n').next());
    if !text.get(item.span.range()).into_iter().chain(last_line).any(|text| text.contains(MARK)) {
        return Effect::None;
    }
    let Some(resource) = package.resource(item) else { return Effect::Changes };
    let setters = if let Some(Config::Data(setters, _)) = config { Some(setters) } else { None };
    let mut fields: Vec<_> = parts.iter().filter_map(|keys| resource.tree.root.at(keys)).collect();
    let mut effect = Effect::None;
    while let Some(field) = fields.pop() {
        if let Some(pattern) = setter_pattern(text, resource.tree, field) {
            effect = effect.max(setters.map_or(Effect::Changes, |setters| on_field(setters, pattern, field)));
        }
        fields.extend(field.items().iter().chain(field.entries().iter().map(|(_, value)| value)));
    }
    effect
}

fn on_field(setters: &Node, pattern: &str, field: &Node) -> Effect {
    // What the field must hold, cut at each setter that is not given and so keeps its value.
    let mut pieces = pattern.split("${");
    let (mut known, mut last) = (Vec::new(), pieces.next().unwrap_or_default().to_owned());
    let mut names_one = false;
    for (name, after) in pieces.filter_map(|piece| piece.split_once('}')) {
        match setters.text(name) {
            Some(value) => (names_one, last) = (true, last + value),
            None => known.push(std::mem::take(&mut last)),
        }
        last += after;
    }
    let is_applied = match &field.value {
        _ if !names_one => return Effect::None,
        Value::List(items) => list_entries(&last).eq(items.iter().map(|item| item.as_str().unwrap_or_default())),
        _ => fits(field.as_str().unwrap_or_default(), &known, &last),
    };
    if is_applied { Effect::Applied } else { Effect::Changes }
}

/// Whether the text is these pieces with anything between them.
fn fits(text: &str, pieces: &[String], last: &str) -> bool {
    let Some((first, middle)) = pieces.split_first() else { return text == last };
    let inner = text.strip_prefix(first.as_str()).and_then(|rest| rest.strip_suffix(last));
    middle.iter().fold(inner, |rest, piece| Some(rest?.split_once(piece.as_str())?.1)).is_some()
}

/// A list setter's value is a YAML list of scalars, in either style.
fn list_entries(value: &str) -> impl Iterator<Item = &str> {
    let flow = value.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let entries = flow.unwrap_or(value).split(if flow.is_some() { ',' } else { '\n' }).map(str::trim);
    entries.filter(|entry| !entry.is_empty()).map(|entry| entry.trim_start_matches("- ").trim_matches(['"', '\'']))
}
