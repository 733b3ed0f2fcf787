//! An object that a run would send to the cluster. Most objects of a change are spelt as before, and are never parsed.

use std::sync::OnceLock;

use super::input::Input;
use super::sites::{self, site_of};
use crate::package::{Item, Package};
use crate::yaml::limits::Allowance;
use crate::yaml::{Node, Span, reread_with_flaws};

/// Its places are sites among the inputs.
pub(crate) struct Applied {
    /// The whole object, or else only its type, name and namespace.
    head: Node,
    /// The text of one that has only a head so far.
    unread: Option<Span>,
    whole: OnceLock<Option<Node>>,
}

impl From<Node> for Applied {
    fn from(head: Node) -> Self {
        Self { head, unread: None, whole: OnceLock::new() }
    }
}

impl Applied {
    /// `document` is where the item's document is. Nothing if the item can't be read.
    pub(super) fn of(item: &Item, document: Span, package: &Package<'_>) -> Option<Self> {
        let (subject, start) = (&item.subject, item.span.start());
        let starts_a_line = start == 0 || package.text(item).as_bytes().get(start - 1) == Some(&b'\n');
        if !starts_a_line || subject.name.is_empty() || item.body.get().is_some() || package.may_have_aliases(item) {
            return sites::of_item(item, package).map(Self::from);
        }
        let place = sites::at(start, subject.source);
        let text = |text: &smol_str::SmolStr| (!text.is_empty()).then(|| Node::string(place, text.clone()));
        let metadata = Node::map(place, [("name", text(&subject.name)), ("namespace", text(&subject.namespace))]);
        let head = Node::map(
            place,
            [("apiVersion", text(&subject.api_version)), ("kind", text(&subject.kind)), ("metadata", Some(metadata))],
        );
        Some(Self { unread: Some(Span::new(start, document.end())), ..head.into() })
    }

    /// Enough to tell which object this is.
    pub(crate) fn head(&self) -> &Node {
        &self.head
    }

    /// Its text, unless it was read from the start.
    pub(crate) fn text<'i>(&self, inputs: &'i [Input]) -> Option<&'i [u8]> {
        inputs.get(site_of(self.head.place).0)?.bytes.get(self.unread?.range())
    }

    pub(crate) fn whole(&self, inputs: &[Input]) -> &Node {
        let parse = || {
            let text = str::from_utf8(self.text(inputs)?).ok()?;
            let (mut tree, _) = reread_with_flaws(text, Span::new(0, text.len()), &mut { Allowance::NONE })?;
            let (start, file) = (self.unread?.start(), self.head.place.doc());
            tree.root.map_places(&|place| sites::at(start + tree.places.span(place).start(), file));
            Some(tree.root)
        };
        self.whole.get_or_init(parse).as_ref().unwrap_or(&self.head)
    }

    /// Turns the run's numbers for its texts into positions among the inputs.
    pub(super) fn renumber(&mut self, sources: &[u32]) {
        sites::renumber(std::slice::from_mut(&mut self.head), sources);
    }
}
