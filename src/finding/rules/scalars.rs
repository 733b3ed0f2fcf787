//! Values that a host changes before the function sees them.

crate::finding::rule::rules! {
    UNQUOTED_DECIMAL = "unquoted-decimal", Warning,
        when "under kustomize, which turns `1.10` into `1.1`, a string is an unquoted decimal",
        cure "quote it";
}
