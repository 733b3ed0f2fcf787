//! Faults that would make the output invalid.

crate::finding::rule::rules! {
    WRONG_KIND = "wrong-kind", Guard,
        when "`kind` or `apiVersion` is nearly one of this function's, or the functionConfig is of another kind",
        cure "spell it as proposed";
    UNKNOWN_FIELD = "unknown-field", Guard,
        when "a field that does not exist, at any depth",
        cure "take the suggested name, or move it where the message says";
    WRONG_TYPE = "wrong-type", Guard,
        when "a list where a map belongs, text for a number, a null for a string",
        cure "write the type that is named";
    DUPLICATE_KEY = "duplicate-key", Guard,
        when "a key twice in one map of a resource that is read",
        cure "keep one";
    INVALID_VALUE = "invalid-value", Guard,
        when "a name, label, host, path, quantity, enum or range that Kubernetes refuses",
        cure "follow the message";
    MISSING_FIELD = "missing-field", Guard,
        when "a required field is absent or empty (a warning for a FunctionConfig's `binaryExecutor.path`)",
        cure "add it";
    CONFLICTING_FIELDS = "conflicting-fields", Guard,
        when "fields that exclude or contradict each other",
        cure "keep one";
    DUPLICATE_ENTRY = "duplicate-entry", Guard,
        when "two ports, hosts, paths, volumes or containers with one name or number",
        cure "make them differ";
    AMBIGUOUS_PORT = "ambiguous-port", Guard,
        when "several ports, none named `api`, and a feature that needs one",
        cure "name the port";
    UNKNOWN_PORT = "unknown-port", Guard,
        when "a port's name or a Service's number that is not declared, or not TCP",
        cure "use a declared one";
    UNKNOWN_REFERENCE = "unknown-reference", Guard,
        when "a mount, metric, policy or patch names something that is not there",
        cure "declare it, or fix the name";
    ENV_ORDER = "env-order", Guard,
        when "variables refer to each other with `$(NAME)` in a circle",
        cure "write one of them out";
    POD_SECURITY = "pod-security", Guard,
        when "something breaks `profile: restricted`",
        cure "remove it, or the profile";
    CLUSTER_TOO_OLD = "cluster-too-old", Guard,
        when "a feature needs a later `kubeVersion`",
        cure "remove it, or raise the version";
    TOO_LARGE = "too-large", Guard,
        when "a Workload or one of its objects passes a [limit](limits.md)",
        cure "split the package";
    NAME_COLLISION = "name-collision", Guard,
        when "two objects would share kind, namespace and name",
        cure "rename one, or switch the feature off";
    DUPLICATE_GENERATED = "duplicate-generated", Guard,
        when "one generated object is in two files",
        cure "delete one";
    ANCHOR_IN_USE = "anchor-in-use", Guard,
        when "an item that must go holds an anchor that another one uses",
        cure "write the value out";
}
