//! Generated objects, and the files that they lie in.

crate::finding::rule::rules! {
    SELECTOR_ACTIVE = "selector-active", Error,
        when "kpt's `selectors`, `exclude` or `--match-*` may hide earlier output (a warning of `check` and `render`)",
        cure "remove them from this function";
    NOT_LOCAL_CONFIG = "not-local-config", Warning,
        when "a Workload that stays in its package lacks `config.kubernetes.io/local-config: \"true\"`",
        cure "add it";
    USER_OBJECT_IN_GENERATED = "user-object-in-generated", Warning,
        when "your own object lies in `generated/`",
        cure "move its file";
    SUBPACKAGE_NOT_EXPANDED = "subpackage-not-expanded", Warning,
        when "a sub-package has mutators, and none is this function",
        cure "add it to them";
    WORKLOAD_IN_LIST = "workload-in-list", Warning,
        when "a Workload inside a `List` is not expanded",
        cure "make it a document";
    NOT_PRUNED = "not-pruned", Warning,
        when "an object names a Workload that does not ask for it, but it may be your own copy, so it stays",
        cure "delete it, or its annotation `fn.kpt.dev/workload`";
    CLAIM_REMOVED = "claim-removed", Warning,
        when "a generated claim is no longer asked for; it stays, since it may hold data",
        cure "delete its file, and the claim in the cluster";
    PRUNED = "pruned", Info,
        when "a generated object was removed",
        cure "none needed";
}
