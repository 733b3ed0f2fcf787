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

/// Only the schema knows the short form, which is spelt out before typed reading.
struct WrittenRule;

impl schemars::JsonSchema for WrittenRule {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "WrittenRule".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let names = generator.subschema_for::<Vec<String>>();
        let verbs = format!(r"^(({})[ ,]*)+$", VERBS.join("|").replace('*', r"\*"));
        schemars::json_schema!({
            "description": "`VERBS: [RESOURCE.GROUP]`, such as `get list: [pods, deployments.apps]`, or Kubernetes' rule.",
            "anyOf": [
                generator.subschema_for::<PolicyRule>(),
                {
                    "type": "object",
                    "properties": {"resourceNames": names},
                    "patternProperties": {verbs: names},
                    "additionalProperties": false,
                },
            ],
        })
    }
}

/// Those of a short rule. A custom verb needs Kubernetes' form, so that a typo can't pass for one.
pub(crate) const VERBS: [&str; 18] = [
    "get",
    "list",
    "watch",
    "create",
    "update",
    "patch",
    "delete",
    "deletecollection",
    "*",
    "use",
    "bind",
    "escalate",
    "impersonate",
    "approve",
    "sign",
    "post",
    "put",
    "head",
];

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
        #[schemars(with = "Option<Vec<WrittenRule>>")]
        pub rules: Option<Fragment<Vec<PolicyRule>>>,
        /// The rules of a ClusterRole that is bound to the account.
        #[schemars(with = "Option<Vec<WrittenRule>>")]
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
