//! What fails only in the cluster.

crate::finding::rule::rules! {
    SHARED_SELECTOR = "shared-selector", Warning,
        when "a controller, Service or budget also selects the pods of another Workload, or of a Job",
        cure "add a label that tells them apart";
    SHARED_NODE_PORT = "shared-node-port", Warning,
        when "two Services have one node port",
        cure "give each its own";
    SHARED_ROUTE = "shared-route", Warning,
        when "two Ingresses of a class, or two routes on a gateway, have one host and path, and neither is a canary",
        cure "give each its own host or path";
    UNKNOWN_BACKEND_PORT = "unknown-backend-port", Warning,
        when "your own Ingress or HTTPRoute names a port that a generated Service lacks",
        cure "use one that it has";
    COMPETING_AUTOSCALER = "competing-autoscaler", Warning,
        when "your own autoscaler or ScaledObject beside `autoscaling`, `replicas` or another autoscaler",
        cure "keep one";
    SINGLE_NODE_CLAIM = "single-node-claim", Warning,
        when "several pods, or a rolling update, over a claim that one node or one pod holds",
        cure "run one pod with `Recreate`, or use `ReadWriteMany`";
    MISSING_KEY = "missing-key", Warning,
        when "`env`, `items` or `subPath` names a key that the package's ConfigMap or Secret lacks",
        cure "fix the key, add it, or set `optional: true`";
    MISSPELT_REFERENCE = "misspelt-reference", Warning,
        when "a name is one slip away from a ConfigMap, Secret, claim or account that nothing uses",
        cure "take the proposed name";
    UNMOUNTED_TOKEN = "unmounted-token", Warning,
        when "a binding gives an account rights, and none of its pods mounts its token",
        cure "set `serviceAccount.automountToken: true`";
    HIDDEN_PULL_SECRETS = "hidden-pull-secrets", Warning,
        when "a pod lists pull secrets, and so does not get its account's",
        cure "list them all in one place";
    BLOCKED_CALLER = "blocked-caller", Warning,
        when "`allowTo` names pods whose policy does not let the caller in",
        cure "add the caller to their `allowFrom`";
    BLOCKED_INGRESS = "blocked-ingress", Warning,
        when "no entry of `allowFrom` could let in the traffic of an Ingress, a route or a scrape",
        cure "add a peer for the controller, the gateway or Prometheus";
    ROOT_FORBIDDEN = "root-forbidden", Warning,
        when "a container runs as user 0 under `runAsNonRoot`",
        cure "give it `runAsNonRoot: false`, or another user";
    REPEATED_CLAIM = "repeated-claim", Warning,
        when "a pod has one claim under two volume names",
        cure "mount one volume twice";
    COMMAND_LINE_AS_PROGRAM = "command-line-as-program", Warning,
        when "the first word of a container's, probe's or hook's command is a whole command line",
        cure "split it, or run it with `sh -c`";
    PROBE_HOST = "probe-host", Warning,
        when "a probe's or hook's `host` is the loopback address or a Service, and the kubelet calls from the node",
        cure "remove `host`";
    UNREADABLE_FILES = "unreadable-files", Warning,
        when "the mode of a Secret's or ConfigMap's files shuts out a container that is not root",
        cure "set `security.fsGroup`, or widen the mode";
    UNKNOWN_SUB_PATH = "unknown-sub-path", Warning,
        when "a `subPath` is none of the files that its volume's `items` give",
        cure "use one of their paths";
    SUB_PATH_VARIABLE = "sub-path-variable", Warning,
        when "`subPathExpr` names a variable that the container lacks, or a sub-path has one that is not expanded",
        cure "declare it in `env`, and write `$(NAME)` in `subPathExpr`";
    VARIABLE_WITHOUT_SHELL = "variable-without-shell", Warning,
        when "`${NAME}` names one of the container's variables, and its command runs no shell",
        cure "write `$(NAME)`, or run a shell";
    SELF_EXTENDING_VARIABLE = "self-extending-variable", Warning,
        when "a variable's value names that variable, as in `PATH: /opt/bin:$PATH`",
        cure "write the whole value";
    DELAY_PAST_DEADLINE = "delay-past-deadline", Warning,
        when "a readiness or startup probe first runs after the rollout's deadline",
        cure "shorten the delay, or raise `rollout.progressDeadlineSeconds`";
    HOOK_PAST_GRACE_PERIOD = "hook-past-grace-period", Warning,
        when "a `preStop` hook sleeps for longer than the grace period",
        cure "shorten the sleep, or raise `terminationGracePeriodSeconds`";
    MOUNT_PATH_OPTION = "mount-path-option", Warning,
        when "a mount path ends in one of Docker's options, such as `:ro`",
        cure "remove it, and set `readOnly`";
    MILLIBYTES = "millibytes", Warning,
        when "a volume's or claim's size is in thousandths of a byte, as `500m` is",
        cure "write `500Mi`";
    INEFFECTIVE_SPREAD = "ineffective-spread", Warning,
        when "a topology spread constraint counts none of the pod's own replicas",
        cure "select the pod's labels";
    METRICS_PATH_QUERY = "metrics-path-query", Warning,
        when "the metrics path has a query, which Prometheus escapes",
        cure "patch it into the endpoint's `params`";
    LONG_SCRAPE_TIMEOUT = "long-scrape-timeout", Warning,
        when "`scrapeTimeout` is above the default interval of 30 s, and no `interval` is set",
        cure "set `interval`";
    ROUTE_PATH_PATTERN = "route-path-pattern", Warning,
        when "a route's path has a wildcard or another pattern, which is matched literally",
        cure "write the prefix alone";
}
