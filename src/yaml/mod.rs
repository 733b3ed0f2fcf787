//! Users' YAML and JSON: spans, scalars, writing and splicing.
//!
//! This is the only module that uses the parser and emitter crates. Text is parsed once into
//! [`Parsed`] nodes, which mirror the source. A resource that the function reads is then expanded into
//! a [`Tree`], with aliases and merge keys resolved. Changes are [`Patch`]es to the original bytes.

mod direct;
mod edit;
mod events;
mod expand;
pub mod limits;
mod list;
mod list_layout;
mod meaning;
mod parsed;
mod parser;
mod patch;
mod raw;
mod reread;
pub mod scalar;
mod scan;
pub mod slips;
mod source;
mod tree;
mod write;

pub use edit::edit;
#[cfg(fuzzing)]
pub use events::compare_scanners;
pub use expand::{Expander, Reached};
pub use list::{ListEdit, ListLayout};
pub use meaning::Scalar;
pub use parsed::{Parsed, too_large};
pub use parser::Parser;
pub use patch::Patch;
pub use raw::Anchors;
pub use reread::reread;
pub use source::{Cursor, Error, Span, decode, line_start};
pub use tree::{Node, Place, Places, Step, Tree, Value};
pub use write::EntryStyle;
