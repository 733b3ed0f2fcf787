//! Tries each controller of an input, and reports what stays as it is.

use foldhash::HashSet;

use smol_str::SmolStr;

use super::admission::{self, Names};
use super::convert::{Converter, Imported};
use super::group::{Group, group};
use super::lookup::Sole;
use super::obstacle::Obstacle;
use super::original::{Original, Originals};
use super::summary::Summary;
use crate::finding::wording::quoted;
use crate::finding::{Finding, Rule, rules};
use crate::package::{Host, Identity, Item, Package, Role};
use crate::yaml::Node;

rules! {
    NOT_IMPORTED = "not-imported", Warning,
        when "`import` can't prove that a Workload would give a controller unchanged, so that stays as it is",
        cure "keep it as a plain object, or change the field that the message names and import again",
        example "containers: [{name: web, image: $IMAGE}]",
        source "import.md#what-stays";
    LEFT_PLAIN = "left-plain", Info,
        when "`import` made a Workload for a controller, but an object that belongs to it stays as it is",
        cure "none is needed: the object is applied as before",
        example "{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler}",
        source "import.md#what-stays";
    FROZEN_CHECKSUM = "frozen-checksum", Warning,
        when "an imported pod has a checksum annotation, which no template computes any more",
        cure "replace it with `rollOnChange: true`, which restarts the pods once",
        example "annotations: {checksum/config: 9f86d081}",
        source "https://helm.sh/docs/howto/charts_tips_and_tricks/#automatically-roll-deployments";
}

/// Fewer controllers are not worth a thread.
const FEWEST_IN_PARALLEL: usize = 32;

/// A controller that a Workload can be tried for.
pub(super) struct Candidate<'a> {
    pub group: Group<'a>,
    /// The Workload's.
    pub name: SmolStr,
}

pub(super) type Attempt<'a> = Result<Imported<'a>, Obstacle>;

pub(super) struct Plan<'a> {
    pub converter: Converter<'a>,
    pub candidates: Vec<Candidate<'a>>,
    /// The other controllers.
    refusals: Vec<Finding>,
    left_out: usize,
}

impl<'a> Plan<'a> {
    pub(super) fn make(package: &Package<'a>, converter: Converter<'a>, host: Host) -> Self {
        let (owned, free): (Vec<_>, Vec<_>) = converter.originals.all.iter().partition(|original| original.is_owned);
        let mut plan =
            Self { converter, candidates: Vec::new(), refusals: unreadable_controllers(package), left_out: 0 };
        for original in owned {
            if original.is_left_out(host) {
                plan.left_out += 1;
            } else if original.is_controller() {
                let owners = original.object.at(&["metadata", "ownerReferences"]);
                plan.refuse(original, &Obstacle::within(original, owners, "another object owns it"));
            }
        }

        let mut names = Names::of(package);
        let unique: Sole<_, _> = package.all().map(|item| (Identity::of(&item.subject), ())).collect();
        // No generated object can lie in a `List` of a package.
        let lists = package.items.iter().filter(|_| host.is_function());
        let listed: HashSet<_> = lists.flat_map(Item::listed).map(|item| item.span.start()).collect();
        let layer = package.items.iter().find(|item| reaches_every_workload(item));
        let mut admit = |controller: &Original<'_>| {
            let refusal = |reason| Obstacle::within(controller, None, reason);
            if let Some(layer) = layer {
                return Err(Obstacle::within(
                    controller,
                    None,
                    format!("{} would change its Workload; import it apart from that", layer.subject),
                ));
            }
            admission::check(controller)?;
            unique.get(&Identity::of(&controller.item.subject)).ok_or_else(|| {
                refusal(
                    "the input has it twice; import what `kustomize build` prints, with an `--env` for each variant",
                )
            })?;
            if listed.contains(&controller.item.span.start()) {
                return Err(refusal("it is inside a List; make it a document of its own"));
            }
            names.take(controller).ok_or_else(|| refusal("a Workload already has its name"))
        };
        for mut group in group(&free, package.items).into_iter().filter(|group| !group.controller.is_generated()) {
            if host.is_function() {
                // A Workload owns objects only in its own package.
                let home = package.layout.package_of(group.controller.item);
                group.related.retain(|member| {
                    !listed.contains(&member.item.span.start()) && package.layout.package_of(member.item) == home
                });
            }
            match admit(group.controller) {
                Ok(name) => plan.candidates.push(Candidate { group, name }),
                Err(obstacle) => plan.refuse(group.controller, &obstacle),
            }
        }
        plan
    }

    fn refuse(&mut self, controller: &Original<'_>, obstacle: &Obstacle) {
        self.refusals.push(report(Rule::NOT_IMPORTED, controller, obstacle));
    }

    /// One for each candidate.
    pub(super) fn attempts(&self) -> Vec<Attempt<'a>> {
        let converter = self.converter;
        crate::threads::map(&self.candidates, FEWEST_IN_PARALLEL, |candidate| {
            converter.convert(&candidate.group, &candidate.name)
        })
    }

    /// The Workloads. What stays goes into the findings, and the counts into the summary.
    pub(super) fn conclude(
        mut self,
        attempts: Vec<Attempt<'a>>,
        summary: &mut Summary,
        findings: &mut Vec<Finding>,
    ) -> Vec<Imported<'a>> {
        let mut workloads = Vec::new();
        for (candidate, attempt) in std::mem::take(&mut self.candidates).into_iter().zip(attempts) {
            match attempt {
                Ok(imported) => {
                    findings.extend(remarks(candidate.group.controller, &imported, self.converter.originals));

                    workloads.push(imported);
                }
                Err(obstacle) => self.refuse(candidate.group.controller, &obstacle),
            }
        }
        summary.left += self.refusals.len();
        summary.left_out += self.left_out;
        findings.append(&mut self.refusals);
        workloads
    }
}

fn reaches_every_workload(item: &Item) -> bool {
    let spec = item.layer().and_then(|(_, layer)| layer.tree.root.get("spec"));
    spec.is_some_and(|spec| {
        spec.get("match").is_none() && ["defaults", "all", "namespace"].iter().any(|key| spec.get(key).is_some())
    })
}

fn remarks(controller: &Original<'_>, imported: &Imported<'_>, originals: &Originals<'_>) -> Vec<Finding> {
    let left =
        imported.left.iter().filter_map(|why| Some(report(Rule::LEFT_PLAIN, originals.holding(why.place)?, why)));
    let annotations = controller.object.pod_template().and_then(|template| template.at(&["metadata", "annotations"]));
    let is_checksum = |key: &str| key.starts_with("checksum/") || key.ends_with("/checksum");
    let checksum = annotations.map_or(&[][..], Node::entries).iter().find(|(key, _)| is_checksum(key));
    let frozen = checksum.map(|(key, value)| {
        let message = format!(
            "no template computes {} any more, so a change of the configuration restarts no pod; replace the annotation with `rollOnChange: true`, which restarts them once",
            quoted(key)
        );
        controller.finding(Rule::FROZEN_CHECKSUM, value.place, &message)
    });
    left.chain(frozen).collect()
}

fn report(rule: Rule, original: &Original<'_>, obstacle: &Obstacle) -> Finding {
    let message = format!("{} stays as it is, since {}", original.item.subject, obstacle.reason);
    original.finding(rule, obstacle.place, &message)
}

fn unreadable_controllers(package: &Package<'_>) -> Vec<Finding> {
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
