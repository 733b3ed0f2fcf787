//! Names that are nearly the same, and the host names that a pod is told to call.

use smol_str::{SmolStr, format_smolstr};

use super::index::Index;
use super::member::SERVICE;
use super::objects::Survey;
use super::pod::Pod;
use crate::yaml::Node;

/// Shorter names differ by one letter on purpose. The upper bound keeps the index small.
const JUDGED_LENGTHS: std::ops::RangeInclusive<usize> = 4..=80;
/// Words that only say what kind of object a name belongs to.
const KIND_WORDS: [&str; 7] = ["svc", "service", "deploy", "deployment", "tls", "cert", "secret"];

/// The name, and the name without each of its letters. Two names that are one typo apart have one of these in common.
pub(crate) fn variants(name: &str) -> impl Iterator<Item = SmolStr> {
    let is_judged = name.is_ascii() && JUDGED_LENGTHS.contains(&(name.len() + 1));
    let name = if is_judged { name } else { "" };
    let letters = name.match_indices(|c: char| !c.is_ascii_digit());
    let shorter =
        letters.filter_map(move |(at, _)| Some(format_smolstr!("{}{}", name.get(..at)?, name.get(at + 1..)?)));
    shorter.chain(is_judged.then(|| name.into()))
}

/// `db-1` and `db-2` are two things, and so are `shard-a` and `shard-b`, or `db-ro` and `db-rw`.
pub(crate) fn is_typo(written: &str, meant: &str) -> bool {
    let [written_digits, meant_digits] = [written, meant].map(|name| name.bytes().filter(u8::is_ascii_digit));
    let [written_parts, meant_parts] = [written, meant].map(|name| name.split(['-', '.']));
    let differs_in_a_short_part = written_parts.clone().count() == meant_parts.clone().count()
        && written_parts.zip(meant_parts).any(|(one, other)| one != other && one.len().max(other.len()) <= 2);
    JUDGED_LENGTHS.contains(&written.len().max(meant.len()))
        && strsim::osa_distance(written, meant) == 1
        && written_digits.eq(meant_digits)
        && !differs_in_a_short_part
}

/// The name without a part that a template has doubled, and without a last word for its kind.
pub(crate) fn stem(name: &str) -> SmolStr {
    let mut parts: Vec<_> = name.split('-').collect();
    if parts.len() > 1 {
        parts.pop_if(|last| KIND_WORDS.contains(last));
    }
    let mut seen = foldhash::HashSet::default();
    parts.retain(|part| seen.insert(*part));
    parts.join("-").into()
}

/// Finds the things whose name is one typo away from another, or has the same stem.
pub(crate) struct NearNames<'a, V>(Index<'a, SmolStr, (&'a str, V)>);

impl<'a, V: Copy> NearNames<'a, V> {
    /// From each thing's name and namespace.
    pub(crate) fn new(things: impl Iterator<Item = (&'a str, &'a str, V)>) -> Self {
        let filed = |(name, namespace, thing)| {
            variants(name).chain([stem(name)]).map(move |key| (key, namespace, (name, thing)))
        };
        Self(things.flat_map(filed).collect())
    }

    pub(crate) fn find(&self, written: &str, namespace: &str) -> Option<(&'a str, V)> {
        let near = variants(written).chain([stem(written)]).flat_map(|key| self.0.get(&key, namespace).take(8));
        near.copied().find(|(name, _)| is_typo(written, name) || stem(written) == stem(name))
    }
}

/// A variable or an argument by which the pod calls a Service.
pub(crate) fn service_call<'a>(pod: &Pod<'a>, survey: &Survey<'a>) -> Option<&'a Node> {
    let names_a_service = |text: &'a str, is_an_address: bool| {
        let words = text.split(|c: char| c.is_whitespace() || ",;=@\"'".contains(c));
        words.take(64).any(|word| {
            let (after_scheme, is_url) = word.split_once("://").map_or((word, false), |(_, rest)| (rest, true));
            let host = after_scheme.split([':', '/']).next().unwrap_or_default();
            let has_port = after_scheme
                .strip_prefix(host)
                .and_then(|rest| rest.strip_prefix(':'))
                .is_some_and(|port| port.parse::<u16>().is_ok());
            let (name, namespace) = host.split_once('.').unwrap_or((host, pod.namespace()));
            let is_known = survey.has(SERVICE, name, namespace) && !namespace.contains('.');
            (is_url || has_port || is_an_address)
                && (is_known || host.ends_with(".svc") || host.ends_with(".svc.cluster.local"))
        })
    };
    pod.containers.iter().find_map(|container| {
        let variables = container.list("env").iter().filter_map(|entry| {
            let is_an_address = entry
                .text("name")
                .is_some_and(|name| ["HOST", "ADDR", "SERVER"].iter().any(|word| name.contains(word)));
            Some((entry.get("value")?, is_an_address))
        });
        let mut values = variables.chain(container.list("args").iter().map(|argument| (argument, false)));
        values
            .find(|(node, is_an_address)| node.as_str().is_some_and(|text| names_a_service(text, *is_an_address)))
            .map(|(node, _)| node)
    })
}
