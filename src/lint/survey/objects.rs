//! The objects that a package sends to the cluster. One of the user's own is parsed only when a rule asks for it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::holder::Holder;
use super::index::Index;
use super::labels::LabelIndex;
use super::member::{ACCOUNT, CLAIM, CONFIG_MAP, Member, SECRET, SERVICE};

use super::pod::Pod;
use crate::kube::{Kind, KubeVersion, group_of};
use crate::package::{Expansion, Item, Package, Role, Stored};
use crate::yaml::Node;

const CONTROLLERS: [Kind; 5] = [Kind::Deployment, Kind::StatefulSet, Kind::DaemonSet, Kind::Job, Kind::CronJob];

/// By the name and kind of their target.
type Autoscalers<'a> = Index<'a, (&'a str, &'a str), Member<'a>>;

pub(crate) struct Survey<'a> {
    pub package: &'a Package<'a>,
    pub stored: &'a Stored<'a>,
    pub expansions: &'a [Expansion<'a>],
    pub version: KubeVersion,
    /// Those of generated controllers.
    pub pods: Vec<Pod<'a>>,
    generated: HashMap<Kind, Vec<Member<'a>>>,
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
        version: KubeVersion,
    ) -> Self {
        let (mut generated, mut pods) = (HashMap::<_, Vec<_>>::default(), Vec::with_capacity(expansions.len()));
        let mut moves = HashMap::default();
        for expansion in expansions {
            let written = expansion.source.item().subject.namespace.as_str();
            for built in expansion.objects.iter().flatten() {
                let member = Member::generated(built, expansion);
                if !written.is_empty() && built.kind.is_namespaced() {
                    let known = moves.entry(written).or_insert(Some(member.namespace));
                    known.take_if(|known| *known != member.namespace);
                }
                generated.entry(built.kind).or_default().push(member);
                pods.extend(Pod::of(member, built.kind));
            }
        }
        let mut own = HashMap::<_, Vec<_>>::default();
        for item in package.all().filter(|item| is_users_own(item)) {
            let kind = item.subject.kind.as_str();
            own.entry((group_of(&item.subject.api_version, kind), kind)).or_default().push(item);
        }
        let (named, pods_by_label, autoscalers, holders) = Default::default();
        Self {
            package,
            stored,
            expansions,
            version,
            pods,
            generated,
            own,
            moves,
            named,
            pods_by_label,
            autoscalers,
            holders,
        }
    }

    pub(crate) fn generated(&self, kind: Kind) -> &[Member<'a>] {
        self.generated.get(&kind).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn own_items(&self, group: &'a str, kind: &'a str) -> &[&'a Item] {
        self.own.get(&(group, kind)).map_or(&[], Vec::as_slice)
    }

    /// In no order.
    pub(crate) fn all_own_items(&self) -> impl Iterator<Item = &'a Item> {
        self.own.values().flatten().copied()
    }

    /// The user's own objects of a kind, without those that can't be read.
    pub(crate) fn own(&self, kind: Kind) -> impl Iterator<Item = Member<'a>> {
        self.own_items(kind.group(), kind.name()).iter().filter_map(|item| self.read(item))
    }

    /// The generated objects of a kind, and then the user's own.
    pub(crate) fn all(&self, kind: Kind) -> impl Iterator<Item = Member<'a>> {
        self.generated(kind).iter().copied().chain(self.own(kind))
    }

    pub(crate) fn read(&self, item: &'a Item) -> Option<Member<'a>> {
        let member = Member::own(self.package.resource(item)?);
        Some(Member { namespace: self.final_namespace(member.namespace), ..member })
    }

    /// On a first render, a `set-namespace` after this function has yet to move the user's own objects.
    pub(crate) fn final_namespace(&self, written: &'a str) -> &'a str {
        self.moves.get(written).copied().flatten().unwrap_or(written)
    }

    /// The pods of the user's own controllers, of the kinds that `is_wanted` takes.
    pub(crate) fn own_pods(&self, is_wanted: fn(Kind) -> bool) -> impl Iterator<Item = Pod<'a>> {
        let kinds = CONTROLLERS.into_iter().filter(move |kind| is_wanted(*kind));
        kinds.flat_map(|kind| self.own(kind).filter_map(move |controller| Pod::of(controller, kind)))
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
        let member = self.find(kind, name, namespace)?;
        self.holders.borrow_mut().entry(member.key()).or_insert_with(|| Holder::of(member).map(Rc::new)).clone()
    }

    fn named(&self) -> &Index<'a, (&'a str, &'a str), Named<'a>> {
        self.named.get_or_init(|| {
            let kinds = [ACCOUNT, CLAIM, CONFIG_MAP, SECRET, SERVICE].into_iter();
            let generated = kinds.clone().filter_map(Kind::named).flat_map(|kind| self.generated(kind));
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

    /// The generated pods that have all the labels of a map. None for an empty map.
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
                let kind = Kind::of(
                    target.text("apiVersion").unwrap_or("apps/v1"),
                    target.text("kind").unwrap_or("Deployment"),
                )?;
                Some(((target.text("name")?, kind.name()), scaler.namespace, scaler))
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
fn is_users_own(item: &Item) -> bool {
    matches!(item.role, Role::Foreign | Role::ConfigMap) && !item.marks.local_config
}
