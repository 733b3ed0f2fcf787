//! Running the function and kubectl, and reading what they print.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde::Deserialize;
use serde_json::{Value, json};

pub(crate) struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub(crate) fn succeeded(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.stdout
    }
}

pub(crate) fn run(command: Command, stdin: &str) -> Run {
    let program = command.get_program().to_owned();
    let output = assert_cmd::Command::from_std(command)
        .write_stdin(stdin)
        .output()
        .unwrap_or_else(|error| panic!("can't run {}: {error}", program.display()));
    Run {
        code: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// Runs the product in the repository's root.
pub(crate) fn krm_workload(arguments: &[&str], stdin: &str) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_krm-workload"));
    command.env_clear().current_dir(repository(""));
    command.args(arguments);
    run(command, stdin)
}

/// Runs `kubectl patch --local` on JSON or YAML documents. It asks no server, and gets the address
/// of a closed port so that it can't fall back on the user's cluster.
pub(crate) fn patch_locally(documents: &str, kind: &str, patch: &str) -> Run {
    let [closed] = crate::daemon::free_ports();
    let mut command = Command::new("kubectl");
    command.args(["--kubeconfig", "/dev/null", "--server"]);
    command.arg(format!("http://127.0.0.1:{closed}"));
    command.args(["patch", "--local", "--filename", "-", "--output", "json"]);
    command.args(["--type", kind, "--patch", patch]);
    run(command, documents)
}

pub(crate) struct Fault {
    pub rule: String,
    pub field: String,
    pub message: String,
}

/// The objects that the function makes, or its errors. It is called thousands of times, so it starts no process.
pub(crate) fn expand(workload: &Value, kube_version: &str) -> Result<Vec<Value>, Vec<Fault>> {
    let input = json!({
        "apiVersion": "config.kubernetes.io/v1",
        "kind": "ResourceList",
        "items": [workload],
        "functionConfig": {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"kubeVersion": kube_version}},
    });
    let input = serde_yaml::to_string(&input).unwrap();
    let response = krm_workload::process(input.as_bytes()).unwrap_or_else(|error| panic!("{workload}: {error}"));
    let list = yaml(&response.to_string());
    if response.succeeded() {
        let items = entries(&list["items"]).iter();
        return Ok(items.filter(|i| i["kind"] != "Workload").cloned().collect());
    }

    Err(entries(&list["results"])
        .iter()
        .filter(|result| result["severity"] == "error")
        .map(|result| Fault {
            rule: text(&result["tags"]["rule"]).to_owned(),
            field: text(&result["field"]["path"]).to_owned(),
            message: text(&result["message"]).to_owned(),
        })
        .collect())
}

#[track_caller]
pub(crate) fn expand_valid(workload: &Value, kube_version: &str) -> Vec<Value> {
    match expand(workload, kube_version) {
        Ok(objects) => objects,
        Err(faults) => panic!("{workload} does not render: {}", describe(&faults)),
    }
}

pub(crate) fn describe(faults: &[Fault]) -> String {
    let lines = faults.iter().map(|f| format!("{}: {}", f.field, f.message));
    lines.collect::<Vec<_>>().join("; ")
}

/// A Workload called `web`.
pub(crate) fn workload(spec: Value) -> Value {
    json!({
        "apiVersion": "fn.kpt.dev/v1alpha1",
        "kind": "Workload",
        "metadata": {"name": "web"},
        "spec": spec,
    })
}

pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub(crate) fn path_in(variable: &str) -> PathBuf {
    let path = env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set"));
    fs::canonicalize(&path).unwrap_or_else(|error| panic!("{variable}: {error}"))
}

pub(crate) fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// A file of another project.
pub(crate) fn real(name: &str) -> String {
    read(&path_in("KRM_WORKLOAD_REAL").join(name))
}

/// The manifests at a path of other projects' files, sorted.
pub(crate) fn real_files(path: &str) -> Vec<PathBuf> {
    let mut walk = ignore::WalkBuilder::new(path_in("KRM_WORKLOAD_REAL").join(path));
    let all = walk.standard_filters(false).sort_by_file_name(Ord::cmp).build().map(|entry| entry.unwrap().into_path());
    all.filter(|file| file.extension().is_some_and(|extension| extension == "yaml")).collect()
}

pub(crate) fn seed() -> u64 {
    env::var("KRM_WORKLOAD_SEED").map_or(1, |seed| seed.parse().unwrap())
}

/// JSON documents, in which no scalar is ambiguous.
pub(crate) fn stream<'a>(objects: impl IntoIterator<Item = &'a Value>) -> String {
    objects.into_iter().map(|object| format!("---\n{object}\n")).collect()
}

/// What kustomize builds with this function on its `PATH`.
pub(crate) fn kustomize(directory: &Path) -> String {
    let own = Path::new(env!("CARGO_BIN_EXE_krm-workload")).parent().unwrap().to_owned();
    let path = env::join_paths([own].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    let mut command = Command::new("kustomize");
    command.args(["build", "--enable-alpha-plugins", "--enable-exec"]).arg(directory).env("PATH", path);
    run(command, "").succeeded()
}

/// The entries of a directory of the repository, sorted.
pub(crate) fn list(directory: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(repository(directory)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The documents of a YAML stream that are not empty.
pub(crate) fn documents(stream: &str) -> Vec<Value> {
    serde_yaml::Deserializer::from_str(stream)
        .map(|document| Value::deserialize(document).unwrap_or_else(|e| panic!("{e}:\n{stream}")))
        .filter(|document| !document.is_null())
        .collect()
}

pub(crate) fn yaml(document: &str) -> Value {
    serde_yaml::from_str(document).unwrap()
}

/// A string's text; empty for anything else.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A list's entries; none for anything else.
pub(crate) fn entries(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn identify(object: &Value) -> String {
    let name = text(&object["metadata"]["name"]);
    format!("{}/{name}", text(&object["kind"]))
}

#[track_caller]
pub(crate) fn find<'a>(objects: &'a [Value], kind: &str) -> &'a Value {
    let found = objects.iter().find(|object| object["kind"] == kind);
    found.unwrap_or_else(|| panic!("no {kind} was made"))
}

/// Whether the Workload asks for `profile: restricted` in the pods of this object.
pub(crate) fn promises_restricted(workload: &Value, object: &Value) -> bool {
    let (name, spec) = (text(&workload["metadata"]["name"]), &workload["spec"]);
    let Some(rest) = text(&object["metadata"]["name"]).strip_prefix(name) else {
        return false;
    };
    let source = match rest.strip_prefix('-') {
        Some(component) => spec["components"].get(component),
        None => rest.is_empty().then_some(spec),
    };
    let profile = source.and_then(|own| own["security"].get("profile").or(spec["security"].get("profile")));
    matches!(text(&object["kind"]), "Deployment" | "StatefulSet" | "DaemonSet" | "Job" | "CronJob")
        && profile.is_some_and(|profile| profile == "restricted")
}

/// Fails with every line of `failures`, so that one run shows them all.
#[track_caller]
pub(crate) fn assert_none(failures: &[String]) {
    let count = failures.len();
    assert!(count == 0, "{count} failed:\n{}", failures.join("\n"));
}

/// Each place where two trees differ, as `PATH: OLD -> NEW`, with `null` for what is absent.
pub(crate) fn differences(old: &Value, new: &Value) -> Vec<String> {
    let below = |step: String, old, new| {
        let found = differences(old, new).into_iter();
        found.map(move |rest| format!("{step}{rest}"))
    };
    match (old, new) {
        _ if old == new => Vec::new(),
        (Value::Object(_), Value::Object(fields)) | (Value::Null, Value::Object(fields)) if !fields.is_empty() => {
            let others = old.as_object().into_iter().flat_map(|map| map.keys());
            let keys: BTreeSet<_> = fields.keys().chain(others).collect();
            keys.into_iter().flat_map(|key| below(format!(".{key}"), &old[key], &new[key])).collect()
        }
        (Value::Array(before), Value::Array(after)) if before.len() == after.len() => {
            let pairs = before.iter().zip(after).enumerate();
            pairs.flat_map(|(index, (old, new))| below(format!("[{index}]"), old, new)).collect()
        }
        _ => vec![format!(": {old} -> {new}")],
    }
}
