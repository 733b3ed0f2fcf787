//! What the rules share: the objects of a package, indexed once, and ways to read them.

pub(super) mod api_resources;
pub(super) mod backends;
pub(super) mod command;
mod holder;
mod index;
mod labels;
mod member;
pub(super) mod names;
mod objects;

mod pod;
pub(super) mod policies;
pub(super) mod references;
pub(super) mod volumes;

pub(super) use holder::{Holder, MOST_SOURCES};
pub(super) use index::{Index, namespaces_meet};
pub(super) use labels::{LabelIndex, Labels, required_labels};
pub(super) use member::{ACCOUNT, CLAIM, CONFIG_MAP, Member, SECRET, SERVICE, flag, list_at, number, text_at};
pub(super) use objects::{MOST_CANDIDATES, Survey, is_users_own};
pub(super) use pod::Pod;
