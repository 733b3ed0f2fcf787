//! What `kpt pkg update` leaves behind.

crate::finding::rule::rules! {}
