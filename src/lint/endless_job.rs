//! A Job with a container that also runs for ever beside a long-running controller.

use foldhash::HashMap;

use super::survey::Survey;
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::yaml::Node;

rules! {
    ENDLESS_JOB = "endless-job", Warning,
        when "a Job has a second container that a long-running controller has too, so it never ends",
        cure "make it an init container with `restartPolicy: Always`",
        example "containers: [{name: migrate}, {name: db-proxy}]",
        source "https://kubernetes.io/docs/concepts/workloads/pods/sidecar-containers/#jobs-with-sidecar-containers";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let mut running = None;
    for job in survey.pods.iter().filter(|pod| pod.kind.is_batch() && pod.spec.list("containers").len() > 1) {
        // One container may tell the other to stop.
        let stops_it = job.spec.any(&mut |node| {
            node.as_str().is_some_and(|text| ["quit", "kill", "shutdown"].iter().any(|word| text.contains(word)))
        });
        if stops_it || job.spec.get("shareProcessNamespace").is_some() {
            continue;
        }
        let running = running.get_or_insert_with(|| {
            let pods = survey.pods.iter().filter(|pod| !pod.kind.is_batch());
            pods.flat_map(|pod| pod.spec.list("containers").iter().map(move |it| (program(it), (pod, it))))
                .collect::<HashMap<_, _>>()
        });
        let shared: Vec<_> =
            job.spec.list("containers").iter().filter_map(|it| Some((it, running.get(&program(it))?))).collect();
        // The first container does the Job's work, unless it is the only shared one.
        if let Some((container, (pod, twin))) = shared.last() {
            let message = format!(
                "the container {} runs for ever in {}, so this Job never ends; make it a native sidecar, an init container with `restartPolicy: Always`",
                quoted(container.text("name").unwrap_or_default()),
                survey.describe(&pod.controller)
            );
            warnings.add_pair(
                Rule::ENDLESS_JOB,
                (&job.controller, container),
                &message,
                (&pod.controller, twin),
                "runs for ever here",
            );
        }
    }
}

/// What a container is called and what it is told to run. Its variables may tell it to run once.
fn program(container: &Node) -> Vec<&str> {
    let words = container.list("command").iter().chain(container.list("args")).filter_map(Node::as_str);
    let variables = container.list("env").iter().flat_map(|entry| [entry.text("name"), entry.text("value")]).flatten();
    [container.text("name"), container.text("image")].into_iter().flatten().chain(words).chain(variables).collect()
}
