//! The items of a run, indexed by their headers. A body is parsed when it is first asked for.

use std::cell::{Cell, OnceCell};

use foldhash::HashMap;

use super::item::{Item, Resource};
use super::layout::Layout;
use super::object::Object;
use crate::yaml::limits::{self, Allowance};
use crate::yaml::reread;

pub(crate) struct Package<'a> {
    /// By `Subject::source`.
    pub texts: &'a [&'a str],
    pub items: &'a [Item],
    pub layout: Layout<'a>,
    by_name: OnceCell<HashMap<&'a str, Vec<&'a Item>>>,
    /// What aliases may add to foreign bodies. Running out makes a body unreadable, and is no fault.
    aliases: Cell<Allowance>,
}

impl<'a> Package<'a> {
    pub(crate) fn new(texts: &'a [&'a str], items: &'a [Item]) -> Self {
        Self { texts, items, layout: Layout::new(items), by_name: OnceCell::new(), aliases: Cell::new(limits::ALIASES) }
    }

    /// Every item, and every item of a list.
    pub(crate) fn all(&self) -> impl Iterator<Item = &'a Item> + Clone + use<'a> {
        self.items.iter().flat_map(Item::with_listed)
    }

    /// The items of a kind and name, in any namespace.
    pub(crate) fn named(&self, kind: &str, name: &str) -> impl Iterator<Item = &'a Item> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
            self.all().for_each(|item| by_name.entry(item.subject.name.as_str()).or_default().push(item));
            by_name
        });
        by_name.get(name).into_iter().flatten().copied().filter(move |item| item.subject.kind == kind)
    }

    /// The text that the item's spans point into.
    pub(crate) fn text(&self, item: &Item) -> &'a str {
        self.texts.get(item.subject.source as usize).copied().unwrap_or_default()
    }

    /// The item with its body. Nothing if that is no map, has a duplicate key or an unknown tag, or too many aliases.
    pub(crate) fn resource<'i>(&self, item: &'i Item) -> Option<Resource<'i>> {
        item.body.get_or_init(|| {
            let mut aliases = self.aliases.get();
            let tree = reread(self.text(item), item.span, &mut aliases);
            self.aliases.set(aliases);
            tree.map(Box::new)
        });
        item.resource()
    }

    pub(crate) fn object(&self, item: &'a Item) -> Option<Object<'a>> {
        Some((&self.resource(item)?.tree.root).into())
    }
}
