//! Runs the examples of the README and the manual.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::support::{Run, binary, function, resource_list, run, workload};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn read(file: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(file)).unwrap()
}

fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = read(page);
    let blocks: Vec<_> = text
        .split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().to_owned())
        .collect();
    assert!(!blocks.is_empty(), "{page}");
    blocks
}

#[test]
fn the_readmes_command_renders_an_environment() {
    let command = blocks("README.md", "sh").remove(0);
    let arguments = command.split(" -- ").nth(1).unwrap().split_whitespace().take(2);
    let run = run(binary().current_dir(ROOT).args(arguments));
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    assert!(run.stdout.contains("host: shop.example.com\n") && run.stdout.contains("namespace: shop-prod\n"));
}

#[test]
fn the_readme_shows_a_real_finding() {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("app")).unwrap();
    let faulty = read("fn-config/examples/hello.yaml").replace("name: hello", "name: web").replace(
        "  expose:\n    ingress: {host: hello.example.com}\n",
        "  replicas: 1\n  resources:\n    limits: {memory: 128MB}\n",
    );
    fs::write(directory.path().join("app/web.yaml"), faulty).unwrap();
    let shown = blocks("README.md", "text")[1]
        .lines()
        .map(|line| line.get(2..).unwrap_or_default())
        .collect::<Vec<_>>()
        .join("\n");
    let output = run(binary().current_dir(directory.path()).args(["check", "app"])).stdout;
    assert!(output.starts_with(&shown), "{output}");
}

/// The pages that describe a Workload's fields.
const REFERENCE: [&str; 2] = ["docs/workload.md", "docs/application.md"];

#[test]
fn every_workload_of_the_reference_renders_without_a_finding() {
    let examples: Vec<_> = REFERENCE.into_iter().flat_map(|page| blocks(page, "yaml")).collect();
    assert!(examples.len() > 10);
    for example in examples {
        let header = "apiVersion: fn.kpt.dev/v1alpha1\nkind: Workload\nmetadata: {name: web}\n";
        let whole = if example.starts_with("apiVersion:") { example } else { format!("{header}{example}") };
        let run = run(binary().args(["render", "-"]).write_stdin(whole.clone()));
        assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{whole}");
        let mut kinds = run.stdout.lines().filter_map(|line| line.strip_prefix("kind: "));
        assert!(
            kinds.any(|kind| ["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"].contains(&kind)),
            "{whole}"
        );
    }
}

/// Items on which a setting shows.
struct Case {
    setting: &'static str,
    value: &'static str,
    items: Vec<String>,
    /// Other settings that it depends on.
    beside: &'static str,
    /// True with the setting, and false without it.
    took_effect: fn(&Run) -> bool,
}

fn cases() -> Vec<Case> {
    let case = |setting, value, items, took_effect| Case { setting, value, items, beside: "", took_effect };
    let web = |fields: &str| vec![workload(&format!("{{image: 'registry.example.com/web:0.9.0', {fields}}}"))];
    let latest = || vec![workload("{image: 'registry.example.com/web:latest'}")];
    let allowing =
        web("port: 80, enableIngress: true")[0].replace("annotations: {", "annotations: {fn.kpt.dev/allow: no-host, ");
    let orphans = || {
        let objects = function(&resource_list(&web(""))).items().into_iter().filter(|item| item["kind"] != "Workload");
        let kptfile = "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: p}}".to_owned();
        objects.map(|object| serde_json::to_string(&object).unwrap()).chain([kptfile]).collect()
    };
    let served = |image: &str| {
        vec![
            "{apiVersion: config.porch.kpt.dev/v1alpha1, kind: FunctionConfig, metadata: {name: f}, \
             spec: {image: f, prefixes: [''], podExecutor: {tags: [v1]}}}"
                .to_owned(),
            format!(
                "{{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {{name: p}}, pipeline: {{mutators: [{{image: '{image}'}}]}}}}"
            ),
        ]
    };
    let edited = || {
        let items = function(&resource_list(&web("replicas: 2"))).items().into_iter();
        let scale = |text: String| if text.contains("\"Deployment\"") { text.replace(":2,", ":3,") } else { text };
        items.map(|item| scale(serde_json::to_string(&item).unwrap())).collect()
    };
    vec![
        case("edits", "keep", edited(), |run| run.item("Workload")["spec"]["replicas"] == 3),
        case("mode", "check", web(""), |run| run.code == 0 && run.names() == ["Workload/web"]),
        case("kubeVersion", "'1.30'", web("podTemplate: {spec: {hostUsers: false}}"), |run| {
            finds(run, "error cluster-too-old")
        }),
        case("prune", "false", orphans(), |run| run.code == 0 && run.names().contains(&"Deployment/web".to_owned())),
        case("rules", "{no-host: error}", web("port: 80, enableIngress: true"), |run| finds(run, "error no-host")),
        case("defaultImagePrefix", "example.com", served("example.com/f:v1"), |run| finds(run, "info tag-covered")),
        case("tagMatching", "exact", served("f:v1.2.0"), |run| finds(run, "error tag-not-covered")),
        case("images", "[{image: 'registry.example.com/*', tags: ['^1']}]", latest(), |run| {
            finds(run, "error image-tag-not-allowed")
        }),
        case("onlyListedImages", "true", web(""), |run| finds(run, "error image-not-listed")),
        case("podSecurity", "baseline", web("podTemplate: {spec: {hostPID: true}}"), |run| {
            finds(run, "error pod-security-level")
        }),
        case("locked", "[no-host]", vec![allowing], |run| finds(run, "warning no-host")),
        Case {
            beside: "mode: check,",
            ..case(
                "scope",
                "workloads",
                vec!["{apiVersion: v1, kind: ConfigMap, metadata: {name: A}}".to_owned()],
                |run| run.code == 0,
            )
        },
    ]
}

fn finds(run: &Run, finding: &str) -> bool {
    run.findings().iter().any(|found| found.starts_with(&format!("{finding} ")))
}

impl Case {
    fn run(&self, config: &str) -> Run {
        function(&format!("{}functionConfig: {config}\n", resource_list(&self.items)))
    }
}

#[test]
fn every_setting_has_a_case() {
    let schema: serde_json::Value = serde_json::from_str(&run(binary().arg("schema")).stdout).unwrap();
    let settings = schema["definitions"]["SettingsSpec"]["properties"].as_object().unwrap();
    let tested: BTreeSet<_> = cases().iter().map(|case| case.setting).collect();
    assert_eq!(tested, settings.keys().map(String::as_str).collect());
}

#[test]
fn each_setting_takes_effect() {
    let settings = |spec| {
        format!("{{apiVersion: fn.kpt.dev/v1alpha1, kind: WorkloadSettings, metadata: {{name: s}}, spec: {{{spec}}}}}")
    };
    for case @ Case { setting, value, beside, took_effect, .. } in &cases() {
        let [with, without] =
            [format!("{beside}{setting}: {value}"), beside.to_string()].map(|spec| case.run(&settings(spec)));
        assert!(took_effect(&with), "`{setting}` has no effect:\n{}", with.stdout);
        assert!(!took_effect(&without), "the case passes without `{setting}`:\n{}", without.stdout);
    }
}

/// So an example must give each setting a value that has the effect of its case.
#[test]
fn each_setting_of_the_examples_takes_effect() {
    let cases = cases();
    for example in blocks("docs/settings.md", "yaml") {
        let example: serde_json::Value = serde_yaml::from_str(&example).unwrap();
        let body = if example["kind"] == "ConfigMap" { "data" } else { "spec" };
        for (key, value) in example[body].as_object().unwrap() {
            let case = cases.iter().find(|case| key.split('.').next() == Some(case.setting)).unwrap();
            let mut alone = example.clone();
            alone[body] = serde_json::json!({key: value});
            assert!((case.took_effect)(&case.run(&alone.to_string())), "`{key}: {value}` has no effect");
        }
    }
}

#[test]
fn the_reference_names_every_field() {
    let schema: serde_json::Value = serde_json::from_str(&read("fn-config/schema.json")).unwrap();
    let pages = REFERENCE.into_iter().chain(["docs/settings.md", "docs/layers.md"]).map(read).collect::<String>();
    // A probe's own fields are Kubernetes'.
    let is_ours = |name: &str| !name.starts_with("io.k8s.") && !matches!(name, "Probe" | "GrpcProbe");
    for (_, definition) in schema["definitions"].as_object().unwrap().iter().filter(|(name, _)| is_ours(name)) {
        let fields = definition["properties"].as_object().into_iter().flatten();
        for (field, _) in fields.filter(|(_, shape)| !shape.to_string().contains("VolumeSource")) {
            assert!(
                [format!("{field}`"), format!("{field}:")].iter().any(|mention| pages.contains(mention)),
                "{field}"
            );
        }
    }
}

/// The lines outside fenced blocks.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").step_by(2).flat_map(str::lines)
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> BTreeSet<String> {
    let mut anchors = BTreeSet::new();
    for line in prose(page).filter(|line| line.starts_with('#')) {
        let heading = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        let anchor: String = heading.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).collect();
        let mut candidates = [anchor.clone()].into_iter().chain((1..).map(|repeat| format!("{anchor}-{repeat}")));
        anchors.insert(candidates.find(|candidate| !anchors.contains(candidate)).unwrap());
    }
    anchors
}

fn broken_links(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let targets = prose(&text).flat_map(|line| line.split("](").skip(1)).filter_map(|rest| rest.split(')').next());
    let is_sound = |target: &str| {
        let (file, anchor) = target.split_once('#').map_or((target, None), |(file, anchor)| (file, Some(anchor)));
        let file = if file.is_empty() { page.to_owned() } else { page.parent().unwrap().join(file) };
        file.exists() && anchor.is_none_or(|anchor| anchors(&fs::read_to_string(&file).unwrap()).contains(anchor))
    };
    targets.filter(|target| !target.contains("://") && !is_sound(target)).map(str::to_owned).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let pages = ["", "docs"].into_iter().flat_map(|directory| fs::read_dir(Path::new(ROOT).join(directory)).unwrap());
    let broken: Vec<_> = pages
        .map(|entry| entry.unwrap().path())
        .filter(|page| page.extension().is_some_and(|extension| extension == "md"))
        .flat_map(|page| broken_links(&page).into_iter().map(move |link| format!("{}: {link}", page.display())))
        .collect();
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_broken_link_is_found() {
    let directory = tempfile::tempdir().unwrap();
    let page = directory.path().join("a.md");
    fs::write(directory.path().join("b.md"), "# `podTemplate`, again\n## Twice\n## Twice\n```sh\n# comment\n```\n")
        .unwrap();
    let sound = "[a](#top) [a](b.md) [a](b.md#podtemplate-again) [a](b.md#twice-1) [a](https://example.com/#x)";
    fs::write(&page, format!("# Top\n{sound}\n[a](#twice) [a](c.md) [a](b.md#top) [a](b.md#comment)\n")).unwrap();
    assert_eq!(broken_links(&page), ["#twice", "c.md", "b.md#top", "b.md#comment"]);
}
