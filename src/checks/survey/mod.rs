//! What the rules share: the objects of a package, indexed once, and ways to read them.

pub mod api_resources;
pub mod backends;
pub mod command;
mod index;
mod labels;
mod member;
mod objects;
mod package_view;
mod pod;
pub mod policies;
pub mod references;
pub mod volumes;

pub use index::{Index, namespaces_meet};
pub use labels::{LabelIndex, Labels, required_labels};
pub use member::{ACCOUNT, CLAIM, CONFIG_MAP, Member, SECRET, SERVICE, flag, list_at, number, text_at};
pub use objects::Survey;
pub use pod::Pod;
