//! Each effect, and its near misses.

use super::{controller, diff, object, outcome};

const CLAIMS: &str = "volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 1Gi}}}}]";
const POLICY: &str = "networking.k8s.io/v1 NetworkPolicy";

/// The outcome of replacing a part of the text.
#[track_caller]
fn changing(text: &str, old: &str, new: &str) -> Vec<String> {
    assert!(text.contains(old), "{old} is not in {text}");
    outcome(text, &text.replace(old, new))
}

fn deployment(pod: &str, container: &str) -> String {
    controller("Deployment", ["", pod, container])
}

#[test]
fn spelling_is_no_change() {
    let old = deployment("", "resources: {limits: {memory: 1Gi, cpu: 1}}");
    for new in [
        deployment("", "resources: {limits: {cpu: 1000m, memory: 1024Mi}}"),
        old.replace("image:", "imagePullPolicy: IfNotPresent, image:"),
        old.replace("selector:", "revisionHistoryLimit: 10, selector:"),
        old.replace("{name: a}", "{name: a, annotations: {fn.kpt.dev/seal: x}}"),
        format!("\u{feff}# a comment\r\n{old}"),
    ] {
        assert_eq!(outcome(&old, &new), [""; 0], "{new}");
    }
    assert_eq!(changing(&old, "1Gi", "1G"), ["update Deployment restart"]);
}

#[test]
fn a_restart_needs_running_pods_that_are_replaced() {
    for (kind, spec, expected) in [
        ("Deployment", "", "update Deployment restart"),
        ("DaemonSet", "", "update DaemonSet restart"),
        ("Deployment", "replicas: 0", "update Deployment"),
        ("Deployment", "paused: true", "update Deployment not-applied"),
        ("StatefulSet", "updateStrategy: {type: OnDelete}", "update StatefulSet not-applied"),
    ] {
        assert_eq!(changing(&controller(kind, [spec, "", ""]), "app:1", "app:2"), [expected]);
    }
    assert_eq!(changing(&controller("Deployment", ["replicas: 2", "", ""]), "s: 2", "s: 3"), ["update Deployment"]);
    let schedule = "{apiVersion: fn.kpt.dev/v1alpha1, kind: Workload, metadata: {name: a}, spec: {image: 'app:1', schedule: '@daily'}}";
    assert_eq!(changing(schedule, "app:1", "app:2"), ["update CronJob"]);
    let job = schedule.replace("schedule: '@daily'", "kind: Job");
    assert_eq!(changing(&job, "app:1", "app:2"), ["update Job restart"]);
}

#[test]
fn a_restart_says_if_all_pods_stop_first() {
    for (kind, spec, stops) in [
        ("Deployment", "strategy: {type: Recreate}", true),
        ("StatefulSet", "", true),
        ("StatefulSet", "replicas: 2", false),
        ("Deployment", "", false),
    ] {
        let old = controller(kind, [spec, "", ""]);
        assert_eq!(diff(&old, &old.replace("app:1", "app:2"), "").stdout.contains("first"), stops, "{old}");
    }
}

#[test]
fn what_cannot_change_is_refused() {
    let class = object(
        "storage.k8s.io/v1 StorageClass",
        "provisioner: p, parameters: {type: ssd}, allowVolumeExpansion: false",
    );
    for (text, old, new, expected) in [
        (controller("StatefulSet", [CLAIMS, "", ""]), "1Gi", "2Gi", "StatefulSet refused"),
        (deployment("", ""), "app: a", "app: b", "Deployment refused"),
        (object("ConfigMap", "immutable: true, data: {k: one}"), "one", "two", "ConfigMap refused"),
        (object("ConfigMap", "immutable: false, data: {k: one}"), "one", "two", "ConfigMap"),
        (object("Secret", "type: Opaque"), "Opaque", "example.com/key", "Secret refused"),
        (object("Service", "spec: {clusterIP: 10.0.0.8, ports: [{port: 80}]}"), "0.8", "0.9", "Service refused"),
        (object("batch/v1 Job", "spec: {completions: 1, parallelism: 1}"), "completions: 1,", "", "Job refused"),
        (class.clone(), "ssd", "hdd", "StorageClass refused"),
        (class, "false", "true", "StorageClass"),
    ] {
        assert_eq!(changing(&text, old, new), [format!("update {expected}")]);
    }
}

#[test]
fn data_is_lost_unless_it_is_marked_to_be_kept() {
    let rest = object("ConfigMap", "");
    let without = |gone: &str| outcome(&format!("{gone}{rest}"), &rest);
    let claim = object("PersistentVolumeClaim", "spec: {}");
    assert_eq!(without(&claim), ["delete PersistentVolumeClaim data-loss"]);
    assert_eq!(without(&object("Namespace", "")), ["delete Namespace data-loss"]);
    assert_eq!(without(&controller("StatefulSet", [CLAIMS, "", ""])), ["delete StatefulSet data-loss"]);
    assert_eq!(without(&controller("StatefulSet", [""; 3])), ["delete StatefulSet"]);
    let kept = claim.replace("{name: a}", "{name: a, annotations: {helm.sh/resource-policy: keep}}");
    assert_eq!(without(&kept), ["delete PersistentVolumeClaim"]);

    let old = deployment("volumes: [{name: v, persistentVolumeClaim: {claimName: old}}]", "");
    let moved = old.replace("old", "a");
    assert_eq!(outcome(&old, &format!("{moved}{claim}"))[0], "update Deployment data-loss restart");
    let restored = claim.replace("spec: {}", "spec: {dataSource: {kind: VolumeSnapshot, name: s}}");
    assert_eq!(outcome(&old, &format!("{moved}{restored}"))[0], "update Deployment restart");
}

#[test]
fn a_value_that_pods_read_at_start_is_not_applied() {
    let volume = "volumes: [{name: v, configMap: {name: a}}]";
    let key = |key| format!("env: [{{name: A, valueFrom: {{configMapKeyRef: {{name: a, key: {key}}}}}}}]");
    for (pod, container, is_stale) in [
        ("", "envFrom: [{configMapRef: {name: a}}]", true),
        ("", &key("k"), true),
        (volume, "volumeMounts: [{name: v, mountPath: /k, subPath: k}]", true),
        ("", &key("other"), false),
        ("", "envFrom: [{secretRef: {name: a}}]", false),
        (volume, "volumeMounts: [{name: v, mountPath: /etc/a}]", false),
    ] {
        let old = object("ConfigMap", "data: {k: one, other: x}") + &deployment(pod, container);
        let expected = if is_stale { "update ConfigMap not-applied" } else { "update ConfigMap" };
        assert_eq!(changing(&old, "one", "two"), [expected], "{container}");
        let restarted = old.replace("one", "two").replace("app:1", "app:2");
        assert_eq!(outcome(&old, &restarted), ["update Deployment restart", "update ConfigMap"]);
    }
    let account = deployment("serviceAccountName: b", "");
    assert_eq!(changing(&account, "serviceAccountName: b", ""), ["update Deployment not-applied"]);
    assert_eq!(changing(&account, "Name: b", "Name: c"), ["update Deployment restart"]);
}

#[test]
fn access_is_named_where_it_widens_and_not_where_it_narrows() {
    let ingress = |more| object("networking.k8s.io/v1 Ingress", &format!("spec: {{{more}}}"));
    let role = |verbs| {
        object(
            "rbac.authorization.k8s.io/v1 Role",
            &format!("rules: [{{apiGroups: [''], resources: [pods], verbs: [{verbs}]}}]"),
        )
    };
    let service = |kind| object("Service", &format!("spec: {{type: {kind}, ports: [{{port: 80}}]}}"));
    let policy = |rule| object(POLICY, &format!("spec: {{podSelector: {{}}, ingress: [{rule}]}}"));
    for (narrow, wide) in [
        (ingress("rules: [{host: a.test}]"), ingress("rules: [{host: a.test}, {host: b.test}]")),
        (ingress("rules: [{host: a.test}], tls: [{hosts: [a.test]}]"), ingress("rules: [{host: a.test}]")),
        (role("get"), role("get, delete")),
        (role("get"), role("'*'")),
        (service("ClusterIP"), service("LoadBalancer")),
        (policy("{from: [{podSelector: {}}]}"), policy("{}")),
        (deployment("", ""), deployment("hostNetwork: true", "")),
    ] {
        assert!(outcome(&narrow, &wide)[0].ends_with(" access"), "{wide}");
        assert!(!outcome(&wide, &narrow)[0].contains("access"), "{narrow}");
    }
}

#[test]
fn a_policy_that_goes_with_its_pods_opens_nothing() {
    let (pods, others) = (deployment("", ""), controller("DaemonSet", [""; 3]).replace("app: a", "app: b"));
    let old = object(POLICY, "spec: {podSelector: {matchLabels: {app: a}}}") + &pods + &others;
    assert_eq!(outcome(&old, &(pods + &others)), ["delete NetworkPolicy access"]);
    assert_eq!(outcome(&old, &others), ["delete Deployment", "delete NetworkPolicy"]);
}

#[test]
fn the_exit_code_follows_fail_on() {
    let old = controller("StatefulSet", [CLAIMS, "", ""]);
    let [refused, restart, scaled] =
        [("1Gi", "2Gi"), ("app:1", "app:2"), ("selector:", "replicas: 2, selector:")].map(|(a, b)| old.replace(a, b));
    for (new, codes) in [(&refused, [1, 0, 1, 1]), (&restart, [0, 0, 1, 1]), (&scaled, [0, 0, 0, 1]), (&old, [0; 4])] {
        let flags = ["", "--fail-on none", "--fail-on any", "--fail-on change"];
        assert_eq!(flags.map(|flag| diff(&old, new, flag).code), codes, "{new}");
    }
    let faulty = "{apiVersion: fn.kpt.dev/v1alpha1, kind: Workload, metadata: {name: a}, spec: {}}";
    assert_eq!([diff(&old, faulty, "--fail-on none").code, diff(faulty, &old, "").code], [1, 0]);
}
