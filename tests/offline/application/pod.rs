use super::{each_finds, expand, pod, yaml};
use crate::support::{HEADER, binary, run};

#[test]
fn an_entry_of_a_map_goes_after_those_that_it_names() {
    for (fields, order) in [
        ("env: {URL: $(HOST), X: x, HOST: {value: db}, Y: y}", "X HOST URL Y"),
        ("env: {A: $(B), B: $(C), C: c}", "C B A"),
        ("env: {A: $$(B), B: b}", "A B"),
        ("env: {URL: $(HOST)}, components: {a: {env: {HOST: db}}}", "HOST URL"),
        ("env: {A: a, B: b}, components: {a: {env: {A: {$patch: delete}}}}", "B"),
    ] {
        let deployment = expand(fields).item("Deployment");
        let env = pod(&deployment)["containers"][0]["env"].as_sequence().unwrap();
        assert_eq!(env.iter().map(|entry| entry["name"].as_str().unwrap()).collect::<Vec<_>>().join(" "), order);
    }
    each_finds(&[
        ("env: {PATH: '$(PATH):/opt'}", "warning self-extending-variable spec.env.PATH"),
        ("env: {X: $(A), A: $(B), B: $(A)}", "error env-order spec.env.B"),
        ("env: {A: {value: a, secretKeyRef: {name: s, key: k}}}", "error conflicting-fields spec.env.A"),
    ]);
}

#[test]
fn a_name_that_only_a_service_takes_is_referred_to_by_number() {
    for name in ["http-inference-server", "'5432'"] {
        let run = expand(&format!(
            "port: {{name: {name}, port: 80, targetPort: 8080}}, expose: {{ingress: {{host: a.example.com}}}}"
        ));
        assert_eq!(run.item("Service")["spec"]["ports"][0]["name"], yaml(name));
        let deployment = run.item("Deployment");
        let container = &pod(&deployment)["containers"][0];
        assert_eq!(container["ports"], yaml("[{containerPort: 8080}]"));
        assert_eq!(container["readinessProbe"], yaml("{tcpSocket: {port: 8080}}"));
        assert_eq!(
            run.item("Ingress")["spec"]["rules"][0]["http"]["paths"][0]["backend"]["service"]["port"],
            yaml("{number: 80}")
        );
    }
}

#[test]
fn a_port_may_belong_to_a_sidecar() {
    let proxy =
        |ports| format!("podTemplate: {{spec: {{containers: [{{name: proxy, image: 'proxy:1', ports: {ports}}}]}}}}");
    for (port, declared, target, proxys) in [
        ("{name: api, port: 80, container: proxy}", "[]", "80", "[{name: api, containerPort: 80}]"),
        (
            "{port: 80, targetPort: http}",
            "[{name: http, containerPort: 81}]",
            "http",
            "[{name: http, containerPort: 81}]",
        ),
    ] {
        let run = expand(&format!("port: {port}, {}", proxy(declared)));
        assert_eq!(run.item("Service")["spec"]["ports"][0]["targetPort"], yaml(target));
        let deployment = run.item("Deployment");
        let containers = &pod(&deployment)["containers"];
        assert_eq!((containers[0].get("ports"), &containers[1]["ports"]), (None, &yaml(proxys)));
        assert_eq!(containers[0]["readinessProbe"]["tcpSocket"]["port"], yaml(proxys)[0]["containerPort"]);
    }
    each_finds(&[
        ("port: {port: 80, container: proxy}", "error unknown-reference spec.port.container"),
        ("port: {port: 80, targetPort: http}", "error unknown-port spec.port.targetPort"),
    ]);
}

#[test]
fn a_pod_template_adds_udp_beside_tcp() {
    let run = expand(
        "port: 53, podTemplate: {spec: {containers: [{name: main, ports: [{containerPort: 53, protocol: UDP}]}]}}",
    );
    let ports = yaml("[{name: api, containerPort: 53}, {containerPort: 53, protocol: UDP}]");
    assert_eq!(pod(&run.item("Deployment"))["containers"][0]["ports"], ports);
}

#[test]
fn a_key_called_name_stays_where_it_is_in_a_users_map() {
    let run = expand("podTemplate: {spec: {nodeSelector: {zone: a, name: b}}}");
    assert!(run.stdout.contains("zone: a\n          name: b\n"), "{}", run.stdout);
}

#[test]
fn what_the_server_takes_is_no_error() {
    expand(
        "port: 80, expose: {ingress: {className: a, host: a.example.com, annotations: {kubernetes.io/ingress.class: a}}}",
    );
    expand("serviceAccount: 'off'");
    each_finds(&[
        (
            "expose: {service: {type: NodePort, port: {port: 80, nodePort: 49000}}}",
            "warning node-port-range spec.expose.service.port.nodePort",
        ),
        ("serviceAccount: off", "error wrong-type spec.serviceAccount"),
    ]);
}

#[test]
fn an_object_that_no_server_stores_is_an_error() {
    let args = |kibibytes| format!("args: [{}]", vec!["a".repeat(1024); kibibytes].join(", "));
    each_finds(&[(&args(1600), "error too-large spec")]);
    expand(&args(1400));
}

#[test]
fn a_date_that_kustomize_has_rewritten_is_refused() {
    let findings = |annotation: &str, value: &str| {
        let workload = format!(
            "{{apiVersion: fn.kpt.dev/v1alpha1, kind: Workload, metadata: {{name: web, annotations: \
             {{config.kubernetes.io/local-config: 'true', {annotation}}}}}, spec: {{image: 'a:1', env: {{SINCE: '{value}'}}}}}}"
        );
        run(binary().write_stdin(format!("{HEADER}items:\n- {workload}\n"))).findings()
    };
    let kustomize = "kustomize.config.k8s.io/id: a";
    assert_eq!(findings(kustomize, "2024-01-02T00:00:00Z"), ["error unquoted-date spec.env.SINCE"]);
    for near_miss in ["2024-01-02", "2024-01-02T00:00:00+00:00", "2024-01-02T10:00:00Z", "on 2024-01-02T00:00:00Z"] {
        assert_eq!(findings(kustomize, near_miss), [""; 0]);
    }
    assert_eq!(findings("a: b", "2024-01-02T00:00:00Z"), [""; 0]);
}
