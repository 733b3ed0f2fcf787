//! `bare`, and the fields that say what existing objects have.

use super::{each_finds, expand, expand_all, named, other, pod, yaml};

const BARE: &str = "bare: true, selector: {app: web}";

#[test]
fn each_kind_of_label_reaches_its_own_objects() {
    let run =
        expand(&format!("{BARE}, port: 80, labels: {{a: x}}, objectLabels: {{b: x}}, controllerLabels: {{c: x}}"));
    assert_eq!(run.names(), ["Workload/web", "Deployment/web", "Service/web"]);
    assert_eq!(run.item("Deployment")["metadata"]["labels"], yaml("{a: x, b: x, c: x}"));
    assert_eq!(run.item("Service")["metadata"]["labels"], yaml("{a: x, b: x}"));
    assert_eq!(run.item("Deployment")["spec"]["template"]["metadata"]["labels"], yaml("{app: web, a: x}"));
    let run = expand(&format!("{BARE}, selectorOnObjects: true, serviceAccount: {{}}"));
    assert_eq!(run.item("ServiceAccount")["metadata"]["labels"], yaml("{app: web}"));
}

#[test]
fn bindings_have_the_names_that_are_written() {
    let rules = "[{apiGroups: [''], resources: [pods], verbs: [get]}]";
    let account = format!(
        "serviceAccount: {{clusterRules: {rules}, clusterBindingName: reads, bindings: {{views: ClusterRole/view}}, \
         clusterBindings: {{delegates: 'system:auth-delegator'}}, roleAnnotations: {{a: b}}}}"
    );
    let run = expand_all(&[other("name: web, namespace: ops", &account)]);
    assert_eq!(named(&run, "ClusterRoleBinding/reads")["roleRef"]["name"], "ops:web");
    assert_eq!(named(&run, "ClusterRoleBinding/delegates")["roleRef"]["name"], "system:auth-delegator");
    assert_eq!(named(&run, "RoleBinding/views")["roleRef"]["kind"], "ClusterRole");
    assert_eq!(run.item("ClusterRole")["metadata"]["annotations"]["a"], "b");
}

#[test]
fn a_short_source_gives_kubernetes_own() {
    let run =
        expand("env: {A: {secret: db/password, optional: true}, B: {configMap: web/b.txt}, C: {field: metadata.name}}");
    let expected = "[{name: A, valueFrom: {secretKeyRef: {name: db, key: password, optional: true}}},
        {name: B, valueFrom: {configMapKeyRef: {name: web, key: b.txt}}},
        {name: C, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]";
    assert_eq!(pod(&run.item("Deployment"))["containers"][0]["env"], yaml(expected));
}

#[test]
fn security_takes_whole_contexts() {
    let run = expand("security: {fsGroup: 1, pod: {supplementalGroups: [2]}, container: {privileged: false}}");
    let deployment = run.item("Deployment");
    assert_eq!(pod(&deployment)["securityContext"], yaml("{fsGroup: 1, supplementalGroups: [2]}"));
    assert_eq!(pod(&deployment)["containers"][0]["securityContext"], yaml("{privileged: false}"));
}

#[test]
fn a_fault_in_these_fields_is_reported_once() {
    each_finds(&[
        ("name: shop", "error unknown-field spec.name"),
        ("selectorOnObjects: false", "error conflicting-fields spec.selectorOnObjects"),
        ("env: {A: {secret: hunter2}}", "error invalid-value spec.env.A.secret"),
        ("env: {A: {secret: a/b, secretKeyRef: {name: a, key: b}}}", "error conflicting-fields spec.env.A.secret"),
        ("env: {A: {field: metadata.name, optional: true}}", "error conflicting-fields spec.env.A.optional"),
        ("env: {A: {field: metadata.nme}}", "error invalid-value spec.env.A.field"),
        ("security: {runAsUser: 1, pod: {runAsUser: 2}}", "error conflicting-fields spec.security.pod.runAsUser"),
        ("port: 80, metrics: {endpoint: {path: /a}}", "error conflicting-fields spec.metrics.endpoint.path"),
        ("serviceAccount: {bindingName: a}", "error conflicting-fields spec.serviceAccount.bindingName"),
        ("serviceAccount: {bindings: {a: Role/b}}", "error invalid-value spec.serviceAccount.bindings.a"),
    ]);
}

#[test]
fn a_probe_on_an_undeclared_number_is_no_finding() {
    let probe = "probes: {liveness: {tcpSocket: {port: 9001}}}";
    assert_eq!(expand(&format!("bare: true, selector: {{app: web}}, {probe}")).findings(), [""; 0]);
    super::each_finds(&[(probe, "warning undeclared-port spec.probes.liveness.tcpSocket.port")]);
}
