//! Porch's own objects that carry a pipeline for another package.

use super::pipeline::Checker;
use crate::finding::{Finding, Severity, field_path};
use crate::package::{Package, Resource};
use crate::yaml::limits::{self, Allowance};
use crate::yaml::{Span, reread};

/// A fault here is no reason to stop the package that holds the object, so each is a warning at most.
pub(super) fn check(package: &Package<'_>, checker: &Checker<'_, '_>) -> Vec<Finding> {
    let (mut findings, mut aliases) = (Vec::new(), limits::ALIASES);
    for item in package.all() {
        let body = || package.resource(item).and_then(|resource| Some((resource, resource.tree.root.get("spec")?)));
        let is_in = |group: &str| item.subject.api_version.split_once('/').is_some_and(|(own, _)| own == group);
        match item.subject.kind.as_str() {
            "PackageVariant" if is_in("config.porch.kpt.dev") => {
                let Some((variant, spec)) = body() else { continue };
                checker.check(variant, spec, &mut findings);
            }
            "PackageVariantSet" if is_in("config.porch.kpt.dev") => {
                let Some((set, spec)) = body() else { continue };
                for template in spec.list("targets").iter().filter_map(|target| target.get("template")) {
                    checker.check(set, template, &mut findings);
                }
            }
            "PackageRevisionResources" if is_in("porch.kpt.dev") => {
                let Some((revision, _)) = body() else { continue };
                check_kptfiles(revision, checker, &mut aliases, &mut findings);
            }
            _ => {}
        }
    }
    for finding in findings.iter_mut().filter(|finding| finding.is_error()) {
        finding.severity = Severity::Warning;
    }
    findings
}

/// Each file is a string. A finding points at the string, and its message names the field inside.
fn check_kptfiles(
    revision: Resource<'_>,
    checker: &Checker<'_, '_>,
    aliases: &mut Allowance,
    findings: &mut Vec<Finding>,
) {
    let Some(files) = revision.tree.root.at(&["spec", "resources"]) else { return };
    for (_, file) in files.entries().iter().filter(|(path, _)| path.rsplit('/').next() == Some("Kptfile")) {
        let Some(tree) = file.as_str().and_then(|text| reread(text, Span::new(0, text.len()), aliases)) else {
            continue;
        };
        let (mut inner, places) = (Vec::new(), &revision.tree.places);
        checker.check(Resource { item: revision.item, tree: &tree }, &tree.root, &mut inner);
        for finding in &mut inner {
            finding.message = format!("at `{}`: {}", finding.path, finding.message);
            finding.path = field_path(places.steps(file.place));
            finding.span = places.key_span(file.place);
            // They would stand for the whole file.
            (finding.current, finding.proposed) = (None, None);
        }
        findings.append(&mut inner);
    }
}
