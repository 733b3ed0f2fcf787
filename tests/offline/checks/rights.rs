use super::case::{Case, assert_says, package, pod, web};

const BINDING: &str = "rbac.authorization.k8s.io/v1 RoleBinding";

fn bound(case: Case, role: &str, subject: &str) -> Case {
    case.with(BINDING, "grant", &format!("roleRef: {{kind: ClusterRole, name: '{role}'}}, subjects: [{{{subject}}}]"))
}

fn viewing(case: Case) -> Case {
    bound(case, "view", "kind: ServiceAccount, name: web, namespace: prod")
}

#[test]
fn rights_without_a_token() {
    let rule = "unmounted-token";
    let [message] = viewing(web("")).warns(rule, ["spec"]);
    assert_says(&message, &["RoleBinding grant (in grant.yaml)", "automountToken"]);
    viewing(web("schedule: '@daily', serviceAccount: {automountToken: false}")).warns(rule, ["spec.serviceAccount"]);
    bound(web(""), "view", "kind: User, name: 'system:serviceaccount:prod:web'").warns(rule, ["spec"]);
    viewing(web("serviceAccount: web"))
        .with("ServiceAccount", "web", "automountServiceAccountToken: false")
        .warns(rule, ["spec.serviceAccount"]);
    web("serviceAccount: {roles: [reader]}, podTemplate: {spec: {automountServiceAccountToken: false}}")
        .warns(rule, ["spec.podTemplate.spec.automountServiceAccountToken"]);
}

#[test]
fn rights_that_have_a_token_or_need_none() {
    viewing(web("serviceAccount: {automountToken: true}")).is_quiet();
    viewing(web("serviceAccount: web")).is_quiet();
    web("serviceAccount: {automountToken: false, roles: [reader]}").is_quiet();
    viewing(pod("automountServiceAccountToken: true")).is_quiet();
    viewing(web("volumes: [{name: t, mountPath: /t, projected: {sources: [{serviceAccountToken: {path: token}}]}}]"))
        .is_quiet();
    viewing(web("components: {a: {}, b: {podTemplate: {spec: {automountServiceAccountToken: true}}}}")).is_quiet();
    viewing(package().workload("dev/web", "")).is_quiet();
    bound(web(""), "view", "kind: User, name: web").is_quiet();
    bound(web("serviceAccount: default, automountToken: false"), "view", "kind: ServiceAccount, name: default")
        .is_quiet();
    bound(web(""), "system:openshift:scc:anyuid", "kind: ServiceAccount, name: web").is_quiet();
    bound(web(""), "admitted", "kind: ServiceAccount, name: web")
        .with(
            "rbac.authorization.k8s.io/v1 ClusterRole",
            "admitted",
            "rules: [{resources: [securitycontextconstraints], verbs: [use]}]",
        )
        .is_quiet();
}

fn rule(groups: &str, resources: &str, verbs: &str) -> String {
    format!("{{apiGroups: [{groups}], resources: [{resources}], verbs: [{verbs}]}}")
}

fn granting(account: &str) -> Case {
    package().workload("prod/web", &format!("serviceAccount: {{{account}}}"))
}

#[test]
fn a_rule_that_grants_nothing() {
    for (groups, resource, says) in [
        ("''", "deployments", "`apps`"),
        ("apps", "pods/exec", r#"`""`"#),
        ("core", "secrets", r#"`""`"#),
        ("extensions", "ingresses", "`networking.k8s.io`"),
        ("apps", "deployment", "`deployments`"),
        ("''", "pods/logs", "`pods/log`"),
        ("''", "nodes", "clusterRules"),
        ("''", "namespaces", "clusterRules"),
        ("storage.k8s.io", "storageclasses", "clusterRules"),
    ] {
        let case = granting(&format!("rules: [{}]", rule(groups, resource, "list")));
        let [message] = case.warns("grants-nothing", ["spec.serviceAccount.rules[0].resources[0]"]);
        assert_says(&message, &[says]);
    }
    granting(&format!("clusterRules: [{}]", rule("''", "nodes, jobs", "get")))
        .warns("grants-nothing", ["spec.serviceAccount.clusterRules[0].resources[1]"]);
    granting(&format!("rules: [{}]", rule("apps/v1", "deployments", "get")))
        .warns("grants-nothing", ["spec.serviceAccount.rules[0].apiGroups[0]"]);
}

#[test]
fn a_rule_that_grants_something() {
    for (groups, resources, verbs) in [
        ("'', apps, extensions", "pods, deployments/scale", "get"),
        ("'*'", "deployments, nodes", "get"),
        ("''", "'*'", "get"),
        ("serving.knative.dev", "services", "get"),
        ("longhorn.io", "nodes", "list"),
        ("metrics.k8s.io", "pods", "list"),
        ("events.k8s.io", "events", "create"),
        ("''", "namespaces", "get"),
        ("rbac.authorization.k8s.io", "clusterroles", "bind"),
        ("policy", "podsecuritypolicies", "use"),
    ] {
        granting(&format!("rules: [{}]", rule(groups, resources, verbs))).is_quiet();
    }
    granting(&format!("clusterRules: [{}]", rule("''", "nodes", "list"))).is_quiet();
    granting(&format!(
        "rules: [{}, {}]",
        rule("extensions", "ingresses", "get"),
        rule("networking.k8s.io", "ingresses", "get")
    ))
    .is_quiet();
}

#[test]
fn a_dead_entry_is_fine_beside_one_that_works() {
    let beside = |verbs| {
        format!("rules: [{}, {}]", rule("''", "ingresses", "get, list"), rule("networking.k8s.io", "ingresses", verbs))
    };
    granting(&beside("watch, list, get")).is_quiet();
    granting(&beside("'*'")).is_quiet();
    granting(&beside("get")).warns("grants-nothing", ["spec.serviceAccount.rules[0].resources[0]"]);
    let nodes = rule("''", "nodes", "list");
    granting(&format!("rules: [{nodes}], clusterRules: [{nodes}]")).is_quiet();
}
