//! What `kpt pkg update` leaves behind, and changes to a Workload's own text.

crate::finding::rule::rules! {
    UPDATE_LEFTOVER = "update-leftover", Info,
        when "an [update](updates.md) left an empty map, which is removed (a warning where that can't be told)",
        cure "nothing; after a warning, delete the map if upstream did";
    CANNOT_EDIT = "cannot-edit", Guard,
        when "a run must change a Workload or a Kptfile, and an anchor, an alias or an unusual layout is in the way",
        cure "write the value out, or make the change by hand";
}
