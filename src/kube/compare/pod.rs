//! The defaults of a pod template. Those that only a Pod gets, such as `enableServiceLinks`, are not among them.

use super::field::{Field, flag, group, int, number, quantities, quantity, strings, text, when, within};
use crate::kube::quantity::parse;
use crate::yaml::Node;

pub(super) const METADATA: Field =
    group("metadata", &[strings("labels"), strings("annotations"), text("name", ""), text("namespace", "")]);
pub(super) const LABEL_SELECTOR: &[Field] = &[strings("matchLabels")];
pub(super) const TEMPLATE: Field = within("template", &[METADATA, within("spec", POD)]);
pub(super) const CLAIM_SPEC: Field =
    within("spec", &[RESOURCES, text("volumeMode", "Filesystem"), within("selector", LABEL_SELECTOR)]);

const RESOURCES: Field = group("resources", &[quantities("limits"), quantities("requests")]);

pub(super) const POD: &[Field] = &[
    within("containers", CONTAINER),
    within("initContainers", CONTAINER),
    within("volumes", VOLUME),
    text("dnsPolicy", "ClusterFirst"),
    text("restartPolicy", "Always"),
    text("schedulerName", "default-scheduler"),
    int("terminationGracePeriodSeconds", 30),
    group("securityContext", &[]),
    text("serviceAccountName", ""),
    when("serviceAccount", |pod, old| old.as_str() == Some(pod.text("serviceAccountName").unwrap_or_default())),
    flag("hostNetwork", false),
    flag("hostPID", false),
    flag("hostIPC", false),
    text("hostname", ""),
    text("subdomain", ""),
    text("nodeName", ""),
    text("priorityClassName", ""),
    strings("nodeSelector"),
    within("tolerations", &[text("key", ""), text("operator", ""), text("value", ""), text("effect", "")]),
    quantities("overhead"),
    within("resources", &[quantities("limits"), quantities("requests")]),
];

const CONTAINER: &[Field] = &[
    when("imagePullPolicy", |container, policy| policy.as_str() == container.text("image").map(pull_policy)),
    within("ports", &[text("protocol", "TCP"), text("name", ""), int("hostPort", 0), text("hostIP", "")]),
    within("env", &[text("value", ""), within("valueFrom", DOWNWARD)]),
    within("envFrom", &[text("prefix", "")]),
    RESOURCES,
    within("volumeMounts", &[flag("readOnly", false), text("subPath", ""), text("subPathExpr", "")]),
    within("livenessProbe", PROBE),
    within("readinessProbe", PROBE),
    within("startupProbe", PROBE),
    within("lifecycle", &[within("postStart", &[HTTP_GET]), within("preStop", &[HTTP_GET])]),
    text("terminationMessagePath", "/dev/termination-log"),
    text("terminationMessagePolicy", "File"),
    text("workingDir", ""),
    flag("stdin", false),
    flag("stdinOnce", false),
    flag("tty", false),
];

const HTTP_GET: Field = within("httpGet", &[text("path", "/"), text("scheme", "HTTP"), text("host", "")]);

const PROBE: &[Field] = &[
    HTTP_GET,
    within("grpc", &[text("service", "")]),
    int("initialDelaySeconds", 0),
    int("timeoutSeconds", 1),
    int("periodSeconds", 10),
    int("successThreshold", 1),
    int("failureThreshold", 3),
];

const DOWNWARD: &[Field] = &[
    within("fieldRef", &[text("apiVersion", "v1")]),
    within("resourceFieldRef", &[quantity("divisor").implied_when(is_zero)]),
];

const DEFAULT_MODE: Field = int("defaultMode", 0o644);

const VOLUME: &[Field] = &[
    within("emptyDir", &[text("medium", ""), quantity("sizeLimit")]),
    within("configMap", &[DEFAULT_MODE]),
    within("secret", &[DEFAULT_MODE]),
    within("downwardAPI", &[DEFAULT_MODE, within("items", DOWNWARD)]),
    within("projected", &[DEFAULT_MODE, within("sources", PROJECTION)]),
    within("hostPath", &[text("type", "")]),
    within("persistentVolumeClaim", &[flag("readOnly", false)]),
    within("nfs", &[flag("readOnly", false)]),
    within("ephemeral", &[within("volumeClaimTemplate", &[METADATA, CLAIM_SPEC])]),
];

const PROJECTION: &[Field] = &[
    within("downwardAPI", &[within("items", DOWNWARD)]),
    within("serviceAccountToken", &[int("expirationSeconds", 3600)]),
];

fn is_zero(_: &Node, amount: &Node) -> bool {
    number(amount) == Some(0) || amount.as_str().is_some_and(|text| parse(text).is_ok_and(|amount| amount == 0.0))
}

fn pull_policy(image: &str) -> &'static str {
    let (name, digest) = image.split_once('@').unwrap_or((image, ""));
    let tag = name.rsplit('/').next().and_then(|last| Some(last.split_once(':')?.1));
    if tag.map_or(digest.is_empty(), |tag| tag == "latest") { "Always" } else { "IfNotPresent" }
}
