//! The service account that all components run as, with its roles and bindings.

use foldhash::HashSet;
use smol_str::{SmolStr, format_smolstr};

use super::metadata::Metadata;
use crate::finding::{Report, Rule};
use crate::krm::Built;
use crate::kube::Kind;
use crate::read::At;
use crate::workload::context::Context;
use crate::workload::labels::Labels;
use crate::workload::parts::{Pairs, map, pairs, text};
use crate::workload::spec::{AccountEntry, AccountSpec, PullSecret, Spec};
use crate::yaml::{Node, Place, Value, scalar};

/// `serviceAccount: off` reads like a switch, and would name an account. This needs the Workload as it was written.
pub fn refuse_switch(workload: &Node, report: &mut Report<'_>) {
    if let Some(Node { place, value: Value::Plain(text) }) = workload.at(&["spec", "serviceAccount"])
        && scalar::boolean(&text.to_ascii_lowercase()).is_some()
    {
        let message =
            "this takes no boolean; leave it out to create an account, or name an existing one such as `default`";
        report.add(Rule::WRONG_TYPE, *place, message);
        report.mark_unreadable(*place);
    }
}

/// The name that the pods run as, and the objects to create. `namespace` is the one that the account ends up in.
pub fn build(
    spec: &At<Spec>,
    namespace: Option<&SmolStr>,
    cx: &mut Context<'_, '_>,
) -> (Option<At<SmolStr>>, Vec<Built>) {
    let absent = AccountSpec::default();
    let (place, wanted) = match spec.service_account.as_ref().map(|entry| (entry.place, &entry.value)) {
        Some((place, AccountEntry::Existing(name))) => return (Some(At { place, value: name.0.clone() }), Vec::new()),
        Some((place, AccountEntry::Created(wanted))) => (place, &**wanted),
        None if cx.is_bare => return (None, Vec::new()),
        Some((_, AccountEntry::Unreadable)) | None => (spec.place, &absent),
    };
    let shared = pairs(spec.labels.as_ref().map(|labels| &labels.value));
    let labels = Labels::resolve(&spec.selector, None, shared, spec.place, cx)
        .of_object(pairs(wanted.labels.as_ref()), cx.report);
    let account = Account { name: wanted.name.as_ref().map_or_else(|| cx.name.clone(), text), labels, namespace };

    let mut rights = account.rights_in_namespace(wanted, cx);
    rights.extend(account.rights_in_cluster(wanted, cx));
    let pull_secrets = wanted.image_pull_secrets.iter().flatten().filter_map(|secret| match &secret.value {
        PullSecret::Name(name) => Some(map!(secret.place; "name": &name.0)),
        PullSecret::Reference(reference) => cx.validated(Some(reference)),
        PullSecret::Unreadable => None,
    });
    let pull_secrets: Vec<_> = pull_secrets.collect();
    let fields = map!(place;
        "automountServiceAccountToken": wanted.automount_token.or((!cx.is_bare).then_some(!rights.is_empty())),
        "imagePullSecrets": pull_secrets,
    );
    let annotations = pairs(wanted.annotations.as_ref()).to_vec();
    let metadata = Metadata { name: account.name.clone(), labels: account.labels, annotations };
    rights.insert(0, metadata.with_fields(Kind::ServiceAccount, fields, cx));
    (Some(account.name), rights)
}

struct Account<'a> {
    name: At<SmolStr>,
    labels: Pairs,
    namespace: Option<&'a SmolStr>,
}

impl Account<'_> {
    fn rights_in_namespace(&self, spec: &AccountSpec, cx: &mut Context<'_, '_>) -> Vec<Built> {
        let name = spec.role_name.as_ref().map_or_else(|| cx.name.clone(), text);
        let rules = cx.validated(spec.rules.as_ref());
        self.grant(Kind::Role, &name, rules, spec.roles.iter().flatten().map(text).collect(), cx)
    }

    /// The names hold the namespace, so that two copies of a package don't collide. Their files' names don't.
    fn rights_in_cluster(&self, spec: &AccountSpec, cx: &mut Context<'_, '_>) -> Vec<Built> {
        let name = spec.cluster_role_name.as_ref().map_or_else(|| cx.name.clone(), text);
        let rules = cx.tidy_copy(spec.cluster_rules.as_ref());
        let mut objects =
            self.grant(Kind::ClusterRole, &name, rules, spec.cluster_roles.iter().flatten().map(text).collect(), cx);
        let Some(namespace) = self.namespace else {
            if let Some(first) = objects.first() {
                let message = "cluster-wide rights name the account's namespace; set `metadata.namespace`, or add `set-namespace` to the pipeline";
                cx.report.add(Rule::MISSING_FIELD, first.object.place, message);
            }
            return Vec::new();
        };
        if spec.cluster_role_name.is_none() && !cx.is_bare {
            for built in &mut objects {
                let full_name = Value::Text(format_smolstr!("{namespace}:{}", built.given_name));
                let paths: &[_] = if built.given_name == name.value {
                    &[["metadata", "name"], ["roleRef", "name"]]
                } else {
                    &[["metadata", "name"]]
                };
                for path in paths {
                    if let Some(node) = built.object.root_mut().at_mut(path) {
                        node.value = full_name.clone();
                    }
                }
            }
        }
        objects
    }

    /// A role with the rules and its binding, then a binding named `NAME:ROLE` for each existing role.
    fn grant(
        &self,
        kind: Kind,
        name: &At<SmolStr>,
        rules: Option<Node>,
        existing: Vec<At<SmolStr>>,
        cx: &mut Context<'_, '_>,
    ) -> Vec<Built> {
        let mut objects = Vec::new();
        if let Some(rules) = rules.filter(|rules| !rules.items().is_empty()) {
            let place = rules.place;
            objects.push(self.metadata(name.clone()).with_fields(kind, map!(place; "rules": rules), cx));
            objects.push(self.binding(kind, name.clone(), name, place, cx));
        }
        let mut seen = HashSet::default();
        for role in &existing {
            if seen.insert(&role.value) {
                let binding = At { place: role.place, value: format_smolstr!("{}:{}", name.value, role.value) };
                objects.push(self.binding(kind, binding, role, role.place, cx));
            } else {
                cx.report.add(Rule::DUPLICATE_ENTRY, role.place, "this role is listed twice; remove one");
            }
        }
        objects
    }

    /// A RoleBinding's subject is in the binding's namespace unless it names one, and so follows wherever that goes.
    fn binding(&self, role_kind: Kind, name: At<SmolStr>, role: &SmolStr, place: Place, cx: &Context<'_, '_>) -> Built {
        let (kind, namespace) = if role_kind == Kind::Role {
            (Kind::RoleBinding, None)
        } else {
            (Kind::ClusterRoleBinding, self.namespace)
        };
        let fields = map!(place;
            "roleRef": map!(place; "apiGroup": role_kind.group(), "kind": role_kind.name(), "name": role),
            "subjects": vec![map!(place; "name": &self.name.value, "namespace": namespace, "kind": Kind::ServiceAccount.name())],
        );
        self.metadata(name).with_fields(kind, fields, cx)
    }

    fn metadata(&self, name: At<SmolStr>) -> Metadata {
        Metadata { name, labels: self.labels.clone(), annotations: Pairs::new() }
    }
}
