//! Makes each run of a repository, and puts their findings and documents together.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::collisions::Printed;
use super::entries::{ConfigFiles, read_config};
use super::packages::{FileId, PackageId, Packages, source_of};
use super::survey::{Run, Survey};
use crate::finding::Finding;
use crate::package::{Host, Item, Role};
use crate::run::documents::Documents;
use crate::run::input::{Input, Origin};
use crate::run::outcome::write_objects;
use crate::run::stages::conclude;
use crate::run::unreadable;
use crate::settings::{Files, Mode, Overrides, Settings};
use crate::yaml::Error;

#[derive(Default)]
pub(crate) struct Verdict {
    /// Their `Subject::source` is a position among the inputs.
    pub findings: Vec<Finding>,
    /// For each input, what `render` prints in its place.
    pub documents: Vec<String>,
    pub has_resources: bool,
}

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

pub(crate) fn render(inputs: &[Input], overrides: &Overrides<'_>) -> Result<Verdict, Error> {
    run(inputs, Host::Render, &Overrides { mode: Some(Mode::Expand), ..*overrides })
}

pub(crate) fn check(inputs: &[Input], overrides: &Overrides<'_>) -> Result<Verdict, Error> {
    run(inputs, Host::Check, &Overrides { mode: Some(Mode::Check), ..*overrides })
}

fn run(inputs: &[Input], host: Host, overrides: &Overrides<'_>) -> Result<Verdict, Error> {
    let mut verdict = Verdict { documents: vec![String::new(); inputs.len()], ..Verdict::default() };
    let flag = inputs.iter().enumerate().find(|(_, input)| input.origin == Origin::Flag);
    let flag = flag.and_then(|(file, input)| Some((file, read_config(file, input, &mut verdict.findings)?)));
    verdict.has_resources = flag.is_some();

    // A Workload as the functionConfig is expanded once, and may have its twin in any package.
    let mut survey = Survey::new(inputs, flag.as_ref().is_some_and(|(_, config)| config.workload().is_some()));
    if survey.runs.is_empty() {
        survey.runs.insert(None, Run::default());
    }
    let configs = ConfigFiles::read(&survey, &mut verdict.findings);
    let runner = Runner { function_configs: survey.function_configs(), survey: &survey, configs, flag };
    let (mut printed, mut collisions) = (Printed::default(), Vec::new());
    for (starter, run) in &survey.runs {
        let mut settings = runner.settings(*starter, overrides, &mut verdict.findings);
        let (documents, sources) = runner.read(*starter, run, &mut settings.files, &mut verdict.findings);
        verdict.has_resources |= !documents.is_empty();
        let mut outcome = documents.run_with(host, &settings)?;
        let input_of = |source: u32| sources.get(source as usize).copied().unwrap_or_default();
        for mut finding in outcome.findings.drain(..) {
            finding.subject.source = input_of(finding.subject.source);
            finding.related.iter_mut().for_each(|other| other.subject.source = input_of(other.subject.source));
            verdict.findings.push(finding);
        }
        if host != Host::Render {
            continue;
        }
        if survey.runs.len() > 1 {
            printed.add(*starter, &outcome, &sources, &mut collisions);
        }
        for (id, item) in outcome.items.iter().enumerate() {
            if let Some(text) = verdict.documents.get_mut(input_of(item.subject.source) as usize) {
                let _ = outcome.write_item(id, text);
            }
        }
        if let Some(last) = verdict.documents.last_mut() {
            let _ = write_objects(&outcome.edit.appended, last);
        }
    }
    verdict.findings.append(&mut collisions);
    put_in_order(&mut verdict.findings);
    Ok(verdict)
}

/// Several runs may read one file of settings, and each reports its faults.
fn put_in_order(findings: &mut Vec<Finding>) {
    findings.sort_by_key(|finding| (finding.subject.source, finding.span.start()));
    let mut seen = HashSet::default();
    findings.retain(|finding| {
        seen.insert((
            finding.subject.source,
            finding.span.start(),
            finding.rule,
            finding.path.clone(),
            finding.message.clone(),
        ))
    });
}

struct Runner<'s, 'a> {
    survey: &'s Survey<'a>,
    configs: ConfigFiles,
    function_configs: Vec<FileId>,
    /// What `--fn-config` names.
    flag: Option<(FileId, Item)>,
}

impl<'a> Runner<'_, 'a> {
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
        let Survey { inputs, packages, chart_templates, .. } = self.survey;
        let (mut documents, mut sources) = (Documents::default(), Vec::new());
        for (file, is_wanted) in self.survey.background(starter, run, &self.function_configs) {
            if let Some(input) = inputs.get(file).filter(|input| input.gives_resources()) {
                documents.add_background(input, is_wanted);
                sources.push(source_of(file));
            }
        }
        let kptfile = starter.and_then(|starter| inputs.get(packages.all.get(starter)?.file));
        files.pipeline_is_absent = self.survey.is_cut_off(starter, run);
        files.some_are_absent = kptfile.is_some_and(|kptfile| kptfile.origin == Origin::Named);
        for (file, input) in run.files.iter().filter_map(|file| Some((*file, inputs.get(*file)?))) {
            files.some_are_absent |= kptfile.is_none() && input.origin == Origin::Named;
            if input.origin == Origin::Ignored {
                files.ignored.push(input.name.clone());
            }
            if !input.gives_resources() {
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
            if let Err(error) = read {
                findings.push(unreadable::finding(input, source_of(file), &error));
                files.some_are_absent = true;
            }
        }
        if let Some((file, Item { role: Role::Workload | Role::FunctionConfig, .. })) = self.flag
            && let Some(input) = inputs.get(file)
        {
            documents.config = documents.read_config(&input.name, &input.bytes).ok();
            sources.push(source_of(file));
        }
        (documents, sources)
    }
}
