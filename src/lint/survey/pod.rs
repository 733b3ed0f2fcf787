//! The pod template of a controller.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::labels::Labels;
use super::member::{Member, flag, list_at, number, text_at};
use crate::kube::Kind;
use crate::kube::validate::pod::containers;
use crate::yaml::Node;

pub(crate) struct Pod<'a> {
    pub controller: Member<'a>,
    /// A Rollout, a ReplicaSet and a bare Pod count as a Deployment, or as a Job if the Pod ends.
    pub kind: Kind,
    pub template: &'a Node,
    pub spec: &'a Node,
    pub labels: Labels<'a>,
    /// Init containers too.
    pub containers: Vec<&'a Node>,
    /// Without those that a claim template of the same name replaces.
    pub volumes: Vec<&'a Node>,
    volumes_by_name: OnceCell<HashMap<&'a str, &'a Node>>,
}

impl<'a> Pod<'a> {
    pub(crate) fn of(controller: Member<'a>, kind: Kind) -> Option<Self> {
        let template =
            if controller.kind == "Pod" { controller.root } else { controller.root.at(kind.pod_template_path()?)? };
        let spec = template.get("spec")?;
        let ends = controller.kind == "Pod" && matches!(spec.text("restartPolicy"), Some("Never" | "OnFailure"));
        let kind = if ends { Kind::Job } else { kind };
        let claim_templates = list_at(controller.root, &["spec", "volumeClaimTemplates"]);
        let replaced: HashSet<_> = claim_templates.iter().map(|claim| text_at(claim, &["metadata", "name"])).collect();
        Some(Self {
            controller,
            kind,
            template,
            spec,
            labels: Labels::of(template),
            containers: containers(spec).collect(),
            volumes: spec.list("volumes").iter().filter(|volume| !replaced.contains(&volume.text("name"))).collect(),
            volumes_by_name: OnceCell::new(),
        })
    }

    pub(crate) fn namespace(&self) -> &'a str {
        self.controller.namespace
    }

    /// A field of the controller's own `spec`.
    pub(crate) fn controller_field(&self, keys: &[&str]) -> Option<&'a Node> {
        self.controller.root.get("spec")?.at(keys)
    }

    pub(crate) fn uses_host_network(&self) -> bool {
        flag(self.spec.get("hostNetwork")) == Some(true)
    }

    pub(crate) fn ports(&self) -> impl Iterator<Item = &'a Node> + Clone {
        self.containers.iter().flat_map(|container| container.list("ports"))
    }

    /// Whether it declares a port of this name or number.
    pub(crate) fn has_port(&self, wanted: &Node) -> bool {
        match number(Some(wanted)) {
            Some(wanted) => self.ports().any(|port| number(port.get("containerPort")) == Some(wanted)),
            None => self.ports().any(|port| port.text("name") == wanted.as_str()),
        }
    }

    /// Whether a mesh or an operator is asked to add a container.
    pub(crate) fn may_get_sidecars(&self) -> bool {
        let maps = ["labels", "annotations"].into_iter().filter_map(|key| self.template.at(&["metadata", key]));
        maps.flat_map(Node::entries).any(|(key, _)| key.contains("inject") || key.starts_with("dapr.io/"))
    }

    /// The node that names its account. Without one it runs as `default`.
    pub(crate) fn account_node(&self) -> Option<&'a Node> {
        self.spec.get("serviceAccountName").or_else(|| self.spec.get("serviceAccount"))
    }

    pub(crate) fn account(&self) -> &'a str {
        self.account_node().and_then(Node::as_str).unwrap_or("default")
    }

    /// A field of a container's security context, or else of the pod's.
    pub(crate) fn security(&self, container: &'a Node, field: &str) -> Option<&'a Node> {
        [container, self.spec].into_iter().find_map(|holder| holder.get("securityContext")?.get(field))
    }

    /// Each volume mount, after its container.
    pub(crate) fn mounts(&self) -> impl Iterator<Item = (&'a Node, &'a Node)> {
        let mounts = |container: &'a Node| container.list("volumeMounts").iter().map(move |mount| (container, mount));
        self.containers.iter().copied().flat_map(mounts)
    }

    pub(crate) fn volume_of(&self, mount: &Node) -> Option<&'a Node> {
        let named = || self.volumes.iter().filter_map(|volume| Some((volume.text("name")?, *volume))).collect();
        self.volumes_by_name.get_or_init(named).get(mount.text("name")?).copied()
    }

    /// The `claimName` of each volume that has one, after the volume.
    pub(crate) fn claims(&self) -> impl Iterator<Item = (&'a Node, &'a Node)> {
        self.volumes.iter().filter_map(|volume| Some((*volume, volume.at(&["persistentVolumeClaim", "claimName"])?)))
    }

    /// A container's probes and lifecycle hooks.
    pub(crate) fn handlers(container: &Node) -> impl Iterator<Item = &Node> {
        let probes = container.entries().iter().filter(|(key, _)| key.ends_with("Probe"));
        probes.chain(container.get("lifecycle").map_or(&[][..], Node::entries)).map(|(_, node)| node)
    }
}
