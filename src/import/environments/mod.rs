//! Imports several environments into a base, shared defaults and an overlay for each.

mod base;
mod files;
mod namespaces;
mod pairing;
mod search;

pub(crate) use files::File;
pub(crate) use search::{Environment, Rendered, import};
