//! Expands a Workload from the text that was written for it, and compares the result with the originals.

use foldhash::HashMap;

use super::obstacle::Obstacle;
use crate::expand::{Resolver, Surroundings};
use crate::finding::wording::quoted;
use crate::finding::{Finding, Rule, Severity};
use crate::kube::compare::{Change, Normal, Pair, changes, pair};
use crate::layers::Layers;
use crate::package::{Built, Host, Object, Package, Reader, Resource, annotation};
use crate::settings::Settings;
use crate::yaml::limits;
use crate::yaml::{Node, Place, Places, Scalar};

/// Why a Workload gives no objects.
pub(super) enum Refusal {
    Faults(Vec<Obstacle>),
    /// The places of patches that override a field, which would mislead whoever edits that field.
    Overrides(Vec<Place>),
}

/// `text` spells `draft`, whose places say which original each error is about.
pub(super) fn expand(text: &str, draft: &Node, settings: &Settings) -> Result<Vec<Built>, Refusal> {
    let unreadable = |cause: &str| {
        Refusal::Faults(vec![Obstacle::new(draft.place, format!("its Workload could not be read back: {cause}"))])
    };
    let mut reader = Reader::default();
    let documents = reader.documents(text, false).map_err(|error| unreadable(&error.message))?;
    let [document] = documents.as_slice() else { return Err(unreadable("it is not one document")) };
    let workload = document.item.workload().ok_or_else(|| unreadable("it is no Workload"))?;

    let mut findings = reader.findings;
    let surroundings =
        Surroundings { under_kustomize: false, namespace: None, namespace_of_peer: &|_| None, follow: &|_| {} };
    let alone = Package::new(&[], &[]);
    let expanded = Resolver::new(&alone, settings, &Layers::default()).expand(workload, &surroundings, limits::REPEATS);
    let objects = expanded.objects.unwrap_or_default();
    findings.extend(expanded.findings);
    let (overrides, mut faults): (Vec<_>, Vec<_>) =
        findings.into_iter().partition(|finding| finding.rule == Rule::PATCH_OVERRIDE);
    faults.retain(|finding| settings.severity(finding) == Severity::Error);
    if faults.is_empty() && overrides.is_empty() {
        return Ok(objects);
    }
    let mut origins = HashMap::default();
    trace(&workload.tree.root, &workload.tree.places, draft, draft.place, &mut origins);
    let origin = |finding: &Finding| origins.get(&finding.span.start()).copied().unwrap_or_default();
    if faults.is_empty() {
        return Err(Refusal::Overrides(overrides.iter().map(origin).collect()));
    }
    let reason = |fault: &Finding| format!("a Workload would refuse it ({}): {}", fault.rule.id(), fault.message);
    Err(Refusal::Faults(faults.iter().map(|fault| Obstacle::new(origin(fault), reason(fault))).collect()))
}

/// The objects of each Workload of a text, with the layers of that text. Nothing for one that has an error.
pub(super) fn expand_together(text: &str, settings: &Settings) -> Vec<Option<Vec<Built>>> {
    let items: Vec<_> =
        Reader::default().documents(text, false).into_iter().flatten().map(|document| document.item).collect();
    let (texts, mut faults) = ([text], Vec::new());
    let package = Package::new(&texts, &items);
    let layers = Layers::read(&package, &[], Host::Render, false, &mut faults);
    let resolver = Resolver::new(&package, settings, &layers);
    let expand = |workload: Resource<'_>| {
        let surroundings =
            Surroundings { under_kustomize: false, namespace: None, namespace_of_peer: &|_| None, follow: &|_| {} };
        let mut findings = faults.clone();
        let merged = layers.merge(workload, None, &mut findings);
        let expanded = resolver.expand(
            Resource { tree: merged.as_ref().unwrap_or(workload.tree), ..workload },
            &surroundings,
            limits::REPEATS,
        );
        expanded.objects.filter(|_| !findings.iter().chain(&expanded.findings).any(Finding::is_error))
    };
    items.iter().filter_map(|item| item.workload()).map(expand).collect()
}

/// Maps each offset of the text to the nearest node that was copied from an original.
fn trace(read: &Node, places: &Places, draft: &Node, above: Place, origins: &mut HashMap<usize, Place>) {
    let origin = if draft.place == Place::default() { above } else { draft.place };
    for span in [places.span(read.place), places.key_span(read.place)] {
        origins.insert(span.start(), origin);
    }
    for (read, draft) in read.children().zip(draft.children()) {
        trace(read, places, draft, origin, origins);
    }
}

/// An original, and the different object that the Workload gives in its place.
pub(super) struct Mismatch<'a> {
    pub built: &'a Built,
    pub original: &'a Object<'static>,
    given: Normal,
    wanted: Normal,
}

pub(super) fn normal(object: &Node) -> Normal {
    Normal::of(object, annotation::is_placement)
}

/// It is an obstacle if the Workload adds an object or lacks one.
pub(super) fn mismatches<'a>(
    built: &'a [Built],
    originals: &[&'a Object<'static>],
) -> Result<Vec<Mismatch<'a>>, Vec<Obstacle>> {
    let built = built.iter().map(|built| (built.object.identity(), built));
    let (mut mismatches, mut obstacles) = (Vec::new(), Vec::new());
    for pair in pair(built, originals.iter().map(|original| (original.identity(), *original))) {
        match pair {
            Pair::Both(built, original) => {
                let (given, wanted) = (normal(&built.object), normal(original));
                mismatches.extend((given != wanted).then_some(Mismatch { built, original, given, wanted }));
            }
            Pair::Added(original) => {
                obstacles.push(Obstacle::new(original.place, "a Workload would give it another name"));
            }
            Pair::Removed(built) if obstacles.is_empty() => {
                let reason = format!("its Workload would add {}", built.object.identity());
                obstacles.push(Obstacle::new(Place::default(), reason));
            }
            Pair::Removed(_) => {}
        }
    }
    if obstacles.is_empty() { Ok(mismatches) } else { Err(obstacles) }
}

/// Succeeds only if applying `built` changes nothing in a cluster that has the originals.
pub(super) fn prove(built: &[Built], originals: &[&Object<'static>]) -> Result<(), Vec<Obstacle>> {
    let obstacles: Vec<_> = mismatches(built, originals)?.iter().map(Mismatch::obstacle).collect();
    if obstacles.is_empty() { Ok(()) } else { Err(obstacles) }
}

impl Mismatch<'_> {
    pub(super) fn changes(&self) -> Vec<Change<'_>> {
        changes(&self.given, &self.wanted)
    }

    /// Names a field that differs, the cause and the cure. It shows no value, since that may be a secret.
    pub(super) fn obstacle(&self) -> Obstacle {
        let changes = self.changes();
        // A field that the Workload merely lacks is no obstacle, since a patch can add it.
        let Some(change) = changes.iter().find(|change| change.old.is_some()).or(changes.first()) else {
            return Obstacle::new(self.original.place, "a Workload would change it");
        };
        let field = quoted(&change.field());
        let is_text = |node: Option<&Node>| Some(matches!(node?.scalar()?, Scalar::Text(_)));
        let reason = match (change.keys().as_slice(), is_text(change.old), is_text(change.new)) {
            (["apiVersion"], ..) => {
                let served = quoted(self.given.text("apiVersion").unwrap_or_default());
                format!("a Workload gives {served} for this `kubeVersion`; move to that API, or pass `--kube-version`")
            }
            (_, Some(true), Some(false)) => {
                format!("{field} is a number or a boolean where the API server takes only text; quote it")
            }
            (_, Some(false), Some(true)) => {
                format!("{field} is text where the API server takes a number or a boolean; remove its quotes")
            }
            (["spec", "rules", ..], ..) => format!(
                "a Workload would change {field}: it gives every host the same paths, each to one port of its Service; keep this object plain"
            ),
            (["subjects", ..], ..) => format!(
                "a Workload would change {field}: it binds its account in its own namespace; give the subject and the account the same `namespace`"
            ),
            _ if change.new.is_none() => {
                format!(
                    "a Workload would add {field}, which it derives from its other fields; write that field, or keep this object plain"
                )
            }
            _ => format!(
                "a Workload would change {field}, which it derives from its other fields; keep this object plain"
            ),
        };
        Obstacle::new(change.new_place, reason)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::yaml::{Span, limits, reread};

    const ORIGINAL: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {
        selector: {matchLabels: {app: web}},
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: 'web:1', args: [a, b]}]}}}}";

    /// Why the proof fails for a Workload with this spec.
    fn objections(spec: &str) -> Vec<String> {
        let read = |text: &str| reread(text, Span::new(0, text.len()), &mut { limits::ALIASES }).unwrap().root;
        let text =
            format!("{{apiVersion: fn.kpt.dev/v1alpha1, kind: Workload, metadata: {{name: web}}, spec: {{{spec}}}}}");
        let obstacles = match expand(&text, &read(&text), &Settings::default()) {
            Ok(built) => prove(&built, &[&read(ORIGINAL).into()]).err().unwrap_or_default(),
            Err(Refusal::Faults(obstacles)) => obstacles,
            Err(Refusal::Overrides(_)) => panic!("no case has a patch"),
        };
        obstacles.into_iter().map(|obstacle| obstacle.reason).collect()
    }

    #[test]
    fn the_proof_fails_for_each_wrong_workload() {
        let right = "bare: true, selector: {app: web}, image: 'web:1', args: [a, b]";
        assert_eq!(objections(right), [""; 0]);
        for (old, new, reason) in [
            ("web:1", "web:2", "would change `spec.template.spec.containers[0].image`"),
            ("[a, b]", "[b, a]", "would change `spec.template.spec.containers[0].args[0]`"),
            ("args:", "labels: {team: a}, args:", "would add `metadata.labels.team`"),
            ("args:", "podTemplate: {spec: {affinity: {}}}, args:", "would add `spec.template.spec.affinity`"),
            ("args:", "port: 80, args:", "would add Service web"),
            ("args:", "kind: DaemonSet, args:", "would give it another name"),
            ("bare: true", "containerName: web", "would add ServiceAccount web"),
            ("web:1", "", "would refuse it"),
        ] {
            let objections = objections(&right.replace(old, new));
            assert!(objections.iter().any(|objection| objection.contains(reason)), "{new}: {objections:?}");
        }
    }
}
