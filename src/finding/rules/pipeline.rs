//! The functions that run before and after this one.

crate::finding::rule::rules! {
    MUTATOR_ORDER = "mutator-order", Error,
        when "`set-namespace`, `set-labels`, `set-annotations` or `set-image` runs before this function, which would undo it",
        cure "move it after";
}
