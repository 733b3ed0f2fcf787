//! Carries the comments of objects over to the Workload that stands for them.

mod extent;
mod note;
mod placing;
mod scan;

pub(super) use extent::{Layout, extent};
pub(super) use note::{Note, Notes};
pub(super) use placing::place;
pub(super) use scan::{comments_in, is_helm_source, scan};
