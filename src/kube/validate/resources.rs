//! Compute resources: their names, their amounts, and how requests and limits must fit.

use std::collections::{HashMap, HashSet};

use super::containers::containers;
use super::relations::{among, unique};
use crate::finding::wording::{nearest, quoted, suggestion};
use crate::finding::{Report, Rule, rules};
use crate::kube::format::{self, Outcome};
use crate::kube::quantity;
use crate::yaml::Node;

rules! {
    UNLIKELY_QUANTITY = "unlikely-quantity", Warning,
        when "a request, limit or size seems to lack its unit: `memory: 512` is bytes, `memory: 512m` half of one, and `cpu: 500` whole cores",
        cure "write `512Mi` or `500m`",
        example "limits: {memory: 512m}",
        source "https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/";
}

const MILLIBYTES: &str = "thousandths of a byte";

pub(super) fn amount(text: &str) -> Result<f64, String> {
    quantity::parse(text).and_then(|amount| {
        if amount < 0.0 { Err(format!("{} is negative; write 0 or more", quoted(text))) } else { Ok(amount) }
    })
}

pub(super) fn positive_amount(text: &str) -> Outcome {
    if quantity::parse(text)? > 0.0 {
        Ok(())
    } else {
        Err(format!("{} is not positive; write more than 0", quoted(text)))
    }
}

pub(super) fn resource_name(name: &str) -> Outcome {
    const STANDARD: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];
    match name.strip_prefix("hugepages-") {
        Some(size) => {
            format::qualified_name(name)?;
            let bytes = quantity::parse(size)?;
            format::demand(bytes > 0.0 && bytes.fract() == 0.0, size, "page size", "write one such as `2Mi`")
        }
        None if STANDARD.contains(&name) => Ok(()),
        // A quota counts the resource under this prefix, and that must be a valid name too.
        None if is_extended(name) && name.find('/') > Some(253 - "requests.".len()) => {
            Err(format!("the domain of {} is too long; use at most 244 characters", quoted(name)))
        }
        None if name.contains('/') && !(is_extended(name) && name.starts_with("requests.")) => {
            format::qualified_name(name)
        }
        None => Err(format!(
            "{} is no resource of a container; {} A device has a domain, as in `nvidia.com/gpu`",
            quoted(name),
            suggestion(name, STANDARD) + if nearest(name, STANDARD).is_some() { "" } else { "." }
        )),
    }
}

/// A resource that a device plugin provides, and that comes in whole units.
fn is_extended(resource: &str) -> bool {
    resource.contains('/') && !resource.contains("kubernetes.io/")
}

pub(super) fn resource_amount(name: &str, text: &str) -> Outcome {
    let amount = amount(text)?;
    let page = name.strip_prefix("hugepages-").and_then(|size| quantity::parse(size).ok()).filter(|size| *size > 0.0);
    if is_extended(name) && amount.fract() != 0.0 {
        Err(format!("a device can't be shared; write a whole number, not {}", quoted(text)))
    } else if page.is_some_and(|page| amount % page != 0.0) {
        Err(format!("{} is not a whole number of pages; write a multiple of the page size", quoted(text)))
    } else {
        Ok(())
    }
}

pub(super) fn exposed_resource(text: &str) -> Outcome {
    match text.split_once('.') {
        Some(("limits" | "requests", name))
            if matches!(name, "cpu" | "memory" | "ephemeral-storage") || name.starts_with("hugepages-") =>
        {
            Ok(())
        }
        _ => Err(format!(
            "{} can't be exposed; write `limits.` or `requests.` and then `cpu`, `memory` or `ephemeral-storage`",
            quoted(text)
        )),
    }
}

pub(super) fn requirements(node: &Node, report: &mut Report<'_>) {
    let entries = |key| node.get(key).map_or(&[][..], Node::entries);
    let limits: HashMap<_, _> = entries("limits").iter().map(|(name, limit)| (name, limit)).collect();
    // The server rounds each amount up to a thousandth. The first rounding takes away the error of a float.
    let amount = |node: &Node| Some(((quantity::parse(node.as_str()?).ok()? * 1e9).round() / 1e6).ceil());
    for (name, request) in entries("requests") {
        let limit = limits.get(name);
        let amounts = amount(request).zip(limit.and_then(|limit| amount(limit)));
        let is_exclusive = is_extended(name) || name.starts_with("hugepages-");
        if is_exclusive && (limit.is_none() || amounts.is_some_and(|(request, limit)| request != limit)) {
            let message = format!("{} can't be overcommitted; give it an equal limit, or only a limit", quoted(name));
            report.add(Rule::CONFLICTING_FIELDS, request.place, message);
        } else if amounts.is_some_and(|(request, limit)| request > limit) {
            let limit = quoted(limit.and_then(|limit| limit.as_str()).unwrap_or_default());
            report.add(
                Rule::CONFLICTING_FIELDS,
                request.place,
                format!("this request is above its limit of {limit}; lower it, or raise the limit"),
            );
        }
    }
    let mut claims = HashSet::new();
    for claim in node.list("claims").iter().filter(|claim| !claims.insert((claim.text("name"), claim.text("request"))))
    {
        report.add(Rule::DUPLICATE_ENTRY, claim.place, "this claim is listed twice; remove one");
    }
    let all = || entries("limits").iter().chain(entries("requests"));
    for (name, quantity) in all() {
        let text = quantity.as_str().unwrap_or_default();
        if let Some((unit, meant)) = likely_meaning(name, text) {
            let message = format!("{} counts {unit}; did you mean {}?", quoted(text), quoted(&meant));
            // No process starts in less than a byte.
            let is_fatal =
                unit == MILLIBYTES && node.at(&["limits", "memory"]).is_some_and(|limit| std::ptr::eq(limit, quantity));
            let rule = if is_fatal { Rule::INVALID_VALUE } else { Rule::UNLIKELY_QUANTITY };
            report.add(rule, quantity.place, message).propose(text, &meant).tolerated(true);
        }
    }
    if let Some((_, pages)) = all().find(|(name, _)| name.starts_with("hugepages-"))
        && !all().any(|(name, _)| name == "cpu" || name == "memory")
    {
        report.add(Rule::MISSING_FIELD, pages.place, "huge pages need `cpu` or `memory` beside them; add one");
    }
}

/// For a valid amount that no node or container could work with: what it counts, and what was likely meant.
fn likely_meaning(resource: &str, text: &str) -> Option<(&'static str, String)> {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let amount = quantity::parse(text).ok().filter(|amount| *amount > 0.0)?;
    match resource {
        "memory" | "ephemeral-storage" if text.ends_with('m') && amount < 1024.0 => {
            Some((MILLIBYTES, format!("{number}Mi")))
        }
        "memory" if number == text && amount < 1024.0 * 1024.0 => {
            Some(("bytes", format!("{number}{}", if amount < 16.0 { "Gi" } else { "Mi" })))
        }
        // Real machines have 128 or 192 cores, but hardly 100 or 250.
        "cpu" if amount >= 1000.0 || (number == text && amount >= 100.0 && amount % 50.0 == 0.0) => {
            Some(("whole cores", format!("{number}m")))
        }
        _ => None,
    }
}

/// Of a claim or a volume. A claim of `1` is a way to take any volume that exists.
pub(super) fn size_without_unit(size: &Node, report: &mut Report<'_>) {
    let Some(text) = size.as_str() else { return };
    if let Ok(bytes @ 2..0x10_0000) = text.parse::<u32>() {
        let meant = format!("{bytes}{}", if bytes <= 100 { "Gi" } else { "Mi" });
        let message = format!("{} counts bytes; add a unit, as in {}", quoted(text), quoted(&meant));
        report.add(Rule::UNLIKELY_QUANTITY, size.place, message);
    }
}

pub(super) fn divisor(node: &Node, report: &mut Report<'_>) {
    const BYTES: [&str; 13] = ["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];
    let (Some(divisor), Some(resource)) = (node.get("divisor"), node.text("resource")) else { return };
    let allowed: &[&str] = if resource.ends_with(".cpu") { &["1m", "1"] } else { &BYTES };
    let Some((text, amount)) = divisor.as_str().and_then(|text| Some((text, quantity::parse(text).ok()?))) else {
        return;
    };
    // The server compares the shortest spelling with the same kind of unit, so `1000m` is `1`, and `1024` is not `1Ki`.
    let has_exponent = text.contains(['e', 'E']) && text.ends_with(|c: char| c.is_ascii_digit());
    let is_same = |name: &&str| quantity::parse(name) == Ok(amount) && name.ends_with('i') == text.ends_with('i');
    if amount != 0.0 && (has_exponent || !allowed.iter().any(is_same)) {
        among(allowed, text, divisor, report);
    }
}

/// Each claim that a container uses must be one that its pod declares.
pub(super) fn claims(spec: &Node, report: &mut Report<'_>) {
    unique(spec.list("resourceClaims"), "name", report);
    if let Some(claims) = spec.at(&["resources", "claims"]) {
        report.add_at_key(
            Rule::INVALID_VALUE,
            claims.place,
            "a pod's own `resources` take no claims; list them in a container's",
        );
    }
    let declared: HashSet<_> = spec.list("resourceClaims").iter().filter_map(|claim| claim.text("name")).collect();
    let used = containers(spec).filter_map(|container| container.at(&["resources", "claims"])).flat_map(Node::items);
    for name in used.filter_map(|claim| claim.get("name")) {
        if let Some(text) = name.as_str().filter(|text| !declared.contains(text)) {
            let message = format!("no claim is named {}; declare it in the pod's `resourceClaims`", quoted(text));
            report.add(Rule::UNKNOWN_REFERENCE, name.place, message);
        }
    }
}
