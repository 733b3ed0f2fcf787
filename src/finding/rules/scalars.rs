//! Values that a host changes before the function sees them.

crate::finding::rule::rules! {
    UNQUOTED_DECIMAL = "unquoted-decimal", Warning,
        when "under kustomize, which turns `1.10` into `1.1`, a string is an unquoted decimal",
        cure "quote it";
    UNQUOTED_DATE = "unquoted-date", Warning,
        when "under kustomize, which turns `2024-01-02` into `2024-01-02T00:00:00Z`, a string has that form",
        cure "quote the date; if you meant midnight, write `+00:00` for `Z`";
}
