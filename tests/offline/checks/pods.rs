use super::case::{assert_says, container, pod, web};

#[test]
fn root_under_run_as_non_root() {
    let rule = "root-forbidden";
    let init = |pod_context: &str, own: &str| {
        pod(&format!(
            "securityContext: {{{pod_context}}}, initContainers: [{{name: chown, image: 'i:1', securityContext: {{{own}}}}}]"
        ))
    };
    let field = "spec.podTemplate.spec.initContainers[0].securityContext.runAsUser";
    let [message] = init("runAsNonRoot: true", "runAsUser: 0").warns(rule, [field]);
    assert_says(&message, &["`chown`"]);
    init("runAsUser: 1", "runAsUser: 0, runAsNonRoot: true").warns(rule, [field]);
    init("runAsUser: 0", "runAsNonRoot: true").warns(rule, ["spec.podTemplate.spec.securityContext.runAsUser"]);
    web("kind: DaemonSet, security: {runAsUser: 0}, podTemplate: {spec: {securityContext: {runAsNonRoot: true}}}")
        .warns(rule, ["spec.security.runAsUser"]);

    init("runAsNonRoot: true", "runAsUser: 0, runAsNonRoot: false").is_quiet();
    init("runAsUser: 0", "runAsUser: 1, runAsNonRoot: true").is_quiet();
    init("runAsNonRoot: true", "runAsGroup: 0").is_quiet();
}

#[test]
fn a_probe_that_calls_the_node_or_a_service() {
    let probe = |host: &str, more: &str| {
        web(&format!("port: 80, probes: {{liveness: {{httpGet: {{host: '{host}', path: /}}}}}}, {more}"))
    };
    for host in
        ["127.0.0.1", "localhost", "::1", "0.0.0.0", "web", "web.default", "web.prod.svc", "db.prod.svc.cluster.local."]
    {
        probe(host, "").warns("probe-host", ["spec.probes.liveness.httpGet.host"]);
    }
    probe("db", "").with("Service", "db", "").warns("probe-host", ["spec.probes.liveness.httpGet.host"]);
    web("port: 80, probes: {startup: {tcpSocket: {host: localhost}}}")
        .warns("probe-host", ["spec.probes.startup.tcpSocket.host"]);
    container("lifecycle: {preStop: {httpGet: {host: localhost, port: 80}}}")
        .warns("probe-host", ["spec.podTemplate.spec.containers[0].lifecycle.preStop.httpGet.host"]);

    probe("127.0.0.1", "podTemplate: {spec: {hostNetwork: true}}").is_quiet();
    for host in ["10.0.0.1", "web.com", "web.example.com", "gateway"] {
        probe(host, "").is_quiet();
    }
    web("port: 80, probes: {liveness: {httpGet: {httpHeaders: [{name: Host, value: localhost}]}}}").is_quiet();
}

#[test]
fn a_delay_past_the_rollouts_deadline() {
    let delay = |probe: &str, seconds: u32, more: &str| {
        web(&format!("port: 80, probes: {{{probe}: {{initialDelaySeconds: {seconds}}}}}, {more}"))
    };
    let rule = "delay-past-deadline";
    delay("readiness", 1800, "").warns(rule, ["spec.probes.readiness.initialDelaySeconds"]);
    delay("startup", 90, "rollout: {progressDeadlineSeconds: 60}")
        .warns(rule, ["spec.probes.startup.initialDelaySeconds"]);

    delay("readiness", 599, "").is_quiet();
    delay("liveness", 1800, "").is_quiet();
    delay("readiness", 1800, "rollout: {progressDeadlineSeconds: 3600}").is_quiet();
    delay("readiness", 1800, "kind: StatefulSet").is_quiet();
}

#[test]
fn a_spread_that_counts_none_of_its_pods() {
    let spread = |selector: &str| {
        pod(&format!(
            "topologySpreadConstraints: [{{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, {selector}}}]"
        ))
    };
    let field = "spec.podTemplate.spec.topologySpreadConstraints[0]";
    spread("").warns("ineffective-spread", [field]);
    for selector in [
        "matchLabels: {app: web}",
        "matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [web]}]",
        "matchExpressions: [{key: app, operator: Exists}]",
    ] {
        spread(&format!("labelSelector: {{{selector}}}"))
            .warns("ineffective-spread", [&format!("{field}.labelSelector")]);
    }
    for selector in [
        "matchLabels: {app.kubernetes.io/name: web}",
        "matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [api, web]}, {key: a, operator: DoesNotExist}]",
        "matchExpressions: [{key: pod-template-hash, operator: Exists}]",
    ] {
        spread(&format!("labelSelector: {{{selector}}}")).is_quiet();
    }
}

#[test]
fn files_that_the_user_cannot_read() {
    let files = |security: &str, source: &str| {
        web(&format!("security: {{{security}}}, volumes: [{{name: k, mountPath: /k, {source}}}]"))
    };
    let (rule, user) = ("unreadable-files", "runAsUser: 1000, runAsGroup: 1000");
    let mode = |mode: &str| format!("secret: {{secretName: s, defaultMode: {mode}}}");
    for (security, closed) in
        [(user, "0400"), (user, "0440"), (user, "400"), ("runAsUser: 1000", "0600"), ("profile: restricted", "0400")]
    {
        files(security, &mode(closed)).warns(rule, ["spec.volumes[0].secret.defaultMode"]);
    }
    files(user, "secret: {secretName: s, defaultMode: 0400, optional: true}").is_quiet();
    let items = "configMap: {name: c, items: [{key: a, path: a}, {key: b, path: b, mode: 0400}]}";
    let [message] = files(user, items).warns(rule, ["spec.volumes[0].configMap.items[1].mode"]);
    assert_says(&message, &["0400", "fsGroup"]);
    files(user, "projected: {defaultMode: 0400, sources: [{secret: {name: s}}]}")
        .warns(rule, ["spec.volumes[0].projected.defaultMode"]);

    files("runAsUser: 1000, fsGroup: 1000", &mode("0400")).is_quiet();
    files("runAsUser: 0", &mode("0400")).is_quiet();
    files("readOnlyRootFilesystem: true", &mode("0400")).is_quiet();
    files("runAsUser: 1000", &mode("0440")).is_quiet();
    files(user, &mode("0444")).is_quiet();
    files(user, &format!("subPath: a, {items}")).is_quiet();
    files(user, "secret: {secretName: s, defaultMode: 0400, items: [{key: a, path: a, mode: 0444}]}").is_quiet();
    files(user, "projected: {defaultMode: 0400, sources: [{serviceAccountToken: {path: t}}]}").is_quiet();
    let copier =
        "{name: copy, image: 'i:1', securityContext: {runAsUser: 0}, volumeMounts: [{name: k, mountPath: /k}]}";
    web(&format!(
        "security: {{{user}}}, volumes: [{{name: k, {}}}], podTemplate: {{spec: {{initContainers: [{copier}]}}}}",
        mode("0400")
    ))
    .is_quiet();
}

#[test]
fn a_sub_path_that_the_items_lack() {
    let mount =
        |path: &str, source: &str| web(&format!("volumes: [{{name: c, mountPath: /c, subPath: '{path}', {source}}}]"));
    let items = "configMap: {name: c, items: [{key: app.ini, path: etc/main.ini}]}";
    let projected =
        "projected: {sources: [{serviceAccountToken: {path: token}}, {secret: {name: s, items: [{key: a, path: b}]}}]}";
    for (path, source) in [("app.ini", items), ("et", items), ("main.ini", items), ("a", projected)] {
        mount(path, source).warns("unknown-sub-path", ["spec.volumes[0].subPath"]);
    }
    for (path, source) in [
        ("etc/main.ini", items),
        ("./etc/", items),
        (".", items),
        ("token", projected),
        ("a", "configMap: {name: c}"),
        ("a", "emptyDir: {}"),
    ] {
        mount(path, source).is_quiet();
    }
    mount("a", "projected: {sources: [{serviceAccountToken: {path: token}}, {secret: {name: s}}]}").is_quiet();
}

#[test]
fn a_variable_in_a_sub_path() {
    let mount = |env: &str, path: &str| {
        web(&format!(
            "{env}, volumes: [{{name: w, emptyDir: {{}}}}], podTemplate: {{spec: {{containers: [{{name: main, volumeMounts: [{{name: w, mountPath: /w, {path}}}]}}]}}}}"
        ))
    };
    let field = |name: &str| format!("spec.podTemplate.spec.containers[0].volumeMounts[0].{name}");
    let [message] =
        mount("env: {POD: a}", "subPathExpr: $(POD)/$(NODE)").warns("sub-path-variable", [&field("subPathExpr")]);
    assert_says(&message, &["`NODE`"]);
    mount("env: {POD: a}", "subPathExpr: '${POD}'").warns("sub-path-variable", [&field("subPathExpr")]);
    mount("env: {POD: a}", "subPath: $(POD)").warns("sub-path-variable", [&field("subPath")]);

    mount("env: {POD: a}", "subPathExpr: $(POD)/$$(NODE)").is_quiet();
    mount("envFrom: [{configMapRef: {name: c}}]", "subPathExpr: $(POD)").is_quiet();
    mount("env: {POD: a}", "subPath: '${STAGE}'").is_quiet();
}

#[test]
fn dockers_options_in_a_mount_path() {
    let mount = |path: &str| web(&format!("volumes: [{{name: c, mountPath: '{path}', emptyDir: {{}}}}]"));
    for path in ["/etc/app:ro", "/data:rw", "/data:ro,Z"] {
        mount(path).warns("mount-path-option", ["spec.volumes[0].mountPath"]);
    }
    for path in ["/etc/ro", "/data:root", "C:/data", "/sys/bus/0000:00", "/a:ro/b", "/a:"] {
        mount(path).is_quiet();
    }
}
