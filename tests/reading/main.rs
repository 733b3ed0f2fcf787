//! Reading and writing YAML.

mod forms;
mod kubectl;
#[path = "../support/mod.rs"]
mod support;
