//! `render` and `check` on a kustomization and all that it includes.

mod build;
mod pile;
mod roots;

pub(super) use build::{Options, run};
pub(super) use roots::find;
