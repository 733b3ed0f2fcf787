//! From a Workload to its objects, or to findings. It never changes an item.

mod components;
mod config_hash;
mod context;
mod dialect;
mod digest;
mod env;
mod expansion;
mod files;
mod job_name;
mod kinds;
mod labels;
mod listeners;
mod misplaced;
mod objects;
mod parts;
mod patches;
mod paths;
mod peers;
mod pod;
mod port;
mod ports;
mod probes;
mod resolver;
mod security;
pub(crate) mod spec;
mod storage;
mod unit;

pub(crate) use expansion::Surroundings;
pub(crate) use files::SUFFIX as FILES_SUFFIX;
pub(crate) use resolver::Resolver;
