//! Expands a Workload from the text that was written for it, and holds the result against the originals.

use foldhash::HashMap;

use super::obstacle::Obstacle;
use crate::expand::{Resolver, Surroundings};
use crate::finding::wording::quoted;
use crate::finding::{Finding, Rule, Severity};
use crate::kube::compare::Normal;
use crate::package::{Built, Object, Package, Reader, annotation};
use crate::settings::Settings;
use crate::yaml::{Node, Place, Places};

pub(super) struct Prover<'a> {
    resolver: Resolver<'a>,
    settings: &'a Settings,
}

impl<'a> Prover<'a> {
    pub(super) fn new(package: &'a Package<'a>, settings: &'a Settings) -> Self {
        Self { resolver: Resolver::new(package, settings), settings }
    }

    /// `text` spells `draft`, whose places say which original each error is about.
    pub(super) fn expand(&self, text: &str, draft: &Node) -> Result<Vec<Built>, Vec<Obstacle>> {
        let unreadable =
            |cause: &str| vec![Obstacle::new(draft.place, format!("its Workload could not be read back: {cause}"))];
        let mut reader = Reader::default();
        let documents = reader.documents(text, false).map_err(|error| unreadable(&error.message))?;
        let [document] = documents.as_slice() else { return Err(unreadable("it is not one document")) };
        let workload = document.item.workload().ok_or_else(|| unreadable("it is no Workload"))?;

        let mut findings = reader.findings;
        let surroundings =
            Surroundings { under_kustomize: false, namespace: None, namespace_of_peer: &|_| None, follow: &|_| {} };
        let objects = self.resolver.resolve(workload, &surroundings, &mut findings);
        // A field that a patch overrides would mislead whoever edits it.
        findings.retain(|finding| {
            self.settings.severity(finding) == Severity::Error || finding.rule == Rule::PATCH_OVERRIDE
        });
        if findings.is_empty() {
            return Ok(objects);
        }
        let mut origins = HashMap::default();
        trace(&workload.tree.root, &workload.tree.places, draft, draft.place, &mut origins);
        let obstacle = |finding: Finding| {
            let place = origins.get(&finding.span.start()).copied().unwrap_or_default();
            if finding.rule == Rule::PATCH_OVERRIDE {
                return Obstacle::new(place, "a Workload's own field would give this another value");
            }
            Obstacle::new(place, format!("a Workload would refuse it ({}): {}", finding.rule.id(), finding.message))
        };
        Err(findings.into_iter().map(obstacle).collect())
    }
}

/// Maps each offset of the text to the nearest node that was copied from an original.
fn trace(read: &Node, places: &Places, draft: &Node, above: Place, origins: &mut HashMap<usize, Place>) {
    let origin = if draft.place == Place::default() { above } else { draft.place };
    for span in [places.span(read.place), places.key_span(read.place)] {
        origins.insert(span.start(), origin);
    }
    for (read, draft) in children(read).zip(children(draft)) {
        trace(read, places, draft, origin, origins);
    }
}

fn children(node: &Node) -> impl Iterator<Item = &Node> {
    node.items().iter().chain(node.entries().iter().map(|(_, value)| value))
}

/// An original, and what the Workload gives in its place.
pub(super) struct Pair<'a> {
    pub built: &'a Built,
    pub original: &'a Object<'static>,
    pub given: Normal,
    pub wanted: Normal,
}

/// The pairs that differ. It is an obstacle if the Workload adds an object or lacks one.
pub(super) fn mismatches<'a>(
    built: &'a [Built],
    originals: &[&'a Object<'static>],
) -> Result<Vec<Pair<'a>>, Vec<Obstacle>> {
    let mut unpaired: HashMap<_, _> = built.iter().map(|built| (built.object.identity(), built)).collect();
    let (mut pairs, mut obstacles) = (Vec::new(), Vec::new());
    for &original in originals {
        let Some(built) = unpaired.remove(&original.identity()) else {
            obstacles.push(Obstacle::new(original.place, "a Workload would give it another name"));
            continue;
        };
        let [given, wanted] = [&built.object, original].map(|object| Normal::of(object, annotation::is_placement));
        if given != wanted {
            pairs.push(Pair { built, original, given, wanted });
        }
    }
    if obstacles.is_empty() && built.len() > originals.len() {
        let added = built.iter().map(|built| built.object.identity()).find(|identity| unpaired.contains_key(identity));
        let added = added.map_or("an object twice".to_owned(), |identity| identity.to_string());
        obstacles.push(Obstacle::new(Place::default(), format!("its Workload would add {added}")));
    }
    if obstacles.is_empty() { Ok(pairs) } else { Err(obstacles) }
}

/// Succeeds only if applying `built` changes nothing in a cluster that has the originals.
pub(super) fn prove(built: &[Built], originals: &[&Object<'static>]) -> Result<(), Vec<Obstacle>> {
    let obstacles: Vec<_> = mismatches(built, originals)?.iter().map(Pair::obstacle).collect();
    if obstacles.is_empty() { Ok(()) } else { Err(obstacles) }
}

impl Pair<'_> {
    /// Names the first field that differs. It shows no value, since that may be a secret.
    pub(super) fn obstacle(&self) -> Obstacle {
        let differences = self.given.differences(&self.wanted);
        let first = differences.iter().find(|difference| difference.right.is_none()).or(differences.first());
        let field = quoted(&first.map(|difference| difference.path()).unwrap_or_default());
        match first.and_then(|difference| difference.right) {
            Some(wanted) if self.given.get("apiVersion").and_then(Node::as_str) != self.wanted.text("apiVersion") => {
                let served = quoted(self.given.text("apiVersion").unwrap_or_default());
                Obstacle::new(wanted.place, format!("a Workload gives {served} for this `kubeVersion`"))
            }
            Some(wanted) => Obstacle::new(wanted.place, format!("a Workload would change {field}")),
            None => Obstacle::new(self.original.place, format!("a Workload would add {field}")),
        }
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
        let (package, settings) = (Package::new(&[], &[]), Settings::default());
        let built = Prover::new(&package, &settings).expand(&text, &read(&text));
        let outcome = built.and_then(|built| prove(&built, &[&read(ORIGINAL).into()]));
        outcome.err().into_iter().flatten().map(|obstacle| obstacle.reason).collect()
    }

    #[test]
    fn the_proof_fails_for_each_wrong_workload() {
        let right = "bare: true, selector: {app: web}, image: 'web:1', args: [a, b]";
        assert_eq!(objections(right), [""; 0]);
        for (old, new, reason) in [
            ("web:1", "web:2", "would change `spec.template.spec.containers[0].image`"),
            ("[a, b]", "[b, a]", "would change `spec.template.spec.containers[0].args[0]`"),
            ("args:", "labels: {team: a}, args:", "would add `metadata.labels`"),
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
