//! What the API server fills in, for each kind.
//!
//! A missing row only makes two equal objects differ, while a wrong one hides a change. So a default
//! that depends on the cluster, such as `ipFamilies`, has none. Stored seals are hashes of what is
//! left, so a new row makes the objects that it concerns miss their seals.

use super::field::{
    Content, Field, Implied, Pruner, flag, group, int, is_empty_map, number, quantity, strings, text, when, within,
};
use super::pod::{CLAIM_SPEC, LABEL_SELECTOR, METADATA, TEMPLATE};
use crate::kube::kind::Kind;
use crate::yaml::{Node, Scalar, Value};

/// Takes out each `null`, and each field that only repeats the server's default, unless `keep` wants that key and
/// value. What stays keeps its order, its spelling and its place.
pub(crate) fn drop_defaults(object: &mut Node, keep: &dyn Fn(&str, &Node) -> bool) {
    let kind = kind_of(object);
    if let Some(pod) = kind.and_then(Kind::pod_template_path).and_then(|path| object.at_mut(path)?.get_mut("spec")) {
        spell_out(pod);
    }
    Pruner { drops_empty_lists: kind.is_some_and(|kind| !kind.is_custom()), keep }.prune(object, fields_of(object));
}

/// What a server writes where the object lacks the field that `keys` lead to, if that is one fixed value.
pub(crate) fn default_at(object: &Node, keys: &[&str]) -> Option<Scalar<'static>> {
    let (last, above) = keys.split_last()?;
    let mut tables = std::iter::once(fields_of(object)).chain(super::stored::tables_of(object).iter().copied());
    tables.find_map(|table| {
        let fields = above.iter().try_fold(table, |fields, key| match Field::find(fields, key)?.content {
            Content::Fields(inner) => Some(inner),
            _ => None,
        })?;
        match Field::find(fields, last)?.default {
            Implied::Value(value) if value != Scalar::Text("") => Some(value),
            _ => None,
        }
    })
}

fn kind_of(object: &Node) -> Option<Kind> {
    Kind::of(object.text("apiVersion")?, object.text("kind")?)
}

/// The two places where the server reads a field that is absent from another one.
fn spell_out(pod: &mut Node) {
    if pod.get("serviceAccountName").is_none()
        && let Some(account) = pod.remove("serviceAccount")
    {
        pod.set("serviceAccountName", account);
    }
    for volume in pod.list_mut("volumes") {
        if volume.entries().iter().all(|(key, source)| key == "name" || source.is_null()) {
            let written = volume.remove("emptyDir").map_or(volume.place, |source| source.place);
            volume.set("emptyDir", Node::map(written, []));
        }
    }
}

pub(super) fn fields_of(object: &Node) -> &'static [Field] {
    /// The server takes `status` from nobody who applies an object.
    const STATUS: Field = when("status", |_, _| true);
    macro_rules! object {
        ($($field:expr),*) => { const { &[METADATA, STATUS, $($field),*] } };
    }
    let Some(kind) = kind_of(object) else { return &[METADATA] };
    // Earlier versions of a group had other defaults.
    let is_stable = object.text("apiVersion").is_some_and(|version| version.ends_with("v1"));
    match kind {
        Kind::Deployment if is_stable => object![within("spec", DEPLOYMENT)],
        Kind::StatefulSet if is_stable => object![within("spec", STATEFUL_SET)],
        Kind::DaemonSet if is_stable => object![within("spec", DAEMON_SET)],
        Kind::Deployment | Kind::StatefulSet | Kind::DaemonSet => object![within("spec", &[TEMPLATE])],
        Kind::Job => object![within("spec", JOB)],
        Kind::CronJob => object![within("spec", CRON_JOB)],
        Kind::Service => object![within("spec", SERVICE)],
        Kind::HorizontalPodAutoscaler => object![within("spec", AUTOSCALER)],
        Kind::PodDisruptionBudget => object![within("spec", &[SELECTOR])],
        Kind::NetworkPolicy => object![within("spec", NETWORK_POLICY)],
        Kind::PersistentVolumeClaim => object![CLAIM_SPEC],
        Kind::RoleBinding | Kind::ClusterRoleBinding => object![ROLE_REF, SUBJECTS],
        Kind::ConfigMap => object![strings("data"), strings("binaryData")],
        Kind::HttpRoute => object![within("spec", HTTP_ROUTE)],
        Kind::ServiceMonitor => object![within("spec", MONITOR)],
        Kind::ServiceAccount | Kind::Role | Kind::ClusterRole | Kind::Ingress => object![],
    }
}

const SELECTOR: Field = within("selector", LABEL_SELECTOR);
const HISTORY: Field = int("revisionHistoryLimit", 10);
const MIN_READY: Field = int("minReadySeconds", 0);
const ROLLING: Field = text("type", "RollingUpdate");

const DEPLOYMENT: &[Field] = &[
    TEMPLATE,
    SELECTOR,
    HISTORY,
    MIN_READY,
    int("replicas", 1),
    int("progressDeadlineSeconds", 600),
    flag("paused", false),
    group("strategy", &[ROLLING, group("rollingUpdate", &[text("maxSurge", "25%"), text("maxUnavailable", "25%")])]),
];

const DAEMON_SET: &[Field] = &[
    TEMPLATE,
    SELECTOR,
    HISTORY,
    MIN_READY,
    group("updateStrategy", &[ROLLING, group("rollingUpdate", &[int("maxSurge", 0), int("maxUnavailable", 1)])]),
];

const STATEFUL_SET: &[Field] = &[
    TEMPLATE,
    SELECTOR,
    HISTORY,
    MIN_READY,
    int("replicas", 1),
    text("serviceName", ""),
    text("podManagementPolicy", "OrderedReady"),
    // `type: RollingUpdate` alone is stored without the `rollingUpdate` that an absent strategy gets.
    within("updateStrategy", &[within("rollingUpdate", &[int("partition", 0)])]).implied_when(|_, strategy| {
        let is_rolling = strategy.text("type").is_none_or(|kind| kind == "RollingUpdate");
        is_empty_map(strategy) || (is_rolling && strategy.get("rollingUpdate").is_some_and(is_empty_map))
    }),
    group("persistentVolumeClaimRetentionPolicy", &[text("whenDeleted", "Retain"), text("whenScaled", "Retain")]),
    within(
        "volumeClaimTemplates",
        &[
            METADATA,
            CLAIM_SPEC,
            text("apiVersion", "v1"),
            text("kind", "PersistentVolumeClaim"),
            group("status", &[text("phase", "Pending")]),
        ],
    ),
];

const JOB: &[Field] = &[
    TEMPLATE,
    SELECTOR,
    // With `parallelism` alone, the first pod that succeeds ends the Job.
    when("completions", |job, count| {
        number(count) == Some(1) && job.get("parallelism").is_none_or(|count| number(count) == Some(1))
    }),
    when("parallelism", |job, count| number(count) == Some(1) && job.get("completions").is_some()),
    when("backoffLimit", |job, limit| number(limit) == Some(6) && job.get("backoffLimitPerIndex").is_none()),
    when("podReplacementPolicy", |job, policy| {
        policy.as_str() == Some(if job.get("podFailurePolicy").is_some() { "Failed" } else { "TerminatingOrFailed" })
    }),
    text("completionMode", "NonIndexed"),
    flag("suspend", false),
    flag("manualSelector", false),
];

/// A Job's defaults are not written into a `jobTemplate`.
const CRON_JOB: &[Field] = &[
    within("jobTemplate", &[METADATA, within("spec", &[TEMPLATE])]),
    text("concurrencyPolicy", "Allow"),
    flag("suspend", false),
    int("successfulJobsHistoryLimit", 3),
    int("failedJobsHistoryLimit", 1),
];

const SERVICE: &[Field] = &[
    strings("selector"),
    within(
        "ports",
        &[
            text("name", ""),
            text("protocol", "TCP"),
            int("nodePort", 0),
            when("targetPort", |port, target| {
                number(target).is_some_and(|target| target == 0 || Some(target) == port.get("port").and_then(number))
            }),
        ],
    ),
    text("type", "ClusterIP"),
    text("clusterIP", ""),
    text("loadBalancerIP", ""),
    text("sessionAffinity", "None"),
    group("sessionAffinityConfig", &[group("clientIP", &[int("timeoutSeconds", 10800)])]),
    text("internalTrafficPolicy", "Cluster"),
    text("externalTrafficPolicy", "Cluster"),
    flag("allocateLoadBalancerNodePorts", true),
    flag("publishNotReadyAddresses", false),
    // A headless Service without a selector gets both families.
    when("ipFamilyPolicy", |service, policy| {
        let is_bare = service.text("clusterIP") == Some("None") && service.get("selector").is_none_or(is_empty_map);
        policy.as_str() == Some("SingleStack") && !is_bare
    }),
];

const TARGET: &[Field] = &[within("target", &[quantity("value"), quantity("averageValue")])];
const SELECT_POLICY: Field = text("selectPolicy", "Max");

const AUTOSCALER: &[Field] = &[
    int("minReplicas", 1),
    within(
        "metrics",
        &[
            within("resource", TARGET),
            within("containerResource", TARGET),
            within("pods", TARGET),
            within("object", TARGET),
            within("external", TARGET),
        ],
    )
    .implied_when(|_, metrics| {
        let [metric] = metrics.items() else { return false };
        let at = |keys: &[&str]| metric.at(keys);
        at(&["resource", "name"]).and_then(Node::as_str) == Some("cpu")
            && at(&["resource", "target", "averageUtilization"]).and_then(number) == Some(80)
    }),
    within(
        "behavior",
        &[
            group(
                "scaleUp",
                &[
                    SELECT_POLICY,
                    int("stabilizationWindowSeconds", 0),
                    when("policies", |_, policies| are_policies(policies, &[("Pods", 4), ("Percent", 100)])),
                ],
            ),
            group(
                "scaleDown",
                &[SELECT_POLICY, when("policies", |_, policies| are_policies(policies, &[("Percent", 100)]))],
            ),
        ],
    ),
];

fn are_policies(policies: &Node, expected: &[(&str, i64)]) -> bool {
    let found = policies.items().iter().map(|policy| {
        (policy.text("type"), policy.get("value").and_then(number), policy.get("periodSeconds").and_then(number))
    });
    found.eq(expected.iter().map(|(kind, value)| (Some(*kind), Some(*value), Some(15))))
}

const POLICY_RULE: &[Field] = &[within("ports", &[text("protocol", "TCP")])];

const NETWORK_POLICY: &[Field] = &[
    within("ingress", POLICY_RULE),
    within("egress", POLICY_RULE),
    when("policyTypes", |policy, types| {
        let implied: &[&str] = if policy.list("egress").is_empty() { &["Ingress"] } else { &["Ingress", "Egress"] };
        types.items().iter().map(Node::as_str).eq(implied.iter().copied().map(Some))
    }),
];

const RBAC: &str = "rbac.authorization.k8s.io";
const ROLE_REF: Field = within("roleRef", &[text("apiGroup", RBAC)]);
const SUBJECTS: Field = within(
    "subjects",
    &[
        text("namespace", ""),
        when("apiGroup", |subject, group| {
            group.as_str() == Some(if subject.text("kind") == Some("ServiceAccount") { "" } else { RBAC })
        }),
    ],
);

const HTTP_ROUTE: &[Field] = &[
    within("parentRefs", &[text("group", "gateway.networking.k8s.io"), text("kind", "Gateway")]),
    within(
        "rules",
        &[
            within("backendRefs", &[text("group", ""), text("kind", "Service"), int("weight", 1)]),
            within("matches", &[group("path", &[text("type", "PathPrefix"), text("value", "/")])]).implied_when(
                |_, matches| matches!(&matches.value, Value::List(all) if matches!(all.as_slice(), [only] if is_empty_map(only))),
            ),
        ],
    ),
];

const RELABELING: &[Field] = &[text("action", "replace")];
const MONITOR: &[Field] =
    &[within("endpoints", &[within("relabelings", RELABELING), within("metricRelabelings", RELABELING)])];
