//! What a run works on, and what it would change.

use crate::package::{Host, Item};
use crate::settings::Settings;
use crate::yaml::{EntryStyle, ListEdit, Patch};

/// The same for a ResourceList and for plain files.
pub(super) struct Job<'a> {
    pub texts: &'a [&'a str],
    pub items: &'a [Item],
    pub config: Option<&'a Item>,
    pub settings: &'a Settings,
    pub host: Host,
    /// How to write new items.
    pub style: EntryStyle,
}

pub(super) struct Changes {
    pub items: ListEdit,
    /// Bytes inside the items, for each text.
    pub patches: Vec<Patch>,
}
