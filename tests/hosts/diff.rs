//! `diff` with Git, kustomize and Helm.
