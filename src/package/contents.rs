//! The items of a run, indexed by their headers. A body is parsed when it is first asked for.

use std::sync::OnceLock;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::item::{Item, ItemId, Resource};
use super::layout::Layout;
use super::object::Object;
use crate::yaml::limits::{self, Allowance};
use crate::yaml::{Flaw, Tree, reread_with_flaws};

pub(crate) struct Package<'a> {
    /// By `Subject::source`.
    pub texts: &'a [&'a str],
    pub items: &'a [Item],
    pub layout: Layout<'a>,
    /// Positions among the items, and among what each lists. References here would pin the package's lifetime.
    by_name: OnceLock<HashMap<SmolStr, Vec<(ItemId, usize)>>>,
    /// What aliases may add to one body. Running out makes it unreadable, and is no fault.
    aliases: OnceLock<Allowance>,
}

impl<'a> Package<'a> {
    pub(crate) fn new(texts: &'a [&'a str], items: &'a [Item]) -> Self {
        Self { texts, items, layout: Layout::new(items), by_name: OnceLock::new(), aliases: OnceLock::new() }
    }

    /// Every item, and every item of a list.
    pub(crate) fn all(&self) -> impl Iterator<Item = &'a Item> + Clone + use<'a> {
        self.items.iter().flat_map(Item::with_listed)
    }

    /// The items of a kind and name, in any namespace.
    pub(crate) fn named(&self, kind: &str, name: &str) -> impl Iterator<Item = &'a Item> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
            for (id, outer) in self.items.iter().enumerate() {
                for (position, item) in outer.with_listed().enumerate() {
                    by_name.entry(item.subject.name.clone()).or_default().push((id, position));
                }
            }
            by_name
        });
        let (items, positions) = (self.items, by_name.get(name).into_iter().flatten());
        positions
            .filter_map(move |(id, position)| items.get(*id)?.with_listed().nth(*position))
            .filter(move |item| item.subject.kind == kind)
    }

    /// The text that the item's spans point into.
    pub(crate) fn text(&self, item: &Item) -> &'a str {
        self.texts.get(item.subject.source as usize).copied().unwrap_or_default()
    }

    /// The item with its body. Nothing if that is no map, has a duplicate key or an unknown tag, or too many aliases.
    pub(crate) fn resource<'i>(&self, item: &'i Item) -> Option<Resource<'i>> {
        item.body.get_or_init(|| self.parse(item).map(Box::new));
        item.resource()
    }

    /// Lends the item with its body, without keeping that in memory.
    pub(crate) fn with_body<R>(&self, item: &Item, work: impl FnOnce(Option<Resource<'_>>) -> R) -> R {
        match item.body.get() {
            Some(_) => work(item.resource()),
            None => work(self.parse(item).as_ref().map(|tree| Resource { item, tree })),
        }
    }

    fn parse(&self, item: &Item) -> Option<Tree> {
        self.parse_with_flaws(item).filter(|(_, flaws)| flaws.is_empty()).map(|(tree, _)| tree)
    }

    /// The body as kubectl reads it, which takes the last of two values for one key.
    pub(crate) fn parse_with_flaws(&self, item: &Item) -> Option<(Tree, Vec<Flaw>)> {
        // Equal shares, so that no body depends on which others were read before it.
        let mut aliases = *self.aliases.get_or_init(|| {
            limits::ALIASES.share(self.items.iter().filter(|item| self.may_have_aliases(item)).count())
        });
        reread_with_flaws(self.text(item), item.span, &mut aliases)
    }

    pub(crate) fn may_have_aliases(&self, item: &Item) -> bool {
        let text = self.text(item).get(item.span.range()).unwrap_or_default().as_bytes();
        memchr::memchr(b'&', text).is_some() && memchr::memchr(b'*', text).is_some()
    }

    pub(crate) fn object(&self, item: &'a Item) -> Option<Object<'a>> {
        Some((&self.resource(item)?.tree.root).into())
    }
}
