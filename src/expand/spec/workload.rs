//! The top of a Workload, and the fields that it shares with its components.

use k8s_openapi::api::apps::v1::StatefulSetSpec;
use k8s_openapi::api::batch::v1::{CronJobSpec, JobSpec};
use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use smol_str::SmolStr;

use super::account::AccountEntry;
use super::env::Env;
use super::expose::{Expose, MetricsSpec, PortEntry};
use super::pod::{
    ContainerPortEntry, ExtraContainer, MountedVolume, Mounts, Probes, PullPolicy, Security, SpreadEntry, Storage,
};
use super::policy::PolicySpec;
use super::scaling::{Autoscaling, DisruptionBudget, Rollout};
use super::shapes::{Field, TextMap, forms, maps, words};
use super::values::{DnsLabel, Image, ImageTag, Number, ObjectName, Untyped};
use crate::read::{At, Entries, Fragment, Overlay};

words! {
    ControllerKind { Deployment = "Deployment", StatefulSet = "StatefulSet", DaemonSet = "DaemonSet", Job = "Job", CronJob = "CronJob" }
}

type PodPatch = Fragment<Overlay<core::PodTemplateSpec>>;
type PatchMap = Entries<Fragment<Entries<Untyped>>>;

forms! {
    #[expect(dead_code, reason = "the nodes are merged as they are")]
    PodTemplate { "map" => One(PodPatch), "list" => InTurn(Vec<PodPatch>), }
    #[expect(dead_code, reason = "the nodes are merged as they are")]
    Patches { "map" => One(PatchMap), "list" => InTurn(Vec<PatchMap>), }
}

maps! {
    /// An application: its controllers and the objects around them.
    #[expect(dead_code, reason = "the header is read here only for its shape")]
    pub(crate) struct Workload {
        #[schemars(required, extend("const" = crate::package::API_VERSION))]
        api_version: Option<SmolStr>,
        #[schemars(required, extend("const" = "Workload"))]
        kind: Option<SmolStr>,
        #[schemars(required)]
        metadata: Option<Fragment<ObjectMeta>>,
        #[schemars(required)]
        pub spec: Field<Spec>,
    }

    pub(crate) struct Spec {
        /// Default: `CronJob` if there is a `schedule`, else `Deployment`.
        pub kind: Field<ControllerKind>,
        /// Required, here or in every component.
        pub image: Field<Image>,
        /// Replaces the tag or digest of `image`. `sha256:...` is a digest. A component with its own `image` does not inherit it.
        pub image_tag: Field<ImageTag>,
        /// For the main container.
        pub image_pull_policy: Field<PullPolicy>,
        /// Replaces the image's entry point.
        pub command: Option<Fragment<Vec<SmolStr>>>,
        pub args: Option<Fragment<Vec<SmolStr>>>,
        /// A map of values and sources, or a list of `NAME: VALUE` or of Kubernetes' entries.
        pub env: Field<Env>,
        pub env_from: Option<Fragment<Vec<core::EnvFromSource>>>,
        pub resources: Option<Fragment<core::ResourceRequirements>>,
        /// Left out of the controller unless set.
        pub replicas: Field<Number<0>>,
        /// Short for `expose.service.port`.
        pub port: Field<PortEntry>,
        pub expose: Field<Expose>,
        /// Default: whether `expose.ingress` is there.
        pub enable_ingress: Field<bool>,
        /// Default: a TCP readiness probe on the serving port. `{}` gives none.
        pub probes: Field<Probes>,
        /// A ServiceMonitor for the main Service.
        pub metrics: Field<MetricsSpec>,
        /// A HorizontalPodAutoscaler.
        pub autoscaling: Field<Autoscaling>,
        /// A PodDisruptionBudget.
        pub disruption_budget: Field<DisruptionBudget>,
        pub rollout: Field<Rollout>,
        /// Volumes, each with its mount in the main container.
        pub volumes: Field<Vec<At<MountedVolume>>>,
        /// Further mounts of the main container, by the name of one of `volumes` or `storage`.
        pub mounts: Field<Mounts>,
        /// Whether the pods get the account's token. It is also the default of `serviceAccount.automountToken`.
        pub automount_token: Field<bool>,
        pub security: Field<Security>,
        pub termination_grace_period_seconds: Field<Number<0>>,
        /// The main container's hooks after its start and before its stop.
        pub lifecycle: Option<Fragment<core::Lifecycle>>,
        /// Containers that run beside the main one. In a Job or CronJob they are native sidecars, so that the Job ends.
        pub sidecars: Field<Vec<At<ExtraContainer>>>,
        /// Containers that run to their end, in this order, before the others start.
        pub init_containers: Field<Vec<At<ExtraContainer>>>,
        /// Annotations for the pods alone.
        pub pod_annotations: Field<TextMap>,
        /// Labels for the pods alone, and never a selector.
        pub pod_labels: Field<TextMap>,
        /// The labels that a node must have to run the pods.
        pub node_selector: Field<TextMap>,
        /// The taints of nodes that the pods put up with.
        pub tolerations: Option<Fragment<Vec<core::Toleration>>>,
        /// The nodes and pods that the pods are drawn to, or kept from.
        pub affinity: Option<Fragment<core::Affinity>>,
        /// The PriorityClass of the pods.
        pub priority_class_name: Field<SmolStr>,
        /// Prefers to spread the pods evenly, as in `[zone, node]`.
        pub spread: Field<Vec<At<SpreadEntry>>>,
        /// Replaces the default selector, to take over a live controller.
        pub selector: Field<TextMap>,
        /// Default: `main`.
        pub container_name: Field<DnsLabel>,
        /// A strategic merge patch for the pod template, applied last. A list of them applies in turn.
        pub pod_template: Field<PodTemplate>,
        /// Default: an account named after the Workload is created. Not allowed in a component.
        pub service_account: Field<AccountEntry>,
        /// A controller for each entry, with the other fields as defaults. Not allowed in a component.
        pub components: Field<Entries<At<Spec>>>,
        /// When a CronJob runs, in cron's five fields.
        pub schedule: Field<SmolStr>,
        /// The zone that `schedule` is read in, such as `Europe/Berlin`.
        pub time_zone: Field<SmolStr>,
        /// The other fields of the StatefulSet's spec.
        pub stateful_set: Option<Fragment<StatefulSetSpec>>,
        /// The other fields of the Job's spec, also for a CronJob's Jobs.
        pub job: Option<Fragment<JobSpec>>,
        /// The other fields of the CronJob's spec.
        pub cron_job: Option<Fragment<CronJobSpec>>,
        /// The text of each file, by its absolute path in the main container.
        pub files: Field<TextMap>,
        /// Replaces the pods when a ConfigMap of the package that they use changes, or a Secret's `fn.kpt.dev/revision`.
        pub roll_on_change: Field<bool>,
        /// Claims by name. Components can't share them.
        pub storage: Field<Entries<At<Storage>>>,
        pub network_policy: Field<PolicySpec>,
        /// For the objects and the pods, and never a selector.
        pub labels: Field<TextMap>,
        /// For the controller.
        pub annotations: Field<TextMap>,
        /// Puts the selector's labels on the objects of a bare Workload, as any other does.
        pub selector_on_objects: Field<bool>,
        /// The same for the controller alone.
        pub selector_on_controller: Field<bool>,
        /// Labels for the objects, and not for the pods.
        pub object_labels: Field<TextMap>,
        /// Labels for the controller alone.
        pub controller_labels: Field<TextMap>,
        /// The main container's ports. The Service's ports then declare none.
        pub container_ports: Field<Vec<At<ContainerPortEntry>>>,
        /// A strategic merge patch for each `KIND/NAME` or `KIND`. A list of such maps applies in turn. Not allowed in a component.
        pub patches: Field<Patches>,
        /// Turns the conventions off, so that the objects hold only what is written. Not allowed in a component.
        pub bare: Field<bool>,
        /// The full name of a component's objects. Default: `NAME-COMPONENT`. A bare Workload may have one itself.
        pub name: Field<ObjectName>,
        /// `false` leaves a component out, or at the top level the whole Workload. `true` says that a component is meant.
        pub enabled: Field<bool>,
    }
}
