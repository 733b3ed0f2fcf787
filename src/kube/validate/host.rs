//! What a pod shares with its node, and what the node's operating system allows.

use super::containers::containers;
use super::relations::{set_field, switched_on};
use crate::finding::wording::quoted;
use crate::finding::{Report, Rule};
use crate::yaml::Node;

/// The sysctls of the IPC namespace, by the start of their names.
const IPC_SYSCTLS: [&str; 4] = ["kernel.shm", "kernel.msg", "kernel.sem", "fs.mqueue."];

pub(super) fn check(spec: &Node, report: &mut Report<'_>) {
    if let Some(shared) = switched_on(spec, "shareProcessNamespace").filter(|_| spec.flag("hostPID") == Some(true)) {
        report.add(Rule::CONFLICTING_FIELDS, shared.place, "this and `hostPID` exclude each other; keep one of them");
    }
    sysctls(spec, report);
    user_namespace(spec, report);
    host_processes(spec, report);
    operating_system(spec, report);
}

fn sysctls(spec: &Node, report: &mut Report<'_>) {
    let sysctls = spec.get("securityContext").map_or(&[][..], |context| context.list("sysctls"));
    for name in sysctls.iter().filter_map(|sysctl| sysctl.get("name")) {
        let dotted = name.as_str().unwrap_or_default().replace('/', ".");
        let shared = match dotted {
            _ if dotted.starts_with("net.") => "hostNetwork",
            _ if IPC_SYSCTLS.iter().any(|start| dotted.starts_with(start)) => "hostIPC",
            _ => continue,
        };
        if spec.flag(shared) == Some(true) {
            let message = format!("with `{shared}`, this sysctl would change the node; remove one of them");
            report.add(Rule::CONFLICTING_FIELDS, name.place, message);
        }
    }
}

fn user_namespace(spec: &Node, report: &mut Report<'_>) {
    if spec.flag("hostUsers") == Some(false) {
        let namespaces = ["hostNetwork", "hostPID", "hostIPC"].into_iter().filter_map(|field| switched_on(spec, field));
        for field in namespaces.chain(containers(spec).filter_map(|container| set_field(container, "volumeDevices"))) {
            let message = "this and `hostUsers: false` exclude each other; keep one of them";
            report.add_at_key(Rule::CONFLICTING_FIELDS, field.place, message);
        }
        return;
    }
    let mounts = containers(spec).filter_map(|container| container.at(&["securityContext", "procMount"]));
    for mount in mounts.filter(|mount| mount.as_str() == Some("Unmasked")) {
        if !report.is_faulty(mount.place) {
            let message = "`Unmasked` needs `hostUsers: false` in the pod; set that, or remove this";
            report.add(Rule::CONFLICTING_FIELDS, mount.place, message);
        }
    }
}

/// A Windows pod's containers are host processes all or none.
fn host_processes(spec: &Node, report: &mut Report<'_>) {
    const PATH: [&str; 2] = ["securityContext", "windowsOptions"];
    let says = |holder: &Node| holder.at(&PATH)?.flag("hostProcess");
    let Some(switch) =
        [spec].into_iter().chain(containers(spec)).find_map(|holder| switched_on(holder.at(&PATH)?, "hostProcess"))
    else {
        return;
    };
    let of_pod = says(spec);
    if of_pod == Some(false) || containers(spec).any(|container| says(container).or(of_pod) != Some(true)) {
        let message = "the pod and all its containers must agree on `hostProcess`; set it once, for the pod";
        report.add(Rule::CONFLICTING_FIELDS, switch.place, message);
    } else if spec.flag("hostNetwork") != Some(true) {
        report.add(Rule::CONFLICTING_FIELDS, switch.place, "a host process needs `hostNetwork: true`; set that");
    }
}

/// A Windows pod refuses the Linux settings, which is all that `security` makes, and a Linux pod those of Windows.
fn operating_system(spec: &Node, report: &mut Report<'_>) {
    let Some(os) = spec.at(&["os", "name"]) else { return };
    let contexts = containers(spec).chain([spec]).filter_map(|holder| holder.get("securityContext"));
    let mut settings = contexts.flat_map(Node::entries).filter(|(_, value)| !value.is_null());
    let message = match os.as_str() {
        Some("linux") if settings.any(|(key, _)| key == "windowsOptions") => {
            "a Linux pod can't have `windowsOptions`; remove them".to_owned()
        }
        Some("windows") => {
            let is_of_linux = |key: &str, value: &Node| match key {
                "windowsOptions" | "runAsNonRoot" => false,
                "sysctls" => !value.items().is_empty(),
                _ => true,
            };
            let shared = ["hostPID", "hostIPC"].into_iter().filter(|field| spec.flag(field) == Some(true));
            let present = ["hostUsers", "shareProcessNamespace", "resources"]
                .into_iter()
                .filter(|field| spec.get(field).is_some());
            if let Some((key, _)) = settings.find(|(key, value)| is_of_linux(key, value)) {
                format!("a Windows pod can't have {}; remove it from `security` or `securityContext`", quoted(key))
            } else if let Some(field) = shared.chain(present).next() {
                format!("a Windows pod can't have `{field}`; remove it")
            } else {
                return;
            }
        }
        _ => return,
    };
    report.add(Rule::CONFLICTING_FIELDS, os.place, message);
}
