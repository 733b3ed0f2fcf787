//! Runs the examples of the README and the manual.

mod support;

use std::fs;
use std::path::Path;

use support::{HEADER, binary, function, run};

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
fn the_readme_shows_what_its_command_does() {
    let command = blocks("README.md", "sh").remove(0);
    let arguments: Vec<_> = command.split(" -- ").nth(1).unwrap().split_whitespace().take(2).collect();
    assert_eq!(blocks("README.md", "yaml")[0], read(arguments[1]));

    let output = run(binary().current_dir(ROOT).args(&arguments)).stdout;
    let printed: Vec<_> = output.lines().filter_map(|line| line.strip_prefix("kind: ")).collect();
    let readme = read("README.md");
    let promised: Vec<_> =
        readme.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once("/hello`")?.0)).collect();
    assert_eq!((printed.len(), &printed), (4, &promised));
}

#[test]
fn the_readme_shows_a_real_finding() {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("app")).unwrap();
    let workload = blocks("README.md", "yaml")[0].replace("name: hello", "name: web");
    let faulty = workload.replace(
        "  expose:\n    ingress: {host: hello.example.com}\n",
        "  replicas: 1\n  resources:\n    limits: {memory: 128MB}\n",
    );
    fs::write(directory.path().join("app/web.yaml"), faulty).unwrap();
    let shown = blocks("README.md", "text")[0]
        .lines()
        .map(|line| line.get(2..).unwrap_or_default())
        .collect::<Vec<_>>()
        .join("\n");
    let output = run(binary().current_dir(directory.path()).args(["check", "app"])).stdout;
    assert!(output.starts_with(&shown), "{output}");
}

#[test]
fn every_workload_of_the_reference_renders_without_a_finding() {
    for spec in blocks("docs/workload.md", "yaml") {
        let workload = format!("apiVersion: fn.kpt.dev/v1alpha1\nkind: Workload\nmetadata: {{name: web}}\n{spec}");
        let run = run(binary().args(["render", "-"]).write_stdin(workload));
        assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{spec}");
        assert!(run.stdout.contains("kind: Deployment"));
    }
}

#[test]
fn the_settings_examples_take_effect() {
    let workload = support::workload("{image: 'registry.example.com/web:1.0.0', port: 80, enableIngress: true}");
    for settings in blocks("docs/settings.md", "yaml") {
        let input = format!("{HEADER}items:\n- {workload}\nfunctionConfig:\n  {}", settings.replace('\n', "\n  "));
        assert_eq!(function(&input).findings(), ["error no-host spec.enableIngress"]);
    }
}

#[test]
fn the_reference_names_every_field() {
    let schema: serde_json::Value = serde_json::from_str(&read("fn-config/schema.json")).unwrap();
    let pages = read("docs/workload.md") + &read("docs/settings.md");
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

#[test]
fn every_link_leads_to_a_file() {
    let pages = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages.chain([Path::new(ROOT).join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        for target in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|target| !target.contains("://"))
        {
            assert!(page.parent().unwrap().join(target).exists(), "{} links to {target}", page.display());
        }
    }
}
