//! What each of the four functions does to the objects.

use super::fixtures::*;
use crate::support::Run;

const WHOLE: &str = "{image: 'acme.io/app:1.0.0', port: 80, resources: {requests: {cpu: 1}}, metrics: {}, \
    autoscaling: {minReplicas: 2, maxReplicas: 3}, disruptionBudget: {maxUnavailable: 1}, \
    expose: {route: {gateway: infra/public}}, serviceAccount: {rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}}";

/// The namespaces of the generated objects, each once.
fn namespaces(run: &Run) -> Vec<String> {
    let objects = generated(run);
    let mut all: Vec<_> = objects.iter().map(|it| it["metadata"]["namespace"].as_str().unwrap_or("-").into()).collect();
    all.sort();
    all.dedup();
    all
}

#[test]
fn the_namespace_reaches_every_object_but_not_its_owner_or_file() {
    let run = run_on(&[kptfile("Kptfile", &[STAGING, US]), in_namespace(&workload("web.yaml", WHOLE), "example")]);
    assert_eq!(namespaces(&run), ["staging"]);
    assert_eq!(run.item("HTTPRoute")["spec"]["parentRefs"][0]["namespace"], "infra");
    let subject = &run.item("RoleBinding")["subjects"][0]["namespace"];
    assert!(subject.is_null() || subject == "staging", "{subject:?}");
    let annotations = &run.item("Service")["metadata"]["annotations"];
    assert_eq!(annotations["fn.kpt.dev/workload"], "example/web");
    assert_eq!(annotations["internal.config.kubernetes.io/path"], "generated/example/service_web.yaml");
}

#[test]
fn a_config_is_read_in_each_of_its_forms() {
    let entry = "{exec: ./bin/set-namespace, configPath: ./ns.yaml}";
    let context =
        config("ns.yaml", "ConfigMap", "data: {name: staging}").replace("name: config", "name: kptfile.kpt.dev");
    for form in [
        config("ns.yaml", "ConfigMap", "data: {namespace: staging, name: other}"),
        config("ns.yaml", "SetNamespace", "namespace: staging"),
        context,
    ] {
        assert_eq!(namespaces(&followed(&[entry], WHOLE, &[form])), ["staging"]);
    }
}

#[test]
fn a_matcher_moves_only_its_namespace() {
    let entry = |matcher| STAGING.replace("staging", &format!("staging, namespaceMatcher: {matcher}"));
    assert_eq!(namespaces(&followed(&[&entry("default")], WHOLE, &[])), ["staging"]);
    assert_eq!(namespaces(&followed(&[&entry("other")], WHOLE, &[])), ["default"]);
}

#[test]
fn the_last_entry_wins() {
    let run = run(&[STAGING, US, &STAGING.replace("staging", "prod")], WHOLE, &[]);
    assert_eq!(namespaces(&run), ["prod"]);
}

#[test]
fn a_binding_names_the_namespace_of_an_account_that_went_elsewhere() {
    let entry = STAGING.replace("}}", "}, selectors: [{kind: ServiceAccount}]}");
    assert_eq!(followed(&[&entry], WHOLE, &[]).item("RoleBinding")["subjects"][0]["namespace"], "staging");
}

#[test]
fn a_dependency_in_the_objects_own_namespace_moves_with_it() {
    let spec = "{image: 'app:1', port: 80, expose: {service: {annotations: \
        {config.kubernetes.io/depends-on: 'apps/namespaces/default/Deployment/web,/namespaces/data/Service/db'}}}}";
    assert_eq!(
        followed(&[STAGING], spec, &[]).item("Service")["metadata"]["annotations"]["config.kubernetes.io/depends-on"],
        "apps/namespaces/staging/Deployment/web,/namespaces/data/Service/db"
    );
}

#[test]
fn labels_extend_the_selectors_of_services_and_controllers_and_only_change_the_others() {
    let spec = WHOLE.replace(
        "port: 80,",
        "port: 80, podTemplate: {spec: {\
         topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: &own {matchLabels: {app.kubernetes.io/instance: web}}}], \
         affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: *own}]}}}},",
    );
    let run = followed(
        &["{image: 'set-labels:v0.2.0', configMap: {tier: 1.10, app.kubernetes.io/instance: blue}}"],
        &spec,
        &[],
    );
    let changed = "app.kubernetes.io/name: web, app.kubernetes.io/instance: blue";
    let [changed, extended] = [format!("{{{changed}}}"), format!("{{{changed}, tier: '1.10'}}")].map(|map| yaml(&map));
    let selector = |kind| run.item(kind)["spec"]["selector"]["matchLabels"].clone();

    assert!(generated(&run).iter().all(|object| object["metadata"]["labels"]["tier"] == "1.10"));
    assert_eq!([&run.item("Service")["spec"]["selector"], &selector("Deployment")], [&extended; 2]);
    assert_eq!(selector("PodDisruptionBudget"), changed);
    let monitored = selector("ServiceMonitor");
    assert!(monitored["app.kubernetes.io/instance"] == "blue" && monitored["tier"].is_null(), "{monitored:?}");
    let pod = &run.item("Deployment")["spec"]["template"];
    assert_eq!(pod["metadata"]["labels"]["tier"], "1.10");
    let instance = |name| yaml(&format!("matchLabels: {{app.kubernetes.io/instance: {name}}}"));
    assert_eq!(pod["spec"]["topologySpreadConstraints"][0]["labelSelector"], instance("blue"));
    let terms = &pod["spec"]["affinity"]["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
    assert_eq!(terms[0]["labelSelector"], instance("web"));
}

#[test]
fn a_monitors_selector_changes_only_with_its_service() {
    for (kind, instance) in [("Service", "blue"), ("ServiceMonitor", "web")] {
        let entry = format!(
            "{{image: set-labels, configMap: {{app.kubernetes.io/instance: blue}}, selectors: [{{kind: {kind}}}]}}"
        );
        let monitor = followed(&[&entry], WHOLE, &[]).item("ServiceMonitor");
        assert_eq!(monitor["spec"]["selector"]["matchLabels"]["app.kubernetes.io/instance"], instance);
    }
}

#[test]
fn images_are_matched_and_rewritten_as_the_function_does() {
    let digest = format!("sha256:{}", "a".repeat(64));
    for (version, arguments, image, expected) in [
        ("v0.1.1", "name: acme.io/app, newTag: 1.10", "acme.io/app:1", "acme.io/app:1.10"),
        ("v0.1.1", "name: acme.io/app, newTag: '2'", "acme.io/app-two:1", "acme.io/app-two:1"),
        ("v0.1.1", "name: app, newTag: '2'", "acme.io/app:1", "acme.io/app:1"),
        ("v0.1.1", "name: localhost, newTag: '2'", "localhost:5000/app:1", "localhost:5000/app:1"),
        ("v0.1.1", "name: 'app:1', newTag: '2'", "app:1", "app:2"),
        ("v0.1.1", "name: app, newName: 'mirror:5000/app'", "app:1@DIGEST", "app:1@DIGEST"),
        ("v0.1.1", "name: app, newTag: '2'", "app:1@DIGEST", "app:1@DIGEST"),
        ("v0.1.1", "name: app, newTag: '2'", "app@DIGEST", "app:2"),
        ("v0.1.1", "name: app, digest: 'DIGEST'", "app:1", "app@DIGEST"),
        ("v0.2.0", "name: app, newName: 'mirror:5000/app'", "app:1@DIGEST", "mirror:5000/app:1@DIGEST"),
        ("v0.2.0", "name: app, newTag: '2'", "app:1@DIGEST", "app:2"),
        ("v0.2.0", "name: app, newTag: '2', digest: 'DIGEST'", "app:1", "app@DIGEST"),
    ] {
        let [entry, spec, expected] = [
            &format!("{{image: 'set-image:{version}', configMap: {{{arguments}}}}}"),
            &format!(
                "{{image: '{image}', podTemplate: {{spec: {{initContainers: [{{name: a, image: '{image}'}}]}}}}}}"
            ),
            expected,
        ]
        .map(|text| text.replace("DIGEST", &digest));
        let pod = &followed(&[&entry], &spec, &[]).item("Deployment")["spec"]["template"]["spec"];
        assert_eq!([&pod["containers"][0]["image"], &pod["initContainers"][0]["image"]], [&expected; 2], "{arguments}");
    }
}

#[test]
fn the_first_set_image_skips_cron_jobs() {
    for (version, expected) in [("v0.1.1", "app:1"), ("v0.2.0", "app:2")] {
        let entry = format!("{{image: 'set-image:{version}', configMap: {{name: app, newTag: '2'}}}}");
        let job = followed(&[&entry], "{image: 'app:1', schedule: '@daily'}", &[]).item("CronJob");
        assert_eq!(job["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"][0]["image"], expected);
    }
}

#[test]
fn behind_a_renamer_references_follow_the_users_renamed_objects() {
    let rename = "{image: ensure-name-substring, configMap: {prepend: dev-}}";
    let own = |kind, name| {
        format!("{{apiVersion: v1, kind: {kind}, metadata: {{name: {name}, annotations: {{{}}}}}}}", at(name))
    };
    let others = [own("ConfigMap", "dev-settings"), own("ConfigMap", "dev-token")];
    let spec = "{image: 'app:1', envFrom: [{configMapRef: {name: settings}}, {secretRef: {name: token}}]}";
    let sources = |mutators: &[&str]| {
        run(mutators, spec, &others).item("Deployment")["spec"]["template"]["spec"]["containers"][0]["envFrom"].clone()
    };
    assert_eq!(sources(&[rename, US]), yaml("[{configMapRef: {name: dev-settings}}, {secretRef: {name: token}}]"));
    assert_eq!(sources(&[US])[0]["configMapRef"]["name"], "settings");
}

#[test]
fn a_finding_on_the_final_tag_points_into_the_workload() {
    let entry = "{image: set-image, configMap: {name: acme.io/app, newTag: 2.0.0}}";
    let items = crate::support::resource_list(&[kptfile("Kptfile", &[entry, US]), workload("web.yaml", SERVED)]);
    let settings = config("s.yaml", "WorkloadSettings", "spec: {images: [{image: acme.io/app, tags: ['^1']}]}");
    let run = crate::support::function(&format!("{items}functionConfig: {settings}\n"));
    assert_eq!(run.findings(), ["error image-tag-not-allowed spec.image"]);
    assert!(run.stderr.contains("2.0.0"), "{}", run.stderr);
}

#[test]
fn selectors_and_exclusions_are_honoured() {
    for (selection, expected) in [
        ("selectors: [{kind: Service}, {apiVersion: apps/v1}]", &["Deployment", "Service"][..]),
        ("selectors: [{kind: Service, name: other}]", &[]),
        ("selectors: [{namespace: default}]", &[]),
        ("selectors: [{labels: {app.kubernetes.io/name: web}}], exclude: [{apiVersion: v1}]", &["Deployment"]),
        ("selectors: [{annotations: {fn.kpt.dev/workload: web}, kind: Service}]", &["Service"]),
        ("exclude: [{}, {kind: Deployment}]", &["ServiceAccount", "Service"]),
    ] {
        let entry = format!("{{image: set-annotations, configMap: {{paged: on}}, {selection}}}");
        let objects = generated(&followed(&[&entry], SERVED, &[]));
        let annotated = objects.iter().filter(|object| object["metadata"]["annotations"]["paged"] == "on");
        assert_eq!(
            annotated.map(|object| object["kind"].as_str().unwrap()).collect::<Vec<_>>(),
            expected,
            "{selection}"
        );
    }
}

/// The real functions get what was built, and must end where they would from the Workload's own image: at `b`.
#[test]
fn later_entries_that_would_act_twice_are_left_to_the_real_functions() {
    let [b_to_c, a_to_b] =
        ["b, newName: c", "a, newName: b"].map(|names| format!("{{image: set-image, configMap: {{name: {names}}}}}"));
    let image = |mutators: &[&str]| {
        run(mutators, "{image: 'a:1'}", &[]).item("Deployment")["spec"]["template"]["spec"]["containers"][0]["image"]
            .clone()
    };
    assert_eq!(image(&[US, &b_to_c, &a_to_b]), "a:1");
    assert_eq!(image(&[&b_to_c, &a_to_b, US]), "b:1");
    assert_eq!(image(&[US, &a_to_b, &b_to_c]), "c:1");
}

#[test]
fn a_selector_by_name_is_not_followed_behind_a_function_that_may_rename() {
    let by_name = STAGING.replace("}}", "}, selectors: [{name: web}]}");
    assert_eq!(namespaces(&run(&[US, "{image: starlark}", &by_name], SERVED, &[])), ["-"]);
    assert_eq!(namespaces(&run(&[US, "{image: starlark}", STAGING], SERVED, &[])), ["staging"]);
}

#[test]
fn a_pipeline_that_runs_this_function_under_another_name_is_followed() {
    for mutators in [[STAGING, "{exec: cargo run}"], ["{image: 'acme.io/expand:v1'}", STAGING]] {
        let run = run(&mutators, WHOLE, &[]);
        assert_eq!((namespaces(&run), about_pipelines(&run)), (vec!["staging".into()], vec![]));
    }
}

#[test]
fn two_workloads_that_meet_in_one_namespace_collide() {
    let [blue, green] = ["blue", "green"].map(|name| in_namespace(&workload(&format!("{name}.yaml"), SERVED), name));
    let run = run_on(&[kptfile("Kptfile", &[STAGING, US]), blue, green]);
    assert!(run.findings().contains(&"error name-collision metadata.name".into()), "{}", run.stderr);
}

#[test]
fn labels_reach_claim_templates_and_job_templates_and_only_change_a_policys_selectors() {
    let spec = "{image: 'app:1', components: {\
        db: {kind: StatefulSet, port: 5432, storage: {data: {mountPath: /d, size: 1Gi}}, networkPolicy: {allowFrom: [report]}}, \
        report: {schedule: '@daily'}}}";
    let run = followed(&["{image: set-labels, configMap: {tier: back, app.kubernetes.io/instance: blue}}"], spec, &[]);
    let (set, job, policy) = (run.item("StatefulSet"), run.item("CronJob"), run.item("NetworkPolicy"));
    let job = &job["spec"]["jobTemplate"];
    for holder in [&set["spec"]["volumeClaimTemplates"][0], &set["spec"]["template"], job, &job["spec"]["template"]] {
        assert_eq!(holder["metadata"]["labels"]["tier"], "back");
    }
    assert!(job["spec"]["selector"].is_null());
    for selector in [&policy["spec"]["podSelector"], &policy["spec"]["ingress"][0]["from"][0]["podSelector"]] {
        let labels = &selector["matchLabels"];
        assert!(labels["app.kubernetes.io/instance"] == "blue" && labels["tier"].is_null(), "{labels:?}");
    }
}

#[test]
fn a_followed_image_gives_a_job_a_new_name() {
    let name = |entries: &[&str], image: &str| {
        followed(entries, &format!("{{image: '{image}', kind: Job}}"), &[]).item("Job")["metadata"]["name"].clone()
    };
    let retagged = name(&["{image: set-image, configMap: {name: app, newTag: '2'}}"], "app:1");
    assert_eq!(retagged, name(&[], "app:2"));
    assert_ne!(retagged, name(&[], "app:1"));
}

#[test]
fn cluster_wide_rights_take_the_accounts_final_namespace() {
    let spec =
        "{image: 'app:1', serviceAccount: {clusterRules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]}}";
    for entry in [STAGING, &STAGING.replace("}}", "}, selectors: [{kind: ServiceAccount, name: web}]}")] {
        let binding = followed(&[entry], spec, &[]).item("ClusterRoleBinding");
        assert_eq!([&binding["metadata"]["name"], &binding["roleRef"]["name"]], ["staging:web"; 2]);
        assert_eq!(binding["subjects"][0]["namespace"], "staging");
        assert!(binding["metadata"]["namespace"].is_null());
    }
}

#[test]
fn a_policy_finds_its_peer_in_the_namespace_where_that_ends() {
    let peer = workload("api.yaml", SERVED).replacen("name: web", "name: api, namespace: back", 1);
    let caller = workload("web.yaml", "{image: 'app:1', networkPolicy: {allowTo: [api]}}");
    for (own, arguments, expected) in [
        ("front", "staging", None),
        ("staging", "staging", None),
        ("front", "staging, namespaceMatcher: front", Some("back")),
        ("front", "staging, namespaceMatcher: back", Some("staging")),
    ] {
        let entry = STAGING.replace("staging", arguments);
        let run = run_on(&[kptfile("Kptfile", &[&entry, US]), in_namespace(&caller, own), peer.clone()]);
        let policy = run.item("NetworkPolicy");
        let mut peers = policy["spec"]["egress"].as_sequence().unwrap().iter().map(|rule| &rule["to"][0]);
        let api = peers.find(|peer| peer["podSelector"]["matchLabels"]["app.kubernetes.io/name"] == "api").unwrap();
        let namespace = api["namespaceSelector"]["matchLabels"]["kubernetes.io/metadata.name"].as_str();
        assert_eq!(namespace, expected, "{own} under {arguments}");
    }
}

#[test]
fn checks_see_the_users_objects_before_a_later_set_namespace_has_moved_them() {
    let web = in_namespace(&workload("web.yaml", "{image: 'app:1', env: {A: {configMap: flags/absent}}}"), "own");
    for (namespace, expected) in [("own", 1), ("staging", 1), ("other", 0)] {
        let flags = format!(
            "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: flags, namespace: {namespace}}}, data: {{a: b}}}}"
        );
        let findings = run_on(&[kptfile("Kptfile", &[US, STAGING]), web.clone(), flags]).findings();
        assert_eq!(findings.iter().filter(|finding| finding.contains("missing-key")).count(), expected, "{namespace}");
    }
}
