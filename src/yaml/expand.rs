//! Follows aliases and merge keys, within a budget.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::events::Style;
use super::limits::{self, Allowance};
use super::raw::{Anchors, Kind, Raw};
use super::source::{Error, Span};
use super::tree::{Node, Place, Places, Position, Tree, Value};

/// A fault that leaves the rest of the resource readable.
pub(crate) struct Flaw {
    pub is_duplicate_key: bool,
    pub place: Place,
    pub message: &'static str,
}

pub(crate) struct Expander<'a, 'b> {
    anchors: &'a Anchors,
    allowance: &'b mut Allowance,
    places: Places,
    flaws: Vec<Flaw>,
}

/// A node, and how it was reached.
#[derive(Clone, Copy)]
pub(crate) struct Reached<'a> {
    node: &'a Raw,
    depth: usize,
    /// Through an alias, so that reading it is charged to the allowance.
    aliased: bool,
    /// Through an anchor or an alias.
    shared: bool,
}

impl<'a> From<&'a Raw> for Reached<'a> {
    fn from(node: &'a Raw) -> Self {
        Self { node, depth: 0, aliased: false, shared: false }
    }
}

impl<'a> Reached<'a> {
    fn child(self, node: &'a Raw) -> Self {
        Self { node, depth: self.depth + 1, ..self }
    }

    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        self.node.items().iter().map(move |item| self.child(item))
    }

    /// The value of a map's own key, with no regard to aliases and merges.
    pub(crate) fn get(self, name: &str) -> Option<Self> {
        self.node.get(name).map(|value| self.child(value))
    }

    pub(crate) fn span(self) -> Span {
        self.node.span
    }

    /// The text of any scalar but null.
    pub(crate) fn text(self) -> Option<&'a SmolStr> {
        self.node.text()
    }

    pub(crate) fn is_null(self) -> bool {
        self.node.is_null()
    }

    pub(crate) fn is_map(self) -> bool {
        self.node.is_map()
    }

    pub(crate) fn is_merge_key(self) -> bool {
        self.node.is_merge_key()
    }
}

/// An entry of a map or of a map merged into it.
pub(crate) struct Entry<'a> {
    pub key: Reached<'a>,
    pub value: Reached<'a>,
    /// Which map holds the entry: 0 for the map itself, then each merged one in turn. The lowest wins.
    rank: usize,
}

impl<'a, 'b> Expander<'a, 'b> {
    pub(crate) fn new(anchors: &'a Anchors, allowance: &'b mut Allowance) -> Self {
        Self { anchors, allowance, places: Places::default(), flaws: Vec::new() }
    }

    pub(crate) fn tree(&mut self, root: Reached<'a>) -> Result<(Tree, Vec<Flaw>), Error> {
        self.places = Places::with_capacity(root.node.values());
        let root = self.node(root, None, None, 0);
        let (places, flaws) = (std::mem::take(&mut self.places), std::mem::take(&mut self.flaws));
        Ok((Tree { root: root?, places }, flaws))
    }

    /// The entries of a map and of those merged into it. Of two with one key, the first counts.
    pub(crate) fn entries_by_precedence(&mut self, map: Reached<'a>) -> Result<Vec<Entry<'a>>, Error> {
        let mut entries = self.entries(map)?;
        entries.sort_by_key(|entry| entry.rank);
        Ok(entries)
    }

    /// In source order, with each `<<` replaced by what it merges.
    fn entries(&mut self, map: Reached<'a>) -> Result<Vec<Entry<'a>>, Error> {
        let mut entries = Vec::new();
        let map = self.follow(map)?;
        self.gather(map, &mut HashSet::default(), &mut entries)?;
        Ok(entries)
    }

    fn gather(
        &mut self,
        map: Reached<'a>,
        merged: &mut HashSet<*const Raw>,
        entries: &mut Vec<Entry<'a>>,
    ) -> Result<(), Error> {
        let Kind::Map(pairs) = &map.node.kind else { return Ok(()) };
        let rank = merged.len();
        entries.reserve(pairs.len());
        for (key, value) in pairs {
            let (key, value) = (self.follow(map.child(key))?, map.child(value));
            if !key.is_merge_key() {
                entries.push(Entry { key, value, rank });
                continue;
            }
            let target = self.follow(value)?;
            for source in target.items().chain((!target.node.is_list()).then_some(target)) {
                let source = self.follow(source)?;
                if !source.node.is_map() {
                    entries.push(Entry { key, value, rank });
                } else if merged.insert(source.node) {
                    self.gather(source, merged, entries)?;
                }
            }
        }
        Ok(())
    }

    /// The content behind any anchor or alias.
    pub(crate) fn follow(&mut self, reached: Reached<'a>) -> Result<Reached<'a>, Error> {
        let offset = reached.node.span.start();
        if reached.depth > limits::DEPTH {
            return Err(Error::too_deep(offset));
        }
        let content = Reached {
            node: self.anchors.content(reached.node),
            depth: reached.depth,
            aliased: reached.aliased || matches!(reached.node.kind, Kind::Alias(_)),
            shared: reached.shared || matches!(reached.node.kind, Kind::Alias(_) | Kind::Anchored(_)),
        };
        if content.aliased && !self.allowance.spend(1, content.node.text().map_or(0, |text| text.len())) {
            let limit = limits::ALIASES;
            return Err(Error::new(
                offset,
                format!("aliases expand to more than the limit of {limit}; use fewer of them"),
            ));
        }
        Ok(content)
    }

    fn node(
        &mut self,
        reached: Reached<'a>,
        parent: Option<Place>,
        key: Option<(SmolStr, Span)>,
        slot: usize,
    ) -> Result<Node, Error> {
        let content = self.follow(reached)?;
        let place = self.places.add(Position {
            parent,
            key,
            slot: u32::try_from(slot).unwrap_or(u32::MAX),
            span: reached.node.span,
            collection: !matches!(reached.node.kind, Kind::Scalar(..) | Kind::Alias(_)),
            flow: matches!(content.node.kind, Kind::List { flow: true, .. }),
            shared: content.shared,
        });
        let value = match &content.node.kind {
            _ if content.node.is_null() => Value::Null,
            Kind::Scalar(Style::Plain, text) => Value::Plain(text.clone()),
            Kind::Scalar(Style::Text, text) => Value::Text(text.clone()),
            Kind::Scalar(Style::UnknownTag, _) => {
                self.flaws.push(Flaw {
                    is_duplicate_key: false,
                    place,
                    message: "this YAML tag has no meaning here; remove it, or quote a value that starts with `!`",
                });
                Value::Broken
            }
            Kind::List { .. } => {
                let mut items = Vec::with_capacity(content.node.items().len());
                for item in content.items() {
                    items.push(self.node(item, Some(place), None, items.len())?);
                }
                Value::List(items)
            }
            Kind::Map(pairs) if !content.aliased && has_few_distinct_keys(pairs) => {
                let mut entries = Vec::with_capacity(pairs.len());
                for (key, value) in pairs {
                    let Kind::Scalar(_, name) = &key.kind else { continue };
                    let located = Some((name.clone(), key.span));
                    entries.push((name.clone(), self.node(content.child(value), Some(place), located, entries.len())?));
                }
                Value::Map(entries)
            }
            Kind::Map(_) => Value::Map(self.map(content, place)?),
            Kind::Anchored(_) | Kind::Alias(_) => {
                return Err(Error::new(
                    reached.node.span.start(),
                    "this alias is inside the node that it names; remove it",
                ));
            }
        };
        Ok(Node { place, value })
    }

    fn map(&mut self, map: Reached<'a>, place: Place) -> Result<Vec<(SmolStr, Node)>, Error> {
        let entries = self.entries(map)?;
        let key_uses = key_uses(&entries);
        let mut nodes = Vec::with_capacity(entries.len());
        let mut repeated = std::collections::BTreeMap::new();
        for (entry, key_use) in entries.iter().zip(key_uses) {
            let Kind::Scalar(_, key) = &entry.key.node.kind else {
                self.flaws.push(Flaw {
                    is_duplicate_key: false,
                    place,
                    message: "a key here is a list or a map; write a string, and quote a value that starts with `{{`",
                });
                continue;
            };
            if key_use == KeyUse::Overridden {
                continue;
            }
            let node = self.node(entry.value, Some(place), Some((key.clone(), entry.key.span())), nodes.len())?;
            if entry.key.is_merge_key() {
                self.flaws.push(Flaw {
                    is_duplicate_key: false,
                    place: node.place,
                    message: "`<<` merges only maps; write an alias to a map, or a list of them",
                });
            } else if key_use == KeyUse::Duplicate {
                self.flaws.push(Flaw {
                    is_duplicate_key: true,
                    place: node.place,
                    message: "this key is written twice in one map; keep one of them",
                });
                repeated.insert(key, node);
            } else {
                nodes.push((key.clone(), node));
            }
        }
        // For kubectl the last value counts.
        for (key, node) in &mut nodes {
            if let Some(last) = repeated.remove(key) {
                *node = last;
            }
        }
        Ok(nodes)
    }
}

/// True of nearly every map, which then has nothing to merge or to report.
fn has_few_distinct_keys(pairs: &[(Raw, Raw)]) -> bool {
    let is_new = |(index, (key, _)): (usize, &(Raw, Raw))| {
        key.text().is_some()
            && !key.is_merge_key()
            && pairs.iter().take(index).all(|(other, _)| !other.has_text_of(key))
    };
    pairs.len() <= 16 && pairs.iter().enumerate().all(is_new)
}

#[derive(Clone, Copy, PartialEq)]
enum KeyUse {
    Kept,
    Overridden,
    Duplicate,
}

fn key_uses(entries: &[Entry<'_>]) -> Vec<KeyUse> {
    let mut order: Vec<_> =
        entries.iter().enumerate().map(|(index, entry)| (key_text(entry), entry.rank, index)).collect();
    order.sort_unstable();
    let mut key_uses = vec![KeyUse::Kept; entries.len()];
    for [(key, rank, _), (next_key, next_rank, index)] in order.array_windows() {
        if let Some(key_use) = key_uses.get_mut(*index).filter(|_| key == next_key) {
            *key_use = if rank == next_rank { KeyUse::Duplicate } else { KeyUse::Overridden };
        }
    }
    key_uses
}

fn key_text<'a>(entry: &Entry<'a>) -> Option<&'a str> {
    if let Kind::Scalar(_, text) = &entry.key.node.kind { Some(text) } else { None }
}
