//! Updates of a Service, and of lists of ports.

use foldhash::HashSet;

use super::check::{Check, Outcome};
use super::fixed::RENAME;
use crate::yaml::Node;

pub(super) fn check(check: &mut Check<'_>) {
    let Some((old, new)) = check.old.get("spec").zip(check.new.get("spec")) else { return };
    let types = check.texts(&["spec", "type"]);
    if !types.contains(&Some("ExternalName")) {
        check_address(check, types[1]);
        let [old_family, new_family] = [old, new].map(|spec| spec.list("ipFamilies").first()?.as_str());
        if old_family.zip(new_family).is_some_and(|(old, new)| old != new) && old.text("clusterIP") != Some("None") {
            check.refuse_change(&["spec", "ipFamilies"], RENAME);
        }
    }
    if types == [Some("LoadBalancer"); 2] {
        check.refuse_change(
            &["spec", "loadBalancerClass"],
            "delete it before you apply, which gives up its load balancer",
        );
        if old.get("healthCheckNodePort").is_some() && new.get("healthCheckNodePort").is_some() {
            check.refuse_change(&["spec", "healthCheckNodePort"], RENAME);
        }
    }
    check_ports(old.list("ports"), new.list("ports"), "port", check);
}

fn check_address(check: &mut Check<'_>, new_type: Option<&str>) {
    const ADDRESS: &[&str] = &["spec", "clusterIP"];
    let Some(place) = check.changed(ADDRESS) else { return };
    match (check.texts(ADDRESS), new_type) {
        ([_, Some("None")], _) => check.add(Outcome::Refused, place, "the server refuses to make it headless", RENAME),
        ([Some("None"), None], None) => check.add(Outcome::Ignored, place, "it stays headless", RENAME),
        ([Some("None"), _], _) => {
            check.add(Outcome::Refused, place, "the server refuses to give it an address", RENAME)
        }
        ([Some(_), Some(_)], _) => check.refuse_change(ADDRESS, RENAME),
        // The address that was left out may be the one that it has.
        _ => {}
    }
}

/// Client-side apply pairs ports by their number alone.
pub(super) fn check_ports(old: &[Node], new: &[Node], key: &str, check: &mut Check<'_>) {
    let [before, after] =
        [old, new].map(|ports| ports.iter().map(|port| (port.int(key), port.text("protocol"))).collect::<HashSet<_>>());
    let kept: HashSet<_> = before.intersection(&after).map(|(number, _)| *number).collect();
    for port in new.iter().filter(|port| !before.contains(&(port.int(key), port.text("protocol")))) {
        if let (Some(number), true) = (port.int(key), kept.contains(&port.int(key))) {
            let what_happens = format!("client-side apply leaves only one of the two protocols of port {number}");
            check.add(Outcome::Harmful, port.place, what_happens, "apply this change with `--server-side`");
        }
    }
}
