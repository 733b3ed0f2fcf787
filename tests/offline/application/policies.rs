use serde_yaml::Value;

use super::{each_finds, expand, expand_all, named, other, web, yaml};
use crate::support::{function, resource_list};

fn pods_of(workload: &str, component: &str) -> String {
    let component =
        if component.is_empty() { String::new() } else { format!(", app.kubernetes.io/component: {component}") };
    format!(
        "podSelector: {{matchLabels: {{app.kubernetes.io/name: {workload}, app.kubernetes.io/instance: {workload}{component}}}}}"
    )
}

#[test]
fn selectors_and_the_containers_ports_are_derived() {
    let run = expand(
        "components: {api: {networkPolicy: {allowTo: [db]}}, db: {port: {port: 5432, targetPort: 6432}, networkPolicy: {allowFrom: [api]}}}",
    );
    let ports = "ports: [{port: 6432, protocol: TCP}]";
    let dns = &named(&run, "NetworkPolicy/web-api")["spec"]["egress"][0];
    assert_eq!(dns["ports"], yaml("[{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]"));
    assert_eq!(dns["to"][0], yaml("{namespaceSelector: {}}"));
    let blocks = dns["to"].as_sequence().unwrap().iter().filter_map(|peer| peer["ipBlock"]["cidr"].as_str());
    assert!(blocks.clone().any(|it| it == "169.254.0.0/16") && blocks.clone().all(|it| !it.ends_with("/0")));
    let dns = serde_json::to_string(dns).unwrap();
    let (api, db) = (pods_of("web", "api"), pods_of("web", "db"));
    let egress = format!("{{{api}, policyTypes: [Egress], egress: [{dns}, {{to: [{{{db}}}], {ports}}}]}}");
    assert_eq!(named(&run, "NetworkPolicy/web-api")["spec"], yaml(&egress));
    let ingress = format!("{{{db}, policyTypes: [Ingress], ingress: [{{from: [{{{api}}}], {ports}}}]}}");
    assert_eq!(named(&run, "NetworkPolicy/web-db")["spec"], yaml(&ingress));
}

#[test]
fn an_empty_list_closes_and_so_does_one_of_components_that_are_off() {
    let closed = |directions| yaml(&format!("{{{}, policyTypes: {directions}}}", pods_of("web", "a")));
    let spec = |policy| {
        expand(&format!("components: {{a: {{networkPolicy: {policy}}}, b: {{enabled: false}}}}")).item("NetworkPolicy")
            ["spec"]
            .clone()
    };
    assert_eq!(spec("{allowFrom: [], allowTo: []}"), closed("[Ingress, Egress]"));
    assert_eq!(spec("{allowFrom: [b]}"), closed("[Ingress]"));
}

#[test]
fn a_name_may_be_another_workload_or_one_of_its_components() {
    let caller = |name: &str, others: &[String]| -> Value {
        let items =
            [&[other("name: web, namespace: prod", &format!("networkPolicy: {{allowFrom: [{name}]}}"))], others]
                .concat();
        expand_all(&items).item("NetworkPolicy")["spec"]["ingress"][0]["from"][0].clone()
    };
    let same = |workload, component| yaml(&format!("{{{}}}", pods_of(workload, component)));
    assert_eq!(caller("web", &[]), same("web", ""));
    assert_eq!(caller("api/b", &[other("name: api", "components: {a: {}, b: {kind: Job}}")]), same("api", "b"));
    let namesakes = ["dev", "prod"].map(|namespace| other(&format!("name: api, namespace: {namespace}"), ""));
    assert_eq!(caller("api", &namesakes), same("api", ""));
    assert_eq!(
        caller("api", &namesakes[..1])["namespaceSelector"],
        yaml("{matchLabels: {kubernetes.io/metadata.name: dev}}")
    );
}

#[test]
fn a_name_that_means_nothing_or_two_things_is_an_error_with_the_candidates() {
    for (name, others, candidates) in [
        ("dbb", vec![], "did you mean `db`?"),
        ("api/c", vec![other("name: api", "components: {a: {}, b: {}}")], "`api/a`"),
        ("api", vec![other("name: api", "components: {a: {}, b: {}}")], "`api/a` or `api/b`"),
        ("db", vec![other("name: db", "")], "`db` or `web/db`"),
        ("api", vec![other("name: api, namespace: a", ""), other("name: api, namespace: b", "")], "b/api"),
    ] {
        let asker = web(&format!("components: {{db: {{}}, a: {{networkPolicy: {{allowTo: [{name}]}}}}}}"));
        let run = function(&resource_list(&[vec![asker], others].concat()));
        assert_eq!(run.findings(), ["error unknown-reference spec.components.a.networkPolicy.allowTo[0]"]);
        assert!(run.stderr.contains(candidates), "{}", run.stderr);
    }
}

#[test]
fn an_entry_never_opens_more_than_it_says() {
    let run = expand("networkPolicy: {allowTo: [{namespaceSelector: {}}, {ports: [{port: 443}]}]}");
    let egress = &run.item("NetworkPolicy")["spec"]["egress"];
    assert_eq!([&egress[1], &egress[2]], [&yaml("{to: [{namespaceSelector: {}}]}"), &yaml("{ports: [{port: 443}]}")]);
    each_finds(&[
        ("networkPolicy: {}", "error missing-field spec.networkPolicy"),
        ("networkPolicy: {allowTo: [{}]}", "error missing-field spec.networkPolicy.allowTo[0]"),
        ("networkPolicy: {allowTo: [{ports: []}]}", "error missing-field spec.networkPolicy.allowTo[0]"),
        (
            "networkPolicy: {allowFrom: [{podSelector: {}, ports: [{port: 1}]}]}",
            "error conflicting-fields spec.networkPolicy.allowFrom[0].ports",
        ),
        (
            "networkPolicy: {allowTo: [{ipBlock: {cidr: 192.0.2.1}}]}",
            "error invalid-value spec.networkPolicy.allowTo[0].ipBlock.cidr",
        ),
    ]);
}
