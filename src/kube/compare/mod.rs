//! Compares objects by what they mean to the API server.
//!
//! Key order, the spelling of a value, `null` and a field that only repeats the server's default do
//! not count. All else does: list order, and every `{}` that the server would store.

mod change;
mod defaults;
mod equal;
mod field;
mod lists;
mod normal;
mod pair;
mod pod;
mod stored;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use change::{Change, Shape, keys_of};
pub(crate) use defaults::{default_at, drop_defaults};
pub(crate) use equal::{are_same, is_unchanged};
pub(crate) use lists::{entry_name, merge_key};
pub(crate) use normal::Normal;
pub(crate) use pair::{Pair, pair};
pub(crate) use stored::{pod_path, type_of};
pub(crate) use walk::{aligned_changes, changes};
