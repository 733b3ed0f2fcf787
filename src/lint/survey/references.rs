//! The objects that a pod names.

use super::member::{ACCOUNT, CLAIM, CONFIG_MAP, SECRET, flag};
use super::pod::Pod;
use super::volumes::file_sources;
use crate::yaml::Node;

pub(crate) struct Reference<'a> {
    pub kind: &'static str,
    pub name: &'a str,
    /// Where the name is written.
    pub node: &'a Node,
    /// The maps whose `key` the object must have.
    pub keyed: &'a [Node],
    pub is_optional: bool,
    /// Whether it is one of `env` or `envFrom`.
    pub is_for_variables: bool,
}

impl<'a> Reference<'a> {
    pub(crate) fn new(kind: &'static str, node: &'a Node) -> Option<Self> {
        Some(Self { kind, name: node.as_str()?, node, keyed: &[], is_optional: false, is_for_variables: false })
    }

    fn from_body(kind: &'static str, body: &'a Node) -> Option<Self> {
        let is_optional = flag(body.get("optional")) == Some(true);
        Some(Self { keyed: std::slice::from_ref(body), is_optional, ..Self::new(kind, body.get("name")?)? })
    }
}

pub(crate) fn of<'a>(pod: &Pod<'a>) -> impl Iterator<Item = Reference<'a>> {
    let pull_secrets = pod.spec.list("imagePullSecrets").iter().filter_map(|body| Reference::from_body(SECRET, body));
    let account = pod.account_node().and_then(|node| Reference::new(ACCOUNT, node));
    let env = pod.containers.iter().flat_map(|container| of_env(container));
    let claims = pod.claims().filter_map(|(_, node)| Reference::new(CLAIM, node));
    env.chain(pod.volumes.iter().flat_map(|volume| of_volume(volume))).chain(claims).chain(pull_secrets).chain(account)
}

fn of_env(container: &Node) -> impl Iterator<Item = Reference<'_>> {
    let single = container.list("env").iter().filter_map(|entry| entry.get("valueFrom"));
    single.chain(container.list("envFrom")).flat_map(of_variables)
}

/// Those of a `valueFrom`, or of an entry of `envFrom`.
pub(crate) fn of_variables(source: &Node) -> impl Iterator<Item = Reference<'_>> {
    source.entries().iter().filter_map(|(field, body)| {
        let kind = match field.as_str() {
            "configMapKeyRef" | "configMapRef" => CONFIG_MAP,
            "secretKeyRef" | "secretRef" => SECRET,
            _ => return None,
        };
        Some(Reference { is_for_variables: true, ..Reference::from_body(kind, body)? })
    })
}

fn of_volume(volume: &Node) -> impl Iterator<Item = Reference<'_>> {
    let files = file_sources(volume).filter_map(|source| {
        let (kind, node) = source.object()?;
        Some(Reference { keyed: source.items(), is_optional: source.is_optional(), ..Reference::new(kind, node)? })
    });
    // The credentials of a storage driver.
    let credentials = volume.entries().iter().filter_map(|(field, source)| {
        let reference = source.get("secretRef").or_else(|| source.get("nodePublishSecretRef"));
        let name = if field == "azureFile" { source.get("secretName") } else { reference?.get("name") };
        Reference::new(SECRET, name?)
    });
    files.chain(credentials)
}
