//! One kustomize build applied over another.
