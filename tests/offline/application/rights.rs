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
