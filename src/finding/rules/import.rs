//! What `import` does, and what it leaves.

crate::finding::rule::rules! {}
