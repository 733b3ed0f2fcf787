//! The HTTPRoute.

use super::metadata::Metadata;
use crate::expand::context::Context;
use crate::expand::parts::{map, text};
use crate::expand::paths::{Path, hosts, paths};
use crate::expand::spec::PathType;
use crate::expand::unit::Unit;
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::kube::Kind;
use crate::kube::format::Outcome;
use crate::package::Built;
use crate::yaml::Node;

// The limits of the HTTPRoute's CRD.
const ROUTE_HOSTS: usize = 16;
const ROUTE_RULES: usize = 16;
const ROUTE_PATHS_PER_RULE: usize = 64;
const ROUTE_PATHS: usize = 128;
const ROUTE_PATH_BYTES: usize = 1024;

pub(super) fn build(unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Option<Built> {
    let (spec, ports) = (unit.component.own.expose.as_ref()?.route.as_ref()?, &unit.ports);
    let gateway = cx.required(&spec.gateway, "gateway", spec.place);
    let hosts = hosts(&spec.host, &spec.hosts, cx);
    if hosts.is_empty() && !cx.report.is_faulty(spec.place) {
        let message =
            "with no host, the route takes the requests for every host of its gateway; set `expose.route.host`";
        cx.report.add(Rule::NO_HOST, spec.place, message);
    }
    if let Some(list) = spec.hosts.as_ref().filter(|list| list.len() > ROUTE_HOSTS) {
        cx.report.check(
            list.place,
            Err(format!(
                "an HTTPRoute takes at most {ROUTE_HOSTS} hosts; use a wildcard, or write further routes of your own"
            )),
        );
    }
    ports.require_service("a route", spec.place, cx)?;

    let entries = cx.one_or_many("path", &spec.path, &spec.paths);
    let mut rules: Vec<(i32, Vec<Node>)> = Vec::new();
    for path in paths(entries, &spec.port, spec.place, ports, cx).into_iter().take(ROUTE_PATHS) {
        cx.report.check(path.place, route_path(&path));
        let kind = if path.kind == PathType::Exact { "Exact" } else { "PathPrefix" };
        let matcher = map!(path.place; "path": map!(path.place; "type": kind, "value": &path.path));
        match rules.iter_mut().find(|(number, paths)| *number == path.port.number && paths.len() < ROUTE_PATHS_PER_RULE)
        {
            Some((_, paths)) => paths.push(matcher),
            None => rules.push((path.port.number, vec![matcher])),
        }
    }
    if let Some(list) = spec.paths.as_ref().filter(|list| list.len() > ROUTE_PATHS || rules.len() > ROUTE_RULES) {
        cx.report.check(list.place, Err(format!("an HTTPRoute takes at most {ROUTE_PATHS} paths to {ROUTE_RULES} ports; write further routes of your own")));
    }
    let gateway = gateway?;
    let (namespace, name) =
        gateway.split_once('/').map_or((None, gateway.as_str()), |(namespace, name)| (Some(namespace), name));
    let parent =
        map!(gateway.place; "name": name, "namespace": namespace, "sectionName": spec.section_name.as_ref().map(text));
    let rules = rules.into_iter().map(|(port, matches)| {
        map!(spec.place; "matches": matches, "backendRefs": vec![map!(spec.place; "name": unit.service_name().value, "port": port)])
    });
    let body = map!(spec.place; "parentRefs": vec![parent], "hostnames": hosts, "rules": rules.collect::<Vec<_>>());
    Some(Metadata::of(unit, &spec.name, &spec.labels, &spec.annotations, cx).with_spec(Kind::HttpRoute, body, cx))
}

fn route_path(path: &Path) -> Outcome {
    let is_plain =
        |part: &str| part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-/._~!$&'()*+,;=:@".contains(&byte));
    let is_escape = |part: &str| {
        part.split_at_checked(2)
            .is_some_and(|(hex, rest)| hex.bytes().all(|byte| byte.is_ascii_hexdigit()) && is_plain(rest))
    };
    let mut parts = path.path.split('%');
    if path.kind == PathType::ImplementationSpecific {
        Err("a route has no `pathType: ImplementationSpecific`; write `Prefix` or `Exact`".to_owned())
    } else if path.path.len() > ROUTE_PATH_BYTES {
        Err(format!("a route's path may have at most {ROUTE_PATH_BYTES} characters; shorten it"))
    } else if parts.next().is_some_and(is_plain) && parts.all(is_escape) {
        Ok(())
    } else {
        Err(format!("{} has a character that a URL's path can't hold; percent-encode it", quoted(&path.path)))
    }
}
