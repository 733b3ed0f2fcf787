//! The user's own autoscaler on a controller whose replicas something else sets too.

use super::survey::{Member, Survey, namespaces_meet};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};
use crate::yaml::Node;

rules! {
    COMPETING_AUTOSCALER = "competing-autoscaler", Warning,
        when "your own autoscaler or ScaledObject beside `autoscaling`, `replicas` or another autoscaler",
        cure "keep one",
        example "replicas: 2  # beside an autoscaler for it",
        source "https://kubernetes.io/docs/concepts/workloads/autoscaling/horizontal-pod-autoscale/";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let autoscalers = survey.autoscalers();
    for pod in &survey.pods {
        let controller = &pod.controller;
        let mut scalers = autoscalers.get(&(controller.name, controller.kind), controller.namespace);
        let Some(first) = scalers.next() else { continue };
        let second = scalers.find(|other| namespaces_meet(other.namespace, first.namespace) && !other.may_be(first));
        let (own, competitor) = match second {
            Some(second) if second.is_generated => (first, Some(second)),
            Some(second) => (second, Some(first)),
            None => (first, None),
        };
        let (site, conflict) = match (competitor, pod.controller_field(&["replicas"])) {
            (Some(competitor), _) if competitor.is_generated => {
                ((competitor, competitor.root), "the two undo each other; keep that one or `autoscaling`".to_owned())
            }
            (Some(competitor), _) => {
                ((controller, controller.root), format!("so does {}; keep one", survey.describe(competitor)))
            }
            (None, Some(replicas)) if !own.is_generated => {
                ((controller, replicas), "each apply resets what it did; remove `replicas`".to_owned())
            }
            (None, _) => continue,
        };
        let message =
            format!("{} scales {} {}, and {conflict}", survey.describe(own), controller.kind, controller.name);
        warnings.add_pair(Rule::COMPETING_AUTOSCALER, site, &message, (own, target(own)), "scales it too");
    }
}

fn target<'a>(autoscaler: &Member<'a>) -> &'a Node {
    autoscaler.root.at(&["spec", "scaleTargetRef"]).unwrap_or(autoscaler.root)
}
