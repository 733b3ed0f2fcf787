//! Updates that a cluster refuses, and their near misses. `tests/cluster/immutable.rs` asks a real server.

use super::package::{Package, assert_says, messages};

/// The warnings when the fields `old` become `new`.
fn warnings(old: &str, new: &str) -> String {
    let mut package = Package::new(&format!("{{image: 'app:1', {old}}}"));
    assert_eq!(package.render().code, 0, "{old}");
    package.replace("Workload", &format!("'app:1', {old}"), &format!("'app:1', {new}"));
    let run = package.render();
    assert_eq!(run.code, 0, "{}", run.stdout);
    messages(&run, "immutable-change")
}

fn claim(fields: &str) -> String {
    format!("storage: {{data: {{mountPath: /data, {fields}}}}}")
}

fn ports(more: &str) -> String {
    format!("expose: {{service: {{ports: [{{name: api, port: 53}}, {more}]}}}}")
}

const HEADLESS: &str = "expose: {service: {port: 80, headless: true}}";
const SCALED: &str = "resources: {requests: {cpu: 1}}, autoscaling: {maxReplicas: 9}";
const UDP: &str = "{name: udp, port: 53, protocol: UDP}";

#[test]
fn each_warning_says_what_happens_and_gives_the_way_through() {
    let set = |fields: &str| format!("kind: StatefulSet, {fields}");
    let table: [(&str, &str, [&str; 2]); 15] = [
        ("selector: {app: web}", "", ["`spec.selector`", "keep the old one under `selector`"]),
        ("kind: DaemonSet", "kind: DaemonSet, selector: {app: web}", ["`spec.selector`", "delete"]),
        (&set(&claim("size: 1Gi")), &set(&claim("size: 2Gi")), ["`spec.volumeClaimTemplates`", "--cascade=orphan"]),
        (&set(""), &set("statefulSet: {serviceName: other}"), ["`spec.serviceName`", "--cascade=orphan"]),
        (
            &set(""),
            &set("statefulSet: {podManagementPolicy: Parallel}"),
            ["`spec.podManagementPolicy`", "--cascade=orphan"],
        ),
        ("kind: Job, bare: true", "kind: Job, bare: true, args: [a]", ["`spec.template`", "another name"]),
        ("port: 80", HEADLESS, ["refuses to make it headless", "delete"]),
        (HEADLESS, "port: 80", ["stays headless", "delete"]),
        (&claim("size: 1Gi"), &claim("size: 1Gi, storageClass: fast"), ["`spec.storageClassName`", "copy the data"]),
        (
            &claim("size: 1Gi"),
            &claim("size: 1Gi, accessModes: [ReadWriteOncePod]"),
            ["`spec.accessModes`", "copy the data"],
        ),
        (&claim("size: 1Gi"), &claim("size: 900Mi"), ["from 1Gi to 900Mi", "copy the data"]),
        ("", "rollout: {type: Recreate}", ["server-side apply", "kubectl patch"]),
        (&ports(""), &ports(UDP), ["port 53", "--server-side"]),
        ("replicas: 6", SCALED, ["6 pods drop to 1", "set-last-applied"]),
        ("", "kind: StatefulSet", ["Deployment web is applied", "beside the new StatefulSet"]),
    ];
    for (old, new, parts) in table {
        assert_says(&warnings(old, new), &parts);
    }
}

#[test]
fn near_misses_are_quiet() {
    let suspended = |fields: &str| format!("kind: Job, bare: true, job: {{suspend: true}}, {fields}");
    let table: [(&str, &str); 17] = [
        ("", "labels: {team: a}"),
        ("", "selector: {app.kubernetes.io/instance: web, app.kubernetes.io/name: web}"),
        ("kind: StatefulSet", "kind: StatefulSet, replicas: 3, statefulSet: {podManagementPolicy: OrderedReady}"),
        ("kind: Job", "kind: Job, args: [a]"),
        ("kind: Job, bare: true", "kind: Job, bare: true, job: {backoffLimit: 1}"),
        (&suspended(""), &suspended("podTemplate: {spec: {nodeSelector: {a: b}}}")),
        ("schedule: '0 3 * * *'", "schedule: '0 4 * * *', args: [a]"),
        ("port: 80", "expose: {service: {port: 81, type: NodePort}}"),
        (&claim("size: 1Gi"), &claim("size: 1024Mi")),
        (&claim("size: 900Mi"), &claim("size: 1Gi")),
        ("rollout: {type: Recreate}", ""),
        (&ports(""), &ports("{name: udp, port: 54, protocol: UDP}")),
        (&ports(UDP), &format!("{}, replicas: 2", ports(UDP))),
        ("replicas: 1", SCALED),
        ("replicas: 6", ""),
        (SCALED, "replicas: 6"),
        ("components: {a: {}}", "components: {a: {}, b: {kind: StatefulSet}}"),
    ];
    for (old, new) in table {
        assert_eq!(warnings(old, new), "", "from {old} to {new}");
    }
}

#[test]
fn the_warning_points_at_the_workloads_field() {
    let mut package = Package::rendered("image: app:1\nstorage:\n  data: {mountPath: /data, size: 2Gi}");
    package.replace("Workload", "2Gi", "1Gi");
    assert_eq!(package.render().findings(), ["warning immutable-change spec.storage.data.size"]);
}

#[test]
fn an_edit_that_is_undone_is_no_update() {
    let mut package = Package::rendered("image: app:1\nport: 80");
    package.set("Service", "spec clusterIP", "None");
    assert_eq!(package.render().findings(), ["error edit-refused spec.clusterIP"]);
}
