//! Shared defaults and overlays, and the one merge that joins them with a Workload.
#![allow(dead_code, unused_imports)]

mod directive;
mod env;
mod fault;
mod fields;
mod in_turn;
mod lists;
mod merge;
mod shape;
mod short_forms;

pub(crate) use directive::{edits_list, has_directive};
pub(crate) use fields::{MERGED_IN_COMPONENTS, Use, use_of};
pub(crate) use merge::merge_field;
