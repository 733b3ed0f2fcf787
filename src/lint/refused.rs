//! What the API server would refuse in the objects that no Workload gives, and in any custom resource.

use foldhash::HashMap;

use super::survey::is_users_own;
use crate::finding::{Finding, Rule, Severity, rules};
use crate::kube::definition::{self, Patterns};
use crate::kube::{KubeVersion, group_of, validate};
use crate::package::{Expansion, Item, Package, Resource, annotation};
use crate::read::is_date;
use crate::threads;
use crate::yaml::{Flaw, Node, Value};

rules! {
    DOUBTFUL_VALUE = "doubtful-value", Warning,
        when "the server takes a value of a plain object that can't work, or that it drops; in a Workload that is an error",
        cure "follow the message",
        example "image: Shop:1",
        source "validation.md#where-it-is-stricter-than-the-server";
}

pub(super) const OBJECTS_WORTH_THREADS: usize = 32;

/// What a check has looked at.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub objects: usize,
    pub without_schema: usize,
}

struct Server<'a> {
    version: KubeVersion,
    /// The run's own CRDs, and then those from elsewhere. Each by its group.
    definitions: [HashMap<&'a str, Vec<(&'a Package<'a>, &'a Item)>>; 2],
    patterns: Patterns,
}

/// The user's own objects. The first `background` texts are only looked at.
pub(super) fn judged<'a>(package: &Package<'a>, background: u32) -> Vec<&'a Item> {
    let is_judged = |item: &&Item| {
        let subject = &item.subject;
        // The files of kustomize and kpt never reach a cluster.
        let is_a_tools = subject.api_version.starts_with("kustomize.config.k8s.io/") || subject.kind == "ResourceList";
        is_users_own(item)
            && subject.source >= background
            && !subject.api_version.is_empty()
            && !subject.kind.is_empty()
            && !is_a_tools
    };
    package.all().filter(is_judged).collect()
}

/// `shared` holds further CRDs.
pub(super) fn check<'a>(
    package: &'a Package<'a>,
    shared: Option<&'a Package<'a>>,
    (items, expansions): (&[&Item], &[Expansion<'_>]),
    version: KubeVersion,
    findings: &mut Vec<Finding>,
) -> Counts {
    let server = Server {
        version,
        definitions: [Some(package), shared].map(|it| it.map(definitions).unwrap_or_default()),
        patterns: Patterns::default(),
    };
    let mut counts = Counts { objects: items.len(), without_schema: 0 };
    for (has_schema, found) in threads::map(items, OBJECTS_WORTH_THREADS, |item| server.check_item(item, package)) {
        counts.without_schema += usize::from(!has_schema);
        findings.extend(found);
    }
    for Expansion { source, objects } in expansions {
        for built in objects.iter().flatten().filter(|built| built.kind.is_custom()) {
            server.check_custom(&mut Node::clone(&built.object), source.workload(), findings);
        }
    }
    counts
}

fn definitions<'a>(package: &'a Package<'a>) -> HashMap<&'a str, Vec<(&'a Package<'a>, &'a Item)>> {
    let mut by_group = HashMap::<_, Vec<_>>::default();
    for item in package.all().filter(|item| item.subject.kind == "CustomResourceDefinition") {
        by_group.entry(item.subject.name.split_once('.').unwrap_or_default().1).or_default().push((package, item));
    }
    by_group
}

impl Server<'_> {
    /// Returns whether the object has a schema.
    fn check_item(&self, item: &Item, package: &Package<'_>) -> (bool, Vec<Finding>) {
        let mut findings = Vec::new();
        let flawed = package.resource(item).is_none().then(|| package.parse_with_flaws(item)).flatten();
        let Some(resource) = item.resource().or(flawed.as_ref().map(|(tree, _)| Resource { item, tree })) else {
            return (false, findings);
        };
        if resource.tree.root.get("sops").is_some() {
            return (false, findings);
        }
        let mut root = resource.tree.root.clone();
        if let Some(annotations) = root.at_mut(&["metadata", "annotations"]) {
            annotations.retain(|key, _| !annotation::is_reserved(key));
        }
        let report = &mut resource.report(&mut findings);
        for Flaw { place, message, is_duplicate_key } in flawed.iter().flat_map(|(_, flaws)| flaws) {
            report.add_at_key(
                if *is_duplicate_key { Rule::DOUBTFUL_VALUE } else { Rule::WRONG_TYPE },
                *place,
                *message,
            );
        }
        if item.marks.from_kustomize {
            root.visit(&mut |node| {
                if matches!(&node.value, Value::Plain(text) if is_date(text)) {
                    crate::read::check_unquoted(node, report)
                }
            });
        }
        // Pods often listen on ports that they do not declare.
        report.pass_over(Rule::UNDECLARED_PORT);
        let types = (item.subject.api_version.as_str(), item.subject.kind.as_str());
        let has_schema = validate::built_in(&mut root, types, self.version, report)
            || self.check_custom(&mut root, resource, &mut findings);
        findings.retain(|finding| {
            !has_placeholder(package.text(item).get(finding.span.range()).unwrap_or_default(), finding)
        });
        for finding in findings.iter_mut().filter(|finding| finding.is_tolerated && finding.is_error()) {
            (finding.rule, finding.severity) = (Rule::DOUBTFUL_VALUE, Severity::Warning);
        }
        (has_schema, findings)
    }

    fn check_custom(&self, root: &mut Node, written: Resource<'_>, findings: &mut Vec<Finding>) -> bool {
        let [api_version, kind] =
            ["apiVersion", "kind"].map(|key| smol_str::SmolStr::from(root.text(key).unwrap_or_default()));
        let Some(definition) = self.definition(group_of(&api_version, &kind), &kind) else { return false };
        let report = &mut written.report(findings);
        validate::custom_metadata(root, self.version, report);
        definition::check(root, api_version.rsplit('/').next().unwrap_or_default(), definition, &self.patterns, report)
    }

    /// Nothing if two differ, as they may for two clusters.
    fn definition(&self, group: &str, kind: &str) -> Option<&Node> {
        self.definitions.iter().find_map(|by_group| {
            let all =
                by_group.get(group)?.iter().filter_map(|(package, item)| Some(&package.resource(item)?.tree.root));
            let mut found = all.filter(|root| definition::defines(root, group, kind));
            let first = found.next()?;
            Some(found.all(|other| other.means(first)).then_some(first))
        })?
    }
}

/// Whether the finding is about text that envsubst, Flux, ko or another tool fills in before the cluster sees it.
fn has_placeholder(text: &str, finding: &Finding) -> bool {
    // What is wrong with a whole map or list stays wrong once a value in it is filled in.
    let is_one_value = !text.contains('\n') && (text.starts_with("{{") || !text.starts_with(['{', '[']));
    let has_variable =
        text.split('$').skip(1).any(|rest| rest.starts_with(|c: char| c == '{' || c == '(' || c.is_ascii_uppercase()));
    is_one_value
        && finding.is_error()
        && (has_variable
            || (text.contains("{{") && text.contains("}}"))
            || text.trim_start_matches(['"', '\'']).starts_with("ko://"))
}
