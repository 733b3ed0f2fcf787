//! Where two normal forms differ.

use std::cmp::Ordering;

use super::equal::are_same;
use crate::finding::field_path;
use crate::yaml::{Node, Step, Value};

/// A field or list entry that the sides give different values, or that only one of them has.
#[derive(Clone, Debug)]
pub(crate) struct Difference<'a> {
    /// From the object's root. An index is that of the side which has the entry.
    pub steps: Vec<Step>,
    /// Absent if the right side lacks the field, or has its default.
    pub right: Option<&'a Node>,
}

impl Difference<'_> {
    /// `spec.ports[1].name`
    pub(crate) fn path(&self) -> String {
        field_path(self.steps.iter().cloned())
    }
}

pub(super) fn between<'a>(left: &'a Node, right: &'a Node) -> Vec<Difference<'a>> {
    let mut walk = Walk { steps: Vec::new(), found: Vec::new() };
    walk.compare(Some(left), Some(right));
    walk.found
}

struct Walk<'a> {
    steps: Vec<Step>,
    found: Vec<Difference<'a>>,
}

impl<'a> Walk<'a> {
    fn compare(&mut self, left: Option<&'a Node>, right: Option<&'a Node>) {
        match left.zip(right).map(|(left, right)| (&left.value, &right.value, left, right)) {
            Some((Value::Map(_), Value::Map(_), left, right)) => self.maps(left, right),
            Some((Value::List(left), Value::List(right), ..)) => self.lists(left, right),
            Some((.., left, right)) if are_same(left, right) => {}
            _ => self.found.push(Difference { steps: self.steps.clone(), right }),
        }
    }

    fn descend(&mut self, step: Step, left: Option<&'a Node>, right: Option<&'a Node>) {
        self.steps.push(step);
        self.compare(left, right);
        self.steps.pop();
    }

    fn maps(&mut self, left: &'a Node, right: &'a Node) {
        let (mut left, mut right) = (left.entries().iter().peekable(), right.entries().iter().peekable());
        loop {
            let order = left.peek().zip(right.peek()).map_or(Ordering::Equal, |(left, right)| left.0.cmp(&right.0));
            let (left, right) = (left.next_if(|_| order.is_le()), right.next_if(|_| order.is_ge()));
            let Some((key, _)) = left.or(right) else { return };
            self.descend(Step::Key(key.clone()), left.map(|entry| &entry.1), right.map(|entry| &entry.1));
        }
    }

    /// What both lists end with is set aside, so that one inserted entry is one difference.
    fn lists(&mut self, left: &'a [Node], right: &'a [Node]) {
        let shared = if left.len() == right.len() {
            0
        } else {
            left.iter().rev().zip(right.iter().rev()).take_while(|(left, right)| are_same(left, right)).count()
        };
        let [left, right] = [left, right].map(|items| items.get(..items.len() - shared).unwrap_or_default());
        for index in 0..left.len().max(right.len()) {
            self.descend(Step::Index(index), left.get(index), right.get(index));
        }
    }
}
