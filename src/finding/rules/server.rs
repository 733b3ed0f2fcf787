//! Values that the API server takes, and that seldom work.

crate::finding::rule::rules! {
    UNLIKELY_QUANTITY = "unlikely-quantity", Warning,
        when "a request, limit or size seems to lack its unit: `memory: 512` is bytes, `memory: 512m` half of one, and `cpu: 500` whole cores",
        cure "write `512Mi` or `500m`";
    SHARED_PORT = "shared-port", Warning,
        when "two containers of a pod declare one port, on which only one can listen",
        cure "give each its own";
    UNDECLARED_PORT = "undeclared-port", Warning,
        when "in a Workload that is not `bare`, a probe calls a number that no container declares, or a port that is not TCP",
        cure "declare it, or correct the probe";
    DUPLICATE_VARIABLE = "duplicate-variable", Warning,
        when "a container sets one variable twice; the last wins, and server-side apply refuses the list",
        cure "keep one";
    UNEXPANDED_VARIABLE = "unexpanded-variable", Warning,
        when "in a list of variables, `$(NAME)` names a later one, which Kubernetes does not expand",
        cure "move that one up";
    VOLUME_WITHOUT_SOURCE = "volume-without-source", Warning,
        when "a volume has no source, which makes it an `emptyDir`",
        cure "name the source";
    IGNORED_FIELD = "ignored-field", Warning,
        when "Kubernetes takes a value, and then drops, replaces or ignores it",
        cure "remove it, or write what the message names";
    EMPTY_PROFILE = "empty-profile", Warning,
        when "a seccomp profile of type `Localhost` has an empty `localhostProfile`, so its pods do not start",
        cure "write the profile's path";
    GRANTS_NOTHING = "grants-nothing", Warning,
        when "a role's rule matches no request: `GET`, `Pods`, a singular, a wrong group or one with a version, or in a Role a resource outside any namespace",
        cure "follow the message, or move it to `clusterRules`";
}
