use super::{Normal, Pair, Shape, changes, is_unchanged, pair};
use crate::yaml::{Node, Span, limits, reread};

fn node(text: &str) -> Node {
    reread(text, Span::new(0, text.len()), &mut { limits::ALIASES }).expect(text).root
}

fn normal(text: &str) -> Normal {
    Normal::from_owned(node(text), |key| key.starts_with("host/"))
}

/// The paths that differ, after checking that equality agrees with them.
fn paths(left: &str, right: &str) -> Vec<String> {
    let (left, right) = (normal(left), normal(right));
    let paths: Vec<_> = changes(&left, &right).iter().map(|change| change.field()).collect();
    assert_eq!(left == right, paths.is_empty());
    paths
}

fn object(kind: &str, spec: &str) -> String {
    let (api_version, spec) = match kind {
        "container" => return object("pod", &format!("containers: [{{{spec}}}]")),
        "pod" => return object("Deployment", &format!("template: {{spec: {{{spec}}}}}")),
        "Service" => ("v1", spec),
        "Job" | "CronJob" => ("batch/v1", spec),
        "NetworkPolicy" => ("networking.k8s.io/v1", spec),
        "PodDisruptionBudget" => ("policy/v1", spec),
        "Widget" => ("example.com/v1", spec),
        _ => ("apps/v1", spec),
    };
    format!("{{apiVersion: {api_version}, kind: {kind}, spec: {{{spec}}}}}")
}

#[test]
fn spellings_and_defaults_do_not_count() {
    for (kind, left, right) in [
        ("container", "image: a, name: b", "name: 'b', image: \"a\""),
        (
            "container",
            "resources: {limits: {cpu: 0.5, memory: 1024Mi}}",
            "resources: {limits: {cpu: 500m, memory: 1Gi}}",
        ),
        ("container", "resources: {limits: {cpu: 1}, requests: {}}", "resources: {limits: {cpu: '1'}}"),
        ("container", "resources: {}, env: [], args: null, tty: no", ""),
        ("container", "image: 'host:5000/a', imagePullPolicy: Always", "image: 'host:5000/a'"),
        ("container", "image: a@sha256:0, imagePullPolicy: IfNotPresent", "image: a@sha256:0"),
        ("pod", "volumes: [{name: a, secret: {defaultMode: 0644}}]", "volumes: [{name: a, secret: {}}]"),
        ("pod", "volumes: [{name: a, emptyDir: null}]", "volumes: [{name: a, emptyDir: {}}]"),
        ("pod", "serviceAccount: a, securityContext: {}", "serviceAccountName: a"),
        ("Deployment", "replicas: 1, strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%}}", ""),
        ("StatefulSet", "updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}", ""),
        ("Job", "completions: 1, parallelism: 1, backoffLimit: 6", ""),
        ("Service", "type: ClusterIP, ports: [{port: 80, targetPort: 80, protocol: TCP}]", "ports: [{port: 80}]"),
        ("NetworkPolicy", "egress: [{}], policyTypes: [Ingress, Egress]", "egress: [{}]"),
    ] {
        assert_eq!(paths(&object(kind, left), &object(kind, right)), [""; 0], "{left}");
    }
}

#[test]
fn near_misses_count() {
    for (kind, left, right) in [
        ("container", "args: [a, b]", "args: [b, a]"),
        ("container", "args: ['1']", "args: [1]"),
        ("container", "env: [{name: A, value: 1000m}]", "env: [{name: A, value: '1'}]"),
        ("container", "resources: {limits: {memory: 1G}}", "resources: {limits: {memory: 1Gi}}"),
        ("container", "image: 'a:1', imagePullPolicy: Always", "image: 'a:1'"),
        ("container", "securityContext: {}", ""),
        ("pod", "affinity: {}", ""),
        ("pod", "enableServiceLinks: true", ""),
        ("pod", "nodeSelector: {a: null}", ""),
        ("pod", "volumes: [{name: a, secret: {defaultMode: 644}}]", "volumes: [{name: a, secret: {}}]"),
        ("StatefulSet", "updateStrategy: {type: RollingUpdate}", ""),
        ("Job", "parallelism: 1", ""),
        ("Job", "completions: 1, parallelism: 2", "parallelism: 2"),
        ("CronJob", "jobTemplate: {spec: {backoffLimit: 6}}", "jobTemplate: {spec: {}}"),
        ("Service", "clusterIP: None", ""),
        ("Service", "ports: [{port: 80, targetPort: '80'}]", "ports: [{port: 80}]"),
        ("NetworkPolicy", "egress: [{}]", "egress: []"),
        ("NetworkPolicy", "egress: [], policyTypes: [Ingress, Egress]", ""),
        ("NetworkPolicy", "ingress: [{from: [{podSelector: {}}]}]", "ingress: [{from: [{}]}]"),
        ("PodDisruptionBudget", "selector: {}", ""),
        ("Widget", "parts: []", ""),
    ] {
        assert_ne!(paths(&object(kind, left), &object(kind, right)), [""; 0], "{left}");
    }
}

#[test]
fn each_difference_has_its_path() {
    let left = object("container", "image: a, args: [a, c, d], tty: true");
    let right = object("container", "image: b, args: [a, b, c, d], command: [x]");
    let expected = ["args", "command", "image", "tty"].map(|field| format!("spec.template.spec.containers[0].{field}"));
    assert_eq!(paths(&left, &right), expected);
}

#[test]
fn only_the_objects_own_annotations_can_be_ignored() {
    assert_eq!(paths("{metadata: {name: a, annotations: {host/id: '1'}}}", "{metadata: {name: a}}"), [""; 0]);
    let pod = |metadata| object("Deployment", &format!("template: {{{metadata}}}"));
    assert_eq!(
        paths(&pod("metadata: {annotations: {host/id: '1'}}"), &pod("")),
        [r#"spec.template.metadata.annotations["host/id"]"#]
    );
}

#[test]
fn entries_pair_by_their_merge_key() {
    let with = |env| object("container", &format!("name: web, env: [{env}]"));
    let written = node(&with("{name: C, value: ''}, {name: B}, {name: D}"));
    let (old, new) = (normal(&with("{name: A}, {name: B}, {name: C, value: c}")), Normal::of(&written, |_| false));
    let found = changes(&old, &new);
    let summary: Vec<_> =
        found.iter().map(|it| (it.named_field_from(5), it.shape, it.written(&written).is_some())).collect();
    let expected = [
        ("env", Shape::Order, true),
        ("env[A]", Shape::Field, false),
        ("env[C].value", Shape::Field, true),
        ("env[D]", Shape::Field, true),
    ];
    assert_eq!(summary, expected.map(|(field, shape, is_written)| (field.to_owned(), shape, is_written)));
}

#[test]
fn objects_that_are_written_alike_need_no_normal_form() {
    let is_same = |old, new| is_unchanged(&node(old), &node(new), |key| key == "seal");
    let old = "{kind: A, metadata: {name: a, annotations: {seal: x, b: c, d: e}}}";
    assert!(is_same(old, "{metadata: {annotations: {d: e, b: 'c'}, name: a}, kind: A}"));
    assert!(!is_same(old, "{kind: A, metadata: {name: a, annotations: {b: c}}}"));
    assert!(!is_same(old, "{kind: A, metadata: {name: a, annotations: {b: c, f: e}}}"));
    assert!(!is_same(old, "{kind: B, metadata: {name: a, annotations: {b: c, d: e}}}"));
}

#[test]
fn entries_that_share_a_key_pair_in_turn() {
    let pairs = pair([("a", 1), ("b", 2), ("a", 3), ("a", 4)], [("c", 5), ("a", 6), ("a", 7)]);
    assert_eq!(pairs, [Pair::Added(5), Pair::Both(1, 6), Pair::Both(3, 7), Pair::Removed(2), Pair::Removed(4)]);
}
