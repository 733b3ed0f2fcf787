//! From existing objects to Workloads, each with the proof that it gives those objects again.

mod admission;
mod comments;
mod convert;
mod defaults;
mod draft;
mod env_form;
mod environments;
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
mod sharing;
mod summary;
mod writer;

pub(crate) use environments::{Environment, File, Rendered, import as import_environments};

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
    let plan = Plan::make(package, Converter { originals: &originals, settings, is_for_kpt: host.is_function() }, host);
    let (attempts, mut summary) = (plan.attempts(), Summary::default());
    let mut workloads = plan.conclude(attempts, &mut summary, findings);
    let may_share = !host.is_function() && package.items.iter().all(|item| item.layer().is_none());
    let defaults = if may_share { sharing::share(&mut workloads, settings)? } else { Vec::new() };
    workloads.iter().for_each(|imported| summary.add(imported));
    defaults.iter().for_each(|(document, _)| summary.add_written(document));
    findings.push(summary.finding());
    if host.is_function() {
        in_place::edit(package, &originals, workloads, style, findings)
    } else {
        printed::edit(package, &originals, &workloads, defaults.into_iter().map(|(_, text)| text).collect(), findings)
    }
}
