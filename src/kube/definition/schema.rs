//! Walks a value and its structural schema together.

use std::net::{Ipv4Addr, Ipv6Addr};

use foldhash::HashSet;

use super::pattern::{Pattern, Patterns};
use crate::finding::wording::{nearest, one_of, quoted};
use crate::finding::{Report, Rule};
use crate::yaml::{Node, Place, Scalar, Value};

/// What one object may cost. A step is a look at one node of a schema, or at one byte for a pattern's.
const MOST_STEPS: usize = 20_000_000;
const MOST_PATTERNS: usize = 200;

pub(super) fn check(root: &mut Node, schema: &Node, patterns: &Patterns, report: &mut Report<'_>) {
    let mut walk = Walk { patterns, used: HashSet::default(), steps: 0, faults: Vec::new(), is_unsure: false };
    walk.complete(root, schema, true);
    walk.check(root, schema);
    if walk.is_exhausted() {
        let message = "the CRD's schema or one of its patterns is too large to check this object with; make it smaller, or leave the CRD out";
        report.add(Rule::TOO_LARGE, root.place, message);
        return;
    }
    for (rule, place, message) in walk.faults {
        if rule == Rule::UNKNOWN_FIELD {
            report.add_at_key(rule, place, message)
        } else {
            report.add(rule, place, message)
        };
    }
}

pub(super) fn is_on(schema: &Node, key: &str) -> bool {
    schema.get(key).and_then(Node::scalar) == Some(Scalar::Bool(true))
}

fn number(node: &Node) -> Option<f64> {
    match node.scalar()? {
        Scalar::Int(number) => Some(number as f64),
        Scalar::Float(number) => Some(number),
        _ => None,
    }
}

fn field<'s>(schema: &'s Node, key: &str) -> Option<&'s Node> {
    let additional = schema.get("additionalProperties").filter(|it| it.scalar() != Some(Scalar::Bool(false)));
    schema.get("properties").and_then(|fields| fields.get(key)).or(additional)
}

struct Walk<'s> {
    patterns: &'s Patterns,
    used: HashSet<&'s str>,
    steps: usize,
    faults: Vec<(Rule, Place, String)>,
    /// Whether a format or a pattern could not be checked.
    is_unsure: bool,
}

impl<'s> Walk<'s> {
    fn is_exhausted(&self) -> bool {
        self.steps > MOST_STEPS || self.used.len() > MOST_PATTERNS
    }

    /// Returns whether the walk may go on.
    fn charge(&mut self, node: &Node, schema: &Node) -> bool {
        let fields = schema.get("properties").map_or(0, |fields| fields.entries().len());
        let listed = schema.list("enum").len() + schema.list("required").len();
        self.steps = self
            .steps
            .saturating_add((1 + node.entries().len()).saturating_mul(1 + fields + listed) + node.items().len());
        !self.is_exhausted()
    }

    fn fault(&mut self, rule: Rule, node: &Node, message: String) {
        self.faults.push((rule, node.place, message));
    }

    /// Does what the server does first: refuses unknown fields, drops nulls and adds defaults.
    fn complete(&mut self, node: &mut Node, schema: &'s Node, is_resource: bool) {
        if !self.charge(node, schema) {
            return;
        }
        if let (Value::List(items), Some(schema)) = (&mut node.value, schema.get("items")) {
            items.iter_mut().for_each(|item| self.complete(item, schema, false));
        }
        if !matches!(node.value, Value::Map(_)) || schema.text("type").is_some_and(|name| name != "object") {
            return;
        }
        let is_resource = is_resource || is_on(schema, "x-kubernetes-embedded-resource");
        let takes_any = schema.scalar().is_some() || is_on(schema, "x-kubernetes-preserve-unknown-fields");
        let fields = schema.get("properties").map_or(&[][..], Node::entries);
        node.retain(|key, value| match field(schema, key) {
            _ if is_resource && matches!(key, "apiVersion" | "kind" | "metadata") => true,
            Some(inner) if value.is_null() => is_on(inner, "nullable"),
            Some(inner) => {
                self.complete(value, inner, false);
                true
            }
            None if takes_any => true,
            None => {
                let known = fields.iter().map(|(name, _)| name.as_str());
                let cure = nearest(key, known)
                    .map_or("remove it".to_owned(), |meant| format!("did you mean {}?", quoted(meant)));
                self.fault(Rule::UNKNOWN_FIELD, value, format!("the CRD has no field {} here; {cure}", quoted(key)));
                false
            }
        });
        for (name, inner) in fields {
            if let Some(default) = inner.get("default").filter(|_| node.entries().iter().all(|(key, _)| key != name)) {
                let (mut default, place) = (default.clone(), node.place);
                self.steps += default.size().0;
                default.map_places(&|_| place);
                self.complete(&mut default, inner, false);
                node.set(name, default);
            }
        }
    }

    fn check(&mut self, node: &Node, schema: &'s Node) {
        if !self.charge(node, schema) || (node.is_null() && is_on(schema, "nullable")) || !self.check_type(node, schema)
        {
            return;
        }
        let allowed = schema.list("enum");
        if !allowed.is_empty()
            && !allowed.iter().any(|one| one.means(node) || one.scalar().is_some_and(|one| Some(one) == node.scalar()))
        {
            let message =
                format!("the CRD does not allow this value; write {}", one_of(allowed.iter().filter_map(Node::as_str)));
            self.fault(Rule::INVALID_VALUE, node, message);
        }
        match (&node.value, node.scalar()) {
            (Value::Map(entries), _) => self.check_map(node, entries, schema),
            (Value::List(items), _) => self.check_list(node, items, schema),
            (_, Some(Scalar::Text(text))) => self.check_text(node, text, schema),
            _ => number(node).into_iter().for_each(|amount| self.check_number(node, amount, schema)),
        }
        schema.list("allOf").iter().for_each(|part| self.check(node, part));
        self.check_alternatives(node, schema);
    }

    fn check_type(&mut self, node: &Node, schema: &Node) -> bool {
        let is_text = matches!(node.scalar(), Some(Scalar::Text(_)));
        let is_whole = number(node).is_some_and(|number| number.fract() == 0.0);
        let (fits, wanted) = match schema.text("type") {
            _ if is_on(schema, "x-kubernetes-int-or-string") => (is_text || is_whole, "a whole number or a string"),
            Some("string") => (is_text, "a string, in quotes if it looks like a number or a boolean"),
            Some("integer") => (is_whole, "a whole number, without quotes"),
            Some("number") => (number(node).is_some(), "a number, without quotes"),
            Some("boolean") => (matches!(node.scalar(), Some(Scalar::Bool(_))), "`true` or `false`, without quotes"),
            Some("array") => (matches!(node.value, Value::List(_)), "a list"),
            Some("object") => (matches!(node.value, Value::Map(_)), "a map"),
            _ => return true,
        };
        if !fits && !matches!(node.value, Value::Broken) {
            self.fault(Rule::WRONG_TYPE, node, format!("the CRD wants another type here; write {wanted}"));
        }
        fits
    }

    fn check_count(&mut self, node: &Node, count: usize, schema: &Node, suffix: &str, unit: &str) {
        for (bound, words, sign) in [("min", "at least", 1.0), ("max", "at most", -1.0)] {
            let limit = schema
                .entries()
                .iter()
                .find(|(key, _)| key.strip_prefix(bound) == Some(suffix))
                .and_then(|(_, limit)| number(limit));
            if let Some(limit) = limit.filter(|limit| sign * (count as f64) < sign * limit) {
                self.fault(
                    Rule::INVALID_VALUE,
                    node,
                    format!("the CRD wants the number of {unit} here to be {words} {limit}; change it"),
                );
            }
        }
    }

    fn check_map(&mut self, node: &Node, entries: &[(smol_str::SmolStr, Node)], schema: &'s Node) {
        self.check_count(node, entries.len(), schema, "Properties", "keys");
        for name in schema
            .list("required")
            .iter()
            .filter_map(Node::as_str)
            .filter(|name| entries.iter().all(|(key, _)| key != name))
        {
            self.fault(Rule::MISSING_FIELD, node, format!("{} is missing; add it", quoted(name)));
        }
        for (value, inner) in entries.iter().filter_map(|(key, value)| Some((value, field(schema, key)?))) {
            self.check(value, inner);
        }
    }

    fn check_list(&mut self, node: &Node, items: &[Node], schema: &'s Node) {
        self.check_count(node, items.len(), schema, "Items", "entries");
        if let Some(inner) = schema.get("items") {
            items.iter().for_each(|item| self.check(item, inner));
        }
        let keys = schema.list("x-kubernetes-list-map-keys");
        self.steps = self.steps.saturating_add(keys.len().saturating_mul(items.len()));
        let identity = |item: &Node| match schema.text("x-kubernetes-list-type")? {
            "set" => Some(format!("{:?}", item.scalar()?)),
            "map" => {
                Some(format!("{:?}", keys.iter().map(|key| item.get(key.as_str()?)?.scalar()).collect::<Vec<_>>()))
            }
            _ => None,
        };
        let mut seen = HashSet::default();
        for item in items {
            if !self.is_exhausted() && identity(item).is_some_and(|identity| !seen.insert(identity)) {
                self.fault(
                    Rule::DUPLICATE_ENTRY,
                    item,
                    "an earlier entry has the same key; remove or change one".to_owned(),
                );
            }
        }
    }

    fn check_text(&mut self, node: &Node, text: &str, schema: &'s Node) {
        self.check_count(node, text.chars().count(), schema, "Length", "characters");
        if let Some(pattern) = schema.text("pattern") {
            self.used.insert(pattern);
            self.steps = self.steps.saturating_add(text.len().saturating_mul(pattern.len().div_ceil(16)));
            match (!self.is_exhausted()).then(|| self.patterns.get(pattern)) {
                Some(Pattern::Compiled(regex)) if regex.is_match(text) => {}
                Some(Pattern::Compiled(_)) => self.fault(
                    Rule::INVALID_VALUE,
                    node,
                    format!("this does not fit the CRD's pattern {}; change it", quoted(pattern)),
                ),
                Some(Pattern::Unknown) => self.is_unsure = true,
                Some(Pattern::TooLarge) | None => self.steps = usize::MAX / 2,
            }
        }
        let (format, fits) = match schema.text("format") {
            None => return,
            Some(format @ "ipv4") => (format, text.parse::<Ipv4Addr>().is_ok()),
            Some(format @ "ipv6") => (format, text.parse::<Ipv6Addr>().is_ok()),
            Some(_) => return self.is_unsure = true,
        };
        if !fits {
            self.fault(Rule::INVALID_VALUE, node, format!("this is no {format} address; correct it"));
        }
    }

    fn check_number(&mut self, node: &Node, amount: f64, schema: &Node) {
        for (bound, exclusive, words, sign) in
            [("minimum", "exclusiveMinimum", "lower", 1.0), ("maximum", "exclusiveMaximum", "upper", -1.0)]
        {
            let Some(limit) = schema.get(bound).and_then(number) else { continue };
            if sign * amount < sign * limit || (amount == limit && is_on(schema, exclusive)) {
                self.fault(
                    Rule::INVALID_VALUE,
                    node,
                    format!("the CRD's {words} bound is {limit}; change this number"),
                );
            }
        }
        if schema.text("format") == Some("int32") && i32::try_from(amount as i64).is_err() {
            self.fault(
                Rule::INVALID_VALUE,
                node,
                "this is out of range; write a number that fits in 32 bits".to_owned(),
            );
        }
    }

    fn check_alternatives(&mut self, node: &Node, schema: &'s Node) {
        let negated = schema.get("not").map_or(&[][..], std::slice::from_ref);
        for (parts, allowed) in
            [(schema.list("anyOf"), 1..=usize::MAX), (schema.list("oneOf"), 1..=1), (negated, 0..=0)]
        {
            let (was_unsure, known) = (std::mem::take(&mut self.is_unsure), self.faults.len());
            let mut fits = |part: &&'s Node| {
                self.check(node, part);
                self.faults.drain(known..).count() == 0
            };
            let fitting = parts.iter().filter(|part| fits(part)).count();
            if !parts.is_empty() && !allowed.contains(&fitting) && !self.is_unsure {
                self.fault(
                    Rule::CONFLICTING_FIELDS,
                    node,
                    "this fits none of the forms that the CRD allows, or several; see its schema".to_owned(),
                );
            }
            self.is_unsure |= was_unsure;
        }
    }
}
