//! Changes over time: the seal, hand edits, and updates that a cluster refuses.

mod edits;
mod immutable;
mod keep;
mod package;
mod porch;
mod pruning;
mod random;
mod seal;
