//! `render` and `check` on any number of kpt packages and kustomizations, each with its own settings.

mod collisions;
mod entries;
mod hidden;
mod kustomized;
mod packages;
mod result;
mod runner;
mod survey;

pub(crate) use hidden::note as note_hidden;
pub(crate) use packages::KPTFILE;
pub(crate) use result::{Unit, Verdict};
pub(crate) use runner::{absent_configs, check, render};
