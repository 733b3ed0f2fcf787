//! Refuses a blank where absence means more access, as when the last entry of a list is commented out.

use super::switches::{EACH, flag};
use crate::finding::{Report, Rule};
use crate::kube::VOLUME_SOURCES;
use crate::yaml::{Node, Value};

const EVERY_HOST: &str = "takes the requests for every host; name a host";
const EVERY_PATH: &str = "exposes every path; name a path";
const EVERY_NAME: &str = "grants the right on every object of the kind; name an object";

/// Where a null is refused, and what it would do.
const NULLS: [(&[&str], &str); 9] = [
    (&["networkPolicy", "allowFrom"], "lets everyone in; write `[]` to let nobody in"),
    (&["networkPolicy", "allowTo"], "lets the pods call everyone; write `[]` to let them call nobody"),
    (&["networkPolicy", "dns"], "allows DNS to all pods and private addresses; write `[]` to allow none"),
    (&["expose", "route", "sectionName"], "attaches the route to every listener; name one"),
    (&["expose", "ingress", "tlsSecretName"], "serves the hosts without TLS; name a Secret"),
    (&["expose", "ingress", "paths", EACH, "path"], EVERY_PATH),
    (&["expose", "route", "paths", EACH, "path"], EVERY_PATH),
    (&["security", "profile"], "lifts the restrictions; write `restricted`"),
    (&["patches", EACH, "spec", "loadBalancerSourceRanges"], "lets every address in; name a range"),
];

/// Checks the top level and each component, as they were written.
pub(super) fn check(spec: &Node, report: &mut Report<'_>) {
    check_spec(spec, None, report);
    for (_, component) in spec.get("components").map_or(&[][..], Node::entries) {
        check_spec(component, Some(spec), report);
    }
    for list in ["rules", "clusterRules"] {
        each(spec, &["serviceAccount", list, EACH, "resourceNames"], &mut |names| {
            refuse_if(is_empty(names), names, EVERY_NAME, report);
        });
    }
}

fn check_spec(spec: &Node, shared: Option<&Node>, report: &mut Report<'_>) {
    let is_shared = |field| shared.is_some_and(|shared| shared.get(field).is_some());
    // A component drops a shared field with `null`.
    each(spec, &["networkPolicy"], &mut |policy| {
        let effect = "lets all traffic pass; add `allowFrom` or `allowTo`";
        refuse_if(policy.is_null() && !is_shared("networkPolicy"), policy, effect, report);
    });
    each(spec, &["security"], &mut |security| {
        let has_no_text = report.places().span(security.place) == report.places().key_span(security.place);
        let effect = "drops the shared `security`; write `{$patch: delete}` if you mean that";
        refuse_if(security.is_null() && has_no_text && is_shared("security"), security, effect, report);
    });
    for (path, effect) in NULLS {
        each(spec, path, &mut |node| refuse_if(node.is_null(), node, effect, report));
    }
    for list in ["allowFrom", "allowTo", "dns"] {
        each(spec, &["networkPolicy", list, EACH], &mut |peer| check_peer(peer, report));
    }
    for object in ["ingress", "route"] {
        if object == "route" || flag(spec, "enableIngress") != Some(false) {
            each(spec, &["expose", object], &mut |routing| check_routing(routing, report));
        }
    }
    each(spec, &["volumes", EACH], &mut |volume| check_volume(volume, report));
}

fn check_routing(routing: &Node, report: &mut Report<'_>) {
    for (fields, effect) in [(["host", "hosts"], EVERY_HOST), (["path", "paths"], EVERY_PATH)] {
        let written = routing.entries().iter().filter(|(key, _)| fields.contains(&key.as_str()));
        let are_all_empty = written.clone().all(|(_, node)| is_empty(node));
        written.for_each(|(_, node)| refuse_if(are_all_empty, node, effect, report));
    }
}

/// Every part of a peer narrows it.
fn check_peer(peer: &Node, report: &mut Report<'_>) {
    for (key, node) in peer.entries() {
        let has_no_ports = key == "ports" && is_empty(node) && peer.entries().len() > 1;
        let effect = if key == "ports" { "allows every port; name a port" } else { "matches more; fill it in" };
        refuse_if(node.is_null() || has_no_ports, node, effect, report);
        node.items().iter().chain([node]).for_each(|part| check_peer(part, report));
    }
}

fn check_volume(volume: &Node, report: &mut Report<'_>) {
    let sources = volume.entries().iter().filter(|(key, _)| VOLUME_SOURCES.contains(&key.as_str()));
    let are_all_null = sources.clone().all(|(_, source)| source.is_null());
    for (_, source) in sources.filter(|(key, _)| are_all_null && key != "emptyDir") {
        refuse_if(true, source, "gives an `emptyDir`, whose data goes with the pod; fill it in", report);
        report.mark_unreadable(volume.place);
    }
}

fn is_empty(node: &Node) -> bool {
    node.is_null() || matches!(&node.value, Value::List(items) if items.is_empty())
}

fn refuse_if(is_blank: bool, node: &Node, effect: &str, report: &mut Report<'_>) {
    if is_blank {
        let message = format!("this is empty, which {effect}, or remove the field");
        report.add_at_key(Rule::MISSING_FIELD, node.place, message);
        report.mark_unreadable(node.place);
    }
}

/// Visits each node at the path, a null too, unless it is in a map that is switched off.
fn each(node: &Node, path: &[&str], visit: &mut dyn FnMut(&Node)) {
    if flag(node, "enabled") == Some(false) {
        return;
    }
    let Some((step, rest)) = path.split_first() else { return visit(node) };
    let entries = node.entries().iter().filter(|(key, _)| *step == EACH || key == step).map(|(_, value)| value);
    let items = node.items().iter().filter(|_| *step == EACH);
    entries.chain(items).for_each(|inner| each(inner, rest, visit));
}
