//! What every step of resolving one Workload needs.

use foldhash::{HashMap, HashSet};
use serde::de::DeserializeOwned;
use smol_str::SmolStr;

use super::budget::Budget;
use super::parts::tidy;
use super::spec::Field;
use crate::finding::{Report, Rule};
use crate::kube::{Kind, KubeVersion, Rules};
use crate::layers::Layers;
use crate::read::{self, At, Placed};
use crate::yaml::{Node, Place, Value};

pub(super) struct Context<'a, 'r> {
    /// The Workload, with each scalar in the type that its field has.
    pub root: &'a Node,
    pub nodes: HashMap<Place, &'a Node>,
    pub name: At<SmolStr>,
    pub namespace: Option<At<SmolStr>>,
    pub is_bare: bool,
    pub version: KubeVersion,
    pub under_kustomize: bool,
    /// The entries of a component's maps that say `{$patch: delete}`.
    pub deletions: HashSet<Place>,
    /// The fields of components that already hold all that they inherit.
    pub merged: HashSet<Place>,
    /// The kinds of the objects that an `enabled: false` leaves out.
    pub switched_off: Vec<Kind>,
    /// Each value that `podTemplate` or a patch replaced or removed, with the place that did so.
    pub overridden: Vec<(Node, Place)>,
    pub layers: &'a Layers<'a>,
    pub budget: &'a mut Budget,
    pub report: &'a mut Report<'r>,
    pub service_names: HashSet<SmolStr>,
    /// For each node port, the Service and the port number that have it.
    pub node_ports: HashMap<i32, (SmolStr, i32)>,
}

/// Each node by its place. Of nodes that share one, the outermost counts.
pub(super) fn index(root: &Node) -> HashMap<Place, &Node> {
    let mut nodes = HashMap::with_capacity_and_hasher(root.size().0, Default::default());
    root.visit(&mut |node| {
        nodes.entry(node.place).or_insert(node);
    });
    nodes
}

impl<'a> Context<'a, '_> {
    pub(super) fn node(&self, place: Place) -> &'a Node {
        static NOWHERE: Node = Node { place: Place::ROOT, value: Value::Broken };
        self.nodes.get(&place).copied().unwrap_or(&NOWHERE)
    }

    /// Whether the value was written for many Workloads, and so is passed over where it does not fit.
    pub(super) fn is_shared(&self, place: Place) -> bool {
        self.layers.is_shared(self.report.places().origin(place))
    }

    /// A copy of a part that goes to the output as the user wrote it.
    pub(super) fn copy(&self, part: Option<&impl Placed>) -> Option<Node> {
        part.map(|part| self.node(part.place()).clone())
    }

    /// The same, for a part that nothing is merged into.
    pub(super) fn tidy_copy(&self, part: Option<&impl Placed>) -> Option<Node> {
        let mut node = self.copy(part)?;
        tidy(&mut node);
        Some(node)
    }

    /// A copy of a part that nothing else completes, checked as the API server would.
    pub(super) fn validated<T: DeserializeOwned + Default>(
        &mut self,
        fragment: Option<&read::Fragment<T>>,
    ) -> Option<Node> {
        let mut node = self.copy(fragment)?;
        read::read::<T>(&mut node, &Rules { version: self.version, complete: true }, self.report);
        tidy(&mut node);
        Some(node)
    }

    pub(super) fn workload_labels(&self) -> &'a [(SmolStr, Node)] {
        self.root.at(&["metadata", "labels"]).map_or(&[], Node::entries)
    }

    pub(super) fn require_version(&mut self, minor: u32, feature: &str, place: Place) {
        self.version.require(minor, feature, place, self.report);
    }

    /// Reports a required field that is absent from the map at `parent`.
    pub(super) fn required<'f, T>(&mut self, field: &'f Option<T>, name: &str, parent: Place) -> Option<&'f T> {
        if field.is_none() {
            self.report.add(Rule::MISSING_FIELD, parent, format!("`{name}` is missing; add it"));
        }
        field.as_ref()
    }

    /// Reports the second of two fields that exclude each other.
    pub(super) fn exclusive<A, B>(&mut self, first: (&str, &Field<A>), second: (&str, &Field<B>)) {
        if let (Some(_), Some(field)) = (first.1, second.1) {
            self.report.add_at_key(
                Rule::CONFLICTING_FIELDS,
                field.place,
                format!("`{}` and `{}` exclude each other; keep one of them", second.0, first.0),
            );
        }
    }

    /// Reports a field that can't stand where it is, and silences whatever would follow from it.
    pub(super) fn refuse(&mut self, rule: Rule, place: Place, message: impl Into<String>) {
        self.report.add_at_key(rule, place, message);
        self.report.mark_unreadable(place);
    }

    /// The entries of a plural field, or its singular as a list of one.
    pub(super) fn one_or_many<'f, T>(
        &mut self,
        name: &str,
        one: &'f Field<T>,
        many: &'f Field<Vec<At<T>>>,
    ) -> &'f [At<T>] {
        if one.is_some() && many.is_some() {
            self.exclusive((name, one), (&format!("{name}s"), many));
        }
        many.as_ref().map_or(one.as_slice(), |many| many.as_slice())
    }

    /// Whether the run can afford that many further copies of something of this size.
    pub(super) fn affords(&mut self, copies: usize, size: (usize, usize), place: Place) -> bool {
        self.budget.affords(copies, size, place, self.report)
    }
}
