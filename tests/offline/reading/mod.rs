//! Reading and writing YAML.

mod forms;
mod kubectl;
