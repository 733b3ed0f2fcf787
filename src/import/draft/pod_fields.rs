//! The fields of a pod that a Workload has under their own names, or nearly so.

use super::nodes::{Comparer, fields, has_only, list, non_empty, text};
use crate::yaml::{Node, Scalar};

/// Takes them out of the pod, its metadata and its main container. `selector` is the controller's.
pub(super) fn take(
    pod: &mut Node,
    metadata: Option<&mut Node>,
    main: &mut Node,
    selector: Option<&Node>,
    compare: Comparer<'_>,
) -> Option<Node> {
    let [labels, annotations] =
        metadata.map_or([None, None], |it| ["labels", "annotations"].map(|key| it.remove(key).and_then(non_empty)));
    let spread = spread(pod, selector, compare);
    // An empty value differs from none, and only `podTemplate` can give one.
    let mut filled = |key| {
        pod.get(key)
            .is_some_and(|it| it.children().next().is_some() || it.as_str().is_some_and(|it| !it.is_empty()))
            .then(|| pod.remove(key))?
    };
    fields([
        ("imagePullPolicy", main.remove("imagePullPolicy")),
        ("lifecycle", main.remove("lifecycle")),
        ("podLabels", labels),
        ("podAnnotations", annotations),
        ("nodeSelector", filled("nodeSelector")),
        ("tolerations", filled("tolerations")),
        ("affinity", filled("affinity")),
        ("priorityClassName", filled("priorityClassName")),
        ("spread", spread),
    ])
}

fn spread(pod: &mut Node, selector: Option<&Node>, compare: Comparer<'_>) -> Option<Node> {
    const FIELD: &str = "topologySpreadConstraints";
    let entry = |constraint: &Node| {
        let mut rest = constraint.clone();
        rest.remove("labelSelector").filter(|it| {
            has_only(it, &["matchLabels"]) && selector.is_some() && compare.agree(it.get("matchLabels"), selector)
        })?;
        let is_usual = rest.entries().len() == 3
            && rest.get("maxSkew").and_then(Node::scalar) == Some(Scalar::Int(1))
            && rest.text("whenUnsatisfiable") == Some("ScheduleAnyway");
        Some(match rest.text("topologyKey").filter(|_| is_usual) {
            Some("topology.kubernetes.io/zone") => text("zone"),
            Some("kubernetes.io/hostname") => text("node"),
            _ => rest,
        })
    };
    let entries = pod.get(FIELD)?.items().iter().map(entry).collect::<Option<Vec<_>>>()?;
    list(pod.remove(FIELD)?.place, entries)
}
