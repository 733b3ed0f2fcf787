//! The one merge: a higher value over a lower one. It works on nodes that are not typed yet, and each node of the
//! result keeps the place where it was written.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::directive::{
    LIST_EDITS, PATCH, edits_list, fingerprint, has_directive, is_deletion, is_list, is_map, is_on, starts_afresh,
};
use super::fault::Fault;
use super::shape::Shape;
use super::short_forms;
use crate::finding::wording::{nearest, quoted, suggestion};
use crate::finding::{Report, Rule};
use crate::yaml::{Node, Place, Value};

/// Up to this many keys, searching a map is quicker than indexing it.
const FEW_KEYS: usize = 32;

/// Merges one field of a spec, and leaves no directive in it. Nothing if it is deleted. A null in `higher` stays.
pub(crate) fn merge_field(field: &str, lower: Option<Node>, higher: &Node, report: &mut Report<'_>) -> Option<Node> {
    let mut merger = Merger { null_wins: true, ..Merger::default() };
    let merged = merger.value(Shape::Spec.field(field), lower, higher);
    merger.faults.into_iter().for_each(|fault| fault.report_directive(report));
    merged
}

/// What a spec says by itself, for typed reading, which knows no directive.
pub(crate) fn without_directives(spec: &Node, report: &mut Report<'_>) -> Node {
    let mut plain = spec.clone();
    plain.retain(|field, value| {
        match field {
            PATCH => return false,
            "podTemplate" | "patches" => {}
            "components" if is_map(value) => value.retain(|name, component| {
                *component = without_directives(component, report);
                name != PATCH
            }),
            _ if has_directive(value) => match merge_field(field, None, value, report) {
                Some(merged) => *value = merged,
                None => return false,
            },
            _ => {}
        }
        true
    });
    plain
}

#[derive(Default)]
pub(super) struct Merger<'m> {
    pub is_bare: bool,
    /// A null drops what a component would inherit. Anywhere else it counts as absent.
    pub null_wins: bool,
    /// Whether two places are in different layers of one kind and order. Absent if there are no such layers.
    pub same_order: Option<&'m dyn Fn(Place, Place) -> bool>,
    /// What `$replace` has put in the place of each entry so far.
    pub replacements: HashMap<String, Node>,
    pub faults: Vec<Fault>,
}

impl Merger<'_> {
    pub(super) fn value(&mut self, shape: Shape, lower: Option<Node>, higher: &Node) -> Option<Node> {
        let lower = lower.filter(|lower| !lower.is_null());
        if is_deletion(higher) {
            match &lower {
                Some(lower) => self.discard(lower, higher.place),
                None => self.nothing_to_delete(higher.place, None),
            }
            return None;
        }
        match shape {
            _ if higher.is_null() && !self.null_wins && lower.is_some() => lower,
            _ if lower.is_none() && !has_directive(higher) => Some(higher.clone()),
            _ if !is_map(higher) && !is_list(higher) => self.scalar(shape, lower, higher),
            Shape::PodTemplate | Shape::Patches if !edits_list(higher) => self.in_turn(shape, lower, higher),
            Shape::Env => self.env(lower, higher),
            _ if is_list(higher) || edits_list(higher) => self.list(shape, lower, higher),
            _ if lower.as_ref().is_some_and(is_list) && self.refuse_near_directives(higher, true) => lower,
            _ => {
                let long = lower.as_ref().and_then(|lower| short_forms::long_form(shape, lower, self.is_bare));
                self.map(shape, long.or(lower), higher)
            }
        }
    }

    fn scalar(&mut self, shape: Shape, lower: Option<Node>, higher: &Node) -> Option<Node> {
        // A port keeps the name that it has.
        let has_name = lower.as_ref().is_some_and(|lower| lower.get("name").is_some());
        if lower.as_ref().is_some_and(is_map)
            && let Some(long) = short_forms::long_form(shape, higher, self.is_bare || has_name)
        {
            return self.map(shape, lower, &long);
        }
        lower.inspect(|lower| self.overwrite(lower, higher));
        Some(higher.clone())
    }

    pub(super) fn map(&mut self, shape: Shape, lower: Option<Node>, higher: &Node) -> Option<Node> {
        self.check_patch(higher);
        self.refuse_near_directives(higher, false);
        let (mut merged, is_new) = match lower {
            Some(lower) if is_map(&lower) && !starts_afresh(higher) => (lower, false),
            lower => {
                lower.inspect(|lower| self.overwrite(lower, higher));
                (Node::map(higher.place, []), true)
            }
        };
        merged.place = place_of_both(merged.place, higher.place);
        let aligned = short_forms::align(shape, &mut merged, higher, self.is_bare);
        let higher = aligned.as_ref().unwrap_or(higher);
        self.drop_alternatives(shape, &mut merged, higher);
        if let Value::Map(entries) = &mut merged.value {
            self.entries(shape, entries, higher);
        }
        // Declining a part of something that is not there must not switch it on.
        let only_deletes = merged.entries().is_empty() && !higher.entries().is_empty() && !starts_afresh(higher);
        (!is_new || !only_deletes).then_some(merged)
    }

    fn entries(&mut self, shape: Shape, entries: &mut Vec<(SmolStr, Node)>, higher: &Node) {
        let index: Option<HashMap<SmolStr, usize>> =
            (higher.entries().len() > FEW_KEYS).then(|| entries.iter().map(|(key, _)| key.clone()).zip(0..).collect());
        let mut deleted = foldhash::HashSet::default();
        for (key, change) in higher.entries().iter().filter(|(key, _)| key != PATCH) {
            let position = match &index {
                Some(index) => index.get(key).copied(),
                None => entries.iter().position(|(name, _)| name == key),
            };
            if let Some((_, slot)) = position.and_then(|position| entries.get_mut(position)) {
                let old = std::mem::replace(slot, Node::new(change.place, Value::Null));
                match self.value(shape.field(key), Some(old), change) {
                    Some(new) => *slot = new,
                    None => drop(deleted.insert(key)),
                }
            } else if is_deletion(change) {
                self.nothing_to_delete(change.place, nearest(key, entries.iter().map(|(name, _)| name.as_str())));
            } else {
                entries.extend(self.value(shape.field(key), None, change).map(|new| (key.clone(), new)));
            }
        }
        if !deleted.is_empty() {
            entries.retain(|(key, _)| !deleted.contains(key));
        }
    }

    /// Removes from `lower` what can't stand beside the keys of `higher`.
    fn drop_alternatives(&mut self, shape: Shape, lower: &mut Node, higher: &Node) {
        let mut remove = |keys: &[&str], by: &Node| {
            for key in keys.iter().filter(|key| higher.get(key).is_none()) {
                lower.remove(key).inspect(|old| self.discard(old, by.place));
            }
        };
        let chosen = |key: &str| higher.get(key).filter(|value| is_on(value));
        if matches!(shape, Shape::Spec | Shape::Container) {
            chosen("image").inspect(|image| remove(&["imageTag"], image));
        }
        let alternatives = shape.alternatives();
        let written = alternatives.iter().filter_map(|keys| Some((keys, keys.iter().find_map(|key| chosen(key))?)));
        let may_have_both = shape == Shape::Spec && self.is_bare;
        for (keys, by) in written.filter(|_| !may_have_both) {
            for key in keys.iter().filter(|key| higher.get(key).is_none()) {
                lower.remove(key).filter(is_on).inspect(|old| self.discard(old, by.place));
            }
        }
        if shape == Shape::Spec
            && let Some(strategy) = higher.at(&["rollout", "type"])
            && matches!(strategy.as_str(), Some("Recreate" | "OnDelete"))
            && let Some(rollout) = lower.get_mut("rollout")
        {
            for key in ["maxSurge", "maxUnavailable", "partition"] {
                rollout.remove(key).inspect(|old| self.discard(old, strategy.place));
            }
        }
    }

    /// Notes that `new` takes the place of `old`.
    pub(super) fn overwrite(&mut self, old: &Node, new: &Node) {
        if self.same_order.is_some() && fingerprint(old) != fingerprint(new) {
            self.discard(old, new.place);
        }
    }

    /// Notes that what is written at `by` removes `old`.
    pub(super) fn discard(&mut self, old: &Node, by: Place) {
        fn first(node: &Node, fits: &dyn Fn(Place) -> bool) -> Option<Place> {
            if fits(node.place) { Some(node.place) } else { node.children().find_map(|child| first(child, fits)) }
        }
        let other = self.same_order.and_then(|same_order| first(old, &|place| same_order(place, by)));
        self.faults.extend(other.map(|other| Fault::Conflict(other, by)));
    }

    pub(super) fn nothing_to_delete(&mut self, place: Place, meant: Option<&str>) {
        let cure = meant.map_or_else(|| "remove this".to_owned(), |meant| format!("did you mean {}?", quoted(meant)));
        self.faults.push(Fault::Unmatched(place, format!("there is nothing here to delete; {cure}")));
    }

    pub(super) fn check_patch(&mut self, map: &Node) {
        const WORDS: [&str; 2] = ["delete", "replace"];
        let directive = map.entries().iter().find(|(key, _)| key == PATCH);
        let Some((_, directive)) = directive else { return };
        let word = directive.as_str().unwrap_or_default();
        if !WORDS.contains(&word) {
            let message = format!("{} is no directive; {}", quoted(word), suggestion(word, WORDS));
            self.faults.push(Fault::Directive(Rule::INVALID_VALUE, directive.place, message));
        }
    }

    /// Reports each key that is a typo for a directive, or with `every` any other that starts with `$`.
    pub(super) fn refuse_near_directives(&mut self, map: &Node, every: bool) -> bool {
        let known = self.faults.len();
        let directives = || LIST_EDITS.into_iter().chain([PATCH]);
        for (key, value) in map.entries().iter().filter(|(key, _)| key.starts_with('$')) {
            if directives().all(|directive| key != directive) && (every || nearest(key, directives()).is_some()) {
                let message = format!("{} is no directive; {}", quoted(key), suggestion(key, directives()));
                self.faults.push(Fault::Directive(Rule::UNKNOWN_FIELD, value.place, message));
            }
        }
        self.faults.len() > known
    }
}

/// What is wrong with a map or a list as a whole is the Workload's matter, if that has a part in it.
pub(super) fn place_of_both(lower: Place, higher: Place) -> Place {
    if lower.is_own() && !higher.is_own() { lower } else { higher }
}
