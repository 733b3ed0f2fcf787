//! The Kubernetes Resource Model as hosts speak it: the ResourceList, its items and its results.

pub mod annotation;
mod backends;
mod header;
mod item;
mod kptfile;
mod reader;
mod resource_list;
mod results;

pub use item::{Body, Generated, Item, ItemId, Resource};
pub use kptfile::{function_name, mutators};
pub use reader::{Document, Reader};
pub use resource_list::ResourceList;
pub use results::ResultEntry;

/// The name by which pipelines, labels and results know this function.
pub const FUNCTION_NAME: &str = "krm-workload";

/// The `apiVersion` of `Workload` and `WorkloadSettings`.
pub const API_VERSION: &str = "fn.kpt.dev/v1alpha1";
