//! Runs on plain YAML or JSON documents: for `render`, `check`, `import` and kustomize's legacy plugins.

use foldhash::HashSet;

use super::for_cluster::{self, Share};
use super::input::{Input, Origin};
use super::job::{Changes, Job, Output, Request};
use super::outcome::Outcome;
use super::stages::{conclude, run};
use crate::finding::Finding;
use crate::package::{Document, Host, Item, Package, Reader};
use crate::settings::{Mode, Overrides, Settings};
use crate::yaml::{self, EntryStyle, ListEdit, Span};

/// The resources of several texts.
#[derive(Default)]
pub(crate) struct Documents<'a> {
    reader: Reader,
    texts: Vec<&'a str>,
    items: Vec<Item>,
    /// Where each item's document is in its text.
    spans: Vec<Span>,
    /// This many texts, the first, belong to other runs: they get no finding and are not printed.
    background: u32,
    /// Up to here they were not asked for. Only what shapes the other texts' objects gets findings.
    pub(super) context: u32,
    /// The files that `--fn-config` and kustomize name.
    pub settings_file: Option<Item>,
    pub config: Option<Item>,
    /// The texts whose `WorkloadSettings` are no cause for a warning, since some run uses them.
    pub(super) settings_in_use: HashSet<u32>,
}

impl<'a> Documents<'a> {
    /// Adds the resources of a text. `path` says which package they belong to.
    pub(crate) fn add(&mut self, path: Option<&str>, bytes: &'a [u8]) -> Result<(), yaml::Error> {
        self.add_where(path, bytes, false, |_| true)
    }

    pub(crate) fn add_file(&mut self, file: &'a Input) -> Result<(), yaml::Error> {
        let is_loose = file.origin == Origin::Loose;
        let is_wanted = |item: &Item| file.origin != Origin::Hidden || is_resource(item);
        let may_be_manifest =
            || file.mentions("apiVersion") || file.bytes.starts_with(b"kind:") || file.mentions("\nkind:");
        self.add_where(Some(file.path()), &file.bytes, is_loose, is_wanted)
            .or_else(|error| if is_loose && !may_be_manifest() { Ok(()) } else { Err(error) })
    }

    /// Adds what other runs are about, before any other text. Those runs also say if it can't be read.
    pub(super) fn add_background(&mut self, file: &'a Input, is_wanted: fn(&Item) -> bool) {
        let _ = self.add_where(Some(file.path()), &file.bytes, false, |item| is_resource(item) && is_wanted(item));
        self.background = self.next_source();
        self.context = self.background;
    }

    fn add_where(
        &mut self,
        path: Option<&str>,
        bytes: &'a [u8],
        may_be_another_tools: bool,
        is_wanted: impl Fn(&Item) -> bool,
    ) -> Result<(), yaml::Error> {
        let mut documents = self.read(path, bytes, false)?;
        // Other tools have an `apiVersion` too, such as `1`.
        let has_a_type = |it: &Item| {
            !it.subject.kind.is_empty()
                || it.subject.api_version.starts_with('v')
                || it.subject.api_version.contains('/')
        };
        if may_be_another_tools && !documents.iter().any(|document| has_a_type(&document.item)) {
            return Ok(());
        }
        if let Some((first, text)) = documents.first_mut().zip(self.texts.last()) {
            first.span = with_head(text, first.span);
        }
        for document in documents.into_iter().filter(|document| is_wanted(&document.item)) {
            self.items.push(document.item);
            self.spans.push(document.span);
        }
        Ok(())
    }

    /// Reads a text that holds one functionConfig.
    pub(crate) fn read_config(&mut self, path: &str, bytes: &'a [u8]) -> Result<Item, yaml::Error> {
        only_config(self.read(Some(path), bytes, true)?)
    }

    /// The text gets its number even if it can't be read.
    fn read(&mut self, path: Option<&str>, bytes: &'a [u8], as_config: bool) -> Result<Vec<Document>, yaml::Error> {
        let text = yaml::decode(bytes);
        self.reader.source = self.next_source();
        self.reader.path = path.map(Into::into);
        self.texts.push(text.as_ref().copied().unwrap_or_default());
        self.reader.documents(text?, as_config)
    }

    /// The `Subject::source` of the text that is added next.
    pub(super) fn next_source(&self) -> u32 {
        u32::try_from(self.texts.len()).unwrap_or(u32::MAX)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.items.iter().all(|item| item.subject.source < self.context) && self.config.is_none()
    }

    pub(crate) fn texts(&self) -> &[&'a str] {
        &self.texts
    }

    /// The settings, and the findings so far.
    pub(crate) fn settings(&mut self, overrides: &Overrides<'_>) -> (Settings, Vec<Finding>) {
        let mut findings = std::mem::take(&mut self.reader.findings);
        let overrides = Overrides { file: self.settings_file.as_ref(), ..*overrides };
        (Settings::gather(self.config.as_ref(), &overrides, &mut findings), findings)
    }

    pub(crate) fn items(&self) -> &[Item] {
        &self.items
    }

    /// Hands the reader on, for a ResourceList that follows a settings file.
    pub(crate) fn into_reader(mut self) -> Reader {
        (self.reader.source, self.reader.path) = (0, None);
        self.reader
    }

    pub(crate) fn run(mut self, host: Host, overrides: &Overrides<'_>) -> Result<Outcome<'a>, yaml::Error> {
        let (settings, findings) = self.settings(overrides);
        self.reader.findings = findings;
        self.run_with(host, &settings, Request::default())
    }

    pub(super) fn run_with(
        self,
        host: Host,
        settings: &Settings,
        request: Request<'_>,
    ) -> Result<Outcome<'a>, yaml::Error> {
        let Self { reader, texts, items, spans, background, context, config, settings_in_use, .. } = self;
        let mut findings = reader.findings;
        let (config, style) = (config.as_ref(), EntryStyle::Document);
        let job = Job {
            texts: &texts,
            items: &items,
            config,
            settings,
            host,
            style,
            request: Request { background: context, ..request },
        };
        let Changes { items: changed, patches: changed_bytes, objects, counts, .. } = run(&job, &mut findings)?;

        let prints_all = host == Host::LegacyPlugin || settings.mode == Mode::Import;
        let package = Package::new(&texts, &items);
        let mut shares = Vec::with_capacity(items.len());
        for item in &items {
            shares.push(match item.subject.source {
                source if source < context => Share::Nothing,
                _ if prints_all => Share::Whole,
                source => for_cluster::share(item, &package, host, settings_in_use.contains(&source), &mut findings)?,
            });
        }
        findings.retain(|Finding { subject, .. }| {
            subject.source >= context
                || (subject.source >= background
                    && matches!(subject.kind.as_str(), "WorkloadDefaults" | "WorkloadOverlay" | "Kptfile"))
        });
        // Only this run can tell whether a parent's mutators would change its objects.
        if host == Host::Render && !prints_all {
            for_cluster::report_pipelines(&package, &mut findings);
        }

        let (mut edit, mut patches) = (ListEdit::default(), Vec::new());
        // Trees are wanted as far as they can be made.
        if conclude(&mut findings, settings) || request.output == Output::Trees {
            edit = changed;
            edit.replaced.retain(|id, _| items.get(*id).is_some_and(|item| item.subject.source >= context));
            let finished = changed_bytes.into_iter().zip(&texts).map(|(patch, text)| patch.finish(text));
            patches = finished.collect::<Result<_, _>>()?;
        }
        let keeps_comments = settings.mode == Mode::Import;
        Ok(Outcome { findings, texts, items, spans, shares, edit, patches, keeps_comments, objects, counts })
    }
}

pub(super) fn only_config(documents: Vec<Document>) -> Result<Item, yaml::Error> {
    let mut documents = documents.into_iter();
    match (documents.next(), documents.next()) {
        (Some(only), None) => Ok(only.item),
        (None, _) => Err(yaml::Error::new(0, "the file is empty; write a WorkloadSettings into it")),
        (_, Some(second)) => Err(yaml::Error::new(
            second.item.span.start(),
            "a configuration is one document; move this one to a file of its own",
        )),
    }
}

/// A first document that has no marker starts with the file: the comments and the indentation there are its own.
fn with_head(text: &str, span: Span) -> Span {
    let head = text.get(..span.start()).unwrap_or_default().trim_start_matches('\u{feff}');
    let is_unmarked =
        head.split(['\n', '\r']).map(str::trim_start).all(|line| line.is_empty() || line.starts_with('#'));
    if is_unmarked { Span::new(0, span.end()) } else { span }
}

fn is_resource(item: &Item) -> bool {
    !item.subject.api_version.is_empty() && !item.subject.kind.is_empty()
}
