//! Says an edit in the Workload's own fields.

use foldhash::{HashMap, HashSet};

use super::comments::Written;
use super::proof::Field;
use super::tree::{assign, directive, field_at, find, home, home_of_files, is_in_a_clone, path};
use crate::plan::change::{Change, Shape};
use crate::plan::edits::Edit;
use crate::yaml::{Node, Place, Step, Tree, Value};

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
        let others = self.edit.by_hand.iter().filter(|change| !covered.contains(&change.steps));
        proposals.extend(others.filter_map(|change| self.at_origin(change)));
        proposals.extend(self.edit.by_hand.array_windows().filter_map(|[old, new]| self.renamed(old, new)));
        proposals
    }

    fn stored(&self) -> &'a Node {
        &self.edit.versions.stored.tree.root
    }

    fn of_controller(&self, home: &[Step]) -> Vec<Proposal> {
        let Some(template) = self.edit.versions.built.kind.pod_template_path() else { return Vec::new() };
        let mut container: Vec<_> =
            template.iter().map(|key| Step::Key((*key).into())).chain(path(["spec", "containers"])).collect();
        let [built, stored] = [&self.edit.versions.built.object, self.stored()]
            .map(|root| find(root, &container).map_or(&[][..], Node::items));
        let main = built.first().and_then(|main| main.text("name"));
        container.push(Step::Index(stored.iter().position(|it| it.text("name") == main).unwrap_or(stored.len())));

        let proposals = ["replicas", "image", "env", "resources"].into_iter().filter_map(|field| {
            let in_object =
                [if field == "replicas" { path(["spec"]) } else { container.clone() }, path([field])].concat();
            let changes: Vec<_> = self
                .edit
                .by_hand
                .iter()
                .filter(|change| change.steps.starts_with(&in_object) && !self.is_overlaid(change))
                .collect();
            changes.first()?;
            let (in_workload, stored) = ([home, &path([field])].concat(), find(self.stored(), &in_object));
            let own = find(&self.tree.root, &in_workload);
            let default = if home.len() > 1 { self.tree.root.at(&["spec", field]) } else { None };
            let value = match (field, stored) {
                ("env", _) => env(own, default, stored.map_or(&[], Node::items), &changes, in_object.len()),
                // A copy of a default would no longer follow its setters.
                ("resources", _) if own.is_none() && default.is_some_and(|it| self.text.is_set_within(it)) => {
                    return None;
                }
                (_, None) => default.map(|default| directive("delete", default.place)),
                (_, Some(stored)) => {
                    let mut value = own.or(default).unwrap_or(stored).clone();
                    for change in &changes {
                        assign(&mut value, change.steps.get(in_object.len()..)?, change.written);
                    }
                    Some(value)
                }
            };
            let covers = changes.iter().map(|change| (self.index, change.steps.clone())).collect();
            Some(Proposal { path: in_workload, value, covers })
        });
        proposals.collect()
    }

    /// An entry whose merge key was edited shows as one removed and one added. In an overlay it would cut the
    /// Workload's own fields off from the object.
    fn renamed(&self, old: &Change<'_>, new: &Change<'_>) -> Option<Proposal> {
        let (built, written) = old.built.zip(new.written).filter(|_| old.steps == new.steps)?;
        let is_a_map =
            |place| self.tree.places.find(&self.tree.root, place).is_some_and(|node| node.scalar().is_none());
        let (path, value) = match old.keys().as_slice() {
            [.., "containers"] if old.steps.last() == Some(&Step::Index(0)) => {
                let home = home(&self.tree.root, self.edit.versions.built)?;
                ([home, path(["containerName"])].concat(), written.get("name")?)
            }
            ["spec", "ports"] if is_a_map(built.place) || !is_in_a_clone(&self.tree.root) => {
                (self.tree.places.steps(built.place).collect(), written)
            }
            _ => return None,
        };
        Some(Proposal { path, value: Some(value.clone()), covers: vec![(self.index, old.steps.clone())] })
    }

    fn is_overlaid(&self, change: &Change<'_>) -> bool {
        let field = change
            .built
            .filter(|built| built.entries().is_empty() || change.stored.is_none())
            .and_then(|built| field_at(self.tree, built.place));
        change.shape == Shape::Order || matches!(field.as_deref(), Some("podTemplate" | "patches"))
    }

    fn at_origin(&self, change: &Change<'_>) -> Option<Proposal> {
        let (built, written) = change.built.zip(change.written)?;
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
        let covers = vec![(self.index, change.steps.clone())];
        (is_alike && !is_default && steps.starts_with(&path(["spec"]))).then(|| Proposal {
            path: steps,
            value: Some(written.clone()),
            covers,
        })
    }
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
        .filter_map(|change| match change.steps.get(depth..)? {
            [_] => change.stored.or(change.built)?.text("name"),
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
