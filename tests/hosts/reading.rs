//! kubectl's own word on what the forms of `tests/reading` mean, and on the texts that we write.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

#[path = "../offline/reading/forms.rs"]
mod forms;

fn read_by_kubectl(text: &str) -> Vec<Value> {
    let sandbox = Sandbox::new();
    sandbox.write("input.yaml", text);
    let printed = sandbox.command("kubectl annotate --local -f input.yaml -o json read=yes").succeeds();
    serde_json::Deserializer::from_str(&printed.stdout).into_iter().map(Result::unwrap).collect()
}

#[test]
fn each_form_means_to_kubectl_what_it_means_to_us() {
    for (written, meant) in forms::FORMS {
        assert_eq!(read_by_kubectl(&forms::workload(written))[0]["spec"]["args"], json!(meant), "{written}");
    }
    for text in forms::pairs() {
        let names: Vec<_> = read_by_kubectl(&text).iter().map(|object| object["metadata"]["name"].clone()).collect();
        assert_eq!(names, ["a", "b"], "{text}");
    }
}

#[test]
fn a_users_text_reaches_kubectl_as_text() {
    let pieces = [
        "",
        "a",
        "y",
        "N",
        "oN",
        "Off",
        "no",
        "true",
        "False",
        "null",
        "NULL",
        "~",
        "nan",
        "Inf",
        ".inf",
        "e3",
        "0",
        "1",
        "0x",
        "0o",
        "_",
        "-",
        ".",
        ":",
        "/",
        "2024-01-01",
        "<<",
        "=",
        " ",
        "#",
        "'",
    ];
    let texts: Vec<_> = pieces.iter().flat_map(|first| pieces.map(|second| format!("{first}{second}"))).collect();
    let sandbox = Sandbox::new();
    sandbox.write("web.yaml", forms::workload(&format!(" {}", json!(texts))));
    let objects = read_by_kubectl(&sandbox.command("krm-workload render web.yaml").succeeds().stdout);
    let deployment = objects.iter().find(|object| object["kind"] == "Deployment").unwrap();
    assert_eq!(deployment["spec"]["template"]["spec"]["containers"][0]["args"], json!(texts));
}
