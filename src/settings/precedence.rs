//! Where settings come from, and which source wins.

use super::modes::Mode;
use super::values::{Files, Settings};
use crate::finding::{Finding, Rule, rules};
use crate::kube::KubeVersion;
use crate::package::{FUNCTION_NAME, Item, Resource, Role};
use crate::yaml::Node;

rules! {
    WRONG_KIND = "wrong-kind", Always,
        when "`kind` or `apiVersion` is nearly one of this function's, or the functionConfig is of another kind",
        cure "spell it as proposed",
        example "kind: workload",
        source "workload.md";
}

/// What the command line, the environment and, for `render` and `check`, the Kptfile say.
#[derive(Clone, Copy, Default)]
pub(crate) struct Overrides<'a> {
    pub entries: &'a [EntryConfig<'a>],
    pub file: Option<&'a Item>,
    pub mode: Option<Mode>,
    pub kube_version: Option<KubeVersion>,
    /// The environment's. What a repository says must not depend on who renders it, so this yields to all.
    pub fallback_version: Option<KubeVersion>,
    /// Looks for what `.krmignore` hides in the directories of a host's packages. The first is the outermost.
    pub hidden_files: Option<fn(&[&str]) -> Files>,
}

/// What this function's entry in a Kptfile passes to it.
#[derive(Clone, Copy)]
pub(crate) enum EntryConfig<'a> {
    Map {
        kptfile: Resource<'a>,
        data: &'a Node,
    },
    File(&'a Item),
    /// The flag in an `exec`.
    KubeVersion(KubeVersion),
}

impl Settings {
    /// The settings of a run. Each source has precedence over those before it here.
    pub(crate) fn gather(config: Option<&Item>, overrides: &Overrides<'_>, findings: &mut Vec<Finding>) -> Self {
        let known = findings.len();
        let mut settings = Self::default();
        settings.kube_version = overrides.fallback_version.unwrap_or_default();
        for entry in overrides.entries {
            match *entry {
                EntryConfig::Map { kptfile, data } => settings.read_data(kptfile, data, findings),
                EntryConfig::File(item) => settings.read_config(item, true, findings),
                EntryConfig::KubeVersion(version) => settings.kube_version = version,
            }
        }
        if let Some(file) = overrides.file {
            settings.read_config(file, false, findings);
            // The functionConfig is the package's own, and the file is the platform's.
            settings.locks_are_final = true;
        }
        if let Some(config) = config {
            settings.read_config(config, true, findings);
        }
        // Faulty settings can't excuse their own faults.
        if findings.iter().skip(known).any(Finding::is_error) {
            settings.severities.remove(&Rule::INVALID_TAG);
        }
        settings.kube_version = overrides.kube_version.unwrap_or(settings.kube_version);
        settings.mode = overrides.mode.unwrap_or(settings.mode);
        settings
    }

    fn read_config(&mut self, item: &Item, is_function_config: bool, findings: &mut Vec<Finding>) {
        match item.role {
            Role::Settings | Role::ConfigMap => self.read(item, findings),
            Role::Workload | Role::FunctionConfig if is_function_config => {}
            Role::Misspelt => {}
            _ => {
                let kinds = if is_function_config {
                    "a ConfigMap, a WorkloadSettings, a Workload or a Porch FunctionConfig"
                } else {
                    "a ConfigMap or a WorkloadSettings"
                };
                let message = format!("this kind can't configure {FUNCTION_NAME}; pass {kinds}, or nothing");
                findings.push(Finding { path: "kind".into(), ..item.finding(Rule::WRONG_KIND, &message) });
            }
        }
    }
}
