//! The catalog's `set-namespace`.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::config::{Config, Obstacle, check_kind};
use crate::finding::wording::quoted;
use crate::kube::{Kind, format};
use crate::package::{Built, Object};
use crate::yaml::{Node, Value};

pub(super) const DEPENDS_ON: &str = "config.kubernetes.io/depends-on";
/// The name of the ConfigMap in `package-context.yaml`.
const PACKAGE_CONTEXT: &str = "kptfile.kpt.dev";

pub(super) struct SetNamespace<'a> {
    namespace: &'a str,
    /// The only namespace to replace.
    matcher: Option<&'a str>,
}

impl<'a> SetNamespace<'a> {
    pub(super) fn read(config: Config<'a>) -> Result<Self, Obstacle> {
        let (fields, is_context) = match config {
            Config::Data(data, name) => (data, name == PACKAGE_CONTEXT),
            Config::Object(root) => {
                check_kind(root, &["SetNamespace", "SetNamespaceConfig"], &["namespace", "namespaceMatcher"])?;
                (root, false)
            }
        };
        let text = |key| fields.text(key).filter(|text| !text.is_empty());
        let package_name = if is_context { text("name") } else { None };
        let namespace = text("namespace").or(package_name).ok_or("its config has no `namespace`")?;
        format::dns_label(namespace).map_err(|_| format!("{} is no valid namespace", quoted(namespace)))?;
        Ok(Self { namespace, matcher: text("namespaceMatcher") })
    }

    fn replacement<'n>(&'n self, old: &'n str) -> &'n str {
        let old = or_default(old);
        if self.matcher.is_none_or(|matcher| matcher == old) { self.namespace } else { old }
    }

    pub(super) fn moves_default(&self) -> bool {
        self.replacement("") != "default"
    }

    pub(super) fn apply(&self, object: &mut Object<'_>) {
        let (kind, old) = (object.kind(), SmolStr::from(object.namespace()));
        let root = object.root_mut();
        if matches!(kind, Some(Kind::RoleBinding | Kind::ClusterRoleBinding)) {
            for subject in root.list_mut("subjects") {
                let Some(namespace) = subject.text("namespace").map(SmolStr::from) else { continue };
                if kind == Some(Kind::ClusterRoleBinding) || namespace == or_default(&old) {
                    write_namespace(subject, self.replacement(&namespace));
                }
            }
        }
        if kind.is_none_or(Kind::is_namespaced)
            && let Some(metadata) = root.get_mut("metadata")
        {
            let new = self.replacement(&old);
            write_namespace(metadata, new);
            if let Some(dependencies) = metadata.at_mut(&["annotations", DEPENDS_ON]) {
                let [old, new] = [or_default(&old), new].map(|namespace| format!("/namespaces/{namespace}/"));
                dependencies.value = Value::Text(dependencies.as_str().unwrap_or_default().replace(&old, &new).into());
            }
        }
    }
}

pub(super) fn or_default(namespace: &str) -> &str {
    if namespace.is_empty() { "default" } else { namespace }
}

/// A new key goes after `name`, where a Workload's own namespace would be.
fn write_namespace(map: &mut Node, namespace: &str) {
    let Node { place, value: Value::Map(entries) } = map else { return };
    if let Some((_, old)) = entries.iter_mut().find(|(key, _)| key == "namespace") {
        old.value = Value::Text(namespace.into());
    } else {
        let after_name = entries.iter().position(|(key, _)| key == "name").map_or(0, |name| name + 1);
        entries.insert(after_name, (SmolStr::new_static("namespace"), Node::string(*place, namespace)));
    }
}

/// The subjects that stand for a Workload's own account. Selectors can send it and its bindings different ways.
pub(super) struct OwnSubjects(Vec<OwnSubject>);

/// Positions among the objects, and among the binding's subjects.
struct OwnSubject {
    account: usize,
    binding: usize,
    subject: usize,
}

impl OwnSubjects {
    /// `planned` is the account's final namespace, which cluster-wide bindings are built with.
    pub(super) fn find(objects: &[Built], planned: Option<&str>) -> Self {
        let accounts = objects.iter().zip(0..).filter(|(built, _)| built.kind == Kind::ServiceAccount);
        let accounts: HashMap<_, _> = accounts.map(|(built, index)| (built.object.name(), (built, index))).collect();
        let mut own = Vec::new();
        for (built, binding) in objects.iter().zip(0..) {
            for (node, subject) in built.object.list("subjects").iter().zip(0..) {
                let namespace = node.text("namespace").unwrap_or(built.object.namespace());
                if node.text("kind") == Some(Kind::ServiceAccount.name())
                    && let Some(&(named, account)) = node.text("name").and_then(|name| accounts.get(name))
                    && (namespace == named.object.namespace() || Some(namespace) == planned)
                {
                    own.push(OwnSubject { account, binding, subject });
                }
            }
        }
        Self(own)
    }

    /// Points each at where its account is now.
    pub(super) fn update(&self, objects: &mut [Built]) {
        for own in &self.0 {
            let namespace = objects.get(own.account).map(|account| SmolStr::from(account.object.namespace()));
            let (Some(namespace), Some(binding)) = (namespace, objects.get_mut(own.binding)) else { continue };
            let is_implied = namespace == binding.object.namespace();
            if !namespace.is_empty()
                && let Some(subject) = binding.object.root_mut().list_mut("subjects").get_mut(own.subject)
                && (!is_implied || subject.get("namespace").is_some())
            {
                write_namespace(subject, &namespace);
            }
        }
    }
}
