//! A package for one rule's test, and what the checks say of it.

use std::fs;
use std::sync::LazyLock;

use crate::support::{Run, function, resource_list};

/// Each rule has a file that is named after it.
static RULES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/lint")).unwrap();
    files.map(|file| file.unwrap().path().file_stem().unwrap().to_str().unwrap().replace('_', "-")).collect()
});

pub(crate) struct Case(Vec<String>);

/// A Workload named `web`, with an image and these further fields.
pub(crate) fn web(fields: &str) -> Case {
    Case(Vec::new()).workload("web", fields)
}

/// The Workload `web` with these fields in its pod's spec.
pub(crate) fn pod(fields: &str) -> Case {
    web(&format!("podTemplate: {{spec: {{{fields}}}}}"))
}

/// The Workload `web` with these fields in its main container.
pub(crate) fn container(fields: &str) -> Case {
    pod(&format!("containers: [{{name: main, {fields}}}]"))
}

pub(crate) fn package() -> Case {
    Case(Vec::new())
}

/// `name` may be `NAMESPACE/NAME`.
fn metadata(name: &str, annotations: &str) -> String {
    let (namespace, short) = name
        .split_once('/')
        .map_or((String::new(), name), |(namespace, name)| (format!("namespace: {namespace}, "), name));
    let path = format!("internal.config.kubernetes.io/path: '{name}.yaml'");
    format!("metadata: {{name: '{short}', {namespace}annotations: {{{path}, {annotations}}}}}")
}

impl Case {
    pub(crate) fn workload(self, name: &str, fields: &str) -> Self {
        self.annotated_workload(name, "", fields)
    }

    pub(crate) fn annotated_workload(self, name: &str, annotations: &str, fields: &str) -> Self {
        let annotations = format!("config.kubernetes.io/local-config: 'true', {annotations}");
        let image = if fields.starts_with("image:") { "" } else { "image: 'app:1', " };
        self.annotated("fn.kpt.dev/v1alpha1 Workload", name, &annotations, &format!("spec: {{{image}{fields}}}"))
    }

    /// `kind` is `API_VERSION KIND`, or a kind of the core group.
    pub(crate) fn with(self, kind: &str, name: &str, body: &str) -> Self {
        self.annotated(kind, name, "", body)
    }

    pub(crate) fn annotated(mut self, kind: &str, name: &str, annotations: &str, body: &str) -> Self {
        let (api_version, kind) = kind.split_once(' ').unwrap_or(("v1", kind));
        self.0.push(format!("{{apiVersion: {api_version}, kind: {kind}, {}, {body}}}", metadata(name, annotations)));
        self
    }

    pub(crate) fn input(&self) -> String {
        resource_list(&self.0)
    }

    #[track_caller]
    pub(crate) fn run(&self) -> Run {
        function(&self.input())
    }

    /// The checks report this rule at these fields, and nothing else. A field of another resource than `web` is
    /// written after that one's name. Returns the messages.
    #[track_caller]
    pub(crate) fn warns<const N: usize>(&self, rule: &str, fields: [&str; N]) -> [String; N] {
        let run = self.run();
        assert_eq!(run.code, 0, "{}{}", self.input(), run.stderr);
        let text = |value: &serde_yaml::Value| value.as_str().unwrap().to_owned();
        let mut results = run.results();
        results.retain(|result| RULES.contains(&text(&result["tags"]["rule"])));
        let found = results.iter().map(|result| {
            let name = format!("{} ", text(&result["resourceRef"]["name"]));
            let [severity, rule, field] =
                [&result["severity"], &result["tags"]["rule"], &result["field"]["path"]].map(text);
            format!("{severity} {rule} {}{field}", if name == "web " { "" } else { &name })
        });
        let expected = fields.map(|field| format!("warning {rule} {field}"));
        assert_eq!(found.collect::<Vec<_>>(), expected, "{}{results:#?}", self.input());
        std::array::from_fn(|index| text(&results[index]["message"]))
    }

    #[track_caller]
    pub(crate) fn is_quiet(&self) {
        self.warns("", []);
    }
}

#[track_caller]
pub(crate) fn assert_says(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "`{part}` is not in: {message}");
    }
}
