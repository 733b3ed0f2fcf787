//! A name that nothing in the package has, one slip away from an object of that kind which nothing uses.

use std::cell::LazyCell;

use foldhash::HashSet;
use smol_str::{SmolStr, format_smolstr};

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
        when "a name is one slip away from a ConfigMap, Secret, claim or account that nothing uses",
        cure "take the proposed name";
}

/// Shorter names differ by one letter on purpose. The upper bound keeps the index small.
const JUDGED_LENGTHS: std::ops::RangeInclusive<usize> = 4..=80;
/// Every namespace has these.
const ALWAYS_THERE: [(&str, &str); 2] = [(ACCOUNT, "default"), (CONFIG_MAP, "kube-root-ca.crt")];

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let unused = LazyCell::new(|| unused_by_variant(survey));
    let mentions = LazyCell::new(|| Mentions::read(survey));
    for (owner, reference) in generated_references(survey) {
        let Reference { kind, name, node, .. } = reference;
        if reference.is_optional
            || survey.own_items("", kind).is_empty()
            || survey.has(kind, name, "")
            || ALWAYS_THERE.contains(&(kind, name))
            || unused.is_empty()
        {
            continue;
        }
        let mut near = variants(name).flat_map(|variant| unused.get(&(variant, kind), owner.namespace));
        let meant = near.find(|item| is_slip(name, &item.subject.name) && !mentions.uses(kind, &item.subject.name));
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

fn generated_references<'s, 'a>(survey: &'s Survey<'a>) -> impl Iterator<Item = (&'s Member<'a>, Reference<'a>)> {
    let of_pods = survey.pods.iter().flat_map(|pod| references::of(pod).map(|reference| (&pod.controller, reference)));
    let secrets = |kind, list: &'static [&'static str], field: &'static str| {
        survey.generated(kind).iter().flat_map(move |owner| {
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

/// The user's objects that no Workload names. Two names that are one slip apart have a variant in common.
fn unused_by_variant<'a>(survey: &Survey<'a>) -> Index<'a, (SmolStr, &'a str), &'a Item> {
    let used: HashSet<_> =
        generated_references(survey).map(|(_, reference)| (reference.kind, reference.name)).collect();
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

/// The name, and the name without each of its letters. A slip never touches a digit.
fn variants(name: &str) -> impl Iterator<Item = SmolStr> {
    let is_judged = name.is_ascii() && JUDGED_LENGTHS.contains(&(name.len() + 1));
    let name = if is_judged { name } else { "" };
    let letters = name.match_indices(|c: char| !c.is_ascii_digit());
    let shorter =
        letters.filter_map(move |(at, _)| Some(format_smolstr!("{}{}", name.get(..at)?, name.get(at + 1..)?)));
    shorter.chain(is_judged.then(|| name.into()))
}

/// `db-1` and `db-2` are two things, and so are `shard-a` and `shard-b`, or `db-ro` and `db-rw`.
fn is_slip(written: &str, meant: &str) -> bool {
    let [written_digits, meant_digits] = [written, meant].map(|name| name.bytes().filter(u8::is_ascii_digit));
    let [written_parts, meant_parts] = [written, meant].map(|name| name.split(['-', '.']));
    let differs_in_a_short_part = written_parts.clone().count() == meant_parts.clone().count()
        && written_parts.zip(meant_parts).any(|(one, other)| one != other && one.len().max(other.len()) <= 2);
    strsim::osa_distance(written, meant) == 1
        && JUDGED_LENGTHS.contains(&written.len().max(meant.len()))
        && written_digits.eq(meant_digits)
        && !differs_in_a_short_part
}

/// The names in the user's own objects. Reading them parses nearly all, so it waits for a likely slip.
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
        for pod in survey.own_pods(|_| true) {
            mentions.by_pods.extend(references::of(&pod).map(|reference| (reference.kind, reference.name)));
        }
        for item in survey.all_own_items() {
            match item.kind() {
                None if matches!(&*item.subject.kind, SECRET | "Namespace" | "PersistentVolume") => continue,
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
