//! The rules about one FunctionConfig as a whole.

use super::executor::Executor;
use super::{entries, lifetime, shape};
use crate::finding::wording::quoted;
use crate::finding::{Added, Finding, Report, Rule, Severity, rules};
use crate::image::ImageRef;
use crate::package::Resource;
use crate::settings::TagMatching;
use crate::yaml::Node;

rules! {
    NO_EXECUTOR = "no-executor", Error,
        when "a config has none of the three executors",
        cure "add one",
        example "spec: {image: starlark}",
        source "tags.md#checks-on-a-functionconfig";
    EMPTY_TAGS = "empty-tags", Error,
        when "an empty list matches nothing (a warning for `podExecutor`)",
        cure "list some",
        example "goExecutor: {tags: []}",
        source "tags.md#checks-on-a-functionconfig";
    NAME_MISMATCH = "name-mismatch", Warning,
        when "`metadata.name` is not `spec.image`, or that has a prefix or tag",
        cure "write the base name in both",
        example "{metadata: {name: labels}, spec: {image: set-labels}}",
        source "tags.md#checks-on-a-functionconfig";
    EMPTY_PREFIXES = "empty-prefixes", Warning,
        when "a config has no prefixes",
        cure "list `\"\"` or the image's prefix",
        example "prefixes: []",
        source "tags.md#checks-on-a-functionconfig";
    NO_GO_CODE = "no-go-code", Warning,
        when "a `goExecutor` for which Porch finds no built-in function",
        cure "use another executor, or fix the name or `id`",
        example "{image: set-labels, goExecutor: {tags: [v1]}}",
        source "tags.md#checks-on-a-functionconfig";
}

pub(super) fn check(config: Resource<'_>, matching: TagMatching, findings: &mut Vec<Finding>) {
    let (root, report) = (&config.tree.root, &mut config.report(findings));
    shape::check(root, report);
    let Some(spec) = root.get("spec") else {
        add_at_field(
            report,
            Rule::MISSING_FIELD,
            root,
            "spec",
            "there is no `spec`; write one with `image`, `prefixes` and an executor",
        );
        return;
    };
    check_image(config, spec, report);
    if spec.list("prefixes").is_empty() {
        let message =
            "with no `prefixes`, no image matches this config; list `\"\"` for the default prefix, or the image's own";
        add_at_field(report, Rule::EMPTY_PREFIXES, spec, "prefixes", message);
    }
    if Executor::ALL.iter().all(|executor| spec.get(executor.field()).is_none()) {
        let message = "no executor is set; add `goExecutor`, `binaryExecutor` or `podExecutor`";
        report.add(Rule::NO_EXECUTOR, spec.place, message);
    }
    for executor in Executor::ALL {
        if let Some(node) = spec.get(executor.field()) {
            check_executor(executor, node, matching, report);
        }
    }
    if let (Some(node), Some(reason)) = (spec.get(Executor::Go.field()), Executor::Go.why_unused(config)) {
        report.add_at_key(Rule::NO_GO_CODE, node.place, format!("`goExecutor` is never used, since {reason}"));
    }
    if let Some(node) = spec.at(&[Executor::Pod.field(), "timeToLive"]) {
        lifetime::check(node, report);
    }
}

/// The base name that the config claims, with the node that says so.
pub(super) fn claimed_image(config: Resource<'_>) -> Option<(&str, &Node)> {
    let node = config.tree.root.at(&["spec", "image"])?;
    Some((node.as_str().filter(|image| !image.is_empty())?, node))
}

fn check_image(config: Resource<'_>, spec: &Node, report: &mut Report<'_>) {
    let Some((image, node)) = claimed_image(config) else {
        let message = "no image is named; write the function's base name, such as `set-namespace`";
        add_at_field(report, Rule::MISSING_FIELD, spec, "image", message);
        return;
    };
    let reference = ImageRef::split(image);
    let (base_name, name) = (reference.base_name(), config.item.subject.name.as_str());
    if base_name != image {
        let message = format!(
            "Porch looks a function up by its base name, so {} matches none; write {}, and list a prefix under `prefixes` and a tag under an executor",
            quoted(image),
            quoted(base_name),
        );
        report.add(Rule::NAME_MISMATCH, node.place, message).propose(image, base_name);
    } else if name != image {
        let has_pod = spec.get(Executor::Pod.field()).is_some();
        let effect = if has_pod { ", so Porch does not find the pod's settings" } else { "" };
        let message = format!("the name differs from `spec.image`{effect}; write {} in both", quoted(image));
        let metadata = config.tree.root.get("metadata").unwrap_or(&config.tree.root);
        add_at_field(report, Rule::NAME_MISMATCH, metadata, "name", message)
            .with(|finding| finding.path = "metadata.name".to_owned())
            .propose(name, image);
    }
}

fn check_executor(executor: Executor, node: &Node, matching: TagMatching, report: &mut Report<'_>) {
    let tags = node.list("tags");
    if tags.is_empty() {
        let (severity, cure) = match executor {
            Executor::Pod => {
                (Severity::Warning, "list the tags that its lifetime and queue limits are for, or `*` for all")
            }
            Executor::Go | Executor::Binary => (Severity::Error, "list the tags that it serves, or remove it"),
        };
        let message = format!("`{}` has no tags, so it matches nothing; {cure}", executor.field());
        add_at_field(report, Rule::EMPTY_TAGS, node, "tags", message).severity(severity);
    }
    entries::check(executor, tags, matching, report);
    if executor == Executor::Binary && node.get("path").is_none_or(|path| path.as_str() == Some("")) {
        // Matching does not depend on it, so the config still takes part.
        let message =
            "Porch's CRD requires `path`; write the binary's path, absolute or below Porch's `functions` directory";
        add_at_field(report, Rule::MISSING_FIELD, node, "path", message).severity(Severity::Warning);
    }
}

/// Reports on a field of `parent`, whether it is there or not.
fn add_at_field<'r>(
    report: &'r mut Report<'_>,
    rule: Rule,
    parent: &Node,
    field: &str,
    message: impl Into<String>,
) -> Added<'r> {
    match parent.get(field) {
        Some(node) => report.add(rule, node.place, message),
        None => report.add(rule, parent.place, message).with(|finding| {
            finding.path = if finding.path.is_empty() { field.to_owned() } else { format!("{}.{field}", finding.path) };
        }),
    }
}
