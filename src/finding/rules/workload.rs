//! What a Workload asks for, and likely does not mean.

crate::finding::rule::rules! {
    IMAGE_TAG_NOT_ALLOWED = "image-tag-not-allowed", Error,
        when "an image misses the `images` setting",
        cure "use an allowed tag";
    NO_DEFAULT_PROBE = "no-default-probe", Warning,
        when "several ports and none named `api`, so there is no readiness probe",
        cure "set `probes`";
    NO_HOST = "no-host", Warning,
        when "an Ingress takes the requests for every host",
        cure "set `host`";
    REGEX_PATH = "regex-path", Warning,
        when "a `Prefix` or `Exact` path looks like a regular expression",
        cure "use `ImplementationSpecific`";
    BLOCKING_BUDGET = "blocking-budget", Warning,
        when "a disruption budget allows no eviction, which blocks node drains",
        cure "allow one, or run more pods";
    NODE_PORT_RANGE = "node-port-range", Warning,
        when "a node port is outside 30000 to 32767, the range that a cluster has unless it was changed",
        cure "choose one in your cluster's range";
    LARGE_FILES = "large-files", Warning,
        when "`files` hold more than 256 KiB, which client-side apply refuses",
        cure "apply with `--server-side`, or move the bulk into the image";
    PATCH_OVERRIDE = "patch-override", Warning,
        when "a patch overrides a field that the Workload sets, so a later change of that field has no effect",
        cure "change the field itself";
    DEFAULT_PORT = "default-port", Info,
        when "`expose` or `enableIngress` without a port gives `api` on 8000",
        cure "set `port`";
}
