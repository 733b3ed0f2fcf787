//! The ServiceAccount, with its Role and RoleBinding.

use k8s_openapi::Resource;
use k8s_openapi::api::core::v1::ServiceAccount;
use k8s_openapi::api::rbac::v1::{Role, RoleBinding};
use kube_core::TypeMeta;

use super::Object;
use super::value::{list, map, non_empty};
use crate::workload::plan::{Account, Plan};

pub fn objects<'p>(account: &'p Account, plan: &'p Plan) -> impl Iterator<Item = Object<'p>> {
    let body = map! {
        "automountServiceAccountToken": account.mounts_token,
        "imagePullSecrets": non_empty(&account.pull_secrets).map(|names| list(names.iter().map(|name| map! { "name": name }))),
    };
    let service_account = Object::new(TypeMeta::resource::<ServiceAccount>(), &account.name, &account.labels, body);
    let access = account.rules.iter().flat_map(|rules| {
        let binding = map! {
            "roleRef": map! { "apiGroup": Role::GROUP, "kind": Role::KIND, "name": &plan.name },
            "subjects": list([map! { "name": &account.name, "namespace": plan.namespace.as_ref(), "kind": ServiceAccount::KIND }]),
        };
        [
            Object::new(TypeMeta::resource::<Role>(), &plan.name, &account.labels, map! { "rules": rules }),
            Object::new(TypeMeta::resource::<RoleBinding>(), &plan.name, &account.labels, binding),
        ]
    });
    [Object { annotations: &account.annotations, ..service_account }].into_iter().chain(access)
}
