//! What `import` writes for whole applications. Each file in `apps/` has its expected output beside it.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::meaning::documents;
use super::mutation;
use super::run::{DEPLOYMENT, SERVICE, assert_contains, command, import};

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(name: &str) -> String {
    fs::read_to_string(repository(&format!("tests/offline/import/apps/{name}.yaml"))).unwrap()
}

const APPLICATIONS: [&str; 3] = ["plain", "chart", "kinds"];

/// What each of the shipped examples renders to.
fn examples() -> Vec<String> {
    let mut files: Vec<_> =
        fs::read_dir(repository("fn-config/examples")).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files.retain(|file| file.is_file());
    files.iter().map(|file| command("render", &fs::read_to_string(file).unwrap()).stdout).collect()
}

#[test]
fn each_application_gives_its_expected_file() {
    for name in APPLICATIONS {
        let run = import(&read(name));
        if std::env::var_os("UPDATE_GOLDEN").is_some() {
            fs::write(repository(&format!("tests/offline/import/apps/{name}.imported.yaml")), &run.stdout).unwrap();
        }
        assert_eq!(run.stdout, read(&format!("{name}.imported")), "{name}");
        assert!(!run.stderr.contains("stays as it is"), "{}", run.stderr);
    }
}

#[test]
fn stderr_ends_with_the_counts() {
    assert_eq!(
        import(&read("plain")).stderr,
        "1 controller imported, 0 left; 0 Workloads with patches; 89 lines before, 44 after\n"
    );
}

#[test]
fn what_the_examples_render_to_is_imported_whole() {
    for rendered in examples() {
        let run = import(&rendered);
        assert!(run.stderr.contains(" 0 left;"), "{}", run.stderr);
    }
}

#[test]
fn line_endings_a_byte_order_mark_and_json_give_the_same_workload() {
    let workload = |input: &str| documents(&command("import", input).stdout).remove(0);
    let clean = read("plain");
    let expected = workload(&clean);
    assert_eq!(expected["kind"], "Workload");
    let list = serde_json::json!({"apiVersion": "v1", "kind": "List", "items": documents(&clean)});
    for variant in [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), list.to_string(), format!("{list:#}")] {
        assert_eq!(workload(&variant), expected);
    }
}

#[test]
fn a_block_at_the_end_of_a_file_gains_its_line_break() {
    let job = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: a}\nspec:\n  template:\n    spec:\n      restartPolicy: Never\n      \
               containers:\n      - name: a\n        image: a:1\n        args:\n        - |\n          echo";
    assert_eq!(documents(&command("import", job).stdout)[0]["spec"]["args"][0], "echo\n");
}

#[test]
fn changed_applications_are_imported_exactly_or_left_alone() {
    let texts = APPLICATIONS.map(read).into_iter().chain(examples());
    let applications: Vec<Vec<Value>> = texts.map(|text| documents(&text)).collect();
    mutation::check(&applications, 200);
}

#[test]
fn a_written_default_that_follows_another_field_stays() {
    for (image, policy) in [("web", "Always"), ("web:latest", "Always"), ("web:1", "IfNotPresent")] {
        let input = DEPLOYMENT.replace("web:1", &format!("{image}\n        imagePullPolicy: {policy}"));
        let output = import(&format!("{input}{SERVICE}    targetPort: 80\n    protocol: TCP\n")).stdout;
        assert_contains(&output, &format!("imagePullPolicy: {policy}\n"));
        assert!(output.contains("targetPort: 80") && !output.contains("TCP"), "{output}");
    }
}

#[test]
fn a_checksum_annotation_gets_a_warning() {
    let annotated = |key: &str| {
        DEPLOYMENT.replace("      labels:\n", &format!("      annotations: {{{key}: abc}}\n      labels:\n"))
    };
    let stderr = import(&annotated("checksum/config")).stderr;
    assert!(stderr.contains("warning[frozen-checksum]") && stderr.contains("`rollOnChange: true`"), "{stderr}");
    assert!(!import(&annotated("example.com/verify-checksums")).stderr.contains("warning"));
}

#[test]
fn a_short_list_of_scalars_stays_on_one_line() {
    let output = |args: &str| import(&format!("{DEPLOYMENT}        args: {args}\n")).stdout;
    assert_contains(
        &output("[serve, --port=80, 'a:b', 'on', 'x, y']"),
        r#"args: [serve, --port=80, "a:b", "on", "x, y"]"#,
    );
    assert_contains(&output(&format!("[{}]", ["--long-argument"; 4].join(", "))), "args:\n    - --long-argument\n");
}

#[test]
fn the_comments_that_name_a_charts_templates_go() {
    let source = "---\n# Source: web/templates/all.yaml\n";
    let map = "# Source: the wiki\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\n";
    let output = import(&format!("{source}{DEPLOYMENT}{source}{map}")).stdout;
    assert!(!output.contains("templates") && output.ends_with(&format!("---\n{map}")), "{output}");
}

#[test]
fn what_three_workloads_repeat_is_shared_though_each_has_its_own_account() {
    let application = |name: &str| {
        let account = format!("---\napiVersion: v1\nkind: ServiceAccount\nmetadata: {{name: {name}}}\n---\n");
        let rest = "        resources: {requests: {cpu: 1, memory: 1Gi}, limits: {memory: 1Gi}}\n      serviceAccountName: web\n";
        (DEPLOYMENT.replacen("name: web", "name: web\n  labels: {app: web}", 1) + rest).replace("web", name) + &account
    };
    let output = documents(&import(&["a", "b", "c"].map(application).concat()).stdout);
    let expected = "{bare: true, selectorOnController: true, 
        resources: {requests: {cpu: 1, memory: 1Gi}, limits: {memory: 1Gi}}}";
    assert_eq!(output[3]["spec"]["defaults"], documents(expected)[0]);
    assert_eq!(output[0]["spec"], documents("{image: 'a:1', selector: {app: a}, serviceAccount: {}}")[0]);
}

#[test]
fn a_rule_is_short_where_that_says_just_the_same() {
    let output = |rule: &str| {
        let input = format!(
            "{DEPLOYMENT}      serviceAccountName: web\n---\n{{apiVersion: v1, kind: ServiceAccount, metadata: {{name: web}}}}\n---
apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata: {{name: web}}
roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: Role, name: web}}\nsubjects: [{{kind: ServiceAccount, name: web}}]\n---
apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {{name: web}}\nrules:\n- {rule}\n"
        );
        import(&input).stdout
    };
    assert_contains(
        &output("{apiGroups: [apps], resources: [deployments/scale], verbs: [get, patch], resourceNames: [a]}"),
        "- get patch: [deployments.apps/scale]\n        resourceNames: [a]\n",
    );
    for long in [
        "{apiGroups: ['', apps], resources: [pods, deployments], verbs: [get]}",
        "{apiGroups: [''], resources: ['*'], verbs: [get]}",
        "{apiGroups: [''], resources: [pods], verbs: [approve-twice]}",
        "{apiGroups: [example.com], resources: [widgets/a.b], verbs: [get]}",
        "apiGroups: [''] # the core group\n  resources: [pods]\n  verbs: [get]",
    ] {
        assert_contains(&output(long), "    rules:\n      - apiGroups: [");
    }
}
