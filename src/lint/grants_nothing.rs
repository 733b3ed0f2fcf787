//! A resource in an RBAC rule that the rule can't grant. The API server stores any name under any group.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};

use super::survey::Survey;
use super::survey::api_resources::{self, ApiResource, may_be_custom};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::{Kind, KubeVersion};
use crate::package::Item;
use crate::yaml::Node;

rules! {
    GRANTS_NOTHING = "grants-nothing", Warning,
        when "a role's rule matches no request: `GET`, `Pods`, a singular, a wrong group or one with a version, or in a Role a resource outside any namespace",
        cure "follow the message, or move it to `clusterRules`",
        example "rules: [{apiGroups: [''], resources: [pod], verbs: [GET]}]",
        source "https://kubernetes.io/docs/reference/access-authn-authz/rbac/#referring-to-resources";
}

/// What `extensions` once served, and the minor version that ended it.
const ONCE_IN_EXTENSIONS: [(&str, u32); 5] =
    [("daemonsets", 16), ("deployments", 16), ("replicasets", 16), ("networkpolicies", 16), ("ingresses", 22)];

const VERBS: [&str; 9] = ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "bind"];

/// A bit for each of [`VERBS`], and one for all others.
#[derive(Clone, Copy, Default)]
struct Verbs(u16);

/// What does take effect, by Workload and resource.
type Grants<'a> = HashMap<(*const Item, &'a str), Verbs>;

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let roles = || survey.judged(Kind::Role).iter().chain(survey.judged(Kind::ClusterRole));
    let known = LazyCell::new(Known::new);
    let mut grants = Grants::default();
    let mut faults = Vec::new();
    for role in roles() {
        for rule in role.root.list("rules") {
            let groups: HashSet<_> = texts(rule, "apiGroups").collect();
            // Validation has reported a group with a version.
            let is_judged = !groups.iter().any(|group| may_be_custom(group) || group.contains('/') || *group == "v1");
            let verbs = Verbs::of(texts(rule, "verbs"));
            let context = Context { is_role: role.kind == Kind::Role.name(), groups, verbs, version: survey.version };
            for (node, text) in rule.list("resources").iter().filter_map(|node| Some((node, node.as_str()?))) {
                match context.fault(text, &known) {
                    None => grants.entry((role.workload_key(), text)).or_default().0 |= verbs.0,
                    Some(fault) if is_judged => faults.push((role, node, text, verbs, fault)),
                    Some(_) => {}
                }
            }
        }
    }
    // Roles often keep an entry for older clusters beside the one that works. Nothing fails for that.
    for (role, node, text, verbs, fault) in faults {
        if grants.get(&(role.workload_key(), text)).is_none_or(|granted| verbs.0 & !granted.0 != 0) {
            warnings.add(Rule::GRANTS_NOTHING, (role, node), &format!("this grants nothing: {fault}"));
        }
    }
}

impl Verbs {
    fn of<'v>(verbs: impl IntoIterator<Item = &'v str>) -> Self {
        let bits = |verb| match verb {
            "*" => u16::MAX,
            _ => 1 << VERBS.iter().position(|known| *known == verb).unwrap_or(VERBS.len()),
        };
        Self(verbs.into_iter().fold(0, |all, verb| all | bits(verb)))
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
}

/// One rule of a Role or a ClusterRole.
struct Context<'c> {
    is_role: bool,
    groups: HashSet<&'c str>,
    verbs: Verbs,
    version: KubeVersion,
}

impl Context<'_> {
    fn fault(&self, text: &str, known: &Known) -> Option<String> {
        let name = text.split('/').next()?;
        let Some(usual) = known.named(name).first() else {
            return Some(format!("a rule names a resource in the plural; write `{}`", known.meant_by(name)?));
        };
        let is_named = |resource: &&ApiResource| self.groups.contains(resource.group) || self.groups.contains("*");
        match known.named(name).iter().find(is_named) {
            None if self.names_a_former_group_in_time(name) => None,
            None => Some(format!(
                "`{name}` are in the group {}; write that in `apiGroups`, or after a dot in a short rule",
                quoted(usual.group)
            )),
            Some(_) if text == "pods/logs" => Some("the subresource is `pods/log`; write that".to_owned()),
            Some(resource) if self.is_out_of_reach(resource) => Some(format!(
                "`{name}` are outside any namespace, where a Role has no say; move them to a ClusterRole, which `clusterRules` gives in a Workload"
            )),
            Some(_) => None,
        }
    }

    fn names_a_former_group_in_time(&self, name: &str) -> bool {
        self.groups.contains("extensions")
            && ONCE_IN_EXTENSIONS.iter().any(|(former, end)| *former == name && !self.version.is_at_least(*end))
    }

    fn is_out_of_reach(&self, resource: &ApiResource) -> bool {
        // A request about one namespace counts as inside it, and a binding is judged in its own namespace.
        let works_in_a_role = match resource.name {
            "namespaces" => Verbs::of(["get", "update", "patch", "delete"]),
            "clusterroles" => Verbs::of(["bind"]),
            _ => Verbs::default(),
        };
        self.is_role && !resource.is_namespaced && self.verbs.0 & works_in_a_role.0 == 0
    }
}
