//! From one group to a proven Workload, leaving out the companions that stand in the way.

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, format_smolstr};

use super::comments::{self, Notes};
use super::draft::{Draft, draft};
use super::group::Group;
use super::obstacle::Obstacle;
use super::original::{Original, Originals};
use super::proof::{Prover, mismatches, prove};
use super::writer::{count_lines, write};
use super::{patch, setters};
use crate::package::Built;
use crate::yaml::{Node, Place, Value};

/// Each attempt drops every companion that it finds at fault, so few are needed. The last one has none.
const MOST_ATTEMPTS: usize = 6;

/// A Workload that gives exactly the objects that it covers.
pub(super) struct Imported<'a> {
    pub workload: Node,
    pub comments: Notes,
    /// The document that was proven.
    pub text: String,
    /// The controller comes first.
    pub covered: Vec<&'a Original<'a>>,
    pub objects: Vec<Built>,
}

pub(super) struct Converter<'a, 'p> {
    pub originals: &'a Originals<'a>,
    pub prover: Prover<'p>,
}

impl<'a> Converter<'a, '_> {
    /// The Workload, and why each companion that it does not cover stays.
    pub(super) fn convert(
        &self,
        mut group: Group<'a>,
        name: &SmolStr,
    ) -> Result<(Imported<'a>, Vec<Obstacle>), Obstacle> {
        let mut left = Vec::new();
        let mut attempts = 0;
        loop {
            attempts += 1;
            let obstacles = match self.attempt(&group, name) {
                Ok((imported, unused)) => return Ok((imported, left.into_iter().chain(unused).collect())),
                Err(obstacles) => obstacles,
            };
            let first = obstacles.first().cloned().unwrap_or_else(|| Obstacle::new(Place::default(), ""));
            if group.companions.is_empty() {
                let is_own = group.controller.places.contains(&first.place);
                return Err(if is_own { first } else { Obstacle::within(group.controller, None, first.reason) });
            }
            let mut blamed = HashMap::default();
            for obstacle in obstacles {
                let culprit =
                    self.originals.holding(obstacle.place).filter(|culprit| !culprit.is_same(group.controller));
                if let Some(culprit) = culprit {
                    blamed.entry(culprit.places.start).or_insert(obstacle);
                }
            }
            if blamed.is_empty() || attempts + 1 >= MOST_ATTEMPTS {
                left.extend(
                    group.companions.drain(..).map(|companion| Obstacle::within(companion, None, &first.reason)),
                );
            }
            group
                .companions
                .retain(|companion| blamed.remove(&companion.places.start).map(|why| left.push(why)).is_none());
        }
    }

    fn attempt(&self, group: &Group<'a>, name: &SmolStr) -> Result<(Imported<'a>, Vec<Obstacle>), Vec<Obstacle>> {
        let Draft { mut workload, covered, unused } = draft(group, name, &self.originals.notes);
        let objects: Vec<_> = covered.iter().map(|original| &original.object).collect();
        let mut expansion = self.expand(&workload, &covered)?;
        if add_patches(&mut workload, &expansion.2, &covered)? {
            expansion = self.expand(&workload, &covered)?;
            prove(&expansion.2, &objects)?;
        }
        let (comments, text, objects) = expansion;
        setters::check(&workload, &comments, &covered, self.originals, &self.prover)?;
        Ok((Imported { workload, comments, text, covered, objects }, unused))
    }

    fn expand(&self, workload: &Node, covered: &[&Original<'_>]) -> Result<(Notes, String, Vec<Built>), Vec<Obstacle>> {
        let mut in_order = covered.to_vec();
        in_order.sort_by_key(|original| original.places.start);
        let comments =
            comments::place(workload, in_order.iter().flat_map(|original| self.originals.notes_of(original)));
        let text =
            write(workload, comments.clone()).map_err(|error| vec![Obstacle::new(workload.place, error.message)])?;
        let objects = self.prover.expand(&text, workload)?;
        Ok((comments, text, objects))
    }
}

/// Adds a patch for each object that differs. Returns false if none does, which is the proof.
fn add_patches(workload: &mut Node, built: &[Built], covered: &[&Original<'_>]) -> Result<bool, Vec<Obstacle>> {
    let objects: Vec<_> = covered.iter().map(|original| &original.object).collect();
    let mut kinds = HashSet::default();
    let repeated: HashSet<_> = built.iter().map(|built| built.kind).filter(|kind| !kinds.insert(*kind)).collect();
    let (mut patches, mut obstacles) = (Vec::new(), Vec::new());
    for pair in mismatches(built, &objects)? {
        let kind = pair.built.kind;
        if let Some(namespace) = pair.original.at(&["metadata", "namespace"]).filter(|_| !kind.is_namespaced()) {
            let reason = "it is cluster-wide and has a `namespace`, which the server ignores; remove that to import it";
            obstacles.push(Obstacle::new(namespace.place, reason));
            continue;
        }
        let change = patch::between(kind, &pair.given, &pair.wanted, pair.original);
        let Some(change) = change.filter(|change| !patch::removes(change) && change.get("apiVersion").is_none()) else {
            obstacles.push(pair.obstacle());
            continue;
        };
        if kind.pod_template_path().is_none() && count_lines(&change) * 3 > count_lines(pair.original) * 2 {
            let Obstacle { place, reason } = pair.obstacle();
            obstacles.push(Obstacle::new(place, format!("{reason}, and a patch would repeat most of the object")));
        }
        let target = if repeated.contains(&kind) {
            format_smolstr!("{}/{}", kind.name(), pair.built.given_name)
        } else {
            kind.name().into()
        };
        patches.push((target, change));
    }
    if !obstacles.is_empty() {
        return Err(obstacles);
    }
    let is_needed = !patches.is_empty();
    if is_needed && let Some(spec) = workload.get_mut("spec") {
        spec.set("patches", Node::new(Place::default(), Value::Map(patches)));
    }
    Ok(is_needed)
}
