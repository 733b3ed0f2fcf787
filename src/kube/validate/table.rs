//! A lookup by the name of a struct and of one of its fields, whose names a test can hold to Kubernetes' schema.

pub(super) struct Table<T> {
    pub find: fn(&str, &str) -> Option<T>,
    /// Each of the structs has each of the fields.
    #[cfg(test)]
    pub keys: &'static [(&'static [&'static str], &'static [&'static str])],
}

/// Makes a [`Table`] from the arms of a `match` on `(owner, field)`.
macro_rules! table {
    ($($(($($owner:literal)|+, $($field:literal)|+))|+ => $value:expr,)*) => {
        $crate::kube::validate::table::Table {
            find: |owner, field| match (owner, field) {
                $($(($($owner)|+, $($field)|+))|+ => Some($value),)*
                _ => None,
            },
            #[cfg(test)]
            keys: &[$($((&[$($owner),+], &[$($field),+]),)+)*],
        }
    };
}
pub(super) use table;
