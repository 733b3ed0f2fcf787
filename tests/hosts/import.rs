//! `import` on other projects' applications, and `mode: import` under kpt.

use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value;

use crate::component::BUILD;
use crate::kpt::{EVAL, RENDER, assert_same_files, kptfile};
use crate::sandbox::{Run, Sandbox, assert_contains, assert_lacks, read};

#[path = "../offline/import/meaning.rs"]
mod meaning;
#[path = "../offline/import/mutation.rs"]
mod mutation;
#[path = "../offline/import/run.rs"]
#[allow(dead_code, reason = "its fixtures are for the other crate")]
mod run;

use meaning::{documents, identify, stream};

const IMPORT: &str = "kpt fn eval pkg --exec krm-workload --truncate-output=false -- mode=import";
const CONTROLLERS: [&str; 5] = ["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"];

/// The name of each application, and its files' texts.
fn applications() -> Vec<(String, Vec<String>)> {
    let real = real();
    let mut paths: Vec<_> = fs::read_dir(real.join("apps"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
        .collect();
    paths.sort();
    paths.push(real.join("online-boutique.yaml"));
    let texts = |path: &PathBuf| {
        let files = ignore::WalkBuilder::new(path).standard_filters(false).sort_by_file_name(Ord::cmp).build();
        files
            .map(|entry| entry.unwrap().into_path())
            .filter(|file| file.is_file())
            .map(|file| read(&file) + "\n")
            .collect()
    };
    paths.iter().map(|path| (path.file_name().unwrap().display().to_string(), texts(path))).collect()
}

/// In block style, without comments.
fn lines(objects: &[Value]) -> usize {
    stream(objects).lines().count() - objects.len()
}

#[test]
fn real_applications_become_short_workloads_with_real_files() {
    let (mut controllers, mut workloads, mut defaults, mut replaced) = (0, Vec::new(), Vec::new(), Vec::new());
    for (name, files) in applications().into_iter().filter(|(name, _)| real().join("apps").join(name).exists()) {
        let input = files.join("---\n");
        let run = run::import(&input);
        run::command("render", &run.stdout);
        for comment in
            input.lines().map(str::trim).filter(|line| line.starts_with("# ") && !line.starts_with("# Source: "))
        {
            assert_contains(&run.stdout, comment);
        }
        let (before, after) = (documents(&input), documents(&run.stdout));
        controllers += before.iter().filter(|object| CONTROLLERS.iter().any(|kind| object["kind"] == *kind)).count();
        replaced.extend(before.into_iter().filter(|object| !after.contains(object)));
        defaults.extend(after.iter().filter(|object| object["kind"] == "WorkloadDefaults").cloned());
        for workload in after.into_iter().filter(|object| object["kind"] == "Workload") {
            let text = stream(std::slice::from_ref(&workload));
            assert!(!text.contains("$patch") && !text.contains(": null\n"), "{text}");
            if let Some(patches) = workload["spec"].get("patches") {
                println!("{name}: {} has the patches {patches}", identify(&workload));
            }
            workloads.push(workload);
        }
        run.stderr.lines().filter(|line| line.contains("stays as it is")).for_each(|line| println!("{name}: {line}"));
    }
    let unpatched = workloads.iter().filter(|workload| workload["spec"].get("patches").is_none()).count();
    let [imported, unpatched, size] = [
        ("controllers imported", workloads.len(), controllers),
        ("Workloads without patches", unpatched, workloads.len()),
        ("lines", lines(&workloads) + lines(&defaults), lines(&replaced)),
    ]
    .map(|(what, part, whole)| {
        let percent = 100.0 * part as f64 / whole as f64;
        println!("{what}: {part} of {whole}, {percent:.1}%");
        percent
    });
    assert!(imported >= 97.0 && unpatched >= 85.0 && size <= 60.0);
}

fn real() -> PathBuf {
    PathBuf::from(env::var_os("KRM_WORKLOAD_REAL").expect("KRM_WORKLOAD_REAL is not set"))
}

/// The pods of each controller that a stream holds.
fn pods(objects: &[Value]) -> Vec<(String, Value)> {
    let controllers = objects.iter().filter(|object| CONTROLLERS.iter().any(|kind| object["kind"] == *kind));
    let mut pods: Vec<_> = controllers
        .map(|it| (identify(it), it["spec"].get("jobTemplate").unwrap_or(&it["spec"]["template"]).clone()))
        .collect();
    pods.sort_by_key(|(id, _)| id.clone());
    pods
}

#[test]
fn what_import_prints_gives_the_same_pods_under_every_host_with_real_files() {
    for (name, files) in applications() {
        let sandbox = Sandbox::new();
        let imported = run::command("import", &files.join("---\n")).stdout;
        let ours: Vec<_> =
            imported.split("\n---\n").filter(|document| document.contains("apiVersion: fn.kpt.dev/")).collect();
        sandbox.write("pkg/all.yaml", ours.join("\n---\n") + "\n");
        let rendered = pods(&documents(&sandbox.command("krm-workload render pkg").succeeds().stdout));
        assert!(!rendered.is_empty(), "{name}");

        sandbox.copy_fn_config("kustomize/component", "function");
        sandbox.write("kustomization.yaml", "resources: [pkg/all.yaml]\ncomponents: [function]\n");
        assert_eq!(pods(&documents(&sandbox.command(BUILD).succeeds().stdout)), rendered, "{name} under kustomize");
        sandbox.command(EVAL).succeeds();
        let stored = sandbox.files("pkg/generated").into_values().collect::<Vec<_>>().join("---\n");
        assert_eq!(pods(&documents(&stored)), rendered, "{name} under kpt");
    }
}

#[test]
fn real_environments_become_a_small_tree_with_real_files() {
    let (mut before, mut after, mut controllers, mut left) = (0, 0, 0, 0);
    for application in
        fs::read_dir(real().join("envs")).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir())
    {
        let sandbox = Sandbox::new();
        let mut import = sandbox.command("krm-workload import --out out");
        for file in fs::read_dir(application).unwrap().map(|entry| entry.unwrap().path()) {
            import.arg(format!("--env={}={}", file.file_stem().unwrap().display(), file.display()));
            let objects = documents(&read(&file));
            (before, controllers) = (before + lines(&objects), controllers + pods(&objects).len());
        }
        import.succeeds();
        for (_, text) in sandbox.files("out").iter().filter(|(path, _)| !path.starts_with("krm-workload/")) {
            (after, left) = (after + lines(&documents(text)), left + pods(&documents(text)).len());
        }
    }
    println!("{left} of {controllers} controllers stay plain; {after} of {before} lines");
    assert!(controllers > 0 && left * 20 <= controllers && after * 100 <= before * 45);
}

#[test]
fn changed_environments_are_reproduced_exactly_with_real_files() {
    let is_small = |object: &Value| object.to_string().len() < 20_000;
    let objects = |(_, files): (_, Vec<String>)| documents(&files.join("---\n")).into_iter().filter(is_small).collect();
    mutation::check_environments(&applications().into_iter().map(objects).collect::<Vec<_>>(), 43);
}

#[test]
fn the_readmes_commands_run_on_online_boutique_with_real_files() {
    let sandbox = Sandbox::new();
    sandbox.write("boutique.yaml", read(&real().join("online-boutique.yaml")));
    let original = documents(&sandbox.read("boutique.yaml"));
    sandbox.command("krm-workload import --env prod=boutique.yaml --out shop").succeeds();
    sandbox.write("pkg/all.yaml", sandbox.command("krm-workload import boutique.yaml").succeeds().stdout);
    sandbox.write("pkg/Kptfile", kptfile("pkg", &["krm-workload"]));
    sandbox.command(&format!("{RENDER} pkg")).succeeds();
    for command in [&format!("{BUILD} shop/prod"), "krm-workload render shop/prod", "krm-workload render pkg"] {
        let objects = documents(&sandbox.command(command).succeeds().stdout);
        assert_eq!(meaning::differences(&original, &objects), [""; 0], "{command}");
    }
    sandbox.command("krm-workload check --strict shop pkg").succeeds();
    assert_contains(&sandbox.command("krm-workload diff boutique.yaml pkg").succeeds().stdout, "No changes.");
}

#[test]
fn changes_are_imported_exactly_or_left_alone_with_real_files() {
    let of_a_workload =
        |object: &Value| !["CustomResourceDefinition", "ConfigMap"].iter().any(|kind| object["kind"] == *kind);
    let objects =
        |(_, files): (_, Vec<String>)| documents(&files.join("---\n")).into_iter().filter(of_a_workload).collect();
    mutation::check(&applications().into_iter().map(objects).collect::<Vec<_>>(), 215);
}

const APPLICATION: &str = "\
# The storefront.
apiVersion: apps/v1
kind: Deployment
metadata: # kpt-merge: /web
  name: web
spec:
  replicas: 2 # kpt-set: ${replicas}
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: web
        image: web:1.0 # kpt-set: web:${tag}
        env:
        # Seconds.
        - name: TIMEOUT
          value: \"30\"
        ports:
        - containerPort: 8080
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector:
    app: web
  ports:
  - port: 80 # The balancer expects this one.
    targetPort: 8080
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web # Not imported.
";

/// Adds the entry that the import asked for. The render after that must change no file.
#[track_caller]
fn render_changes_nothing(sandbox: &Sandbox) {
    sandbox.write("pkg/Kptfile", kptfile("pkg", &["krm-workload"]));
    let imported = sandbox.files("pkg");
    sandbox.command(&format!("{RENDER} pkg")).succeeds();
    assert_same_files(&sandbox.files("pkg"), &imported);
}

#[test]
fn kpt_converts_a_package_in_place_with_its_comments_and_setters() {
    let sandbox = Sandbox::new();
    sandbox.write("pkg/Kptfile", kptfile("pkg", &[]));
    sandbox.write("pkg/web.yaml", APPLICATION);
    let report = sandbox.command(IMPORT).succeeds().stderr;
    assert_contains(&report, "add `- exec: krm-workload`");
    assert_contains(&report, "1 controller imported, 0 left");
    assert_eq!(sandbox.file_names("pkg"), ["Kptfile", "web-workload.yaml", "web.yaml"]);
    for kept in [
        "# The storefront.\napiVersion",
        "replicas: 2 # kpt-set: ${replicas}",
        "image: web:1.0 # kpt-set: web:${tag}",
        "# Seconds.\n    TIMEOUT",
        "port: 80 # The balancer expects this one.",
    ] {
        assert_contains(&sandbox.read("pkg/web-workload.yaml"), kept);
    }
    assert_contains(&sandbox.read("pkg/web.yaml"), "name: web # Not imported.");
    assert_lacks(&sandbox.read("pkg/web.yaml"), "kpt-set");
    render_changes_nothing(&sandbox);

    let functions = env::var("KRM_WORKLOAD_FUNCTIONS").expect("KRM_WORKLOAD_FUNCTIONS is not set");
    sandbox.command(&format!("kpt fn eval pkg --exec {functions}/apply-setters -- tag=2.0 replicas=5")).succeeds();
    sandbox.command(&format!("{RENDER} pkg")).succeeds();
    let objects = sandbox.objects("pkg");
    assert_eq!(objects.container("web")["image"], "web:2.0");
    assert_eq!(objects.get("Deployment web")["spec"]["replicas"], 5);
}

#[test]
fn the_render_after_a_conversion_changes_nothing_with_real_files() {
    for (name, files) in applications() {
        let sandbox = Sandbox::new();
        sandbox.write("pkg/Kptfile", kptfile("pkg", &[]));
        files.iter().enumerate().for_each(|(index, text)| sandbox.write(&format!("pkg/{index}.yaml"), text));
        let report = sandbox.command(IMPORT).succeeds().stderr;
        assert!(report.contains("now generates"), "{name}: {report}");
        render_changes_nothing(&sandbox);
    }
}
