//! Pods that may land on different nodes, over a claim that only one node can hold.

use foldhash::HashMap;

use super::survey::{CLAIM, Member, Pod, Survey, list_at, number, text_at};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::yaml::Node;

rules! {
    SINGLE_NODE_CLAIM = "single-node-claim", Warning,
        when "several pods, or a rolling update, over a claim that one node or one pod holds",
        cure "run one pod with `Recreate`, or use `ReadWriteMany`",
        example "{replicas: 2, storage: {data: {mountPath: /data, size: 1Gi}}}",
        source "https://kubernetes.io/docs/concepts/storage/persistent-volumes/#access-modes";
}

const HOSTNAME: &str = "kubernetes.io/hostname";
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    OnePod,
    OneNode,
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let mut reaches = HashMap::default();
    let mut first_users: HashMap<_, &Pod<'_>> = HashMap::default();
    // Those that keep running go first, so that a Job is compared with them and not with another Job.
    let (jobs, running) = survey.pods.iter().partition::<Vec<_>, _>(|pod| pod.kind.is_batch());
    for pod in running.into_iter().chain(jobs) {
        for (_, node) in pod.claims() {
            let Some(claim) = node.as_str().and_then(|name| survey.find(CLAIM, name, pod.namespace())) else {
                continue;
            };
            let Some(reach) = *reaches.entry(claim.key()).or_insert_with(|| reach(&claim)) else { continue };
            if number(pod.controller_field(&["replicas"])) == Some(0) || (reach == Reach::OneNode && is_pinned(pod)) {
                continue;
            }
            let first = *first_users.entry((claim.key(), pod.namespace())).or_insert(pod);
            let outcome = if runs_several(pod, survey) {
                "the other pods never start; run one, use `ReadWriteMany`, or give each its own claim in a StatefulSet"
                    .to_owned()
            } else if surges(pod) {
                "a rolling update can wait for ever for the old pod to let go; give the rollout `type: Recreate`"
                    .to_owned()
            } else if !first.kind.is_batch() && !first.controller.may_be(&pod.controller) {
                let other = survey.describe(&first.controller);
                format!("this pod can't start while {other} has it; use `ReadWriteMany`, or give each its own claim")
            } else {
                continue;
            };
            let holder = if reach == Reach::OnePod { "pod" } else { "node" };
            let message = format!("only one {holder} can hold {}, so {outcome}", survey.describe(&claim));
            let modes = (&claim, claim.root.at(&["spec", "accessModes"]).unwrap_or(claim.root));
            warnings.add_pair(Rule::SINGLE_NODE_CLAIM, (&pod.controller, node), &message, modes, "its access modes");
        }
    }
}

/// Nothing if any number of pods can use the claim.
fn reach(claim: &Member<'_>) -> Option<Reach> {
    let modes = list_at(claim.root, &["spec", "accessModes"]);
    let all_are = |mode| !modes.is_empty() && modes.iter().all(|one| one.as_str() == Some(mode));
    // A volume on a node's own disk draws all of its pods to that node.
    let class = text_at(claim.root, &["spec", "storageClassName"]).unwrap_or_default();
    let is_on_a_node = class.contains("local") || class.contains("hostpath");
    if all_are("ReadWriteOncePod") {
        Some(Reach::OnePod)
    } else {
        (all_are("ReadWriteOnce") && !is_on_a_node).then_some(Reach::OneNode)
    }
}

/// Whether the pod is tied to one node, or to the node of other pods.
fn is_pinned(pod: &Pod<'_>) -> bool {
    let names_one_node = |term: &Node| {
        let mut requirements = term.list("matchExpressions").iter().chain(term.list("matchFields"));
        requirements.any(|one| {
            matches!(one.text("key"), Some(HOSTNAME | "metadata.name"))
                && one.text("operator") == Some("In")
                && one.list("values").len() == 1
        })
    };
    pod.spec.get("nodeName").is_some()
        || pod.spec.at(&["nodeSelector", HOSTNAME]).is_some()
        || matches!(list_at(pod.spec, &["affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms"]), [term] if names_one_node(term))
        || list_at(pod.spec, &["affinity", "podAffinity", REQUIRED])
            .iter()
            .any(|term| term.text("topologyKey") == Some(HOSTNAME))
}

fn runs_several<'a>(pod: &Pod<'a>, survey: &Survey<'a>) -> bool {
    let is_several = |count| number(count).is_some_and(|count| count > 1);
    let runs_in_parallel = |job: Option<&Node>| {
        job.is_some_and(|job| number(job.get("parallelism")) > Some(1) && number(job.get("completions")) != Some(1))
    };
    let controller = &pod.controller;
    match pod.kind {
        Kind::DaemonSet => true,
        Kind::Job => runs_in_parallel(pod.controller_field(&[])),
        Kind::CronJob => runs_in_parallel(pod.controller_field(&["jobTemplate", "spec"])),
        _ => {
            let mut scalers = survey.autoscalers().get(&(controller.name, controller.kind), controller.namespace);
            let most = |scaler: &Member<'a>| {
                scaler.root.at(&["spec", "maxReplicas"]).or(scaler.root.at(&["spec", "maxReplicaCount"]))
            };
            is_several(pod.controller_field(&["replicas"])) || scalers.any(|scaler| is_several(most(scaler)))
        }
    }
}

/// Whether an update keeps the old pod until the new one is ready. Only with one replica is this asked.
fn surges(pod: &Pod<'_>) -> bool {
    let bound = |name| pod.controller_field(&["strategy", "rollingUpdate", name]);
    let is = |name, count, percent| {
        number(bound(name)).map_or(bound(name).and_then(Node::as_str) == Some(percent), |n| n == count)
    };
    pod.kind == Kind::Deployment
        && pod.controller_field(&["strategy", "type"]).and_then(Node::as_str) != Some("Recreate")
        && !is("maxSurge", 0, "0%")
        && !is("maxUnavailable", 1, "100%")
}
