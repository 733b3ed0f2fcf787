//! What `import` writes for whole applications. Each file in `apps/` has its expected output beside it.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::meaning::documents;
use super::mutation;
use super::run::{command, import};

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
        assert_eq!(run.stdout, read(&format!("{name}.imported")), "{name}");
        assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
    }
}

#[test]
fn stderr_ends_with_the_counts() {
    assert_eq!(
        import(&read("plain")).stderr,
        "1 controller imported, 0 left; 0 Workloads with patches; 89 lines before, 43 after\n"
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
