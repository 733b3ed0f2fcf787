//! What fails only in the cluster.

crate::finding::rule::rules! {
    UNKNOWN_BACKEND_PORT = "unknown-backend-port", Warning,
        when "your own Ingress or HTTPRoute names a port that a generated Service lacks",
        cure "use one that it has";
}
