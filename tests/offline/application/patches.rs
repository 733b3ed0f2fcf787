use super::{each_finds, expand, named, pod, web, yaml};
use crate::support::{function, resource_list};

#[test]
fn a_patch_for_one_object_comes_after_that_for_its_kind() {
    let run = expand(
        "port: 80, components: {a: {}, b: {}}, patches: {Service/web-a: {spec: {sessionAffinity: None}}, \
         Service: {spec: {sessionAffinity: ClientIP, ports: [{port: 80, appProtocol: http}]}}}",
    );
    let [a, b] = ["a", "b"].map(|name| named(&run, &format!("Service/web-{name}"))["spec"].clone());
    assert_eq!([&a["sessionAffinity"], &b["sessionAffinity"]], ["None", "ClientIP"]);
    assert_eq!(a["ports"], yaml("[{name: api, port: 80, targetPort: 80, appProtocol: http}]"));
}

#[test]
fn a_custom_kind_replaces_lists_and_keeps_each_scalars_type() {
    let endpoints = "[{port: api, honorLabels: true, relabelings: [{replacement: '1', modulus: 2}]}]";
    let run = expand(&format!(
        "port: 80, metrics: {{}}, patches: {{ServiceMonitor: {{spec: {{sampleLimit: 100, endpoints: {endpoints}}}}}}}"
    ));
    let spec = &run.item("ServiceMonitor")["spec"];
    assert_eq!((&spec["sampleLimit"], &spec["endpoints"]), (&yaml("100"), &yaml(endpoints)));
}

#[test]
fn a_job_is_patched_under_its_plain_name_and_then_hashed() {
    let patched = expand("kind: Job, patches: {Job/web: {spec: {template: {spec: {hostname: 007}}}}}").item("Job");
    assert_eq!(pod(&patched)["hostname"], "007");
    assert_ne!(patched["metadata"]["name"], expand("kind: Job").item("Job")["metadata"]["name"]);
}

#[test]
fn a_missing_target_is_told_what_exists() {
    let run = function(&resource_list(&[web("port: 80, patches: {Service/wbe: {}}")]));
    assert_eq!(run.findings(), ["error unknown-reference spec.patches[\"Service/wbe\"]"]);
    assert!(run.stderr.contains("`Service/web`, `ServiceAccount/web` or `Deployment/web`"), "{}", run.stderr);
}

#[test]
fn a_patch_removes_no_object() {
    let run = function(&resource_list(&[web("port: 80, patches: {Service: {$patch: delete}}")]));
    assert_eq!(run.findings(), ["error conflicting-fields spec.patches.Service.$patch"]);
    assert!(run.stderr.contains("switch off the field that gives it"), "{}", run.stderr);
}

#[test]
fn a_fault_is_reported_inside_the_patch() {
    let at = |rule, path| format!("error {rule} spec.patches.Deployment.{path}");
    for (patch, finding) in [
        ("{kind: StatefulSet}", at("conflicting-fields", "kind")),
        ("{metadata: {name: other}}", at("conflicting-fields", "metadata.name")),
        ("{metadata: {namespace: other}}", at("conflicting-fields", "metadata.namespace")),
        ("{spec: {selector: {matchLabels: {a: b}}}}", at("conflicting-fields", "spec.selector")),
        ("{spec: {selector: null}}", at("conflicting-fields", "spec.selector")),
        ("{spec: {pausd: true}}", at("unknown-field", "spec.pausd")),
        ("{spec: {replicas: -1}}", at("invalid-value", "spec.replicas")),
        ("{spec: {template: {spec: {hostPID: true}}}}", at("pod-security", "spec.template.spec.hostPID")),
        (
            "{metadata: {annotations: {fn.kpt.dev/workload: a}}}",
            at("invalid-value", "metadata.annotations[\"fn.kpt.dev/workload\"]"),
        ),
    ] {
        each_finds(&[(&format!("security: {{profile: restricted}}, patches: {{Deployment: {patch}}}"), &finding)]);
    }
}

#[test]
fn overriding_what_the_workload_sets_is_a_warning() {
    let main = |fields| {
        format!("patches: {{Deployment: {{spec: {{template: {{spec: {{containers: [{{name: main, {fields}}}]}}}}}}}}}}")
    };
    let in_main = "warning patch-override spec.patches.Deployment.spec.template.spec.containers[0]";
    each_finds(&[
        (
            "replicas: 2, patches: {Deployment: {spec: {replicas: 2}}}",
            "warning patch-override spec.patches.Deployment.spec.replicas",
        ),
        (&main("image: 'app:2'"), &format!("{in_main}.image")),
        (&format!("args: [a], {}", main("args: null")), &format!("{in_main}.args")),
    ]);
    expand("patches: {Deployment: {spec: {replicas: 2}}}");
    expand(&format!(
        "containerName: main, port: 80, {}",
        main("readinessProbe: null, ports: [{containerPort: 80, hostPort: 80}]")
    ));
}
