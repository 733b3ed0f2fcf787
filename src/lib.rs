//! A KRM function for kpt, Porch and kustomize.
