//! A name that nothing in the package has, one typo away from an object of that kind which nothing uses.

use std::cell::LazyCell;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::survey::names::{is_typo, variants};

use super::survey::references::{self, Reference};
use super::survey::{ACCOUNT, CLAIM, CONFIG_MAP, Index, Member, SECRET, Survey, list_at};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::package::Item;
use crate::yaml::Node;

rules! {
    MISSPELT_REFERENCE = "misspelt-reference", Warning,
        when "a name is one typo away from an object that nothing uses, or lacks the hash that kustomize gave it",
        cure "take the proposed name",
        example "envFrom: [{configMapRef: {name: setings}}]",
        source "checks.md#references";
}

/// Every namespace has these.
const ALWAYS_THERE: [(&str, &str); 2] = [(ACCOUNT, "default"), (CONFIG_MAP, "kube-root-ca.crt")];

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let unused = LazyCell::new(|| unused_by_variant(survey));
    let mentions = LazyCell::new(|| Mentions::read(survey));
    let hashed = LazyCell::new(|| hashed_by_stem(survey));
    for (owner, reference) in judged_references(survey) {
        let Reference { kind, name, node, .. } = reference;
        if !survey.own_items("", kind).is_empty()
            && !survey.has(kind, name, owner.namespace)
            && survey.providers().count(&name, owner.namespace) == 0
            && let Some(meant) = hashed
                .get(&(without_hash(name).unwrap_or(name), kind), owner.namespace)
                .next()
                .and_then(|item| survey.read(item))
        {
            let message = format!(
                "there is no {kind} {}, but kustomize has generated {}; generate it in the kustomization that has this object, or in one above",
                quoted(name),
                quoted(meant.name)
            );
            warnings.add_pair(
                Rule::MISSPELT_REFERENCE,
                (owner, node),
                &message,
                (&meant, meant.name_node()),
                "has a hash",
            );
        }
        if reference.is_optional
            || survey.own_items("", kind).is_empty()
            || survey.has(kind, name, "")
            || ALWAYS_THERE.contains(&(kind, name))
            || unused.is_empty()
        {
            continue;
        }
        let mut near = variants(name).flat_map(|variant| unused.get(&(variant, kind), owner.namespace));
        let meant = near.find(|item| is_typo(name, &item.subject.name) && !mentions.uses(kind, &item.subject.name));
        if let Some(meant) = meant.filter(|_| !mentions.may_provide(name)).and_then(|item| survey.read(item)) {
            let message = format!(
                "the package has no {kind} {}, and nothing uses {}; did you mean {}?",
                quoted(name),
                survey.describe(&meant),
                quoted(meant.name)
            );
            warnings
                .add_pair(Rule::MISSPELT_REFERENCE, (owner, node), &message, (&meant, meant.name_node()), "unused")
                .propose(name, meant.name);
        }
    }
}

/// kustomize's hash has ten characters, and avoids those that could form words.
fn without_hash(name: &str) -> Option<&str> {
    let (stem, hash) = name.rsplit_once('-')?;
    (hash.len() == 10 && hash.bytes().all(|byte| b"2456789bcdfghkmt".contains(&byte))).then_some(stem)
}

fn hashed_by_stem<'a>(survey: &Survey<'a>) -> Index<'a, (&'a str, &'a str), &'a Item> {
    let items = [CONFIG_MAP, SECRET]
        .into_iter()
        .flat_map(|kind| survey.own_items("", kind).iter().map(move |item| (kind, *item)));
    items
        .filter_map(|(kind, item)| {
            Some(((without_hash(&item.subject.name)?, kind), item.subject.namespace.as_str(), item))
        })
        .collect()
}

fn judged_references<'s, 'a>(survey: &'s Survey<'a>) -> impl Iterator<Item = (&'s Member<'a>, Reference<'a>)> {
    let of_pods = survey.pods.iter().flat_map(|pod| references::of(pod).map(|reference| (&pod.controller, reference)));
    let secrets = |kind, list: &'static [&'static str], field: &'static str| {
        survey.judged(kind).iter().flat_map(move |owner| {
            let names = list_at(owner.root, list).iter().filter_map(move |entry| entry.get(field));
            names.filter_map(move |name| Some((owner, Reference::new(SECRET, name)?)))
        })
    };
    of_pods.chain(secrets(Kind::ServiceAccount, &["imagePullSecrets"], "name")).chain(secrets(
        Kind::Ingress,
        &["spec", "tls"],
        "secretName",
    ))
}

/// The user's objects that nothing judged names.
fn unused_by_variant<'a>(survey: &Survey<'a>) -> Index<'a, (SmolStr, &'a str), &'a Item> {
    let used: HashSet<_> = judged_references(survey).map(|(_, reference)| (reference.kind, reference.name)).collect();
    let mut entries = Vec::new();
    for kind in [ACCOUNT, CLAIM, CONFIG_MAP, SECRET] {
        for &item in survey.own_items("", kind).iter().filter(|item| !used.contains(&(kind, &*item.subject.name))) {
            entries.extend(
                variants(&item.subject.name)
                    .map(|variant| ((variant, kind), survey.final_namespace(&item.subject.namespace), item)),
            );
        }
    }
    entries.into_iter().collect()
}

/// The names in the user's own objects. Reading them parses nearly all, so it waits for a likely typo.
#[derive(Default)]
struct Mentions<'a> {
    by_pods: HashSet<(&'static str, &'a str)>,
    /// Every text of the kinds that may name an object anywhere: Ingresses, roles, custom resources.
    elsewhere: HashSet<&'a str>,
    /// The names of custom resources. A SealedSecret or an ExternalSecret gives a Secret of its own name.
    custom_names: HashSet<&'a str>,
}

impl<'a> Mentions<'a> {
    fn read(survey: &Survey<'a>) -> Self {
        let mut mentions = Self::default();
        for pod in survey.other_pods(|_| true) {
            mentions.by_pods.extend(references::of(&pod).map(|reference| (reference.kind, reference.name)));
        }
        for item in survey.all_own_items() {
            match item.kind() {
                None if matches!(
                    &*item.subject.kind,
                    SECRET
                        | "Namespace"
                        | "PersistentVolume"
                        | "CustomResourceDefinition"
                        | "Pod"
                        | "ReplicaSet"
                        | "Rollout"
                ) =>
                {
                    continue;
                }
                Some(Kind::Ingress | Kind::ServiceAccount) if survey.settings.judges_all() => {
                    let member = survey.read(item);
                    mentions.elsewhere.extend(member.iter().flat_map(Member::annotations).map(|(_, value)| value));
                    continue;
                }
                None => drop(mentions.custom_names.insert(&item.subject.name)),
                Some(Kind::Ingress | Kind::Role | Kind::ClusterRole | Kind::ServiceAccount | Kind::ServiceMonitor) => {}
                Some(_) => continue,
            }
            survey.read(item).into_iter().for_each(|member| mentions.gather(member.root));
        }
        mentions
    }

    fn gather(&mut self, node: &'a Node) {
        self.elsewhere.extend(node.as_str());
        let fields = node.entries().iter().filter(|(key, _)| !matches!(key.as_str(), "metadata" | "matchLabels"));
        fields.map(|(_, value)| value).chain(node.items()).for_each(|child| self.gather(child));
    }

    fn uses(&self, kind: &'static str, name: &'a str) -> bool {
        self.by_pods.contains(&(kind, name)) || self.elsewhere.contains(name)
    }

    fn may_provide(&self, name: &str) -> bool {
        self.custom_names.contains(name) || self.elsewhere.contains(name)
    }
}
