//! The resources that every cluster serves, as RBAC names them.

#[derive(Clone, Copy)]
pub(crate) struct ApiResource {
    pub name: &'static str,
    pub group: &'static str,
    pub is_namespaced: bool,
}

/// Each group with its namespaced resources, and those of the cluster. A resource that is missing here is never judged.
const GROUPS: &[(&str, &[&str], &[&str])] = &[
    (
        "",
        &[
            "bindings",
            "configmaps",
            "endpoints",
            "events",
            "limitranges",
            "persistentvolumeclaims",
            "pods",
            "podtemplates",
            "replicationcontrollers",
            "resourcequotas",
            "secrets",
            "serviceaccounts",
            "services",
        ],
        &["componentstatuses", "namespaces", "nodes", "persistentvolumes"],
    ),
    (
        "admissionregistration.k8s.io",
        &[],
        &[
            "mutatingwebhookconfigurations",
            "validatingadmissionpolicies",
            "validatingadmissionpolicybindings",
            "validatingwebhookconfigurations",
        ],
    ),
    ("apiextensions.k8s.io", &[], &["customresourcedefinitions"]),
    ("apiregistration.k8s.io", &[], &["apiservices"]),
    ("apps", &["controllerrevisions", "daemonsets", "deployments", "replicasets", "statefulsets"], &[]),
    ("authentication.k8s.io", &[], &["selfsubjectreviews", "tokenreviews"]),
    (
        "authorization.k8s.io",
        &["localsubjectaccessreviews"],
        &["selfsubjectaccessreviews", "selfsubjectrulesreviews", "subjectaccessreviews"],
    ),
    ("autoscaling", &["horizontalpodautoscalers"], &[]),
    ("batch", &["cronjobs", "jobs"], &[]),
    ("certificates.k8s.io", &[], &["certificatesigningrequests"]),
    ("coordination.k8s.io", &["leases"], &[]),
    ("discovery.k8s.io", &["endpointslices"], &[]),
    ("events.k8s.io", &["events"], &[]),
    ("flowcontrol.apiserver.k8s.io", &[], &["flowschemas", "prioritylevelconfigurations"]),
    ("networking.k8s.io", &["ingresses", "networkpolicies"], &["ingressclasses"]),
    ("node.k8s.io", &[], &["runtimeclasses"]),
    ("policy", &["poddisruptionbudgets"], &[]),
    ("rbac.authorization.k8s.io", &["rolebindings", "roles"], &["clusterrolebindings", "clusterroles"]),
    ("scheduling.k8s.io", &[], &["priorityclasses"]),
    ("storage.k8s.io", &["csistoragecapacities"], &["csidrivers", "csinodes", "storageclasses", "volumeattachments"]),
];

pub(crate) fn all() -> impl Iterator<Item = ApiResource> + Clone {
    GROUPS.iter().flat_map(|&(group, namespaced, of_the_cluster)| {
        let scoped = move |is_namespaced| move |&name| ApiResource { name, group, is_namespaced };
        namespaced.iter().map(scoped(true)).chain(of_the_cluster.iter().map(scoped(false)))
    })
}

/// Whether a group may serve resources of any name. That of a CRD or an extension server has a dot.
pub(crate) fn may_be_custom(group: &str) -> bool {
    group == "*" || (group.contains('.') && !GROUPS.iter().any(|(known, ..)| *known == group))
}
