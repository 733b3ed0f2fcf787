//! What a change of manifests will do to a cluster.

mod access;
mod changes;
mod compare;
mod effects;
mod json;
mod markdown;
mod pairing;
mod readers;
mod report;
mod sentence;
mod text;

pub(crate) use compare::compare;
pub(crate) use json::json;
pub(crate) use markdown::markdown;
pub(crate) use pairing::Side;
pub(crate) use report::Effect;
pub(crate) use text::text;
