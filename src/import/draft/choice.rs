//! Gives each related object its part in the Workload, which has room for one of most kinds.

use super::metadata::labels_of;
use super::nodes::Comparer;
use super::services::is_headless;
use crate::import::group::{Group, backend_of};
use crate::import::obstacle::Obstacle;
use crate::import::original::Original;
use crate::kube::Kind;
use crate::yaml::Node;

type Member<'a> = &'a Original<'a>;

pub(super) struct Choice<'a> {
    /// The main one comes first.
    pub services: Vec<Member<'a>>,
    pub ingress: Option<Member<'a>>,
    pub route: Option<Member<'a>>,
    pub monitor: Option<Member<'a>>,
    pub autoscaler: Option<Member<'a>>,
    pub budget: Option<Member<'a>>,
    pub account: Option<Member<'a>>,
    pub in_namespace: Rights<'a>,
    pub in_cluster: Rights<'a>,
}

#[derive(Default)]
pub(super) struct Rights<'a> {
    /// The role whose rules the Workload holds, and its binding.
    pub own: Option<(Member<'a>, Member<'a>)>,
    /// Bindings to roles that stay outside.
    pub bindings: Vec<Member<'a>>,
}

impl<'a> Choice<'a> {
    pub(super) fn of(group: &Group<'a>, compare: Comparer<'_>) -> Self {
        let mut services: Vec<_> = group.of_kind(Kind::Service).collect();
        let router = group.of_kind(Kind::Ingress).chain(group.of_kind(Kind::HttpRoute)).next();
        let backend = router.and_then(backend_of);
        let scraper = group.of_kind(Kind::ServiceMonitor).next();
        let rank = |service: Member<'_>| {
            let name = service.object.name();
            let is_scraped = scraper.is_some_and(|monitor| selects(monitor, service, compare));
            (Some(name) != backend, !is_scraped, name != group.controller.object.name(), is_headless(service))
        };
        if let Some(main) = services.iter().enumerate().min_by_key(|(_, service)| rank(service)).map(|(index, _)| index)
        {
            services.get_mut(..=main).into_iter().for_each(|start| start.rotate_right(1));
        }
        let main = services.first().copied();
        let leads_to_main =
            |router: &Member<'a>| main.is_some_and(|main| backend_of(router) == Some(main.object.name()));
        let account = group.of_kind(Kind::ServiceAccount).next();
        let rights = |role, binding| account.map(|_| Rights::of(group, role, binding)).unwrap_or_default();
        Self {
            ingress: group.of_kind(Kind::Ingress).find(leads_to_main),
            route: group.of_kind(Kind::HttpRoute).find(leads_to_main),
            monitor: group
                .of_kind(Kind::ServiceMonitor)
                .find(|monitor| main.is_some_and(|main| selects(monitor, main, compare))),
            autoscaler: group.of_kind(Kind::HorizontalPodAutoscaler).next(),
            budget: group.of_kind(Kind::PodDisruptionBudget).next(),
            in_namespace: rights(Kind::Role, Kind::RoleBinding),
            in_cluster: rights(Kind::ClusterRole, Kind::ClusterRoleBinding),
            account,
            services,
        }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = Member<'a>> {
        let single = [self.ingress, self.route, self.monitor, self.autoscaler, self.budget, self.account];
        self.services.iter().copied().chain(single.into_iter().flatten()).chain(self.rights())
    }

    pub(super) fn rights(&self) -> impl Iterator<Item = Member<'a>> {
        [&self.in_namespace, &self.in_cluster].into_iter().flat_map(|rights| {
            rights.own.into_iter().flat_map(|(role, binding)| [role, binding]).chain(rights.bindings.iter().copied())
        })
    }

    /// Why each of the other related objects stays.
    pub(super) fn unused(&self, group: &Group<'a>) -> Vec<Obstacle> {
        let used: foldhash::HashSet<_> = self.members().map(|member| member.places.start).collect();
        let unused = group.related.iter().filter(|member| !used.contains(&member.places.start));
        let references = self.rights().filter_map(|member| member.object.get("roleRef"));
        let bound: foldhash::HashSet<_> = references.map(|role| (role.text("kind"), role.text("name"))).collect();
        let why = |member: &Member<'a>| {
            let reason = match member.kind {
                Some(Kind::Role | Kind::ClusterRole | Kind::RoleBinding | Kind::ClusterRoleBinding)
                    if self.account.is_none() =>
                {
                    "its account is no part of the Workload"
                }
                Some(Kind::Role | Kind::ClusterRole) if member.object.list("rules").is_empty() => {
                    "it has no rules of its own"
                }
                Some(Kind::Role | Kind::ClusterRole)
                    if !bound.contains(&(member.object.text("kind"), Some(member.object.name()))) =>
                {
                    "its binding is no part of the Workload"
                }
                Some(Kind::Role | Kind::ClusterRole) => {
                    "a Workload holds the rules of one Role and of one ClusterRole, each with a binding of its own kind"
                }
                Some(Kind::Ingress | Kind::HttpRoute | Kind::ServiceMonitor) => {
                    "a Workload has one of this kind, for its main Service"
                }
                _ => "a Workload has only one of this kind",
            };
            Obstacle::within(member, None, reason)
        };
        unused.map(why).collect()
    }
}

fn selects(monitor: Member<'_>, service: Member<'_>, compare: Comparer<'_>) -> bool {
    let selector = monitor.object.at(&["spec", "selector", "matchLabels"]).map_or(&[][..], Node::entries);
    compare.split(selector, labels_of(&service.object)).1.is_empty()
}

impl<'a> Rights<'a> {
    fn of(group: &Group<'a>, role_kind: Kind, binding_kind: Kind) -> Self {
        let has_rules =
            |role: &Member<'a>| !role.object.list("rules").is_empty() && role.object.get("aggregationRule").is_none();
        let roles: foldhash::HashMap<_, _> =
            group.of_kind(role_kind).filter(has_rules).map(|role| (role.object.name(), role)).collect();
        let role_of = |binding: Member<'a>| {
            let reference =
                binding.object.get("roleRef").filter(|reference| reference.text("kind") == Some(role_kind.name()))?;
            Some((*roles.get(reference.text("name")?)?, binding))
        };
        let own = group
            .of_kind(binding_kind)
            .filter_map(role_of)
            .min_by_key(|(role, _)| role.object.name() != group.controller.object.name());
        let others = group.of_kind(binding_kind).filter(|binding| own.is_none_or(|(_, own)| !own.is_same(binding)));
        Self { own, bindings: others.collect() }
    }
}
