//! Updates of what holds data: claims, volumes, ConfigMaps, Secrets and CRDs.

use foldhash::HashSet;

use super::check::{Check, Outcome};
use super::fixed::{NEW_CLAIM, RENAME};
use crate::kube::quantity;
use crate::yaml::{Node, Value};

pub(super) fn check_claim(check: &mut Check<'_>) {
    const SIZE: &[&str] = &["spec", "resources", "requests", "storage"];
    const VOLUME: &[&str] = &["spec", "volumeName"];
    // The volume that was left out may be the one that it is bound to.
    if check.old.at(VOLUME).is_some_and(|name| name.as_str() != Some("")) {
        check.refuse_change(VOLUME, NEW_CLAIM);
    }
    if let [Some(old), Some(new)] = check.texts(SIZE)
        && let (Ok(old_size), Ok(new_size)) = (quantity::parse(old), quantity::parse(new))
        && new_size < old_size
    {
        let what_happens = format!("the server refuses to shrink it from {old} to {new}");
        check.add(Outcome::Refused, check.place(SIZE), what_happens, NEW_CLAIM);
    }
}

pub(super) fn check_volume(check: &mut Check<'_>) {
    const CURE: &str = "add a volume and a claim under other names";
    /// Any other field is the volume's source.
    const SETTINGS: [&str; 9] = [
        "accessModes",
        "capacity",
        "claimRef",
        "mountOptions",
        "nodeAffinity",
        "persistentVolumeReclaimPolicy",
        "storageClassName",
        "volumeAttributesClassName",
        "volumeMode",
    ];
    let source_alone = |spec: &mut Node| SETTINGS.into_iter().for_each(|field| drop(spec.remove(field)));
    if check.differ_without(&["spec"], source_alone) {
        check.add(Outcome::Refused, check.place(&["spec"]), "the server refuses a change of the volume's source", CURE);
    }
    check.refuse_change(&["spec", "volumeMode"], CURE);
    if check.old.at(&["spec", "nodeAffinity"]).is_some() {
        check.refuse_change(&["spec", "nodeAffinity"], CURE);
    }
}

/// Of a ConfigMap or a Secret.
pub(super) fn check_data(check: &mut Check<'_>) {
    // `stringData` is never stored, so an apply finds nothing of it to remove.
    let keys = |map: Option<&'_ Node>| {
        map.into_iter().flat_map(Node::entries).map(|(key, _)| key.clone()).collect::<HashSet<_>>()
    };
    let left_behind = &keys(check.update.old.written.get("stringData")) - &keys(check.new.get("data"));
    if !left_behind.is_empty() {
        let what_happens = "a key that is taken out of `stringData` stays in the live Secret";
        let cure = "remove it with `kubectl patch`, or give the Secret another name";
        check.add(Outcome::Ignored, check.place(&["stringData"]), what_happens, cure);
    }
    let only_data = |object: &mut Node| {
        if let Some(Node { value: Value::Map(data), .. }) = object.get_mut("data") {
            data.retain(|(key, _)| !left_behind.contains(key));
        }
        if let Value::Map(fields) = &mut object.value {
            fields.retain(|(key, value)| {
                key == "immutable" || (matches!(key.as_str(), "data" | "binaryData") && !value.entries().is_empty())
            });
        }
    };
    if check.old.flag("immutable") == Some(true) && check.differ_without(&[], only_data) {
        let place = ["data", "binaryData", "immutable"].into_iter().find_map(|field| check.changed(&[field]));
        check.add(
            Outcome::Refused,
            place.unwrap_or_default(),
            "the server refuses to change it, since it is `immutable`",
            RENAME,
        );
    }
}

/// A server remembers each version that it has stored objects in.
pub(super) fn check_definition(check: &mut Check<'_>) {
    let [old, new] =
        [check.old, check.new].map(|object| object.get("spec").map_or(&[][..], |spec| spec.list("versions")));
    let stored = old.iter().find(|version| version.flag("storage") == Some(true));
    if stored.is_some_and(|stored| !new.iter().any(|version| version.text("name") == stored.text("name"))) {
        check.add(
            Outcome::Refused,
            check.place(&["spec", "versions"]),
            "the server refuses to drop the version that it stores objects in",
            "keep it with `served: false` until the objects are migrated and `status.storedVersions` no longer has it",
        );
    }
}
