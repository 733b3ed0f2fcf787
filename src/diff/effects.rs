//! What the cluster does with one object's change: refuses it, loses data, or replaces pods.

use foldhash::HashSet;

use super::pairing::identity;
use super::report::{Effect, Note};
use super::sentence::{Sentence, theirs};
use crate::kube::compare::{Change, pod_path, type_of};
use crate::kube::update::{Obstacle, Outcome, Update, keeps_its_account};
use crate::package::Identity;
use crate::yaml::{Node, Scalar};

/// The marks by which Helm, Argo CD, Flux, kpt and Config Sync spare an object.
const KEPT: [(&str, &str); 5] = [
    ("helm.sh/resource-policy", "keep"),
    ("argocd.argoproj.io/sync-options", "Prune=false"),
    ("kustomize.toolkit.fluxcd.io/prune", "disabled"),
    ("cli-utils.sigs.k8s.io/on-remove", "keep"),
    ("client.lifecycle.config.k8s.io/deletion", "detach"),
];

/// What one object's effects depend on in the rest of its unit.
#[derive(Default)]
pub(super) struct Surroundings<'a> {
    /// The claims that NEW brings with nothing in them, by namespace and name.
    pub empty_claims: HashSet<(smol_str::SmolStr, smol_str::SmolStr)>,

    /// By kind and name.
    pub autoscaled: HashSet<(Option<&'a str>, Option<&'a str>)>,
}

/// Argo's Rollout has its template where a Deployment does.
pub(super) fn template_path(object: &Node) -> Option<&'static [&'static str]> {
    pod_path(object).or((type_of(object) == ("argoproj.io", "Rollout")).then_some(&["spec", "template"]))
}

pub(super) fn pod_of(object: &Node) -> Option<&Node> {
    object.at(template_path(object)?)?.get("spec")
}

fn claim_templates(object: &Node) -> impl Iterator<Item = &str> {
    let templates = object.get("spec").map_or(&[][..], |spec| spec.list("volumeClaimTemplates"));
    templates.iter().filter_map(|claim| claim.get("metadata")?.text("name"))
}

pub(super) fn of_deletion(old: &Node) -> Option<Note> {
    let has = |map, (key, value): (&str, &str)| {
        old.at(&["metadata", map, key]).and_then(Node::as_str).is_some_and(|text| text.contains(value))
    };
    if KEPT.into_iter().any(|mark| has("annotations", mark) || has("labels", mark)) {
        return Some(Note { effect: None, text: Sentence("marked to be kept, so it stays in the cluster".to_owned()) });
    }
    Some(Effect::DataLoss.because(match type_of(old) {
        ("", "PersistentVolumeClaim" | "PersistentVolume") => "deleted if you prune".to_owned(),
        ("", "Namespace") => "deleted if you prune, with all that is in it".to_owned(),
        ("apiextensions.k8s.io", "CustomResourceDefinition") => {
            "deleted if you prune, with all objects of its kind".to_owned()
        }
        ("apps", "StatefulSet") => {
            let claim = format!("{}-{}-0", claim_templates(old).next()?, identity(old).name);
            format!("no pod mounts claims such as {} any more; under another name its pods start empty", theirs(&claim))
        }
        _ => return None,
    }))
}

pub(super) fn of_update(update: Update<'_>, changes: &[Change<'_>], around: &Surroundings<'_>) -> Vec<Note> {
    let (old, new) = (update.old.written, update.new.written);
    let Identity { kind, name, namespace, .. } = identity(new);
    if identity(old).name != name {
        let note = Note { effect: None, text: Sentence("replaces the old one".to_owned()) };
        return vec![if kind == "Job" {
            Effect::Restart.because("replaces the old one, and runs again")
        } else {
            note
        }];
    }
    let scale = update.scale_obstacle().filter(|_| around.autoscaled.contains(&(Some(&kind), Some(&name))));
    let obstacles = update.obstacles();
    let is_refused = obstacles.iter().any(|obstacle| obstacle.outcome == Outcome::Refused);
    let mut notes: Vec<_> = obstacles.into_iter().chain(scale).map(note_of).collect();

    let kept: HashSet<_> = claim_templates(new).collect();
    if let Some(template) = claim_templates(old).find(|template| !kept.contains(template)) {
        notes.push(Effect::DataLoss.because(format!("its pods leave the claims of {} behind", theirs(template))));
    }
    notes.extend(moved_claim(old, new, |claim| around.empty_claims.contains(&(namespace.clone(), claim.into()))));
    notes.extend(restart(update, changes).filter(|_| !is_refused));
    notes
}

fn note_of(Obstacle { outcome, what_happens, cure, .. }: Obstacle) -> Note {
    let effect = match outcome {
        Outcome::Refused | Outcome::RefusedServerSide => Some(Effect::Refused),
        Outcome::Ignored => Some(Effect::NotApplied),
        Outcome::Harmful => None,
    };
    Note { effect, text: Sentence(format!("{what_happens}; {cure}")) }
}

/// A volume that had a claim, and now starts with nothing.
fn moved_claim(old: &Node, new: &Node, is_empty: impl Fn(&str) -> bool) -> Option<Note> {
    fn claim(volume: &Node) -> Option<&str> {
        volume.get("persistentVolumeClaim")?.text("claimName")
    }
    let [old, new] = [pod_of(old)?, pod_of(new)?].map(|pod| pod.list("volumes"));
    let mounted: HashSet<_> = new.iter().filter_map(claim).collect();
    let (volume, left) =
        old.iter().find_map(|volume| Some((volume, claim(volume).filter(|it| !mounted.contains(it))?)))?;
    let successor = new.iter().find(|it| {
        (it.text("name") == volume.text("name") && it.get("emptyDir").is_some()) || claim(it).is_some_and(&is_empty)
    })?;
    let target = claim(successor).map_or("an `emptyDir`".to_owned(), |name| format!("the new claim {}", theirs(name)));
    Some(
        Effect::DataLoss.because(format!("its pods move from the claim {} to {target}, and start empty", theirs(left))),
    )
}

fn restart(update: Update<'_>, changes: &[Change<'_>]) -> Option<Note> {
    let (old, new) = (update.old.written, update.new.written);
    let path = template_path(new)?;
    let kind = type_of(new).1;
    let keeps_account = keeps_its_account(update);
    changes.iter().find(|change| match change.keys().strip_prefix(path) {
        Some(["spec", "serviceAccountName" | "serviceAccount"]) => !keeps_account,
        Some(keys) if kind == "Pod" => keys.last() == Some(&"image"),
        keys => keys.is_some(),
    })?;
    let setting = |root: &'_ Node, keys: &[&str]| root.get("spec")?.at(keys)?.as_str().map(str::to_owned);
    let replicas = [old, new].map(|root| root.at(&["spec", "replicas"]).and_then(Node::scalar));
    let strategy = setting(new, &["strategy", "type"]).or(setting(new, &["updateStrategy", "type"]));
    Some(match (kind, strategy.as_deref()) {
        ("CronJob" | "Job", _) => return None,
        _ if replicas.contains(&Some(Scalar::Int(0))) => return None,
        (_, Some("OnDelete")) => {
            Effect::NotApplied.because("under `OnDelete` its pods keep the old template until you delete them")
        }
        ("ReplicaSet" | "ReplicationController", _) => {
            Effect::NotApplied.because("its pods keep the old template until you delete them")
        }
        _ if new.at(&["spec", "paused"]).and_then(Node::scalar) == Some(Scalar::Bool(true)) => {
            Effect::NotApplied.because("it is paused, so its pods keep the old template")
        }
        (_, Some("Recreate")) => Effect::Restart.because("all its pods stop first"),
        ("StatefulSet", _) if matches!(replicas[1], None | Some(Scalar::Int(1))) => {
            Effect::Restart.because("its only pod stops first")
        }
        _ => Effect::Restart.because(""),
    })
}
