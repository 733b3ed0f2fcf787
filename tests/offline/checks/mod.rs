//! The rules for what fails only in the cluster: inputs that each must report, and near misses that must stay quiet.

mod allowances;
mod case;
mod commands;
mod network;
mod plain;
mod pods;
mod references;
mod rights;
mod routing;
mod selectors;
mod storage;
