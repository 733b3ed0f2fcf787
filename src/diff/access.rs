//! What is more open after a change than before.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::effects::template_path;
use super::pairing::identity;
use super::report::{Effect, Note};
use super::sentence::theirs;
use crate::finding::wording::all_of;
use crate::kube::compare::type_of;
use crate::kube::pod_security::Level;
use crate::yaml::Node;

/// Of one role, no more combinations of a group, a resource and a verb are compared.
const MOST_RIGHTS: usize = 10_000;

fn list<'a>(node: &'a Node, keys: &[&str]) -> &'a [Node] {
    node.at(keys).map_or(&[], Node::items)
}

fn texts(nodes: &[Node]) -> impl Iterator<Item = &str> + Clone {
    nodes.iter().filter_map(Node::as_str)
}

/// The hosts that an Ingress or a route serves. An empty one stands for any.
pub(super) fn hosts(object: &Node) -> Vec<&str> {
    match type_of(object) {
        ("networking.k8s.io", "Ingress") => {
            let default =
                ["defaultBackend", "backend"].into_iter().filter_map(|key| object.at(&["spec", key])).map(|_| "");
            list(object, &["spec", "rules"])
                .iter()
                .map(|rule| rule.text("host").unwrap_or_default())
                .chain(default)
                .collect()
        }
        ("gateway.networking.k8s.io", "HTTPRoute" | "GRPCRoute" | "TLSRoute") => {
            Some(texts(list(object, &["spec", "hostnames"])).collect::<Vec<_>>())
                .filter(|all| !all.is_empty())
                .unwrap_or(vec![""])
        }
        _ => Vec::new(),
    }
}

/// `known_hosts` are those of the whole unit before the change.
pub(super) fn notes(old: Option<&Node>, new: &Node, known_hosts: &HashSet<&str>) -> Vec<Note> {
    let mut seen = HashSet::default();
    let added: Vec<_> =
        hosts(new).into_iter().filter(|host| !known_hosts.contains(host) && seen.insert(*host)).collect();
    let verb = if added.len() == 1 { "is" } else { "are" };
    let names = added.iter().map(|host| if host.is_empty() { "any host".to_owned() } else { theirs(host) });
    let reachable = (!added.is_empty()).then(|| format!("{} {verb} now reachable", all_of(names)));
    let own = match type_of(new) {
        ("", "Service") => service(old, new),
        ("", "Namespace") => old.and_then(|old| {
            lower_level(Level::enforced_by(old)?, Level::enforced_by(new).unwrap_or(Level::Privileged), "it enforces")
        }),
        ("networking.k8s.io", "Ingress") => old.and_then(|old| tls(old, new)),
        ("networking.k8s.io", "NetworkPolicy") => old.and_then(|old| policy(old, new)),
        ("rbac.authorization.k8s.io", "Role" | "ClusterRole") => old.and_then(|old| role(old, new)),
        ("rbac.authorization.k8s.io", _) => binding(old, new),
        _ => old.zip(template_path(new)).and_then(|(old, path)| {
            lower_level(Level::passed_by(old.at(path)?), Level::passed_by(new.at(path)?), "its pods pass")
        }),
    };
    reachable.into_iter().chain(own).map(|text| Effect::Access.because(text)).collect()
}

/// The labels of the pods on one side of a unit, each with its namespace. An empty key stands for any pod.
#[derive(Default)]
pub(super) struct PodLabels<'a>(HashSet<(SmolStr, &'a str, &'a str)>);

impl<'a> PodLabels<'a> {
    pub(super) fn add(&mut self, object: &'a Node) {
        let Some(template) = template_path(object).and_then(|path| object.at(path)) else { return };
        let namespace = identity(object).namespace;
        let labels = pairs(template.at(&["metadata", "labels"])).chain([("", "")]);
        self.0.extend(labels.map(|(key, value)| (namespace.clone(), key, value)));
    }

    fn has_any_of(&self, policy: &'a Node) -> bool {
        let namespace = identity(policy).namespace;
        let mut wanted = pairs(policy.at(&["spec", "podSelector", "matchLabels"])).chain([("", "")]);
        wanted.all(|(key, value)| self.0.contains(&(namespace.clone(), key, value)))
    }
}

fn pairs(map: Option<&Node>) -> impl Iterator<Item = (&str, &str)> {
    map.into_iter().flat_map(Node::entries).filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)))
}

/// A policy that goes together with its pods opens nothing.
pub(super) fn of_deletion<'a>(old: &'a Node, [before, after]: &[PodLabels<'a>; 2]) -> Option<Note> {
    (type_of(old) == ("networking.k8s.io", "NetworkPolicy") && (after.has_any_of(old) || !before.has_any_of(old)))
        .then(|| Effect::Access.because("it no longer restricts its pods"))
}

fn lower_level(old: Level, new: Level, subject: &str) -> Option<String> {
    (new < old).then(|| format!("{subject} the Pod Security level `{}`, down from `{}`", new.name(), old.name()))
}

fn service(old: Option<&Node>, new: &Node) -> Option<String> {
    let outward = |service: &Node| match service.at(&["spec", "type"]).and_then(Node::as_str) {
        Some("LoadBalancer") => 2,
        Some("NodePort") => 1,
        _ => 0,
    };
    let way = ["", "a port of every node", "a load balancer"].get(outward(new)).filter(|way| !way.is_empty())?;
    let Some(old) = old.filter(|old| outward(old) >= outward(new)) else {
        return Some(format!("now reachable through {way}"));
    };
    let ports = |service| {
        list(service, &["spec", "ports"])
            .iter()
            .map(|port| port.get("port").and_then(Node::scalar).map(|it| format!("{it:?}")))
    };
    let known: HashSet<_> = ports(old).collect();
    let [before, after] =
        [old, new].map(|service| texts(list(service, &["spec", "loadBalancerSourceRanges"])).collect::<HashSet<_>>());
    if ports(new).any(|port| !known.contains(&port)) {
        return Some(format!("another port is reachable through {way}"));
    }
    (outward(new) == 2 && !before.is_empty() && (after.is_empty() || !after.is_subset(&before)))
        .then(|| "its load balancer takes other addresses".to_owned())
}

fn tls(old: &Node, new: &Node) -> Option<String> {
    let secured = |ingress| -> HashSet<_> {
        let entries = list(ingress, &["spec", "tls"]).iter();
        entries
            .flat_map(|entry| {
                if entry.list("hosts").is_empty() { hosts(ingress) } else { texts(entry.list("hosts")).collect() }
            })
            .collect()
    };
    let (before, after) = (secured(old), secured(new));
    let is_in = |all: &HashSet<&str>, host: &str| {
        all.contains(host)
            || host.split_once('.').is_some_and(|(_, domain)| all.contains(format!("*.{domain}").as_str()))
    };
    hosts(new)
        .into_iter()
        .find(|host| is_in(&before, host) && !is_in(&after, host))
        .map(|host| format!("{} no longer has TLS", theirs(host)))
}

fn policy(old: &Node, new: &Node) -> Option<String> {
    [("Ingress", "ingress", "from", "in"), ("Egress", "egress", "to", "out")].into_iter().find_map(
        |(name, field, peers, direction)| {
            let restricts = |policy| match list(policy, &["spec", "policyTypes"]) {
                [] => name == "Ingress" || !list(policy, &["spec", field]).is_empty(),
                types => texts(types).any(|it| it == name),
            };
            // An empty list stands for all.
            let covers = |wide: &[Node], narrow: &[Node]| {
                wide.is_empty()
                    || (!narrow.is_empty()
                        && narrow.iter().take(200).all(|one| wide.iter().take(200).any(|other| other.means(one))))
            };
            let is_known = |rule: &Node| {
                let mut known = list(old, &["spec", field]).iter().take(200);
                known.any(|it| covers(it.list(peers), rule.list(peers)) && covers(it.list("ports"), rule.list("ports")))
            };
            (restricts(old) && (!restricts(new) || !list(new, &["spec", field]).iter().all(is_known)))
                .then(|| format!("it lets more traffic {direction}"))
        },
    )
}

fn role(old: &Node, new: &Node) -> Option<String> {
    let has = |rule: &Node, field, wanted: &str| texts(rule.list(field)).any(|it| it == wanted || it == "*");
    let rights = new.list("rules").iter().flat_map(|rule| {
        let resources = texts(rule.list("apiGroups"))
            .flat_map(move |group| texts(rule.list("resources")).map(move |it| (Some(group), it)));
        let targets = resources.chain(texts(rule.list("nonResourceURLs")).map(|url| (None, url)));
        targets.flat_map(move |target| texts(rule.list("verbs")).map(move |verb| (rule, target, verb)))
    });
    let mut gained = rights.take(MOST_RIGHTS).filter(|&(rule, (group, target), verb)| {
        !old.list("rules").iter().any(|known| {
            let names = rule.list("resourceNames");
            let has_names = known.list("resourceNames").is_empty()
                || (!names.is_empty()
                    && texts(names).all(|name| texts(known.list("resourceNames")).any(|it| it == name)));
            let has_target = group.map_or_else(
                || has(known, "nonResourceURLs", target),
                |group| has(known, "apiGroups", group) && has(known, "resources", target),
            );
            has(known, "verbs", verb) && has_target && has_names
        })
    });
    let (_, (_, target), verb) = gained.next()?;
    let more = match gained.count() {
        0 => String::new(),
        more => format!(", and {more} more"),
    };
    Some(format!("it now allows {}{more}", theirs(&format!("{verb} {target}"))))
}

fn binding(old: Option<&Node>, new: &Node) -> Option<String> {
    let role = |binding: &Node| {
        ["kind", "name"].map(|key| binding.get("roleRef").and_then(|it| it.text(key)).unwrap_or_default()).join(" ")
    };
    let own_namespace = identity(new).namespace;
    let key = |subject: &Node| {
        let namespace = subject.text("namespace").unwrap_or(&own_namespace);
        [subject.text("kind").unwrap_or_default(), subject.text("name").unwrap_or_default(), namespace]
            .map(str::to_owned)
    };
    let known: HashSet<_> =
        old.filter(|old| role(old) == role(new)).into_iter().flat_map(|old| old.list("subjects")).map(key).collect();
    let [kind, name, _] = new.list("subjects").iter().map(key).find(|subject| !known.contains(subject))?;
    Some(format!("{} gets the rights of {}", theirs(&format!("{kind} {name}")), theirs(&role(new))))
}
