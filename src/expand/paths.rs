//! The hosts and paths that an Ingress and an HTTPRoute share.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::context::Context;
use super::parts::text;
use super::port::Port;
use super::ports::Ports;
use super::spec::{Field, Host, PathEntry, PathType, PortRef, UrlPath};
use crate::finding::Rule;
use crate::kube::format;
use crate::read::At;
use crate::yaml::Place;

const ROOT: SmolStr = SmolStr::new_static("/");

pub(super) struct Path {
    pub path: SmolStr,
    pub kind: PathType,
    pub port: Port,
    /// How an Ingress refers to that port.
    pub reference: PortRef,
}

pub(super) fn hosts(one: &Field<Host>, many: &Field<Vec<At<Host>>>, cx: &mut Context<'_, '_>) -> Vec<At<SmolStr>> {
    let hosts = cx.one_or_many("host", one, many);
    let mut seen = HashSet::default();
    for host in hosts.iter().filter(|host| !seen.insert(host.as_str())) {
        cx.report.add(Rule::DUPLICATE_ENTRY, host.place, "this host is listed twice; remove one");
    }
    hosts.iter().map(text).collect()
}

/// Each path with the place of its text.
pub(super) fn paths(
    entries: &[At<PathEntry>],
    default_port: &Field<PortRef>,
    owner: Place,
    ports: &Ports<'_>,
    cx: &mut Context<'_, '_>,
) -> Vec<At<Path>> {
    // Checked even if every path names its own port.
    if let Some(reference) = default_port {
        ports.named(reference, cx);
    }
    let root = [At { place: owner, value: PathEntry::Prefix(UrlPath(ROOT)) }];
    let mut seen = HashSet::default();
    let resolved = if entries.is_empty() { &root } else { entries }.iter().filter_map(|entry| {
        let (text, kind, port) = match &entry.value {
            PathEntry::Prefix(path) => (Some((entry.place, path)), None, None),
            PathEntry::Full(spec) => {
                (spec.path.as_ref().map(|path| (path.place, &path.value)), spec.path_type, spec.port.as_ref())
            }
            PathEntry::Unreadable => return None,
        };
        let (place, path) = text.map_or((entry.place, ROOT), |(place, path)| (place, path.0.clone()));
        let kind = kind.unwrap_or_default().value;
        if kind != PathType::ImplementationSpecific {
            cx.report.check(place, format::literal_path(&path));
        }
        if !seen.insert((path.clone(), kind)) && !cx.report.is_faulty(entry.place) {
            cx.report.add(
                Rule::DUPLICATE_ENTRY,
                place,
                "this path is listed twice, so one entry would never match; remove one",
            );
        }
        let written = port.or(default_port.as_ref());
        let port = ports.tcp(written, None, owner, cx)?.clone();
        let is_by_name = !cx.is_bare || written.is_some_and(|written| matches!(written.value, PortRef::Name(_)));
        let reference = if is_by_name { port.reference() } else { PortRef::Number(port.number) };
        Some(At { place, value: Path { path, kind, port, reference } })
    });
    resolved.collect()
}
