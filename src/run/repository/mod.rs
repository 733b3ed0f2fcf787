//! `render` and `check` on any number of kpt packages, each with the settings of its own Kptfile.

mod collisions;
mod entries;
mod packages;
mod runner;
mod survey;

pub(crate) use packages::KPTFILE;
pub(crate) use runner::{Verdict, absent_configs, check, render};
