//! Says an edit in the Workload's own fields.

use foldhash::{HashMap, HashSet};

use super::comments::Written;
use super::edit::{Change, Edit};
use super::proof::Field;
use super::tree::{assign, directive, field_at, find, home, home_of_files, is_in_a_clone, path};
use crate::image::ImageRef;
use crate::kube::compare::Shape;
use crate::yaml::{Node, Place, Step, Tree, Value};

/// Where a value stands in a controller, and the Workload's own field for it.
type OwnField = (Part, &'static [&'static str], &'static [&'static str]);

#[derive(Clone, Copy)]
enum Part {
    Controller,
    PodTemplate,
    MainContainer,
}

const OWN_FIELDS: [OwnField; 18] = [
    (Part::Controller, &["spec", "replicas"], &["replicas"]),
    (Part::MainContainer, &["image"], &["image"]),
    (Part::MainContainer, &["imagePullPolicy"], &["imagePullPolicy"]),
    (Part::MainContainer, &["command"], &["command"]),
    (Part::MainContainer, &["args"], &["args"]),
    (Part::MainContainer, &["env"], &["env"]),
    (Part::MainContainer, &["envFrom"], &["envFrom"]),
    (Part::MainContainer, &["resources"], &["resources"]),
    (Part::MainContainer, &["lifecycle"], &["lifecycle"]),
    (Part::MainContainer, &["readinessProbe"], &["probes", "readiness"]),
    (Part::MainContainer, &["livenessProbe"], &["probes", "liveness"]),
    (Part::MainContainer, &["startupProbe"], &["probes", "startup"]),
    (Part::PodTemplate, &["metadata", "annotations"], &["podAnnotations"]),
    (Part::PodTemplate, &["spec", "nodeSelector"], &["nodeSelector"]),
    (Part::PodTemplate, &["spec", "tolerations"], &["tolerations"]),
    (Part::PodTemplate, &["spec", "affinity"], &["affinity"]),
    (Part::PodTemplate, &["spec", "priorityClassName"], &["priorityClassName"]),
    (Part::PodTemplate, &["spec", "terminationGracePeriodSeconds"], &["terminationGracePeriodSeconds"]),
];

/// A new value for one field of the Workload.
pub(super) struct Proposal {
    pub path: Vec<Step>,
    /// Nothing removes the field.
    pub value: Option<Node>,
    /// The edited fields that this must give.
    pub covers: Vec<Field>,
}

pub(super) struct Proposer<'a> {
    pub tree: &'a Tree,
    pub text: Written<'a>,
    /// The object's position among the Workload's.
    pub index: usize,
    pub edit: &'a Edit<'a>,
}

impl<'a> Proposer<'a> {
    /// First the fields that nearly every edit is about, which a component can have by itself. Then any other field
    /// that an edited value was copied from.
    pub(super) fn proposals(&self) -> Vec<Proposal> {
        let mut proposals =
            home(&self.tree.root, self.edit.versions.built).map(|home| self.of_controller(&home)).unwrap_or_default();
        let covered: HashSet<_> = proposals.iter().flat_map(|it| &it.covers).map(|(_, steps)| steps.clone()).collect();
        let others = self.edit.by_hand.iter().filter(|change| !covered.contains(&change.path));
        proposals.extend(others.filter_map(|change| self.at_origin(change)));
        proposals.extend(self.edit.by_hand.array_windows().filter_map(|[old, new]| self.renamed(old, new)));
        proposals
    }

    fn stored(&self) -> &'a Node {
        &self.edit.versions.stored.tree.root
    }

    fn of_controller(&self, home: &[Step]) -> Vec<Proposal> {
        let Some(template) = self.edit.versions.built.kind.pod_template_path() else { return Vec::new() };
        let template = steps(template);
        let mut container = [template.clone(), path(["spec", "containers"])].concat();
        let [built, stored] = [&self.edit.versions.built.object, self.stored()]
            .map(|root| find(root, &container).map_or(&[][..], Node::items));
        let name = home_text(&self.tree.root, home, "containerName").unwrap_or("main");
        let main =
            built.iter().find(|it| it.text("name") == Some(name)).or(built.first()).and_then(|main| main.text("name"));
        container.push(Step::Index(stored.iter().position(|it| it.text("name") == main).unwrap_or(stored.len())));

        let proposals = OWN_FIELDS.into_iter().filter_map(|(part, keys, field)| {
            let above = match part {
                Part::Controller => &[][..],
                Part::PodTemplate => &template,
                Part::MainContainer => &container,
            };
            let in_object = [above, &steps(keys)].concat();
            let changes: Vec<_> = self
                .edit
                .by_hand
                .iter()
                .filter(|change| change.path.starts_with(&in_object) && !self.is_overlaid(change))
                .collect();
            changes.first()?;
            let covers = changes.iter().map(|change| (self.index, change.path.clone())).collect();
            let stored = find(self.stored(), &in_object);
            let (field, value) = match field {
                ["image"]
                    if home_text(&self.tree.root, home, "imageTag").is_some()
                        && let Some(tag) = changes.iter().find_map(|it| new_tag(it)) =>
                {
                    (&["imageTag"][..], Some(tag))
                }
                ["probes", _] => (&["probes"][..], Some(self.probes(home, &container))),
                _ => (field, self.value(home, field, stored, &changes, in_object.len())?),
            };
            Some(Proposal { path: [home, &steps(field)].concat(), value, covers })
        });
        proposals.collect()
    }

    /// What a field that has the same form as in the object becomes. Nothing inside removes it.
    fn value(
        &self,
        home: &[Step],
        field: &[&str],
        stored: Option<&Node>,
        changes: &[&Change<'_>],
        depth: usize,
    ) -> Option<Option<Node>> {
        let own = find(&self.tree.root, home)?.at(field);
        let default = self.tree.root.get("spec")?.at(field).filter(|_| home.len() > 1);
        Some(match (field, stored) {
            (["env"], _) => env(own, default, stored.map_or(&[], Node::items), changes, depth),
            // A copy of a default would no longer follow its setters.
            _ if own.is_none() && default.is_some_and(|it| self.text.is_set_within(it)) => return None,
            (_, None) => default.map(|default| directive("delete", default.place)),
            (_, Some(stored)) if stored.entries().is_empty() => Some(stored.clone()),
            (_, Some(stored)) => {
                let mut value = own.cloned().unwrap_or(Node::map(stored.place, []));
                for change in changes {
                    let inside = change.path.get(depth..)?;
                    let keys = inside.get(..inside.iter().take_while(|step| matches!(step, Step::Key(_))).count())?;
                    assign(&mut value, keys, find(stored, keys));
                }
                Some(value)
            }
        })
    }

    /// Written probes replace the inherited ones and the default, so those that were not edited are written too.
    fn probes(&self, home: &[Step], container: &[Step]) -> Node {
        let written = [home, &path(["spec"])].into_iter().find_map(|spec| find(&self.tree.root, spec)?.get("probes"));
        let mut probes = written.cloned().unwrap_or(Node::map(Place::ROOT, []));
        for name in ["readiness", "liveness", "startup"] {
            let in_object = [container, &path([&format!("{name}Probe")])].concat();
            if written.is_none() || self.edit.by_hand.iter().any(|change| change.path.starts_with(&in_object)) {
                assign(&mut probes, &path([name]), find(self.stored(), &in_object));
            }
        }
        probes
    }

    /// An entry whose merge key was edited shows as one removed and one added. In an overlay it would cut the
    /// Workload's own fields off from the object.
    fn renamed(&self, old: &Change<'_>, new: &Change<'_>) -> Option<Proposal> {
        let (built, written) = old.old.zip(new.written).filter(|_| old.path == new.path)?;
        let is_a_map =
            |place| self.tree.places.find(&self.tree.root, place).is_some_and(|node| node.scalar().is_none());
        let (path, value) = match old.keys().as_slice() {
            [.., "containers"] if old.path.last() == Some(&Step::Index(0)) => {
                let home = home(&self.tree.root, self.edit.versions.built)?;
                ([home, path(["containerName"])].concat(), written.get("name")?)
            }
            ["spec", "ports"] if is_a_map(built.place) || !is_in_a_clone(&self.tree.root) => {
                (self.tree.places.steps(built.place).collect(), written)
            }
            _ => return None,
        };
        Some(Proposal { path, value: Some(value.clone()), covers: vec![(self.index, old.path.clone())] })
    }

    fn is_overlaid(&self, change: &Change<'_>) -> bool {
        let field = change
            .old
            .filter(|built| built.entries().is_empty() || change.new.is_none())
            .and_then(|built| field_at(self.tree, built.place));
        change.shape == Shape::Order || matches!(field.as_deref(), Some("podTemplate" | "patches"))
    }

    fn at_origin(&self, change: &Change<'_>) -> Option<Proposal> {
        let (built, written) = change.old.zip(change.written)?;
        let origin = self.tree.places.find(&self.tree.root, built.place)?;
        let mut steps: Vec<_> = self.tree.places.steps(built.place).collect();
        // Components merge `files` by path, so one can have its own text for a shared file.
        if steps.starts_with(&path(["spec", "files"]))
            && let Some(home) = home_of_files(&self.tree.root, self.edit.versions.built)
        {
            steps.splice(..1, home);
        }
        let is_default = self.tree.root.at(&["spec", "components"]).is_some()
            && !["components", "serviceAccount", "patches"]
                .iter()
                .any(|field| steps.starts_with(&path(["spec", field])));
        let is_alike = match (&origin.value, &written.value) {
            (Value::List(_), Value::List(_)) => change.shape != Shape::Order,
            _ => origin.scalar().is_some() && written.scalar().is_some(),
        };
        let covers = vec![(self.index, change.path.clone())];
        (is_alike && !is_default && steps.starts_with(&path(["spec"]))).then(|| Proposal {
            path: steps,
            value: Some(written.clone()),
            covers,
        })
    }
}

fn steps(keys: &[&str]) -> Vec<Step> {
    keys.iter().map(|key| Step::Key((*key).into())).collect()
}

/// A component's text, or else the one that it inherits.
fn home_text<'w>(workload: &'w Node, home: &[Step], field: &str) -> Option<&'w str> {
    find(workload, home)?.text(field).or_else(|| workload.get("spec")?.text(field))
}

/// The image's new tag, if only that was edited.
fn new_tag(change: &Change<'_>) -> Option<Node> {
    let (old, new) = (change.old?, change.new?.as_str()?);
    let tag = new.strip_prefix(ImageRef::split(old.as_str()?).repository())?.strip_prefix([':', '@'])?;
    Some(Node::string(old.place, tag))
}

/// `own` with the edited variables. `depth` is the position of a variable's index among the steps of a change.
fn env(
    own: Option<&Node>,
    default: Option<&Node>,
    stored: &[Node],
    changes: &[&Change<'_>],
    depth: usize,
) -> Option<Node> {
    let place = own.map_or(Place::default(), |own| own.place);
    let is_list = matches!(own, Some(Node { value: Value::List(_), .. }));
    let edited: HashSet<_> = changes
        .iter()
        .filter_map(|change| match change.path.get(depth..)? {
            [_] => change.new.or(change.old)?.text("name"),
            [Step::Index(index), ..] => stored.get(*index)?.text("name"),
            _ => None,
        })
        .collect();
    let spelt = |entry: &Node| match (is_list, entry.get("valueFrom").or(entry.get("value"))) {
        (true, _) => entry.clone(),
        (false, value) => value.cloned().unwrap_or(Node::string(place, "")),
    };

    // A new variable goes after the one that it follows in the object, or first if that one is a default.
    let had: HashSet<_> = variables(own).map(|(name, _)| name).collect();
    let (mut wanted, mut added, mut last) = (HashMap::default(), HashMap::<_, Vec<_>>::default(), None);
    for (name, entry) in stored.iter().filter_map(|entry| Some((entry.text("name")?, entry))) {
        wanted.insert(name, entry);
        if had.contains(name) {
            last = Some(name);
        } else if edited.contains(name) {
            added.entry(last).or_default().push((name, spelt(entry)));
        }
    }
    let mut entries = added.remove(&None).unwrap_or_default();
    for (name, value) in variables(own) {
        entries.extend(if edited.contains(name) {
            wanted.get(name).map(|entry| (name, spelt(entry)))
        } else {
            Some((name, value.clone()))
        });
        entries.extend(added.remove(&Some(name)).unwrap_or_default());
    }
    if is_list {
        return (!entries.is_empty())
            .then(|| Node::new(place, Value::List(entries.into_iter().map(|(_, entry)| entry).collect())));
    }
    let dropped = variables(default).filter(|(name, _)| edited.contains(name) && !wanted.contains_key(name));
    entries.extend(dropped.map(|(name, _)| (name, directive("delete", place))));
    (!entries.is_empty())
        .then(|| Node::new(place, Value::Map(entries.into_iter().map(|(name, value)| (name.into(), value)).collect())))
}

/// By name, in either form.
fn variables(env: Option<&Node>) -> impl Iterator<Item = (&str, &Node)> {
    let listed = env.into_iter().flat_map(Node::items).filter_map(|entry| Some((entry.text("name")?, entry)));
    env.into_iter().flat_map(Node::entries).map(|(name, value)| (name.as_str(), value)).chain(listed)
}
