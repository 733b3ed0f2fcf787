//! The service account and its rights.

use k8s_openapi::api::core::v1::LocalObjectReference;
use k8s_openapi::api::rbac::v1::PolicyRule;

use super::shapes::{Field, TextMap, forms, maps};
use super::values::{ObjectName, RoleName, RoleReference};
use crate::read::{At, Entries, Fragment};

forms! {
    /// The name of an existing account, or an account to create.
    AccountEntry { "scalar" => Existing(ObjectName), "map" => Created(Box<AccountSpec>), }
    PullSecret { "scalar" => Name(ObjectName), "map" => Reference(Fragment<LocalObjectReference>), }
}

maps! {
    pub(crate) struct AccountSpec {
        /// `false` creates no account, so the pods run as `default`. `true` says that it is meant.
        pub enabled: Option<bool>,
        /// Default: the Workload's name.
        pub name: Field<ObjectName>,
        pub annotations: Option<TextMap>,
        pub image_pull_secrets: Option<Vec<At<PullSecret>>>,
        /// Default: whether the account is given any rights.
        pub automount_token: Option<bool>,
        /// The rules of a Role that is bound to the account.
        pub rules: Option<Fragment<Vec<PolicyRule>>>,
        /// The rules of a ClusterRole that is bound to the account.
        pub cluster_rules: Option<Fragment<Vec<PolicyRule>>>,
        /// Existing Roles to bind in the namespace.
        pub roles: Option<Vec<At<RoleName>>>,
        /// Existing ClusterRoles to bind in the whole cluster.
        pub cluster_roles: Option<Vec<At<RoleName>>>,
        /// For the account, its roles and its bindings.
        pub labels: Option<TextMap>,
        /// The name of the Role and of its binding. Default: the Workload's.
        pub role_name: Field<RoleName>,
        /// The name of the ClusterRole and of its binding. Default: `NAMESPACE:NAME`.
        pub cluster_role_name: Field<RoleName>,
        /// Default: `roleName`.
        pub binding_name: Field<RoleName>,
        /// Default: `clusterRoleName`.
        pub cluster_binding_name: Field<RoleName>,
        /// RoleBindings by their full name, each to an existing Role, or to `ClusterRole/NAME`.
        pub bindings: Option<Entries<At<RoleReference>>>,
        /// ClusterRoleBindings by their full name, each to an existing ClusterRole.
        pub cluster_bindings: Option<Entries<At<RoleName>>>,
        /// For its roles and bindings.
        pub role_annotations: Option<TextMap>,
    }
}
