//! What a single field of a Kubernetes struct may hold: the tables of every family.

use super::check::Check;
use super::table::Table;
use super::{
    apps, autoscaler, batch, budget, claim, config_map, container, ingress, metadata, network_policy, pod, rbac,
    scheduling, selector, service, volume,
};
use crate::finding::Report;
use crate::kube::version::KubeVersion;
use crate::yaml::Node;

pub(super) const TABLES: &[Table<Check>] = &[
    container::FIELDS,
    pod::FIELDS,
    metadata::FIELDS,
    volume::FIELDS,
    scheduling::FIELDS,
    selector::FIELDS,
    claim::FIELDS,
    apps::FIELDS,
    batch::FIELDS,
    service::FIELDS,
    ingress::FIELDS,
    network_policy::FIELDS,
    rbac::FIELDS,
    config_map::FIELDS,
    autoscaler::FIELDS,
    budget::FIELDS,
];

pub(super) fn check(owner: &str, field: &str, node: &Node, version: KubeVersion, report: &mut Report<'_>) {
    if let Some(check) = TABLES.iter().find_map(|table| (table.find)(owner, field)) {
        check.apply(node, version, report);
    }
}
