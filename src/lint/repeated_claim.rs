//! One claim under two volume names. The kubelet mounts it once, and waits for the other for ever.

use foldhash::{HashMap, HashSet};

use super::survey::Pod;
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};

rules! {
    REPEATED_CLAIM = "repeated-claim", Warning,
        when "a pod has one claim under two volume names",
        cure "mount one volume twice",
        example "volumes: [{name: a, persistentVolumeClaim: {claimName: data}}, {name: b, persistentVolumeClaim: {claimName: data}}]",
        source "https://kubernetes.io/docs/concepts/storage/persistent-volumes/";
}

pub(super) fn check(pod: &Pod<'_>, warnings: &mut Warnings<'_>) {
    if pod.claims().nth(1).is_none() {
        return;
    }
    let devices = pod.containers.iter().flat_map(|container| container.list("volumeDevices"));
    let used: HashSet<_> =
        pod.mounts().map(|(_, mount)| mount).chain(devices).map(|usage| usage.text("name")).collect();
    let mut first_uses = HashMap::default();
    for (volume, claim) in pod.claims().filter(|(volume, _)| used.contains(&volume.text("name"))) {
        let &mut (first_volume, first) = first_uses.entry(claim.as_str()).or_insert((volume, claim));
        if !std::ptr::eq(first_volume, volume) {
            let message = format!(
                "the volume {} has this claim too, which can keep the pod from starting; keep one volume, and mount it twice",
                quoted(first_volume.text("name").unwrap_or_default())
            );
            let owner = &pod.controller;
            warnings.add_pair(Rule::REPEATED_CLAIM, (owner, claim), &message, (owner, first), "the same claim");
        }
    }
}
