//! Findings for people and for programs.

mod github;
mod json;
mod positions;
mod sarif;
mod text;

pub(super) use github::github;
pub(super) use json::json;
pub(super) use sarif::sarif;
pub(super) use text::{annotated, brief, excerpts, summary};
