//! The settings that the Kptfiles give this function.

use std::collections::BTreeMap;

use super::packages::{FileId, KptPackage, PackageId, read, source_of};
use super::survey::Survey;
use crate::finding::{Finding, Rule, Severity};
use crate::kube::KubeVersion;
use crate::package::{Item, Reader, Resource, mutators};
use crate::run::documents::only_config;
use crate::run::input::Input;
use crate::run::unreadable;
use crate::settings::EntryConfig;
use crate::yaml::Node;

/// What each `configPath` of this function's entries holds, if it can be read.
pub(super) struct ConfigFiles(BTreeMap<FileId, Option<Item>>);

impl ConfigFiles {
    pub(super) fn read(survey: &Survey<'_>, findings: &mut Vec<Finding>) -> Self {
        let entries =
            survey.packages.all.iter().flat_map(|package| package.our_entries().map(move |entry| (package, entry)));
        let mut configs = BTreeMap::new();
        for file in entries.filter_map(|(package, entry)| config_file(survey, package, entry)) {
            configs.entry(file).or_insert_with(|| read_config(file, survey.inputs.get(file)?, findings));
        }
        Self(configs)
    }

    pub(super) fn contains(&self, file: FileId) -> bool {
        self.0.contains_key(&file)
    }

    /// What holds for the run that a package starts, from the weakest to the strongest.
    pub(super) fn of_run<'s>(
        &'s self,
        survey: &'s Survey<'_>,
        starter: PackageId,
        findings: &mut Vec<Finding>,
    ) -> Vec<EntryConfig<'s>> {
        let expander = survey.expander(starter).filter(|expander| *expander != starter);
        let mut configs = Vec::new();
        for package in [starter].into_iter().chain(expander).filter_map(|id| survey.packages.all.get(id)) {
            let Some(kptfile) = package.kptfile.as_ref().and_then(Item::kptfile) else { continue };
            for entry in package.our_entries() {
                check_selection(kptfile, entry, findings);
                configs.extend(entry.get("configMap").map(|data| EntryConfig::Map { kptfile, data }));
                if let Some(file) = config_file(survey, package, entry) {
                    configs.extend(self.0.get(&file).and_then(Option::as_ref).map(EntryConfig::File));
                } else if let Some(path) = entry.get("configPath") {
                    let message = "this leads to no file in the package, so its settings are not used and kpt fails; mend the path";
                    kptfile.report(findings).add(Rule::SETTINGS_NOT_APPLIED, path.place, message);
                }
                configs.extend(kube_version_flag(entry).map(EntryConfig::KubeVersion));
            }
        }
        configs
    }
}

/// The one functionConfig of a file. Nothing if it can't be read, which is reported.
pub(super) fn read_config(file: FileId, input: &Input, findings: &mut Vec<Finding>) -> Option<Item> {
    let mut reader = Reader::default();
    let config = read(&mut reader, file, input).and_then(only_config);
    findings.append(&mut reader.findings);
    config.map_err(|error| findings.push(unreadable::finding(input, source_of(file), &error))).ok()
}

/// The function refuses to expand under a selector, which only the Kptfile shows here.
fn check_selection(kptfile: Resource<'_>, entry: &Node, findings: &mut Vec<Finding>) {
    let expands = mutators(kptfile.tree).iter().any(|mutator| mutator.place == entry.place)
        && entry.get("configMap").and_then(|data| data.text("mode")) != Some("check");
    let mut lists = ["selectors", "exclude"].into_iter().filter_map(|key| entry.get(key));
    if expands && let Some(list) = lists.find(|list| !list.items().is_empty()) {
        let message = "this may hide earlier output from the function, so `kpt fn render` refuses to expand; remove it";
        kptfile.report(findings).add_at_key(Rule::SELECTOR_ACTIVE, list.place, message).severity(Severity::Warning);
    }
}

fn config_file(survey: &Survey<'_>, package: &KptPackage<'_>, entry: &Node) -> Option<FileId> {
    survey.by_place.get(package.config_file(entry)?.as_path()).copied()
}

fn kube_version_flag(entry: &Node) -> Option<KubeVersion> {
    let words = entry.text("exec")?.split([' ', '=', '"', '\'']).filter(|word| !word.is_empty());
    words.skip_while(|word| *word != "--kube-version").nth(1)?.parse().ok()
}
