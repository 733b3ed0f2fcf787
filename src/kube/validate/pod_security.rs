//! The `restricted` level of the Pod Security Standards.

use super::containers::containers;
use super::ports::handlers;
use super::volume;
use crate::finding::{Report, Rule, rules};
use crate::yaml::{Node, Place, Value};

rules! {
    POD_SECURITY = "pod-security", Guard,
        when "something breaks `profile: restricted`",
        cure "remove it, or the profile";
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

/// Gives a container the settings that the level demands of each, where it has none of its own.
pub(crate) fn harden(container: &mut Node, cause: Place) {
    let Some(context) = container.get_or_insert("securityContext", Node::map(cause, [])) else { return };
    context.get_or_insert("allowPrivilegeEscalation", Node::new(cause, Value::Bool(false)));
    if let Some(capabilities) = context.get_or_insert("capabilities", Node::map(cause, [])) {
        capabilities.get_or_insert("drop", Node::new(cause, Value::List(vec![Node::string(cause, "ALL")])));
    }
}

/// Reports whatever in the template breaks the level. `profile` gets the blame for what is absent.
pub(crate) fn check(template: &Node, profile: Place, report: &mut Report<'_>) {
    let mut refuse = |node: Option<&Node>, what: &str| {
        let message = format!("`profile: restricted` {what}; change this, or remove the profile");
        report.add(Rule::POD_SECURITY, node.map_or(profile, |node| node.place), message);
    };
    for (key, value) in template.at(&["metadata", "annotations"]).map_or(&[][..], Node::entries) {
        if key.starts_with("container.apparmor.security.beta.kubernetes.io/") && value.as_str() == Some("unconfined") {
            refuse(Some(value), "forbids an unconfined profile");
        }
    }
    let Some(spec) = template.get("spec") else { return };
    for namespace in ["hostNetwork", "hostPID", "hostIPC"].into_iter().filter(|field| spec.flag(field) == Some(true)) {
        refuse(spec.get(namespace), "forbids the host's namespaces");
    }
    for (source, node) in spec.list("volumes").iter().flat_map(Node::entries) {
        if volume::VOLUME_SOURCES.contains(&source.as_str()) && !VOLUME_SOURCES.contains(&source.as_str()) {
            refuse(Some(node), &format!("forbids `{source}` volumes"));
        }
    }
    let pod_context = spec.get("securityContext");
    if let Some(context) = pod_context {
        check_context(context, &mut refuse);
    }
    for container in containers(spec) {
        check_container(container, pod_context, &mut refuse);
    }
}

fn check_container(container: &Node, pod_context: Option<&Node>, refuse: &mut impl FnMut(Option<&Node>, &str)) {
    for host_port in
        container.list("ports").iter().filter_map(|port| port.get("hostPort")).filter(|port| port.as_int() != Some(0))
    {
        refuse(Some(host_port), "forbids host ports");
    }
    for host in
        handlers(container).filter_map(|(handler, _)| handler.get("host")).filter(|host| host.as_str() != Some(""))
    {
        refuse(Some(host), "forbids probes and hooks on another host");
    }
    let context = container.get("securityContext");
    if let Some(context) = context {
        check_context(context, refuse);
    }
    let own = |keys: &[&str]| context?.at(keys);
    for field in ["runAsNonRoot", "seccompProfile"] {
        if own(&[field]).or_else(|| pod_context?.get(field)).is_none() {
            refuse(None, &format!("needs `{field}`, which `podTemplate` removes"));
        }
    }
    if context.and_then(|context| context.flag("allowPrivilegeEscalation")) != Some(false) {
        refuse(own(&["allowPrivilegeEscalation"]), "needs `allowPrivilegeEscalation: false`");
    }
    let dropped = own(&["capabilities", "drop"]);
    if !dropped.is_some_and(|dropped| dropped.items().iter().any(|name| name.as_str() == Some("ALL"))) {
        refuse(dropped, "needs `ALL` among the dropped capabilities");
    }
    for added in own(&["capabilities", "add"])
        .map_or(&[][..], Node::items)
        .iter()
        .filter(|name| name.as_str() != Some("NET_BIND_SERVICE"))
    {
        refuse(Some(added), "allows no capability but `NET_BIND_SERVICE`");
    }
}

/// The rules that a pod's and a container's security context share.
fn check_context(context: &Node, refuse: &mut impl FnMut(Option<&Node>, &str)) {
    let mut forbid = |keys: &[&str], is_bad: fn(&Value) -> bool, what: &str| {
        if let Some(node) = context.at(keys).filter(|node| is_bad(&node.value)) {
            refuse(Some(node), what);
        }
    };
    forbid(&["privileged"], |value| matches!(value, Value::Bool(true)), "forbids privileged containers");
    forbid(&["windowsOptions", "hostProcess"], |value| matches!(value, Value::Bool(true)), "forbids host processes");
    forbid(&["runAsNonRoot"], |value| matches!(value, Value::Bool(false)), "forbids running as root");
    forbid(&["runAsUser"], |value| matches!(value, Value::Int(0)), "forbids running as root");
    forbid(
        &["procMount"],
        |value| matches!(value, Value::Text(mount) if mount != "Default"),
        "forbids an unmasked /proc",
    );
    for profile in ["seccompProfile", "appArmorProfile"] {
        forbid(
            &[profile, "type"],
            |value| matches!(value, Value::Text(kind) if kind == "Unconfined"),
            "forbids an unconfined profile",
        );
    }
    for part in ["user", "role"] {
        forbid(
            &["seLinuxOptions", part],
            |value| matches!(value, Value::Text(text) if !text.is_empty()),
            "forbids a custom SELinux user or role",
        );
    }
    forbid(
        &["seLinuxOptions", "type"],
        |value| matches!(value, Value::Text(kind) if !SELINUX_TYPES.contains(&kind.as_str())),
        "forbids this SELinux type",
    );
    for name in context.list("sysctls").iter().filter_map(|sysctl| sysctl.get("name")) {
        if name.as_str().is_some_and(|name| !SYSCTLS.contains(&name)) {
            refuse(Some(name), "forbids this sysctl");
        }
    }
}
