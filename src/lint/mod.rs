//! What renders and applies, and then fails in the cluster. One file for each rule, named after its id; none changes
//! anything.

mod allowances;
mod refused;
mod survey;
mod warnings;

mod blocked_caller;
mod blocked_dns;
mod blocked_ingress;
mod blocking_budget;
mod command_line_as_program;
mod competing_autoscaler;
mod delay_past_deadline;
mod endless_job;
mod grants_nothing;
mod hidden_pull_secrets;
mod hook_past_grace_period;
mod idle_autoscaler;
mod ineffective_spread;
mod long_scrape_timeout;
mod metrics_path_query;
mod millibytes;
mod missing_key;
mod misspelt_certificate;
mod misspelt_reference;
mod mount_path_option;
mod platform;
mod probe_host;
mod repeated_claim;
mod root_forbidden;
mod route_path_pattern;
mod selects_nothing;
mod self_extending_variable;
mod service_port_in_policy;
mod shared_node_port;
mod shared_route;
mod shared_selector;
mod single_node_claim;
mod sub_path_variable;
mod unknown_backend_port;
mod unknown_service_name;
mod unknown_sub_path;
mod unknown_target_port;
mod unmounted_token;
mod unreadable_files;
mod variable_without_shell;
mod wrong_subject_namespace;

pub(crate) use allowances::Allowances;
pub(crate) use refused::Counts;
use survey::{Pod, Survey};
use warnings::Warnings;

use crate::finding::Finding;
use crate::package::{Expansion, Package, Stored};
use crate::settings::Settings;
use crate::threads;
use refused::OBJECTS_WORTH_THREADS;

/// The rules that need no more than one pod and its controller.
const OF_ONE_POD: &[fn(&Pod<'_>, &mut Warnings<'_>)] = &[
    command_line_as_program::check,
    delay_past_deadline::check,
    hook_past_grace_period::check,
    ineffective_spread::check,
    mount_path_option::check,
    repeated_claim::check,
    root_forbidden::check,
    self_extending_variable::check,
    sub_path_variable::check,
    unknown_sub_path::check,
    unreadable_files::check,
];

const OF_THE_PACKAGE: &[fn(&Survey<'_>, &mut Warnings<'_>)] = &[
    blocked_caller::check,
    blocked_dns::check,
    blocked_ingress::check,
    blocking_budget::check,
    endless_job::check,
    idle_autoscaler::check,
    misspelt_certificate::check,
    platform::check,
    selects_nothing::check,
    service_port_in_policy::check,
    unknown_service_name::check,
    unknown_target_port::check,
    wrong_subject_namespace::check,
    competing_autoscaler::check,
    hidden_pull_secrets::check,
    grants_nothing::check,
    long_scrape_timeout::check,
    metrics_path_query::check,
    millibytes::check,
    missing_key::check,
    misspelt_reference::check,
    probe_host::check,
    route_path_pattern::check,
    shared_node_port::check,
    shared_route::check,
    shared_selector::check,
    single_node_claim::check,
    unknown_backend_port::check,
    unmounted_token::check,
    variable_without_shell::check,
];

/// `definitions` holds CRDs from outside the package. The first `background` texts are only looked at.
pub(crate) fn run(
    package: &Package<'_>,
    stored: &Stored<'_>,
    expansions: &[Expansion<'_>],
    settings: &Settings,
    (definitions, background): (Option<&Package<'_>>, u32),
    findings: &mut Vec<Finding>,
) -> Counts {
    let rules = || by_rules(package, stored, expansions, settings);
    let (mut counts, mut warnings) = if settings.judges_all() {
        let items = refused::judged(package, background);
        // Otherwise the two jobs would wait for each other's parsing.
        threads::map(&items, OBJECTS_WORTH_THREADS, |item| package.resource(item).is_some());
        let (warnings, counts) = threads::join(items.len() >= OBJECTS_WORTH_THREADS, rules, || {
            refused::check(package, definitions, (&items, expansions), settings.kube_version, findings)
        });
        (counts, warnings)
    } else {
        (Counts::default(), if expansions.is_empty() { Vec::new() } else { rules() })
    };
    findings.append(&mut warnings);
    let asked = expansions.iter().filter(|it| it.source.id.is_none() || it.source.item().subject.source >= background);
    counts.objects += asked.flat_map(|it| &it.objects).map(Vec::len).sum::<usize>();
    counts
}

fn by_rules(
    package: &Package<'_>,
    stored: &Stored<'_>,
    expansions: &[Expansion<'_>],
    settings: &Settings,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let (survey, warnings) = (Survey::new(package, stored, expansions, settings), &mut Warnings::new(&mut findings));
    for pod in &survey.pods {
        OF_ONE_POD.iter().for_each(|check| check(pod, warnings));
    }
    OF_THE_PACKAGE.iter().for_each(|check| check(&survey, warnings));
    findings
}
