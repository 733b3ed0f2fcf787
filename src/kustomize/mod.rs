//! What a kustomization says, and the few of kustomize's edits that are imitated. It runs no program.

mod cures;
mod file;
mod namespace;
mod reading;

pub(crate) use cures::Cures;
pub(crate) use file::{Entry, FILE_NAMES, Kustomization, List, Target};
pub(crate) use namespace::set_namespace;
pub(crate) use reading::{are_sorted, read_as_kustomize};
