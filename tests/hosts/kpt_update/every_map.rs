//! Deletes each map of each example upstream. One update takes all the cases, each in a namespace of its own.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;
use serde_yaml::{Mapping, Value};

use super::{APPLICATION, get};
use crate::kpt::{RENDER, kptfile};
use crate::sandbox::{Run, Sandbox, read, repository};

/// The documents of an example, before and after upstream deletes a map of its Workload.
struct Case {
    name: String,
    before: Vec<Value>,
    after: Vec<Value>,
}

fn documents(text: &str) -> Vec<Value> {
    serde_yaml::Deserializer::from_str(text).map(|document| Value::deserialize(document).unwrap()).collect()
}

fn text(documents: &[Value]) -> String {
    documents.iter().map(|document| serde_yaml::to_string(document).unwrap()).collect::<Vec<_>>().join("---\n")
}

/// The keys that lead to each map below a node. An update takes a list whole, so lists are passed over.
fn maps(node: &Value) -> Vec<Vec<Value>> {
    let children = node.as_mapping().into_iter().flatten().filter(|(_, child)| child.is_mapping());
    let paths = children.flat_map(|(key, child)| {
        std::iter::once(Vec::new()).chain(maps(child)).map(|below| [vec![key.clone()], below].concat())
    });
    paths.collect()
}

/// Each deletion after which the example still renders.
fn cases(example: &str, text_of_example: &str) -> Vec<Case> {
    let before = documents(text_of_example);
    let mut cases = Vec::new();
    for (position, workload) in before.iter().enumerate().filter(|(_, document)| document["kind"] == "Workload") {
        for keys in maps(workload) {
            let path = keys.iter().map(|key| key.as_str().unwrap()).collect::<Vec<_>>().join(".");
            let (mut after, (last, above)) = (before.clone(), keys.split_last().unwrap());
            above
                .iter()
                .fold(&mut after[position], |node, key| &mut node[key])
                .as_mapping_mut()
                .unwrap()
                .shift_remove(last);
            let items = serde_json::to_string(&after).unwrap();
            let list = format!("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems: {items}\n");
            if path != "metadata.annotations" && krm_workload::process(list.as_bytes()).unwrap().succeeded() {
                cases.push(Case { name: format!("{path} of {example}"), before: before.clone(), after });
            }
        }
    }
    cases
}

fn cases_of_the_examples() -> Vec<Case> {
    let entries = fs::read_dir(repository().join("fn-config/examples")).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries.filter(|path| path.extension().is_some_and(|ext| ext == "yaml")).collect();
    files.sort();
    files.iter().flat_map(|file| cases(&file.file_name().unwrap().display().to_string(), &read(file))).collect()
}

fn write(sandbox: &Sandbox, package: &str, index: usize, documents: &[Value]) {
    let mut documents = documents.to_vec();
    for document in &mut documents {
        document["metadata"]["namespace"] = format!("case-{index}").into();
    }
    sandbox.write(&format!("{package}/case-{index}/app.yaml"), text(&documents));
}

/// A label changes every object, so that the update deletes none of them.
fn change_locally(sandbox: &Sandbox, package: &str, index: usize) {
    let mut documents = documents(&sandbox.read(&format!("{package}/case-{index}/app.yaml")));
    for workload in documents.iter_mut().filter(|document| document["kind"] == "Workload") {
        workload["metadata"]["labels"]["site"] = "edge".into();
        workload["spec"]["image"] = "registry.example.com/mine:1".into();
    }
    write(sandbox, package, index, &documents);
}

/// A map that upstream empties and one that it deletes look the same, if neither changes an object.
fn without_empty_maps(node: &Value) -> Value {
    if let Some(items) = node.as_sequence() {
        return items.iter().map(without_empty_maps).collect();
    }
    let Some(map) = node.as_mapping() else { return node.clone() };
    let entries = map.iter().map(|(key, value)| (key.clone(), without_empty_maps(value)));
    Value::Mapping(entries.filter(|(_, value)| *value != Value::Mapping(Mapping::new())).collect())
}

fn count_empty_maps(node: &Value) -> usize {
    node.as_mapping().map_or(0, |map| usize::from(map.is_empty()) + map.values().map(count_empty_maps).sum::<usize>())
}

/// A case's documents by file, without the mark that fetching adds.
fn contents(sandbox: &Sandbox, package: &str, index: usize) -> BTreeMap<String, Vec<Value>> {
    let files = sandbox.files(&format!("{package}/case-{index}")).into_iter().map(|(name, text)| {
        let mut documents = documents(&text);
        for document in &mut documents {
            let metadata = document["metadata"].as_mapping_mut().unwrap();
            let annotations = metadata.entry("annotations".into()).or_insert(Mapping::new().into());
            annotations.as_mapping_mut().unwrap().remove("internal.kpt.dev/upstream-identifier");
        }
        (name, documents)
    });
    files.collect()
}

/// The names of the cases in which a clone differs from upstream's package.
fn failures<'c>(sandbox: &Sandbox, clone: &str, cases: &'c [Case]) -> Vec<&'c str> {
    let failed = cases.iter().enumerate().filter(|(index, case)| {
        let [mut ours, mut theirs] = [clone, "pkg"].map(|package| contents(sandbox, package, *index));
        let count = |documents: &[Value]| documents.iter().map(count_empty_maps).sum::<usize>();
        if count(&case.after) > count(&case.before) {
            for written in ours.values_mut().chain(theirs.values_mut()) {
                *written = written.iter().map(without_empty_maps).collect();
            }
        }
        ours != theirs
    });
    failed.map(|(_, case)| case.name.as_str()).collect()
}

/// Compares an untouched clone and a changed one with upstream's package, the latter with the same changes.
fn check(cases: &[Case]) {
    let sandbox = Sandbox::new();
    let render = |package: &str| sandbox.command(&format!("{RENDER} {package}")).succeeds().stderr;
    let change = |package: &str| {
        (0..cases.len()).for_each(|index| change_locally(&sandbox, package, index));
        render(package);
    };
    let publish = |documents: fn(&Case) -> &[Value]| {
        cases.iter().enumerate().for_each(|(index, case)| write(&sandbox, "pkg", index, documents(case)));
        render("pkg");
        sandbox.commit("pkg");
    };
    sandbox.write("pkg/Kptfile", kptfile("pkg", &["krm-workload"]));
    publish(|case| &case.before);
    for clone in ["untouched", "changed"] {
        get(&sandbox, "pkg", clone, "resource-merge");
    }
    render("untouched");
    change("changed");
    publish(|case| &case.after);

    for clone in ["untouched", "changed"] {
        sandbox.command(&format!("kpt pkg update {clone}")).succeeds();
        let report = render(clone);
        let alarms = ["do not confirm", "was edited"];
        assert_eq!(report.lines().find(|line| alarms.iter().any(|alarm| line.contains(alarm))), None);
    }

    assert_eq!(failures(&sandbox, "untouched", cases), [""; 0]);
    change("pkg");
    assert_eq!(failures(&sandbox, "changed", cases), [""; 0]);
}

/// kpt uses one core, so the cases are shared between two tests.
fn check_every_second_case(first: usize) {
    let cases: Vec<_> = cases_of_the_examples().into_iter().skip(first).step_by(2).collect();
    assert!(cases.len() > 30, "{} cases", cases.len());
    check(&cases);
}

#[test]
fn upstream_deletes_each_even_map_of_the_examples() {
    check_every_second_case(0);
}

#[test]
fn upstream_deletes_each_odd_map_of_the_examples() {
    check_every_second_case(1);
}

#[test]
fn upstream_deletes_each_map_of_a_whole_application() {
    let cases = cases("the application", APPLICATION);
    for field in ["files", "storage", "networkPolicy", "patches", "job", "cronJob", "statefulSet", "labels"] {
        assert!(cases.iter().any(|case| case.name.contains(&format!(".{field} of"))), "no case deletes {field}");
    }
    check(&cases);
}
