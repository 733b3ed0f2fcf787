//! Lays the environments out, and shares less wherever the proof fails.

use anyhow::{Result, anyhow, bail};
use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::files::{Caution, Choices, Converted, File, applied, component, lay_out};
use super::pairing;
use crate::finding::wording::counted;
use crate::finding::{Finding, Rule};
use crate::import::comments::Layout;
use crate::import::convert::Converter;
use crate::import::original::{Original, Originals};
use crate::import::plan::Plan;
use crate::import::summary::Summary;
use crate::import::writer::count_lines;
use crate::kube::KubeVersion;
use crate::kube::compare::{self, Normal, Pair};
use crate::package::{Host, Identity, Item, Object, Package, Role, annotation};
use crate::settings::Settings;
use crate::yaml::Node;

pub(crate) struct Environment<'a> {
    pub name: &'a str,
    pub package: Package<'a>,
    /// Filled by the import.
    pub findings: Vec<Finding>,
}

/// What `render` makes of one environment's folder.
pub(crate) struct Rendered {
    pub objects: Vec<Node>,
    pub errors: Vec<Finding>,
}

/// Each round takes every Workload that it finds at fault one step down.
const MOST_ROUNDS: usize = 8;

/// `render` writes the files and renders each environment. Its last call has those that are proven.
/// Returns the summary, or nothing if a finding is an error.
pub(crate) fn import(
    environments: &mut [Environment<'_>],
    settings: &Settings,
    render: &mut dyn FnMut(&[File]) -> Result<Vec<Rendered>>,
) -> Result<Option<String>> {
    let mut findings: Vec<Vec<_>> = environments.iter().map(|it| refusals(&it.package)).collect();
    let summary = if findings.iter().all(Vec::is_empty) {
        Some(search(environments, settings, render, &mut findings)?)
    } else {
        None
    };
    environments.iter_mut().zip(findings).for_each(|(environment, findings)| environment.findings.extend(findings));
    Ok(summary)
}

/// What can be no resource of a kustomization.
fn refusals(package: &Package<'_>) -> Vec<Finding> {
    let mut seen = HashSet::default();
    let refusal = |item: &Item| {
        let message = match item.role {
            Role::List(_) => return None,
            _ if item.subject.kind.is_empty() || item.subject.api_version.is_empty() => {
                return crate::import::printed::not_a_resource(item);
            }
            Role::Foreign
                if item.marks.local_config || item.subject.api_version.starts_with("kustomize.config.k8s.io/") =>
            {
                "this is meant for a tool; import what `kustomize build` or `kpt fn render` gives for the cluster"
            }
            Role::Foreign if package.resource(item).is_none() => {
                "kustomize can't read this object; look for a key that is written twice, or a tag"
            }
            Role::Foreign if package.resource(item).is_some_and(|it| has_odd_annotations(&it.tree.root)) => {
                "kustomize would drop `metadata.annotations`, which is no map; correct it"
            }
            Role::Foreign if item.subject.name.is_empty() => {
                "kustomize needs a name for each object; give it one, or leave it out"
            }
            Role::Foreign if !seen.insert(Identity::of(&item.subject)) => {
                "this environment has the object twice; give each variant an `--env` of its own"
            }
            Role::Foreign => return None,
            _ => "`--out` only takes plain objects; import what `krm-workload render` prints",
        };
        Some(item.finding(Rule::NOT_A_RESOURCE, message))
    };
    package.all().filter_map(refusal).collect()
}

fn has_odd_annotations(object: &Node) -> bool {
    object.at(&["metadata", "annotations"]).is_some_and(|it| it.as_str().is_some() || !it.items().is_empty())
}

fn search(
    environments: &[Environment<'_>],
    settings: &Settings,
    render: &mut dyn FnMut(&[File]) -> Result<Vec<Rendered>>,
    findings: &mut [Vec<Finding>],
) -> Result<String> {
    let originals: Vec<_> = environments.iter().map(|it| Originals::read(&it.package, Layout::Document)).collect();
    let converters = originals.iter().map(|originals| Converter { originals, settings, is_for_kpt: false });
    let mut plans: Vec<_> = environments
        .iter()
        .zip(converters)
        .map(|(it, converter)| Plan::make(&it.package, converter, Host::Render))
        .collect();
    let mut candidates: Vec<_> = plans.iter_mut().map(|plan| &mut plan.candidates).collect();
    let present = environments
        .iter()
        .map(|it| it.package.all().map(|item| (item.subject.kind.as_str(), item.subject.name.as_str())).collect());
    pairing::name_alike(&mut candidates);
    pairing::choose_one_shape(&mut candidates, &present.collect::<Vec<_>>());

    let mut summary = Summary::default();
    let mut converted = Vec::new();
    for (((environment, originals), plan), findings) in
        environments.iter().zip(&originals).zip(plans).zip(findings.iter_mut())
    {
        let attempts = plan.attempts();
        converted.push(Converted {
            name: environment.name,
            originals,
            workloads: plan.conclude(attempts, &mut summary, findings),
        });
    }

    let mut choices = Choices::default();
    for _ in 0..MOST_ROUNDS {
        let mut files = lay_out(&converted, &choices).map_err(|error| anyhow!(error.message))?;
        files.extend(component(
            (settings.kube_version != KubeVersion::default()).then(|| settings.kube_version.to_string()),
        ));
        let faults: Vec<_> = converted
            .iter()
            .zip(render(&files)?)
            .flat_map(|(environment, rendered)| faults(environment, &rendered))
            .collect();
        if faults.is_empty() {
            return Ok(conclude(&converted, &choices, summary.left, &files, findings));
        }
        if !take_a_step(&mut choices, &faults, &converted) {
            let cause = faults.first().map_or("", |fault| &fault.cause);
            bail!(
                "nothing was written, since kustomize would not give the input again: {cause}; leave that object out of the input"
            );
        }
    }
    bail!("nothing was written, since no layout gives the input again; import each environment by itself")
}

struct Fault {
    /// Absent if no Workload is known to have a part in it.
    workload: Option<SmolStr>,
    cause: String,
}

fn faults(environment: &Converted<'_>, rendered: &Rendered) -> Vec<Fault> {
    let name = |node: &Node| SmolStr::from(Object::from(node).name());
    let owners: HashMap<_, _> = environment
        .workloads
        .iter()
        .flat_map(|it| it.covered.iter().map(|original| (original.object.identity(), name(&it.workload))))
        .collect();
    if !rendered.errors.is_empty() {
        let workload = |finding: &Finding| match finding.path.strip_prefix("spec.workloads.") {
            Some(rest) => rest.split(['.', '[']).next().map(SmolStr::from),
            None => (finding.subject.kind == "Workload").then(|| finding.subject.name.clone()),
        };
        return rendered
            .errors
            .iter()
            .map(|finding| Fault { workload: workload(finding), cause: finding.to_string() })
            .collect();
    }
    let originals =
        applied(environment.originals).map(|original: &Original<'_>| (original.object.identity(), &*original.object));
    let pairs =
        compare::pair(originals, rendered.objects.iter().map(|object| (Object::from(object).identity(), object)));
    let meaning = |object: &Node| Normal::as_stored(object, annotation::is_placement);
    let different = pairs
        .into_iter()
        .filter(|pair| !matches!(pair, Pair::Both(old, new) if old.means(new) || meaning(old) == meaning(new)));
    let identities = different.map(Pair::sides).filter_map(|(old, new)| Some(Object::from(old.or(new)?).identity()));
    identities
        .map(|identity| Fault {
            workload: owners.get(&identity).cloned(),
            cause: format!("{identity} would differ in {}", environment.name),
        })
        .collect()
}

/// Returns whether there was a step left to take.
fn take_a_step(choices: &mut Choices, faults: &[Fault], converted: &[Converted<'_>]) -> bool {
    let is_in_play = |name: &SmolStr| choices.caution.get(name) != Some(&Caution::Plain);
    let mut suspects: HashSet<_> =
        faults.iter().filter_map(|fault| fault.workload.clone()).filter(is_in_play).collect();
    if suspects.is_empty() && !std::mem::replace(&mut choices.keeps_namespaces, true) {
        return true;
    }
    if suspects.is_empty() {
        let all =
            converted.iter().flat_map(|it| &it.workloads).map(|it| SmolStr::from(Object::from(&it.workload).name()));
        suspects = all.filter(|name| choices.caution.get(name) != Some(&Caution::Plain)).collect();
    }
    for name in &suspects {
        let caution = choices.caution.entry(name.clone()).or_default();
        *caution = match caution {
            Caution::None => Caution::WithoutDefaults,
            Caution::WithoutDefaults => Caution::OutsideTheBase,
            Caution::OutsideTheBase | Caution::Plain => Caution::Plain,
        };
    }
    !suspects.is_empty()
}

fn conclude(
    converted: &[Converted<'_>],
    choices: &Choices,
    mut left: usize,
    files: &[File],
    findings: &mut [Vec<Finding>],
) -> String {
    let mut imported = 0;
    for (environment, findings) in converted.iter().zip(findings) {
        let (plain, kept): (Vec<_>, Vec<_>) =
            environment.workloads.iter().partition(|it| choices.of(&it.workload) == Caution::Plain);
        for controller in plain.iter().filter_map(|it| it.covered.first()) {
            let message = format!(
                "{} stays as it is, since under kustomize its Workload would not give it again; keep it plain",
                controller.item.subject
            );
            findings.push(controller.item.finding(Rule::NOT_IMPORTED, &message));
        }
        (imported, left) = (imported + kept.len(), left + plain.len());
    }
    let before: usize =
        converted.iter().flat_map(|it| applied(it.originals)).map(|original| count_lines(&original.tree.root)).sum();
    let after: usize = files.iter().map(|file| file.lines).sum();
    let (environments, imported) = (counted(converted.len(), "environment"), counted(imported, "controller"));
    format!("{environments}; {imported} imported, {left} left; {before} lines before, {after} after")
}
