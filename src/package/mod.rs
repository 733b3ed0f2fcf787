//! The Kubernetes Resource Model as hosts speak it: the ResourceList, its items and objects, and its results.

pub(crate) mod annotation;
mod contents;
mod header;
mod host;
mod item;
mod kptfile;
mod layout;
mod names;
mod object;
mod parts;
mod predecessors;
mod reader;
mod resource_list;
mod results;
mod source;

pub(crate) use contents::Package;
pub(crate) use host::Host;
pub(crate) use item::{Item, ItemId, LayerKind, Owner, Resource, Role};
pub(crate) use kptfile::{function_name, mutators};
pub(crate) use layout::{Layout, ancestors, directory, joined};
pub(crate) use names::{API_VERSION, FUNCTION_NAME, GENERATED_FOLDER};
pub(crate) use object::{Identity, Object};

pub(crate) use predecessors::{Predecessor, Stored};
pub(crate) use reader::{Document, Reader};
pub(crate) use resource_list::ResourceList;
pub(crate) use results::ResultEntry;
pub(crate) use source::{Built, Delivery, Expanded, Expansion, Source, Trial};
