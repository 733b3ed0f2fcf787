//! Goes through a kustomization in kustomize's order, and runs this function wherever that would.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::pile::Pile;
use crate::finding::wording::quoted;
use crate::finding::{Finding, Rule, Subject, rules};
use crate::kustomize::{Cures, Entry, Kustomization, List, Target};
use crate::package::{FUNCTION_NAME, Host, Item, Object, Package, Reader, Role, annotation};
use crate::run::input::{Input, Origin};
use crate::run::job::{Job, Output, Request};
use crate::run::outcome::write_objects;
use crate::run::repository::packages::{FileId, source_of};
use crate::run::repository::result::{Unit, Verdict};
use crate::run::{for_cluster, sites, stages, unreadable};
use crate::settings::{EntryConfig, Mode, Overrides, Settings};
use crate::yaml::{self, EntryStyle, Error, Node, Span};

rules! {
    BROKEN_KUSTOMIZATION = "broken-kustomization", Always,
        when "a kustomization includes itself, or names a path that is not there or lies outside the repository",
        cure "correct the path",
        example "resources: [../bsae]",
        source "kustomize.md#render-and-check";
    REMOTE_BASE = "remote-base", Info,
        when "a kustomization names a URL, whose resources are not judged",
        cure "pipe `kustomize build` into `check -` to see them too",
        example "resources: ['https://example.com/base.yaml']",
        source "kustomize.md#render-and-check";
    FUNCTION_NOT_LISTED = "function-not-listed", Error,
        when "a kustomization reaches a Workload or a layer, and does not run this function after it",
        cure "list the Component under `components`",
        example "resources: [../base]  # with no components",
        source "kustomize.md";
    LOCAL_CONFIG_WORKLOAD = "local-config-workload", Error,
        when "a Workload or a layer for kustomize is `local-config`, so a build without `--enable-exec` drops it silently",
        cure "remove the annotation",
        example "annotations: {config.kubernetes.io/local-config: 'true'}",
        source "kustomize.md#if-a-flag-is-forgotten";
}

/// A base that is included twice at each level would double the work with each.
const MOST_ENTRIES: usize = 20_000;
const DEEPEST: usize = 64;

#[derive(Clone, Copy)]
pub(in crate::run::repository) struct Options<'a> {
    pub inputs: &'a [Input],
    pub host: Host,
    pub request: Request<'a>,
    pub overrides: &'a Overrides<'a>,
    /// What `--fn-config` names.
    pub config: Option<(FileId, &'a Item)>,
}

struct Build<'a> {
    options: Options<'a>,
    reader: Reader,
    texts: Vec<&'a str>,
    /// For each text, its position among the inputs.
    sources: Vec<u32>,
    /// The kustomizations that are being read, with the namespace of each.
    open: Vec<(FileId, Option<&'a str>)>,
    files: BTreeSet<FileId>,
    entries: usize,
    cures: Cures<'a>,
    /// The first thing that only kustomize can do.
    refusal: Option<Finding>,
    /// Those of the last entry of this function.
    settings: Option<Settings>,
    verdict: Verdict,
}

pub(in crate::run::repository) fn run(root: FileId, options: Options<'_>) -> Result<Verdict, Error> {
    let (reader, texts, sources, open, files, cures, verdict) = Default::default();
    let mut build = Build {
        options,
        reader,
        texts,
        sources,
        open,
        files,
        entries: 0,
        cures,
        refusal: None,
        settings: None,
        verdict,
    };
    let mut pile = Pile::default();
    build.include(root, &mut pile)?;
    build.finish(root, pile)
}

fn is_ours(item: &Item) -> bool {
    matches!(item.role, Role::Workload | Role::Layer(_))
}

impl<'a> Build<'a> {
    fn include(&mut self, file: FileId, pile: &mut Pile) -> Result<(), Error> {
        let Some(Input { kustomization: Some(kustomization), .. }) = self.options.inputs.get(file) else {
            // It can't be parsed, and reading it says why.
            self.read(file, false);
            return Ok(());
        };
        let Kustomization { namespace, entries, edits, .. } = kustomization;
        self.files.insert(file);
        self.open.push((file, namespace.as_deref()));
        for (field, span) in edits {
            self.leave_to_kustomize(field, *span, &quoted(field));
        }
        let (late, early): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.list == List::Transformers);
        early.into_iter().try_for_each(|entry| self.follow(entry, pile))?;
        namespace.iter().for_each(|namespace| pile.set_namespace(namespace));
        late.into_iter().try_for_each(|entry| self.follow(entry, pile))?;
        self.open.pop();
        Ok(())
    }

    fn follow(&mut self, entry: &'a Entry, pile: &mut Pile) -> Result<(), Error> {
        self.entries += 1;
        if let Some(fault) = self.fault(entry) {
            self.cures.add_field(entry.field);
            let finding = self.finding(Rule::BROKEN_KUSTOMIZATION, entry.field, entry.span, &fault);
            self.verdict.findings.extend((self.entries <= MOST_ENTRIES + 1).then_some(finding));
            return Ok(());
        }
        let text = |file: FileId| {
            self.options.inputs.get(file).and_then(|it| yaml::decode(&it.bytes).ok()).unwrap_or_default()
        };
        self.files.extend(if let Target::File(file) = entry.target { Some(file) } else { None });
        match (&entry.list, entry.target) {
            (List::Patches(target), Target::File(file)) => self.cures.add_patch(target.as_ref(), text(file)),
            (List::Patches(target), _) => self.cures.add_patch(target.as_ref(), &entry.text),
            (List::Sources, _) => {}
            // With only `namespace`, these two have no effect.
            (List::Configurations, Target::File(file))
                if !text(file).lines().any(|line| line.starts_with("namespace:")) => {}
            (List::Resources, Target::File(file)) => {
                self.read(file, false).into_iter().for_each(|item| self.add_resource(item, pile))
            }
            (List::Resources, Target::Kustomization(file)) => {
                let mut own = Pile::default();
                self.include(file, &mut own)?;
                pile.append(own);
            }
            (List::Components, Target::Kustomization(file)) => self.include(file, pile)?,
            (List::Generators | List::Transformers, Target::File(file)) => {
                self.read(file, true).into_iter().try_for_each(|config| self.call(entry, config, pile))?;
            }
            (_, target) => {
                if target == Target::Remote {
                    let message = "this lies elsewhere, so it is not judged; pipe `kustomize build` into `krm-workload check -` to see it too";
                    self.verdict.findings.push(self.finding(Rule::REMOTE_BASE, entry.field, entry.span, message));
                }
                self.leave_to_kustomize(entry.field, entry.span, &format!("this entry of `{}`", entry.field));
            }
        }
        Ok(())
    }

    fn fault(&self, entry: &Entry) -> Option<String> {
        let path = quoted(&entry.text);
        let is_component = |file: FileId| Some(self.options.inputs.get(file)?.kustomization.as_ref()?.is_component);
        Some(match (entry.target, &entry.list) {
            _ if self.entries > MOST_ENTRIES || self.open.len() > DEEPEST => {
                format!("this kustomization has more than {MOST_ENTRIES} entries or {DEEPEST} levels in all; split it")
            }
            // Such files are often kept out of Git.
            (Target::Missing, _) if entry.field == "secretGenerator" => return None,
            (Target::Missing | Target::Unresolved, _) => {
                format!("there is no file or directory {path}; correct the path")
            }
            (Target::NoKustomization, _) => {
                format!("the directory {path} has no `kustomization.yaml`; add one, or list its files")
            }
            (Target::OutsideRepository, _) => {
                format!("{path} leads out of the repository, so it is not read; move it inside")
            }
            (Target::Kustomization(file), _) if self.open.iter().any(|(open, _)| *open == file) => {
                format!("{path} includes this kustomization in turn; remove one of the two entries")
            }
            (Target::Kustomization(file), List::Resources) if is_component(file) == Some(true) => {
                format!("{path} is a Component; list it under `components`")
            }
            (Target::Kustomization(file), List::Components) if is_component(file) == Some(false) => {
                format!("{path} is no Component; list it under `resources`")
            }
            (Target::File(_), List::Components) => format!("{path} is a file; name the directory of a Component"),
            _ => return None,
        })
    }

    /// A finding in the kustomization that is being read. Its source is a position among the inputs.
    fn finding(&self, rule: Rule, field: &str, span: Span, message: &str) -> Finding {
        let file = self.open.last().map_or(0, |(file, _)| *file);
        let path = self.options.inputs.get(file).map_or("", |input| &input.name).into();
        let subject = Subject {
            api_version: "kustomize.config.k8s.io/v1beta1".into(),
            kind: "Kustomization".into(),
            path,
            source: source_of(file),
            ..Subject::default()
        };
        Finding::new(rule, &subject, field, span, message)
    }

    fn leave_to_kustomize(&mut self, field: &str, span: Span, what: &str) {
        self.cures.add_field(field);
        let message =
            format!("only kustomize can apply {what}, so the output would lack its work; use `kustomize build`");
        self.refusal = self.refusal.take().or(Some(self.finding(Rule::PIPELINE_NOT_RUN, field, span, &message)));
    }

    fn read(&mut self, file: FileId, as_config: bool) -> Vec<Item> {
        let Some(input) = self.options.inputs.get(file) else { return Vec::new() };
        let text = yaml::decode(&input.bytes);
        (self.reader.source, self.reader.path) = (source_of(self.texts.len()), Some(input.name.as_str().into()));
        self.texts.push(text.as_ref().copied().unwrap_or_default());
        self.sources.push(source_of(file));
        let documents = text.and_then(|text| self.reader.documents(text, as_config));
        let documents =
            documents.map_err(|error| self.verdict.findings.push(unreadable::finding(input, source_of(file), &error)));
        documents.into_iter().flatten().map(|document| document.item).collect()
    }

    fn add_resource(&mut self, item: Item, pile: &mut Pile) {
        let (findings, package) = (&mut self.reader.findings, Package::new(&self.texts, &[]));
        let _ = for_cluster::share(&item, &package, Host::Check, true, findings);
        if is_ours(&item) && item.marks.local_config && self.options.host == Host::Check {
            let message = format!(
                "without `--enable-exec` kustomize skips this function and drops this silently, and a controller that prunes then deletes the application; remove `{}`",
                annotation::LOCAL_CONFIG
            );
            findings.push(Finding {
                path: "metadata.annotations".into(),
                ..item.finding(Rule::LOCAL_CONFIG_WORKLOAD, &message)
            });
        }
        if matches!(item.role, Role::Foreign) && package.resource(&item).is_none() {
            findings.push(item.finding(
                Rule::DUPLICATE_KEY,
                "kustomize can't read this object; look for a key that is written twice, or a tag",
            ));
        }
        pile.add(item, &self.texts);
    }

    /// One generator or transformer.
    fn call(&mut self, entry: &Entry, config: Item, pile: &mut Pile) -> Result<(), Error> {
        let function = config
            .resource()
            .and_then(|it| it.tree.root.at(&["metadata", "annotations", annotation::FUNCTION])?.as_str());
        match (&entry.list, &config.role) {
            (List::Generators, Role::Workload) => {
                let mut own = Pile::default();
                own.add(config, &self.texts);
                self.expand(None, &mut own)?;
                pile.append(own);
            }
            (List::Transformers, Role::Settings) => self.expand(Some(&config), pile)?,
            (List::Transformers, Role::ConfigMap) if function.is_some_and(|it| it.contains(FUNCTION_NAME)) => {
                self.expand(Some(&config), pile)?
            }
            _ => self.leave_to_kustomize(entry.field, entry.span, &format!("this entry of `{}`", entry.field)),
        }
        Ok(())
    }

    fn gather(&mut self, config: Option<&Item>) -> Settings {
        let entries: Vec<_> = config.into_iter().map(EntryConfig::File).collect();
        let overrides = Overrides { entries: &entries, ..*self.options.overrides };
        Settings::gather(None, &overrides, &mut self.reader.findings);
        // The faults of `--fn-config` have a position among the inputs as their source.
        let (flag, mut faults) = (self.options.config.map(|(_, config)| config), Vec::new());
        Settings::gather(flag, &Overrides::default(), &mut self.verdict.findings);
        Settings::gather(flag, &overrides, &mut faults)
    }

    /// Replaces the pile's Workloads and layers by their objects.
    fn expand(&mut self, config: Option<&Item>, pile: &mut Pile) -> Result<(), Error> {
        let settings = self.gather(config);
        let only_checks = Settings::gather(config, &Overrides::default(), &mut Vec::new()).mode != Mode::Expand;
        if !only_checks {
            self.run_function(&settings, pile)?;
            pile.items.retain(|item| !is_ours(item));
        }
        self.settings = Some(settings);
        Ok(())
    }

    fn run_function(&mut self, settings: &Settings, pile: &mut Pile) -> Result<(), Error> {
        let output = match self.options.request.output {
            // The outermost namespace has the last word.
            Output::Workloads(_) => Output::Workloads(self.open.iter().find_map(|(_, namespace)| *namespace)),
            _ => Output::Trees,
        };
        let request = Request { output, ..self.options.request };
        let job = Job {
            texts: &self.texts,
            items: &pile.items,
            config: None,
            settings,
            host: self.options.host,
            style: EntryStyle::Document,
            request,
        };
        let mut findings = Vec::new();
        let changes = stages::run(&job, &mut findings)?;
        stages::conclude(&mut findings, settings);
        self.verdict.add_findings(findings, &self.sources);
        self.verdict.counts.without_schema = changes.counts.without_schema;
        pile.objects.extend(changes.objects.into_iter().flat_map(|(_, objects)| objects));
        pile.workloads.extend(changes.items.replaced.into_values().flatten());
        pile.has_new_items = false;
        Ok(())
    }

    fn finish(mut self, root: FileId, mut pile: Pile) -> Result<Verdict, Error> {
        let Options { inputs, host, request, .. } = self.options;
        let Some(input) = inputs.get(root) else { return Ok(self.verdict) };
        self.open.push((root, None));
        // A hook may name the kustomization of a base, without those that include it.
        if let Some(item) = pile
            .items
            .iter()
            .find(|item| is_ours(item))
            .filter(|_| input.origin != Origin::Named || host != Host::Check)
        {
            let message = format!(
                "this reaches {} (in {}), and never runs `{FUNCTION_NAME}` on it; list that function's Component under `components`",
                item.subject, item.subject.path
            );
            self.verdict.findings.push(self.finding(Rule::FUNCTION_NOT_LISTED, "resources", Span::at(0), &message));
        }
        let settings = self.settings.take().unwrap_or_else(|| self.gather(None));
        if pile.has_new_items {
            self.run_function(&settings, &mut pile)?;
        }
        let workloads = std::mem::take(&mut pile.workloads);
        let mut objects = pile.into_objects(&self.texts);
        sites::renumber(&mut objects, &self.sources);
        let (mut verdict, reading) = (std::mem::take(&mut self.verdict), std::mem::take(&mut self.reader.findings));
        verdict.add_findings(reading, &self.sources);
        verdict.findings.extend(self.duplicate(&objects));
        verdict.findings.retain(|finding| !self.cures.may_cure(finding));
        (verdict.has_resources, verdict.counts.objects) = (true, objects.len());

        match (host, request.output) {
            (Host::Check, _) => {}
            (_, Output::Trees) => {
                let unbuilt = self.refusal.map(|_| self.files.into_iter().collect());
                verdict.units.push(Unit {
                    directory: input.place.parent().map(Into::into),
                    objects: objects.into_iter().map(Into::into).collect(),
                    unbuilt,
                });
            }
            _ => {
                verdict.findings.extend(self.refusal);
                let mut texts = objects
                    .iter()
                    .map(|object| EntryStyle::Document.write_object(object, &[]))
                    .collect::<Result<Vec<_>, _>>()?;
                texts.extend(workloads);
                let mut text = String::new();
                let _ = write_objects(&texts, &mut text);
                verdict.documents.push((root, text));
            }
        }
        // The runs have applied their own settings to their findings, and to those this does the same again.
        stages::conclude(&mut verdict.findings, &settings);
        Ok(verdict)
    }

    fn duplicate(&self, objects: &[Node]) -> Option<Finding> {
        let mut seen = HashSet::default();
        let second = objects
            .iter()
            .map(|object| Object::from(object).identity())
            .find(|it| !it.name.is_empty() && !seen.insert(it.clone()))?;
        let message = format!("this reaches {second} twice, which kustomize refuses; remove or rename one");
        Some(self.finding(Rule::NAME_COLLISION, "resources", Span::at(0), &message))
    }
}
