//! Values that the API server takes, and that seldom work.

crate::finding::rule::rules! {
    UNLIKELY_QUANTITY = "unlikely-quantity", Warning,
        when "a request or limit seems to lack its unit: `memory: 512` is bytes, and `cpu: 500` whole cores",
        cure "write `512Mi` or `500m`";
    SHARED_PORT = "shared-port", Warning,
        when "two containers of a pod declare one port, on which only one can listen",
        cure "give each its own";
}
