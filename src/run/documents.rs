//! Runs on plain YAML or JSON documents: for `render`, `check` and kustomize's legacy plugins.

use std::fmt;

use super::job::Job;
use super::stages::{conclude, run};
use crate::finding::Finding;
use crate::finding::Rule;
use crate::krm::{FUNCTION_NAME, Host, Item, Reader, Role, function_name, mutators};
use crate::settings::{Mode, Overrides, Settings};
use crate::yaml::{self, EntryStyle, ListEdit, Patch, Span};

/// The resources of several texts.
#[derive(Default)]
pub struct Documents<'a> {
    reader: Reader,
    texts: Vec<&'a str>,
    items: Vec<Item>,
    /// Where each item's document is in its text.
    spans: Vec<Span>,
    /// The files that `--fn-config` and kustomize name.
    pub settings_file: Option<Item>,
    pub config: Option<Item>,
}

/// It displays as the documents to apply.
pub struct Outcome<'a> {
    pub findings: Vec<Finding>,
    documents: Documents<'a>,
    /// Whether each item is printed, unless an edit replaces it.
    printed: Vec<bool>,
    edit: ListEdit,
    patches: Vec<Patch>,
}

impl<'a> Documents<'a> {
    /// Adds the resources of a text. `path` says which package they belong to.
    pub fn add(&mut self, path: Option<&str>, bytes: &'a [u8]) -> Result<(), yaml::Error> {
        for document in self.read(path, bytes, false)? {
            self.items.push(document.item);
            self.spans.push(document.span);
        }
        Ok(())
    }

    /// Reads a text that holds one functionConfig.
    pub fn read_config(&mut self, path: &str, bytes: &'a [u8]) -> Result<Item, yaml::Error> {
        let mut documents = self.read(Some(path), bytes, true)?.into_iter();
        match (documents.next(), documents.next()) {
            (Some(only), None) => Ok(only.item),
            (None, _) => Err(yaml::Error::new(0, "the file is empty; write a WorkloadSettings into it")),
            (_, Some(second)) => Err(yaml::Error::new(
                second.item.span.start(),
                "a configuration is one document; move this one to a file of its own",
            )),
        }
    }

    fn read(
        &mut self,
        path: Option<&str>,
        bytes: &'a [u8],
        as_config: bool,
    ) -> Result<Vec<crate::krm::Document>, yaml::Error> {
        let text = yaml::decode(bytes)?;
        self.reader.source = u32::try_from(self.texts.len()).unwrap_or(u32::MAX);
        self.reader.path = path.map(Into::into);
        self.texts.push(text);
        self.reader.documents(text, as_config)
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.config.is_none()
    }

    /// The settings, and the findings so far.
    pub fn settings(&mut self, overrides: &Overrides<'_>) -> (Settings, Vec<Finding>) {
        let mut findings = std::mem::take(&mut self.reader.findings);
        let overrides = Overrides { file: self.settings_file.as_ref(), ..*overrides };
        (Settings::gather(self.config.as_ref(), &overrides, &mut findings), findings)
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// Hands the reader on, for a ResourceList that follows a settings file.
    pub fn into_reader(mut self) -> Reader {
        (self.reader.source, self.reader.path) = (0, None);
        self.reader
    }

    pub fn run(mut self, host: Host, overrides: &Overrides<'_>) -> Result<Outcome<'a>, yaml::Error> {
        let (settings, mut findings) = self.settings(overrides);
        let job = Job {
            texts: &self.texts,
            items: &self.items,
            config: self.config.as_ref(),
            settings: &settings,
            host,
            style: EntryStyle::Document,
        };
        let changes = run(&job, &mut findings)?;
        let printed = self.items.iter().map(|item| match host {
            Host::Render | Host::Check if settings.mode != Mode::Import => {
                is_for_cluster(item, host == Host::Render, self.config.is_some(), &mut findings)
            }
            _ => true,
        });
        let printed = printed.collect();

        let (mut edit, mut patches) = (ListEdit::default(), Vec::new());
        if conclude(&mut findings, &settings) {
            edit = changes.items;
            patches = changes
                .patches
                .into_iter()
                .zip(&self.texts)
                .map(|(patch, text)| patch.finish(text))
                .collect::<Result<_, _>>()?;
        }
        Ok(Outcome { findings, documents: self, printed, edit, patches })
    }
}

/// Whether `kubectl apply` should get the item. Reports those whose omission may surprise.
fn is_for_cluster(item: &Item, is_rendering: bool, has_config: bool, findings: &mut Vec<Finding>) -> bool {
    let subject = &item.subject;
    let file_name = subject.path.rsplit('/').next().unwrap_or_default();
    let is_kustomization = subject.api_version.starts_with("kustomize.config.k8s.io/")
        || matches!(file_name, "kustomization.yaml" | "kustomization.yml");
    match &item.role {
        Role::Kptfile if is_rendering && let Some(kptfile) = item.kptfile() => {
            if let Some(other) = mutators(kptfile.tree)
                .iter()
                .find(|entry| function_name(entry).is_none_or(|(name, _)| name != FUNCTION_NAME))
            {
                let message = "`render` runs no pipeline, so the output lacks what this function does; use `kpt fn render` for that";
                kptfile.report(findings).add(Rule::PIPELINE_NOT_RUN, other.place, message);
            }
        }
        Role::Settings => {
            Settings::default().read(item, findings);
            if !has_config {
                findings.push(item.finding(
                    Rule::SETTINGS_NOT_APPLIED,
                    "these settings are not used for this run; pass their file with `--fn-config`",
                ));
            }
        }
        Role::Kptfile | Role::Workload | Role::Misspelt => {}
        _ if is_kustomization => {
            let message = "`render` runs no kustomization, so the output lacks what this one does; use `kustomize build` for that";
            findings.extend(is_rendering.then(|| item.finding(Rule::PIPELINE_NOT_RUN, message)));
        }
        _ if subject.kind == "ResourceList" => {
            findings.push(item.finding(
                Rule::NOT_A_RESOURCE,
                "this is a function's input; pass it to `krm-workload` on stdin, with no command",
            ));
        }
        _ if subject.api_version.is_empty() || subject.kind.is_empty() => {
            let message = "this is no Kubernetes resource; give it an `apiVersion` and a `kind`, or list its file in `.krmignore`";
            let path = if subject.kind.is_empty() { "kind" } else { "apiVersion" }.into();
            findings.push(Finding { path, ..item.finding(Rule::NOT_A_RESOURCE, message) });
        }
        _ => return !item.marks.local_config,
    }
    false
}

/// Every document has a marker, also the first: kubectl would take a leading `{` for a stream of JSON.
impl fmt::Display for Outcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Documents { texts, items, spans, .. } = &self.documents;
        let unchanged = Patch::default();
        for (id, ((item, span), is_printed)) in items.iter().zip(spans).zip(&self.printed).enumerate() {
            let source = item.subject.source as usize;
            if let Some(objects) = self.edit.replaced.get(&id) {
                objects.iter().try_for_each(|object| write!(f, "---\n{object}"))?;
            } else if let Some(text) = texts.get(source).filter(|_| *is_printed) {
                let document: String = self.patches.get(source).unwrap_or(&unchanged).pieces(text, *span).collect();
                // The rest of the marker's line is dropped if it is blank.
                let rest = document.trim_start_matches([' ', '\t']);
                let body = rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')).unwrap_or(&document);
                write!(f, "---\n{body}{}", if body.ends_with('\n') { "" } else { "\n" })?;
            }
        }
        self.edit.appended.iter().try_for_each(|object| write!(f, "---\n{object}"))
    }
}
