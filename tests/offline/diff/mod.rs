//! The command `diff`.
