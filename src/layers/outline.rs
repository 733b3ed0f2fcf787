//! What a Workload will have once all its layers are applied, as far as shared values depend on that.

use super::directive::{boolean, is_deletion, is_map, switch};
use super::fields::{Use, use_of};
use crate::kube::Kind;
use crate::yaml::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Writer {
    Defaults,
    Workload,
    /// An overlay's `all`.
    All,
    /// An overlay's entry for this Workload.
    Entry,
}

/// One of the specs that are merged.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub writer: Writer,
    pub spec: &'a Node,
}

/// A component by its name, or else the top level.
pub(super) type Unit<'a> = Option<&'a str>;

impl<'a> Step<'a> {
    pub(super) fn is_shared(self) -> bool {
        matches!(self.writer, Writer::Defaults | Writer::All)
    }

    pub(super) fn part(self, unit: Unit<'_>) -> Option<&'a Node> {
        unit.map_or(Some(self.spec), |name| self.spec.at(&["components", name]))
    }
}

pub(super) struct Outline<'a> {
    /// The lowest comes first.
    pub steps: &'a [Step<'a>],
    pub components: Vec<&'a str>,
    pub is_bare: bool,
}

impl<'a> Outline<'a> {
    pub(super) fn new(steps: &'a [Step<'a>]) -> Self {
        let is_bare = steps.iter().rev().find_map(|step| boolean(step.spec.get("bare")?)).unwrap_or_default();
        let (mut components, mut seen) = (Vec::new(), foldhash::HashSet::default());
        for step in steps {
            let written = step.spec.get("components").map_or(&[][..], Node::entries).iter();
            let added = written.filter(|(_, spec)| step.writer == Writer::Workload || switch(spec) == Some(true));
            components.extend(added.map(|(name, _)| name.as_str()).filter(|name| seen.insert(*name)));
        }
        Self { steps, components, is_bare }
    }

    /// The highest value of a field that was written for this Workload alone.
    pub(super) fn written(&self, unit: Unit<'_>, field: &str) -> Option<&'a Node> {
        self.steps.iter().rev().filter(|step| !step.is_shared()).find_map(|step| step.part(unit)?.get(field))
    }

    pub(super) fn kind(&self, unit: Unit<'_>) -> Kind {
        let named = self.steps.iter().rev().find_map(|step| Kind::named(step.part(unit)?.text("kind")?));
        let scheduled = self.written(unit, "schedule").filter(|it| !is_deletion(it)).map(|_| Kind::CronJob);
        named.or(scheduled).unwrap_or_else(|| if unit.is_some() { self.kind(None) } else { Kind::Deployment })
    }

    /// Whether the unit's kind has a use for the field. The top level needs a component that inherits it.
    pub(super) fn can_use(&self, unit: Unit<'_>, field: &str) -> bool {
        if unit.is_none() && !self.components.is_empty() {
            return self.components.iter().any(|name| use_of(field, self.kind(Some(name))) == Use::Inherited);
        }
        match use_of(field, self.kind(unit)) {
            Use::Inherited => true,
            Use::OwnOnly => self.written(unit, field).is_some() || (field == "expose" && self.has_service(unit)),
            Use::Never => false,
        }
    }

    /// Whether the map at `keys` is switched on or off. Nothing if no step says so.
    pub(super) fn state(&self, unit: Unit<'_>, keys: &[&str]) -> Option<bool> {
        self.steps.iter().rev().find_map(|step| {
            let own = step.part(unit).filter(|_| unit.is_some() || !step.is_shared() || self.may_switch_on(None, keys));
            let from_top =
                Some(step.spec).filter(|_| unit.is_some() && step.is_shared() && self.may_switch_on(unit, keys));
            own.into_iter().chain(from_top).find_map(|spec| state_in(spec, keys, step.is_shared()))
        })
    }

    pub(super) fn has(&self, unit: Unit<'_>, keys: &[&str]) -> bool {
        self.state(unit, keys) == Some(true)
    }

    /// Whether a shared `enabled: true` at the top level belongs in this unit.
    pub(super) fn may_switch_on(&self, unit: Unit<'_>, keys: &[&str]) -> bool {
        match (unit, keys) {
            (None, ["storage", ..] | ["expose", "ingress" | "route" | "extraServices"]) => self.components.is_empty(),
            (None, _) | (Some(_), ["storage", ..]) => true,
            (Some(_), ["expose", "ingress" | "route" | "extraServices"]) => {
                self.has_service(unit) || self.has_service(None)
            }
            (Some(_), keys) => keys.first().is_some_and(|field| self.written(unit, field).is_some()),
        }
    }

    pub(super) fn has_service(&self, unit: Unit<'_>) -> bool {
        self.state(unit, &["expose", "service"]).unwrap_or_else(|| {
            self.has(unit, &["port"])
                || self.has(unit, &["expose"])
                || self.written(unit, "enableIngress").and_then(boolean) == Some(true)
        })
    }

    pub(super) fn has_ingress(&self, unit: Unit<'_>) -> bool {
        let is_for_unit = |step: &&Step<'_>| step.is_shared() && self.may_switch_on(unit, &["expose", "ingress"]);
        let shared = || self.steps.iter().rev().filter(is_for_unit).find_map(|step| step.spec.get("enableIngress"));
        self.has(unit, &["expose", "ingress"])
            || self.written(unit, "enableIngress").or_else(shared).and_then(boolean) == Some(true)
    }

    /// A Workload that writes no `probes` gets one for readiness, if it has a port.
    pub(super) fn has_default_probe(&self, unit: Unit<'_>) -> bool {
        !self.is_bare
            && [unit, None].iter().all(|unit| self.written(*unit, "probes").is_none())
            && self.has_service(unit)
    }

    pub(super) fn creates_account(&self) -> bool {
        let written = self.written(None, "serviceAccount");
        self.state(None, &["serviceAccount"]).unwrap_or(!self.is_bare) && written.is_none_or(is_map)
    }
}

fn state_in(spec: &Node, keys: &[&str], is_shared: bool) -> Option<bool> {
    let mut node = spec;
    for key in keys {
        node = &node.entries().iter().find(|(name, _)| name == key)?.1;
        if node.is_null() || is_deletion(node) || switch(node) == Some(false) {
            return Some(false);
        }
    }
    (!is_shared || switch(node) == Some(true)).then_some(true)
}
