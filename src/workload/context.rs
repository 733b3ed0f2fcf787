//! What every step of resolving one Workload needs.

use std::collections::{HashMap, HashSet};

use serde::de::DeserializeOwned;
use smol_str::SmolStr;

use super::spec::Field;
use crate::finding::Report;
use crate::finding::Rule;
use crate::kube::Rules;
use crate::read::{self, At, Fragment};
use crate::settings::Settings;
use crate::yaml::limits::{self, Allowance};
use crate::yaml::{Node, Place, Value};

pub struct Context<'a, 'r> {
    /// The Workload, with each scalar in the type that its field has.
    root: &'a Node,
    pub name: At<SmolStr>,
    pub settings: &'a Settings,
    repeats: &'a mut Allowance,
    pub report: &'a mut Report<'r>,
    pub service_names: HashSet<SmolStr>,
    /// For each node port, the Service and the port number that have it.
    pub node_ports: HashMap<i32, (SmolStr, i32)>,
}

impl<'a, 'r> Context<'a, 'r> {
    pub fn new(
        root: &'a Node,
        name: At<SmolStr>,
        settings: &'a Settings,
        repeats: &'a mut Allowance,
        report: &'a mut Report<'r>,
    ) -> Self {
        Self { root, name, settings, repeats, report, service_names: HashSet::new(), node_ports: HashMap::new() }
    }

    pub fn node(&self, place: Place) -> &'a Node {
        static NOWHERE: Node = Node { place: Place(0), value: Value::Broken };
        self.report.places().find(self.root, place).unwrap_or(&NOWHERE)
    }

    /// A copy of a part that goes to the output as the user wrote it.
    pub fn copy<T>(&self, fragment: Option<&Fragment<T>>) -> Option<Node> {
        fragment.map(|fragment| self.node(fragment.place).clone())
    }

    pub fn workload_labels(&self) -> &'a [(SmolStr, Node)] {
        self.root.at(&["metadata", "labels"]).map_or(&[], Node::entries)
    }

    /// Checks a finished `T` as the API server would.
    pub fn validate<T: DeserializeOwned + Default>(&mut self, node: &mut Node) {
        read::read::<T>(node, &Rules { version: self.settings.kube_version, complete: true }, self.report);
    }

    /// A checked copy of a part that nothing else completes.
    pub fn validated<T: DeserializeOwned + Default>(&mut self, fragment: Option<&Fragment<T>>) -> Option<Node> {
        let mut node = self.copy(fragment)?;
        self.validate::<T>(&mut node);
        Some(node)
    }

    pub fn require_version(&mut self, minor: u32, feature: &str, place: Place) {
        self.settings.kube_version.require(minor, feature, place, self.report);
    }

    /// Reports a required field that is absent from the map at `parent`.
    pub fn required<'f, T>(&mut self, field: &'f Field<T>, name: &str, parent: Place) -> Option<&'f At<T>> {
        if field.is_none() {
            self.report.add(Rule::MISSING_FIELD, parent, format!("`{name}` is missing; add it"));
        }
        field.as_ref()
    }

    /// Reports the second of two fields that exclude each other.
    pub fn exclusive<A, B>(&mut self, first: (&str, &Field<A>), second: (&str, &Field<B>)) {
        if let (Some(_), Some(field)) = (first.1, second.1) {
            self.report.add_at_key(
                Rule::CONFLICTING_FIELDS,
                field.place,
                format!("`{}` and `{}` exclude each other; keep one of them", second.0, first.0),
            );
        }
    }

    /// The entries of a plural field, or its singular as a list of one.
    pub fn one_or_many<'f, T>(&mut self, name: &str, one: &'f Field<T>, many: &'f Field<Vec<At<T>>>) -> &'f [At<T>] {
        self.exclusive((name, one), (&format!("{name}s"), many));
        many.as_ref().map_or(one.as_slice(), |many| many.as_slice())
    }

    /// Whether the run can afford that many further copies of something of this size.
    pub fn affords(&mut self, copies: usize, (nodes, bytes): (usize, usize), place: Place) -> bool {
        let affordable = self.repeats.spend(copies.saturating_mul(nodes), copies.saturating_mul(bytes));
        if !affordable {
            let message = format!(
                "this repeats more than the limit of {} for one run; split the package, or share less",
                limits::REPEATS
            );
            self.report.add(Rule::TOO_LARGE, place, message);
        }
        affordable
    }
}
