//! What a change of manifests will do to a cluster.
