//! Reads an item's identity and annotations. Leniently: a foreign item may have any shape.

use smol_str::SmolStr;

use super::item::{Item, LayerKind, Ownership};
use super::{API_VERSION, annotation};
use crate::yaml::{Error, Expander, Reached, Span, scalar};

pub(super) struct Header {
    pub item: Item,
    pub ownership: Option<Ownership>,
    pub class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Foreign,
    Workload,
    Layer(LayerKind),
    Settings,
    /// One of this function's kinds with a typo in `field`, which is at `span` and should say `meant`.
    Misspelt {
        field: &'static str,
        meant: &'static str,
        span: Span,
    },
    ConfigMap,
    Kptfile,
    FunctionConfig,
    List,
}

pub(super) fn read<'a>(root: Reached<'a>, expander: &mut Expander<'a, '_>) -> Result<Header, Error> {
    let mut item = Item { span: root.span(), name_span: root.span(), ..Item::default() };
    let mut ownership = None;
    let (mut api_version, mut kind, mut metadata) = (None, None, None);
    for entry in expander.entries_by_precedence(root)? {
        let slot = match entry.key.text() {
            Some(key) if key.eq_ignore_ascii_case("apiVersion") => &mut api_version,
            Some(key) if key.eq_ignore_ascii_case("kind") => &mut kind,
            Some(key) if key == "metadata" => &mut metadata,
            _ => continue,
        };
        slot.get_or_insert((entry.key, expander.follow(entry.value)?));
    }
    let text = |field: Field<'_>| field.and_then(|(_, value)| value.text().cloned()).unwrap_or_default();
    (item.subject.api_version, item.subject.kind) = (text(api_version), text(kind));

    let metadata = metadata.map(|(_, metadata)| expander.entries_by_precedence(metadata)).transpose()?;
    let field = |name: &str| metadata.iter().flatten().find(|entry| entry.key.text().is_some_and(|key| key == name));
    if let Some(name) = field("name") {
        item.name_span = name.value.span();
        item.subject.name = text_of(name.value, expander)?;
    }
    if let Some(namespace) = field("namespace") {
        item.subject.namespace = text_of(namespace.value, expander)?;
    }
    if let Some(annotations) = field("annotations") {
        ownership = read_annotations(annotations.value, expander, &mut item)?;
    }

    let class = match our_kind(&item.subject.api_version, &item.subject.kind) {
        Some((name, class)) => typo(api_version, kind, name, root.span()).unwrap_or(class),
        None => class_of(&item.subject.api_version, &item.subject.kind),
    };
    Ok(Header { item, ownership, class })
}

fn text_of<'a>(value: Reached<'a>, expander: &mut Expander<'a, '_>) -> Result<SmolStr, Error> {
    Ok(expander.follow(value)?.text().cloned().unwrap_or_default())
}

fn read_annotations<'a>(
    map: Reached<'a>,
    expander: &mut Expander<'a, '_>,
    item: &mut Item,
) -> Result<Option<Ownership>, Error> {
    let entries = expander.entries_by_precedence(map)?;
    let is_owned = entries.iter().any(|entry| entry.key.text().is_some_and(|key| key == annotation::OWNER));
    let mut ownership = Ownership::default();
    let (mut path, mut index) = (None, None);
    // In reverse, so that of two entries with one key the first has the last word.
    for entry in entries.iter().rev() {
        // Any other value is not followed, so an alias there costs nothing.
        let Some(key) = entry.key.text().filter(|key| annotation::is_read(key)) else { continue };
        let value = text_of(entry.value, expander)?;
        if is_owned && annotation::is_placement(key) {
            ownership.placement.push((key.clone(), value.clone()));
        }
        match key.as_str() {
            annotation::PATH => path = Some(value),
            annotation::INDEX => index = value.parse().ok(),
            annotation::LEGACY_PATH => item.subject.path = value,
            annotation::LEGACY_INDEX => item.subject.index = value.parse().ok(),
            annotation::PACKAGE_PATH => (item.package_path, item.marks.from_kpt) = (value, true),
            annotation::SEQUENCE_INDENT => item.marks.from_kpt = true,
            annotation::LOCAL_CONFIG => item.marks.local_config = scalar::boolean(&value) == Some(true),
            annotation::FUNCTION => item.marks.function = true,
            annotation::ALLOW => item.marks.allows_rules = true,
            annotation::KUSTOMIZE_ID => item.marks.from_kustomize = true,
            annotation::OWNER => ownership.owner = value,
            annotation::GENERATED_NAME => ownership.generated_name = Some(value),
            annotation::EXTERNAL_OWNER => ownership.external = scalar::boolean(&value) == Some(true),
            key if annotation::SELECTED.contains(&key) => item.marks.selected = true,
            _ => {}
        }
    }
    ownership.placement.reverse();
    if let Some(path) = path {
        item.subject.path = path;
    }
    item.subject.index = index.or(item.subject.index);
    Ok(Some(ownership).filter(|ownership| !ownership.owner.is_empty()))
}

fn our_kind(api_version: &str, kind: &str) -> Option<(&'static str, Class)> {
    const KINDS: [(&str, Class); 4] = [
        ("Workload", Class::Workload),
        ("WorkloadDefaults", Class::Layer(LayerKind::Defaults)),
        ("WorkloadOverlay", Class::Layer(LayerKind::Overlay)),
        ("WorkloadSettings", Class::Settings),
    ];
    let group = group_in(api_version);
    KINDS.into_iter().find(|(name, _)| resembles(group, group != api_version, kind, name))
}

fn group_in(api_version: &str) -> &str {
    api_version.split_once('/').map_or(api_version, |(group, _)| group)
}

fn class_of(api_version: &str, kind: &str) -> Class {
    match (group_in(api_version), kind) {
        ("v1", "ConfigMap") => Class::ConfigMap,
        ("kpt.dev", "Kptfile") => Class::Kptfile,
        ("config.porch.kpt.dev", "FunctionConfig") => Class::FunctionConfig,
        _ if kind.ends_with("List") && kind != "ResourceList" => Class::List,
        _ => Class::Foreign,
    }
}

/// Whether the type is one of ours, or has a typo in either part. That must not hide a Workload, whose
/// objects would be pruned. Other projects have a `Workload` too, and other functions share the group.
fn resembles(group: &str, has_group: bool, kind: &str, ours: &str) -> bool {
    const GROUP: &str = "fn.kpt.dev";
    if is_within(0, group, GROUP) {
        return is_within(1, kind, ours);
    }
    // A layer with any other group would be ignored, and nothing else would show it.
    let is_ours_alone = matches!(ours, "WorkloadDefaults" | "WorkloadOverlay");
    is_within(0, kind, ours)
        && (is_ours_alone || !has_group || matches!(group.trim(), "" | "kpt.dev") || is_within(2, group, GROUP))
}

/// Whether that many edits make the text the ASCII `name`, letter case, outer spaces and full-width letters aside.
fn is_within(edits: usize, text: &str, name: &str) -> bool {
    let letters = text.trim().chars().map(|c| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c).to_ascii_lowercase(),
        _ => c.to_ascii_lowercase(),
    });
    if letters.clone().eq(name.chars().map(|c| c.to_ascii_lowercase())) {
        return true;
    }
    edits > 0
        && letters.clone().count().abs_diff(name.len()) <= edits
        && strsim::osa_distance(&letters.collect::<String>(), &name.to_ascii_lowercase()) <= edits
}

type Field<'a> = Option<(Reached<'a>, Reached<'a>)>;

fn typo(api_version: Field<'_>, kind: Field<'_>, ours: &'static str, item: Span) -> Option<Class> {
    [("kind", kind, ours), ("apiVersion", api_version, API_VERSION)].into_iter().find_map(|(field, written, meant)| {
        let span = match written {
            None => item,
            Some((key, _)) if key.text().is_none_or(|key| key != field) => key.span(),
            Some((_, value)) if value.text().is_some_and(|text| text == meant) => return None,
            Some((_, value)) => value.span(),
        };
        Some(Class::Misspelt { field, meant, span })
    })
}
