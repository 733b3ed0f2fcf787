//! The three ways in which Porch runs a function, and what keeps a config's executor from being used.

use crate::finding::wording::quoted;
use crate::package::Resource;

/// The functions that are compiled into Porch, by the name that their config must have.
const BUILT_IN: [&str; 3] = ["apply-replacements", "set-namespace", "starlark"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Executor {
    Go,
    Binary,
    Pod,
}

impl Executor {
    /// In the order in which Porch tries them.
    pub(super) const ALL: [Self; 3] = [Self::Go, Self::Binary, Self::Pod];

    /// The name that stands for no executor.
    pub(super) const NONE: &str = "none";

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Go => "go",
            Self::Binary => "binary",
            Self::Pod => "pod",
        }
    }

    pub(super) fn field(self) -> &'static str {
        match self {
            Self::Go => "goExecutor",
            Self::Binary => "binaryExecutor",
            Self::Pod => "podExecutor",
        }
    }

    /// Why Porch never uses this executor of the config, whatever its tags, with the cure.
    pub(super) fn why_unused(self, config: Resource<'_>) -> Option<String> {
        let (name, spec) = (config.item.subject.name.as_str(), config.tree.root.get("spec")?);
        let image = spec.text("image")?;
        let id = spec.get(self.field())?.text("id").unwrap_or(name);
        match self {
            Self::Go if !BUILT_IN.contains(&name) && BUILT_IN.contains(&image) => {
                Some(format!("Porch finds its Go code by the config's name; name the config {}", quoted(image)))
            }
            Self::Go if !BUILT_IN.contains(&name) => Some(
                "Porch has Go code only for `apply-replacements`, `set-namespace` and `starlark`; list the tags under another executor"
                    .to_owned(),
            ),
            Self::Go if id != image => Some(format!(
                "Porch offers the Go code as {}, not as {}; write the image's name in `goExecutor.id`",
                quoted(id),
                quoted(image),
            )),
            Self::Pod if name != image => {
                Some(format!("Porch finds a pod's settings by the config's name; name the config {}", quoted(image)))
            }
            _ => None,
        }
    }
}
