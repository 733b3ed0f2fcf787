//! A generated controller, Service or budget whose selector also takes pods that are not its own.

use foldhash::HashSet;

use super::survey::{LabelIndex, MOST_CANDIDATES, Member, Pod, SERVICE, Survey, list_at, number};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::yaml::Node;

rules! {
    SHARED_SELECTOR = "shared-selector", Warning,
        when "a controller, Service or budget also selects the pods of another Workload, or of a Job",
        cure "add a label that tells them apart",
        example "selector: {app: shop}  # a Job's pods have it too",
        source "https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    // A controller's Services and budget repeat its selector, and need no finding of their own.
    let mut reported = HashSet::default();
    for pod in survey.pods.iter().filter(|pod| !pod.kind.is_batch()) {
        let (owner, Some(selector)) = (&pod.controller, pod.controller_field(&["selector"])) else { continue };
        let mut others = candidates(&survey.pods, survey.pods_by_label(), selector.get("matchLabels"), owner);
        if let Some(other) = others.find(|other| !other.controller.may_be(owner) && other.labels.satisfy(selector)) {
            reported.insert((owner.workload_key(), other.controller.key()));
            report(owner, selector, other, survey, warnings);
        }
    }

    let jobs: Vec<_> = survey.other_pods(Kind::is_batch).collect();
    let jobs_by_label = LabelIndex::new(jobs.iter().map(|job| (job.namespace(), &job.labels)));
    for owner in survey.judged(Kind::Service).iter().chain(survey.judged(Kind::PodDisruptionBudget)) {
        let Some(selector) = owner.root.at(&["spec", "selector"]) else { continue };
        let is_service = owner.kind == SERVICE;
        let labels = if is_service { Some(selector) } else { selector.get("matchLabels") };
        let selects =
            |pod: &&Pod<'_>| if is_service { pod.labels.include(labels) } else { pod.labels.satisfy(selector) };
        let generated = || candidates(&survey.pods, survey.pods_by_label(), labels, owner);
        let is_stranger =
            |pod: &&Pod<'_>| match (pod.controller.workload_key() == owner.workload_key(), pod.kind.is_batch()) {
                // Nothing says whose a plain object is, so it needs a controller that it serves well beside this one.
                (_, is_batch) if !owner.is_generated => {
                    (is_service || is_batch)
                        && generated().any(|other| {
                            let is_ill_served = other.kind.is_batch() || (is_service && disturbs(other, owner));
                            selects(&other) && !is_ill_served && !other.controller.may_be(&pod.controller)
                        })
                }
                (true, false) => false,
                // A Job may have a Service of its own.
                (true, true) => generated().any(|other| !other.kind.is_batch() && selects(&other)),
                (false, true) => true,
                // The same controller, as another Workload makes it for another namespace.
                (false, false) => pod.controller.name != owner.name,
            };
        let strangers = candidates(&jobs, &jobs_by_label, labels, owner).chain(generated()).filter(is_stranger);
        if let Some(other) = strangers.filter(selects).find(|pod| !is_service || disturbs(pod, owner))
            && !reported.contains(&(owner.workload_key(), other.controller.key()))
        {
            report(owner, selector, other, survey, warnings);
        }
    }
}

fn candidates<'s, 'a>(
    pods: &'s [Pod<'a>],
    index: &'s LabelIndex<'a>,
    labels: Option<&'a Node>,
    owner: &Member<'a>,
) -> impl Iterator<Item = &'s Pod<'a>> + use<'s, 'a> {
    index.candidates(labels, owner.namespace).take(MOST_CANDIDATES).filter_map(|position| pods.get(position))
}

fn report(owner: &Member<'_>, selector: &Node, other: &Pod<'_>, survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let harm = match Kind::named(owner.kind) {
        Some(Kind::Service) => "so they get its requests",
        Some(Kind::PodDisruptionBudget) => "so they count towards it",
        _ => "so its Services, budget and autoscaler take them for its own",
    };
    let message = format!(
        "the selector of {} {} also takes the pods of {}, {harm}; add a label that tells them apart",
        owner.kind,
        owner.name,
        survey.describe(&other.controller)
    );
    let labels = (&other.controller, other.labels.node().unwrap_or(other.controller.root));
    warnings.add_pair(Rule::SHARED_SELECTOR, (owner, selector), &message, labels, "these pods match");
}

/// Whether a pod that a Service selects gets requests that it can't serve. A Service over several controllers that
/// all have its ports is how a canary is run.
fn disturbs(pod: &Pod<'_>, service: &Member<'_>) -> bool {
    let declared = || pod.containers.iter().flat_map(|container| container.list("ports"));
    let numbers: HashSet<_> = declared().map(|port| number(port.get("containerPort"))).collect();
    let names: HashSet<_> = declared().map(|port| port.text("name")).collect();
    let ports = list_at(service.root, &["spec", "ports"]);
    ports.iter().filter_map(|port| port.get("targetPort").or(port.get("port"))).any(|target| {
        match number(Some(target)) {
            Some(target) => pod.kind.is_batch() || !numbers.contains(&Some(target)),
            // A pod without a port of that name gets no requests for it.
            None => pod.kind.is_batch() && names.contains(&target.as_str()),
        }
    })
}
