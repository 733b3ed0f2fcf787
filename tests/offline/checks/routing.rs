use super::case::{Case, assert_says, package, web};

const INGRESS: &str = "networking.k8s.io/v1 Ingress";
const ROUTE: &str = "gateway.networking.k8s.io/v1 HTTPRoute";

fn node_port(port: u32) -> String {
    format!("expose: {{service: {{type: NodePort, port: {{port: 80, nodePort: {port}}}}}}}")
}

#[test]
fn one_node_port_twice() {
    let (rule, field) = ("shared-node-port", "spec.expose.service.port.nodePort");
    let case = package().workload("dev/web", &node_port(30080)).workload("prod/search", &node_port(30080));
    let [message, _] = case.warns(rule, [field, &format!("search {field}")]);
    assert_says(&message, &["Service search of Workload prod/search (in prod/search.yaml)", "30080"]);
    web(&node_port(30080))
        .with("Service", "mine", "spec: {ports: [{nodePort: 30080, protocol: UDP}]}")
        .warns(rule, [field]);

    web(&node_port(30080)).workload("search", &node_port(30081)).is_quiet();
    web("expose: {service: {type: NodePort, ports: [{name: api, port: 53, nodePort: 30053}, {name: udp, port: 53, protocol: UDP, nodePort: 30053}]}}").is_quiet();
    // What a Workload generated under its former name is pruned in this run.
    web(&node_port(30080))
        .annotated("Service", "old", "fn.kpt.dev/workload: old", "spec: {ports: [{nodePort: 30080}]}")
        .is_quiet();
}

fn two(kind: &str, ours: &str, theirs: &str) -> Case {
    let exposed = |fields| format!("port: 80, expose: {{{kind}: {{{fields}}}}}");
    web(&exposed(ours)).workload("other", &exposed(theirs))
}

#[test]
fn one_host_and_path_in_two_ingresses() {
    let (rule, ours) = ("shared-route", "className: nginx, host: a.example.com, path: /api");
    let fields = ["spec.expose.ingress.path", "other spec.expose.ingress.paths[1]"];
    let [message, _] =
        two("ingress", ours, "className: nginx, hosts: [b.example.com, a.example.com], paths: [/, /api/]")
            .warns(rule, fields);
    assert_says(&message, &["Ingress other of Workload other (in other.yaml)", "`a.example.com/api`"]);
    let rules =
        "spec: {rules: [{host: a.example.com, http: {paths: [{path: /api, pathType: ImplementationSpecific}]}}]}";
    web(&format!("port: 80, expose: {{ingress: {{{ours}}}}}"))
        .annotated(INGRESS, "mine", "kubernetes.io/ingress.class: nginx", rules)
        .warns(rule, [fields[0]]);

    for theirs in [
        "className: internal, host: a.example.com, path: /api",
        "className: nginx, host: b.example.com, path: /api",
        "className: nginx, host: '*.example.com', path: /api",
        "className: nginx, host: a.example.com, path: /api/v2",
        "className: nginx, host: a.example.com, path: {path: /api, pathType: Exact}",
        "className: nginx, host: a.example.com, path: /api, annotations: {nginx.ingress.kubernetes.io/canary: 'true'}",
    ] {
        two("ingress", ours, theirs).is_quiet();
    }
    two("ingress", "className: alb", "className: alb").is_quiet();
}

#[test]
fn one_host_and_path_in_two_routes() {
    let (rule, ours) = ("shared-route", "gateway: infra/public, sectionName: https, host: a.example.com");
    for theirs in [ours, "gateway: infra/public, host: a.example.com"] {
        two("route", ours, theirs).warns(rule, ["spec.expose.route", "other spec.expose.route"]);
    }
    let beside = |rule: &str| {
        let body = format!(
            "spec: {{parentRefs: [{{name: public, namespace: infra}}], hostnames: [a.example.com], rules: [{rule}]}}"
        );
        web(&format!("port: 80, expose: {{route: {{{ours}}}}}")).with(ROUTE, "mine", &body)
    };
    beside("{backendRefs: []}").warns(rule, ["spec.expose.route"]);

    beside("{matches: [{path: {value: /}, headers: [{name: canary, value: a}]}]}").is_quiet();
    for theirs in [
        "gateway: infra/public, sectionName: http",
        "gateway: edge/public",
        "gateway: infra/private",
        "gateway: infra/public, path: /b",
    ] {
        two("route", ours, &format!("{theirs}, host: a.example.com")).is_quiet();
    }
}

#[test]
fn a_pattern_in_a_routes_path() {
    let route =
        |path: &str| web(&format!("port: 80, expose: {{route: {{gateway: g, host: a.example.com, path: '{path}'}}}}"));
    for path in ["/*", "/api/(.*)", "/files/.+", "/users/:id", "/end$"] {
        route(path).warns("route-path-pattern", ["spec.expose.route.path"]);
    }
    for path in ["/", "/.well-known", "/odata/$metadata", "/items(1)", "/v1/jobs:run", "/c++"] {
        route(path).is_quiet();
    }
}

#[test]
fn a_scrape_that_fails() {
    let metrics = |fields: &str| web(&format!("port: 80, metrics: {{{fields}}}"));
    metrics("path: '/stats?format=prometheus'").warns("metrics-path-query", ["spec.metrics.path"]);
    web("port: 80, metrics: {}, patches: {ServiceMonitor: {spec: {endpoints: [{port: api, path: '/m?a'}]}}}")
        .warns("metrics-path-query", ["spec.patches.ServiceMonitor.spec.endpoints[0].path"]);
    for timeout in ["31s", "5m", "30s1ms"] {
        metrics(&format!("scrapeTimeout: {timeout}")).warns("long-scrape-timeout", ["spec.metrics.scrapeTimeout"]);
    }
    for fields in
        ["path: /stats/prometheus", "scrapeTimeout: 30s", "scrapeTimeout: 500ms", "scrapeTimeout: 1m, interval: 2m"]
    {
        metrics(fields).is_quiet();
    }
}

fn leading_to(case: Case, name: &str, service: &str, port: &str) -> Case {
    case.with(
        INGRESS,
        name,
        &format!("spec: {{defaultBackend: {{service: {{name: {service}, port: {{name: {port}}}}}}}}}"),
    )
}

#[test]
fn a_backend_port_that_the_service_lacks() {
    let (rule, field) = ("unknown-backend-port", "mine spec.defaultBackend.service.port.name");
    let [message] = leading_to(web("port: 80"), "prod/mine", "web", "http").warns(rule, [field]);
    assert_says(&message, &["Workload web (in web.yaml)", "`api` or `80`"]);

    leading_to(web("port: 80"), "mine", "web", "api").is_quiet();
    leading_to(web("port: 80"), "mine", "web", "use-annotation").is_quiet();
    leading_to(package().workload("dev/web", "port: 80"), "prod/mine", "web", "http").is_quiet();
}

#[test]
fn a_backend_is_known_by_the_name_that_a_later_function_gave_it() {
    let renamed = || {
        let marks = "fn.kpt.dev/workload: dev/web, fn.kpt.dev/generated-name: web";
        package().workload("dev/web", "port: 80").annotated("Service", "prod/shop-web", marks, "")
    };
    leading_to(renamed(), "prod/mine", "shop-web", "http")
        .warns("unknown-backend-port", ["mine spec.defaultBackend.service.port.name"]);
    leading_to(renamed(), "prod/mine", "shop-web", "api").is_quiet();
}
