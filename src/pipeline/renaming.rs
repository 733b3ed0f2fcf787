//! The catalog's `ensure-name-substring`, listed before this function. It renames the Workload, the objects of the
//! last render and the user's own, and updates the references that kustomize knows.

use smol_str::{SmolStr, format_smolstr};

use super::config::{Config, check_kind};
use crate::package::{Item, Package, Resource};
use crate::yaml::{Node, Value};

/// The key above a field, the field's own, and the kind that it names. Any kind is `""`.
const REFERENCES: [(&str, &str, &str); 19] = [
    ("configMap", "name", "ConfigMap"),
    ("configMapRef", "name", "ConfigMap"),
    ("configMapKeyRef", "name", "ConfigMap"),
    ("secret", "name", "Secret"),
    ("secret", "secretName", "Secret"),
    ("secretRef", "name", "Secret"),
    ("secretKeyRef", "name", "Secret"),
    ("imagePullSecrets", "name", "Secret"),
    ("tls", "secretName", "Secret"),
    ("persistentVolumeClaim", "claimName", "PersistentVolumeClaim"),
    ("spec", "serviceAccountName", "ServiceAccount"),
    ("subjects", "name", "ServiceAccount"),
    ("spec", "serviceName", "Service"),
    ("backend", "serviceName", "Service"),
    ("service", "name", "Service"),
    ("spec", "priorityClassName", "PriorityClass"),
    ("spec", "storageClassName", "StorageClass"),
    ("scaleTargetRef", "name", ""),
    ("roleRef", "name", ""),
];

#[derive(Clone, Copy)]
pub(super) struct Rename<'a> {
    substring: &'a str,
    appends: bool,
}

impl<'a> Rename<'a> {
    /// Nothing if the config is not valid, or names further fields.
    pub(super) fn read(config: Config<'a>) -> Option<Self> {
        let (substring, mode) = match config {
            Config::Data(data, _) => {
                let [(mode, substring)] = data.entries() else { return None };
                (substring.as_str()?, mode.as_str())
            }
            Config::Object(root) => {
                check_kind(root, &["EnsureNameSubstring"], &["substring", "editMode"]).ok()?;
                (root.text("substring")?, root.text("editMode").unwrap_or("prepend"))
            }
        };
        let is_valid = !substring.is_empty() && matches!(mode, "prepend" | "append");
        is_valid.then_some(Self { substring, appends: mode == "append" })
    }

    /// It leaves a name that has the substring.
    pub(super) fn changes(self, name: &str) -> bool {
        !name.contains(self.substring)
    }
}

/// The entries before this function, in their order.
#[derive(Default)]
pub(super) struct Renames<'a>(pub Vec<Rename<'a>>);

impl Renames<'_> {
    pub(super) fn apply(&self, name: &str) -> SmolStr {
        self.0.iter().fold(name.into(), |name, rename| match rename {
            _ if !rename.changes(&name) => name,
            Rename { substring, appends: true } => format_smolstr!("{name}{substring}"),
            Rename { substring, appends: false } => format_smolstr!("{substring}{name}"),
        })
    }

    /// The name without the substrings that `given`, the name it started from, lacks.
    fn undo<'n>(&self, name: &'n str, given: &str) -> &'n str {
        self.0.iter().rev().filter(|rename| rename.changes(given)).fold(name, |name, Rename { substring, appends }| {
            if *appends { name.strip_suffix(substring) } else { name.strip_prefix(substring) }.unwrap_or(name)
        })
    }

    /// Points the references of a new object at the user's renamed objects. kustomize can't see them in a Workload.
    pub(super) fn update_references(&self, object: &mut Node, package: &Package<'_>) {
        each_reference(object, "", &mut |kind, name| {
            let renamed = self.apply(name);
            let is_users = |name| package.named(kind, name).any(|item| item.ownership().is_none());
            (is_users(&renamed) && !is_users(name)).then_some(renamed)
        });
    }

    /// A stored object as it was before these entries ran. `was_renamed` is asked of the user's own objects.
    pub(super) fn take_back(
        &self,
        stored: Resource<'_>,
        package: &Package<'_>,
        was_renamed: &dyn Fn(&str) -> bool,
    ) -> Option<Node> {
        let old_name = |item: &Item| {
            let name = &item.subject.name;
            match item.ownership() {
                Some(ownership) => Some(SmolStr::from(self.undo(name, ownership.generated_name.as_ref()?))),
                None => was_renamed(name).then(|| self.undo(name, "").into()),
            }
        };
        let mut root = stored.tree.root.clone();
        each_reference(&mut root, "", &mut |kind, name| package.named(kind, name).find_map(old_name));
        root.at_mut(&["metadata", "name"])?.value = Value::Text(old_name(stored.item)?);
        Some(root)
    }
}

/// Replaces each name for which `replacement` gives another. It gets the kind and the name.
fn each_reference(node: &mut Node, above: &str, replacement: &mut dyn FnMut(&str, &str) -> Option<SmolStr>) {
    let own_kind = SmolStr::from(node.text("kind").unwrap_or_default());
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| each_reference(item, above, replacement)),
        Value::Map(entries) => {
            for (key, value) in entries {
                let reference = REFERENCES.iter().find(|(outer, inner, _)| *outer == above && inner == key);
                let kind = reference.map(|(.., kind)| if own_kind.is_empty() { kind } else { own_kind.as_str() });
                match kind.zip(value.as_str()).and_then(|(kind, name)| replacement(kind, name)) {
                    Some(name) => value.value = Value::Text(name),
                    None => each_reference(value, key, replacement),
                }
            }
        }
        _ => {}
    }
}
