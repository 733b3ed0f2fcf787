//! Carries the comments of objects over to the Workload that stands for them.

mod extent;
mod note;
mod placing;
mod scan;

pub use extent::{Layout, extent};
pub use note::{Note, Notes};
pub use placing::place;
pub use scan::{comments_in, scan};
