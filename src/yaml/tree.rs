//! A resource with its aliases expanded, in which every node knows where the user wrote it.

use smol_str::SmolStr;

use super::source::Span;

#[derive(Debug)]
pub(crate) struct Tree {
    pub root: Node,
    pub places: Places,
}

impl Tree {
    /// A tree for a changed copy of the root. Each node is still found where the place that it carries was written.
    pub(crate) fn with_root(&self, mut root: Node) -> Self {
        let mut places = Places::default();
        places.adopt(&mut root, (None, None, 0), &self.places);
        Self { root, places }
    }

    /// The same for a root that also holds nodes of other documents. [`Places::origin`] leads back to each, and gives
    /// this tree's own the number `own_doc`.
    pub(crate) fn merged(&self, root: Node, own_doc: u32) -> Self {
        let mut origins = Vec::with_capacity(2 * self.places.positions.len());
        root.visit(&mut |node| origins.push(if node.place.is_own() { node.place.in_doc(own_doc) } else { node.place }));
        let mut merged = Self { root, places: Places::with_capacity(origins.len()) };
        merged.places.adopt(&mut merged.root, (None, None, 0), &self.places);
        (merged.places.origins, merged.places.own_doc) = (origins, own_doc);
        merged
    }
}

/// A node that the function derives carries the place of the field that caused it.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub place: Place,
    pub value: Value,
}

// A wide tag takes no more room, and spares each move an unaligned copy.
#[derive(Clone, Debug)]
#[repr(u64)]
pub(crate) enum Value {
    Null,
    /// An unquoted scalar. Typed reading turns it into the type that its field has.
    Plain(SmolStr),
    Text(SmolStr),
    Int(i64),
    Bool(bool),
    List(Vec<Node>),
    /// In source order, each key once.
    Map(Vec<(SmolStr, Node)>),
    /// Present, but already reported as unreadable.
    Broken,
}

impl Node {
    pub(crate) fn new(place: Place, value: Value) -> Self {
        Self { place, value }
    }

    pub(crate) fn string(place: Place, text: impl Into<SmolStr>) -> Self {
        Self::new(place, Value::Text(text.into()))
    }

    /// A map of the entries that have a value.
    pub(crate) fn map<const N: usize>(place: Place, entries: [(&'static str, Option<Self>); N]) -> Self {
        let present = entries.into_iter().filter_map(|(key, node)| Some((SmolStr::new_static(key), node?)));
        Self::new(place, Value::Map(present.collect()))
    }

    /// The value of a key, unless it is absent or null.
    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|(name, _)| name == key).map(|(_, node)| node).filter(|node| !node.is_null())
    }

    pub(crate) fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Value::Map(entries) = &mut self.value else { return None };
        entries.iter_mut().find(|(name, _)| name == key).map(|(_, node)| node).filter(|node| !node.is_null())
    }

    /// Follows a chain of keys.
    pub(crate) fn at(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// Sets a key of a map, in its old position if it has one.
    pub(crate) fn set(&mut self, key: &str, node: Self) {
        let Value::Map(entries) = &mut self.value else { return };
        match entries.iter_mut().find(|(name, _)| name == key) {
            Some((_, old)) => *old = node,
            None => entries.push((key.into(), node)),
        }
    }

    /// The value of a key of a map, after setting it to `default` if it was absent.
    pub(crate) fn get_or_insert(&mut self, key: &str, default: Self) -> Option<&mut Self> {
        if self.get(key).is_none() {
            self.set(key, default);
        }
        self.get_mut(key)
    }

    pub(crate) fn at_mut(&mut self, keys: &[&str]) -> Option<&mut Self> {
        keys.iter().try_fold(self, |node, key| node.get_mut(key))
    }

    /// Follows a chain of keys, adding the maps that are absent.
    pub(crate) fn map_at(&mut self, keys: &[&str]) -> Option<&mut Self> {
        keys.iter().try_fold(self, |node, key| node.get_or_insert(key, Self::map(node.place, [])))
    }

    /// Takes a key out of a map, and returns its value.
    pub(crate) fn remove(&mut self, key: &str) -> Option<Self> {
        let Value::Map(entries) = &mut self.value else { return None };
        Some(entries.remove(entries.iter().position(|(name, _)| name == key)?).1)
    }

    /// The entries of the list under a key.
    pub(crate) fn list_mut(&mut self, key: &str) -> &mut [Self] {
        if let Some(Self { value: Value::List(items), .. }) = self.get_mut(key) { items } else { &mut [] }
    }

    /// The entries of a map; none for any other node.
    pub(crate) fn entries(&self) -> &[(SmolStr, Self)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// The entries of a list; none for any other node.
    pub(crate) fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The entries of a list, or any other node as a list of one.
    pub(crate) fn one_or_items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    /// The entries of a list, or the values of a map.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Self> {
        self.items().iter().chain(self.entries().iter().map(|(_, node)| node))
    }

    /// Whether the test holds for this node or one below it.
    pub(crate) fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    /// Calls `visit` with this node and each one below it.
    pub(crate) fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.children().for_each(|child| child.visit(visit));
    }

    /// The entries of a map; none for any other node.
    pub(crate) fn entries_mut(&mut self) -> &mut [(SmolStr, Self)] {
        if let Value::Map(entries) = &mut self.value { entries } else { &mut [] }
    }

    /// Removes the entries of a map that `stays` refuses.
    pub(crate) fn retain(&mut self, mut stays: impl FnMut(&str, &mut Self) -> bool) {
        if let Value::Map(entries) = &mut self.value {
            entries.retain_mut(|(key, value)| stays(key, value));
        }
    }

    /// Changes the place of this node and of all below it.
    pub(crate) fn map_places(&mut self, change: &impl Fn(Place) -> Place) {
        self.place = change(self.place);
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.map_places(change)),
            Value::Map(entries) => entries.iter_mut().for_each(|(_, value)| value.map_places(change)),
            _ => {}
        }
    }

    /// The entries of the list under a key.
    pub(crate) fn list(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Value::Plain(text) | Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub(crate) fn as_int(&self) -> Option<i64> {
        if let Value::Int(number) = self.value { Some(number) } else { None }
    }

    /// The text under a key.
    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// The number under a key, once typed reading has made it one.
    pub(crate) fn int(&self, key: &str) -> Option<i64> {
        self.get(key)?.as_int()
    }

    /// The boolean under a key, once typed reading has made it one.
    pub(crate) fn flag(&self, key: &str) -> Option<bool> {
        if let Value::Bool(flag) = self.get(key)?.value { Some(flag) } else { None }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// Its keys and values, itself included, and the bytes of their text.
    pub(crate) fn size(&self) -> (usize, usize) {
        let keys: usize = self.entries().iter().map(|(key, _)| key.len()).sum();
        let own = (1 + self.entries().len(), keys + self.as_str().map_or(0, str::len));
        self.children().map(Self::size).fold(own, |sum, child| (sum.0 + child.0, sum.1 + child.1))
    }
}

/// Where a node was written. The default is the root of the resource that is being read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Deserialize)]
#[serde(from = "u64")]
pub(crate) struct Place {
    /// 0 for the resource that is being read. Whoever merges other documents into it numbers those.
    doc: u32,
    /// A position in that document's [`Tree`].
    index: u32,
}

// The document takes no room: it fills what would be padding.
const _: () = assert!(size_of::<Node>() <= 40);

impl Place {
    pub(crate) const ROOT: Self = Self::at(0);

    pub(crate) const fn at(index: u32) -> Self {
        Self { doc: 0, index }
    }

    pub(crate) const fn index(self) -> u32 {
        self.index
    }

    pub(crate) const fn doc(self) -> u32 {
        self.doc
    }

    pub(crate) const fn in_doc(self, doc: u32) -> Self {
        Self { doc, ..self }
    }

    /// Whether it lies in the resource that is being read.
    pub(crate) const fn is_own(self) -> bool {
        self.doc == 0
    }
}

/// As one number, a place passes through serde.
impl From<Place> for u64 {
    fn from(place: Place) -> Self {
        Self::from(place.doc) << 32 | Self::from(place.index)
    }
}

impl From<u64> for Place {
    fn from(both: u64) -> Self {
        Self { doc: (both >> 32) as u32, index: both as u32 }
    }
}

/// One step down a tree.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Key(SmolStr),
    Index(usize),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Places {
    positions: Vec<Position>,
    /// Where each was written, if the tree was merged from several documents.
    origins: Vec<Place>,
    own_doc: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Position {
    pub parent: Option<Place>,
    /// Absent in a list.
    pub key: Option<(SmolStr, Span)>,
    /// Which of the parent's entries this is.
    pub slot: u32,
    pub span: Span,
    pub collection: bool,
    pub flow: bool,
    /// Whether an anchor or an alias lies on the way here.
    pub shared: bool,
}

impl Places {
    pub(super) fn with_capacity(positions: usize) -> Self {
        Self { positions: Vec::with_capacity(positions), ..Self::default() }
    }

    pub(super) fn add(&mut self, position: Position) -> Place {
        let place = Place::at(u32::try_from(self.positions.len()).unwrap_or(u32::MAX));
        self.positions.push(position);
        place
    }

    /// The end of a collection is known only after its entries.
    pub(super) fn set_span(&mut self, place: Place, span: Span) {
        if let Some(position) = self.positions.get_mut(place.index as usize) {
            position.span = span;
        }
    }

    fn adopt(&mut self, node: &mut Node, (parent, key, slot): (Option<Place>, Option<SmolStr>, u32), old: &Self) {
        let was = old.get(node.place);
        node.place = self.add(Position {
            parent,
            key: key.map(|key| (key, old.key_span(node.place))),
            slot,
            span: was.map(|was| was.span).unwrap_or_default(),
            collection: was.is_some_and(|was| was.collection),
            flow: was.is_some_and(|was| was.flow),
            shared: was.is_some_and(|was| was.shared),
        });
        let parent = Some(node.place);
        match &mut node.value {
            Value::List(items) => {
                items.iter_mut().zip(0..).for_each(|(item, slot)| self.adopt(item, (parent, None, slot), old))
            }
            Value::Map(entries) => {
                for ((key, value), slot) in entries.iter_mut().zip(0..) {
                    self.adopt(value, (parent, Some(key.clone()), slot), old);
                }
            }
            _ => {}
        }
    }

    /// Moves every span, for a tree that was parsed from a part of its text.
    pub(super) fn shift(&mut self, by: usize) {
        for position in &mut self.positions {
            for span in position.key.iter_mut().map(|(_, span)| span).chain([&mut position.span]) {
                *span = Span::new(span.start() + by, span.end() + by);
            }
        }
    }

    pub(super) fn get(&self, place: Place) -> Option<&Position> {
        self.positions.get(place.index as usize).filter(|_| place.is_own())
    }

    /// Where a node of a merged tree was written. In any other tree that is the place itself.
    pub(crate) fn origin(&self, place: Place) -> Place {
        self.origins.get(place.index as usize).filter(|_| place.is_own()).copied().unwrap_or(place)
    }

    /// Whether the node was merged in from another document.
    pub(crate) fn is_merged_in(&self, place: Place) -> bool {
        self.origin(place).doc != self.own_doc
    }

    /// Gives whatever was made from a merged tree the places where it was written.
    pub(crate) fn restore(&self, node: &mut Node) {
        node.map_places(&|place| self.origin(place));
    }

    /// The place, its parent, and so on up to the root.
    pub(crate) fn ancestry(&self, place: Place) -> impl Iterator<Item = Place> {
        std::iter::successors(Some(place), |place| self.get(*place)?.parent)
    }

    /// The steps from the root down to the place.
    fn route(&self, place: Place) -> impl Iterator<Item = &Position> {
        let ancestry: Vec<_> = self.ancestry(place).filter_map(|place| self.get(place)).collect();
        ancestry.into_iter().rev().skip(1)
    }

    /// The keys and positions that lead from the root to the place.
    pub(crate) fn steps(&self, place: Place) -> impl Iterator<Item = Step> {
        self.route(place)
            .map(|step| step.key.as_ref().map_or(Step::Index(step.slot as usize), |(key, _)| Step::Key(key.clone())))
    }

    /// The node at a place, under the root of the tree that these places belong to. None for another document's.
    pub(crate) fn find<'a>(&self, root: &'a Node, place: Place) -> Option<&'a Node> {
        let root = place.is_own().then_some(root)?;
        self.route(place).try_fold(root, |node, step| {
            let slot = step.slot as usize;
            node.items().get(slot).or_else(|| node.entries().get(slot).map(|(_, node)| node))
        })
    }

    /// What a caret should point at: a scalar's text, or the key of anything else.
    pub(crate) fn span(&self, place: Place) -> Span {
        match self.get(place) {
            Some(position) if !position.collection && !position.span.range().is_empty() => position.span,
            _ => self.key_span(place),
        }
    }

    pub(crate) fn key_span(&self, place: Place) -> Span {
        self.get(place).map(|position| position.key.as_ref().map_or(position.span, |key| key.1)).unwrap_or_default()
    }
}
