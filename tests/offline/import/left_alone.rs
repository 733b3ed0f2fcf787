//! What can't be proven stays byte for byte, and a finding says why.

use super::run::{DEPLOYMENT, SERVICE, assert_contains, command, import};
use crate::support::{binary, run};

#[test]
fn a_controller_that_no_workload_gives_stays_with_its_related_objects() {
    let owner = "  name: web\n  ownerReferences: [{apiVersion: v1, kind: Pod, name: a, uid: b}]\nspec";
    for (old, new, reason) in [
        ("image: web:1", "image: $IMAGE", "placeholder"),
        ("image: web:1", "imagePullPolicy: Never", "it has no `image` here, so it is a patch"),
        ("  selector:\n    matchLabels:\n      app: web\n", "", "it has no `selector`"),
        ("  name: web\nspec", "  generateName: web-\nspec", "a new name"),
        ("  name: web\nspec", owner, "another object owns it"),
        ("apps/v1", "extensions/v1beta1", "move it to `apps/v1`"),
        (
            "    matchLabels:",
            "    matchExpressions: [{key: app, operator: Exists}]\n    matchLabels:",
            "has only labels",
        ),
        ("image: web:1", "image: web:1\n        image: web:2", "a key twice"),
        ("image: web:1", "image: web:1\n        imag: web:2", "a Workload would refuse it (unknown-field)"),
        (
            "image: web:1",
            "image: web:1\n        args: [1.10]",
            "`spec.template.spec.containers[0].args[0]` is a number or a boolean where the API server takes only text; quote it",
        ),
    ] {
        let input = format!("---\n{}{SERVICE}", DEPLOYMENT.replace(old, new));
        let run = command("import", &input);
        assert_eq!(run.stdout, input);
        assert_contains(&run.stderr, "warning[not-imported]");
        assert_contains(&run.stderr, reason);
        assert_contains(&run.stderr, "0 controllers imported, 1 left;");
    }
}

#[test]
fn an_object_that_is_there_twice_stays() {
    let input = format!("---\n{DEPLOYMENT}---\n{}", DEPLOYMENT.replace("web:1", "web:2"));
    let run = import(&input);
    assert_eq!(run.stdout, input);
    assert_contains(&run.stderr, "the input has it twice");
}

#[test]
fn a_related_object_that_stays_does_not_hold_back_its_controller() {
    let autoscaler = "---\napiVersion: autoscaling/v1\nkind: HorizontalPodAutoscaler\nmetadata: {name: web}\n\
                      spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3}\n";
    let run = import(&format!("{DEPLOYMENT}        resources: {{requests: {{cpu: 1}}}}\n{SERVICE}{autoscaler}"));
    assert!(run.stdout.ends_with(autoscaler) && !run.stdout.contains("kind: Service"), "{}", run.stdout);
    assert_contains(&run.stderr, "HorizontalPodAutoscaler web stays as it is, since a Workload gives `autoscaling/v2`");
    assert_contains(&run.stderr, "1 controller imported, 0 left;");
}

#[test]
fn a_cluster_wide_object_with_a_namespace_is_told_so() {
    let rbac = "---\napiVersion: rbac.authorization.k8s.io/v1\nkind: Cluster";
    let input = |of_role: &str, of_binding: &str| {
        let deployment = DEPLOYMENT.replace("  name: web\nspec", "  name: web\n  namespace: shop\nspec");
        format!(
            "{deployment}      serviceAccountName: web\n\
             ---\napiVersion: v1\nkind: ServiceAccount\nmetadata: {{name: web, namespace: shop}}\n\
             {rbac}Role\nmetadata: {{name: web{of_role}}}\nrules: [{{apiGroups: [''], resources: [nodes], verbs: [get]}}]\n\
             {rbac}RoleBinding\nmetadata: {{name: web{of_binding}}}\n\
             roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: web}}\n\
             subjects: [{{kind: ServiceAccount, name: web, namespace: shop}}]\n"
        )
    };
    let cause = "stays as it is, since it is cluster-wide and has a `namespace`";
    assert_contains(&import(&input(", namespace: shop", "")).stderr, &format!("ClusterRole shop/web {cause}"));
    let stderr = import(&input("", ", namespace: shop")).stderr;
    assert_contains(&stderr, &format!("ClusterRoleBinding shop/web {cause}"));
    assert_contains(&stderr, "ClusterRole web stays as it is, since its binding is no part of the Workload");
    assert!(!import(&input("", "")).stdout.contains("kind: Cluster"));
}

#[test]
fn a_service_over_two_controllers_stays_plain() {
    let version = |name: &str| {
        DEPLOYMENT
            .replace("name: web", &format!("name: {name}"))
            .replace("        app: web\n", &format!("        app: web\n        v: {name}\n"))
    };
    let run = import(&format!("{}---\n{}{SERVICE}", version("blue"), version("green")));
    assert!(run.stdout.ends_with(SERVICE), "{}", run.stdout);
    assert_contains(&run.stderr, "2 controllers imported");
}

#[test]
fn a_message_shows_no_env_value() {
    let run = command("import", &format!("{DEPLOYMENT}        env:\n        - name: PIN\n          value: 73519\n"));
    assert_contains(&run.stderr, "env[0].value");
    assert!(!run.stderr.lines().next().unwrap().contains("73519"), "{}", run.stderr);
}

#[test]
fn what_stays_of_a_list_keeps_its_spelling_and_comments() {
    let entry =
        |document: &str| format!("- {}\n", document.trim_start_matches("---\n").trim_end().replace('\n', "\n  "));
    let settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name:  'web'} # as typed\ndata:\n  a: |\n    - b\n";
    let input =
        format!("# head\napiVersion: v1\nkind: List\nitems:\n{}# between\n{}", entry(DEPLOYMENT), entry(settings));
    let output = import(&input).stdout;
    assert!(
        output.starts_with("---\n# head\napiVersion: fn.kpt.dev/")
            && output.ends_with(&format!("---\n# between\n{settings}")),
        "{output}"
    );

    let untouched = format!("---\napiVersion: v1\nkind: List\nitems:\n{}", entry(settings));
    assert_eq!(import(&untouched).stdout, untouched);
}

#[test]
fn a_plain_pod_shares_a_service_and_an_account_unless_it_is_a_charts_test() {
    let account = "---\napiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: web\n";
    let with_pod = |metadata: &str, spec: &str| {
        let pod = format!(
            "---\napiVersion: v1\nkind: Pod\nmetadata: {{name: probe, {metadata}}}\nspec: {{containers: [{{name: a, image: 'a:1'}}], {spec}}}\n"
        );
        let output = import(&format!("{DEPLOYMENT}      serviceAccountName: web\n{SERVICE}{account}{pod}")).stdout;
        ["kind: Service\n", "kind: ServiceAccount\n"].map(|kind| output.contains(kind))
    };
    assert_eq!(with_pod("labels: {app: web}", "serviceAccount: web"), [true, true]);
    assert_eq!(with_pod("labels: {app: web}, annotations: {helm.sh/hook: test}", ""), [false, false]);
}

#[test]
fn an_autoscaler_that_can_never_act_keeps_only_itself_out() {
    for percent in [70, 80] {
        let autoscaler = format!(
            "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {{name: web}}\n\
             spec: {{scaleTargetRef: {{apiVersion: apps/v1, kind: Deployment, name: web}}, maxReplicas: 3, metrics: \
             [{{type: Resource, resource: {{name: cpu, target: {{type: Utilization, averageUtilization: {percent}}}}}}}]}}\n"
        );
        let account = "---\napiVersion: v1\nkind: ServiceAccount\nmetadata: {name: web}\n";
        let run = import(&format!("{DEPLOYMENT}      serviceAccountName: web\n{SERVICE}{account}{autoscaler}"));
        assert!(run.stdout.ends_with(&autoscaler) && !run.stdout.contains("kind: Service"), "{}", run.stdout);
        assert_eq!(run.stderr.matches("stays as it is").count(), 1, "{}", run.stderr);
    }
}

#[test]
fn an_ingress_with_other_paths_for_each_host_is_told_the_field_the_cause_and_the_cure() {
    let rule = |host: &str| {
        format!(
            "{{host: {host}.example.com, http: {{paths: [{{path: /{host}, pathType: Prefix, \
             backend: {{service: {{name: web, port: {{number: 80}}}}}}}}]}}}}"
        )
    };
    let ingress = format!(
        "---\napiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {{name: web}}\nspec: {{rules: [{}, {}]}}\n",
        rule("a"),
        rule("b")
    );
    let run = import(&format!("{DEPLOYMENT}{SERVICE}{ingress}"));
    assert_contains(&run.stderr, "`spec.rules[1].http.paths[0].path`: it gives every host the same paths");
    assert_contains(&run.stderr, "keep this object plain");
}

#[test]
fn import_and_render_agree_on_what_is_a_resource() {
    let code = |name: &str, input: &str| run(binary().args([name, "-"]).write_stdin(input)).code;
    for document in ["{}\n", "replicas: 2\n", "kind: Service\n", "null\n", "# nothing\n"] {
        let input = format!("{DEPLOYMENT}---\n{document}");
        assert_eq!(code("import", &input), code("render", &input), "{document}");
    }
}
