//! `serviceAccount`.

use smol_str::format_smolstr;

use super::choice::{Choice, Rights};
use super::metadata::{Shared, annotations_of, common_labels, name_of};
use super::nodes::{Comparer, NEW, fields, has_only, joined, list, map};
use crate::expand::shortened_rule;
use crate::yaml::{Node, Value};

/// `used` is the name in the pod, and `workload` the Workload's.
pub(super) fn draft(choice: &Choice<'_>, used: Option<Node>, workload: &Node, shared: &Shared<'_>) -> Option<Node> {
    let Some(account) = choice.account else { return used };
    let (object, compare) = (&account.object, shared.compare);
    let secrets = object
        .list("imagePullSecrets")
        .iter()
        .map(|secret| secret.get("name").filter(|_| has_only(secret, &["name"])).unwrap_or(secret).clone());
    let mut of_rights = choice.rights().map(|member| annotations_of(&member.object));
    let first = of_rights.next().flatten().map(|annotations| annotations.entries().to_vec()).unwrap_or_default();
    let role_annotations = of_rights.fold(first, |common, annotations| compare.shared(&common, annotations.as_ref()));
    let own = fields([
        ("name", compare.unless(name_of(object), workload)),
        ("labels", shared.further(&common_labels(std::iter::once(account).chain(choice.rights()), compare))),
        ("annotations", annotations_of(object)),
        ("automountToken", object.get("automountServiceAccountToken").cloned()),
        ("imagePullSecrets", list(NEW, secrets.collect())),
        ("roleAnnotations", map(NEW, role_annotations)),
    ]);
    let in_namespace = rights(&choice.in_namespace, ["roleName", "bindingName", "rules", "bindings"], workload, shared);
    let keys = ["clusterRoleName", "clusterBindingName", "clusterRules", "clusterBindings"];
    let in_cluster = rights(&choice.in_cluster, keys, workload, shared);
    Some(joined(own, joined(in_namespace, in_cluster)).unwrap_or(Node::map(NEW, [])))
}

/// The Workload's own `automountToken`, taken from the pod. It is the default for a generated account too, so it can't
/// be used where that account says nothing.
pub(super) fn take_token(pod: &mut Node, account: Option<&mut Node>, compare: Comparer<'_>) -> Option<Node> {
    const FIELD: &str = "automountServiceAccountToken";
    let of_pod = pod.get(FIELD)?;
    if let Some(generated) = account.filter(|account| account.scalar().is_none())
        && compare.agree(Some(generated.get("automountToken")?), Some(of_pod))
    {
        generated.remove("automountToken");
    }
    pod.remove(FIELD)
}

fn rights(rights: &Rights<'_>, keys: [&'static str; 4], workload: &Node, shared: &Shared<'_>) -> Option<Node> {
    let [role_name, binding_name, rules, bindings] = keys;
    let own = rights.own.and_then(|(role, binding)| {
        let name = name_of(&role.object)?;
        fields([
            (role_name, shared.compare.unless(Some(name), workload)),
            (binding_name, shared.compare.unless(name_of(&binding.object), name)),
            (rules, role.object.get("rules").map(|rules| shortest_rules(rules, shared.compare))),
        ])
    });
    let others = rights.bindings.iter().filter_map(|binding| {
        let role = binding.object.get("roleRef")?;
        let name = role.get("name")?;
        // A RoleBinding may grant a ClusterRole's rules within its namespace.
        let reference = if binding.item.subject.kind.strip_suffix("Binding") == role.text("kind") {
            name.clone()
        } else {
            Node::string(role.place, format_smolstr!("{}/{}", role.text("kind")?, name.as_str()?))
        };
        Some((binding.object.name().into(), reference))
    });
    joined(own, fields([(bindings, map(NEW, others.collect()))]))
}

/// A rule stays in Kubernetes' form if a comment or a setter needs one of its lines.
fn shortest_rules(rules: &Node, compare: Comparer<'_>) -> Node {
    let is_free = |rule: &Node| !rule.children().any(|field| field.any(&mut |node| compare.has_comment(node)));
    let shortest = |rule| shortened_rule(rule).filter(|_| is_free(rule) && compare.setter(rules).is_none());
    Node::new(rules.place, Value::List(rules.items().iter().map(|it| shortest(it).unwrap_or(it.clone())).collect()))
}
