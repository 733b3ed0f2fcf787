//! From existing objects to Workloads, each with the proof that it gives those objects again.

mod admission;
mod comments;
mod convert;
mod draft;
mod group;
mod in_place;
mod live;
mod lookup;
mod obstacle;
mod original;
mod patch;
mod plan;
mod printed;
mod proof;
mod setters;
mod summary;
mod writer;

use crate::finding::Finding;
use crate::package::{Host, Package};
use crate::settings::Settings;
use crate::yaml::{EntryStyle, Error, ListEdit};
use comments::Layout;
use convert::Converter;
use original::Originals;
use plan::Plan;
use summary::Summary;

/// The changes to the items. Under a host the originals become generated objects; in plain files they go.
pub(crate) fn run<'a>(
    package: &'a Package<'a>,
    host: Host,
    settings: &'a Settings,
    style: EntryStyle,
    findings: &mut Vec<Finding>,
) -> Result<ListEdit, Error> {
    let originals = Originals::read(package, if host.is_function() { Layout::Entry } else { Layout::Document });
    let plan = Plan::make(package, Converter { originals: &originals, settings }, host);
    let (attempts, mut summary) = (plan.attempts(), Summary::default());
    let workloads = plan.conclude(attempts, &mut summary, findings);
    findings.push(summary.finding());
    if host.is_function() {
        in_place::edit(package, &originals, workloads, style, findings)
    } else {
        printed::edit(package, &originals, &workloads, findings)
    }
}
