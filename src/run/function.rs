//! The function: a ResourceList in, a ResourceList out.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::job::{Changes, Job, Request};
use super::stages::{conclude, run};
use crate::finding::Finding;
use crate::finding::{Rule, Severity, rules};
use crate::package::{Built, Host, Item, Reader, ResourceList, ResultEntry};
use crate::settings::{Overrides, Settings};
use crate::yaml::{self, Cursor, ListEdit, Patch, Span};

rules! {
    ANCHOR_IN_USE = "anchor-in-use", Always,
        when "an item that must go holds an anchor that another one uses",
        cure "write the value out",
        example "# in a generated object that is pruned\nlabels: &labels {app: web}",
        source "https://yaml.org/spec/1.2.2/#anchors-and-aliases";
}

/// Runs the function on a ResourceList, in YAML or JSON.
///
/// It uses no file, network, clock or environment variable: equal input gives equal output.
///
/// # Errors
///
/// Fails if the input can't be read at all. Faults in the resources are results of the [`Response`].
pub fn process(input: &[u8]) -> Result<Response<'_>, Error> {
    process_with(input, Reader::default(), &Overrides::default())
}

/// The outcome of a run. It displays as the ResourceList to hand back to the host.
#[derive(Debug)]
pub struct Response<'a> {
    text: &'a str,
    patch: Patch,
    findings: Vec<Finding>,
    /// kpt shows results itself; other hosts show only stderr.
    host_shows_results: bool,
    /// Freed with the response, so that a process which is about to exit can skip that work.
    _freed_last: (Vec<Item>, Vec<Vec<Built>>),
}

/// Input that is no readable ResourceList. It displays as one line with the place and the cure.
#[derive(Debug)]
pub struct Error {
    line: usize,
    column: usize,
    message: String,
}

impl Response<'_> {
    /// False if a result is an error. The items are then unchanged, and the host must get exit code 1.
    #[must_use]
    pub fn succeeded(&self) -> bool {
        !self.findings.iter().any(Finding::is_error)
    }

    /// The findings that the user would not see unless they went to stderr.
    pub(crate) fn for_stderr(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.findings
            .iter()
            .filter(|finding| finding.is_error() || (finding.severity == Severity::Warning && !self.host_shows_results))
    }
}

impl fmt::Display for Response<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.patch.pieces(self.text, Span::new(0, self.text.len())).try_for_each(|piece| f.write_str(piece))
    }
}

impl Error {
    pub(crate) fn new(input: &[u8], error: &yaml::Error) -> Self {
        let Cursor { line, column, .. } = Cursor::at(input, error.offset);
        Self { line, column, message: crate::finding::wording::printable(&error.message).into_owned() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for Error {}

/// `reader` may already hold the findings about a settings file.
pub(crate) fn process_with<'a>(
    input: &'a [u8],
    reader: Reader,
    overrides: &Overrides<'_>,
) -> Result<Response<'a>, Error> {
    respond(input, reader, overrides).map_err(|error| Error::new(input, &error))
}

fn respond<'a>(input: &'a [u8], mut reader: Reader, overrides: &Overrides<'_>) -> Result<Response<'a>, yaml::Error> {
    let text = yaml::decode(input)?;
    let list = ResourceList::read(text, &mut reader)?;
    let mut findings = reader.findings;
    let mut settings = Settings::gather(list.config.as_ref(), overrides, &mut findings);
    if let Some(hidden_files) = overrides.hidden_files {
        let directories: BTreeSet<_> =
            list.items.iter().filter_map(Item::kptfile).map(|it| it.item.package_path.as_str()).collect();
        settings.files = hidden_files(&Vec::from_iter(directories));
    }

    let style = list.items_layout.style(text);
    let host = super::host::of_function(&list.items, list.config.as_ref());
    let job = Job {
        texts: &[text],
        items: &list.items,
        config: list.config.as_ref(),
        settings: &settings,
        host,
        style,
        request: Request::default(),
    };
    let Changes { items, mut patches, built, .. } = run(&job, &mut findings)?;
    check_anchors(&list, &items, &mut findings);

    let mut patch = Patch::default();
    if conclude(&mut findings, &settings) {
        patch = patches.pop().unwrap_or_default();
        list.items_layout.apply(text, items, &mut patch)?;
    }
    let style = list.results_layout.style(text);
    let results = ListEdit {
        replaced: list.stale_results.iter().map(|index| (*index, Vec::new())).collect(),
        appended: findings.iter().map(|finding| style.write(&ResultEntry::from(finding))).collect::<Result<_, _>>()?,
    };
    list.results_layout.apply(text, results, &mut patch)?;

    let host_shows_results = matches!(host, Host::Function { shows_results: true, .. });
    Ok(Response { text, patch: patch.finish(text)?, findings, host_shows_results, _freed_last: (list.items, built) })
}

/// An item can't be replaced or removed while an alias that stays points into it.
fn check_anchors(list: &ResourceList, edit: &ListEdit, findings: &mut Vec<Finding>) {
    let leaving = |offset: usize| {
        let id = list.items.partition_point(|item| item.span.start() <= offset).checked_sub(1)?;
        list.items
            .get(id)
            .filter(|item| offset <= item.span.end() && edit.replaced.contains_key(&id))
            .map(|item| (id, item))
    };
    let pinned = list
        .alias_uses
        .iter()
        .filter(|(_, alias)| leaving(*alias).is_none())
        .filter_map(|(anchor, _)| leaving(*anchor));
    for item in pinned.collect::<BTreeMap<_, _>>().into_values() {
        let message = "this item must be replaced or removed, but an alias elsewhere uses an anchor in it; write that value out in place of the alias";
        findings.push(item.finding(Rule::ANCHOR_IN_USE, message));
    }
}
