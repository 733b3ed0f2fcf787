//! The catalog's `set-annotations`.

use super::config::{Config, Obstacle, Pairs};
use super::maps::put;
use crate::finding::wording::quoted;
use crate::kube::{Kind, format};
use crate::package::{Object, annotation};

const ANNOTATIONS: &[&str] = &["metadata", "annotations"];

pub(super) struct SetAnnotations(Pairs);

impl SetAnnotations {
    pub(super) fn read(config: Config<'_>) -> Result<Self, Obstacle> {
        let annotations = config.arguments(&["SetAnnotations", "SetAnnotationConfig"], "annotations")?;
        for key in annotations.keys() {
            if annotation::is_reserved(key) {
                return Err(format!("the annotation {} belongs to the host or to this function", quoted(key)));
            }
            format::annotation_key(key).map_err(|_| format!("{} is no valid key of an annotation", quoted(key)))?;
        }
        if annotations.is_empty() { Err("its config has no annotations".into()) } else { Ok(Self(annotations)) }
    }

    pub(super) fn apply(&self, object: &mut Object<'_>) {
        let (kind, root) = (object.kind(), object.root_mut());
        put(root, ANNOTATIONS, &self.0);
        let job = (kind == Some(Kind::CronJob)).then_some(&["spec", "jobTemplate"][..]);
        for path in job.into_iter().chain(kind.and_then(Kind::pod_template_path)) {
            if let Some(template) = root.at_mut(path) {
                put(template, ANNOTATIONS, &self.0);
            }
        }
    }
}
