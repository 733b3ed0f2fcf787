//! Runs the binary as a host or a person would, and reads what it gives back.

#![allow(dead_code, reason = "each test crate uses a part of this")]

use serde_yaml::Value;

pub(crate) const HEADER: &str = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n";

pub(crate) struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// The binary, with none of the variables that would change its behaviour.
pub(crate) fn binary() -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_krm-workload"));
    command.env_remove("KRM_WORKLOAD_KUBE_VERSION").env_remove("KUSTOMIZE_PLUGIN_CONFIG_STRING");
    command
}

pub(crate) fn run(command: &mut assert_cmd::Command) -> Run {
    let output = command.output().unwrap();
    Run {
        code: output.status.code().expect("the process ended by a signal"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Calls the function, and checks the contract of every run: a failing one leaves the items
/// alone and says why on stderr, and a passing one is a fixed point.
#[track_caller]
pub(crate) fn function(input: &str) -> Run {
    let first = run(binary().write_stdin(input));
    if first.code == 0 {
        let second = krm_workload::process(first.stdout.as_bytes()).unwrap();
        let (succeeded, second) =
            (second.succeeded(), Run { code: 0, stdout: second.to_string(), stderr: String::new() });
        assert!(succeeded, "a second run failed:\n{}", second.stdout);
        if second.stdout != first.stdout {
            assert_eq!(second.items(), first.items(), "a second run changed the items");
        }
    } else {
        assert_eq!(first.code, 1, "{}", first.stderr);
        assert_ne!(first.stderr, "");
        // serde_yaml refuses some of the inputs that are meant to fail, such as duplicate keys.
        if let (Ok(before), false) = (serde_yaml::from_str::<Value>(input), first.stdout.is_empty()) {
            assert_eq!(first.items(), list(&before["items"]), "a failing run changed the items");
        }
    }
    first
}

/// A ResourceList of items in flow style.
pub(crate) fn resource_list<T: AsRef<str>>(items: &[T]) -> String {
    items.iter().fold(format!("{HEADER}items:\n"), |text, item| format!("{text}- {}\n", item.as_ref()))
}

/// A Workload named `web` as kpt sends it, in flow style.
pub(crate) fn workload(spec: &str) -> String {
    format!(
        "{{apiVersion: fn.kpt.dev/v1alpha1, kind: Workload, metadata: {{name: web, annotations: \
         {{config.kubernetes.io/local-config: 'true', internal.config.kubernetes.io/path: web.yaml}}}}, spec: {spec}}}"
    )
}

fn list(value: &Value) -> Vec<Value> {
    value.as_sequence().cloned().unwrap_or_default()
}

impl Run {
    fn output(&self) -> Value {
        serde_yaml::from_str(self.stdout.trim_start_matches('\u{feff}')).unwrap()
    }

    pub(crate) fn items(&self) -> Vec<Value> {
        list(&self.output()["items"])
    }

    pub(crate) fn results(&self) -> Vec<Value> {
        // The items are passed over, since serde_yaml would refuse a duplicate key in one.
        #[derive(serde::Deserialize)]
        struct Results {
            results: Option<Vec<Value>>,
        }
        let output: Results = serde_yaml::from_str(self.stdout.trim_start_matches('\u{feff}')).unwrap();
        output.results.unwrap_or_default()
    }

    /// `KIND/NAME` of each item.
    pub(crate) fn names(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        self.items().iter().map(|item| format!("{}/{}", text(&item["kind"]), text(&item["metadata"]["name"]))).collect()
    }

    /// The only item of a kind.
    #[track_caller]
    pub(crate) fn item(&self, kind: &str) -> Value {
        let mut items: Vec<_> = self.items().into_iter().filter(|item| item["kind"] == kind).collect();
        assert_eq!(items.len(), 1, "items of the kind {kind} in\n{}{}", self.stdout, self.stderr);
        items.remove(0)
    }

    /// `SEVERITY RULE PATH` of each result.
    pub(crate) fn findings(&self) -> Vec<String> {
        let parts = |result: &Value| {
            [&result["severity"], &result["tags"]["rule"], &result["field"]["path"]]
                .map(|part| part.as_str().unwrap_or_default().to_owned())
        };
        self.results().iter().map(|result| parts(result).join(" ")).collect()
    }
}
