//! The annotations that hosts and this function put on items.

pub(crate) const PATH: &str = "internal.config.kubernetes.io/path";
pub(crate) const INDEX: &str = "internal.config.kubernetes.io/index";
pub(crate) const LEGACY_PATH: &str = "config.kubernetes.io/path";
pub(crate) const LEGACY_INDEX: &str = "config.kubernetes.io/index";
/// Absolute, so it is never stored or shown.
pub(crate) const PACKAGE_PATH: &str = "internal.config.kubernetes.io/package-path";
pub(crate) const SEQUENCE_INDENT: &str = "internal.config.kubernetes.io/seqindent";
/// kpt sets one of these, by its version, while a selector hides other items.
pub(crate) const SELECTED: [&str; 2] =
    ["internal.config.k8s.io/kpt-resource-id", "internal.config.kubernetes.io/kpt-resource-id"];
pub(crate) const UPSTREAM_IDENTIFIER: &str = "internal.kpt.dev/upstream-identifier";
/// The keys to what kpt stores in the file, in single quotes.
pub(crate) const QUOTED_BY_KPT: &[&str] = &["metadata", "annotations", UPSTREAM_IDENTIFIER];
pub(crate) const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";
pub(crate) const FUNCTION: &str = "config.kubernetes.io/function";
pub(crate) const KUSTOMIZE_ID: &str = "kustomize.config.k8s.io/id";

/// The rules that do not apply to a resource.
pub(crate) const ALLOW: &str = "fn.kpt.dev/allow";

// The next six are stored in users' repositories: their names and values may never change.

/// `[NAMESPACE/]NAME` of the Workload that an object was made from.
pub(crate) const OWNER: &str = "fn.kpt.dev/workload";
/// The name that the object was given, which outlasts later functions that rename it.
pub(crate) const GENERATED_NAME: &str = "fn.kpt.dev/generated-name";
/// `"true"` if the Workload was no item, so that its absence proves nothing.
pub(crate) const EXTERNAL_OWNER: &str = "fn.kpt.dev/external-workload";
/// A hash of the object as it was generated, by which an edit shows.
pub(crate) const SEAL: &str = "fn.kpt.dev/seal";
/// The same for the object as the pipeline left it, which `mode: seal` writes.
pub(crate) const FINAL_SEAL: &str = "fn.kpt.dev/final-seal";
/// On a pod template: a hash of the configuration that its pods read.
pub(crate) const CONFIG_HASH: &str = "fn.kpt.dev/config-hash";

/// Passes from this function's run to the closing entry of the same pipeline, which removes it.
pub(crate) const UNCONFIRMED: &str = "fn.kpt.dev/unconfirmed";

/// What this function notes on a stored object, in the order that it writes them.
pub(crate) const MARKS: [&str; 6] = [OWNER, GENERATED_NAME, EXTERNAL_OWNER, SEAL, FINAL_SEAL, UNCONFIRMED];

/// By these kpt finds an item's earlier version, whose comments it copies back by position.
pub(crate) fn is_id(key: &str) -> bool {
    matches!(key, "internal.config.kubernetes.io/id" | "config.k8s.io/id")
}

/// Whether the annotation records an object's place with its host, which a rebuilt object keeps.
pub(crate) fn is_placement(key: &str) -> bool {
    key.starts_with("internal.config.kubernetes.io/")
        || key.starts_with("internal.config.k8s.io/")
        || matches!(key, LEGACY_PATH | LEGACY_INDEX | "config.k8s.io/id" | UPSTREAM_IDENTIFIER)
}

/// Whether the annotation tells this function anything.
pub(crate) fn is_read(key: &str) -> bool {
    is_reserved(key) || matches!(key, LOCAL_CONFIG | FUNCTION | ALLOW)
}

/// Whether a user may not put the annotation on a generated object.
pub(crate) fn is_reserved(key: &str) -> bool {
    is_placement(key) || MARKS.contains(&key) || key == KUSTOMIZE_ID
}
