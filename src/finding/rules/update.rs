//! What `kpt pkg update` leaves behind, and changes to a Workload's own text.

crate::finding::rule::rules! {
    CANNOT_EDIT = "cannot-edit", Guard,
        when "a run must change a Workload, and an anchor, an alias or an unusual layout is in the way",
        cure "write the value out, or make the change by hand";
}
