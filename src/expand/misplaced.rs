//! Cures for a key that is no typo: a field at the wrong depth, or under Kubernetes' or Helm's name for it.

use k8s_openapi::api::core::v1 as core;

use super::spec;
use crate::finding::Report;
use crate::finding::Rule;
use crate::finding::wording::{nearest, quoted};
use crate::read::fields_of;
use crate::yaml::Node;

const IN_A_CONTAINER: &str = "into an entry of `podTemplate.spec.containers`";

/// Reports an unknown key of the struct `owner`, if there is more to say than the nearest name.
pub(super) fn report(owner: &str, key: &str, value: &Node, report: &mut Report<'_>) -> bool {
    if owner == "EnvSource" && value.is_null() && nearest(key, fields_of::<spec::EnvSource>().iter().copied()).is_none()
    {
        // In `NAME: {word}` the key is the variable's value, so neither message nor path may hold it.
        let variable = report.places().ancestry(value.place).nth(1).unwrap_or_default();
        let message = "YAML reads braces as a map; put the value in quotes, or write a source such as `secretKeyRef`";
        report.add(Rule::WRONG_TYPE, variable, message);
        report.mark_unreadable(variable);
        return true;
    }
    let cure = other_name(owner, key).map(str::to_owned).or_else(|| Some(format!("move it {}", home(owner, key)?)));
    if let Some(cure) = &cure {
        report.add_at_key(Rule::UNKNOWN_FIELD, value.place, format!("unknown field {}; {cure}", quoted(key)));
    }
    cure.is_some()
}

fn other_name(owner: &str, key: &str) -> Option<&'static str> {
    Some(match (owner, key) {
        ("Spec", "ports") => "write `port` for one, or move the list under `expose.service`",
        ("Spec", "replicaCount") => "write `replicas`",
        ("Spec", "containerPort" | "targetPort") => "write `port: {port: 80, targetPort: 8080}`, or just `port: 8080`",
        ("Spec", "readinessProbe") => "write `probes.readiness`",
        ("Spec", "livenessProbe") => "write `probes.liveness`",
        ("Spec", "startupProbe") => "write `probes.startup`",
        ("Spec", "serviceAccountName") => "write `serviceAccount`",
        ("Spec", "imagePullSecrets") => "move it under `serviceAccount` or `podTemplate.spec`",
        ("Spec", "strategy") => "write `rollout`",
        ("Spec", "updateStrategy") => "write `rollout`",
        ("Spec", "persistence" | "volumeClaimTemplates") => "write `storage`",
        ("Spec", "cron") => "write `schedule`",
        ("Storage", "storageClassName") => "write `storageClass`",
        ("Storage", "storage" | "resources") => "write `size`",
        ("PolicySpec", "ingress" | "from") => "write `allowFrom`",
        ("PolicySpec", "egress" | "to") => "write `allowTo`",
        ("Spec", "template") => "write `podTemplate`",
        ("Spec", "volumeMounts") => "give each entry of `volumes` its `mountPath`, or write `mounts`",
        ("Spec", "automountServiceAccountToken") => "write `automountToken`",
        ("Spec", "securityContext" | "podSecurityContext") => {
            "write `security`, whose `pod` and `container` take a `securityContext`"
        }
        ("Spec", "podDisruptionBudget" | "pdb") => "write `disruptionBudget`",
        ("Spec", "serviceMonitor") => "write `metrics`",
        ("Spec", "namespace") => "move it under the Workload's `metadata`",
        ("Spec", "tag") => "write `imageTag`",
        ("Spec", "containers" | "extraContainers") => "write `sidecars`",
        ("Spec", "topologySpreadConstraints") => "write `spread`",
        ("ExtraContainer", "ports" | "port") => "write `containerPorts`",
        ("ExtraContainer", "volumeMounts") => "write `mounts`, which maps a volume's name to its path",
        ("ExtraContainer", "securityContext") => "write `security`, whose `container` takes a `securityContext`",
        ("ExtraContainer", "readinessProbe" | "livenessProbe" | "startupProbe") => "write it under `probes`",
        ("Spec", "cpu" | "memory") => "move it under `resources.requests` or `resources.limits`",
        ("ResourceRequirements", "cpu" | "memory") => "move it under `requests` or `limits`",
        ("PortSpec", "containerPort") => "write `port`, and `targetPort` if the container's number differs",
        ("ExposedIngress", "ingressClassName") => "write `className`",
        ("ExposedIngress", "tls") => "write `tlsSecretName`",
        ("ExposedIngress", "rules") => "write `hosts` and `paths`",
        ("RouteSpec", "parentRefs") => "write `gateway`",
        ("RouteSpec", "hostnames") => "write `hosts`",
        ("Probes", "readinessProbe") => "write `readiness`",
        ("Probes", "livenessProbe") => "write `liveness`",
        ("Probes", "startupProbe") => "write `startup`",
        ("Probe", "port") => "move it under `httpGet`, `tcpSocket` or `grpc`",
        ("Autoscaling", "targetCPUUtilizationPercentage") => "write `cpu`",
        ("Autoscaling", "targetMemoryUtilizationPercentage") => "write `memory`",
        ("Rollout", "rollingUpdate") => "write `maxSurge` and `maxUnavailable` directly under `rollout`",
        ("MountedVolume", "pvc") => "write `persistentVolumeClaim`",
        ("AccountSpec", "create") => "a map creates the account, and `serviceAccount: NAME` uses an existing one",
        ("AccountSpec", "automount" | "automountServiceAccountToken") => "write `automountToken`",
        ("EnvSource", "valueFrom") => "write its content directly under the variable's name",
        _ => return None,
    })
}

/// The first place near `owner` that has a field of this name.
fn home(owner: &str, key: &str) -> Option<&'static str> {
    let (pod, container) = (fields_of::<core::PodSpec>(), fields_of::<core::Container>());
    let homes: &[(&str, &[&str])] = match owner {
        "Workload" => &[
            ("under `metadata`", &["name", "namespace", "labels", "annotations"]),
            ("under `spec`", fields_of::<spec::Spec>()),
        ],
        "Spec" => &[
            ("under `expose`", fields_of::<spec::Expose>()),
            ("under `expose.service`", &["headless"]),
            ("under `expose.ingress`", &["host", "hosts", "className", "tlsSecretName"]),
            ("under `probes`", fields_of::<spec::Probes>()),
            ("under `security`", fields_of::<spec::Security>()),
            ("under `autoscaling`", &["minReplicas", "maxReplicas"]),
            ("under `rollout`", &["maxSurge", "minReadySeconds", "progressDeadlineSeconds", "revisionHistoryLimit"]),
            ("under `resources`", &["requests", "limits"]),
            ("under `podTemplate.spec`", pod),
            (IN_A_CONTAINER, container),
            ("under `job`", &["backoffLimit", "completions", "parallelism", "ttlSecondsAfterFinished"]),
            ("under `cronJob`", fields_of::<k8s_openapi::api::batch::v1::CronJobSpec>()),
            ("under `statefulSet`", &["serviceName", "podManagementPolicy"]),
        ],
        "Expose" => &[
            ("under `expose.service`", &["port", "ports", "type", "headless"]),
            ("under `expose.ingress` or `expose.route`", &["host", "hosts", "path", "paths"]),
            ("under `expose.ingress`", &["className", "tlsSecretName"]),
            ("beside `expose`", &["enableIngress", "metrics"]),
        ],
        "ExposedService" => &[("into an entry of `ports`", fields_of::<spec::PortSpec>())],
        "Probe" => &[("under `httpGet`", fields_of::<core::HTTPGetAction>()), ("under `exec`", &["command"])],
        "MountedVolume" => &[("into an entry of `mounts`", fields_of::<core::VolumeMount>())],
        "Security" => &[
            ("under `security.pod` or `podTemplate.spec.securityContext`", fields_of::<core::PodSecurityContext>()),
            ("under `security.container`", fields_of::<core::SecurityContext>()),
        ],
        "PodTemplateSpec" => &[
            ("under `podTemplate.metadata`", &["labels", "annotations"]),
            ("under `podTemplate.spec`", pod),
            (IN_A_CONTAINER, container),
        ],
        "ExtraContainer" => &[("into an entry of that name in `podTemplate`", container)],
        "ContainerSecurity" => &[
            ("under `container`", fields_of::<core::SecurityContext>()),
            ("under the Workload's own `security`", &["fsGroup", "pod"]),
        ],
        "PodSpec" => &[(IN_A_CONTAINER, container)],
        "Container" => &[("under `podTemplate.spec`", pod)],
        _ => &[],
    };
    homes.iter().find(|(_, fields)| fields.contains(&key)).map(|(home, _)| *home)
}
