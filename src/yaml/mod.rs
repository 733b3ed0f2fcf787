//! Users' YAML and JSON: spans, scalars, writing and splicing.
//!
//! This is the only module that uses the parser and emitter crates. Text is parsed once into
//! [`Parsed`] nodes, which mirror the source. A resource that the function reads is then expanded into
//! a [`Tree`], with aliases and merge keys resolved. Changes are [`Patch`]es to the original bytes.

mod direct;
mod edit;
mod events;
mod expand;
pub(crate) mod limits;
mod list;
mod list_layout;
mod meaning;
mod parsed;
mod parser;
mod patch;
mod raw;
mod reread;
pub(crate) mod scalar;
mod scan;
mod source;
mod tree;
pub(crate) mod typos;
mod write;

pub(crate) use edit::edit;
#[cfg(fuzzing)]
pub use events::compare_scanners;
pub(crate) use events::parts;
pub(crate) use expand::{Expander, Flaw, Reached};
pub(crate) use list::{ListEdit, ListLayout};
pub(crate) use meaning::Scalar;
pub(crate) use parsed::{Parsed, too_large};
pub(crate) use parser::{Opened, Parser};
pub(crate) use patch::Patch;
pub(crate) use raw::Anchors;
pub(crate) use reread::{means_except, reread, reread_with_flaws};
pub(crate) use source::{Cursor, Error, Span, decode, line_start};
pub(crate) use tree::{Node, Place, Places, Step, Tree, Value};
pub(crate) use write::EntryStyle;
