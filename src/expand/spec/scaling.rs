//! How many pods run, and how they are replaced.

use k8s_openapi::api::autoscaling::v2::{HorizontalPodAutoscalerBehavior, MetricSpec};

use super::shapes::{Field, Switch, TextMap, maps, words};
use super::values::{Number, ObjectName, PodCount};
use crate::read::Fragment;

words! {
    RolloutType { RollingUpdate = "RollingUpdate", Recreate = "Recreate", OnDelete = "OnDelete" }
}

maps! {
    pub(crate) struct Autoscaling {
        /// `false` leaves the autoscaler out. `true` says that it is meant, and lets shared defaults switch it on.
        _enabled: Switch,
        pub min_replicas: Field<Number<1>>,
        #[schemars(required)]
        pub max_replicas: Field<Number<1>>,
        /// The target, in percent of the request.
        pub cpu: Field<Number<1>>,
        /// The target, in percent of the request.
        pub memory: Field<Number<1>>,
        pub metrics: Option<Fragment<Vec<MetricSpec>>>,
        pub behavior: Option<Fragment<HorizontalPodAutoscalerBehavior>>,
        /// Default: the controller's name.
        pub name: Field<ObjectName>,
        pub labels: Option<TextMap>,
        pub annotations: Option<TextMap>,
    }

    pub(crate) struct DisruptionBudget {
        /// `false` leaves the budget out. `true` says that it is meant, and lets shared defaults switch it on.
        _enabled: Switch,
        pub min_available: Field<PodCount>,
        pub max_unavailable: Field<PodCount>,
        /// Default: the controller's selector.
        pub selector: Field<TextMap>,
        /// Default: the controller's name.
        pub name: Field<ObjectName>,
        pub labels: Option<TextMap>,
        pub annotations: Option<TextMap>,
    }

    pub(crate) struct Rollout {
        pub r#type: Field<RolloutType>,
        pub max_surge: Field<PodCount>,
        pub max_unavailable: Field<PodCount>,
        pub min_ready_seconds: Field<Number<0>>,
        pub progress_deadline_seconds: Field<Number<1>>,
        pub revision_history_limit: Field<Number<0>>,
        /// A StatefulSet updates only the pods from this ordinal up.
        pub partition: Field<Number<0>>,
    }
}
