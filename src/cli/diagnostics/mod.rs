//! Findings for people and for programs.

mod github;
mod json;
mod positions;
mod sarif;
mod text;

pub use github::github;
pub use json::json;
pub use sarif::sarif;
pub use text::{annotated, brief};
