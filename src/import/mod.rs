//! From existing objects to Workloads, each with the proof that it gives those objects again.

mod admission;
mod comments;
mod convert;
mod draft;
mod group;
mod holders;
mod in_place;
mod live;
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
use original::Originals;
use plan::Plan;

/// The changes to the items. Under a host the originals become generated objects; in plain files they go.
pub(crate) fn run<'a>(
    package: &'a Package<'a>,
    host: Host,
    settings: &'a Settings,
    style: EntryStyle,
    findings: &mut Vec<Finding>,
) -> Result<ListEdit, Error> {
    let originals = Originals::read(package, if host.is_function() { Layout::Entry } else { Layout::Document });
    let plan = Plan::make(package, &originals, host, settings, findings);
    if host.is_function() {
        in_place::edit(package, &originals, plan, style, findings)
    } else {
        printed::edit(package, &originals, &plan)
    }
}
