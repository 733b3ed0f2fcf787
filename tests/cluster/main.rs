//! Tests against real Kubernetes API servers and kubectl: `cargo test --test cluster`.
//!
//! | Needs | Where |
//! |---|---|
//! | etcd, kube-apiserver and kube-controller-manager 1.34, kubectl, kpt, kustomize | on `PATH` |
//! | kube-apiserver 1.18 | the file that `KRM_WORKLOAD_APISERVER_1_18` names |
//! | other projects' CRDs and manifests | the directory that `KRM_WORKLOAD_REAL` names |
//!
//! A missing tool fails the tests that need it. Those that need the files have `with_real_files` in their names.
//! `KRM_WORKLOAD_SEED` picks other random Workloads.

mod accepted;
mod boutique;
mod checks;
mod diff;
mod differential;
mod function_configs;
mod immutable;
mod import;
mod kustomize;
mod layers;
mod lint;
mod live;
mod merge;
mod real_pods;
mod shipped;
mod strictness;
mod strings;

mod cluster;
mod daemon;
mod generator;
mod offspring;
mod random;
mod schedules;
mod tools;
mod unchecked;
