//! Reads a Workload: settles its directives and switches, and gives each field its type.

use smol_str::SmolStr;

use super::budget::Budget;
use super::context::{self, Context};
use super::dialect::WorkloadDialect;
use super::inheritance::{self, Inherited};
use super::spec::{self, Spec};
use super::{blanks, objects, short_rules, switches};
use crate::finding::{Report, Rule};
use crate::kube::{KubeVersion, Rules, format};
use crate::layers::{Layers, without_directives};
use crate::read::{self, At};
use crate::yaml::{Node, Value};

#[derive(Clone, Copy)]
pub(super) struct Conditions<'a> {
    pub version: KubeVersion,
    pub under_kustomize: bool,
    pub layers: &'a Layers<'a>,
}

/// Checks the fields and types of one spec in a layer, so that a typo shows even where it reaches no Workload.
pub(crate) fn check_partial(spec: &Node, version: KubeVersion, under_kustomize: bool, report: &mut Report<'_>) {
    let dialect = WorkloadDialect { rules: Rules { version, complete: false }, under_kustomize };
    let mut spec = without_directives(spec, report);
    short_rules::spell_out(&mut spec, report);
    read::read::<At<Spec>>(&mut spec, &dialect, report);
}

/// Hands the Workload to `then`, unless it has no `spec` or its components repeat too much.
pub(super) fn read<T>(
    written: &Node,
    Conditions { version, under_kustomize, layers }: Conditions<'_>,
    budget: &mut Budget,
    report: &mut Report<'_>,
    then: impl FnOnce(&At<Spec>, &mut Context<'_, '_>) -> T,
) -> Option<T> {
    let (copies, size) = inheritance::copies(written);
    if !budget.affords(copies, size, written.at(&["spec", "components"]).unwrap_or(written).place, report) {
        return None;
    }
    objects::account::refuse_switch(written, report);
    let dialect = WorkloadDialect { rules: Rules { version, complete: false }, under_kustomize };
    let (mut root, Inherited { deletions, merged }) = inherited(written, report);
    let switched_off = root.get_mut("spec").and_then(|spec| switches::apply(spec, report));
    if switched_off.is_some() {
        // A typo must not wait for the day that its map is switched on.
        read::read::<spec::Workload>(&mut inherited(written, report).0, &dialect, report);
    }
    let manifest: spec::Workload = read::read(&mut root, &dialect, report);

    let name = checked_name(&root, report);
    let namespace = root.at(&["metadata", "namespace"]).filter(|namespace| namespace.as_str() != Some(""));
    let namespace =
        namespace.map(|node| At { place: node.place, value: SmolStr::from(node.as_str().unwrap_or_default()) });
    if let Some(namespace) = &namespace {
        report.check(namespace.place, format::dns_label(namespace));
    }
    let Some(spec) = manifest.spec else {
        report
            .add(Rule::MISSING_FIELD, root.place, "a Workload needs a `spec` with an `image`; add it")
            .with(|finding| finding.path = "spec".into());
        return None;
    };
    let is_bare = spec.bare.is_some_and(|bare| bare.value);
    if is_bare {
        // Many running applications probe a port that they don't declare, and declaring it would restart them.
        report.pass_over(Rule::UNDECLARED_PORT);
    }
    let (service_names, node_ports, overridden) = Default::default();
    let cx = &mut Context {
        root: &root,
        nodes: context::index(&root),
        name,
        namespace,
        is_bare,
        version,
        under_kustomize,
        deletions,
        merged,
        switched_off: switched_off.unwrap_or_default(),
        overridden,
        layers,
        budget,
        report,
        service_names,
        node_ports,
    };
    Some(then(&spec, cx))
}

/// A copy of the Workload without directives, in which each component has what it inherits by merging.
fn inherited(written: &Node, report: &mut Report<'_>) -> (Node, Inherited) {
    let mut root = written.clone();
    // The Workload's own annotations reach no object, so it does not matter how a host spells them.
    for (_, annotation) in root.at_mut(&["metadata", "annotations"]).into_iter().flat_map(Node::entries_mut) {
        if let Value::Plain(text) = &annotation.value {
            annotation.value = Value::Text(text.clone());
        }
    }
    let inherited = root.get_mut("spec").map(|spec| {
        blanks::check(spec, report);
        let inherited = inheritance::apply(spec, report);
        short_rules::spell_out(spec, report);
        inherited
    });
    (root, inherited.unwrap_or_default())
}

/// A name that is missing or invalid is reported once, not again for each name made from it.
fn checked_name(root: &Node, report: &mut Report<'_>) -> At<SmolStr> {
    let Some(name) = root.at(&["metadata", "name"]) else {
        let metadata = root.get("metadata").unwrap_or(root);
        report
            .add(Rule::MISSING_FIELD, metadata.place, "a Workload needs a name; add `metadata.name`")
            .with(|finding| finding.path = "metadata.name".into());
        return At { place: metadata.place, value: "unnamed".into() };
    };
    let text = name.as_str().unwrap_or_default();
    report.check(name.place, format::dns_subdomain(text));
    At { place: name.place, value: if report.is_faulty(name.place) { "unnamed".into() } else { text.into() } }
}
