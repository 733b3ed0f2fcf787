//! Collects the findings about one resource, each once and without follow-on noise.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::located::{Finding, Related, Subject};
use super::rule::{Rule, Severity, rules};
use super::wording::shortened;
use crate::yaml::{Place, Places};

rules! {
    TOO_LARGE = "too-large", Always,
        when "a Workload or one of its objects passes a [limit](limits.md)",
        cure "split the package",
        example "files: {/etc/data.bin: MORE THAN 1 MiB}",
        source "limits.md";
    INVALID_VALUE = "invalid-value", Always,
        when "a name, label, host, path, quantity, enum or range that Kubernetes refuses",
        cure "follow the message",
        example "resources: {limits: {memory: 128MB}}",
        source "https://kubernetes.io/docs/concepts/overview/working-with-objects/names/";
}

pub(crate) struct Report<'a> {
    subject: &'a Subject,
    places: &'a Places,
    findings: &'a mut Vec<Finding>,
    /// A default that several components share is checked once for each of them. The number is the message's hash.
    seen: HashSet<(Place, Rule, u64)>,
    /// Values that could not be read. Whatever else is wrong at or below one follows from that.
    unreadable: HashSet<Place>,
    /// Every place that has an error at or below it.
    faulty: HashSet<Place>,
    passed_over: Vec<Rule>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(subject: &'a Subject, places: &'a Places, findings: &'a mut Vec<Finding>) -> Self {
        Self {
            subject,
            places,
            findings,
            seen: HashSet::new(),
            unreadable: HashSet::new(),
            faulty: HashSet::new(),
            passed_over: Vec::new(),
        }
    }

    pub(crate) fn places(&self) -> &'a Places {
        self.places
    }

    /// Reports on the value at `place`.
    pub(crate) fn add(&mut self, rule: Rule, place: Place, message: impl Into<String>) -> Added<'_> {
        let message = message.into();
        if rule.is_always_an_error() {
            self.faulty.extend(self.places.ancestry(place));
        }
        let fingerprint = BuildHasherDefault::<DefaultHasher>::default().hash_one(&message);
        let follows = self.places.ancestry(place).any(|above| self.unreadable.contains(&above));
        let origin = self.places.origin(place);
        if follows || self.passed_over.contains(&rule) || !self.seen.insert((origin, rule, fingerprint)) {
            return Added(None);
        }
        self.findings.push(Finding::at(rule, self.subject, self.places, place, &message));
        Added(self.findings.last_mut())
    }

    /// Reports on the key that leads to `place`.
    pub(crate) fn add_at_key(&mut self, rule: Rule, place: Place, message: impl Into<String>) -> Added<'_> {
        let span = self.places.key_span(place);
        self.add(rule, place, message).with(|finding| {
            finding.span = span;
            finding.elsewhere.iter_mut().for_each(|elsewhere| elsewhere.is_key = true);
        })
    }

    /// Reports the outcome of a check that words its own complaint.
    pub(crate) fn check(&mut self, place: Place, outcome: Result<(), String>) {
        if let Err(message) = outcome {
            self.add(Rule::INVALID_VALUE, place, message);
        }
    }

    /// The same for a check that the API server does not make.
    pub(crate) fn check_strictly(&mut self, place: Place, outcome: Result<(), String>) {
        if let Err(message) = outcome {
            self.add(Rule::INVALID_VALUE, place, message).tolerated(true);
        }
    }

    /// Drops the later findings of a rule.
    pub(crate) fn pass_over(&mut self, rule: Rule) {
        self.passed_over.push(rule);
    }

    /// Silences later findings at or below `place`.
    pub(crate) fn mark_unreadable(&mut self, place: Place) {
        self.unreadable.insert(place);
    }

    /// Whether an error was reported at or below `place`.
    pub(crate) fn is_faulty(&self, place: Place) -> bool {
        self.faulty.contains(&place)
    }
}

/// The finding that was just added, for its optional parts. Empty if it was a repeat.
pub(crate) struct Added<'a>(Option<&'a mut Finding>);

impl<'a> Added<'a> {
    pub(crate) fn new(finding: Option<&'a mut Finding>) -> Self {
        Self(finding)
    }

    pub(crate) fn with(mut self, change: impl FnOnce(&mut Finding)) -> Self {
        if let Some(finding) = self.0.as_deref_mut() {
            change(finding);
        }
        self
    }

    pub(crate) fn propose(self, current: &str, proposed: &str) -> Self {
        self.with(|finding| {
            finding.current = Some(shortened(current).into_owned());
            finding.proposed = Some(proposed.to_owned());
        })
    }

    pub(crate) fn tag(self, name: &'static str, value: impl Into<String>) -> Self {
        self.with(|finding| finding.tags.push((name, value.into())))
    }

    /// Adds a further place, which is one of the `places` of `subject`.
    pub(crate) fn related(self, subject: &Subject, places: &Places, place: Place, label: &str) -> Self {
        self.with(|finding| finding.related.push(Related::new(subject, places, place, label)))
    }

    pub(crate) fn tolerated(self, is_tolerated: bool) -> Self {
        self.with(|finding| finding.is_tolerated = is_tolerated)
    }

    pub(crate) fn severity(self, severity: Severity) -> Self {
        self.with(|finding| finding.severity = severity)
    }
}
