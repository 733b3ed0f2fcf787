//! Ownership, placement, pruning and packages: what happens to the items around a Workload.

use crate::support::{function, resource_list};

const PATH: &str = "internal.config.kubernetes.io/path";
const PACKAGE: &str = "internal.config.kubernetes.io/package-path";
/// It gives a Deployment and nothing else.
const SPEC: &str = "{image: 'app:1', serviceAccount: shared}";

fn item(kind: &str, metadata: &str, annotations: &str, rest: &str) -> String {
    let api_version = match kind {
        "Workload" => "fn.kpt.dev/v1alpha1",
        "Kptfile" => "kpt.dev/v1",
        "Deployment" => "apps/v1",
        "Ingress" => "networking.k8s.io/v1",
        "HTTPRoute" => "gateway.networking.k8s.io/v1",
        _ => "v1",
    };
    format!(
        "{{apiVersion: {api_version}, kind: {kind}, metadata: {{{metadata}, annotations: {{{annotations}}}}}, {rest}}}"
    )
}

fn workload(name: &str, annotations: &str, spec: &str) -> String {
    let annotations = format!("config.kubernetes.io/local-config: 'true', {annotations}");
    item("Workload", &format!("name: {name}"), &annotations, &format!("spec: {spec}"))
}

fn web() -> String {
    workload("web", &at("web.yaml"), SPEC)
}

fn at(path: &str) -> String {
    format!("{PATH}: {path}")
}

fn kptfile(annotations: &str, mutators: &str) -> String {
    item("Kptfile", "name: package", annotations, &format!("pipeline: {{mutators: [{mutators}]}}"))
}

fn root() -> String {
    kptfile(&at("Kptfile"), "")
}

fn generated(kind: &str, metadata: &str, owner: &str, annotations: &str) -> String {
    item(kind, metadata, &format!("fn.kpt.dev/workload: {owner}, {annotations}"), "")
}

fn with_settings<T: AsRef<str>>(items: &[T], data: &str) -> String {
    format!("{}functionConfig: {{apiVersion: v1, kind: ConfigMap, data: {{{data}}}}}\n", resource_list(items))
}

#[test]
fn a_renamed_and_moved_object_is_paired_and_keeps_its_place() {
    let place = format!(
        "fn.kpt.dev/generated-name: web, {}, internal.config.kubernetes.io/index: '3', config.k8s.io/id: '7', \
         internal.kpt.dev/upstream-identifier: 'apps|Deployment|default|web', by-hand: x",
        at("moved.yaml")
    );
    let run =
        function(&resource_list(&[web(), generated("Deployment", "name: blue-web, namespace: prod", "web", &place)]));
    let metadata = &run.item("Deployment")["metadata"];
    assert_eq!((&metadata["name"], metadata["namespace"].is_null()), (&"web".into(), true));
    let annotations = &metadata["annotations"];
    assert_eq!(annotations[PATH], "moved.yaml");
    assert_eq!(annotations["internal.config.kubernetes.io/index"], "3");
    assert_eq!(annotations["config.k8s.io/id"], "7");
    assert_eq!(annotations["internal.kpt.dev/upstream-identifier"], "apps|Deployment|default|web");
    assert!(annotations["by-hand"].is_null());
    assert!(run.findings().is_empty());
}

#[test]
fn an_object_that_is_already_right_keeps_its_comments_and_quoting() {
    let first = function(&resource_list(&[web()])).stdout;
    let edited = first.replace("          image: app:1\n", "          image: 'app:1' # reviewed\n");
    assert_ne!(edited, first);
    assert_eq!(function(&edited).stdout, edited);
}

#[test]
fn a_string_that_lost_its_quotes_counts_as_edited() {
    let first =
        function(&resource_list(&[workload("web", "", "{image: 'app:1', env: {A: 'on', B: '2001-01-01'}}")])).stdout;
    let damaged = first.replace("value: \"on\"", "value: on");
    assert_eq!(function(&damaged).findings(), ["error edit-refused spec.template.spec.containers[0].env[0].value"]);
    // To kubectl a date is text with or without them.
    let damaged = first.replace("value: \"2001-01-01\"", "value: 2001-01-01");
    assert!(damaged != first && function(&damaged).stdout.starts_with(&first));
}

#[test]
fn a_new_object_takes_only_the_package_from_its_workload() {
    let annotations = format!("{}, {PACKAGE}: /repo/sub, config.k8s.io/id: '1', note: x", at("apps/web.yaml"));
    let items = [kptfile(&format!("{}, {PACKAGE}: /repo", at("Kptfile")), ""), workload("web", &annotations, SPEC)];
    let annotations = &function(&resource_list(&items)).item("Deployment")["metadata"]["annotations"];
    assert_eq!(annotations[PATH], "apps/generated/deployment_web.yaml");
    assert_eq!(annotations["config.kubernetes.io/path"], annotations[PATH]);
    assert_eq!(annotations[PACKAGE], "/repo/sub");
    assert!(annotations["config.k8s.io/id"].is_null() && annotations["note"].is_null());
}

#[test]
fn a_users_object_in_the_folder_keeps_its_index_and_gets_a_warning() {
    let place = format!("{}, internal.config.kubernetes.io/index: '0'", at("generated/deployment_web.yaml"));
    let elsewhere = item("ConfigMap", "name: other", &at("docs/generated/other.yaml"), "");
    let run = function(&resource_list(&[web(), item("ConfigMap", "name: mine", &place, ""), elsewhere]));
    assert_eq!(run.item("Deployment")["metadata"]["annotations"]["internal.config.kubernetes.io/index"], "1");
    assert_eq!(run.findings(), ["warning user-object-in-generated metadata.name"]);
}

#[test]
fn a_second_predecessor_is_pruned_in_one_file_and_an_error_in_another() {
    let copy = |file: &str, id: &str| {
        generated("Deployment", "name: web", "web", &format!("{}, config.k8s.io/id: '{id}'", at(file)))
    };
    let run = function(&resource_list(&[web(), copy("a.yaml", "1"), copy("a.yaml", "2")]));
    assert_eq!(run.item("Deployment")["metadata"]["annotations"]["config.k8s.io/id"], "1");
    assert_eq!(run.findings(), ["info pruned metadata.name"]);

    let run = function(&resource_list(&[web(), copy("a.yaml", "1"), copy("b.yaml", "2")]));
    assert_eq!(run.findings(), ["error duplicate-generated metadata.name"]);
    assert!(run.stderr.contains("a.yaml") && run.stderr.contains("b.yaml"));
}

#[test]
fn an_orphan_stays_unless_its_absence_is_proof() {
    let orphan = |annotations: &str| {
        generated("Service", "name: old", "old", &format!("{}, {annotations}", at("generated/old.yaml")))
    };
    let stays = |input: String| assert_eq!(function(&input).stdout, input);
    stays(resource_list(&[orphan("")]));
    stays(resource_list(&[kptfile(&at("other/Kptfile"), ""), orphan("")]));
    stays(resource_list(&[root(), orphan("fn.kpt.dev/external-workload: 'true'")]));
    stays(resource_list(&[root(), orphan("internal.config.k8s.io/kpt-resource-id: '1'")]));
    stays(resource_list(&[root(), orphan("internal.config.kubernetes.io/kpt-resource-id: '1'")]));
    stays(resource_list(&[root(), orphan("kustomize.config.k8s.io/id: a")]));
    stays(with_settings(&[root(), orphan("")], "prune: 'false'"));
    stays(with_settings(&[root(), orphan("")], "mode: check, rules.stale-output: 'off'"));
    assert_eq!(function(&resource_list(&[root(), orphan("")])).names(), ["Kptfile/package"]);
}

#[test]
fn a_faulty_or_misspelt_workload_prunes_nothing() {
    let old = generated("Deployment", "name: web", "web", &at("generated/deployment_web.yaml"));
    let faults = [
        (web().replace("image", "imag"), "error unknown-field spec.imag"),
        (web().replace("kind: Workload", "kind: workload"), "error wrong-kind kind"),
        (web().replace("kind: Workload", "Kind: Workload"), "error wrong-kind kind"),
        (web().replace("kind: Workload", "kind: Ｗｏｒｋｌｏａｄ"), "error wrong-kind kind"),
        (web().replace("fn.kpt.dev/", "fn.ktp.dev/"), "error wrong-kind apiVersion"),
        (web().replace("fn.kpt.dev/", "kpt.dev/"), "error wrong-kind apiVersion"),
        (web().replace("fn.kpt.dev/", ""), "error wrong-kind apiVersion"),
        (web().replace("fn.kpt.dev/", "fn.kpt.dev."), "error wrong-kind apiVersion"),
        (web().replace("v1alpha1", "v1"), "error wrong-kind apiVersion"),
        (web().replace("apiVersion: fn.kpt.dev/v1alpha1, ", ""), "error wrong-kind apiVersion"),
    ];
    for (workload, finding) in faults {
        assert_eq!(function(&resource_list(&[root(), workload, old.clone()])).findings(), [finding]);
    }
}

#[test]
fn other_projects_workloads_and_other_functions_kinds_pass() {
    for (api_version, kind) in [
        ("kueue.x-k8s.io/v1beta1", "Workload"),
        ("scheduling.k8s.io/v1alpha1", "Workload"),
        ("apps.kpt.dev/v1", "Workload"),
        ("fn.kpt.dev/v1alpha1", "WorkloadIdentity"),
        ("fn.kpt.dev/v1alpha1", "SetLabels"),
    ] {
        let input = resource_list(&[format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: a}}}}")]);
        assert_eq!(function(&input).stdout, input);
    }
}

#[test]
fn an_owner_is_a_package_a_namespace_and_a_name() {
    let of_sub = generated("Service", "name: a", "web", &at("sub/a.yaml"));
    let of_namespace = generated("Service", "name: b", "prod/web", &at("b.yaml"));
    let items = [root(), kptfile(&at("sub/Kptfile"), ""), web(), of_sub, of_namespace];
    assert_eq!(
        function(&with_settings(&items, "prune: 'false'")).names()[3..],
        ["Service/a", "Service/b", "Deployment/web"]
    );
}

#[test]
fn a_selector_is_an_error_that_rules_can_lower() {
    let selected = [workload("web", "internal.config.k8s.io/kpt-resource-id: '1'", SPEC)];
    assert_eq!(function(&resource_list(&selected)).findings(), ["error selector-active metadata.name"]);
    assert_eq!(function(&with_settings(&selected, "mode: check")).code, 0);
    let run = function(&with_settings(&selected, "rules.selector-active: warning"));
    assert!(run.item("Deployment")["metadata"]["annotations"]["internal.config.k8s.io/kpt-resource-id"].is_null());
}

#[test]
fn sub_packages_are_treated_alike_under_render_and_eval() {
    let under_render: fn(&str, &str) -> String = |package, file| format!("{}, {PACKAGE}: /repo{package}", at(file));
    let under_eval: fn(&str, &str) -> String = |package, file| at(format!("{package}/{file}").trim_start_matches('/'));
    for place in [under_render, under_eval] {
        let run = |mutators: &str| {
            function(&resource_list(&[
                kptfile(&place("", "Kptfile"), "{image: 'krm-workload:v1'}"),
                kptfile(&place("/sub", "Kptfile"), mutators),
                kptfile(&place("/sub/deep", "Kptfile"), ""),
                workload("web", &place("/sub/deep", "web.yaml"), SPEC),
                generated("Service", "name: old", "old", &place("/sub", "generated/old.yaml")),
            ]))
        };
        let expanded = run("");
        assert_eq!(expanded.names()[3..], ["Workload/web", "Deployment/web"]);
        assert!(
            expanded.item("Deployment")["metadata"]["annotations"][PATH]
                .as_str()
                .unwrap()
                .ends_with("generated/deployment_web.yaml")
        );

        let own = run("{exec: '/opt/bin/krm-workload --kube-version 1.30'}");
        assert_eq!(
            (&own.names()[3..], own.findings()),
            (&["Workload/web".to_owned(), "Service/old".to_owned()][..], vec![])
        );
        assert_eq!(run("{image: 'set-labels:v0.2'}").findings(), ["error subpackage-not-expanded metadata.name"]);
    }
}

#[test]
fn mutator_order_matters_only_before_the_last_expansion_of_something() {
    let findings = |mutators: &str, workloads: &[String]| {
        function(&resource_list(&[&[kptfile(&at("Kptfile"), mutators)], workloads].concat())).findings()
    };
    let ours = "{exec: ./bin/krm-workload}";
    let labels = format!("{{image: 'localhost:5000/set-labels@sha256:{}'}}", "0".repeat(64));
    assert_eq!(
        findings(&format!("{ours}, {labels}, {ours}"), &[web()]),
        ["error mutator-order pipeline.mutators[1].image"]
    );
    assert!(findings(&format!("{{image: apply-setters}}, {ours}, {labels}"), &[web()]).is_empty());
    assert!(findings(&format!("{labels}, {ours}"), &[]).is_empty());
}

#[test]
fn the_item_counts_when_the_workload_is_also_the_function_config() {
    let stale = workload("web", &at("web.yaml"), "{image: 'app:0'}");
    let run = function(&format!("{}functionConfig: {stale}\n", resource_list(&[web()])));
    let deployment = run.item("Deployment");
    assert_eq!(deployment["spec"]["template"]["spec"]["containers"][0]["image"], "app:1");
    assert!(deployment["metadata"]["annotations"]["fn.kpt.dev/external-workload"].is_null());
}

#[test]
fn a_kustomize_generator_is_consumed() {
    let generator = workload("web", "config.kubernetes.io/function: 'exec: {path: x}'", SPEC);
    let input = format!("{}functionConfig: {generator}\n", resource_list(&[&generator]));
    let run = crate::support::run(crate::support::binary().write_stdin(input));
    assert_eq!(run.names(), ["Deployment/web"]);
    assert!(run.item("Deployment")["metadata"]["annotations"].is_null());
}

#[test]
fn collisions_name_both_sides() {
    let parts = workload("app", &at("app.yaml"), "{image: 'app:1', serviceAccount: shared, components: {web: {}}}");
    let run = function(&resource_list(&[parts, workload("app-web", &at("web.yaml"), SPEC)]));
    assert_eq!(run.findings(), ["error name-collision metadata.name"]);
    assert!(
        run.stderr.contains("app.yaml") && run.stderr.contains("web.yaml") && run.stderr.contains("Deployment app-web")
    );

    let other_group = item("Deployment", "name: web", "", "").replace("apps/v1", "example.com/v1");
    let other_namespace = item("Deployment", "name: web, namespace: prod", "", "");
    assert_eq!(function(&resource_list(&[web(), other_group, other_namespace])).code, 0);
}

/// The user took the annotation off but left the feature on, in a package with `set-namespace`.
#[test]
fn a_half_ejected_object_collides_in_the_namespace_that_its_siblings_got() {
    let served = workload("web", &at("web.yaml"), "{image: 'app:1', serviceAccount: shared, port: 80}");
    let sibling = generated("Deployment", "name: web, namespace: prod", "web", &at("generated/deployment_web.yaml"));
    let ejected = item("Service", "name: web, namespace: prod", &at("service.yaml"), "");
    assert_eq!(
        function(&resource_list(&[served, sibling, ejected])).findings(),
        ["error name-collision metadata.name"]
    );
}

#[test]
fn a_users_route_to_a_missing_port_gets_a_warning() {
    let backend = |port: &str| format!("{{backend: {{service: {{name: web, port: {{{port}}}}}}}}}");
    let paths = [backend("name: api"), backend("number: 80"), backend("name: http")].join(", ");
    let run = function(&resource_list(&[
        workload("web", &at("web.yaml"), "{image: 'app:1', port: 80}"),
        item("Ingress", "name: mine", "", &format!("spec: {{rules: [{{http: {{paths: [{paths}]}}}}]}}")),
        item(
            "HTTPRoute",
            "name: mine",
            "",
            "spec: {rules: [{backendRefs: [{name: web, port: 81}, {name: other, port: 81}]}]}",
        ),
    ]));
    let expected = ["spec.rules[0].http.paths[2].backend.service.port.name", "spec.rules[0].backendRefs[0].port"];
    assert_eq!(run.findings(), expected.map(|path| format!("warning unknown-backend-port {path}")));
}

#[test]
fn an_item_whose_anchor_another_one_uses_is_not_removed() {
    let orphan = generated("Service", "name: old, labels: &shared {a: b}", "old", "");
    let user = item("ConfigMap", "name: mine, labels: *shared", "", "");
    assert_eq!(
        function(&resource_list(&[root(), orphan.clone(), user])).findings(),
        ["error anchor-in-use metadata.name"]
    );
    let other_orphan = generated("Service", "name: older, labels: *shared", "old", "");
    assert_eq!(function(&resource_list(&[root(), orphan, other_orphan])).names(), ["Kptfile/package"]);
}

#[test]
fn a_marked_object_that_may_be_the_users_own_stays_with_a_warning() {
    let elsewhere = [
        generated("Service", "name: db", "web", &at("db.yaml")),
        generated("Service", "name: db", "gone", &at("db.yaml")),
        generated("Service", "name: db", "web", &at("not-generated/db.yaml")),
        generated("Service", "name: db", "web", &at("generated/prod/mine/db.yaml")),
        generated("Secret", "name: db", "web", &at("generated/db.yaml")),
        generated("Service", "name: db", "web", &at("generated/db.yaml")).replace("v1", "serving.knative.dev/v1"),
    ];
    for copy in elsewhere {
        let run = function(&resource_list(&[root(), web(), copy.clone()]));
        assert!(run.stdout.contains(&copy), "{copy}");
        assert_eq!(run.findings(), ["warning not-pruned metadata.name"]);
        assert!(run.stdout.contains("delete its annotation `fn.kpt.dev/workload`"));
    }
    for place in [at("generated/db.yaml"), at("app/generated/prod/db.yaml"), "a: b".to_owned()] {
        let run = function(&resource_list(&[root(), web(), generated("Service", "name: db", "web", &place)]));
        assert_eq!(run.findings(), ["info pruned metadata.name"], "{place}");
    }
}

#[test]
fn a_package_inside_a_folder_named_generated_keeps_its_copies() {
    let items =
        [kptfile(&at("generated/Kptfile"), ""), generated("Service", "name: db", "gone", &at("generated/db.yaml"))];
    assert_eq!(function(&resource_list(&items)).findings(), ["warning not-pruned metadata.name"]);
}

#[test]
fn a_renamed_copy_in_the_same_file_is_not_removed() {
    let annotations = format!("fn.kpt.dev/generated-name: web, {}", at("generated/deployment_web.yaml"));
    let copies = ["name: web", "name: db"].map(|name| generated("Deployment", name, "web", &annotations));
    let run = function(&resource_list(&[&web(), &copies[0], &copies[1]]));
    assert_eq!(run.findings(), ["error duplicate-generated metadata.name"]);
}

#[test]
fn no_list_hides_a_collision() {
    let deployment = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}";
    for list in [
        format!("{{apiVersion: v1, kind: List, items: [{deployment}]}}"),
        format!("{{apiVersion: v1, kind: List, items: [{{apiVersion: v1, kind: List, items: [{deployment}]}}]}}"),
        "{apiVersion: apps/v1, kind: DeploymentList, items: [{metadata: {name: web}}]}".to_owned(),
    ] {
        let run = function(&resource_list(&[web(), list.clone()]));
        assert_eq!(run.findings(), ["error name-collision metadata.name"], "{list}");
        assert_eq!(function(&resource_list(&[web(), list.replace("name: web", "name: api")])).findings(), [""; 0]);
    }
}
