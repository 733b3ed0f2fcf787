//! The `baseline` and `restricted` levels of the Pod Security Standards.

use super::containers::containers;
use super::ports::handlers;
use super::volume;
use crate::finding::{Report, Rule, rules};
use crate::yaml::{Node, Place, Scalar, Value};

rules! {
    POD_SECURITY = "pod-security", Always,
        when "something breaks `profile: restricted`",
        cure "remove it, or the profile",
        example "security: {profile: restricted, runAsUser: 0}",
        source "https://kubernetes.io/docs/concepts/security/pod-security-standards/";
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "PodSecurityLevel")]
pub(crate) enum Level {
    #[default]
    Privileged,
    Baseline,
    Restricted,
}

impl Level {
    pub(crate) const ALL: [Self; 3] = [Self::Privileged, Self::Baseline, Self::Restricted];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Privileged => "privileged",
            Self::Baseline => "baseline",
            Self::Restricted => "restricted",
        }
    }

    /// The one that a Namespace enforces.
    pub(crate) fn enforced_by(namespace: &Node) -> Option<Self> {
        let name = namespace.at(&["metadata", "labels", "pod-security.kubernetes.io/enforce"])?.as_str()?;
        Self::ALL.into_iter().find(|level| level.name() == name)
    }

    /// The strictest that a pod template passes.
    pub(crate) fn passed_by(template: &Node) -> Self {
        match violations(template).iter().map(|violation| violation.level).min() {
            None => Self::Restricted,
            Some(Self::Restricted) => Self::Baseline,
            Some(_) => Self::Privileged,
        }
    }
}

pub(crate) struct Violation<'a> {
    /// The lowest that it breaks.
    pub level: Level,
    /// Absent for a field that the pod lacks.
    pub node: Option<&'a Node>,
    /// What the level does about it, as in "forbids host ports".
    pub demand: String,
}

const VOLUME_SOURCES: [&str; 9] = [
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
];
const SELINUX_TYPES: [&str; 5] = ["", "container_t", "container_init_t", "container_kvm_t", "container_engine_t"];
const BASELINE_CAPABILITIES: [&str; 13] = [
    "AUDIT_WRITE",
    "CHOWN",
    "DAC_OVERRIDE",
    "FOWNER",
    "FSETID",
    "KILL",
    "MKNOD",
    "NET_BIND_SERVICE",
    "SETFCAP",
    "SETGID",
    "SETPCAP",
    "SETUID",
    "SYS_CHROOT",
];
const SYSCTLS: [&str; 12] = [
    "kernel.shm_rmid_forced",
    "net.ipv4.ip_local_port_range",
    "net.ipv4.ip_local_reserved_ports",
    "net.ipv4.ip_unprivileged_port_start",
    "net.ipv4.ping_group_range",
    "net.ipv4.tcp_fin_timeout",
    "net.ipv4.tcp_keepalive_intvl",
    "net.ipv4.tcp_keepalive_probes",
    "net.ipv4.tcp_keepalive_time",
    "net.ipv4.tcp_rmem",
    "net.ipv4.tcp_syncookies",
    "net.ipv4.tcp_wmem",
];

/// Gives a container the settings that `restricted` demands of each, where it has none of its own.
pub(crate) fn harden(container: &mut Node, cause: Place) {
    let Some(context) = container.get_or_insert("securityContext", Node::map(cause, [])) else { return };
    context.get_or_insert("allowPrivilegeEscalation", Node::new(cause, Value::Bool(false)));
    if let Some(capabilities) = context.get_or_insert("capabilities", Node::map(cause, [])) {
        capabilities.get_or_insert("drop", Node::new(cause, Value::List(vec![Node::string(cause, "ALL")])));
    }
}

/// Reports whatever in the template breaks `restricted`. `profile` gets the blame for what is absent.
pub(crate) fn check(template: &Node, profile: Place, report: &mut Report<'_>) {
    for Violation { node, demand, .. } in violations(template) {
        let message = format!("`profile: restricted` {demand}; change this, or remove the profile");
        report.add(Rule::POD_SECURITY, node.map_or(profile, |node| node.place), message);
    }
}

pub(crate) fn violations(template: &Node) -> Vec<Violation<'_>> {
    let mut found = Found(Vec::new());
    for (key, value) in template.at(&["metadata", "annotations"]).map_or(&[][..], Node::entries) {
        if key.starts_with("container.apparmor.security.beta.kubernetes.io/") && value.as_str() == Some("unconfined") {
            found.add(Level::Baseline, Some(value), "forbids an unconfined profile");
        }
    }
    let Some(spec) = template.get("spec") else { return found.0 };
    for namespace in ["hostNetwork", "hostPID", "hostIPC"] {
        found.forbid(
            Level::Baseline,
            spec.get(namespace),
            |it| it == Scalar::Bool(true),
            "forbids the host's namespaces",
        );
    }
    for (source, node) in spec.list("volumes").iter().flat_map(Node::entries) {
        if volume::VOLUME_SOURCES.contains(&source.as_str())
            && !VOLUME_SOURCES.contains(&source.as_str())
            && !node.is_null()
        {
            let level = if source == "hostPath" { Level::Baseline } else { Level::Restricted };
            found.add(level, Some(node), &format!("forbids `{source}` volumes"));
        }
    }
    spec.get("securityContext").into_iter().for_each(|context| found.in_context(context));
    containers(spec).for_each(|container| found.in_container(container, spec));
    found.0
}

struct Found<'a>(Vec<Violation<'a>>);

impl<'a> Found<'a> {
    fn add(&mut self, level: Level, node: Option<&'a Node>, demand: &str) {
        self.0.push(Violation { level, node, demand: demand.to_owned() });
    }

    fn forbid(&mut self, level: Level, node: Option<&'a Node>, is_bad: fn(Scalar<'_>) -> bool, demand: &str) {
        if node.and_then(Node::scalar).is_some_and(is_bad) {
            self.add(level, node, demand);
        }
    }

    fn in_container(&mut self, container: &'a Node, pod: &'a Node) {
        for port in container.list("ports") {
            self.forbid(Level::Baseline, port.get("hostPort"), |it| it != Scalar::Int(0), "forbids host ports");
        }
        for (handler, _) in handlers(container) {
            self.forbid(
                Level::Baseline,
                handler.get("host"),
                |it| it != Scalar::Text(""),
                "forbids probes and hooks on another host",
            );
        }
        let context = container.get("securityContext");
        context.into_iter().for_each(|context| self.in_context(context));
        let own = |keys: &[&str]| context?.at(keys);
        let is_windows = pod.get("os").and_then(|os| os.text("name")) == Some("windows");
        for field in ["runAsNonRoot", "seccompProfile"].into_iter().take(if is_windows { 1 } else { 2 }) {
            if own(&[field]).or_else(|| pod.at(&["securityContext", field])).is_none() {
                self.add(Level::Restricted, None, &format!("needs `{field}`"));
            }
        }
        if is_windows {
            return;
        }
        let escalation = own(&["allowPrivilegeEscalation"]);
        if escalation.and_then(Node::scalar) != Some(Scalar::Bool(false)) {
            self.add(Level::Restricted, escalation, "needs `allowPrivilegeEscalation: false`");
        }
        let dropped = own(&["capabilities", "drop"]);
        if !dropped.is_some_and(|dropped| dropped.items().iter().any(|name| name.as_str() == Some("ALL"))) {
            self.add(Level::Restricted, dropped, "needs `ALL` among the dropped capabilities");
        }
        for added in own(&["capabilities", "add"]).map_or(&[][..], Node::items) {
            match added.as_str().unwrap_or_default() {
                "NET_BIND_SERVICE" => {}
                name if BASELINE_CAPABILITIES.contains(&name) => {
                    self.add(Level::Restricted, Some(added), "allows no capability but `NET_BIND_SERVICE`")
                }
                _ => self.add(Level::Baseline, Some(added), "forbids this capability"),
            }
        }
    }

    /// The rules that a pod's and a container's security context share.
    fn in_context(&mut self, context: &'a Node) {
        use Level::{Baseline, Restricted};
        let mut forbid = |level, keys: &[&str], is_bad: fn(Scalar<'_>) -> bool, demand| {
            self.forbid(level, context.at(keys), is_bad, demand)
        };
        forbid(Baseline, &["privileged"], |it| it == Scalar::Bool(true), "forbids privileged containers");
        forbid(Baseline, &["windowsOptions", "hostProcess"], |it| it == Scalar::Bool(true), "forbids host processes");
        forbid(Restricted, &["runAsNonRoot"], |it| it == Scalar::Bool(false), "forbids running as root");
        forbid(Restricted, &["runAsUser"], |it| it == Scalar::Int(0), "forbids running as root");
        forbid(Baseline, &["procMount"], |it| it != Scalar::Text("Default"), "forbids an unmasked /proc");
        for profile in ["seccompProfile", "appArmorProfile"] {
            forbid(
                Baseline,
                &[profile, "type"],
                |it| it == Scalar::Text("Unconfined"),
                "forbids an unconfined profile",
            );
        }
        for part in ["user", "role"] {
            forbid(
                Baseline,
                &["seLinuxOptions", part],
                |it| it != Scalar::Text(""),
                "forbids a custom SELinux user or role",
            );
        }
        forbid(
            Baseline,
            &["seLinuxOptions", "type"],
            |it| !SELINUX_TYPES.map(Scalar::Text).contains(&it),
            "forbids this SELinux type",
        );
        for sysctl in context.list("sysctls") {
            self.forbid(
                Baseline,
                sysctl.get("name"),
                |it| !SYSCTLS.map(Scalar::Text).contains(&it),
                "forbids this sysctl",
            );
        }
    }
}
