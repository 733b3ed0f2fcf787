//! Lays the imported environments out as files for kustomize.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::{base, namespaces};
use crate::import::comments::{self, Notes};
use crate::import::convert::Imported;
use crate::import::defaults::{self, Member};
use crate::import::env_form;
use crate::import::original::{Original, Originals};
use crate::import::writer::{count_lines, write};
use crate::kube::compare::Normal;
use crate::package::{API_VERSION, FUNCTION_NAME, Host, Object};
use crate::yaml::{EntryStyle, Error, Node, Place, Value};

pub(crate) struct File {
    pub path: String,
    pub text: String,
    /// In block style, without comments.
    pub(super) lines: usize,
}

pub(super) struct Converted<'a> {
    pub name: &'a str,
    pub originals: &'a Originals<'a>,
    pub workloads: Vec<Imported<'a>>,
}

/// How much of the sharing a Workload takes part in. Each failed proof takes one step.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Caution {
    #[default]
    None,
    WithoutDefaults,
    OutsideTheBase,
    Plain,
}

#[derive(Default)]
pub(super) struct Choices {
    /// By a Workload's name.
    pub caution: HashMap<SmolStr, Caution>,
    pub keeps_namespaces: bool,
}

impl Choices {
    pub(super) fn of(&self, workload: &Node) -> Caution {
        self.caution.get(Object::from(workload).name()).copied().unwrap_or_default()
    }
}

type Document = (Node, Notes);

/// The base, or one environment.
#[derive(Default)]
struct Folder {
    workloads: Vec<Document>,
    objects: Vec<Document>,
    /// The overlay's, by the Workload's name.
    entries: Vec<(SmolStr, Node)>,
    notes: Notes,
    namespace: Option<SmolStr>,
    /// Whether the kustomization sets that, and not only the overlay.
    moves_all: bool,
}

pub(super) fn lay_out(environments: &[Converted<'_>], choices: &Choices) -> Result<Vec<File>, Error> {
    let mut folders: Vec<_> =
        environments.iter().zip(1..).map(|(environment, number)| gather(environment, number, choices)).collect();
    if !choices.keeps_namespaces {
        take_namespaces(environments, &mut folders);
    }
    let mut base = Folder::default();
    share_workloads(&mut folders, &mut base, choices);
    share_objects(&mut folders, &mut base);

    let mut files = Vec::new();
    let listed = write_resources("base", base, None, choices, &mut files)?;
    let has_base = !listed.is_empty();
    files.extend(has_base.then(|| kustomization("base", listed, None)));
    for (environment, mut folder) in environments.iter().zip(folders) {
        let overlay = overlay(environment, &mut folder, choices);
        let namespace = folder.namespace.clone().filter(|_| folder.moves_all);
        let own = write_resources(environment.name, folder, Some(overlay), choices, &mut files)?;
        files.push(kustomization(
            environment.name,
            has_base.then(|| "../base".to_owned()).into_iter().chain(own).collect(),
            Some(namespace),
        ));
    }
    Ok(files)
}

/// The places of each environment get its number, so that its comments are told from the others'.
fn gather(environment: &Converted<'_>, number: u32, choices: &Choices) -> Folder {
    let numbered = |mut node: Node, notes: Notes| {
        let renumber = |place: Place| if place == Place::ROOT { place } else { place.in_doc(number) };
        node.map_places(&renumber);
        (node, notes.into_iter().map(|(place, note)| (renumber(place), note)).collect())
    };
    let imported = environment.workloads.iter().filter(|it| choices.of(&it.workload) < Caution::Plain);
    let covered: HashSet<_> =
        imported.clone().flat_map(|it| &it.covered).map(|original| original.places.start).collect();
    let workloads = imported.map(|it| {
        let mut workload = it.workload.clone();
        // A cluster refuses a Workload that kustomize has not expanded, unless this hides it.
        workload.get_mut("metadata").and_then(|metadata| metadata.remove("annotations"));
        workload.get_mut("spec").into_iter().for_each(env_form::as_lists);
        numbered(workload, it.comments.clone())
    });
    let plain = applied(environment.originals).filter(|original| !covered.contains(&original.places.start));
    let objects = plain
        .map(|it| numbered(Node::clone(&it.object), comments::place(&it.object, environment.originals.notes_of(it))));
    Folder { workloads: workloads.collect(), objects: objects.collect(), ..Folder::default() }
}

pub(super) fn applied<'o, 'a>(originals: &'o Originals<'a>) -> impl Iterator<Item = &'o Original<'a>> + Clone {
    originals.all.iter().filter(|original| !original.is_left_out(Host::Render))
}

fn take_namespaces(environments: &[Converted<'_>], folders: &mut [Folder]) {
    let own =
        folders.iter().map(|folder| namespaces::only(folder.workloads.iter().map(|(node, _)| node)).map(SmolStr::from));
    let Some(own) = own.collect::<Option<Vec<_>>>().filter(|all| all.iter().any(|it| Some(it) != all.first())) else {
        return;
    };
    for ((environment, folder), namespace) in
        environments.iter().zip(folders).zip(own).filter(|(_, namespace)| !namespace.is_empty())
    {
        folder
            .workloads
            .iter_mut()
            .for_each(|(node, _)| drop(node.get_mut("metadata").and_then(|it| it.remove("namespace"))));
        // What the Workloads give counts too, since a plain binding may name their accounts.
        let generated = environment
            .workloads
            .iter()
            .flat_map(|it| &it.objects)
            .map(|built| &*built.object)
            .filter(|it| it.get("subjects").is_none());
        let all: Vec<_> = folder.objects.iter().map(|(node, _)| node).chain(generated).collect();
        if let Some(stripped) = namespaces::without(&all, &namespace) {
            folder.objects.iter_mut().zip(stripped).for_each(|((node, _), stripped)| *node = stripped);
            folder.moves_all = true;
        }
        folder.namespace = Some(namespace);
    }
}

fn share_workloads(folders: &mut [Folder], base: &mut Folder, choices: &Choices) {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (number, folder) in folders.iter_mut().enumerate() {
        for (node, notes) in folder.workloads.drain(..) {
            groups.entry(SmolStr::from(Object::from(&node).name())).or_default().push((number, node, notes));
        }
    }
    for (name, members) in groups {
        let Some((_, first, _)) = members.first() else { continue };
        let is_alike =
            |node: &Node| node.get("metadata").zip(first.get("metadata")).is_some_and(|(one, other)| one.means(other));
        let is_once_in_each = members.is_sorted_by(|one, next| one.0 < next.0);
        if 2 * members.len() <= folders.len()
            || !is_once_in_each
            || !members.iter().all(|it| is_alike(&it.1))
            || choices.of(first) >= Caution::OutsideTheBase
        {
            members.into_iter().for_each(|(number, node, notes)| {
                folders.get_mut(number).into_iter().for_each(|it| it.workloads.push((node.clone(), notes.clone())))
            });
            continue;
        }
        let (spec, entries) =
            base::split(members.iter().filter_map(|(_, node, _)| node.get("spec").cloned()).collect());
        let mut workload = first.clone();
        workload.set("spec", spec);
        base.workloads.push((workload, members.iter().rev().flat_map(|(.., notes)| notes.clone()).collect()));
        let mut members = members.into_iter().zip(entries).peekable();
        for (number, folder) in folders.iter_mut().enumerate() {
            let switched_off = || {
                (Notes::new(), Node::map(Place::ROOT, [("enabled", Some(Node::new(Place::ROOT, Value::Bool(false))))]))
            };
            let (notes, entry) = members
                .next_if(|(it, _)| it.0 == number)
                .map_or_else(switched_off, |((.., notes), entry)| (notes, entry));
            folder.notes.extend(notes.into_iter().filter(|(place, _)| *place != Place::ROOT));
            folder.entries.push((name.clone(), entry));
        }
    }
}

fn share_objects(folders: &mut [Folder], base: &mut Folder) {
    let mut versions = HashMap::<_, (Normal, usize)>::default();
    let normal = |node: &Node| Normal::of(node, |_| false);
    for (node, _) in folders.iter().flat_map(|folder| &folder.objects) {
        let own = normal(node);
        let (first, count) = versions.entry(Object::from(node).identity()).or_insert_with(|| (own.clone(), 0));
        *count += usize::from(*first == own);
    }
    let total = folders.len();
    for (number, folder) in folders.iter_mut().enumerate() {
        let alike = folder.objects.extract_if(.., |(node, _)| {
            versions.get(&Object::from(&*node).identity()).is_some_and(|(_, count)| *count == total)
        });
        base.objects.extend(alike.collect::<Vec<_>>().into_iter().filter(|_| number == 0));
    }
}

fn text(text: &str) -> Option<Node> {
    Some(Node::string(Place::ROOT, text))
}

fn overlay(environment: &Converted<'_>, folder: &mut Folder, choices: &Choices) -> Document {
    // `all` would reach the environment's own Workloads too.
    let may_share = folder.workloads.is_empty() && choices.caution.is_empty();
    let mut running: Vec<_> =
        folder.entries.iter_mut().map(|(_, entry)| entry).filter(|entry| entry.get("enabled").is_none()).collect();
    let mut all = may_share.then(|| base::take_common(&mut running)).flatten();
    let mut entries = std::mem::take(&mut folder.entries);
    entries.retain(|(_, entry)| !entry.entries().is_empty());
    entries.iter_mut().map(|(_, entry)| entry).chain(&mut all).for_each(env_form::as_maps_where_sorted);
    // The function runs before kustomize sets the namespace, and a ClusterRoleBinding must name it.
    let mut objects = environment.workloads.iter().flat_map(|it| &it.objects);
    let needs_namespace = !folder.moves_all || objects.any(|built| built.object.get("subjects").is_some());
    let workloads = (!entries.is_empty()).then(|| Node::new(Place::ROOT, Value::Map(entries)));
    let namespace = folder.namespace.as_deref().filter(|_| needs_namespace).and_then(text);
    let spec = Node::map(Place::ROOT, [("namespace", namespace), ("all", all), ("workloads", workloads)]);
    let metadata = Node::map(Place::ROOT, [("name", text(environment.name))]);
    let root = [
        ("apiVersion", text(API_VERSION)),
        ("kind", text("WorkloadOverlay")),
        ("metadata", Some(metadata)),
        ("spec", Some(spec)),
    ];
    (Node::map(Place::ROOT, root), std::mem::take(&mut folder.notes))
}

/// Returns the names of the files.
fn write_resources(
    folder: &str,
    mut own: Folder,
    overlay: Option<Document>,
    choices: &Choices,
    files: &mut Vec<File>,
) -> Result<Vec<String>, Error> {
    let mut counts = HashMap::<_, usize>::default();
    own.workloads.iter().for_each(|(node, _)| *counts.entry(Object::from(node).name().to_owned()).or_default() += 1);
    let may_share =
        |node: &Node| choices.of(node) == Caution::None && counts.get(Object::from(node).name()) == Some(&1);
    let members = own
        .workloads
        .iter_mut()
        .filter(|(node, _)| may_share(node))
        .map(|(workload, notes)| Member { workload, notes });
    let mut shared = defaults::extract(&mut members.collect::<Vec<_>>());
    if overlay.is_some() {
        let names = shared.iter_mut().filter_map(|document| document.at_mut(&["metadata", "name"]));
        names.for_each(|name| {
            *name = Node::string(Place::ROOT, format!("{folder}-{}", name.as_str().unwrap_or_default()))
        });
    }
    own.workloads.iter_mut().filter_map(|(node, _)| node.get_mut("spec")).for_each(env_form::as_maps_where_sorted);

    let mut groups = Vec::<(String, Vec<Document>)>::new();
    groups.extend(overlay.map(|overlay| ("overlay".to_owned(), vec![overlay])));
    groups.extend(
        (!shared.is_empty())
            .then(|| ("defaults".to_owned(), shared.into_iter().map(|it| (it, Notes::new())).collect())),
    );
    groups.extend(
        own.workloads.into_iter().map(|document| (Object::from(&document.0).name().to_owned(), vec![document])),
    );
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    own.objects
        .into_iter()
        .for_each(|it| by_kind.entry(it.0.text("kind").unwrap_or_default().to_ascii_lowercase()).or_default().push(it));
    groups.extend(by_kind);

    let (mut taken, mut names) = (HashSet::from_iter(["kustomization.yaml".to_owned()]), Vec::new());
    for (stem, documents) in groups {
        let stem: String =
            stem.chars().take(200).map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).collect();
        let mut candidates =
            (1..).map(|number| if number == 1 { format!("{stem}.yaml") } else { format!("{stem}-{number}.yaml") });
        let name = candidates.find(|name| taken.insert(name.clone())).unwrap_or_default();
        files.push(file(format!("{folder}/{name}"), documents)?);
        names.push(name);
    }
    Ok(names)
}

fn file(path: String, documents: Vec<Document>) -> Result<File, Error> {
    let lines = documents.iter().map(|(node, _)| count_lines(node)).sum();
    let texts = documents.into_iter().map(|(node, notes)| write(&node, notes)).collect::<Result<Vec<_>, _>>()?;
    Ok(File { path, text: texts.join("---\n"), lines })
}

/// `environment` holds the namespace of one, and is absent for the base.
fn kustomization(folder: &str, resources: Vec<String>, environment: Option<Option<SmolStr>>) -> File {
    let namespace = environment
        .iter()
        .flatten()
        .map(|name| format!("namespace: {}\n", EntryStyle::Flow.write(name).unwrap_or_default()));
    let listed = resources.iter().map(|name| format!("  - {name}\n"));
    let component = environment.is_some().then(|| format!("components:\n  - ../{FUNCTION_NAME}\n"));
    let text: String = namespace.chain(["resources:\n".to_owned()]).chain(listed).chain(component).collect();
    File { path: format!("{folder}/kustomization.yaml"), lines: text.lines().count(), text }
}

/// The Component that runs this function.
pub(super) fn component(kube_version: Option<String>) -> [File; 3] {
    let settings = include_str!("../../../fn-config/kustomize/component/settings.yaml");
    let settings = match (kube_version, settings.split_once("spec: {}")) {
        (Some(version), Some((head, _))) => format!("{head}spec:\n  kubeVersion: \"{version}\"\n"),
        _ => settings.to_owned(),
    };
    [
        ("kustomization.yaml", include_str!("../../../fn-config/kustomize/component/kustomization.yaml").to_owned()),
        ("field-specs.yaml", include_str!("../../../fn-config/kustomize/component/field-specs.yaml").to_owned()),
        ("settings.yaml", settings),
    ]
    .map(|(name, text)| File { path: format!("{FUNCTION_NAME}/{name}"), text, lines: 0 })
}
