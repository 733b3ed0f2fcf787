//! The commands on kustomize trees.
