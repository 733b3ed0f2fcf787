//! The objects that a package sends to the cluster. One of the user's own is parsed only when a rule asks for it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::holder::Holder;
use super::index::Index;
use super::labels::LabelIndex;
use super::member::{ACCOUNT, CLAIM, CONFIG_MAP, Member, SECRET, SERVICE, text_at};
use super::pod::Pod;
use crate::kube::{Kind, KubeVersion, group_of};
use crate::package::{Expansion, Item, Package, Role, Stored};
use crate::settings::Settings;
use crate::yaml::Node;

/// The group and name of each kind that runs pods, and the kind that it counts as.
const CONTROLLERS: [(&str, &str, Kind); 8] = [
    ("apps", "Deployment", Kind::Deployment),
    ("apps", "StatefulSet", Kind::StatefulSet),
    ("apps", "DaemonSet", Kind::DaemonSet),
    ("batch", "Job", Kind::Job),
    ("batch", "CronJob", Kind::CronJob),
    ("apps", "ReplicaSet", Kind::Deployment),
    ("argoproj.io", "Rollout", Kind::Deployment),
    ("", "Pod", Kind::Deployment),
];

/// A selector is compared with no more pods than this, so that one over thousands of them costs no more.
pub(crate) const MOST_CANDIDATES: usize = 64;

/// By the name and kind of their target.
type Autoscalers<'a> = Index<'a, (&'a str, &'a str), Member<'a>>;

pub(crate) struct Survey<'a> {
    pub package: &'a Package<'a>,
    pub stored: &'a Stored<'a>,
    pub expansions: &'a [Expansion<'a>],
    pub version: KubeVersion,
    pub settings: &'a Settings,
    /// Those that are judged.
    pub pods: Vec<Pod<'a>>,
    /// The generated objects, and in a check of all objects the user's own.
    judged: HashMap<Kind, Vec<Member<'a>>>,
    /// The pods that are not judged.
    other_pods: OnceCell<(Vec<Pod<'a>>, LabelIndex<'a>)>,
    /// What gives a Secret in the cluster, by that Secret's name.
    providers: OnceCell<Index<'a, &'a str, Member<'a>>>,
    /// By group and kind.
    own: HashMap<(&'a str, &'a str), Vec<&'a Item>>,
    /// Where a followed `set-namespace` takes a Workload's namespace. Nothing if its objects go separate ways.
    moves: HashMap<&'a str, Option<&'a str>>,
    /// By name and kind.
    named: OnceCell<Index<'a, (&'a str, &'a str), Named<'a>>>,
    pods_by_label: OnceCell<LabelIndex<'a>>,
    autoscalers: OnceCell<Autoscalers<'a>>,
    holders: RefCell<HashMap<*const Node, Option<Rc<Holder<'a>>>>>,
}

#[derive(Clone, Copy)]
enum Named<'a> {
    Generated(Member<'a>),
    Own(&'a Item),
}

impl<'a> Survey<'a> {
    pub(crate) fn new(
        package: &'a Package<'a>,
        stored: &'a Stored<'a>,
        expansions: &'a [Expansion<'a>],
        settings: &'a Settings,
    ) -> Self {
        let (mut judged, mut pods) = (HashMap::<_, Vec<_>>::default(), Vec::with_capacity(expansions.len()));
        let mut moves = HashMap::default();
        for expansion in expansions {
            let written = expansion.source.item().subject.namespace.as_str();
            for built in expansion.objects.iter().flatten() {
                let member = Member::generated(built, expansion);
                if !written.is_empty() && built.kind.is_namespaced() {
                    let known = moves.entry(written).or_insert(Some(member.namespace));
                    known.take_if(|known| *known != member.namespace);
                }
                judged.entry(built.kind).or_default().push(member);
                pods.extend(Pod::of(member, built.kind));
            }
        }
        let mut own = HashMap::<_, Vec<_>>::default();
        for item in package.all().filter(|item| is_users_own(item)) {
            let kind = item.subject.kind.as_str();
            own.entry((group_of(&item.subject.api_version, kind), kind)).or_default().push(item);
        }
        let (named, pods_by_label, autoscalers, holders, other_pods, providers) = Default::default();
        let version = settings.kube_version;
        let mut survey = Self {
            package,
            stored,
            expansions,
            version,
            settings,
            pods,
            judged,
            other_pods,
            providers,
            own,
            moves,
            named,
            pods_by_label,
            autoscalers,
            holders,
        };
        if settings.judges_all() {
            for (kind, item) in
                package.all().filter(|item| is_users_own(item)).filter_map(|item| Some((item.kind()?, item)))
            {
                let member = survey.read(item);
                survey.judged.entry(kind).or_default().extend(member);
            }
            let own: Vec<_> = survey.own_pods(|_| true).collect();
            survey.pods.extend(own);
        }
        survey
    }

    pub(crate) fn judged(&self, kind: Kind) -> &[Member<'a>] {
        self.judged.get(&kind).map_or(&[], Vec::as_slice)
    }

    /// The user's own objects of any kind, without those that can't be read.
    pub(crate) fn own_of(&self, group: &'a str, kind: &'a str) -> impl Iterator<Item = Member<'a>> {
        self.own_items(group, kind).iter().filter_map(|item| self.read(item))
    }

    /// Those of them that are judged.
    pub(crate) fn judged_of(&self, group: &'a str, kind: &'a str) -> impl Iterator<Item = Member<'a>> {
        self.settings.judges_all().then(|| self.own_of(group, kind)).into_iter().flatten()
    }

    pub(crate) fn own_items(&self, group: &'a str, kind: &'a str) -> &[&'a Item] {
        self.own.get(&(group, kind)).map_or(&[], Vec::as_slice)
    }

    /// In no order.
    pub(crate) fn all_own_items(&self) -> impl Iterator<Item = &'a Item> {
        self.own.values().flatten().copied()
    }

    /// The judged objects of a kind, and then the others.
    pub(crate) fn all(&self, kind: Kind) -> impl Iterator<Item = Member<'a>> {
        let others = (!self.settings.judges_all()).then(|| self.own_of(kind.group(), kind.name()));
        self.judged(kind).iter().copied().chain(others.into_iter().flatten())
    }

    pub(crate) fn read(&self, item: &'a Item) -> Option<Member<'a>> {
        let member = Member::own(self.package.resource(item)?);
        // The keys of an encrypted file are plain, but its values are not.
        let is_judged = self.settings.judges_all() && member.root.get("sops").is_none();
        Some(Member { namespace: self.final_namespace(member.namespace), is_judged, ..member })
    }

    /// On a first render, a `set-namespace` after this function has yet to move the user's own objects.
    pub(crate) fn final_namespace(&self, written: &'a str) -> &'a str {
        self.moves.get(written).copied().flatten().unwrap_or(written)
    }

    fn own_pods(&self, is_wanted: fn(Kind) -> bool) -> impl Iterator<Item = Pod<'a>> {
        let kinds = CONTROLLERS.into_iter().filter(move |(.., kind)| is_wanted(*kind));
        // A chart's test runs for a moment, with the labels of what it tests.
        let is_a_test = |it: &Member<'_>| it.kind == "Pod" && it.annotations().any(|(key, _)| key == "helm.sh/hook");
        kinds.flat_map(move |(group, name, kind)| {
            self.own_of(group, name).filter(move |it| !is_a_test(it)).filter_map(move |it| Pod::of(it, kind))
        })
    }

    /// The pods that are not judged, of the kinds that `is_wanted` takes.
    pub(crate) fn other_pods(&self, is_wanted: fn(Kind) -> bool) -> impl Iterator<Item = Pod<'a>> {
        (!self.settings.judges_all()).then(|| self.own_pods(is_wanted)).into_iter().flatten()
    }

    /// The first pods that have all the labels of a map, whether they are judged or not.
    pub(crate) fn any_pods_with<'s>(
        &'s self,
        labels: Option<&'a Node>,
        namespace: &'s str,
    ) -> impl Iterator<Item = &'s Pod<'a>> {
        let others = std::iter::once(()).flat_map(move |()| {
            let (pods, index) = self.other_pods.get_or_init(|| {
                let pods: Vec<_> = self.other_pods(|_| true).collect();
                let index = LabelIndex::new(pods.iter().map(|pod| (pod.namespace(), &pod.labels)));
                (pods, index)
            });
            index
                .candidates(labels, namespace)
                .filter_map(|position| pods.get(position))
                .filter(move |pod| pod.labels.include(labels))
        });
        self.pods_with(labels, namespace).chain(others).take(MOST_CANDIDATES)
    }

    /// Whether the input has a controller of this kind and name.
    pub(crate) fn has_controller(&self, kind: &str, name: &str) -> bool {
        self.package.named(kind, name).any(is_users_own)
    }

    /// The SealedSecrets, ExternalSecrets and Certificates, by the name of the Secret that each gives.
    pub(crate) fn providers(&self) -> &Index<'a, &'a str, Member<'a>> {
        self.providers.get_or_init(|| {
            let kinds = [
                ("bitnami.com", "SealedSecret"),
                ("external-secrets.io", "ExternalSecret"),
                ("cert-manager.io", "Certificate"),
            ];
            let members = kinds.into_iter().flat_map(|(group, kind)| self.own_of(group, kind));
            let name = |it: &Member<'a>| {
                text_at(it.root, &["spec", "target", "name"])
                    .or(text_at(it.root, &["spec", "secretName"]))
                    .unwrap_or(it.name)
            };
            members.map(|member| (name(&member), member.namespace, member)).collect()
        })
    }

    /// Whether an account, claim, ConfigMap, Secret or Service of that name may be in the namespace.
    pub(crate) fn has(&self, kind: &'a str, name: &'a str, namespace: &str) -> bool {
        self.named().count(&(name, kind), namespace) > 0
    }

    /// The one object that such a name means. Nothing if that is absent, unreadable or in doubt: the package may hold
    /// a copy for each environment, or an object and a patch for it.
    pub(crate) fn find(&self, kind: &'a str, name: &'a str, namespace: &str) -> Option<Member<'a>> {
        let mut found = self.named().get(&(name, kind), namespace);
        match (found.next()?, found.next()) {
            (Named::Generated(member), None) => Some(*member),
            (Named::Own(item), None) => self.read(item),
            (_, Some(_)) => None,
        }
    }

    /// The ConfigMap or Secret that [`Self::find`] gives, if all its keys are known.
    pub(crate) fn holder(&self, kind: &'a str, name: &'a str, namespace: &str) -> Option<Rc<Holder<'a>>> {
        let mut providers = self.providers().get(&name, namespace).filter(|_| kind == SECRET);
        let (member, read): (_, fn(_) -> _) = match (providers.next(), providers.next()) {
            (None, _) => (self.find(kind, name, namespace)?, Holder::of),
            (Some(provider), None) if !self.has(kind, name, namespace) => (*provider, Holder::provided_by),
            _ => return None,
        };
        self.holders.borrow_mut().entry(member.key()).or_insert_with(|| read(member).map(Rc::new)).clone()
    }

    fn named(&self) -> &Index<'a, (&'a str, &'a str), Named<'a>> {
        self.named.get_or_init(|| {
            let kinds = [ACCOUNT, CLAIM, CONFIG_MAP, SECRET, SERVICE].into_iter();
            let generated =
                kinds.clone().filter_map(Kind::named).flat_map(|kind| self.judged(kind)).filter(|one| one.is_generated);
            let generated = generated.map(|one| ((one.name, one.kind), one.namespace, Named::Generated(*one)));
            let own = kinds.flat_map(|kind| self.own_items("", kind)).map(|&item| {
                let subject = &item.subject;
                (
                    (subject.name.as_str(), subject.kind.as_str()),
                    self.final_namespace(&subject.namespace),
                    Named::Own(item),
                )
            });
            generated.chain(own).collect()
        })
    }

    pub(crate) fn pods_by_label(&self) -> &LabelIndex<'a> {
        self.pods_by_label.get_or_init(|| LabelIndex::new(self.pods.iter().map(|pod| (pod.namespace(), &pod.labels))))
    }

    /// The judged pods that have all the labels of a map. None for an empty map.
    pub(crate) fn pods_with(&self, labels: Option<&'a Node>, namespace: &str) -> impl Iterator<Item = &Pod<'a>> {
        let candidates = self.pods_by_label().candidates(labels, namespace);
        candidates.filter_map(|position| self.pods.get(position)).filter(move |pod| pod.labels.include(labels))
    }

    /// HorizontalPodAutoscalers, and KEDA's ScaledObjects, each of which makes one.
    pub(crate) fn autoscalers(&self) -> &Autoscalers<'a> {
        self.autoscalers.get_or_init(|| {
            let scaled_objects = self.own_items("keda.sh", "ScaledObject").iter().filter_map(|item| self.read(item));
            let by_target = self.all(Kind::HorizontalPodAutoscaler).chain(scaled_objects).filter_map(|scaler| {
                let target = scaler.root.at(&["spec", "scaleTargetRef"])?;
                let kind = target.text("kind").unwrap_or("Deployment");
                let group = group_of(target.text("apiVersion").unwrap_or("apps/v1"), kind);
                let is_known = CONTROLLERS.iter().any(|known| (known.0, known.1) == (group, kind));
                is_known.then_some(((target.text("name")?, kind), scaler.namespace, scaler))
            });
            by_target.collect()
        })
    }

    /// `Secret db (in db.yaml)`, or `Service web of Workload web (in web.yaml)`
    pub(crate) fn describe(&self, member: &Member<'_>) -> String {
        let written = self.package.layout.located(member.written.item);
        if member.is_generated { format!("{} {} of {written}", member.kind, member.name) } else { written }
    }
}

/// What an earlier run generated is about to be replaced or pruned, or has been judged by its own package's run.
pub(crate) fn is_users_own(item: &Item) -> bool {
    matches!(item.role, Role::Foreign | Role::ConfigMap) && !item.marks.local_config && !item.marks.function
}
