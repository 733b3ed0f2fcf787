//! An entry's `selectors` and `exclude`, as kpt reads them.

use super::config::{Obstacle, other_key};
use crate::finding::wording::quoted;
use crate::kube::Kind;
use crate::package::{Built, annotation};
use crate::yaml::Node;

/// An object as a later function gets it.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub root: &'a Node,
    /// The owner and the given name of a generated object, which become annotations only when it is placed.
    marks: Option<(&'a str, &'a str)>,
}

impl<'a> Candidate<'a> {
    pub(super) fn read(root: &'a Node) -> Self {
        Self { root, marks: None }
    }

    pub(super) fn built(owner: &'a str, built: &'a Built) -> Self {
        Self { root: &built.object, marks: Some((owner, &built.given_name)) }
    }

    /// `apiVersion`, `kind`, `name` or `namespace`; empty if it has none.
    pub(super) fn identifier(self, field: &str) -> &'a str {
        let holder = if matches!(field, "name" | "namespace") { self.root.get("metadata") } else { Some(self.root) };
        holder.and_then(|holder| holder.text(field)).unwrap_or_default()
    }

    /// One of its `labels` or `annotations`.
    pub(super) fn metadata(self, map: &str, key: &str) -> Option<&'a str> {
        match (self.marks, map, key) {
            (Some((owner, _)), "annotations", annotation::OWNER) => Some(owner),
            (Some((_, name)), "annotations", annotation::GENERATED_NAME) => Some(name),
            _ => self.root.at(&["metadata", map])?.text(key),
        }
    }

    pub(super) fn is_local_config(self) -> bool {
        self.metadata("annotations", annotation::LOCAL_CONFIG).is_some_and(|value| !matches!(value, "" | "false"))
    }
}

const IDENTIFIERS: [&str; 4] = ["apiVersion", "kind", "name", "namespace"];
const MAPS: [&str; 2] = ["labels", "annotations"];

pub(super) struct Selection<'a> {
    selectors: &'a [Node],
    exclusions: &'a [Node],
}

impl<'a> Selection<'a> {
    pub(super) fn of(entry: &'a Node) -> Self {
        Self { selectors: entry.list("selectors"), exclusions: entry.list("exclude") }
    }

    pub(super) fn takes_all(&self) -> bool {
        self.selectors.is_empty() && self.exclusions.is_empty()
    }

    /// False if it selects only kinds that no Workload gives.
    pub(super) fn may_take_generated(&self) -> bool {
        let may_take =
            |selector: &Node| selector.text("kind").is_none_or(|kind| kind.is_empty() || Kind::named(kind).is_some());
        self.selectors.is_empty() || self.selectors.iter().any(may_take)
    }

    /// Fails if a criterion is about what is not known while the objects are built.
    pub(super) fn check(&self) -> Result<(), Obstacle> {
        match self.criteria().find_map(unknown_criterion) {
            Some(key) => Err(format!("it selects by {}", quoted(key))),
            None => Ok(()),
        }
    }

    /// Whether no function's edit can change what is selected.
    pub(super) fn goes_by_type(&self) -> bool {
        self.criteria().all(|selector| other_key(selector, &["apiVersion", "kind"]).is_none())
    }

    fn criteria(&self) -> impl Iterator<Item = &'a Node> {
        self.selectors.iter().chain(self.exclusions)
    }

    /// True as well where [`Self::check`] fails and the known criteria leave it open.
    pub(super) fn selects(&self, candidate: Candidate<'_>) -> bool {
        let excludes = |exclusion: &Node| {
            matches(exclusion, candidate) && !is_empty(exclusion) && unknown_criterion(exclusion).is_none()
        };
        (self.selectors.is_empty() || self.selectors.iter().any(|selector| matches(selector, candidate)))
            && !self.exclusions.iter().any(excludes)
    }
}

fn wanted<'n>(selector: &'n Node, map: &str) -> impl Iterator<Item = (&'n str, &'n str)> + use<'n> {
    let entries = selector.get(map).map_or(&[][..], Node::entries);
    entries.iter().map(|(key, value)| (key.as_str(), value.as_str().unwrap_or_default()))
}

fn unknown_criterion(selector: &Node) -> Option<&str> {
    let mut annotations = wanted(selector, "annotations").map(|(key, _)| key);
    other_key(selector, &[&IDENTIFIERS[..], &MAPS].concat())
        .or_else(|| annotations.find(|key| annotation::is_placement(key)))
}

fn is_empty(selector: &Node) -> bool {
    IDENTIFIERS.iter().all(|field| selector.text(field).is_none_or(str::is_empty))
        && MAPS.iter().all(|map| wanted(selector, map).next().is_none())
}

fn matches(selector: &Node, candidate: Candidate<'_>) -> bool {
    let is_named =
        |field: &&str| selector.text(field).is_none_or(|text| text.is_empty() || text == candidate.identifier(field));
    let has_all = |map: &&str| {
        wanted(selector, map)
            .all(|(key, value)| annotation::is_placement(key) || candidate.metadata(map, key) == Some(value))
    };
    IDENTIFIERS.iter().all(is_named) && MAPS.iter().all(has_all)
}
