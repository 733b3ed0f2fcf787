//! Hand edits to generated objects, and updates that a cluster refuses.

crate::finding::rule::rules! {
    EDIT_UNDONE = "edit-undone", Warning,
        when "a generated object was edited, and rendering undoes that or removes the object",
        cure "make the change in the Workload, or set `edits: keep`";
    EDIT_KEPT = "edit-kept", Info,
        when "under `edits: keep`, an edit to a generated object moved into its Workload",
        cure "none needed";
    EDIT_NOT_KEPT = "edit-not-kept", Error,
        when "under `edits: keep`, an edit can't move into the Workload without a guess",
        cure "make the change in the Workload, and delete the object's annotation `fn.kpt.dev/seal`";
    MERGE_CORRECTED = "merge-corrected", Info,
        when "after a package update, a generated object differs from what its Workload gives in a way that the merge can explain",
        cure "none needed, unless that was your edit";
    IMMUTABLE_CHANGE = "immutable-change", Warning,
        when "a cluster that has an object's last version would refuse the new one, or apply it badly",
        cure "take the way through that the message gives";
}
