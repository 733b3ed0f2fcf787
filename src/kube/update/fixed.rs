//! The fields that never change, whatever else the object says.

use super::check::Check;
use crate::kube::compare::type_of;

pub(super) const RECREATE: &str = "delete it before you apply";
pub(super) const RENAME: &str = "delete it before you apply, or give it another name";
pub(super) const RERUN: &str = "delete it before you apply, which runs it again, or give it another name";
pub(super) const NEW_CLAIM: &str = "add a claim under another name, and copy the data";
const SELECTOR: &str =
    "keep the old one under `selector`, or delete the controller before you apply, which stops its pods";
const ORPHAN: &str = "run `kubectl delete --cascade=orphan` on it before you apply, which keeps its pods and claims";
const NEW_TEMPLATES: &str = "change each claim by itself, run `kubectl delete --cascade=orphan` on this, then apply";

/// The fields, with dots between their keys, and the way through.
type Row = (&'static [&'static str], &'static str);

fn rows(group: &str, kind: &str) -> &'static [Row] {
    match (group.strip_suffix(".k8s.io").unwrap_or(group), kind) {
        ("apps", "StatefulSet") => &[
            (&["spec.volumeClaimTemplates"], NEW_TEMPLATES),
            (&["spec.serviceName", "spec.podManagementPolicy"], ORPHAN),
        ],
        ("batch", "Job") => &[
            (&["spec.completionMode", "spec.backoffLimitPerIndex", "spec.managedBy"], RERUN),
            (&["spec.podFailurePolicy", "spec.successPolicy", "spec.selector"], RERUN),
        ],
        ("", "PersistentVolumeClaim") => &[
            (&["spec.storageClassName", "spec.accessModes", "spec.volumeMode", "spec.selector"], NEW_CLAIM),
            (&["spec.dataSource", "spec.dataSourceRef", "spec.resources.limits"], NEW_CLAIM),
        ],
        ("", "Secret") => &[(&["type"], RENAME)],
        ("", "ResourceQuota") => &[(&["spec.scopes"], RECREATE)],
        ("rbac.authorization", "RoleBinding" | "ClusterRoleBinding") => {
            &[(&["roleRef"], "delete it before you apply, or run `kubectl auth reconcile`")]
        }
        ("storage", "StorageClass") => &[(
            &["provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"],
            "delete it before you apply, which leaves its volumes as they are",
        )],
        ("storage", "VolumeAttributesClass") => &[(&["driverName", "parameters"], "give it another name")],
        ("storage", "CSIDriver") => &[(&["spec.attachRequired", "spec.volumeLifecycleModes"], RECREATE)],
        ("scheduling", "PriorityClass") => &[(&["value", "preemptionPolicy"], RENAME)],
        ("networking", "IngressClass") => &[(&["spec.controller"], RENAME)],
        ("node", "RuntimeClass") => &[(&["handler"], RENAME)],
        ("discovery", "EndpointSlice") => &[(&["addressType"], RECREATE)],
        ("apiextensions", "CustomResourceDefinition") => &[(
            &["spec.scope", "spec.names.kind"],
            "save its objects, which go with it, and delete it before you apply",
        )],
        _ => &[],
    }
}

pub(super) fn check(check: &mut Check<'_>) {
    let (group, kind) = type_of(check.new);
    // No server has taken a controller without a selector.
    if matches!((group, kind), ("apps", "Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet"))
        && check.old.at(&["spec", "selector"]).is_some()
    {
        check.refuse_change(&["spec", "selector"], SELECTOR);
    }
    for (fields, cure) in rows(group, kind) {
        for field in *fields {
            check.refuse_change(&field.split('.').collect::<Vec<_>>(), cure);
        }
    }
}
