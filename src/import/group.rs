//! Which objects belong to one controller alone.

use foldhash::HashMap;

use super::lookup::{LabelIndex, Sole};
use super::original::Original;
use crate::kube::Kind;
use crate::package::Item;

/// A controller, and the objects that nothing else in the input uses.
#[derive(Clone)]
pub(super) struct Group<'a> {
    pub controller: &'a Original<'a>,
    /// In input order.
    pub related: Vec<&'a Original<'a>>,
}

impl<'a> Group<'a> {
    pub(super) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &'a Original<'a>> + Clone + use<'a, '_> {
        self.related.iter().copied().filter(move |member| member.kind == Some(kind))
    }
}

/// A kind, a namespace and a name.
type Name<'a> = (&'a str, &'a str, &'a str);

/// One group for each controller. `all` has no object that another one owns.
pub(super) fn group<'a>(all: &[&'a Original<'a>], items: &'a [Item]) -> Vec<Group<'a>> {
    let index = Index::new(all, items);
    let mut owners: Vec<Option<usize>> = vec![None; all.len()];
    // Each round may depend on the owners that the rounds before it found.
    let rounds: [&[Kind]; 3] = [
        &[Kind::Service, Kind::ServiceAccount, Kind::HorizontalPodAutoscaler, Kind::PodDisruptionBudget],
        &[Kind::Ingress, Kind::HttpRoute, Kind::ServiceMonitor, Kind::RoleBinding, Kind::ClusterRoleBinding],
        &[Kind::Role, Kind::ClusterRole],
    ];
    for kinds in rounds {
        let of_round =
            all.iter().enumerate().filter(|(_, original)| original.kind.is_some_and(|kind| kinds.contains(&kind)));
        let is_free = |(_, original): &(usize, &&'a Original<'a>)| {
            index.by_name.get(&name_of(original)).is_some() && !original.is_generated()
        };
        let found: Vec<_> =
            of_round.filter(is_free).map(|(id, original)| (id, index.owner(original, &owners))).collect();
        for (id, owner) in found {
            owners.get_mut(id).into_iter().for_each(|slot| *slot = owner);
        }
    }

    let mut related: HashMap<usize, Vec<_>> = HashMap::default();
    for (original, owner) in all.iter().zip(owners).filter_map(|(original, owner)| Some((*original, owner?))) {
        related.entry(owner).or_default().push(original);
    }
    let controllers = all.iter().enumerate().filter(|(_, original)| original.is_controller());
    controllers.map(|(id, controller)| Group { controller, related: related.remove(&id).unwrap_or_default() }).collect()
}

fn name_of<'a>(original: &'a Original<'a>) -> Name<'a> {
    let is_namespaced = original.kind.is_none_or(Kind::is_namespaced);
    let subject = &original.item.subject;
    (&subject.kind, if is_namespaced { &subject.namespace } else { "" }, &subject.name)
}

/// Numbers are positions among the originals. Those beyond them stand for Workloads, whose pods count as well.
struct Index<'a> {
    by_name: Sole<Name<'a>, usize>,
    pods: LabelIndex<'a>,
    services: LabelIndex<'a>,
    /// By the account's namespace and name.
    account_users: Sole<(&'a str, &'a str), usize>,
    /// By the role.
    bindings: Sole<Name<'a>, usize>,
}

impl<'a> Index<'a> {
    fn new(all: &[&'a Original<'a>], items: &'a [Item]) -> Self {
        let (mut pods, mut services) = (LabelIndex::default(), LabelIndex::default());
        let (mut account_users, mut bindings) = (Vec::new(), Vec::new());
        for (id, original) in all.iter().copied().enumerate() {
            let (object, namespace) = (&original.object, original.object.namespace());
            // A Pod, a ReplicaSet and many custom kinds keep these where a controller does.
            let template = object.pod_template().or(object.at(&["spec", "template"])).unwrap_or(object);
            let labels = template.at(&["metadata", "labels"]);
            match original.kind {
                Some(Kind::Service) => labels.into_iter().for_each(|labels| services.add(id, namespace, labels)),
                Some(Kind::RoleBinding | Kind::ClusterRoleBinding) => {
                    bindings.extend(role_of(original).map(|role| (role, id)))
                }
                // A chart's test runs for a moment, with the labels of what it tests.
                None if object.at(&["metadata", "annotations", "helm.sh/hook"]).is_some() => {}
                _ if template.at(&["spec", "containers"]).is_some() => {
                    labels.into_iter().for_each(|labels| pods.add(id, namespace, labels));
                }
                _ => {}
            }
            let account =
                template.get("spec").and_then(|pod| pod.text("serviceAccountName").or(pod.text("serviceAccount")));
            account_users.extend(account.map(|account| ((namespace, account), id)));
        }
        for (workload, id) in items.iter().filter_map(Item::workload).zip(all.len()..) {
            let (Some(spec), namespace) = (workload.tree.root.get("spec"), workload.item.subject.namespace.as_str())
            else {
                continue;
            };
            let labels = [spec.get("selector"), spec.get("labels"), spec.at(&["podTemplate", "metadata", "labels"])];
            labels.into_iter().flatten().for_each(|labels| pods.add(id, namespace, labels));
            account_users.extend(spec.text("serviceAccount").map(|account| ((namespace, account), id)));
        }
        Self {
            by_name: all.iter().copied().map(name_of).zip(0..).collect(),
            pods,
            services,
            account_users: account_users.into_iter().collect(),
            bindings: bindings.into_iter().collect(),
        }
    }

    fn owner(&self, original: &'a Original<'a>, owners: &[Option<usize>]) -> Option<usize> {
        let (object, namespace) = (&original.object, original.object.namespace());
        let owner_of = |id: usize| owners.get(id).copied().flatten();
        let named = |kind, namespace, name| self.by_name.get(&(kind, namespace, name));
        let match_labels = || {
            let selector = object.at(&["spec", "selector"])?;
            selector.get("matchLabels").filter(|_| selector.get("matchExpressions").is_none())
        };
        match original.kind? {
            Kind::Service => self.pods.sole(namespace, object.at(&["spec", "selector"])?),
            Kind::PodDisruptionBudget => self.pods.sole(namespace, match_labels()?),
            Kind::HorizontalPodAutoscaler => {
                let target = object.at(&["spec", "scaleTargetRef"])?;
                named(target.text("kind")?, namespace, target.text("name")?)
            }
            // Every pod that names no account runs as `default`.
            Kind::ServiceAccount if object.name() != "default" => self.account_users.get(&(namespace, object.name())),
            Kind::Ingress | Kind::HttpRoute => owner_of(named("Service", namespace, backend_of(original)?)?),
            Kind::ServiceMonitor => owner_of(self.services.sole(namespace, match_labels()?)?),
            kind @ (Kind::RoleBinding | Kind::ClusterRoleBinding) => {
                let [subject] = object.list("subjects") else { return None };
                let home = subject.text("namespace").unwrap_or(namespace);
                if kind == Kind::RoleBinding && home != namespace {
                    return None;
                }
                owner_of(named(subject.text("kind")?, home, subject.text("name")?)?)
            }
            Kind::Role | Kind::ClusterRole => owner_of(self.bindings.get(&name_of(original))?),
            _ => None,
        }
    }
}

fn role_of<'a>(binding: &'a Original<'a>) -> Option<Name<'a>> {
    let role = binding.object.get("roleRef")?;
    let kind = role.text("kind")?;
    Some((kind, if kind == "Role" { binding.object.namespace() } else { "" }, role.text("name")?))
}

/// The Service that gets all the traffic of an Ingress or a route.
pub(super) fn backend_of<'a>(original: &'a Original<'_>) -> Option<&'a str> {
    let spec = original.object.get("spec")?;
    let paths = spec.list("rules").iter().filter_map(|rule| rule.get("http")).flat_map(|http| http.list("paths"));
    let backends = paths.filter_map(|path| path.get("backend")).chain(spec.get("defaultBackend"));
    let references = spec.list("rules").iter().flat_map(|rule| rule.list("backendRefs"));
    let mut names = backends
        .map(|backend| backend.get("service").and_then(|service| service.text("name")).or(backend.text("serviceName")))
        .chain(references.map(|reference| reference.text("name")));
    let first = names.next()?;
    first.filter(|_| names.all(|name| name == first))
}
