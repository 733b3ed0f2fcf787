//! The pods that read a ConfigMap or a Secret only when they start.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::effects::pod_of;
use super::pairing::identity;
use super::report::{Effect, Note};
use super::sentence::theirs;
use crate::kube::compare::Change;
use crate::kube::validate::pod::containers;
use crate::package::Identity;
use crate::yaml::Node;

/// A controller, with the key if it reads only one.
type Reader<'a> = (&'a Node, Option<&'a str>);

/// By the kind, namespace and name of what they read.
#[derive(Default)]
pub(super) struct Readers<'a>(HashMap<(&'a str, SmolStr, &'a str), Vec<Reader<'a>>>);

impl<'a> Readers<'a> {
    /// For a controller whose pods keep running.
    pub(super) fn add(&mut self, controller: &'a Node) {
        let Some(pod) = pod_of(controller).filter(|_| !matches!(controller.text("kind"), Some("Job" | "CronJob")))
        else {
            return;
        };
        let annotations = controller.at(&["metadata", "annotations"]).map_or(&[][..], Node::entries);
        // These controllers restart the pods by themselves.
        if annotations
            .iter()
            .any(|(key, _)| key.contains("reloader.stakater.com/") || key.starts_with("wave.pusher.com/"))
        {
            return;
        }
        let namespace = identity(controller).namespace;
        let mut add = |kind, name: Option<&'a str>, key| {
            self.0.entry((kind, namespace.clone(), name.unwrap_or_default())).or_default().push((controller, key));
        };
        let volumes: HashMap<_, _> = pod.list("volumes").iter().map(|volume| (volume.text("name"), volume)).collect();
        for container in containers(pod) {
            let sources = container
                .list("env")
                .iter()
                .filter_map(|entry| entry.get("valueFrom"))
                .chain(container.list("envFrom"));
            for (field, source) in sources
                .flat_map(Node::entries)
                .filter(|(field, _)| field.starts_with("configMap") || field.starts_with("secret"))
            {
                add(
                    if field.starts_with("secret") { "Secret" } else { "ConfigMap" },
                    source.text("name"),
                    source.text("key"),
                );
            }
            for mount in container.list("volumeMounts") {
                let Some((path, volume)) =
                    mount.text("subPath").filter(|path| !path.is_empty()).zip(volumes.get(&mount.text("name")))
                else {
                    continue;
                };
                let holders = volume.get("projected").map_or(std::slice::from_ref(*volume), |it| it.list("sources"));
                for (kind, source) in
                    holders.iter().flat_map(|it| [("ConfigMap", it.get("configMap")), ("Secret", it.get("secret"))])
                {
                    let Some(source) = source else { continue };
                    let key = source
                        .list("items")
                        .iter()
                        .find(|item| item.text("path") == Some(path))
                        .and_then(|item| item.text("key"));
                    add(kind, source.text("name").or(source.text("secretName")), Some(key.unwrap_or(path)));
                }
            }
        }
    }

    /// The keys of `data` that the changes concern. Nothing stands for all of them.
    pub(super) fn changed_keys(changes: &[Change<'_>]) -> Vec<Option<SmolStr>> {
        let keys =
            changes.iter().map(Change::keys).filter(|keys| matches!(keys.first(), Some(&"data" | &"binaryData")));
        keys.map(|keys| keys.get(1).map(|key| SmolStr::from(*key))).collect()
    }

    pub(super) fn note(&self, object: &Identity, changed: &[Option<SmolStr>]) -> Option<Note> {
        let all = self.0.get(&(object.kind.as_str(), object.namespace.clone(), object.name.as_str()))?;
        let changed: foldhash::HashSet<_> = changed.iter().map(Option::as_deref).collect();
        let reads_it = |key: &Option<&str>| {
            changed.contains(&None) || changed.contains(key) || (key.is_none() && !changed.is_empty())
        };
        let mut readers: Vec<_> =
            all.iter().filter(|(_, key)| reads_it(key)).map(|(controller, _)| *controller).collect();
        readers.dedup_by(|one, other| std::ptr::eq(*one, *other));
        let first = theirs(&identity(readers.first()?).to_string());
        Some(Effect::NotApplied.because(match readers.len() - 1 {
            0 => format!("{first} reads it at start, and does not restart"),
            more => format!("{first} and {more} more read it at start, and do not restart"),
        }))
    }
}
