//! Whether an update came before this render, as a note in the clone's Kptfile tells.

use std::fmt::Write;

use sha2::{Digest, Sha256};

use crate::finding::{Finding, Rule, Severity};
use crate::package::{Layout, Package, Resource, Source, ancestors, annotation};
use crate::yaml::{self, Node, Patch, Span};

// Both are stored in users' repositories, and so may never change.
const KEY_PREFIX: &str = "fn.kpt.dev/rendered-";
const NO_OBJECTS: &str = " without-objects";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum History {
    /// No update came before this render, or none that leaves anything behind.
    Settled,
    /// An update came before it, and merged upstream's objects.
    Updated,
    /// An update came before it, and brought no objects.
    UpdatedWithoutObjects,
    /// One may have come.
    Unclear,
    /// The Workload was fetched, but its package is rendered apart from the one that has the upstream.
    OutOfSight,
}

impl History {
    pub(super) fn is_update(self) -> bool {
        matches!(self, Self::Updated | Self::UpdatedWithoutObjects)
    }
    pub(super) fn of(source: &Source<'_>, package: &Package<'_>) -> Self {
        if let Some((_, clone)) = Fetched::around(&source.owner.package, &package.layout) {
            return clone.history();
        }
        // Porch shows by the path `/` that a package has no parent.
        let is_root = matches!(source.item().package_path.as_str(), "" | "/") || package.layout.kptfile("").is_none();
        if !is_root && was_fetched(source) { Self::OutOfSight } else { Self::Settled }
    }
}

pub(super) fn was_fetched(source: &Source<'_>) -> bool {
    source.written.tree.root.at(&["metadata", "annotations", annotation::UPSTREAM_IDENTIFIER]).is_some()
}

/// A clone: a package that has an `upstreamLock`.
pub(super) struct Fetched<'a> {
    kptfile: Resource<'a>,
    commit: &'a str,
    /// The annotation that holds the note. It depends on the upstream, so a clone of this clone has another.
    key: String,
}

impl<'a> Fetched<'a> {
    /// The directory of the nearest one that holds a package, and the clone itself.
    pub(super) fn around<'p>(package: &'p str, layout: &Layout<'a>) -> Option<(&'p str, Self)> {
        ancestors(package).find_map(|above| Some((above, Self::of(layout.kptfile(above)?)?)))
    }

    fn of(kptfile: Resource<'a>) -> Option<Self> {
        let git = kptfile.tree.root.at(&["upstreamLock", "git"])?;
        let [repository, directory] =
            ["repo", "directory"].map(|key| git.text(key).unwrap_or_default().trim_matches('/'));
        let hash = Sha256::digest(format!("{}\n{directory}", repository.trim_end_matches(".git")));
        let mut key = KEY_PREFIX.to_owned();
        for byte in hash.iter().take(4) {
            let _ = write!(key, "{byte:02x}");
        }
        Some(Self { kptfile, commit: git.text("commit")?, key })
    }

    fn note(&self) -> Option<&'a str> {
        self.kptfile.tree.root.at(&["metadata", "annotations", &self.key])?.as_str()
    }

    /// The other strategies take upstream's files whole.
    fn merges(&self) -> bool {
        let strategy = self.kptfile.tree.root.at(&["upstream", "updateStrategy"]).and_then(Node::as_str);
        matches!(strategy, None | Some("" | "resource-merge"))
    }

    fn history(&self) -> History {
        match self.note() {
            _ if !self.merges() => History::Settled,
            Some(note) if note.trim_end_matches(NO_OBJECTS) == self.commit => History::Settled,
            Some(note) if !note.ends_with(NO_OBJECTS) => History::Updated,
            Some(_) => History::UpdatedWithoutObjects,
            None => History::Unclear,
        }
    }

    /// Notes the commit, or removes a note that would stop a fast-forward.
    ///
    /// An update marks every object as fetched, so only the first render can see that upstream keeps none.
    pub(super) fn write_note(
        &self,
        came_without_objects: bool,
        package: &Package<'_>,
        patches: &mut [Patch],
        findings: &mut Vec<Finding>,
    ) {
        let Resource { item, tree } = self.kptfile;
        let Some(patch) = patches.get_mut(item.subject.source as usize) else { return };
        let mut root = tree.root.clone();
        if self.merges() {
            let lacks_objects = self.note().map_or(came_without_objects, |note| note.ends_with(NO_OBJECTS));
            let note = [self.commit, if lacks_objects { NO_OBJECTS } else { "" }].concat();
            if let Some(annotations) = root.map_at(&["metadata", "annotations"]) {
                annotations.set(&self.key, Node::string(tree.root.place, note));
            }
        } else if let Some(annotations) = root.at_mut(&["metadata", "annotations"]) {
            annotations.remove(&self.key);
        }
        match yaml::edit(package.text(item), tree, &root) {
            Ok(edit) => patch.extend(edit),
            Err(error) => {
                let message = format!("the annotation `{}` must change, but {}", self.key, error.message);
                let span = Span::at(error.offset);
                let finding = Finding::new(Rule::CANNOT_EDIT, &item.subject, "metadata.annotations", span, &message);
                // With an outdated note, every render would look like the first after an update.
                let severity = if self.history() == History::Updated { Severity::Error } else { Severity::Warning };
                findings.push(Finding { severity, ..finding });
            }
        }
    }
}
