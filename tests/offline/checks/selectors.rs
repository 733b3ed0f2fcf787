use super::case::{Case, assert_says, package, web};

const RULE: &str = "shared-selector";

#[test]
fn a_selector_that_takes_another_workloads_pods() {
    let wiki = "port: 80, disruptionBudget: {maxUnavailable: 1}, selector: {app: wiki}";
    let [message, _] = web(wiki).workload("sandbox", wiki).warns(RULE, ["spec.selector", "sandbox spec.selector"]);
    assert_says(&message, &["Deployment sandbox of Workload sandbox (in sandbox.yaml)"]);
    for other in [
        "selector: {app: wiki, track: canary}",
        "kind: StatefulSet, labels: {app: wiki}",
        "kind: Job, labels: {app: wiki}",
        "components: {a: {schedule: '@daily', labels: {app: wiki}}}",
    ] {
        web(wiki).workload("prod/other", other).warns(RULE, ["spec.selector"]);
    }
    web("kind: DaemonSet, selector: {app.kubernetes.io/name: other}")
        .workload("other", "")
        .warns(RULE, ["spec.selector"]);
}

#[test]
fn selectors_that_keep_apart() {
    web("selector: {app: wiki, track: a}").workload("other", "selector: {app: wiki, track: b}").is_quiet();
    package().workload("dev/a", "selector: {app: wiki}").workload("prod/b", "selector: {app: wiki}").is_quiet();
    web("kind: Job, port: 80").is_quiet();
    web("port: 80").workload("prod/web", "port: 80").is_quiet();
    web("port: 80, labels: {team: a}").workload("other", "labels: {team: a}").is_quiet();
    web("components: {a: {port: 80, disruptionBudget: {maxUnavailable: 1}}, b: {port: 80}, c: {kind: Job}}").is_quiet();
}

fn widened(other: &str) -> Case {
    let patch = "patches: {Service: {spec: {selector: {track: {$patch: delete}}}}}";
    web(&format!("port: 80, selector: {{app: wiki, track: stable}}, {patch}"))
        .workload("other", &format!("labels: {{app: wiki}}, {other}"))
}

#[test]
fn a_service_over_several_controllers_is_fine_if_all_serve_its_ports() {
    widened("port: 80").is_quiet();
    for other in ["port: 81", "kind: Job"] {
        let [message] = widened(other).warns(RULE, ["spec.patches.Service.spec.selector"]);
        assert_says(&message, &["Service web"]);
    }
}

#[test]
fn a_service_or_budget_that_takes_the_pods_of_the_users_job() {
    let beside = |fields: &str, kind: &str, app: &str| {
        let body = format!("spec: {{template: {{metadata: {{labels: {{app: {app}}}}}, spec: {{}}}}}}");
        web(&format!("selector: {{app: wiki}}, {fields}")).with(kind, "migrate", &body)
    };
    for (fields, field) in
        [("port: 80", "spec.selector"), ("disruptionBudget: {maxUnavailable: 1}", "spec.disruptionBudget")]
    {
        let [message] = beside(fields, "batch/v1 Job", "wiki").warns(RULE, [field]);
        assert_says(&message, &["Job migrate (in migrate.yaml)"]);
    }
    beside("", "batch/v1 Job", "wiki").is_quiet();
    beside("port: 80", "batch/v1 Job", "migrate").is_quiet();
    beside("port: 80", "apps/v1 Deployment", "wiki").is_quiet();
}

fn scaled(case: Case, name: &str, target: &str) -> Case {
    let metric = "{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 1}}}";
    let spec = format!("spec: {{scaleTargetRef: {{{target}}}, metrics: [{metric}]}}");
    case.with("autoscaling/v2 HorizontalPodAutoscaler", name, &spec)
}

#[test]
fn an_autoscaler_beside_another_or_beside_replicas() {
    let (rule, target) = ("competing-autoscaler", "apiVersion: apps/v1, kind: Deployment, name: web");
    let autoscaling = "resources: {requests: {cpu: 1}}, autoscaling: {maxReplicas: 4}";
    for name in ["queue", "prod/queue"] {
        let [message] = scaled(web(autoscaling), name, target).warns(rule, ["spec.autoscaling"]);
        assert_says(&message, &["queue.yaml"]);
    }
    scaled(web("kind: StatefulSet, replicas: 2"), "queue", "kind: StatefulSet, name: web")
        .warns(rule, ["spec.replicas"]);
    web("replicas: 2")
        .with("keda.sh/v1alpha1 ScaledObject", "queue", "spec: {scaleTargetRef: {name: web}}")
        .warns(rule, ["spec.replicas"]);
    let [message] = scaled(scaled(web(""), "a", target), "b", target).warns(rule, ["spec"]);
    assert_says(&message, &["a.yaml", "b.yaml"]);

    web(autoscaling).is_quiet();
    scaled(web(""), "queue", target).is_quiet();
    scaled(scaled(web(""), "dev/a", target), "prod/b", target).is_quiet();
    scaled(package().workload("dev/web", "replicas: 2"), "prod/queue", target).is_quiet();
    scaled(web("replicas: 2"), "queue", "kind: StatefulSet, name: web")
        .warns("idle-autoscaler", ["queue spec.scaleTargetRef"]);
    for other in ["kind: Deployment, name: api", "apiVersion: example.com/v1, kind: Deployment, name: web"] {
        scaled(web("replicas: 2"), "queue", other).is_quiet();
    }
}
