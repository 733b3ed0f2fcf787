//! What a Workload becomes, and what each mistake in one is told. The cases are in `testdata/workload/`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_yaml::Value;

use crate::support::{Run, function, resource_list, workload};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Form {
    /// The fields beside `image`, in flow style.
    spec: String,
    kube: Option<String>,
    /// `KIND/NAME` of every object, in any order.
    makes: Option<Vec<String>>,
    /// By `KIND/NAME`, fields that the object has. A list is given whole, and null stands for absent.
    /// `pod` and `container` are short for the pod spec and the first container of `Deployment/web`.
    #[serde(default)]
    with: BTreeMap<String, Value>,
    /// `SEVERITY RULE PATH` of every finding.
    #[serde(default)]
    finds: Vec<String>,
}

/// Adds an `image` unless the fields start with their own.
fn expand(fields: &str, kube: Option<&str>) -> Run {
    let has_image = fields.starts_with("image:");
    let image = if has_image { "" } else { "image: 'app:1.0.0', " };
    let list = resource_list(&[workload(&format!("{{{image}{fields}}}"))]);
    let config = kube.map(|version| {
        format!("functionConfig: {{apiVersion: v1, kind: ConfigMap, data: {{kubeVersion: '{version}'}}}}\n")
    });
    function(&(list + &config.unwrap_or_default()))
}

fn holds(actual: &Value, wanted: &Value) -> bool {
    match (actual, wanted) {
        (Value::Mapping(_), Value::Mapping(fields)) => fields.iter().all(|(key, value)| holds(&actual[key], value)),
        (Value::Sequence(actual), Value::Sequence(wanted)) => {
            actual.len() == wanted.len() && actual.iter().zip(wanted).all(|(actual, wanted)| holds(actual, wanted))
        }
        _ => actual == wanted,
    }
}

fn check_form(form: &Form) -> Result<(), String> {
    let run = expand(&form.spec, form.kube.as_deref());
    if run.code != 0 || run.findings() != form.finds {
        return Err(format!("finds {:?}", run.findings()));
    }
    let mut objects: BTreeMap<_, _> = run.names().into_iter().zip(run.items()).collect();
    objects.remove("Workload/web");
    let is_whole =
        |names: &Vec<String>| names.len() == objects.len() && names.iter().all(|name| objects.contains_key(name));
    if !form.makes.as_ref().is_none_or(is_whole) {
        return Err(format!("makes {:?}", objects.keys()));
    }
    for (name, wanted) in &form.with {
        let pod = || objects.get("Deployment/web").map(|deployment| &deployment["spec"]["template"]["spec"]);
        let actual = match name.as_str() {
            "pod" => pod(),
            "container" => pod().map(|pod| &pod["containers"][0]),
            _ => objects.get(name),
        };
        if !actual.is_some_and(|actual| holds(actual, wanted)) {
            return Err(format!("{name} is {}", serde_json::to_string(&actual).unwrap()));
        }
    }
    Ok(())
}

#[test]
fn valid_forms_give_their_objects() {
    let forms: BTreeMap<String, Form> =
        serde_yaml::from_str(include_str!("../../testdata/workload/forms.yaml")).unwrap();
    let failures: Vec<_> =
        forms.iter().filter_map(|(name, form)| Some(format!("{name}: {}", check_form(form).err()?))).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// A line is `FIELDS => RULE PATH`, then optionally `~ WORDS` of the message. It may start with `VERSION |`.
/// The finding is an error unless `warning` stands before its rule.
fn check_mistake(line: &str) -> Result<(), String> {
    let (kube, line) = line.split_once(" | ").map_or((None, line), |(version, rest)| (Some(version), rest));
    let (fields, wanted) = line.split_once(" => ").unwrap();
    let (finding, words) = wanted.split_once(" ~ ").unwrap_or((wanted, ""));
    let run = expand(fields, kube);
    let (severity, code, finding) =
        finding.strip_prefix("warning ").map_or(("error", 1, finding), |rest| ("warning", 0, rest));
    let found: Vec<_> = run.findings().into_iter().filter(|finding| finding.starts_with(severity)).collect();
    if run.code == code && found == [format!("{severity} {finding}")] && run.stderr.contains(words) {
        Ok(())
    } else {
        Err(format!("{line}\n  gets {found:?}\n  {}", run.stderr.trim()))
    }
}

#[test]
fn each_mistake_gets_one_finding_at_its_field() {
    let lines = include_str!("../../testdata/workload/mistakes.txt").lines();
    let cases = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let failures: Vec<_> = cases.filter_map(|line| check_mistake(line).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn named(metadata: &str, spec: &str) -> Run {
    function(&resource_list(&[workload(spec).replace("name: web", metadata)]))
}

#[test]
fn objects_and_pods_get_the_namespace_and_the_labels() {
    let run = named("name: web, namespace: shop, labels: {team: a}", "{image: 'a:1', port: 80}");
    let labels: Value = serde_yaml::from_str(
        "{team: a, app.kubernetes.io/name: web, app.kubernetes.io/instance: web, app.kubernetes.io/managed-by: krm-workload}",
    )
    .unwrap();
    for kind in ["Deployment", "Service", "ServiceAccount"] {
        let metadata = &run.item(kind)["metadata"];
        assert_eq!((&metadata["labels"], metadata["namespace"].as_str()), (&labels, Some("shop")));
    }
    let spec = &run.item("Deployment")["spec"];
    assert_eq!(spec["template"]["metadata"]["labels"], labels);
    assert_eq!(spec["selector"]["matchLabels"].as_mapping().unwrap().len(), 2);
}

#[test]
fn a_label_may_not_contradict_the_selector() {
    let run = named("name: web, labels: {app.kubernetes.io/name: other}", "{image: 'a:1'}");
    assert_eq!(run.findings(), ["error conflicting-fields metadata.labels[\"app.kubernetes.io/name\"]"]);
}

#[test]
fn a_name_must_suit_every_object_made_from_it() {
    assert_eq!(named("name: 1web", "{image: 'a:1'}").code, 0);
    assert_eq!(named("name: 1web", "{image: 'a:1', port: 80}").findings(), ["error invalid-value metadata.name"]);
    let run = named(&format!("name: {}", "a".repeat(55)), "{image: 'a:1', components: {jobmanager: {port: 80}}}");
    assert_eq!(run.findings(), ["error invalid-value spec.components.jobmanager"]);
    assert!(run.stderr.contains("63"), "{}", run.stderr);
}

#[test]
fn an_image_is_required() {
    assert_eq!(named("name: web", "{port: 80}").findings(), ["error missing-field spec.image"]);
    let run = named("name: web", "{components: {a: {image: 'a:1'}, b: {}}}");
    assert_eq!(run.findings(), ["error missing-field spec.components.b.image"]);
}

#[test]
fn long_values_stop_where_the_server_would_refuse_them() {
    let note = |length| format!("serviceAccount: {{annotations: {{a: {}}}}}", "a".repeat(length));
    let device = |length| format!("resources: {{limits: {{{}/b: 1}}}}", "a".repeat(length));
    let driver = |length| format!("volumes: [{{name: v, mountPath: /v, csi: {{driver: {}}}}}]", "a".repeat(length));
    for (longest, fields) in [(254 * 1024 - 1, note as fn(usize) -> String), (244, device), (63, driver)] {
        assert_eq!([longest, longest + 1].map(|length| expand(&fields(length), None).code), [0, 1]);
    }
}
