//! The four functions of the catalog that are followed.

use super::config::{Config, Obstacle};
use super::set_annotations::SetAnnotations;
use super::set_image::SetImage;
use super::set_labels::SetLabels;
use super::set_namespace::{DEPENDS_ON, SetNamespace};
use crate::kube::Kind;
use crate::package::Object;
use crate::yaml::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    Namespace,
    Labels,
    Annotations,
    Image,
}

impl Function {
    const ALL: [Self; 4] = [Self::Namespace, Self::Labels, Self::Annotations, Self::Image];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Namespace => "set-namespace",
            Self::Labels => "set-labels",
            Self::Annotations => "set-annotations",
            Self::Image => "set-image",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|function| function.name() == name)
    }

    /// Whether some config of it explains a difference at this field: a scalar, or a map that it can add.
    pub(crate) fn can_write(self, kind: Kind, path: &[Step]) -> bool {
        let keys = path.iter().filter_map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None });
        let keys: Vec<_> = keys.collect();
        let in_metadata = |map| match keys.as_slice() {
            [.., "metadata", name] | [.., "metadata", name, _] => *name == map,
            [_, .., "metadata"] => true,
            _ => false,
        };
        match (self, keys.as_slice()) {
            (Self::Namespace, ["metadata", "namespace"] | ["subjects", "namespace"]) => true,
            (Self::Namespace, ["metadata", "annotations", DEPENDS_ON]) => true,
            (Self::Namespace, ["metadata" | "roleRef", "name"]) => !kind.is_namespaced(),
            (Self::Namespace, _) => false,
            // A Job's name has a hash of its template.
            (_, ["metadata", "name"]) => kind == Kind::Job,
            (Self::Labels, ["spec", "selector", ..]) if kind == Kind::Service => true,
            (Self::Labels, [.., "selector" | "podSelector" | "labelSelector", "matchLabels", _]) => true,
            (Self::Labels, _) => in_metadata("labels"),
            (Self::Annotations, _) => in_metadata("annotations"),
            (Self::Image, keys) => matches!(keys, [.., "containers" | "initContainers", "image"]),
        }
    }
}

/// One of them, with its config.
pub(super) enum Edit<'a> {
    Namespace(SetNamespace<'a>),
    Labels(SetLabels),
    Annotations(SetAnnotations),
    Image(SetImage),
}

impl<'a> Edit<'a> {
    /// `tag` is that of the function's image.
    pub(super) fn read(function: Function, config: Config<'a>, tag: &str) -> Result<Self, Obstacle> {
        let is_v0_1 = tag.trim_start_matches(['v', '~', '^', '=']).split('.').take(2).eq(["0", "1"]);
        Ok(match function {
            Function::Namespace => Self::Namespace(SetNamespace::read(config)?),
            Function::Labels => Self::Labels(SetLabels::read(config, is_v0_1)?),
            Function::Annotations => Self::Annotations(SetAnnotations::read(config)?),
            Function::Image => Self::Image(SetImage::read(config, is_v0_1)?),
        })
    }

    pub(super) fn skips_local_config(&self) -> bool {
        matches!(self, Self::Namespace(_) | Self::Labels(_))
    }

    pub(super) fn apply(&self, object: &mut Object<'_>) {
        match self {
            Self::Namespace(edit) => edit.apply(object),
            Self::Labels(edit) => edit.apply(object),
            Self::Annotations(edit) => edit.apply(object),
            Self::Image(edit) => edit.apply(object),
        }
    }
}
