//! A probe or hook whose `host` means something else to the kubelet, which calls from the node.

use std::net::IpAddr;

use super::survey::{Pod, SERVICE, Survey};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};

rules! {
    PROBE_HOST = "probe-host", Warning,
        when "a probe's or hook's `host` is the loopback address or a Service, and the kubelet calls from the node",
        cure "remove `host`",
        example "httpGet: {host: localhost, port: 80}",
        source "https://kubernetes.io/docs/tasks/configure-pod-container/configure-liveness-readiness-startup-probes/";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    for pod in &survey.pods {
        for handler in pod.containers.iter().flat_map(|container| Pod::handlers(container)) {
            let hosts = ["httpGet", "tcpSocket"].into_iter().filter_map(|action| handler.at(&[action, "host"]));
            for (node, host) in hosts.filter_map(|node| Some((node, node.as_str()?))) {
                let meaning = if is_loopback(host) && !pod.uses_host_network() {
                    "is the node itself"
                } else if is_service(host, pod, survey) {
                    "is a Service's name that can't be resolved"
                } else {
                    continue;
                };
                let message = format!(
                    "the kubelet calls from the node, where this {meaning}; remove `host`, so that the pod's own address is called"
                );
                warnings.add(Rule::PROBE_HOST, (&pod.controller, node), &message);
            }
        }
    }
}

fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost")
        || address.is_ok_and(|address| address.is_loopback() || address.is_unspecified())
}

fn is_service<'a>(host: &'a str, pod: &Pod<'a>, survey: &Survey<'a>) -> bool {
    let host = host.trim_end_matches('.');
    let is_in_the_package = match host.split_once('.') {
        None => survey.has(SERVICE, host, pod.namespace()),
        Some((name, namespace)) => survey.find(SERVICE, name, namespace).is_some_and(|service| {
            service.namespace == namespace || (service.namespace.is_empty() && namespace == "default")
        }),
    };
    is_in_the_package || host.ends_with(".svc") || host.ends_with(".svc.cluster.local")
}
