//! A package as its host sends it, which a test edits and renders again and again.

use serde_yaml::Value;

use crate::support::{HEADER, Run};

pub(crate) const SEAL: &str = "fn.kpt.dev/seal";
pub(crate) const PATH: &str = "internal.config.kubernetes.io/path";
pub(crate) const US: &str = "{image: 'krm-workload:v1'}";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Package {
    /// The text of each, with its dash.
    pub items: Vec<String>,
    pub settings: String,
}

/// A document as an entry of `items`.
pub(crate) fn entry(document: &str) -> String {
    document
        .lines()
        .enumerate()
        .map(|(index, line)| format!("{}{line}\n", if index == 0 { "- " } else { "  " }))
        .collect()
}

pub(crate) fn parse(entry: &str) -> Value {
    serde_yaml::from_str::<Value>(entry).unwrap_or_else(|error| panic!("{error} in\n{entry}"))[0].clone()
}

/// `KIND/NAME`, by the name that it was given.
pub(crate) fn id(item: &Value) -> String {
    let metadata = &item["metadata"];
    let name = metadata["annotations"]["fn.kpt.dev/generated-name"].as_str().or(metadata["name"].as_str());
    format!("{}/{}", item["kind"].as_str().unwrap(), name.unwrap())
}

/// The object without the annotations of its host and of this function.
pub(crate) fn content(mut object: Value) -> Value {
    let annotations = object["metadata"]["annotations"].as_mapping_mut().unwrap();
    annotations.retain(|key, _| {
        !["fn.kpt.dev/", "config.k", "internal."].iter().any(|it| key.as_str().unwrap().starts_with(it))
    });
    object
}

impl Package {
    /// A Kptfile and the Workload `web`, not yet rendered. `spec` is in block style.
    pub(crate) fn new(spec: &str) -> Self {
        let spec: String = spec.lines().map(|line| format!("  {line}\n")).collect();
        Self::of(&format!(
            "apiVersion: fn.kpt.dev/v1alpha1\nkind: Workload\nmetadata:\n  name: web\n  annotations:\n    \
             config.kubernetes.io/local-config: 'true'\n    {PATH}: web.yaml\nspec:\n{spec}"
        ))
    }

    pub(crate) fn of(workload: &str) -> Self {
        let kptfile = format!(
            "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: pkg\n  annotations:\n    \
             config.kubernetes.io/local-config: 'true'\n    {PATH}: Kptfile\npipeline:\n  mutators: [{US}]\n"
        );
        Self { items: vec![entry(&kptfile), entry(workload)], settings: String::new() }
    }

    #[track_caller]
    pub(crate) fn rendered(spec: &str) -> Self {
        let mut package = Self::new(spec);
        package.render_quietly();
        package
    }

    pub(crate) fn with(mut self, settings: &str) -> Self {
        settings.clone_into(&mut self.settings);
        self
    }

    /// By `KIND/NAME`, or by the kind alone if there is one such item.
    #[track_caller]
    pub(crate) fn position(&self, wanted: &str) -> usize {
        let is_it = |id: String| id == wanted || id.split('/').next() == Some(wanted);
        let of_the_kind =
            self.items.iter().enumerate().filter(|(_, item)| item.contains(wanted.split('/').next().unwrap()));
        let found: Vec<_> = of_the_kind.filter(|(_, item)| is_it(id(&parse(item)))).map(|(index, _)| index).collect();
        assert_eq!(found.len(), 1, "{wanted} in\n{}", self.items.concat());
        found[0]
    }

    #[track_caller]
    pub(crate) fn text(&self, wanted: &str) -> &str {
        &self.items[self.position(wanted)]
    }

    #[track_caller]
    pub(crate) fn get(&self, wanted: &str) -> Value {
        parse(self.text(wanted))
    }

    pub(crate) fn ids(&self) -> Vec<String> {
        self.items.iter().map(|item| id(&parse(item))).collect()
    }

    /// The Workload's `spec`, as [`Self::new`] takes it.
    pub(crate) fn spec(&self) -> String {
        let (_, spec) = self.text("Workload").split_once("\n  spec:\n").unwrap();
        spec.lines().map(|line| line.get(4..).unwrap_or_default()).collect::<Vec<_>>().join("\n")
    }

    /// Replaces the first occurrence of `old` in an item.
    #[track_caller]
    pub(crate) fn replace(&mut self, wanted: &str, old: &str, new: &str) {
        let position = self.position(wanted);
        let text = &mut self.items[position];
        assert!(text.contains(old), "no {old:?} in\n{text}");
        *text = text.replacen(old, new, 1);
    }

    /// Changes an item as a tool does that writes it anew.
    #[track_caller]
    pub(crate) fn change(&mut self, wanted: &str, change: impl FnOnce(&mut Value)) {
        let (position, mut item) = (self.position(wanted), self.get(wanted));
        change(&mut item);
        self.items[position] = entry(&serde_yaml::to_string(&item).unwrap());
    }

    /// Sets the field at a path such as `spec ports 0 name`, where `POD` and `MAIN` are short for the pod's `spec` and
    /// its first container. `null` removes it.
    #[track_caller]
    pub(crate) fn set(&mut self, wanted: &str, path: &str, value: &str) {
        let path = path.replace("MAIN", "POD containers 0").replace("POD", "spec template spec");
        let value: Value = serde_yaml::from_str(value).unwrap();
        self.change(wanted, |item| set(item, &path.split(' ').map(str::to_owned).collect::<Vec<_>>(), value));
    }

    pub(crate) fn input(&self) -> String {
        let config =
            format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: input}}, data: {{{}}}}}", self.settings);
        format!("{HEADER}functionConfig: {config}\nitems:\n{}", self.items.concat())
    }

    fn call(&mut self) -> Run {
        let input = self.input();
        let response = krm_workload::process(input.as_bytes()).unwrap_or_else(|error| panic!("{error} in\n{input}"));
        let stdout = response.to_string();
        let items = stdout.split_once("\nitems:\n").unwrap().1;
        let items = items.find("\nresults:").map_or(items, |end| &items[..=end]);
        self.items.clear();
        for line in items.split_inclusive('\n') {
            if line.starts_with("- ") {
                self.items.push(String::new());
            }
            self.items.last_mut().unwrap().push_str(line);
        }
        Run { code: i32::from(!response.succeeded()), stdout, stderr: String::new() }
    }

    /// A run that fails must change nothing. After one that passes, the next must find nothing to do.
    #[track_caller]
    pub(crate) fn render(&mut self) -> Run {
        let before = self.clone();
        let run = self.call();
        if run.code != 0 {
            assert_eq!(*self, before, "a failing run changed the items");
        } else if *self != before {
            let mut again = self.clone();
            let findings = again.call().findings();
            assert_eq!(again.items.concat(), self.items.concat(), "a second run changed the items");
            assert!(!findings.iter().any(|it| it.contains(" edit-") || it.contains("immutable")), "{findings:?}");
        }
        run
    }

    #[track_caller]
    pub(crate) fn render_quietly(&mut self) {
        let run = self.render();
        assert!(run.findings().iter().all(|finding| finding.starts_with("info ")), "{}", run.stdout);
    }
}

/// An index after the last entry of a list adds one.
pub(crate) fn set(root: &mut Value, path: &[String], value: Value) {
    let (last, above) = path.split_last().unwrap();
    let parent = above.iter().fold(root, |node, step| match step.parse::<usize>() {
        Ok(index) if node.is_sequence() => &mut node[index],
        _ => &mut node[step.as_str()],
    });
    match (parent, last.parse::<usize>()) {
        (Value::Sequence(items), Ok(index)) if value.is_null() => drop(items.remove(index)),
        (Value::Sequence(items), Ok(index)) if index == items.len() => items.push(value),
        (Value::Sequence(items), Ok(index)) => items[index] = value,
        (Value::Mapping(entries), _) if value.is_null() => drop(entries.shift_remove(last.as_str())),
        (parent, _) => parent[last.as_str()] = value,
    }
}

/// The messages of one rule, a line each.
pub(crate) fn messages(run: &Run, rule: &str) -> String {
    let results = run.results().into_iter().filter(|result| result["tags"]["rule"] == rule);
    results.map(|result| format!("{}\n", result["message"].as_str().unwrap())).collect()
}

#[track_caller]
pub(crate) fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
}
