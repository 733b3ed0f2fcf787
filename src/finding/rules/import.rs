//! What `import` does, and what it leaves.

crate::finding::rule::rules! {
    NOT_IMPORTED = "not-imported", Warning,
        when "`import` can't prove that a Workload would give a controller unchanged, so that stays as it is",
        cure "keep it as a plain object, or change the field that the message names and import again";
    LEFT_PLAIN = "left-plain", Info,
        when "`import` made a Workload for a controller, but an object that belongs to it stays as it is",
        cure "none is needed: the object is applied as before";
    IMPORTED = "imported", Info,
        when "`mode: import` made a Workload for a controller",
        cure "edit the Workload from now on";
    IMPORT_SUMMARY = "import-summary", Info,
        when "an import ends, with its counts",
        cure "none is needed";
    PIPELINE_ENTRY_NEEDED = "pipeline-entry-needed", Warning,
        when "`mode: import` made Workloads in a package whose pipeline does not expand them",
        cure "add this function to the Kptfile's mutators";
}
