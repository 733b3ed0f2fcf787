//! The functions that run before and after this one.

crate::finding::rule::rules! {
    MUTATOR_ORDER = "mutator-order", Error,
        when "`set-namespace`, `set-labels`, `set-annotations` or `set-image` runs before this function and can't be followed, so it would be undone",
        cure "mend its config, or move it after";
    EDITED_AFTER_EXPANSION = "edited-after-expansion", Warning,
        when "`apply-setters` or `apply-replacements` edits a Workload after this function's last run, so its objects lag one render behind",
        cure "list this function after it";
    INCOMPLETE_RENAME = "incomplete-rename", Warning,
        when "`ensure-name-substring` renames a Workload after its expansion, misses a route's backend, or is undone",
        cure "run it before this function, on the Workload too";
    PARENT_MUTATOR_UNDONE = "parent-mutator-undone", Warning,
        when "under `kpt.dev/bfs-rendering`, a sub-package rebuilds its objects after its parent's mutator changed them",
        cure "list that mutator in the sub-package too";
}
