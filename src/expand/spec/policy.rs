//! Who may call the pods, and whom they may call.

use k8s_openapi::api::networking::v1::{IPBlock, NetworkPolicyPort};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use smol_str::SmolStr;

use super::shapes::{Field, Switch, TextMap, forms, maps};
use super::values::ObjectName;
use crate::read::{At, Fragment};

forms! {
    /// A sibling component, another Workload as `NAME` or `NAME/COMPONENT`, or Kubernetes' peer.
    PeerEntry { "scalar" => Named(SmolStr), "map" => Full(PeerSpec), }
}

maps! {
    pub(crate) struct PolicySpec {
        /// `false` leaves the policy out. `true` says that it is meant, and lets shared defaults switch it on.
        _enabled: Switch,
        /// Absent allows all, and `[]` none.
        pub allow_from: Field<Vec<At<PeerEntry>>>,
        /// Absent allows all, and `[]` none. Any entry also allows DNS.
        pub allow_to: Field<Vec<At<PeerEntry>>>,
        /// Where `allowTo` lets the pods reach port 53. Default: all pods, and private and link-local addresses.
        pub dns: Field<Vec<At<PeerEntry>>>,
        /// Default: the controller's name.
        pub name: Field<ObjectName>,
        pub labels: Option<TextMap>,
        pub annotations: Option<TextMap>,
    }

    pub(crate) struct PeerSpec {
        pub pod_selector: Option<Fragment<LabelSelector>>,
        pub namespace_selector: Option<Fragment<LabelSelector>>,
        pub ip_block: Option<Fragment<IPBlock>>,
        /// Only under `allowTo`. Default: all.
        pub ports: Option<Fragment<Vec<NetworkPolicyPort>>>,
    }
}
