//! What a plan is made from, besides the built objects.

use crate::package::{Delivery, Host, Package, Predecessor, Source, Stored};
use crate::pipeline::Pipelines;
use crate::settings::Settings;

#[derive(Clone, Copy)]
pub(crate) struct Planner<'a> {
    pub package: &'a Package<'a>,
    pub stored: &'a Stored<'a>,
    pub pipelines: &'a Pipelines<'a>,
    pub settings: &'a Settings,
    pub host: Host,
}

impl<'a> Planner<'a> {
    pub(super) fn stored_of(&self, source: &Source<'_>) -> &'a [Predecessor<'a>] {
        if source.delivery == Delivery::Kustomized { &[] } else { self.stored.of(&source.owner) }
    }
}
