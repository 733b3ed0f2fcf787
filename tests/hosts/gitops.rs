//! The recipes for Argo CD, Flux and Helm.
