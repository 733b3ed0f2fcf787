use super::case::{Case, assert_says, package, web};

const POLICY: &str = "networking.k8s.io/v1 NetworkPolicy";

fn calling(callee_policy: &str) -> Case {
    web("networkPolicy: {allowTo: [db]}").workload("db", &format!("port: 5432, {callee_policy}")).workload("report", "")
}

#[test]
fn a_caller_that_the_callee_does_not_allow() {
    let (rule, field) = ("blocked-caller", "spec.networkPolicy.allowTo[0]");
    for callers in ["", "report", "{podSelector: {matchLabels: {role: admin}}}"] {
        let [message] = calling(&format!("networkPolicy: {{allowFrom: [{callers}]}}")).warns(rule, [field]);
        assert_says(&message, &["Deployment db of Workload db (in db.yaml)", "allowFrom"]);
    }
    web("components: {job: {kind: Job, networkPolicy: {allowTo: [db]}}, api: {}, db: {port: 1, networkPolicy: {allowFrom: [api]}}}")
        .warns(rule, ["spec.components.job.networkPolicy.allowTo[0]"]);
    package()
        .workload("front/web", "networkPolicy: {allowTo: [db]}")
        .workload("back/db", "port: 1, networkPolicy: {allowFrom: [{podSelector: {}}]}")
        .warns(rule, [field]);
}

#[test]
fn a_caller_that_may_get_in() {
    for callers in [
        "report, web",
        "{podSelector: {}}",
        "{namespaceSelector: {}}",
        "{ipBlock: {cidr: 10.0.0.0/8}}",
        "{podSelector: {matchLabels: {app.kubernetes.io/name: web}}}",
    ] {
        calling(&format!("networkPolicy: {{allowFrom: [{callers}]}}")).is_quiet();
    }
    calling("").is_quiet();
    calling("networkPolicy: {allowTo: []}").is_quiet();
    calling("networkPolicy: {allowFrom: []}").with(POLICY, "open", "spec: {podSelector: {}, ingress: [{}]}").is_quiet();
    package()
        .workload("front/web", "networkPolicy: {allowTo: [db]}")
        .workload("back/db", "port: 1, networkPolicy: {allowFrom: [web]}")
        .is_quiet();
}

const ENTRANCES: [&str; 3] =
    ["expose: {ingress: {host: a.example.com}}", "expose: {route: {gateway: g, host: a.example.com}}", "metrics: {}"];

fn entered(entrance: &str, callers: &str) -> Case {
    web(&format!("port: 80, {entrance}, networkPolicy: {{allowFrom: [{callers}]}}")).workload("report", "")
}

#[test]
fn traffic_from_outside_that_no_entry_lets_in() {
    let (rule, field) = ("blocked-ingress", "spec.networkPolicy.allowFrom");
    for (entrance, outsider) in ENTRANCES.into_iter().zip(["ingress controller", "gateway", "Prometheus"]) {
        for callers in ["", "report"] {
            let [message] = entered(entrance, callers).warns(rule, [field]);
            assert_says(&message, &[outsider]);
        }
    }
    let body = "spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}";
    entered("replicas: 1", "report").with("networking.k8s.io/v1 Ingress", "mine", body).warns(rule, [field]);
}

#[test]
fn traffic_from_outside_that_may_get_in() {
    for entrance in ENTRANCES {
        for callers in [
            "report, {namespaceSelector: {matchLabels: {a: b}}}",
            "{podSelector: {matchLabels: {app: proxy}}}",
            "{ipBlock: {cidr: 10.0.0.0/8}}",
        ] {
            entered(entrance, callers).is_quiet();
        }
        web(&format!("port: 80, {entrance}, networkPolicy: {{allowTo: []}}")).is_quiet();
    }
    entered("replicas: 1", "").is_quiet();
    entered(ENTRANCES[0], "edge").workload("edge", "image: 'traefik:3'").is_quiet();
    entered(ENTRANCES[0], "")
        .with(POLICY, "edge", "spec: {podSelector: {}, ingress: [{from: [{namespaceSelector: {}}]}]}")
        .is_quiet();
}
