//! What renders and applies, and then fails in the cluster. One file for each rule, named after its id; none changes
//! anything.

mod allowances;
mod survey;
mod warnings;

mod blocked_caller;
mod blocked_ingress;
mod command_line_as_program;
mod competing_autoscaler;
mod delay_past_deadline;
mod grants_nothing;
mod hidden_pull_secrets;
mod hook_past_grace_period;
mod ineffective_spread;
mod long_scrape_timeout;
mod metrics_path_query;
mod millibytes;
mod missing_key;
mod misspelt_reference;
mod mount_path_option;
mod probe_host;
mod repeated_claim;
mod root_forbidden;
mod route_path_pattern;
mod self_extending_variable;
mod shared_node_port;
mod shared_route;
mod shared_selector;
mod single_node_claim;
mod sub_path_variable;
mod unknown_backend_port;
mod unknown_sub_path;
mod unmounted_token;
mod unreadable_files;
mod variable_without_shell;

pub(crate) use allowances::Allowances;
use survey::{Pod, Survey};
use warnings::Warnings;

use crate::finding::Finding;
use crate::package::{Expansion, Package, Stored};
use crate::settings::Settings;

/// The rules that need no more than one generated pod and its controller.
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
    blocked_ingress::check,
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

pub(crate) fn run(
    package: &Package<'_>,
    stored: &Stored<'_>,
    expansions: &[Expansion<'_>],
    settings: &Settings,
    findings: &mut Vec<Finding>,
) {
    if expansions.is_empty() {
        return;
    }
    let (survey, warnings) =
        (Survey::new(package, stored, expansions, settings.kube_version), &mut Warnings::new(findings));
    for pod in &survey.pods {
        OF_ONE_POD.iter().for_each(|check| check(pod, warnings));
    }
    OF_THE_PACKAGE.iter().for_each(|check| check(&survey, warnings));
}
