//! Converts a package: each Workload gets a file, and the originals become its generated objects where they lie.

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use super::comments::{self, Notes};
use super::convert::Imported;
use super::original::{Original, Originals};
use super::writer::write;
use crate::finding::{Finding, Rule, rules};
use crate::package::{
    Built, FUNCTION_NAME, Item, ItemId, Object, Package, annotation, directory, function_name, mutators,
};
use crate::plan;
use crate::yaml::{EntryStyle, Error, ListEdit, Node};

rules! {
    IMPORTED = "imported", Info,
        when "`mode: import` made a Workload for a controller",
        cure "edit the Workload from now on",
        example "mode: import",
        source "import.md#a-package-in-place";
    PIPELINE_ENTRY_NEEDED = "pipeline-entry-needed", Warning,
        when "`mode: import` made Workloads in a package whose pipeline does not expand them",
        cure "add this function to the Kptfile's mutators",
        example "pipeline: {mutators: []}",
        source "import.md#a-package-in-place";
}

pub(super) fn edit(
    package: &Package<'_>,
    originals: &Originals<'_>,
    workloads: Vec<Imported<'_>>,
    style: EntryStyle,
    findings: &mut Vec<Finding>,
) -> Result<ListEdit, Error> {
    check_setup(package, &workloads, findings);
    let ids: HashMap<usize, ItemId> = package.items.iter().map(|item| item.span.start()).zip(0..).collect();
    let id_of = |original: &Original<'_>| ids.get(&original.item.span.start()).copied();
    let mut files: HashSet<String> = package.items.iter().map(|item| package.layout.file_of(item)).collect();
    let mut edit = ListEdit::default();
    for Imported { workload, comments, covered, objects, .. } in workloads {
        let Some(controller) = covered.first() else { continue };
        let mut workload = Object::from(workload);
        let path = place(&mut workload, controller.item, package, &mut files);
        let message = format!("the Workload `{}`{path} now generates this and what belongs to it", workload.name());
        findings.push(controller.item.finding(Rule::IMPORTED, &message));

        let mut objects: HashMap<_, _> = objects.into_iter().map(|built| (built.object.identity(), built)).collect();
        for original in &covered {
            if let Some((id, built)) = id_of(original).zip(objects.remove(&original.object.identity())) {
                let object = generated(built, original, &workload);
                edit.replaced.insert(id, vec![style.write_object(&object, annotation::QUOTED_BY_KPT)?]);
            }
        }
        edit.appended.push(entry(&workload, comments, style)?);
    }
    for original in originals.all.iter().filter(|original| original.live.is_some() && !original.is_owned) {
        if let Some(id) = id_of(original).filter(|id| !edit.replaced.contains_key(id)) {
            let comments = comments::place(&original.object, originals.notes_of(original));
            edit.replaced.insert(id, vec![entry(&original.object, comments, style)?]);
        }
    }
    Ok(edit)
}

/// Gives the Workload a new file beside its controller's. Returns the words that name it.
fn place(workload: &mut Object<'_>, controller: &Item, package: &Package<'_>, files: &mut HashSet<String>) -> String {
    if controller.subject.path.is_empty() {
        return String::new();
    }
    let folder = directory(&controller.subject.path);
    let separator = if folder.is_empty() { "" } else { "/" };
    let stem = format!("{folder}{separator}{}", workload.name());
    let in_namespace = format!("{stem}-{}", workload.namespace());
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    let stems = [Some(stem.clone()), (!workload.namespace().is_empty()).then_some(in_namespace)]
        .into_iter()
        .flatten()
        .chain(numbered);
    let mut paths = stems.map(|stem| format_smolstr!("{stem}-workload.yaml"));
    let path = paths.find(|path| files.insert(package.layout.file_beside(controller, path))).unwrap_or_default();
    let index = 0.to_smolstr();
    let place = [
        (annotation::LEGACY_PATH, &path),
        (annotation::LEGACY_INDEX, &index),
        (annotation::PATH, &path),
        (annotation::INDEX, &index),
        (annotation::PACKAGE_PATH, &controller.package_path),
    ];
    for (key, value) in place.into_iter().filter(|(_, value)| !value.is_empty()) {
        workload.annotate(key, value.clone());
    }
    if controller.subject.file().is_some() { format!(" in `{path}`") } else { String::new() }
}

/// The object as a render writes it over a predecessor, so that the next render has nothing to change.
fn generated(built: Built, original: &Original<'_>, workload: &Object<'_>) -> Object<'static> {
    let Built { mut object, given_name, .. } = built;
    let owner: SmolStr = match workload.namespace() {
        "" => workload.name().into(),
        namespace => format_smolstr!("{namespace}/{}", workload.name()),
    };
    object.annotate(annotation::OWNER, owner);
    object.annotate(annotation::GENERATED_NAME, given_name);
    object.annotate(annotation::SEAL, plan::seal_of(&object));
    for (key, value) in original.object.at(&["metadata", "annotations"]).map_or(&[][..], Node::entries) {
        // By its id kpt would put the original's comments back, which have moved to the Workload.
        if annotation::is_placement(key) && !annotation::is_id(key) {
            object.annotate_all([(key.clone(), value.as_str().unwrap_or_default().into())]);
        }
    }
    object
}

fn entry(root: &Node, comments: Notes, style: EntryStyle) -> Result<String, Error> {
    let EntryStyle::Block { column, newline } = style else { return style.write(root) };
    let indent = " ".repeat(column);
    let mut entry = String::new();
    for (index, line) in write(root, comments)?.split_terminator('\n').enumerate() {
        if !line.is_empty() {
            entry.extend([indent.as_str(), if index == 0 { "- " } else { "  " }, line]);
        }
        entry.push_str(newline);
    }
    Ok(entry)
}

fn check_setup(package: &Package<'_>, workloads: &[Imported<'_>], findings: &mut Vec<Finding>) {
    let Some(first) = workloads.first().and_then(|imported| imported.covered.first()) else { return };
    if package.items.iter().any(|item| item.marks.selected) {
        let message = "a selector may hide objects that use or belong to this one; import the whole package";
        findings.push(first.item.finding(Rule::SELECTOR_ACTIVE, message));
    }
    let kptfiles = package.items.iter().filter_map(Item::kptfile);
    let root = kptfiles.min_by_key(|kptfile| package.layout.package_of(kptfile.item).len());
    let entries = root.map_or(&[][..], |kptfile| mutators(kptfile.tree));
    if !entries.iter().filter_map(function_name).any(|(name, _)| name == FUNCTION_NAME) {
        let message = format!(
            "nothing expands the new Workloads yet; add `- exec: {FUNCTION_NAME}`, or this function's `image`, at the end of the Kptfile's `pipeline.mutators`"
        );
        findings.push(root.map_or(first.item, |kptfile| kptfile.item).finding(Rule::PIPELINE_ENTRY_NEEDED, &message));
    }
}
