//! Imports a text, and checks that the result gives the same objects.

use serde_json::Value;

use super::meaning::{differences, documents, stream};
use crate::support::{Run, binary, run};

#[track_caller]
pub(crate) fn command(name: &str, input: &str) -> Run {
    let run = run(binary().args([name, "-"]).write_stdin(input));
    assert_eq!(run.code, 0, "{}\n{input}", run.stderr);
    run
}

/// The objects that the output of an import stands for. Plain ones are not rendered, since they may be invalid.
#[track_caller]
pub(crate) fn objects_of(imported: &str) -> Vec<Value> {
    let (workloads, mut objects): (Vec<_>, Vec<_>) =
        documents(imported).into_iter().partition(|it| it["apiVersion"] == "fn.kpt.dev/v1alpha1");
    if !workloads.is_empty() {
        let is_workload = |document: &&str| document.lines().any(|line| line == "apiVersion: fn.kpt.dev/v1alpha1");
        let texts: Vec<_> = imported.split("\n---\n").filter(is_workload).collect();
        assert_eq!(texts.len(), workloads.len(), "{}", stream(&workloads));
        objects.extend(documents(&command("render", &(texts.join("\n---\n") + "\n")).stdout));
    }
    objects
}

/// The output gives the same objects as the input, and importing it again changes nothing.
#[track_caller]
pub(crate) fn import(input: &str) -> Run {
    let run = command("import", input);
    assert_eq!(differences(&documents(input), &objects_of(&run.stdout)), [""; 0], "{}", run.stdout);
    assert_eq!(command("import", &run.stdout).stdout, run.stdout);
    run
}

/// A Deployment `web` whose lines tests replace or add to. It ends inside its container.
pub(crate) const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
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
        image: web:1
";

/// Its Service. It ends inside its port.
pub(crate) const SERVICE: &str = "\
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector:
    app: web
  ports:
  - port: 80
";

#[track_caller]
pub(crate) fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
