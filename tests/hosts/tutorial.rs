//! The commands of the tutorial and the guides.
