//! What a run works on, and what it would change.

use crate::lint::Counts;
use crate::package::{Built, Host, Item, ItemId, Package};
use crate::settings::Settings;
use crate::yaml::{EntryStyle, ListEdit, Node, Patch};

/// The same for a ResourceList and for plain files.
pub(super) struct Job<'a> {
    pub texts: &'a [&'a str],
    pub items: &'a [Item],
    pub config: Option<&'a Item>,
    pub settings: &'a Settings,
    pub host: Host,
    /// How to write new items.
    pub style: EntryStyle,
    pub request: Request<'a>,
}

/// What the command line asks of a run beyond what a host does.
#[derive(Clone, Copy, Default)]
pub(crate) struct Request<'a> {
    pub output: Output<'a>,
    /// CRDs from outside the run.
    pub definitions: Option<&'a Package<'a>>,
    /// This many texts, the first, are only looked at.
    pub background: u32,
}

/// What takes a Workload's place.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Output<'a> {
    #[default]
    Text,
    /// [`Changes::objects`], and no text.
    Trees,
    /// The Workload with its layers, and in this namespace if one is given.
    Workloads(Option<&'a str>),
}

#[derive(Default)]
pub(super) struct Changes {
    pub items: ListEdit,
    /// Bytes inside the items, for each text.
    pub patches: Vec<Patch>,
    /// Each Workload's objects, with the places of [`super::sites`].
    pub objects: Vec<(Option<ItemId>, Vec<Node>)>,
    pub counts: Counts,
    /// Only handed on, so that a process which is about to exit need not free them.
    pub built: Vec<Vec<Built>>,
}
