//! The mutators of one Kptfile, and what they do to a Workload's objects.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::entry::{Action, Entry};
use super::function::{Edit, Function};
use super::renaming::Renames;
use super::selection::Candidate;
use super::set_namespace::OwnSubjects;
use crate::kube::Kind;
use crate::package::{Built, FUNCTION_NAME, Package, Resource, Source, mutators};
use crate::yaml::Node;

pub(super) struct Pipeline<'a> {
    pub kptfile: Resource<'a>,
    /// The entry of this function's last run.
    pub ours: Option<Entry<'a>>,
    pub before: Entries<'a>,
    /// All of them, if it is not known where this function runs.
    pub after: Entries<'a>,
    pub functions: HashSet<Function>,
    /// Those of `before`.
    pub renames: Renames<'a>,
    /// Whether this very run is one of its entries, and a `mode: seal` for all items follows the last other function.
    pub is_closed: bool,
}

/// Other functions' entries, sorted once by what is asked of them for each object.
#[derive(Default)]
pub(super) struct Entries<'a> {
    pub followed: Vec<Entry<'a>>,
    pub opaque: Vec<Entry<'a>>,
    pub setters: Vec<Entry<'a>>,
    /// Only before this function: after it, renaming is opaque.
    pub renames: Vec<Entry<'a>>,
}

impl<'a> Entries<'a> {
    fn all(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.opaque.iter().chain(&self.followed).chain(&self.setters).chain(&self.renames)
    }

    fn push(&mut self, entry: Entry<'a>) {
        match entry.action {
            Action::Followed(_) => self.followed.push(entry),
            Action::ApplySetters(_) => self.setters.push(entry),
            _ if entry.is_opaque() => self.opaque.push(entry),
            _ => {}
        }
    }
}

impl<'a> Pipeline<'a> {
    /// `is_running` says that this very run is one of the pipeline's functions, and `has_run` that an earlier one was.
    pub(super) fn read(
        kptfile: Resource<'a>,
        directory: &str,
        package: &Package<'a>,
        is_running: bool,
        has_run: bool,
    ) -> Self {
        let entries: Vec<_> = mutators(kptfile.tree).iter().map(|node| Entry::read(node, directory, package)).collect();
        let named = entries.iter().rposition(|entry| matches!(entry.action, Action::Expand));
        let strangers: Vec<_> = entries.iter().zip(0..).filter(|(entry, _)| entry.could_be_ours()).collect();
        let position = match (named, strangers.as_slice()) {
            (None, [(_, only)]) if is_running || has_run => Some(*only),
            _ => named,
        };

        let functions = entries.iter().filter_map(Entry::function).collect();
        let mut last_entries = entries
            .iter()
            .rev()
            .take_while(|entry| matches!(entry.action, Action::Check | Action::Seal | Action::ApplySetters(_)));
        let is_closed =
            is_running && last_entries.any(|entry| matches!(entry.action, Action::Seal) && entry.selection.takes_all());
        let (before, after, renames) = Default::default();
        let mut pipeline = Self { kptfile, ours: None, before, after, functions, renames, is_closed };
        for (index, mut entry) in entries.into_iter().enumerate() {
            match position {
                Some(ours) if index < ours => {
                    if let Action::EnsureNameSubstring(Some(rename)) = entry.action {
                        pipeline.renames.0.push(rename);
                        pipeline.before.renames.push(entry);
                    } else {
                        pipeline.before.push(entry);
                    }
                }
                Some(ours) if index == ours => pipeline.ours = Some(entry),
                _ => {
                    let selects_unknown = !pipeline.after.opaque.is_empty() && !entry.selection.goes_by_type();
                    if position.is_some() && selects_unknown && matches!(entry.action, Action::Followed(_)) {
                        entry.action = Action::NotFollowed("it selects by what an earlier function may change".into());
                    }
                    pipeline.after.push(entry);
                }
            }
        }
        pipeline
    }

    /// The entries of all other functions.
    pub(super) fn others(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.before.all().chain(self.after.all())
    }

    pub(super) fn renames_first(&self) -> bool {
        !self.renames.0.is_empty()
    }

    /// Whether the objects are built as the entry would leave them.
    pub(super) fn foresees(&self, entry: &Entry<'_>) -> bool {
        matches!(entry.action, Action::Followed(_)) || self.before.renames.iter().any(|it| it.place == entry.place)
    }

    /// `runs_for_real` says that the functions after this one will get what it builds.
    pub(super) fn follow(
        &self,
        source: &Source<'_>,
        workload: Resource<'_>,
        objects: &mut [Built],
        runs_for_real: bool,
    ) {
        if self.before.followed.is_empty() && self.after.followed.is_empty() {
            return;
        }
        let subjects =
            OwnSubjects::find(objects, namespace([self].into_iter(), workload, &source.owner.name).as_deref());
        apply(&self.before.followed, &source.owner.name, objects);
        // One function does no more the second time. Of several, one can hand an object to an earlier one.
        let fallback = (runs_for_real && self.after.followed.len() > 1).then(|| objects.to_vec());
        apply(&self.after.followed, &source.owner.name, objects);
        for (built, fallback) in objects.iter_mut().zip(fallback.into_iter().flatten()) {
            if self.would_change_again(source, built) {
                *built = fallback;
            }
        }
        subjects.update(objects);
    }

    /// Whether the followed functions after this one still have work to do on the object.
    pub(super) fn would_change_again(&self, source: &Source<'_>, built: &Built) -> bool {
        if self.after.followed.is_empty() {
            return false;
        }
        let mut again = [built.clone()];
        apply(&self.after.followed, &source.owner.name, &mut again);
        again.iter().any(|again| !again.object.means(&built.object))
    }
}

/// Where the pipelines, one after the other, leave a Workload's account. Nothing unless they move it.
pub(super) fn namespace<'p, 'a: 'p>(
    pipelines: impl Iterator<Item = &'p Pipeline<'a>>,
    workload: Resource<'_>,
    owner: &str,
) -> Option<SmolStr> {
    let mut movers = pipelines.filter(|pipeline| pipeline.functions.contains(&Function::Namespace)).peekable();
    movers.peek()?;
    let mut account = [outline_of_account(workload)];
    for entries in movers.flat_map(|pipeline| [&pipeline.before, &pipeline.after]) {
        apply(&entries.followed, owner, &mut account);
    }
    let [account] = account;
    let namespace = account.object.namespace();
    (namespace != workload.namespace()).then(|| namespace.into())
}

pub(super) fn apply(entries: &[Entry<'_>], owner: &str, objects: &mut [Built]) {
    for entry in entries {
        let Action::Followed(edit) = &entry.action else { continue };
        let is_selected: Vec<_> =
            objects.iter().map(|built| entry.edit_for(Candidate::built(owner, built)).is_some()).collect();
        if let Edit::Labels(labels) = edit {
            labels.retarget_monitors(objects, &is_selected);
        }
        for (built, _) in objects.iter_mut().zip(is_selected).filter(|(_, is_selected)| *is_selected) {
            edit.apply(&mut built.object);
        }
    }
}

/// What selectors can see of the account. Its namespace is needed before it is built, for cluster-wide names.
fn outline_of_account(workload: Resource<'_>) -> Built {
    let (workload, subject, namespace) = (&workload.tree.root, &workload.item.subject, workload.namespace());
    let (place, account) = (workload.place, workload.at(&["spec", "serviceAccount"]));
    let text = |text: &str| Some(Node::string(place, text));
    let name = account.and_then(|account| account.as_str().or(account.text("name"))).unwrap_or(&subject.name);
    let mut labels = workload.at(&["metadata", "labels"]).cloned().unwrap_or(Node::map(place, []));
    labels.set("app.kubernetes.io/name", Node::string(place, subject.name.clone()));
    labels.set("app.kubernetes.io/instance", Node::string(place, subject.name.clone()));
    labels.set("app.kubernetes.io/managed-by", Node::string(place, FUNCTION_NAME));
    let metadata = [
        ("name", text(name)),
        ("namespace", text(namespace)),
        ("labels", Some(labels)),
        ("annotations", account.and_then(|account| account.get("annotations")).cloned()),
    ];
    let kind = Kind::ServiceAccount;
    let fields =
        [("apiVersion", text("v1")), ("kind", text(kind.name())), ("metadata", Some(Node::map(place, metadata)))];
    Built { kind, given_name: name.into(), object: Node::map(place, fields).into() }
}
