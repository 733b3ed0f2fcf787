//! The Ingress and the HTTPRoute.

use std::collections::HashSet;

use smol_str::SmolStr;

use super::components::Component;
use super::context::Context;
use super::labels::pairs;
use super::plan::{Ingress, Path, PathType, PortRef, Route};
use super::ports::Ports;
use super::spec::{Field, IngressSpec, PathEntry};
use super::values::Host;
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::kube::format::{self, Outcome};
use crate::read::At;
use crate::yaml::Place;

const CLASS_ANNOTATION: &str = "kubernetes.io/ingress.class";
const ROOT: SmolStr = SmolStr::new_static("/");

// The limits of the HTTPRoute's CRD.
const ROUTE_HOSTS: usize = 16;
const ROUTE_RULES: usize = 16;
const ROUTE_PATHS_PER_RULE: usize = 64;
const ROUTE_PATHS: usize = 128;
const ROUTE_PATH_BYTES: usize = 1024;

pub fn ingress(component: &Component<'_>, ports: &Ports<'_>, cx: &mut Context<'_, '_>) -> Option<Ingress> {
    let written = component.own.expose.as_ref().and_then(|expose| expose.ingress.as_ref());
    let enable = component.own.enable_ingress;
    if enable.is_some_and(|enable| !enable.value) {
        return None;
    }
    let place = written.map(|spec| spec.place).or(enable.map(|enable| enable.place))?;
    let absent = IngressSpec::default();
    let spec = written.map_or(&absent, |spec| &spec.value);

    let annotations = pairs(spec.annotations.as_ref());
    if let Some(class) = spec.class_name.as_ref().filter(|_| annotations.iter().any(|(key, _)| key == CLASS_ANNOTATION))
    {
        cx.report.add(
            Rule::CONFLICTING_FIELDS,
            class.place,
            format!("the class is also set by the annotation `{CLASS_ANNOTATION}`; remove the annotation"),
        );
    }
    let hosts = hosts(&spec.host, &spec.hosts, cx);
    if hosts.is_empty() {
        cx.report.add(
            Rule::NO_HOST,
            place,
            "with no host, the Ingress takes the requests for every host; set `expose.ingress.host`, or `enableIngress: false`",
        );
    }
    ports.require_service("an Ingress", place, cx)?;
    let entries = cx.one_or_many("path", &spec.path, &spec.paths);
    let paths = paths(entries, &spec.port, place, ports, cx);
    for path in
        paths.iter().filter(|path| path.kind != PathType::ImplementationSpecific && looks_like_regex(&path.path))
    {
        let message = "this looks like a regular expression, but is matched literally; set `pathType: ImplementationSpecific` if your controller takes one";
        cx.report.add(Rule::REGEX_PATH, path.place, message);
    }
    for path in paths.iter().filter(|path| !is_posix_regex(&path.path)) {
        cx.require_version(19, "a path that is no POSIX regular expression", path.place);
    }
    let size = (paths.len() * 8, paths.iter().map(|path| path.path.len()).sum());
    cx.affords(hosts.len().saturating_sub(1), size, place).then(|| Ingress {
        class_name: spec.class_name.as_ref().map(|class| class.0.clone()),
        annotations,
        hosts,
        paths: paths.into_iter().map(|path| path.value).collect(),
        tls_secret_name: spec.tls_secret_name.as_ref().map(|name| name.0.clone()),
    })
}

pub fn route(component: &Component<'_>, ports: &Ports<'_>, cx: &mut Context<'_, '_>) -> Option<Route> {
    let spec = component.own.expose.as_ref()?.route.as_ref()?;
    let gateway = cx.required(&spec.gateway, "gateway", spec.place);
    let hosts = hosts(&spec.host, &spec.hosts, cx);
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
    let mut rules: Vec<(i32, Vec<Path>)> = Vec::new();
    for path in paths(entries, &spec.port, spec.place, ports, cx).into_iter().take(ROUTE_PATHS) {
        cx.report.check(path.place, route_path(&path));
        match rules.iter_mut().find(|(number, paths)| *number == path.port.number && paths.len() < ROUTE_PATHS_PER_RULE)
        {
            Some((_, paths)) => paths.push(path.value),
            None => rules.push((path.port.number, vec![path.value])),
        }
    }
    if let Some(list) = spec.paths.as_ref().filter(|list| list.len() > ROUTE_PATHS || rules.len() > ROUTE_RULES) {
        cx.report.check(list.place, Err(format!("an HTTPRoute takes at most {ROUTE_PATHS} paths to {ROUTE_RULES} ports; write further routes of your own")));
    }
    let gateway = gateway?;
    let (namespace, name) =
        gateway.split_once('/').map_or((None, gateway.as_str()), |(namespace, name)| (Some(namespace), name));
    Some(Route {
        gateway_namespace: namespace.map(SmolStr::from),
        gateway: name.into(),
        section_name: spec.section_name.as_ref().map(|name| name.0.clone()),
        annotations: pairs(spec.annotations.as_ref()),
        hosts,
        rules,
    })
}

fn hosts(one: &Field<Host>, many: &Field<Vec<At<Host>>>, cx: &mut Context<'_, '_>) -> Vec<SmolStr> {
    let hosts = cx.one_or_many("host", one, many);
    let mut seen = HashSet::new();
    for host in hosts.iter().filter(|host| !seen.insert(host.as_str())) {
        cx.report.add(Rule::DUPLICATE_ENTRY, host.place, "this host is listed twice; remove one");
    }
    hosts.iter().map(|host| host.0.clone()).collect()
}

/// Each path with the place of its text.
fn paths(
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
    let root = [At { place: owner, value: PathEntry::Prefix(super::values::UrlPath(ROOT)) }];
    let mut seen = HashSet::new();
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
        let port = ports.tcp(port.or(default_port.as_ref()), None, owner, cx)?.clone();
        Some(At { place, value: Path { path, kind, port } })
    });
    resolved.collect()
}

fn looks_like_regex(path: &str) -> bool {
    path.contains(['*', '(', '[', '{', '|', '^', '$', '?', '\\']) || path.contains(".+")
}

/// Kubernetes 1.18 compiles every path. This looks for open brackets and for Perl's classes.
fn is_posix_regex(path: &str) -> bool {
    let (mut bytes, mut depth) = (path.bytes().peekable(), 0_usize);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' if bytes.next().is_none_or(|escaped| escaped.is_ascii_alphabetic()) => return false,
            b'[' if !bytes.by_ref().skip(1).any(|byte| byte == b']') => return false,
            b'(' if bytes.peek() == Some(&b'?') => return false,
            b'(' => depth += 1,
            b')' if depth == 0 => return false,
            b')' => depth -= 1,
            _ => {}
        }
    }
    depth == 0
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
