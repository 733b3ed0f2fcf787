//! The roles and bindings of a service account.

use foldhash::HashSet;
use smol_str::{SmolStr, format_smolstr};

use super::metadata::Metadata;
use crate::expand::context::Context;
use crate::expand::parts::{Pairs, map, pairs, text};
use crate::expand::spec::{AccountSpec, CLUSTER_ROLE_PREFIX, role_name};
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::kube::Kind;
use crate::package::Built;
use crate::read::At;
use crate::yaml::{Node, Value};

pub(super) struct Account<'a> {
    pub spec: &'a AccountSpec,
    pub name: At<SmolStr>,
    pub labels: Pairs,
    /// The one that the account ends up in.
    pub namespace: Option<&'a SmolStr>,
}

/// The rights in the namespace, or those in the whole cluster.
struct Grant {
    role_kind: Kind,
    name: At<SmolStr>,
    binding_name: Option<At<SmolStr>>,
    rules: Option<Node>,
    /// Each gets a binding named `NAME:ROLE`.
    roles: Vec<At<SmolStr>>,
    /// Existing roles, by the names of their bindings.
    bindings: Vec<(SmolStr, At<SmolStr>)>,
}

impl Account<'_> {
    pub(super) fn rights_in_namespace(&self, cx: &mut Context<'_, '_>) -> Vec<Built> {
        let spec = self.spec;
        let grant = Grant {
            role_kind: Kind::Role,
            name: spec.role_name.as_ref().map_or_else(|| cx.name.clone(), text),
            binding_name: spec.binding_name.as_ref().map(text),
            rules: cx.validated(spec.rules.as_ref()),
            roles: spec.roles.iter().flatten().map(text).collect(),
            bindings: spec
                .bindings
                .iter()
                .flat_map(|map| &map.0)
                .map(|(name, role)| (name.clone(), text(role)))
                .collect(),
        };
        self.objects(grant, "", cx)
    }

    /// Default names hold the namespace, so that two copies of a package don't collide. Their files' names don't.
    pub(super) fn rights_in_cluster(&self, cx: &mut Context<'_, '_>) -> Vec<Built> {
        let spec = self.spec;
        let grant = Grant {
            role_kind: Kind::ClusterRole,
            name: spec.cluster_role_name.as_ref().map_or_else(|| cx.name.clone(), text),
            binding_name: spec.cluster_binding_name.as_ref().map(text),
            rules: cx.tidy_copy(spec.cluster_rules.as_ref()),
            roles: spec.cluster_roles.iter().flatten().map(text).collect(),
            bindings: spec
                .cluster_bindings
                .iter()
                .flat_map(|map| &map.0)
                .map(|(name, role)| (name.clone(), text(role)))
                .collect(),
        };
        let prefix = match self.namespace {
            Some(namespace) if spec.cluster_role_name.is_none() && !cx.is_bare => format_smolstr!("{namespace}:"),
            _ => SmolStr::default(),
        };
        let objects = self.objects(grant, &prefix, cx);
        if let (None, Some(first)) = (self.namespace, objects.first()) {
            let message = "cluster-wide rights name the account's namespace; set `metadata.namespace`, or `namespace` in a WorkloadOverlay, or add kpt's `set-namespace` to the pipeline. A kustomization's `namespace` comes too late";
            cx.report.add(Rule::MISSING_FIELD, first.object.place, message);
            return Vec::new();
        }
        objects
    }

    /// `prefix` goes before each name that the user did not write in full.
    fn objects(&self, grant: Grant, prefix: &str, cx: &mut Context<'_, '_>) -> Vec<Built> {
        let Grant { role_kind, name, binding_name, rules, roles, bindings } = grant;
        let mut objects = Vec::new();
        if let Some(rules) = rules.filter(|rules| !rules.items().is_empty()) {
            let role = At { place: rules.place, value: format_smolstr!("{prefix}{}", name.value) };
            objects.push(prefixed(
                self.metadata(name.clone()).with_fields(role_kind, map!(role.place; "rules": rules), cx),
                prefix,
            ));
            objects.push(match binding_name {
                Some(written) => self.binding(role_kind, written, &role, cx),
                None => prefixed(self.binding(role_kind, name.clone(), &role, cx), prefix),
            });
        } else if let Some(unused) = binding_name {
            cx.refuse(
                Rule::CONFLICTING_FIELDS,
                unused.place,
                "there are no rules for this binding to grant; add them, or remove this",
            );
        }
        let mut seen = HashSet::default();
        for role in &roles {
            if seen.insert(&role.value) {
                let binding = At { place: role.place, value: format_smolstr!("{}:{}", name.value, role.value) };
                objects.push(prefixed(self.binding(role_kind, binding, role, cx), prefix));
            } else {
                cx.report.add(Rule::DUPLICATE_ENTRY, role.place, "this role is listed twice; remove one");
            }
        }
        let is_binding = |built: &&Built| built.kind != role_kind;
        let taken: HashSet<_> = objects.iter().filter(is_binding).map(|built| built.given_name.clone()).collect();
        for (binding, role) in bindings {
            if let Err(message) = role_name(&binding) {
                cx.report.add_at_key(Rule::INVALID_VALUE, role.place, message);
            } else if taken.contains(&binding) {
                let message =
                    format!("this Workload has two bindings named {}; give each its own name", quoted(&binding));
                cx.report.add_at_key(Rule::NAME_COLLISION, role.place, message);
            }
            objects.push(self.binding(role_kind, At { place: role.place, value: binding }, &role, cx));
        }
        objects
    }

    /// A RoleBinding's subject is in the binding's namespace unless it names one, and so follows wherever that goes.
    /// A bare Workload names it, as manifests do.
    fn binding(&self, role_kind: Kind, name: At<SmolStr>, role: &At<SmolStr>, cx: &Context<'_, '_>) -> Built {
        let (kind, namespace) = match role_kind {
            Kind::Role => (Kind::RoleBinding, cx.namespace.as_ref().filter(|_| cx.is_bare).map(|own| &own.value)),
            _ => (Kind::ClusterRoleBinding, self.namespace),
        };
        let (role_kind, role_name) =
            role.strip_prefix(CLUSTER_ROLE_PREFIX).map_or((role_kind, role.as_str()), |name| (Kind::ClusterRole, name));
        let place = role.place;
        let fields = map!(place;
            "roleRef": map!(place; "apiGroup": role_kind.group(), "kind": role_kind.name(), "name": role_name),
            "subjects": vec![map!(place; "name": &self.name.value, "namespace": namespace, "kind": Kind::ServiceAccount.name())],
        );
        self.metadata(name).with_fields(kind, fields, cx)
    }

    fn metadata(&self, name: At<SmolStr>) -> Metadata {
        Metadata { name, labels: self.labels.clone(), annotations: pairs(self.spec.role_annotations.as_ref()).to_vec() }
    }
}

fn prefixed(mut built: Built, prefix: &str) -> Built {
    if let Some(name) = built.object.root_mut().at_mut(&["metadata", "name"]) {
        name.value = Value::Text(format_smolstr!("{prefix}{}", built.given_name));
    }
    built
}
