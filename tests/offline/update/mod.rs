//! The leftovers of an update, on inputs that are put together as `kpt pkg update` leaves them.
//! `tests/hosts/kpt_update.rs` has the real one.

mod clone;
mod history;
mod leftovers;
