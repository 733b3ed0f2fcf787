//! The result of a comparison, which the formats only print. It holds no hidden value.

use foldhash::HashMap;
use serde_json::Value;
use smol_str::SmolStr;

use super::sentence::{Sentence, theirs};
use crate::finding::wording::{counted, printable, shortened};
use crate::package::Identity;

/// The worst comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    Refused,
    DataLoss,
    Restart,
    NotApplied,
    Access,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Action {
    Delete,
    Update,
    Create,
}

#[derive(Default)]
pub(crate) struct Report {
    /// By unit, and in each the worst first.
    pub objects: Vec<Difference>,
    pub(super) unchanged: usize,
    pub unbuilt: Vec<Unbuilt>,
}

/// A unit that only kustomize can build.
pub(crate) struct Unbuilt {
    pub(super) name: String,
    pub has_changed: bool,
}

pub(crate) struct Difference {
    pub(super) unit: String,
    pub(super) api_version: SmolStr,
    pub(super) identity: Identity,
    pub(super) action: Action,
    pub(super) notes: Vec<Note>,
    pub(super) changes: Vec<FieldChange>,
}

/// An effect with its reason. Some things are worth a word and are none of the effects.
pub(super) struct Note {
    pub effect: Option<Effect>,
    /// Empty if the effect says it all.
    pub text: Sentence,
}

pub(super) struct FieldChange {
    /// From the object's root.
    pub path: String,
    /// The same without what goes without saying.
    pub label: String,
    pub old: Value,
    pub new: Value,
    /// What is said in place of the values.
    pub summary: Option<&'static str>,
    /// For text of several lines, each with its sign.
    pub lines: Vec<String>,
    /// `FILE:LINE`
    pub site: Option<String>,
    /// Set if so many objects of the unit have this very change that it is shown once.
    pub is_shared: bool,
}

/// A change is shown once from this many objects on.
const FEWEST_SHARING: usize = 3;
const LONGEST_VALUE: usize = 100;

impl Effect {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Refused => "refused",
            Self::DataLoss => "data-loss",
            Self::Restart => "restart",
            Self::NotApplied => "not-applied",
            Self::Access => "access",
        }
    }

    pub(super) fn because(self, text: impl Into<String>) -> Note {
        Note { effect: Some(self), text: Sentence(text.into()) }
    }
}

impl Unbuilt {
    pub(crate) fn sentence(&self) -> Sentence {
        let state = if self.has_changed {
            "has changed, and only kustomize can build it"
        } else {
            "is unchanged; only kustomize can build it"
        };
        Sentence(format!(
            "{} {state}, so compare it with {}",
            theirs(&self.name),
            theirs(&format!("--run 'kustomize build {}'", self.name))
        ))
    }
}

impl Difference {
    /// Each once, the worst first.
    pub(crate) fn effects(&self) -> impl Iterator<Item = Effect> {
        self.notes.iter().filter_map(|note| note.effect).collect::<std::collections::BTreeSet<_>>().into_iter()
    }

    pub(super) fn effect_names(&self) -> String {
        self.effects().map(Effect::name).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn name(&self) -> String {
        printable(&self.identity.to_string()).into_owned()
    }

    pub(super) fn sign(&self) -> char {
        match self.action {
            _ if self.effects().next() == Some(Effect::Refused) => '!',
            Action::Delete => '-',
            Action::Update => '~',
            Action::Create => '+',
        }
    }

    pub(super) fn own_changes(&self) -> impl Iterator<Item = &FieldChange> + Clone {
        self.changes.iter().filter(|change| !change.is_shared)
    }

    /// False if the shared changes say all that there is to say.
    pub(super) fn needs_a_line(&self) -> bool {
        self.action != Action::Update || !self.notes.is_empty() || self.own_changes().next().is_some()
    }
}

impl FieldChange {
    /// `image shop:1.4.1 -> shop:1.4.2`
    pub(super) fn line(&self) -> String {
        let shown = |value: &Value| {
            let text = value.as_str().filter(|text| !text.is_empty()).map_or_else(|| value.to_string(), str::to_owned);
            if text.chars().count() > LONGEST_VALUE {
                text.chars().take(LONGEST_VALUE).chain("...".chars()).collect()
            } else {
                text
            }
        };
        // The start of a map says less than its label does.
        let is_too_long = |value: &Value| value.is_object() && value.to_string().len() > LONGEST_VALUE;
        let what = match (self.summary, &self.old, &self.new) {
            (Some(summary), ..) => summary.to_owned(),
            (_, Value::Null, new) if is_too_long(new) => "added".to_owned(),
            (_, old, Value::Null) if is_too_long(old) => "removed".to_owned(),
            (_, Value::Null, new) => format!("added: {}", shown(new)),
            (_, old, Value::Null) => format!("removed, was {}", shown(old)),
            (_, old, new) => format!("{} -> {}", shown(old), shown(new)),
        };
        printable(&format!("{} {what}", shortened(&self.label))).into_owned()
    }

    fn key(&self) -> Option<String> {
        self.summary.is_none().then(|| format!("{} {} {}", self.label, self.old, self.new))
    }
}

/// Marks the changes that many of a unit's objects share.
pub(super) fn mark_shared(objects: &mut [Difference]) {
    let mut counts = HashMap::<_, usize>::default();
    objects
        .iter()
        .flat_map(|object| &object.changes)
        .filter_map(FieldChange::key)
        .for_each(|key| *counts.entry(key).or_default() += 1);
    for change in objects.iter_mut().flat_map(|object| &mut object.changes) {
        change.is_shared = change.key().is_some_and(|key| counts.get(&key) >= Some(&FEWEST_SHARING));
    }
}

/// Each shared change of a unit's objects, with the number of those that have it.
pub(super) fn shared(objects: &[Difference]) -> Vec<(&FieldChange, usize)> {
    let (mut positions, mut found) = (HashMap::default(), Vec::<(&FieldChange, usize)>::new());
    for change in objects.iter().flat_map(|object| &object.changes).filter(|change| change.is_shared) {
        let position = *positions.entry(change.key()).or_insert(found.len());
        match found.get_mut(position) {
            Some((_, count)) => *count += 1,
            None => found.push((change, 1)),
        }
    }
    found
}

impl Report {
    pub(super) fn units(&self) -> impl Iterator<Item = (&str, &[Difference])> {
        self.objects
            .chunk_by(|one, other| one.unit == other.unit)
            .filter_map(|objects| Some((objects.first()?.unit.as_str(), objects)))
    }

    /// `1 to create, 3 to change, 1 to delete; 1 refused, 1 restart. 41 unchanged.`
    pub(super) fn summary(&self) -> String {
        if self.objects.is_empty() {
            let scope = if self.unbuilt.iter().any(|unit| unit.has_changed) { " in what was compared" } else { "" };
            return format!("No changes{scope}. {} unchanged.", self.unchanged);
        }
        let [create, change, delete] = [Action::Create, Action::Update, Action::Delete]
            .map(|action| self.objects.iter().filter(|it| it.action == action).count());
        let effects = [Effect::Refused, Effect::DataLoss, Effect::Restart, Effect::NotApplied, Effect::Access]
            .into_iter()
            .filter_map(|effect| {
                let count = self.objects.iter().filter(|object| object.effects().any(|it| it == effect)).count();
                let verb = if count == 1 { "s" } else { "" };
                (count > 0).then(|| match effect {
                    Effect::Refused => format!("{count} refused"),
                    Effect::DataLoss => format!("{count} lose{verb} data"),
                    Effect::Restart => counted(count, "restart"),
                    Effect::NotApplied => format!("{count} not applied"),
                    Effect::Access => format!("{count} open{verb} access"),
                })
            });
        let effects = effects.collect::<Vec<_>>().join(", ");
        let separator = if effects.is_empty() { "" } else { "; " };
        format!(
            "{create} to create, {change} to change, {delete} to delete{separator}{effects}. {} unchanged.",
            self.unchanged
        )
    }
}
