//! A resource in an RBAC rule that the rule can't grant. The API server stores any name under any group.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};

use super::survey::api_resources::{self, ApiResource, may_be_custom};
use super::survey::{Member, Survey};
use super::warnings::Warnings;
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::krm::Item;
use crate::kube::{Kind, KubeVersion};
use crate::yaml::Node;

/// What `extensions` once served, and the minor version that ended it.
const ONCE_IN_EXTENSIONS: [(&str, u32); 5] =
    [("daemonsets", 16), ("deployments", 16), ("replicasets", 16), ("networkpolicies", 16), ("ingresses", 22)];

/// A Workload, a kind of role, and a resource that such a role of that Workload grants under its right group.
type Grant<'a> = (*const Item, &'a str, &'static str);

pub fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let roles = || survey.generated(Kind::Role).iter().chain(survey.generated(Kind::ClusterRole));
    let known = LazyCell::new(Known::new);
    let grants = LazyCell::new(|| roles().flat_map(|role| known.grants(role)).collect::<HashSet<_>>());
    for role in roles() {
        let is_granted = |kind: &str, name| grants.contains(&(role.workload_key(), kind, name));
        for rule in role.root.list("rules") {
            let groups: HashSet<_> = texts(rule, "apiGroups").collect();
            // Validation has reported a group with a version.
            if groups.iter().any(|group| may_be_custom(group) || group.contains('/') || *group == "v1") {
                continue;
            }
            let verbs: HashSet<_> = texts(rule, "verbs").collect();
            let context = Context { role, groups, verbs, version: survey.version, is_granted: &is_granted };
            for node in rule.list("resources") {
                if let Some(fault) = node.as_str().and_then(|text| context.fault(text, &known)) {
                    warnings.add(Rule::GRANTS_NOTHING, (role, node), &format!("this grants nothing: {fault}"));
                }
            }
        }
    }
}

fn texts<'a>(rule: &'a Node, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    rule.list(key).iter().filter_map(Node::as_str)
}

/// The built-in resources by name. `events` are in two groups.
struct Known(HashMap<&'static str, Vec<ApiResource>>);

impl Known {
    fn new() -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::default();
        api_resources::all().for_each(|resource| by_name.entry(resource.name).or_default().push(resource));
        Self(by_name)
    }

    fn named(&self, name: &str) -> &[ApiResource] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// The resource that a singular stands for.
    fn meant_by(&self, name: &str) -> Option<&'static str> {
        let plurals = [format!("{name}s"), format!("{name}es"), format!("{}ies", name.trim_end_matches('y'))];
        plurals.iter().find_map(|plural| Some(self.named(plural).first()?.name))
    }

    fn grants<'a>(&self, role: &Member<'a>) -> impl Iterator<Item = Grant<'a>> {
        role.root.list("rules").iter().flat_map(move |rule| {
            let groups: HashSet<_> = texts(rule, "apiGroups").collect();
            let named = texts(rule, "resources").flat_map(|text| self.named(text.split('/').next().unwrap_or(text)));
            let granted = named.filter(move |resource| groups.contains(resource.group) || groups.contains("*"));
            granted.map(|resource| (role.workload_key(), role.kind, resource.name))
        })
    }
}

/// One rule of a role.
struct Context<'c> {
    role: &'c Member<'c>,
    groups: HashSet<&'c str>,
    verbs: HashSet<&'c str>,
    version: KubeVersion,
    /// Whether a role of that kind in this Workload grants the resource.
    is_granted: &'c dyn Fn(&'c str, &'static str) -> bool,
}

impl Context<'_> {
    fn fault(&self, text: &str, known: &Known) -> Option<String> {
        let name = text.split('/').next()?;
        let Some(usual) = known.named(name).first() else {
            return Some(format!("a rule names a resource in the plural; write `{}`", known.meant_by(name)?));
        };
        match known.named(name).iter().find(|resource| self.groups.contains(resource.group)) {
            None if self.serves_older_clusters(usual.name) => None,
            None => Some(format!("`{name}` are in the group {}; write that in `apiGroups`", quoted(usual.group))),
            Some(_) if text == "pods/logs" => Some("the subresource is `pods/log`; write that".to_owned()),
            Some(resource) if self.is_out_of_reach(resource) => Some(format!(
                "`{name}` are outside any namespace, where a Role has no say; move them to `clusterRules`"
            )),
            Some(_) => None,
        }
    }

    /// Whether the rule names the resource's former group, for this cluster or beside a rule with the present one.
    fn serves_older_clusters(&self, name: &'static str) -> bool {
        let end = ONCE_IN_EXTENSIONS.iter().find(|(former, _)| *former == name);
        self.groups.contains("extensions")
            && end
                .is_some_and(|(_, minor)| !self.version.is_at_least(*minor) || (self.is_granted)(self.role.kind, name))
    }

    fn is_out_of_reach(&self, resource: &ApiResource) -> bool {
        // A request about one namespace counts as inside it, and a binding is judged in its own namespace.
        let works_in_a_role: &[&str] = match resource.name {
            "namespaces" => &["*", "get", "update", "patch", "delete"],
            "clusterroles" => &["*", "bind"],
            _ => &[],
        };
        self.role.kind == Kind::Role.name()
            && !resource.is_namespaced
            && !works_in_a_role.iter().any(|verb| self.verbs.contains(verb))
            && !(self.is_granted)(Kind::ClusterRole.name(), resource.name)
    }
}
