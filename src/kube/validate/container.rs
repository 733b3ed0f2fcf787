//! A container's own fields, and how they must fit together.

use std::collections::HashMap;

use super::check::Check::{self, Among, Between, OptionalText, Text};
use super::check::MAX;
use super::downward::field_path;
use super::metadata::each_entry;
use super::relations::{exactly_one, exactly_with, repeats, switched_on, unique};
use super::resources::{amount, exposed_resource, resource_amount, resource_name};
use super::table::{Table, table};
use crate::finding::wording::quoted;
use crate::finding::{Report, Rule, rules};
use crate::kube::format;
use crate::yaml::Node;

rules! {
    DUPLICATE_VARIABLE = "duplicate-variable", Warning,
        when "a container sets one variable twice; the last wins, and server-side apply refuses the list",
        cure "keep one",
        example "env: [{name: A, value: a}, {name: A, value: b}]",
        source "https://kubernetes.io/docs/reference/using-api/server-side-apply/";
    UNEXPANDED_VARIABLE = "unexpanded-variable", Warning,
        when "in a list of variables, `$(NAME)` names a later one, which Kubernetes does not expand",
        cure "move that one up",
        example "env: [{name: URL, value: $(HOST)}, {name: HOST, value: db}]",
        source "https://kubernetes.io/docs/tasks/inject-data-application/define-interdependent-environment-variables/";
    EMPTY_PROFILE = "empty-profile", Warning,
        when "a seccomp profile of type `Localhost` has an empty `localhostProfile`, so its pods do not start",
        cure "write the profile's path",
        example "seccompProfile: {type: Localhost, localhostProfile: ''}",
        source "https://kubernetes.io/docs/reference/node/seccomp/";
}

pub(super) const FIELDS: Table<Check> = table! {
    ("Container", "name") => Text(format::dns_label),
    ("Container", "image") => Check::Node(|image, report| {
        let Some((text, Err(message))) = image.as_str().map(|text| (text, format::image(text))) else { return };
        report.add(Rule::INVALID_VALUE, image.place, message).tolerated(!text.is_empty() && text.trim() == text);
    }),
    ("Container", "imagePullPolicy") => Among(&["Always", "IfNotPresent", "Never", ""]),
    ("Container", "terminationMessagePolicy") => Among(&["File", "FallbackToLogsOnError", ""]),
    ("Container", "restartPolicy") => Among(&["Always"]),
    ("ContainerResizePolicy", "resourceName") => Among(&["cpu", "memory"]),
    ("ContainerResizePolicy", "restartPolicy") => Among(&["NotRequired", "RestartContainer"]),
    ("ContainerPort", "name") => OptionalText(format::port_name),
    ("ContainerPort", "containerPort") | ("GRPCAction", "port") => Between(1, 65535),
    ("ContainerPort", "hostPort") => Between(0, 65535),
    ("ContainerPort", "protocol") => Among(&["TCP", "UDP", "SCTP", ""]),
    ("ResourceRequirements", "limits" | "requests") | ("PodSpec", "overhead") => {
        Check::Node(|map, report| each_entry(map, resource_name, resource_amount, report))
    },

    ("EnvVar", "name") => Check::EnvName,
    ("EnvFromSource", "prefix") => Check::EnvPrefix,
    ("SecretKeySelector" | "ConfigMapKeySelector", "key") => Text(format::data_key),
    ("SecretKeySelector" | "ConfigMapKeySelector" | "SecretEnvSource" | "ConfigMapEnvSource", "name")
    | ("WindowsSecurityContextOptions", "gmsaCredentialSpecName") => Text(format::dns_subdomain),
    ("ObjectFieldSelector", "apiVersion") => Among(&["v1", ""]),
    ("ResourceFieldSelector", "resource") => Text(exposed_resource),
    ("ResourceFieldSelector", "divisor") => Text(|text| amount(text).map(drop)),

    ("HTTPGetAction" | "TCPSocketAction", "port") => Check::Port,
    ("HTTPGetAction", "scheme") => Among(&["HTTP", "HTTPS", ""]),
    ("HTTPHeader", "name") => Text(format::header_name),
    ("Probe", "initialDelaySeconds" | "timeoutSeconds" | "periodSeconds" | "successThreshold" | "failureThreshold")
    | ("SecurityContext", "runAsUser" | "runAsGroup") => Between(0, MAX),
    ("Probe", "terminationGracePeriodSeconds") => Between(1, i64::MAX),
    ("SleepAction", "seconds") => Between(0, i64::MAX),

    ("SecurityContext", "procMount") => Among(&["Default", "Unmasked"]),
    ("SeccompProfile" | "AppArmorProfile", "type") => Among(&["RuntimeDefault", "Localhost", "Unconfined"]),
    ("SeccompProfile", "localhostProfile") => Text(format::relative_path),
    ("AppArmorProfile", "localhostProfile") => {
        Text(|name| format::demand(name.trim() == name, name, "profile name", "leave out the blanks around it"))
    },
    ("WindowsSecurityContextOptions", "runAsUserName") => Text(windows_user),
};

pub(super) fn check(container: &Node, report: &mut Report<'_>) {
    unique(container.list("ports"), "name", report);
    unique(container.list("volumeMounts"), "mountPath", report);
    unique(container.list("resizePolicy"), "resourceName", report);
    for (name, text) in repeats(container.list("env"), "name") {
        if !report.is_faulty(name.place) {
            let message = format!(
                "an earlier entry sets {} too; the last one wins, and server-side apply refuses both, so keep one",
                quoted(text)
            );
            report.add(Rule::DUPLICATE_VARIABLE, name.place, message);
        }
    }
    env_order(container.list("env"), report);

    for probe in ["livenessProbe", "startupProbe"] {
        if let Some(threshold) =
            container.at(&[probe, "successThreshold"]).filter(|threshold| threshold.as_int() > Some(1))
        {
            report.add(
                Rule::INVALID_VALUE,
                threshold.place,
                "only a readiness probe may need several successes; write 1, or remove it",
            );
        }
    }
    if let Some(grace) = container.at(&["readinessProbe", "terminationGracePeriodSeconds"]) {
        report.add(Rule::INVALID_VALUE, grace.place, "a readiness probe never ends a container; remove this");
    }
    let is_privileged = container.get("securityContext").and_then(|context| context.flag("privileged")) == Some(true);
    for propagation in container.list("volumeMounts").iter().filter_map(|mount| mount.get("mountPropagation")) {
        if propagation.as_str() == Some("Bidirectional") && !is_privileged {
            report.add(
                Rule::CONFLICTING_FIELDS,
                propagation.place,
                "`Bidirectional` needs a privileged container; write `HostToContainer`",
            );
        }
    }
}

pub(super) fn env_source(source: &Node, report: &mut Report<'_>) {
    const PATHS: [&str; 6] = [
        "spec.nodeName",
        "spec.serviceAccountName",
        "status.hostIP",
        "status.hostIPs",
        "status.podIP",
        "status.podIPs",
    ];
    exactly_one(&["secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef"], source, report);
    // That is the first name of `spec.nodeName`, which still works.
    if source.get("fieldRef").and_then(|field| field.text("fieldPath")) != Some("spec.host") {
        field_path(&PATHS, source, report);
    }
}

pub(super) fn escalation(context: &Node, report: &mut Report<'_>) {
    if context.flag("allowPrivilegeEscalation") != Some(false) {
        return;
    }
    let adds_admin = context
        .at(&["capabilities", "add"])
        .filter(|add| add.items().iter().any(|name| name.as_str() == Some("CAP_SYS_ADMIN")));
    if let Some(grant) = switched_on(context, "privileged").or(adds_admin) {
        let message = "this contradicts `allowPrivilegeEscalation: false`; remove one of them";
        report.add(Rule::CONFLICTING_FIELDS, grant.place, message);
    }
}

fn windows_user(text: &str) -> format::Outcome {
    let user = text.split_once('\\').map_or(text, |(_, user)| user);
    let valid = user.len() <= 104
        && user.contains(|c| c != '.' && c != ' ')
        && !user.contains(|c: char| c.is_ascii_control() || "\"/\\:;|=,+*?<>@[]".contains(c));
    format::demand(valid, text, "user name", "write `USER` or `DOMAIN\\USER`")
}

/// Kubernetes expands `$(NAME)` from earlier entries only, and silently leaves the rest as text.
fn env_order(env: &[Node], report: &mut Report<'_>) {
    if !env.iter().any(|entry| entry.text("value").is_some_and(|value| value.contains("$("))) {
        return;
    }
    let positions: HashMap<&str, usize> =
        env.iter().enumerate().rev().filter_map(|(index, entry)| Some((entry.text("name")?, index))).collect();
    for (index, entry) in env.iter().enumerate() {
        let Some(value) = entry.get("value") else { continue };
        let later = env_references(value.as_str().unwrap_or_default())
            .find(|name| positions.get(name).is_some_and(|position| *position > index));
        if let Some(name) = later {
            let message = format!(
                "this refers to {}, which comes later, so Kubernetes does not put that value in; move it before this entry",
                quoted(name)
            );
            report.add(Rule::UNEXPANDED_VARIABLE, value.place, message);
        }
    }
}

/// The names in `$(NAME)`; `$$` is an escaped `$`.
pub(crate) fn env_references(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            let after = text.split_once('$')?.1;
            if let Some(opened) = after.strip_prefix('(') {
                let (name, rest) = opened.split_once(')')?;
                text = rest;
                return Some(name);
            }
            text = after.strip_prefix('$').unwrap_or(after);
        }
    })
}

/// The server takes an empty name for a profile, and a node then finds no such file.
pub(super) fn seccomp(profile: &Node, report: &mut Report<'_>) {
    let empty = profile.get("localhostProfile").filter(|name| name.as_str() == Some(""));
    if let Some(name) = empty.filter(|_| profile.text("type") == Some("Localhost")) {
        report.add(Rule::EMPTY_PROFILE, name.place, "this names no profile; write its path on the node");
    } else {
        exactly_with("localhostProfile", "type", "Localhost", profile, report);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn references_skip_escapes() {
        assert_eq!(super::env_references("$(A) $$(B) $$$(C) $D $(E").collect::<Vec<_>>(), ["A", "C"]);
    }
}
