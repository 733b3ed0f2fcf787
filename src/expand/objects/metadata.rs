//! What every object starts with.

use std::ops::Deref;

use smol_str::SmolStr;

use crate::expand::context::Context;
use crate::expand::parts::{Pairs, extend, map, pairs, text};
use crate::expand::spec::{Field, TextMap};
use crate::expand::unit::Unit;
use crate::kube::Kind;
use crate::package::Built;
use crate::read::At;
use crate::yaml::Node;

pub(super) struct Metadata {
    pub name: At<SmolStr>,
    pub labels: Pairs,
    pub annotations: Pairs,
}

impl Metadata {
    /// For an object beside the unit's controller, with what the user gave that object.
    pub(super) fn of(
        unit: &Unit<'_>,
        name: &Field<impl Deref<Target = SmolStr>>,
        labels: &Option<TextMap>,
        annotations: &Option<TextMap>,
        cx: &mut Context<'_, '_>,
    ) -> Self {
        Self {
            name: name.as_ref().map_or_else(|| unit.name().clone(), text),
            labels: unit.labels.of_object(pairs(labels.as_ref()), cx.report),
            annotations: pairs(annotations.as_ref()).to_vec(),
        }
    }

    pub(super) fn with_spec(self, kind: Kind, spec: Node, cx: &Context<'_, '_>) -> Built {
        self.with_fields(kind, map!(spec.place; "spec": spec), cx)
    }

    /// The object that has the entries of `fields` after its metadata.
    pub(super) fn with_fields(self, kind: Kind, fields: Node, cx: &Context<'_, '_>) -> Built {
        let metadata = map!(fields.place;
            "name": &self.name,
            "namespace": cx.namespace.as_ref().filter(|_| kind.is_namespaced()),
            "labels": self.labels.as_slice(),
            "annotations": self.annotations.as_slice(),
        );
        let mut root =
            map!(fields.place; "apiVersion": kind.api_version(cx.version), "kind": kind.name(), "metadata": metadata);
        extend(&mut root, Some(fields));
        Built { kind, given_name: self.name.value, object: root.into() }
    }
}
