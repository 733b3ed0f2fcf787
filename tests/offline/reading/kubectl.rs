//! What kubectl reads is read, with the same meaning. `tests/hosts/reading.rs` asks kubectl itself.

use serde::Deserialize;
use serde_yaml::Value;

use super::forms::{FORMS, pairs, workload};
use crate::support::{HEADER, Run, binary, run};

fn render(input: &str) -> Run {
    run(binary().args(["render", "-"]).write_stdin(input))
}

fn as_item(document: &str) -> String {
    format!("- {}\n", document.trim_end().replace('\n', "\n  "))
}

fn documents(run: &Run) -> Vec<Value> {
    assert_eq!(run.code, 0, "{}", run.stderr);
    match serde_json::Deserializer::from_str(&run.stdout).into_iter().collect() {
        Ok(objects) => objects,
        Err(_) => {
            serde_yaml::Deserializer::from_str(&run.stdout).map(|text| Value::deserialize(text).unwrap()).collect()
        }
    }
}

#[test]
fn each_form_gives_the_arguments_that_it_means() {
    for (written, meant) in FORMS {
        let objects = documents(&render(&workload(written)));
        let deployment = objects.iter().find(|object| object["kind"] == "Deployment").unwrap();
        let container = &deployment["spec"]["template"]["spec"]["containers"][0];
        assert_eq!(container["args"], Value::from(*meant), "{written}");
        if written.contains("env:") {
            assert_eq!(container["env"], serde_yaml::from_str::<Value>("[{name: A, value: x}]").unwrap(), "{written}");
        }
    }
}

#[test]
fn each_form_passes_through_in_a_foreign_item() {
    for (written, _) in FORMS {
        let item = as_item(&workload(written).replace("Workload", "Other"));
        let input = format!("{HEADER}items:\n{item}{}", item.replace("web", "second"));
        let run = run(binary().write_stdin(input.as_str()));
        assert_eq!((run.code, run.stdout, run.stderr), (0, input, String::new()));
    }
}

#[test]
fn json_objects_in_a_row_and_joined_files_are_documents() {
    for text in pairs() {
        let names: Vec<_> = documents(&render(&text)).iter().map(|object| object["metadata"]["name"].clone()).collect();
        assert_eq!(names, ["a", "b"], "{text}");
    }
}

#[test]
fn a_second_json_object_after_a_resource_list_is_refused() {
    let list = r#"{"apiVersion":"config.kubernetes.io/v1","kind":"ResourceList","items":[]}"#;
    let run = run(binary().write_stdin(format!("{list}\n{list}\n")));
    assert!(run.code == 1 && run.stderr.contains("a second document"), "{}", run.stderr);
}

#[test]
fn near_misses_are_still_refused() {
    for written in
        [" [- a]", " [\"a\"b]", " [\"\\q\"]", " [a]b", "\n\t- a", " [a] # [\n\tb: c", "\n  - *k: x", " {a:[b]}"]
    {
        let run = render(&workload(written));
        assert!(run.code == 1 && run.stderr.contains("not valid YAML"), "{written}: {}", run.stderr);
    }
    for text in ["{\"a\": 1}\n{\"b\": 2", "{\"a\": 1}\n[]", "{a: 1}\n{b: 2}", "---\n{}\n{}"] {
        let run = render(text);
        assert!(run.code == 1 && run.stderr.contains("not valid YAML"), "{text}: {}", run.stderr);
    }
}
