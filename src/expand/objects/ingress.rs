//! The Ingress.

use super::metadata::Metadata;
use crate::expand::context::Context;
use crate::expand::parts::{map, pairs, text};
use crate::expand::paths::{hosts, paths};
use crate::expand::spec::{ExposedIngress, PathType, PortRef};
use crate::expand::unit::Unit;
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::package::Built;
use crate::yaml::{Node, Place};

rules! {
    NO_HOST = "no-host", Warning,
        when "an Ingress or a route takes the requests for every host",
        cure "set `host`",
        example "{port: 8080, expose: {ingress: {className: nginx}}}",
        source "https://kubernetes.io/docs/concepts/services-networking/ingress/#ingress-rules";
    REGEX_PATH = "regex-path", Warning,
        when "a `Prefix` or `Exact` path looks like a regular expression",
        cure "use `ImplementationSpecific`",
        example "{port: 8080, expose: {ingress: {host: a.example.com, path: /api/.*}}}",
        source "https://kubernetes.io/docs/concepts/services-networking/ingress/#path-types";
}

const CLASS_ANNOTATION: &str = "kubernetes.io/ingress.class";

pub(super) fn build(unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Option<Built> {
    let own = unit.component.own;
    let written = own.expose.as_ref().and_then(|expose| expose.ingress.as_ref());
    if own.enable_ingress.is_some_and(|enable| !enable.value) {
        return None;
    }
    let place = written.map(|spec| spec.place).or(own.enable_ingress.map(|enable| enable.place))?;
    let absent = ExposedIngress::default();
    let spec = written.map_or(&absent, |spec| &spec.value);

    let annotated = pairs(spec.annotations.as_ref()).iter().find(|(key, _)| key == CLASS_ANNOTATION);
    if let (Some(class), Some((_, annotated))) = (&spec.class_name, annotated) {
        if class.0 == annotated.value {
            cx.require_version(27, &format!("a class beside the annotation `{CLASS_ANNOTATION}`"), class.place);
        } else {
            let message = format!("the annotation `{CLASS_ANNOTATION}` names another class; remove the annotation");
            cx.report.add(Rule::CONFLICTING_FIELDS, class.place, message);
        }
    }
    let hosts = hosts(&spec.host, &spec.hosts, cx);
    if hosts.is_empty() && !cx.report.is_faulty(place) {
        let message = "with no host, the Ingress takes the requests for every host; set `expose.ingress.host`, or `enableIngress: false`";
        cx.report.add(Rule::NO_HOST, place, message);
    }
    unit.ports.require_service("an Ingress", place, cx)?;
    let entries = cx.one_or_many("path", &spec.path, &spec.paths);
    let paths = paths(entries, &spec.port, place, &unit.ports, cx);
    for path in &paths {
        if path.kind != PathType::ImplementationSpecific && looks_like_regex(&path.path) {
            let message = "this looks like a regular expression, but is matched literally; set `pathType: ImplementationSpecific` if your controller takes one";
            cx.report.add(Rule::REGEX_PATH, path.place, message);
        }
        if !is_posix_regex(&path.path) {
            cx.require_version(19, "a path that is no POSIX regular expression", path.place);
        }
    }
    let size = (paths.len() * 8, paths.iter().map(|path| path.path.len()).sum());
    if !cx.affords(hosts.len().saturating_sub(1), size, place) {
        return None;
    }

    let rule = |host| {
        let paths = paths.iter().map(|path| {
            map!(path.place; "path": &path.path, "pathType": path.kind, "backend": backend(path.reference.clone(), unit, path.place, cx))
        });
        map!(place; "host": host, "http": map!(place; "paths": paths.collect::<Vec<_>>()))
    };
    let rules: Vec<_> = hosts.iter().map(Some).chain(hosts.is_empty().then_some(None)).map(rule).collect();
    let tls = spec
        .tls_secret_name
        .as_ref()
        .map(|secret| vec![map!(secret.place; "hosts": hosts.clone(), "secretName": text(secret))]);
    let body = map!(place; "ingressClassName": spec.class_name.as_ref().map(text), "tls": tls, "rules": rules);
    Some(Metadata::of(unit, &spec.name, &spec.labels, &spec.annotations, cx).with_spec(Kind::Ingress, body, cx))
}

fn backend(port: PortRef, unit: &Unit<'_>, place: Place, cx: &Context<'_, '_>) -> Node {
    let service = unit.service_name().value;
    if !cx.version.is_at_least(19) {
        return map!(place; "serviceName": service, "servicePort": port);
    }
    let port = match port {
        PortRef::Name(name) => map!(place; "name": name),
        PortRef::Number(number) => map!(place; "number": number),
    };
    map!(place; "service": map!(place; "name": service, "port": port))
}

fn looks_like_regex(path: &str) -> bool {
    path.contains(['*', '(', '[', '{', '|', '^', '$', '?', '\\']) || path.contains(".+")
}

/// Kubernetes 1.18 compiles every path. This looks for open brackets, repeats of nothing and Perl's classes.
fn is_posix_regex(path: &str) -> bool {
    let (mut bytes, mut depth) = (path.bytes().peekable(), 0_usize);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' if bytes.next().is_none_or(|escaped| escaped.is_ascii_alphabetic()) => return false,
            b'[' if !bytes.by_ref().skip(1).any(|byte| byte == b']') => return false,
            b'(' | b'|' if matches!(bytes.peek(), Some(b'?' | b'+' | b'*')) => return false,
            b'(' => depth += 1,
            b')' if depth == 0 => return false,
            b')' => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}
