//! From one group to a proven Workload, leaving out the related objects that stand in the way.

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, format_smolstr};

use super::comments::{self, Notes};
use super::draft::{Draft, Style, draft};
use super::group::Group;
use super::obstacle::Obstacle;
use super::original::{Original, Originals};
use super::proof::{self, Mismatch, Refusal, mismatches, prove};
use super::writer::{count_lines, write};
use super::{env_form, patch, setters};
use crate::kube::Kind;
use crate::package::Built;
use crate::settings::Settings;
use crate::yaml::{Node, Place, Value};

/// Each round drops every related object that it finds at fault, so few are needed.
const MOST_ROUNDS: usize = 6;
/// How many related objects are left out on trial, one at a time, if a fault points at none.
const MOST_SUSPECTS: usize = 16;

/// A Workload that gives exactly the objects that it covers.
pub(super) struct Imported<'a> {
    pub workload: Node,
    pub comments: Notes,
    /// The document that was proven.
    pub text: String,
    /// The controller comes first.
    pub covered: Vec<&'a Original<'a>>,
    pub objects: Vec<Built>,
    /// Why each other object of its group stays.
    pub left: Vec<Obstacle>,
}

#[derive(Clone, Copy)]
pub(super) struct Converter<'a> {
    pub originals: &'a Originals<'a>,
    pub settings: &'a Settings,
    /// Only kpt will render the Workloads, so a map keeps its order.
    pub is_for_kpt: bool,
}

impl<'a> Converter<'a> {
    pub(super) fn convert(self, group: &Group<'a>, name: &SmolStr) -> Result<Imported<'a>, Obstacle> {
        let mut obstacles = match self.attempt(group, name) {
            Ok(imported) => return Ok(imported),
            Err(obstacles) => obstacles,
        };
        let controller = group.controller;
        let alone = self.attempt(&Group { controller, related: Vec::new() }, name).map_err(|obstacles| {
            let first = first_of(&obstacles);
            if controller.places.contains(&first.place) {
                first
            } else {
                Obstacle::within(controller, None, first.reason)
            }
        })?;

        let (mut group, mut left) = (group.clone(), Vec::new());
        for _ in 0..MOST_ROUNDS {
            let mut blamed = self.blame(&group, name, &obstacles);
            if blamed.is_empty() {
                break;
            }
            group.related.retain(|member| blamed.remove(&member.places.start).map(|why| left.push(why)).is_none());
            match self.attempt(&group, name) {
                Ok(mut imported) => {
                    imported.left.append(&mut left);
                    return Ok(imported);
                }
                Err(remaining) => obstacles = remaining,
            }
        }
        let reason = first_of(&obstacles).reason;
        left.extend(group.related.iter().map(|member| Obstacle::within(member, None, &reason)));
        Ok(Imported { left, ..alone })
    }

    /// The related objects that are at fault, by their first place.
    fn blame(self, group: &Group<'a>, name: &SmolStr, obstacles: &[Obstacle]) -> HashMap<Place, Obstacle> {
        let mut blamed = HashMap::default();
        for obstacle in obstacles {
            if let Some(culprit) = self.originals.holding(obstacle.place).filter(|it| !it.is_same(group.controller)) {
                blamed.entry(culprit.places.start).or_insert_with(|| obstacle.clone());
            }
        }
        if !blamed.is_empty() {
            return blamed;
        }
        // Other objects go with a Service or an account, so those are tried last.
        let mut suspects = group.related.clone();
        suspects.sort_by_key(|member| matches!(member.kind, Some(Kind::Service | Kind::ServiceAccount)));
        let culprit = suspects.into_iter().take(MOST_SUSPECTS).find(|suspect| {
            let related = group.related.iter().copied().filter(|member| !member.is_same(suspect)).collect();
            self.attempt(&Group { related, ..*group }, name).is_ok()
        });
        let reason = first_of(obstacles).reason;
        culprit.map(|culprit| (culprit.places.start, Obstacle::within(culprit, None, reason))).into_iter().collect()
    }

    fn attempt(self, group: &Group<'a>, name: &SmolStr) -> Result<Imported<'a>, Vec<Obstacle>> {
        self.attempt_in(Style::Short, group, name).or_else(|_| self.attempt_in(Style::Literal, group, name))
    }

    fn attempt_in(self, style: Style, group: &Group<'a>, name: &SmolStr) -> Result<Imported<'a>, Vec<Obstacle>> {
        let Draft { mut workload, covered, unused } = draft(group, name, style, &self.originals.notes);
        if let Some(spec) = workload.get_mut("spec").filter(|_| !self.is_for_kpt) {
            env_form::as_lists(spec);
            env_form::as_maps_where_sorted(spec);
        }
        let originals: Vec<_> = covered.iter().map(|original| &original.object).collect();
        let (mut comments, mut text, mut objects) = self.expand(&workload, &covered, &[])?;
        let different = mismatches(&objects, &originals)?;
        if !different.is_empty() {
            let patches = patches(&objects, &different)?;
            workload.get_mut("spec").into_iter().for_each(|spec| spec.set("patches", patches.clone()));
            (comments, text, objects) = self.expand(&workload, &covered, &different)?;
            prove(&objects, &originals)?;
        }
        setters::check(&workload, &comments, &covered, self.originals, self.settings)?;
        Ok(Imported { workload, comments, text, covered, objects, left: unused })
    }

    /// `patched` are the differences that the Workload's patches make up for.
    fn expand(
        self,
        workload: &Node,
        covered: &[&Original<'_>],
        patched: &[Mismatch<'_>],
    ) -> Result<(Notes, String, Vec<Built>), Vec<Obstacle>> {
        let mut in_order = covered.to_vec();
        in_order.sort_by_key(|original| original.places.start);
        let comments =
            comments::place(workload, in_order.iter().flat_map(|original| self.originals.notes_of(original)));
        let text =
            write(workload, comments.clone()).map_err(|error| vec![Obstacle::new(workload.place, error.message)])?;
        match proof::expand(&text, workload, self.settings) {
            Ok(objects) => Ok((comments, text, objects)),
            Err(Refusal::Faults(obstacles)) => Err(obstacles),
            Err(Refusal::Overrides(places)) => {
                let holders = places.into_iter().filter_map(|place| self.originals.holding(place));
                let roots: HashSet<_> = holders.map(|original| original.object.place).collect();
                Err(patched.iter().filter(|it| roots.contains(&it.original.place)).map(Mismatch::obstacle).collect())
            }
        }
    }
}

fn first_of(obstacles: &[Obstacle]) -> Obstacle {
    obstacles.first().cloned().unwrap_or_else(|| Obstacle::new(Place::default(), "a Workload would change it"))
}

/// A patch for each object that differs.
fn patches(built: &[Built], different: &[Mismatch<'_>]) -> Result<Node, Vec<Obstacle>> {
    let mut kinds = HashSet::default();
    let repeated: HashSet<_> = built.iter().map(|built| built.kind).filter(|kind| !kinds.insert(*kind)).collect();
    let (mut patches, mut obstacles) = (Vec::new(), Vec::new());
    for mismatch in different {
        let (kind, original) = (mismatch.built.kind, mismatch.original);
        if let Some(namespace) = original.at(&["metadata", "namespace"]).filter(|_| !kind.is_namespaced()) {
            let reason = "it is cluster-wide and has a `namespace`, which the server ignores; remove that to import it";
            obstacles.push(Obstacle::new(namespace.place, reason));
            continue;
        }
        let is_worthwhile = |patch: &Node| {
            let is_short = kind.pod_template_path().is_some() || count_lines(patch) * 3 <= count_lines(original) * 2;
            is_short && patch.get("apiVersion").is_none()
        };
        let Some(patch) = patch::of(&mismatch.changes(), kind, original).filter(is_worthwhile) else {
            obstacles.push(mismatch.obstacle());
            continue;
        };
        let target = if repeated.contains(&kind) {
            format_smolstr!("{}/{}", kind.name(), mismatch.built.given_name)
        } else {
            kind.name().into()
        };
        patches.push((target, patch));
    }
    if obstacles.is_empty() { Ok(Node::new(Place::default(), Value::Map(patches))) } else { Err(obstacles) }
}
