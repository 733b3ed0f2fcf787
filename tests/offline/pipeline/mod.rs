//! The functions of a Kptfile around this one: which are followed, how, and which get a finding.

mod fixtures;
mod following;
mod hazards;
mod nesting;
