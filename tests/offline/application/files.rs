use serde_yaml::Value;

use super::{each_finds, expand, expand_all, named, other, pod, web, yaml};
use crate::support::{Run, function, resource_list};

fn hash(run: &Run, name: &str) -> Value {
    named(run, &format!("Deployment/{name}"))["spec"]["template"]["metadata"]["annotations"]["fn.kpt.dev/config-hash"]
        .clone()
}

#[test]
fn files_become_a_config_map_and_a_mount_each() {
    let run = expand("files: {/etc/b/app.conf: 0644, /etc/a/app.conf: on}");
    assert_eq!(named(&run, "ConfigMap/web-files")["data"], yaml("{etc_a_app.conf: 'on', etc_b_app.conf: '0644'}"));
    let deployment = run.item("Deployment");
    let mount = yaml("{name: workload-files, mountPath: /etc/a/app.conf, subPath: etc_a_app.conf, readOnly: true}");
    assert_eq!(pod(&deployment)["containers"][0]["volumeMounts"][0], mount);
    assert_eq!(pod(&deployment)["volumes"], yaml("[{name: workload-files, configMap: {name: web-files}}]"));
    // Stored pod templates have this hash. Another would restart them.
    assert_eq!(hash(&run, "web"), "3f4ffc7f43653e85");
}

#[test]
fn a_changed_file_replaces_the_pods_that_have_it() {
    let with = |text| {
        expand(&format!(
            "files: {{/a: '{text}', /b: b}}, components: {{x: {{}}, y: {{files: {{/a: own}}}}, z: {{files: {{/a: {{$patch: delete}}}}}}}}"
        ))
    };
    let (before, after) = (with("1"), with("2"));
    assert_eq!(["web-x", "web-y", "web-z"].map(|name| hash(&before, name) == hash(&after, name)), [false, true, true]);
    assert_eq!(named(&after, "ConfigMap/web-y-files")["data"], yaml("{a: own, b: b}"));
    let patched = expand("files: {/a: a}, patches: {ConfigMap: {data: {b: b}}}");
    assert_ne!(hash(&patched, "web"), hash(&expand("files: {/a: a}"), "web"));
}

#[test]
fn roll_on_change_follows_what_the_pod_uses_and_nothing_else() {
    let object = |kind: &str, metadata: &str, value: &str| {
        let field = if kind == "Secret" { "stringData" } else { "data" };
        let revision = format!("annotations: {{fn.kpt.dev/revision: '{value}'}}");
        let metadata = if kind == "Secret" { format!("{metadata}, {revision}") } else { metadata.to_owned() };
        format!("{{apiVersion: v1, kind: {kind}, metadata: {{{metadata}}}, {field}: {{k: '{value}'}}}}")
    };
    let rolls = |fields: &str, kind, metadata| {
        let workload = web(fields).replacen("name: web", "name: web, namespace: prod", 1);
        let with = |value| hash(&expand_all(&[workload.clone(), object(kind, metadata, value)]), "web");
        with("1") != with("2")
    };
    for (usage, kind) in [
        ("env: {A: {configMapKeyRef: {name: c, key: k}}}", "ConfigMap"),
        ("envFrom: [{secretRef: {name: c}}]", "Secret"),
        ("volumes: [{name: v, mountPath: /v, secret: {secretName: c}}]", "Secret"),
        ("volumes: [{name: v, mountPath: /v, projected: {sources: [{configMap: {name: c}}]}}]", "ConfigMap"),
        (
            "podTemplate: {spec: {initContainers: [{name: i, image: 'i:1', envFrom: [{configMapRef: {name: c}}]}]}}",
            "ConfigMap",
        ),
    ] {
        let switched_on = format!("rollOnChange: true, {usage}");
        assert!(
            rolls(&switched_on, kind, "name: c") && rolls(&switched_on, kind, "name: c, namespace: prod"),
            "{usage}"
        );
        assert!(!rolls(usage, kind, "name: c"), "{usage}");
        assert!(
            !rolls(&switched_on, kind, "name: unrelated") && !rolls(&switched_on, kind, "name: c, namespace: dev"),
            "{usage}"
        );
        assert!(!rolls(&switched_on, if kind == "Secret" { "ConfigMap" } else { "Secret" }, "name: c"), "{usage}");
    }
}

#[test]
fn roll_on_change_sees_another_workloads_files_on_the_first_render() {
    let user = web("rollOnChange: true, volumes: [{name: v, mountPath: /v, configMap: {name: api-files}}]");
    let with =
        |text| hash(&expand_all(&[user.clone(), other("name: api", &format!("files: {{/a: '{text}'}}"))]), "web");
    assert_ne!(with("1"), with("2"));
}

#[test]
fn data_that_cannot_be_read_is_not_passed_over() {
    let config_map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {k: a, k: b}}".to_owned();
    let run = function(&resource_list(&[web("rollOnChange: true, envFrom: [{configMapRef: {name: c}}]"), config_map]));
    assert_eq!(run.findings(), ["error invalid-value spec.rollOnChange"]);
}

#[test]
fn paths_and_sizes_are_checked() {
    let sized = |bytes| format!("files: {{/a: {}}}", "a".repeat(bytes));
    expand(&sized(250 * 1024));
    each_finds(&[
        ("files: {app.conf: a}", "error invalid-value spec.files[\"app.conf\"]"),
        ("files: {/etc/: a}", "error invalid-value spec.files[\"/etc/\"]"),
        ("files: {/a: a, /a.b: b, /a/b: c}", "error conflicting-fields spec.files[\"/a/b\"]"),
        (&sized(257 * 1024), "warning large-files spec.files"),
        (&sized(1024 * 1024 + 1), "error too-large spec.files"),
    ]);
}
