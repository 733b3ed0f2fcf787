//! The top of a Workload, and the fields that it shares with its components.

use k8s_openapi::api::apps::v1::StatefulSetSpec;
use k8s_openapi::api::batch::v1::{CronJobSpec, JobSpec};
use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use smol_str::SmolStr;

use super::account::AccountEntry;
use super::expose::{Expose, MetricsSpec, PortEntry};
use super::pod::{ContainerPortEntry, Env, MountedVolume, Probes, Security, Storage};
use super::policy::PolicySpec;
use super::scaling::{Autoscaling, DisruptionBudget, Rollout};
use super::shapes::{Field, TextMap, maps, words};
use super::values::{DnsLabel, Image, Number, ObjectName, Untyped};
use crate::read::{At, Entries, Fragment, Overlay};

words! {
    ControllerKind { Deployment = "Deployment", StatefulSet = "StatefulSet", DaemonSet = "DaemonSet", Job = "Job", CronJob = "CronJob" }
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
        /// Replaces the image's entry point.
        pub command: Option<Fragment<Vec<SmolStr>>>,
        pub args: Option<Fragment<Vec<SmolStr>>>,
        /// A map of values and `valueFrom` bodies, or Kubernetes' list.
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
        pub security: Field<Security>,
        pub termination_grace_period_seconds: Field<Number<0>>,
        /// Replaces the default selector, to take over a live controller.
        pub selector: Field<TextMap>,
        /// Default: `main`.
        pub container_name: Field<DnsLabel>,
        /// A strategic merge patch for the pod template, applied last.
        pub pod_template: Option<Fragment<Overlay<core::PodTemplateSpec>>>,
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
        /// Replaces the pods when a ConfigMap or Secret of the package that they use changes.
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
        /// Labels for the objects, and not for the pods.
        pub object_labels: Field<TextMap>,
        /// Labels for the controller alone.
        pub controller_labels: Field<TextMap>,
        /// The main container's ports. The Service's ports then declare none.
        pub container_ports: Field<Vec<At<ContainerPortEntry>>>,
        /// A strategic merge patch for each `KIND/NAME` or `KIND`. Not allowed in a component.
        pub patches: Field<Entries<Fragment<Entries<Untyped>>>>,
        /// Turns the conventions off, so that the objects hold only what is written. Not allowed in a component.
        pub bare: Field<bool>,
        /// The full name of a component's objects. Default: `NAME-COMPONENT`. A bare Workload may have one itself.
        pub name: Field<ObjectName>,
        /// `false` leaves a component out.
        pub enabled: Field<bool>,
    }
}
