//! Makes each run of a repository, and puts their findings and documents together.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::collisions::{Maker, Printed, makers};
use super::entries::{ConfigFiles, read_config};
use super::packages::{FileId, PackageId, Packages, source_of};
use super::result::{Unit, Verdict};
use super::survey::{Run, Survey};
use super::{hidden, kustomized};
use crate::finding::{Finding, Rule};
use crate::package::{Host, Identity, Item, Package, Role};
use crate::run::documents::Documents;
use crate::run::input::{Input, Origin};
use crate::run::job::{Output, Request};
use crate::run::outcome::write_objects;
use crate::run::stages::conclude;
use crate::run::unreadable;
use crate::settings::{Files, Mode, Overrides, Settings};
use crate::threads;
use crate::yaml::Error;

/// Fewer units take less time than starting the threads.
const UNITS_WORTH_THREADS: usize = 4;

/// The name and the place of each file that a `configPath` of ours leads to, and that is not among the inputs.
pub(crate) fn absent_configs(inputs: &[Input]) -> BTreeSet<(PathBuf, PathBuf)> {
    let present: HashSet<_> = inputs.iter().filter(|input| input.gives_resources()).map(|input| &input.place).collect();
    let mut absent = BTreeSet::new();
    for package in Packages::find(inputs).all {
        let Some(kptfile) = inputs.get(package.file) else { continue };
        let places = package.our_entries().filter_map(|entry| package.config_file(entry));
        for place in places.filter(|place| !present.contains(place)) {
            let inside = place.strip_prefix(package.directory).unwrap_or(&place);
            absent.insert((Path::new(&kptfile.name).with_file_name(inside), place.clone()));
        }
    }
    absent
}

pub(crate) fn render(inputs: &[Input], output: Output<'_>, overrides: &Overrides<'_>) -> Result<Verdict, Error> {
    run(inputs, Host::Render, output, &Overrides { mode: Some(Mode::Expand), ..*overrides })
}

pub(crate) fn check(inputs: &[Input], overrides: &Overrides<'_>) -> Result<Verdict, Error> {
    run(inputs, Host::Check, Output::Text, &Overrides { mode: Some(Mode::Check), ..*overrides })
}

fn run(inputs: &[Input], host: Host, output: Output<'_>, overrides: &Overrides<'_>) -> Result<Verdict, Error> {
    let mut common = Verdict::default();
    let flag = inputs.iter().enumerate().find(|(_, input)| input.origin == Origin::Flag);
    let flag = flag.and_then(|(file, input)| Some((file, read_config(file, input, &mut common.findings)?)));
    common.has_resources = flag.is_some();
    // A Workload as the functionConfig is expanded once, and may have its twin in any package.
    let mut survey = Survey::new(inputs, flag.as_ref().is_some_and(|(_, config)| config.workload().is_some()));
    if survey.runs.is_empty() && survey.kustomizations.is_empty() {
        survey.runs.insert(None, Run::default());
    }
    let is_asked = |run: &Run| {
        run.files.is_empty() || run.files.iter().any(|file| inputs.get(*file).is_some_and(|it| !it.is_context))
    };
    let runs: Vec<_> = survey.runs.iter().filter(|(_, run)| is_asked(run)).collect();

    let definitions = read_definitions(
        inputs,
        host == Host::Check && runs.len() + survey.kustomizations.len() > 1,
        &mut common.findings,
    );
    let definitions = Package::new(definitions.texts(), definitions.items());
    let request = Request { output, definitions: Some(&definitions), background: 0 };
    let configs = ConfigFiles::read(&survey, &mut common.findings);
    let may_collide = host == Host::Render && output == Output::Text && runs.len() > 1;
    let runner = Runner {
        function_configs: survey.function_configs(),
        survey: &survey,
        configs,
        flag,
        host,
        request,
        overrides,
        may_collide,
    };

    let (mut parts, mut printed) = (Vec::new(), Printed::default());
    for result in threads::map(&runs, UNITS_WORTH_THREADS, |(starter, run)| runner.run(**starter, run)) {
        let (part, makers) = result?;
        makers.into_iter().for_each(|(identity, maker)| printed.insert(identity, maker, &mut common.findings));
        parts.push(part);
    }
    let config = runner.flag.as_ref().map(|(file, config)| (*file, config));
    let build =
        |file: &FileId| kustomized::run(*file, kustomized::Options { inputs, host, request, overrides, config });
    for part in threads::map(&survey.kustomizations, UNITS_WORTH_THREADS, build) {
        parts.push(part?);
    }
    parts.insert(0, common);
    Ok(Verdict::join(parts))
}

/// The CRDs that `--crds` names, and with `from_all` those of all other inputs too.
fn read_definitions<'a>(inputs: &'a [Input], from_all: bool, findings: &mut Vec<Finding>) -> Documents<'a> {
    const KIND: &str = "CustomResourceDefinition";
    let mut documents = Documents::default();
    for (file, input) in inputs.iter().enumerate() {
        if input.origin == Origin::Definitions {
            findings.extend(
                documents.add_file(input).err().map(|error| unreadable::finding(input, source_of(file), &error)),
            );
        } else if from_all && input.gives_resources() && input.mentions(KIND) {
            documents.add_background(input, |item| item.subject.kind == KIND);
        }
    }
    documents
}

struct Runner<'s, 'a> {
    host: Host,
    request: Request<'s>,
    overrides: &'s Overrides<'s>,
    may_collide: bool,
    survey: &'s Survey<'a>,
    configs: ConfigFiles,
    function_configs: Vec<FileId>,
    /// What `--fn-config` names.
    flag: Option<(FileId, Item)>,
}

impl<'a> Runner<'_, 'a> {
    fn run(&self, starter: Option<PackageId>, run: &Run) -> Result<(Verdict, Vec<(Identity, Maker)>), Error> {
        let mut verdict = Verdict::default();
        let mut settings = self.settings(starter, self.overrides, &mut verdict.findings);
        let (documents, sources) = self.read(starter, run, &mut settings.files, &mut verdict.findings);
        verdict.has_resources = !documents.is_empty();
        let mut outcome = documents.run_with(self.host, &settings, self.request)?;
        verdict.counts = outcome.counts;

        if self.request.output == Output::Trees {
            // What a rendered package stores is what gets applied, whatever its mutators are.
            let has = |is_it: fn(&Item) -> bool| outcome.items.iter().any(is_it);
            let as_stored =
                starter.is_some() && (has(|item| item.ownership().is_some()) || !has(|item| item.workload().is_some()));
            outcome.findings.retain(|finding| !as_stored || finding.rule != Rule::PIPELINE_NOT_RUN);
            let mut objects = outcome.take_trees(as_stored);
            objects.iter_mut().for_each(|object| object.renumber(&sources));
            let directory =
                starter.and_then(|starter| Some(self.survey.packages.all.get(starter)?.directory.to_owned()));
            verdict.units.push(Unit { directory, objects, unbuilt: None });
        } else if self.host == Host::Render {
            for (id, item) in outcome.items.iter().enumerate() {
                let mut text = String::new();
                let _ = outcome.write_item(id, &mut text);
                verdict
                    .documents
                    .push((sources.get(item.subject.source as usize).map_or(0, |input| *input as usize), text));
            }
            let mut last = String::new();
            let _ = write_objects(&outcome.edit.appended, &mut last);
            verdict.documents.push((usize::MAX, last));
        }
        let makers = if self.may_collide { makers(starter, &outcome, &sources) } else { Vec::new() };
        verdict.add_findings(std::mem::take(&mut outcome.findings), &sources);
        if self.host == Host::Check && self.survey.runs.len() == 1 {
            // The process is about to end, and freeing every tree would take a twentieth of its time.
            std::mem::forget(outcome);
        }
        Ok((verdict, makers))
    }

    fn settings(&self, starter: Option<PackageId>, overrides: &Overrides<'_>, all: &mut Vec<Finding>) -> Settings {
        let mut findings = Vec::new();
        let entries = starter.map(|starter| self.configs.of_run(self.survey, starter, &mut findings));
        let overrides = Overrides { entries: entries.as_deref().unwrap_or_default(), ..*overrides };
        let settings = Settings::gather(self.flag.as_ref().map(|(_, config)| config), &overrides, &mut findings);
        conclude(&mut findings, &settings);
        all.append(&mut findings);
        settings
    }

    /// The documents of a run, and for each of its texts the position among the inputs.
    fn read(
        &self,
        starter: Option<PackageId>,
        run: &Run,
        files: &mut Files,
        findings: &mut Vec<Finding>,
    ) -> (Documents<'a>, Vec<u32>) {
        let Survey { inputs, chart_templates, .. } = self.survey;
        let (mut documents, mut sources) = (Documents::default(), Vec::new());
        for (file, is_wanted) in self.survey.background(starter, run, &self.function_configs) {
            if let Some(input) = inputs.get(file).filter(|input| input.gives_resources()) {
                documents.add_background(input, is_wanted);
                sources.push(source_of(file));
            }
        }
        let mut own: Vec<_> = run.files.iter().filter_map(|file| Some((*file, inputs.get(*file)?))).collect();
        own.sort_by_key(|(_, input)| !input.is_context);
        for (file, input) in own {
            files.some_are_absent |= starter.is_none() && input.origin == Origin::Named;
            if input.origin == Origin::Ignored {
                hidden::note(input, files);
            }
            if !input.gives_resources() || (input.is_context && starter.is_none()) {
                continue;
            }
            if self.flag.is_some() || self.configs.contains(file) {
                documents.settings_in_use.insert(documents.next_source());
            }
            let is_in_chart = input.place.ancestors().any(|folder| chart_templates.contains(folder));
            let read = match is_in_chart.then(|| unreadable::in_chart(input)).flatten() {
                Some(error) => Err(error),
                None => {
                    sources.push(source_of(file));
                    documents.add_file(input)
                }
            };
            if input.is_context {
                documents.context = documents.next_source();
            }
            // A file that can't be read may hold a layer.
            if let Err(error) = read {
                findings.push(unreadable::finding(input, source_of(file), &error));
                files.some_are_absent = true;
            }
        }
        if let Some((file, Item { role: Role::Workload | Role::FunctionConfig, .. })) = self.flag
            && let Some(input) = inputs.get(file)
        {
            documents.config = documents.read_config(input.path(), &input.bytes).ok();
            sources.push(source_of(file));
        }
        (documents, sources)
    }
}
