//! `expose.ingress` and `expose.route`. What these fields can't say shows up in the proof.

use smol_str::format_smolstr;

use super::metadata::Shared;
use super::nodes::{Comparer, NEW, fields, joined, one_or_many, text};
use crate::yaml::Node;

struct Path<'a> {
    path: Option<&'a Node>,
    /// Absent for a prefix.
    kind: Option<&'a Node>,
    port: Option<&'a Node>,
}

/// `served` are the main Service's ports.
pub(super) fn ingress(object: &Node, served: &[Node], shared: &Shared<'_>) -> Option<Node> {
    let (spec, compare) = (object.get("spec")?, shared.compare);
    let rules = spec.list("rules");
    let hosts: Vec<_> = rules.iter().filter_map(|rule| rule.get("host")).cloned().collect();
    let paths = rules.first().and_then(|rule| rule.get("http")).map_or(&[][..], |http| http.list("paths"));
    let paths = paths.iter().map(|path| {
        let port = path.at(&["backend", "service", "port"]).and_then(|port| port.get("number").or(port.get("name")));
        Path {
            path: path.get("path"),
            kind: path.get("pathType").filter(|kind| !compare.same(kind, &text("Prefix"))),
            port: port.or(path.at(&["backend", "servicePort"])),
        }
    });
    let secret = match spec.list("tls") {
        [tls]
            if tls.list("hosts").len() == hosts.len()
                && tls.list("hosts").iter().zip(&hosts).all(|(a, b)| compare.same(a, b)) =>
        {
            tls.get("secretName")
        }
        _ => None,
    };
    let routing = joined(one_or_many("host", "hosts", hosts), paths_and_port(paths.collect(), served, compare));
    let class = fields([("className", spec.get("ingressClassName").cloned())]);
    let own = joined(class, joined(routing, fields([("tlsSecretName", secret.cloned())])));
    Some(joined(shared.of(object), own).unwrap_or(Node::map(NEW, [])))
}

pub(super) fn route(object: &Node, served: &[Node], shared: &Shared<'_>) -> Option<Node> {
    let (spec, compare) = (object.get("spec")?, shared.compare);
    let parent = spec.list("parentRefs").first()?;
    let gateway = match parent.text("namespace") {
        Some(namespace) => Node::string(parent.place, format_smolstr!("{namespace}/{}", parent.text("name")?)),
        None => parent.get("name")?.clone(),
    };
    let paths = spec.list("rules").iter().flat_map(|rule| {
        let port = rule.list("backendRefs").first().and_then(|backend| backend.get("port"));
        let matched = rule.list("matches").iter().map(|matcher| matcher.get("path"));
        matched.chain(rule.list("matches").is_empty().then_some(None)).map(move |path| Path {
            path: path.and_then(|path| path.get("value")),
            kind: path.and_then(|path| path.get("type")).filter(|kind| kind.as_str() != Some("PathPrefix")),
            port,
        })
    });
    let own = fields([("gateway", Some(gateway)), ("sectionName", parent.get("sectionName").cloned())]);
    let routing = joined(
        one_or_many("host", "hosts", spec.list("hostnames").to_vec()),
        paths_and_port(paths.collect(), served, compare),
    );
    joined(shared.of(object), joined(own, routing))
}

/// The first path's port is the default, and needs no word if it is the number of the Service's only one.
fn paths_and_port(paths: Vec<Path<'_>>, served: &[Node], compare: Comparer<'_>) -> Option<Node> {
    let default = paths.first().and_then(|path| path.port);
    let is_implied = matches!(served, [only] if compare.agree(only.get("port"), default));
    let entries = paths.iter().map(|Path { path, kind, port }| {
        let port = port.filter(|_| !compare.agree(*port, default));
        let path = path.cloned().unwrap_or(text("/"));
        match (kind, port) {
            (None, None) => path,
            _ => Node::map(NEW, [("path", Some(path)), ("pathType", kind.cloned()), ("port", port.cloned())]),
        }
    });
    let mut entries: Vec<_> = entries.collect();
    if matches!(entries.as_slice(), [only] if compare.same(only, &text("/"))) {
        entries.clear();
    }
    joined(one_or_many("path", "paths", entries), fields([("port", default.filter(|_| !is_implied).cloned())]))
}
