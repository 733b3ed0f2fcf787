//! Which files a kustomization reaches, and what kustomize makes of them.
