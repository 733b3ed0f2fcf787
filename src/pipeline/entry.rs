//! One mutator of a Kptfile.

use super::config::{Config, Obstacle, other_key};
use super::function::{Edit, Function};
use super::renaming::Rename;
use super::replacements;
use super::selection::{Candidate, Selection};
use crate::finding::wording::quoted;
use crate::image::ImageRef;
use crate::package::{FUNCTION_NAME, Package, function_name};
use crate::yaml::{Node, Place};

const FIELDS: [&str; 8] = ["name", "image", "tag", "exec", "configMap", "configPath", "selectors", "exclude"];

pub(super) struct Entry<'a> {
    pub node: &'a Node,
    /// Of its image or executable.
    pub name: &'a str,
    /// Where the name is written.
    pub place: Place,
    pub selection: Selection<'a>,
    pub action: Action<'a>,
}

pub(super) enum Action<'a> {
    /// This function.
    Expand,
    /// This function under `mode: check`.
    Check,
    /// This function under `mode: seal`.
    Seal,
    Followed(Edit<'a>),
    /// One of the four, which can't be followed exactly.
    NotFollowed(Obstacle),
    ApplySetters(Option<Config<'a>>),
    ApplyReplacements(Option<Config<'a>>),
    EnsureNameSubstring(Option<Rename<'a>>),
    Unknown,
}

impl<'a> Entry<'a> {
    /// `directory` is that of the Kptfile.
    pub(super) fn read(node: &'a Node, directory: &str, package: &Package<'a>) -> Self {
        let (name, named) = function_name(node).unwrap_or(("", node));
        let selection = Selection::of(node);
        let config = || Config::of(node, directory, package);
        let edit = |function| {
            if let Some(field) = other_key(node, &FIELDS) {
                return Err(format!("it has {}", quoted(field)));
            }
            selection.check()?;
            let image = ImageRef::split(node.text("image").unwrap_or_default());
            Edit::read(function, config()?, node.text("tag").or(image.tag()).unwrap_or_default())
        };
        let mode = config().ok().and_then(mode);
        let action = match (name, Function::named(name)) {
            (_, Some(function)) => edit(function).map_or_else(Action::NotFollowed, Action::Followed),
            (FUNCTION_NAME, _) if mode == Some("check") => Action::Check,
            // Under any name, such as `cargo run`.
            _ if mode == Some("seal") && !is_from_catalog(node) => Action::Seal,
            (FUNCTION_NAME, _) => Action::Expand,
            ("apply-setters", _) => Action::ApplySetters(config().ok()),
            ("apply-replacements", _) => Action::ApplyReplacements(config().ok()),
            ("ensure-name-substring", _) => Action::EnsureNameSubstring(config().ok().and_then(Rename::read)),
            _ => Action::Unknown,
        };
        Self { node, name, place: named.place, selection, action }
    }

    pub(super) fn function(&self) -> Option<Function> {
        Function::named(self.name)
    }

    /// What it does to the object, if it is followed and takes it.
    pub(super) fn edit_for(&self, candidate: Candidate<'_>) -> Option<&Edit<'a>> {
        let Action::Followed(edit) = &self.action else { return None };
        let is_skipped = edit.skips_local_config() && candidate.is_local_config();
        (!is_skipped && self.selection.selects(candidate)).then_some(edit)
    }

    /// Whether it can change generated objects in a way that is not followed. Setters can't: they need a comment.
    pub(super) fn is_opaque(&self) -> bool {
        !self.is_ours() && !matches!(self.action, Action::Followed(_) | Action::ApplySetters(_))
    }

    pub(super) fn is_ours(&self) -> bool {
        matches!(self.action, Action::Expand | Action::Check | Action::Seal)
    }

    /// Whether it may change this generated object, followed or not.
    pub(super) fn may_change(&self, candidate: Candidate<'_>) -> bool {
        match &self.action {
            Action::Expand | Action::Check | Action::Seal | Action::ApplySetters(_) => false,
            _ if !self.selection.selects(candidate) => false,
            Action::ApplyReplacements(Some(Config::Object(config))) => {
                replacements::targets(config, candidate, true).next().is_some()
            }
            _ => true,
        }
    }

    /// Whether it could be this function under another name, such as `cargo run`.
    pub(super) fn could_be_ours(&self) -> bool {
        matches!(self.action, Action::Unknown) && !is_from_catalog(self.node)
    }
}

fn is_from_catalog(entry: &Node) -> bool {
    entry.text("image").is_some_and(|image| image.contains("/kpt-fn/") || image.contains("/krm-functions-catalog/"))
}

fn mode(config: Config<'_>) -> Option<&str> {
    match config {
        Config::Data(data, _) => data.text("mode"),
        Config::Object(root) => root.get("spec")?.text("mode"),
    }
}
