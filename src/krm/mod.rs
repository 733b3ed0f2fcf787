//! The Kubernetes Resource Model as hosts speak it: the ResourceList, its items and objects, and its results.

pub mod annotation;
mod header;
mod host;
mod item;
mod kptfile;
mod layout;
mod names;
mod object;
mod package;
mod predecessors;
mod reader;
mod resource_list;
mod results;
mod source;

pub use host::Host;
pub use item::{Item, ItemId, Resource, Role};
pub use kptfile::{function_name, mutators};
pub use layout::{Layout, ancestors, directory};
pub use names::{API_VERSION, FUNCTION_NAME, GENERATED_FOLDER};
pub use object::{Identity, Object};
pub use package::Package;
pub use predecessors::{Families, Family, Predecessor, families};
pub use reader::{Document, Reader};
pub use resource_list::ResourceList;
pub use results::ResultEntry;
pub use source::{Built, Delivery, Expansion, Source, Trial};
