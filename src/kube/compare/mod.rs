//! Compares objects by what they mean to the API server.
//!
//! Key order, the spelling of a value, `null` and a field that only repeats the server's default do
//! not count. All else does: list order, and every `{}` that the server would store.

mod defaults;
mod difference;
mod field;
mod normal;
mod pod;
#[cfg(test)]
mod tests;

pub(crate) use defaults::drop_defaults;
pub(crate) use difference::{Difference, are_same};
pub(crate) use normal::Normal;
