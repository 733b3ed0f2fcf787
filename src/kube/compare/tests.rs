use super::Normal;
use crate::yaml::{Span, limits, reread};

fn normal(text: &str) -> Normal {
    let tree = reread(text, Span::new(0, text.len()), &mut { limits::ALIASES }).expect(text);
    Normal::of(&tree.root, |key| key.starts_with("host/"))
}

/// The paths that differ, after checking that equality agrees with them.
fn paths(left: &str, right: &str) -> Vec<String> {
    let (left, right) = (normal(left), normal(right));
    let paths: Vec<_> = left.differences(&right).iter().map(|difference| difference.path()).collect();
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
    let expected =
        ["args[1]", "command", "image", "tty"].map(|field| format!("spec.template.spec.containers[0].{field}"));
    assert_eq!(paths(&left, &right), expected);
}

#[test]
fn only_the_objects_own_annotations_can_be_ignored() {
    assert_eq!(paths("{metadata: {name: a, annotations: {host/id: '1'}}}", "{metadata: {name: a}}"), [""; 0]);
    let pod = |metadata| object("Deployment", &format!("template: {{{metadata}}}"));
    assert_eq!(paths(&pod("metadata: {annotations: {host/id: '1'}}"), &pod("")), ["spec.template.metadata"]);
}
