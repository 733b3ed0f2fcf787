//! Tries each controller of a run, and reports what stays as it is.

use foldhash::HashSet;

use super::admission::{self, Names};
use super::convert::{Converter, Imported};
use super::group::{Group, group};
use super::holders::Sole;
use super::obstacle::Obstacle;
use super::original::{Original, Originals};
use super::proof::Prover;
use super::summary::Summary;
use crate::finding::{Finding, Rule, Subject, rules};
use crate::package::{Host, Identity, Item, Package, Role};
use crate::settings::Settings;
use crate::yaml::Span;

rules! {
    NOT_IMPORTED = "not-imported", Warning,
        when "`import` can't prove that a Workload would give a controller unchanged, so that stays as it is",
        cure "keep it as a plain object, or change the field that the message names and import again";
    LEFT_PLAIN = "left-plain", Info,
        when "`import` made a Workload for a controller, but an object that belongs to it stays as it is",
        cure "none is needed: the object is applied as before";
    IMPORT_SUMMARY = "import-summary", Info,
        when "an import ends, with its counts",
        cure "none is needed";
}

pub(super) struct Plan<'a> {
    pub workloads: Vec<Imported<'a>>,
}

impl<'a> Plan<'a> {
    pub(super) fn make<'p: 'a>(
        package: &'p Package<'p>,
        originals: &'a Originals<'a>,
        host: Host,
        settings: &'p Settings,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let (owned, free): (Vec<_>, Vec<_>) = originals.all.iter().partition(|original| original.is_owned);
        let mut summary = Summary::default();
        let mut refusals = unreadable_controllers(package);
        for original in owned {
            if original.is_left_out(host) {
                summary.left_out += 1;
            } else if original.is_controller() {
                let owners = original.object.at(&["metadata", "ownerReferences"]);
                refusals.push(report(
                    Rule::NOT_IMPORTED,
                    original,
                    &Obstacle::within(original, owners, "another object owns it"),
                ));
            }
        }

        let mut importer = Importer {
            package,
            converter: Converter { originals, prover: Prover::new(package, settings) },
            names: Names::of(package),
            unique: package.all().map(|item| (Identity::of(&item.subject), ())).collect(),
            fixed: package
                .items
                .iter()
                .filter(|_| host.is_function())
                .flat_map(Item::listed)
                .map(|item| item.span.start())
                .collect(),
        };
        let mut workloads = Vec::new();
        for group in group(&free, package.items).into_iter().filter(|group| !group.controller.is_generated()) {
            let controller = group.controller;
            match importer.import(group, host) {
                Ok((imported, left)) => {
                    let left = left
                        .iter()
                        .filter_map(|why| Some(report(Rule::LEFT_PLAIN, originals.holding(why.place)?, why)));
                    findings.extend(left);
                    summary.add(&imported);
                    workloads.push(imported);
                }
                Err(obstacle) => refusals.push(report(Rule::NOT_IMPORTED, controller, &obstacle)),
            }
        }
        summary.left = refusals.len();
        findings.append(&mut refusals);
        let last = Subject { source: u32::MAX, ..Subject::default() };
        findings.push(Finding::new(Rule::IMPORT_SUMMARY, &last, "", Span::default(), &summary.to_string()));
        Self { workloads }
    }
}

struct Importer<'a, 'p> {
    package: &'p Package<'p>,
    converter: Converter<'a, 'p>,
    names: Names,
    unique: Sole<Identity, ()>,
    /// The offsets of the items that lie in a `List` of a package, where no generated object can be.
    fixed: HashSet<usize>,
}

impl<'a> Importer<'a, '_> {
    fn import(&mut self, mut group: Group<'a>, host: Host) -> Result<(Imported<'a>, Vec<Obstacle>), Obstacle> {
        let controller = group.controller;
        let refuse = |reason| Obstacle::within(controller, None, reason);
        admission::check(controller)?;
        if self.unique.get(&Identity::of(&controller.item.subject)).is_none() {
            return Err(refuse(
                "the input has it twice; import what `kustomize build` prints, or one variant at a time",
            ));
        }
        if self.fixed.contains(&controller.item.span.start()) {
            return Err(refuse("it is inside a List; make it a document of its own"));
        }
        let name = self.names.free_for(controller).ok_or_else(|| refuse("a Workload already has its name"))?;
        if host.is_function() {
            // A Workload owns objects only in its own package.
            let home = self.package.layout.package_of(controller.item);
            group.companions.retain(|companion| {
                !self.fixed.contains(&companion.item.span.start())
                    && self.package.layout.package_of(companion.item) == home
            });
        }
        let outcome = self.converter.convert(group, &name)?;
        self.names.take(controller, name);
        Ok(outcome)
    }
}

fn report(rule: Rule, original: &Original<'_>, obstacle: &Obstacle) -> Finding {
    original.finding(
        rule,
        obstacle.place,
        &format!("{} stays as it is, since {}", original.item.subject, obstacle.reason),
    )
}

fn unreadable_controllers<'a>(package: &Package<'a>) -> Vec<Finding> {
    let is_controller = |item: &&Item| item.kind().is_some_and(|kind| kind.pod_template_path().is_some());
    let unreadable = package
        .all()
        .filter(is_controller)
        .filter(|item| matches!(item.role, Role::Foreign) && package.resource(item).is_none());
    let cause = "it has a key twice, a tag, an unfilled template or an alias that can't be followed";
    unreadable
        .map(|item| item.finding(Rule::NOT_IMPORTED, &format!("{} stays as it is, since {cause}", item.subject)))
        .collect()
}
