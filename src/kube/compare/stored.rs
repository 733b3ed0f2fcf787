//! What else a server fills in or leaves out. Seals can't take these rows, since released ones hash what is left.

use k8s_openapi::ByteString;

use super::field::{Field, flag, group, int, quantities, strings, text, when, within};
use super::pod::{LABEL_SELECTOR, METADATA, POD, TEMPLATE};
use crate::kube::group_of;
use crate::yaml::{Node, Value};

/// The API group and the kind.
pub(crate) fn type_of(object: &Node) -> (&str, &str) {
    let kind = object.text("kind").unwrap_or_default();
    (group_of(object.text("apiVersion").unwrap_or_default(), kind), kind)
}

/// The keys that lead to a pod's `metadata` and `spec`, in any built-in kind that makes pods.
pub(crate) fn pod_path(object: &Node) -> Option<&'static [&'static str]> {
    match type_of(object) {
        ("", "Pod") => Some(&[]),
        ("apps", "Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet")
        | ("batch", "Job")
        | ("", "ReplicationController") => Some(&["spec", "template"]),
        ("batch", "CronJob") => Some(&["spec", "jobTemplate", "spec", "template"]),
        _ => None,
    }
}

pub(super) fn is_built_in(object: &Node) -> bool {
    const GROUPS: [&str; 10] = [
        "admissionregistration",
        "apiextensions",
        "apiregistration",
        "discovery",
        "flowcontrol.apiserver",
        "networking",
        "node",
        "rbac.authorization",
        "scheduling",
        "storage",
    ];
    let (group, _) = type_of(object);
    !group.contains('.') || group.strip_suffix(".k8s.io").is_some_and(|name| GROUPS.contains(&name))
}

/// The annotations that kubectl and the controllers keep on a live object. The first holds a copy of all its data.
pub(super) fn is_bookkeeping(annotation: &str) -> bool {
    matches!(
        annotation,
        "kubectl.kubernetes.io/last-applied-configuration"
            | "deployment.kubernetes.io/revision"
            | "deprecated.daemonset.template.generation"
    )
}

/// A server moves a Secret's `stringData` into its `data`.
pub(super) fn fold_string_data(secret: &mut Node) {
    let Some(Node { place, value: Value::Map(mut entries) }) = secret.remove("stringData") else { return };
    for (_, value) in &mut entries {
        let bytes = ByteString(value.as_str().unwrap_or_default().into());
        if let Ok(serde_json::Value::String(encoded)) = serde_json::to_value(bytes) {
            value.value = Value::Text(encoded.into());
        }
    }
    if let Some(Node { value: Value::Map(data), .. }) = secret.remove("data") {
        entries.extend(data);
    }
    entries.sort_by(|left, right| left.0.cmp(&right.0));
    entries.dedup_by(|later, first| later.0 == first.0);
    secret.set("data", Node::new(place, Value::Map(entries)));
}

/// Base64 as a person or `base64` may have wrapped it.
pub(super) fn unwrap_base64(data: Option<&mut Node>) {
    let Some(Node { value: Value::Map(entries), .. }) = data else { return };
    for (_, value) in entries {
        if let Some(text) = value.as_str().filter(|text| text.contains(['\n', '\r'])) {
            value.value = Value::Text(text.replace(['\n', '\r'], "").into());
        }
    }
}

const fn always(key: &'static str) -> Field {
    when(key, |_, _| true)
}

/// Go can't tell a field's zero value from its absence, so the default takes the place of both.
const fn blank(key: &'static str) -> Field {
    text(key, "")
}

const SERVER_METADATA: Field = group(
    "metadata",
    &[
        always("uid"),
        always("resourceVersion"),
        always("generation"),
        always("creationTimestamp"),
        always("managedFields"),
        always("selfLink"),
        strings("labels"),
        strings("annotations"),
    ],
);

/// The tables to apply in turn, after that of the seals.
pub(super) fn tables_of(object: &Node) -> &'static [&'static [Field]] {
    macro_rules! object {
        ($([$($first:expr),*] then)? {$($field:expr),*}) => {
            {
                const TABLES: &[&[Field]] = &[$(&[$($first),*],)? &[SERVER_METADATA, always("status"), $($field),*]];
                TABLES
            }
        };
    }
    match type_of(object) {
        ("apps", "Deployment" | "StatefulSet" | "DaemonSet") | ("batch", "Job") => object!({ CONTROLLER }),
        ("batch", "CronJob") => object!({ within("spec", &[within("jobTemplate", &[CONTROLLER])]) }),
        ("apps", "ReplicaSet") | ("", "ReplicationController") => {
            object!([within("spec", &[TEMPLATE, int("replicas", 1), int("minReadySeconds", 0)])] then { CONTROLLER })
        }
        ("", "Pod") => object!([METADATA, within("spec", POD)] then { within("spec", MORE_POD), BARE_POD }),
        ("", "Service") => object!({ within("spec", SERVICE) }),
        ("", "Secret") => object!({ strings("data"), text("type", "Opaque") }),
        ("", "Namespace") => object!({ group("spec", &[always("finalizers")]) }),
        ("", "PersistentVolume") => object!({ within("spec", VOLUME) }),
        ("", "ResourceQuota") => object!({ group("spec", &[quantities("hard")]) }),
        ("", "LimitRange") => object!({ group("spec", &[within("limits", LIMITS)]) }),
        ("", "Endpoints") => object!({ within("subsets", &[within("ports", &[text("protocol", "TCP")])]) }),
        ("networking.k8s.io", "NetworkPolicy") => object!({ within("spec", NETWORK_POLICY) }),
        ("storage.k8s.io", "StorageClass") => {
            object!({ strings("parameters"), text("reclaimPolicy", "Delete"), text("volumeBindingMode", "Immediate") })
        }
        ("storage.k8s.io", "CSIDriver") => object!({ group("spec", DRIVER) }),
        ("scheduling.k8s.io", "PriorityClass") => {
            object!({ flag("globalDefault", false), blank("description"), text("preemptionPolicy", "PreemptLowerPriority") })
        }
        ("admissionregistration.k8s.io", _) => object!({ within("webhooks", WEBHOOK) }),
        ("apiextensions.k8s.io", _) => object!({ within("spec", DEFINITION) }),
        _ => object!({}),
    }
}

const CONTROLLER: Field = within(
    "spec",
    &[
        within("template", &[within("spec", MORE_POD)]),
        group("strategy", &[blank("type")]),
        blank("podManagementPolicy"),
    ],
);
const BARE_POD: Field = within("spec", &[flag("enableServiceLinks", true)]);

const TERM: &[Field] = &[within("labelSelector", LABEL_SELECTOR), within("namespaceSelector", LABEL_SELECTOR)];
const POD_AFFINITY: &[Field] = &[
    within("requiredDuringSchedulingIgnoredDuringExecution", TERM),
    within("preferredDuringSchedulingIgnoredDuringExecution", &[within("podAffinityTerm", TERM)]),
];

const MORE_POD: &[Field] = &[
    within("containers", MORE_CONTAINER),
    within("initContainers", MORE_CONTAINER),
    within("affinity", &[within("podAffinity", POD_AFFINITY), within("podAntiAffinity", POD_AFFINITY)]),
    within("topologySpreadConstraints", TERM),
    within("volumes", &[within("csi", &[strings("volumeAttributes")])]),
    blank("dnsPolicy"),
    blank("restartPolicy"),
    blank("schedulerName"),
];

const MORE_PROBE: &[Field] = &[
    within("httpGet", &[blank("path"), blank("scheme")]),
    within("tcpSocket", &[blank("host")]),
    int("timeoutSeconds", 0),
    int("periodSeconds", 0),
    int("successThreshold", 0),
    int("failureThreshold", 0),
];

const MORE_CONTAINER: &[Field] = &[
    blank("imagePullPolicy"),
    blank("terminationMessagePath"),
    blank("terminationMessagePolicy"),
    within("ports", &[blank("protocol")]),
    within("livenessProbe", MORE_PROBE),
    within("readinessProbe", MORE_PROBE),
    within("startupProbe", MORE_PROBE),
];

const SERVICE: &[Field] = &[
    within("ports", &[blank("protocol"), blank("targetPort")]),
    blank("type"),
    blank("sessionAffinity"),
    blank("externalName"),
    blank("externalTrafficPolicy"),
    int("healthCheckNodePort", 0),
];

const VOLUME: &[Field] = &[
    quantities("capacity"),
    text("persistentVolumeReclaimPolicy", "Retain"),
    text("volumeMode", "Filesystem"),
    blank("storageClassName"),
    within("hostPath", &[blank("type")]),
    within("nfs", &[flag("readOnly", false)]),
    within("csi", &[flag("readOnly", false), blank("fsType"), strings("volumeAttributes")]),
];

const LIMITS: &[Field] = &[
    quantities("max"),
    quantities("min"),
    quantities("default"),
    quantities("defaultRequest"),
    quantities("maxLimitRequestRatio"),
];

const PEER: &[Field] = &[within("podSelector", LABEL_SELECTOR), within("namespaceSelector", LABEL_SELECTOR)];
const NETWORK_POLICY: &[Field] = &[
    group("podSelector", LABEL_SELECTOR),
    within("ingress", &[within("from", PEER)]),
    within("egress", &[within("to", PEER)]),
];

const DRIVER: &[Field] = &[
    flag("attachRequired", true),
    flag("podInfoOnMount", false),
    flag("storageCapacity", false),
    flag("requiresRepublish", false),
    text("fsGroupPolicy", "ReadWriteOnceWithFSType"),
    when("volumeLifecycleModes", |_, modes| matches!(modes.items(), [only] if only.as_str() == Some("Persistent"))),
];

const WEBHOOK: &[Field] = &[
    text("failurePolicy", "Fail"),
    text("matchPolicy", "Equivalent"),
    text("reinvocationPolicy", "Never"),
    int("timeoutSeconds", 10),
    group("namespaceSelector", LABEL_SELECTOR),
    group("objectSelector", LABEL_SELECTOR),
    within("rules", &[text("scope", "*")]),
    within("clientConfig", &[within("service", &[int("port", 443)])]),
];

const DEFINITION: &[Field] = &[
    flag("preserveUnknownFields", false),
    group("conversion", &[text("strategy", "None")]),
    within(
        "names",
        &[
            when("singular", |names, name| name.as_str() == names.text("kind").map(str::to_lowercase).as_deref()),
            when("listKind", |names, name| name.as_str().and_then(|it| it.strip_suffix("List")) == names.text("kind")),
        ],
    ),
];
