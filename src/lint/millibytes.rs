//! A volume's size with the unit `m`, which means thousandths of a byte.

use super::survey::{Member, Survey, list_at};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::{Kind, quantity};
use crate::yaml::Node;

rules! {
    MILLIBYTES = "millibytes", Warning,
        when "a volume's size or an autoscaler's memory target is in thousandths of a byte, as `500m` is",
        cure "write `500Mi`",
        example "size: 500m",
        source "https://kubernetes.io/docs/reference/kubernetes-api/common-definitions/quantity/";
}

/// The server itself writes `1.2Gi` as `1288490188800m`, so only a size that holds nothing is a typo.
const SMALLEST_USEFUL_SIZE: f64 = 1024.0 * 1024.0;

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    for claim in survey.judged(Kind::PersistentVolumeClaim) {
        report(claim, sizes_of(claim.root), warnings);
    }
    for autoscaler in survey.judged(Kind::HorizontalPodAutoscaler) {
        let sources = list_at(autoscaler.root, &["spec", "metrics"])
            .iter()
            .filter_map(|metric| metric.get("resource").or(metric.get("containerResource")));
        let of_memory = sources.filter(|source| source.text("name") == Some("memory"));
        report(autoscaler, of_memory.filter_map(|source| source.at(&["target", "averageValue"])), warnings);
    }
    for pod in &survey.pods {
        let limits = pod.volumes.iter().filter_map(|volume| volume.at(&["emptyDir", "sizeLimit"]));
        let ephemeral = pod.volumes.iter().filter_map(|volume| volume.at(&["ephemeral", "volumeClaimTemplate"]));
        let templates = ephemeral.chain(list_at(pod.controller.root, &["spec", "volumeClaimTemplates"]));
        report(&pod.controller, limits.chain(templates.flat_map(sizes_of)), warnings);
    }
}

fn sizes_of(claim: &Node) -> impl Iterator<Item = &Node> {
    ["requests", "limits"].into_iter().filter_map(|bound| claim.at(&["spec", "resources", bound, "storage"]))
}

fn report<'n>(owner: &Member<'_>, sizes: impl Iterator<Item = &'n Node>, warnings: &mut Warnings<'_>) {
    for size in sizes {
        if let Some(text) = size.as_str()
            && let Some(count) = text.strip_suffix('m')
            && quantity::parse(text).is_ok_and(|bytes| bytes > 0.0 && bytes < SMALLEST_USEFUL_SIZE)
        {
            let meant = format!("{count}Mi");
            let message = format!("{} counts thousandths of a byte; did you mean {}?", quoted(text), quoted(&meant));
            warnings.add(Rule::MILLIBYTES, (owner, size), &message).propose(text, &meant);
        }
    }
}
