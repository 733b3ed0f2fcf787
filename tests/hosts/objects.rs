//! What a host produced, read by a YAML library other than the function's own.

use serde::Deserialize;
use serde_yaml::Value;

#[derive(Debug, PartialEq)]
pub(crate) struct Objects(Vec<Value>);

impl Objects {
    pub(crate) fn parse(text: &str) -> Self {
        let documents = serde_yaml::Deserializer::from_str(text)
            .map(|document| Value::deserialize(document).unwrap_or_else(|e| panic!("{e}:\n{text}")))
            .filter(|document| !document.is_null());
        Self(documents.collect())
    }

    pub(crate) fn sorted(mut self) -> Self {
        self.0.sort_by_key(id);
        self
    }

    /// The items of a ResourceList.
    pub(crate) fn from_items(text: &str) -> Self {
        let list: Value = serde_yaml::from_str(text).unwrap();
        Self(list["items"].as_sequence().unwrap().clone())
    }

    /// `KIND [NAMESPACE/]NAME` of each object, sorted.
    pub(crate) fn ids(&self) -> Vec<String> {
        let mut ids: Vec<_> = self.0.iter().map(id).collect();
        ids.sort();
        ids
    }

    /// The one object with this id.
    #[track_caller]
    pub(crate) fn get(&self, wanted: &str) -> &Value {
        let found: Vec<_> = self.0.iter().filter(|it| id(it) == wanted).collect();
        assert_eq!(found.len(), 1, "{wanted} among {:?}", self.ids());
        found[0]
    }

    /// The first container of the Deployment with this `[NAMESPACE/]NAME`.
    #[track_caller]
    pub(crate) fn container(&self, deployment: &str) -> &Value {
        &self.get(&format!("Deployment {deployment}"))["spec"]["template"]["spec"]["containers"][0]
    }
}

fn id(object: &Value) -> String {
    let kind = object["kind"].as_str().unwrap();
    let name = object["metadata"]["name"].as_str().unwrap();
    match object["metadata"]["namespace"].as_str() {
        Some(namespace) => format!("{kind} {namespace}/{name}"),
        None => format!("{kind} {name}"),
    }
}
