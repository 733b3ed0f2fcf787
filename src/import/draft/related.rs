//! `autoscaling`, `disruptionBudget` and `metrics`.

use super::metadata::{Shared, labels_of};
use super::nodes::{NEW, fields, has_only, joined, list, map, non_empty};
use crate::yaml::Node;

pub(super) fn autoscaling(object: &Node, shared: &Shared<'_>) -> Option<Node> {
    let spec = object.get("spec")?;
    // A Workload lists these two first, in this order.
    let mut metrics = spec.list("metrics").iter().peekable();
    let [cpu, memory] = ["cpu", "memory"].map(|resource| {
        let percent = utilization(metrics.peek()?, resource)?;
        metrics.next().map(|_| percent.clone())
    });
    let own = fields([
        ("minReplicas", spec.get("minReplicas").cloned()),
        ("maxReplicas", spec.get("maxReplicas").cloned()),
        ("cpu", cpu),
        ("memory", memory),
        ("metrics", list(NEW, metrics.cloned().collect())),
        ("behavior", spec.get("behavior").cloned()),
    ]);
    joined(shared.of(object), own)
}

fn utilization<'a>(metric: &'a Node, resource: &str) -> Option<&'a Node> {
    let source = metric.get("resource").filter(|source| source.text("name") == Some(resource))?;
    source.get("target").filter(|target| has_only(target, &["type", "averageUtilization"]))?.get("averageUtilization")
}

/// `selector` is the controller's.
pub(super) fn budget(object: &Node, selector: Option<&Node>, shared: &Shared<'_>) -> Option<Node> {
    let spec = object.get("spec")?;
    let own = fields([
        ("minAvailable", spec.get("minAvailable").cloned()),
        ("maxUnavailable", spec.get("maxUnavailable").cloned()),
        (
            "selector",
            spec.at(&["selector", "matchLabels"]).filter(|own| !shared.compare.agree(Some(own), selector)).cloned(),
        ),
    ]);
    joined(shared.of(object), own)
}

pub(super) fn metrics(object: &Node, service: &Node, shared: &Shared<'_>) -> Option<Node> {
    let spec = object.get("spec")?;
    let mut endpoint = spec.list("endpoints").first()?.clone();
    let selector = spec.at(&["selector", "matchLabels"]);
    let is_implied = shared.compare.agree(selector, map(NEW, labels_of(service).to_vec()).as_ref());
    let own = fields([
        ("port", endpoint.remove("port")),
        ("path", endpoint.remove("path")),
        ("interval", endpoint.remove("interval")),
        ("scrapeTimeout", endpoint.remove("scrapeTimeout")),
        ("selector", selector.filter(|_| !is_implied).cloned()),
        ("endpoint", non_empty(endpoint)),
        ("extraEndpoints", list(NEW, spec.list("endpoints").iter().skip(1).cloned().collect())),
        ("jobLabel", spec.get("jobLabel").cloned()),
        ("namespaceSelector", spec.get("namespaceSelector").cloned()),
    ]);
    Some(joined(shared.of(object), own).unwrap_or(Node::map(NEW, [])))
}
