//! What the checks assume of the API server.

use serde_json::{Value, json};

use crate::cluster::CURRENT;
use crate::tools::{self, entries, text};

/// The path and message of each finding of a rule.
fn findings(rule: &str, items: &[Value]) -> Vec<(String, String)> {
    let list = json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": items});
    let output = tools::yaml(&tools::krm_workload(&[], &list.to_string()).succeeded());
    let of_rule = entries(&output["results"]).iter().filter(|result| result["tags"]["rule"] == rule);
    of_rule.map(|result| (text(&result["field"]["path"]).to_owned(), text(&result["message"]).to_owned())).collect()
}

/// Each built-in resource's name and group, and whether it is namespaced.
fn served() -> Vec<(String, String, bool)> {
    let custom = CURRENT.kubectl("get customresourcedefinitions -o name", "").succeeded();
    let mut served = Vec::new();
    for is_namespaced in [true, false] {
        let names = CURRENT.kubectl(&format!("api-resources -o name --namespaced={is_namespaced}"), "").succeeded();
        for full in names.lines().filter(|full| !custom.contains(&format!("/{full}\n"))) {
            let (name, group) = full.split_once('.').unwrap_or((full, ""));
            served.push((name.to_owned(), group.to_owned(), is_namespaced));
        }
    }
    served
}

#[test]
fn grants_are_judged_by_the_groups_and_scopes_that_the_server_has() {
    let served = served();
    let judged = |group_of: &dyn Fn(&str) -> String| {
        let rule = |(name, group, _): &(String, String, bool)| json!({"apiGroups": [group_of(group)], "resources": [name], "verbs": ["list"]});
        let rules: Vec<_> = served.iter().map(rule).collect();
        let found = findings(
            "grants-nothing",
            &[tools::workload(json!({"image": "app:1", "serviceAccount": {"rules": rules}}))],
        );
        let message_at = |index| {
            found.iter().find(|(path, _)| path.contains(&format!("rules[{index}]"))).map(|found| found.1.clone())
        };
        (0..served.len()).map(message_at).collect::<Vec<_>>()
    };
    let (in_own_group, in_no_group) = (judged(&|group| group.to_owned()), judged(&|_| "none".to_owned()));
    assert!(in_no_group.iter().flatten().count() >= 50);
    for (((name, group, is_namespaced), own), wrong) in served.iter().zip(in_own_group).zip(in_no_group) {
        // A resource that the rule does not know is never reported.
        assert_eq!(own.is_some(), wrong.is_some() && !is_namespaced, "{name}: {own:?}");
        if let Some(message) = wrong.filter(|_| group != "events.k8s.io") {
            let named = if group.is_empty() { "`\"\"`".to_owned() } else { format!("`{group}`") };
            assert!(message.contains(&named), "{message}");
        }
    }
}

#[test]
fn a_node_port_is_taken_in_every_namespace_and_protocol() {
    let exposed = |namespace: &str, protocol: &str| {
        let service = json!({"type": "NodePort", "port": {"port": 53, "nodePort": 32611, "protocol": protocol}});
        let mut workload = tools::workload(json!({"image": "app:1", "expose": {"service": service}}));
        workload["metadata"]["namespace"] = json!(namespace);
        workload
    };
    let workloads = [exposed("node-port-first", "TCP"), exposed("node-port-second", "UDP")];
    assert_eq!(findings("shared-node-port", &workloads).len(), 2);

    let [first, second] = workloads.map(|workload| {
        let service = tools::find(&tools::expand_valid(&workload, CURRENT.version), "Service").clone();
        CURRENT.provide_namespace(&service).unwrap();
        CURRENT.kubectl("create -f -", &service.to_string())
    });
    first.succeeded();
    CURRENT.kubectl("delete service web --namespace node-port-first", "").succeeded();
    assert!(second.stderr.contains("provided port is already allocated"), "{}", second.stderr);
}
