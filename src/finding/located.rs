//! A finding: what is wrong, where, and under which rule. Findings are data, not errors.

use std::fmt;

use smol_str::SmolStr;

use super::path::field_path;
use super::rule::{Rule, Severity};
use super::wording::{LONGEST_PATH, printable, shortened};
use crate::yaml::{Place, Places, Span};

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    /// One printable line.
    pub message: String,
    pub subject: Subject,
    /// The field, as in `spec.expose.service.ports[1].name`.
    pub path: String,
    pub span: Span,
    pub current: Option<String>,
    pub proposed: Option<String>,
    pub tags: Vec<(&'static str, String)>,
    /// The other places that take part. The message names them too, since most hosts show nothing else.
    pub related: Vec<Related>,
    /// Whether the API server takes what this error is about. If so, it is an error for a Workload alone.
    pub is_tolerated: bool,
    /// Set while the finding is about a value from another document, whose subject, path and span it has yet to get.
    pub elsewhere: Option<Elsewhere>,
}

/// A value, or its key, in a document that was merged into the subject.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Elsewhere {
    pub place: Place,
    pub is_key: bool,
    /// How much of the finding's path leads to the value. The rest names an absent field below it.
    pub path_length: usize,
}

impl Elsewhere {
    fn of(places: &Places, place: Place) -> Option<Self> {
        let place = places.origin(place);
        (!place.is_own()).then_some(Self { place, is_key: false, path_length: 0 })
    }
}

/// A further place of a finding, in the same resource or in another.
#[derive(Clone, Debug)]
pub(crate) struct Related {
    pub subject: Subject,
    pub span: Span,
    /// A few printable words on what is there.
    pub label: String,
    pub elsewhere: Option<Elsewhere>,
}

/// The resource that a finding is about. A part that the resource lacks is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Subject {
    pub api_version: SmolStr,
    pub kind: SmolStr,
    pub name: SmolStr,
    pub namespace: SmolStr,
    /// The host's path annotation.
    pub path: SmolStr,
    pub index: Option<u32>,
    /// Which of the run's texts the spans point into.
    pub source: u32,
}

impl Finding {
    pub(crate) fn new(rule: Rule, subject: &Subject, path: impl Into<String>, span: Span, message: &str) -> Self {
        Self {
            rule,
            severity: rule.default_severity(),
            message: printable(message).into_owned(),
            subject: subject.clone(),
            path: path.into(),
            span,
            current: None,
            proposed: None,
            tags: Vec::new(),
            related: Vec::new(),
            is_tolerated: false,
            elsewhere: None,
        }
    }

    /// A finding about the value at `place`. `places` may be those of a tree that the subject was merged into.
    pub(crate) fn at(rule: Rule, subject: &Subject, places: &Places, place: Place, message: &str) -> Self {
        let finding = Self::new(rule, subject, field_path(places.steps(place)), places.span(place), message);
        let elsewhere = Elsewhere::of(places, place).map(|it| Elsewhere { path_length: finding.path.len(), ..it });
        Self { elsewhere, ..finding }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Related {
    pub(crate) fn new(subject: &Subject, places: &Places, place: Place, label: &str) -> Self {
        let (label, elsewhere) = (printable(label).into_owned(), Elsewhere::of(places, place));
        Self { subject: subject.clone(), span: places.span(place), label, elsewhere }
    }
}

impl Subject {
    /// The file, unless it is unknown, impossible or absolute: hosts commit results to Git.
    pub(crate) fn file(&self) -> Option<&str> {
        Some(self.path.as_str()).filter(|path| (1..=LONGEST_PATH).contains(&path.len()) && !path.starts_with('/'))
    }
}

/// `Service prod/web`
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.kind.is_empty() { "a document" } else { &self.kind };
        let (kind, namespace, name) = (shortened(kind), shortened(&self.namespace), shortened(&self.name));
        match (namespace.is_empty(), name.is_empty()) {
            (_, true) => write!(f, "{kind}"),
            (true, false) => write!(f, "{kind} {name}"),
            (false, false) => write!(f, "{kind} {namespace}/{name}"),
        }
    }
}

/// One line, for hosts that show only stderr.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.subject.file().map(|file| format!("{}: ", shortened(file))).unwrap_or_default();
        let place = format!("{file}{}: {}", self.subject, self.path);
        write!(f, "{}[{}]: {}: {}", self.severity.name(), self.rule.id(), printable(&place), self.message)
    }
}
