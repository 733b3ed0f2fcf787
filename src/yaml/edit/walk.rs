//! Walks an item's text, its current value and its new value together, and edits where they differ.

use foldhash::HashMap;

use super::excerpt::{Excerpt, shared};
use super::pairing::{NewEntry, by_key, gaps, pair, same};
use super::spelling::{Inline, Lines};
use super::{block, flow};
use crate::yaml::patch::Patch;
use crate::yaml::raw::{Kind, Raw};
use crate::yaml::source::{Error, line_start, newline_of};
use crate::yaml::tree::{Node, Value};

pub(super) struct Editor<'a> {
    excerpt: &'a Excerpt<'a>,
    source: &'a str,
    avoids_block_scalars: bool,
    /// JSON if the item is JSON, and otherwise YAML.
    inline: Inline,
    patch: Patch,
}

/// What becomes of the entries of one collection.
struct Plan<'a> {
    entries: Vec<Planned<'a>>,
    /// What follows the start, and then what follows each old entry.
    added: Vec<Vec<NewEntry<'a>>>,
}

struct Planned<'a> {
    key: Option<&'a Raw>,
    value: &'a Raw,
    action: Action<'a>,
}

#[derive(Clone, Copy)]
enum Action<'a> {
    Keep,
    Remove,
    Change { old: &'a Node, new: &'a Node },
}

impl<'a> Action<'a> {
    fn of(old: &'a Node, new: &'a Node) -> Self {
        if same(old, new) { Self::Keep } else { Self::Change { old, new } }
    }
}

impl<'a> Editor<'a> {
    pub(super) fn new(excerpt: &'a Excerpt<'a>, avoids_block_scalars: bool) -> Self {
        let text = excerpt.source.get(excerpt.start()..).unwrap_or_default();
        let is_json = text.strip_prefix('{').is_some_and(|inside| inside.trim_ascii_start().starts_with('"'));
        let inline = if is_json { Inline::Json } else { Inline::Yaml };
        Self { excerpt, source: excerpt.source, avoids_block_scalars, inline, patch: Patch::default() }
    }

    pub(super) fn item(mut self, old: &Node, new: &Node) -> Result<Patch, Error> {
        let root = &self.excerpt.root;
        if !self.entries(root, old, new, Some(self.excerpt.start()))? && self.has_brackets(root) {
            self.check_no_anchor(root)?;
            self.patch.replace(self.excerpt.span_of(root), self.inline.value(new)?);
        }
        Ok(self.patch)
    }

    /// Edits a collection entry by entry. Returns false, with nothing done, if the value must be replaced whole.
    /// `start` is the offset of its first token, unless it is inside brackets.
    fn entries(&mut self, raw: &Raw, old: &Node, new: &Node, start: Option<usize>) -> Result<bool, Error> {
        let plan = match (&raw.kind, &new.value) {
            (Kind::Anchored(_) | Kind::Alias(_), _) => return Err(shared(self.excerpt.span_of(raw).start())),
            (Kind::Map(pairs), Value::Map(entries)) if !entries.is_empty() => self.plan_map(raw, pairs, old, new)?,
            (Kind::List { .. }, Value::List(items)) if !items.is_empty() => plan_list(raw, old, new),
            _ => return Ok(false),
        };
        let stays: Vec<_> = plan.entries.iter().map(|entry| !matches!(entry.action, Action::Remove)).collect();
        for entry in plan.entries.iter().filter(|entry| matches!(entry.action, Action::Remove)) {
            entry.key.into_iter().chain([entry.value]).try_for_each(|node| self.check_no_anchor(node))?;
        }
        match (self.has_brackets(raw), start) {
            (true, _) if stays.contains(&true) => self.in_flow(raw, plan, &stays).map(|()| true),
            (false, Some(start)) => self.in_block(start, plan, &stays).map(|()| true),
            // Nothing stays in the brackets, or this is the map of `[a: b]`.
            _ => Ok(false),
        }
    }

    fn in_flow(&mut self, raw: &Raw, plan: Plan<'_>, stays: &[bool]) -> Result<(), Error> {
        let span_of = |node| self.excerpt.span_of(node);
        let contents = plan.entries.iter().map(|entry| (entry.key.map(span_of), span_of(entry.value)));
        let layout = flow::entries(self.source, span_of(raw).start(), contents);
        for (entry, place) in plan.entries.iter().zip(&layout) {
            if let Action::Change { old, new } = entry.action
                && !self.entries(entry.value, old, new, None)?
            {
                self.check_no_anchor(entry.value)?;
                place.replace(self.source, new, self.inline, &mut self.patch)?;
            }
        }
        let mut gaps = gaps(stays, plan.added).into_iter();
        gaps.try_for_each(|gap| flow::apply(self.source, &layout, gap, self.inline, &mut self.patch))
    }

    fn in_block(&mut self, start: usize, plan: Plan<'_>, stays: &[bool]) -> Result<(), Error> {
        let source = self.source;
        let line = line_start(source, start);
        let newline = newline_of(source.get(line..).filter(|rest| rest.contains(['\n', '\r'])).unwrap_or(source));
        let lines = Lines { column: start - line, newline, avoids_block_scalars: self.avoids_block_scalars };
        let mut layout: Vec<block::Entry> = Vec::with_capacity(plan.entries.len());
        for entry in &plan.entries {
            let value = self.excerpt.span_of(entry.value);
            let place = match entry.key {
                Some(key) => block::Entry::keyed(source, self.excerpt.span_of(key), value, lines),
                None => block::Entry::dashed(source, layout.last().map_or(start, |last| last.end()), value, lines),
            };
            layout.push(place);
            if let Action::Change { old, new } = entry.action
                && !self.entries(entry.value, old, new, Some(place.value_start(source)))?
            {
                self.check_no_anchor(entry.value)?;
                let is_block = (entry.value.is_map() || entry.value.is_list()) && !self.has_brackets(entry.value);
                place.replace(source, new, lines, is_block, &mut self.patch)?;
            }
        }
        let is_item = start == self.excerpt.start();
        let mut gaps = gaps(stays, plan.added).into_iter();
        gaps.try_for_each(|gap| block::apply(source, &layout, gap, lines, is_item, &mut self.patch))
    }

    fn plan_map<'p>(
        &self,
        raw: &Raw,
        pairs: &'p [(Raw, Raw)],
        old: &'p Node,
        new: &'p Node,
    ) -> Result<Plan<'p>, Error> {
        let (mut olds, news) = (by_key(old), by_key(new));
        let mut positions = HashMap::default();
        let mut entries = Vec::with_capacity(pairs.len());
        for (key, value) in pairs {
            let name = if let Kind::Scalar(_, name) = &key.kind { Some(name) } else { None };
            let action = name.and_then(|name| olds.remove_entry(name)).map_or(Action::Keep, |(name, old)| {
                positions.insert(name, entries.len());
                news.get(name).map_or(Action::Remove, |new| Action::of(old, new))
            });
            entries.push(Planned { key: Some(key), value, action });
        }
        // The keys that are left came through `<<`, or are aliases themselves.
        if !olds.iter().all(|(key, old)| news.get(key).is_some_and(|new| same(old, new))) {
            return Err(shared(self.excerpt.span_of(raw).start()));
        }
        let (mut added, mut slot) = (vec![Vec::new(); pairs.len() + 1], 0);
        for (key, value) in new.entries().iter().filter(|(key, _)| !olds.contains_key(key)) {
            if let Some(position) = positions.get(key) {
                slot = position + 1;
            } else if let Some(added) = added.get_mut(slot) {
                added.push(NewEntry { key: Some(key), value });
            }
        }
        Ok(Plan { entries, added })
    }

    fn has_brackets(&self, raw: &Raw) -> bool {
        match &raw.kind {
            Kind::List { flow, .. } => *flow,
            Kind::Map(_) => self.source.as_bytes().get(self.excerpt.span_of(raw).start()) == Some(&b'{'),
            _ => false,
        }
    }

    /// An alias to an anchor may be anywhere in the text, so no anchor may go.
    fn check_no_anchor(&self, raw: &Raw) -> Result<(), Error> {
        match &raw.kind {
            Kind::Anchored(_) => Err(shared(self.excerpt.span_of(raw).start())),
            Kind::Map(pairs) => {
                pairs.iter().flat_map(|(key, value)| [key, value]).try_for_each(|node| self.check_no_anchor(node))
            }
            _ => raw.items().iter().try_for_each(|item| self.check_no_anchor(item)),
        }
    }
}

fn plan_list<'a>(raw: &'a Raw, old: &'a Node, new: &'a Node) -> Plan<'a> {
    let (old, new) = (old.items(), new.items());
    let mut entries: Vec<_> =
        raw.items().iter().map(|value| Planned { key: None, value, action: Action::Remove }).collect();
    let (mut added, mut slot) = (vec![Vec::new(); entries.len() + 1], 0);
    let mut pairs = pair(old, new).into_iter().peekable();
    for (index, value) in new.iter().enumerate() {
        if let Some((position, _)) = pairs.next_if(|(_, paired)| *paired == index) {
            slot = position + 1;
            if let (Some(entry), Some(old)) = (entries.get_mut(position), old.get(position)) {
                entry.action = Action::of(old, value);
            }
        } else if let Some(added) = added.get_mut(slot) {
            added.push(NewEntry { key: None, value });
        }
    }
    Plan { entries, added }
}
