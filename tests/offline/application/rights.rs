use super::{each_finds, expand, expand_all, named, other, yaml};

#[test]
fn cluster_wide_objects_hold_the_namespace_in_their_name_and_not_in_their_file() {
    let rights = "serviceAccount: {clusterRules: [{nonResourceURLs: [/metrics], verbs: [get]}], clusterRoles: ['system:auth-delegator']}";
    let run = expand_all(&[other("name: agent, namespace: ops", rights)]);
    for (name, role, file) in [
        ("ops:agent", "ops:agent", "agent"),
        ("ops:agent:system:auth-delegator", "system:auth-delegator", "agent_system_auth-delegator"),
    ] {
        let binding = named(&run, &format!("ClusterRoleBinding/{name}"));
        assert_eq!((&binding["roleRef"]["name"], binding["metadata"].get("namespace")), (&yaml(role), None));
        assert_eq!(binding["subjects"], yaml("[{kind: ServiceAccount, name: agent, namespace: ops}]"));
        let path = format!("generated/ops/clusterrolebinding_{file}.yaml");
        assert_eq!(binding["metadata"]["annotations"]["config.kubernetes.io/path"], path);
    }
    assert_eq!(run.item("ClusterRole")["metadata"]["name"], "ops:agent");
    assert_eq!(run.item("ServiceAccount")["automountServiceAccountToken"], true);
    expand_all(&[other("name: agent, namespace: a", rights), other("name: agent, namespace: b", rights)]);
}

#[test]
fn an_existing_role_is_bound_and_turns_the_token_on() {
    let run = expand("serviceAccount: {roles: [reader]}");
    assert_eq!(
        named(&run, "RoleBinding/web:reader")["roleRef"],
        yaml("{apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}")
    );
    assert_eq!(run.item("ServiceAccount")["automountServiceAccountToken"], true);
}

#[test]
fn faulty_rights_are_errors() {
    each_finds(&[
        ("serviceAccount: {clusterRoles: [view]}", "error missing-field spec.serviceAccount.clusterRoles[0]"),
        ("serviceAccount: {roles: [a, a]}", "error duplicate-entry spec.serviceAccount.roles[1]"),
        ("serviceAccount: {roles: [a/b]}", "error invalid-value spec.serviceAccount.roles[0]"),
    ]);
}

#[test]
fn a_short_rule_gives_one_rule_for_each_group() {
    for (short, long) in [
        ("get list: [pods, pods/log]", "{apiGroups: [''], resources: [pods, pods/log], verbs: [get, list]}"),
        ("'get, list': [pods]", "{apiGroups: [''], resources: [pods], verbs: [get, list]}"),
        ("'*': ['*.*']", "{apiGroups: ['*'], resources: ['*'], verbs: ['*']}"),
        ("get: [/metrics, /logs/*]", "{nonResourceURLs: [/metrics, /logs/*], verbs: [get]}"),
        (
            "resourceNames: [lock], update: [leases.coordination.k8s.io]",
            "{apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [lock], verbs: [update]}",
        ),
        (
            "patch: [deployments.apps/scale, secrets, statefulsets.apps]",
            "{apiGroups: [''], resources: [secrets], verbs: [patch]},
             {apiGroups: [apps], resources: [deployments/scale, statefulsets], verbs: [patch]}",
        ),
    ] {
        let rights = format!("serviceAccount: {{clusterRules: [{{{short}}}]}}");
        let run = expand_all(&[other("name: agent, namespace: ops", &rights)]);
        assert_eq!(run.item("ClusterRole")["rules"], yaml(&format!("[{long}]")), "{short}");
    }
}

#[test]
fn a_short_rule_that_could_grant_something_else_is_refused() {
    for (rule, finding, path) in [
        ("get lsit: [pods]", "error unknown-field", "[\"get lsit\"]"),
        ("GET: [pods]", "error unknown-field", ".GET"),
        ("verb: [get], apiGroups: [''], resources: [pods]", "error unknown-field", ".verb"),
        ("get: [pods], list: [secrets]", "error conflicting-fields", ".list"),
        ("get: pods", "error wrong-type", ".get"),
        ("get: []", "error wrong-type", ".get"),
        ("get: null", "error wrong-type", ".get"),
        ("get: ['*']", "error invalid-value", ".get[0]"),
        ("get: [pods secrets]", "error invalid-value", ".get[0]"),
        ("get: [{pods: log}]", "error invalid-value", ".get[0]"),
        ("get: [deployments/scale.apps]", "error invalid-value", ".get[0]"),
        ("get: [/metrics]", "error invalid-value", ".get"),
        ("get: [secrets], resourceNames: []", "error missing-field", ".resourceNames"),
        ("get: [pods, deployments]", "warning grants-nothing", ".get[1]"),
        ("get: [deployments.apps/v1]", "error invalid-value", ".get[0]"),
    ] {
        let fields = format!("serviceAccount: {{rules: [{{{rule}}}]}}");
        each_finds(&[(&fields, &format!("{finding} spec.serviceAccount.rules[0]{path}"))]);
    }
}
