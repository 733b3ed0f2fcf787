//! Reads the kustomizations among the inputs, and the files that they lead to.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use foldhash::HashMap;

use super::input::{Input, name_of};
use crate::kustomize::{FILE_NAMES, Kustomization, Target};
use crate::package::{Package, Reader};
use crate::run::input::Origin;
use crate::yaml::{self, limits::INPUT_BYTES};

pub(super) fn resolve(inputs: &mut Vec<Input>) -> Result<()> {
    add_those_beside_named_files(inputs);
    if !inputs.iter().any(is_kustomization) {
        return Ok(());
    }
    let real = |input: &Input| input.place.canonicalize().unwrap_or_else(|_| input.place.clone());
    let mut known: HashMap<_, _> = inputs.iter().map(real).zip(0..).collect();
    let mut bytes = inputs.iter().map(|input| input.bytes.len()).sum::<usize>();
    let mut next = 0;
    while let Some(input) = inputs.get(next) {
        let kustomization = is_kustomization(input).then(|| parse(input)).flatten();
        let (name, place, is_context) = (PathBuf::from(&input.name), input.place.clone(), input.is_context);
        if let Some(mut kustomization) = kustomization {
            let repository = place.ancestors().find(|directory| directory.join(".git").exists());
            for entry in kustomization.entries.iter_mut().filter(|entry| entry.target == Target::Unresolved) {
                entry.target = match locate(&place.with_file_name(entry.text.as_str()), repository)
                    .filter(|_| !entry.text.is_empty())
                {
                    None => Target::Missing,
                    Some(Err(fault)) => fault,
                    // A kustomization that was not asked for only tells which of the named files are patches.
                    Some(Ok((file, _))) if is_context && !known.contains_key(&file) => Target::Missing,
                    Some(Ok((file, is_directory))) => {
                        let position = *known.entry(file.clone()).or_insert(inputs.len());
                        if position == inputs.len() {
                            let mut name = name.with_file_name(entry.text.as_str());
                            name.extend(file.file_name().filter(|_| is_directory));
                            let read = Input::file(&file)?;
                            bytes += read.bytes.len();
                            ensure!(
                                bytes <= INPUT_BYTES,
                                "the kustomizations read more than the limit of {} MiB; pass fewer",
                                INPUT_BYTES >> 20
                            );
                            inputs.push(Input {
                                name: name_of(&shortened(&name)),
                                place: file,
                                origin: Origin::Referenced,
                                ..read
                            });
                        }
                        if is_directory { Target::Kustomization(position) } else { Target::File(position) }
                    }
                };
            }
            inputs
                .get_mut(next)
                .into_iter()
                .zip([kustomization])
                .for_each(|(input, read)| input.kustomization = Some(read));
        }
        next += 1;
    }
    Ok(())
}

fn is_kustomization(input: &Input) -> bool {
    FILE_NAMES.iter().any(|name| input.place.ends_with(name))
        && !matches!(input.origin, Origin::Ignored | Origin::Definitions)
}

/// Nothing for Flux's resource of the same name, and for a file that can't be parsed.
fn parse(input: &Input) -> Option<Kustomization> {
    let texts = [yaml::decode(&input.bytes).ok()?];
    let documents = Reader::default().documents(texts[0], false).ok()?;
    let Some(item) = documents.first().map(|document| &document.item) else { return Some(Kustomization::default()) };
    let api_version = &item.subject.api_version;
    let (tree, _) = Package::new(&texts, &[]).parse_with_flaws(item)?;
    (api_version.is_empty() || api_version.starts_with("kustomize.config.k8s.io/")).then(|| Kustomization::read(&tree))
}

/// The file that a path stands for, and whether the path is its directory. Nothing if there is none.
fn locate(path: &Path, repository: Option<&Path>) -> Option<Result<(PathBuf, bool), Target>> {
    let is_outside = |path: &Path| repository.is_some_and(|root| !path.starts_with(root));
    let Ok(real) = path.canonicalize() else {
        return is_outside(&shortened(path)).then_some(Err(Target::OutsideRepository));
    };
    let is_directory = real.is_dir();
    let file = if is_directory {
        FILE_NAMES.iter().find_map(|name| real.join(name).canonicalize().ok())
    } else {
        Some(real.clone())
    };
    Some(match file {
        _ if is_outside(&real) || file.as_deref().is_some_and(is_outside) => Err(Target::OutsideRepository),
        Some(file) if file.is_file() => Ok((file, is_directory)),
        _ => Err(if is_directory { Target::NoKustomization } else { Target::Missing }),
    })
}

/// `prod/../base` is `base`.
fn shortened(path: &Path) -> PathBuf {
    let mut short = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir && short.file_name().is_some() {
            short.pop();
        } else {
            short.push(component);
        }
    }
    short
}

/// A hook names the files that changed, and a patch among them is no resource.
fn add_those_beside_named_files(inputs: &mut Vec<Input>) {
    let named = inputs.iter().filter(|input| input.origin == Origin::Named);
    let folders: std::collections::BTreeSet<_> =
        named.flat_map(|input| input.place.ancestors().skip(1).take(2)).collect();
    let present: foldhash::HashSet<_> = inputs.iter().map(|input| &input.place).collect();
    let places = folders
        .into_iter()
        .flat_map(|folder| FILE_NAMES.map(|name| folder.join(name)))
        .filter(|it| !present.contains(it) && it.is_file());
    let read = |place: PathBuf| {
        Input::file(&place).ok().map(|file| Input { place, origin: Origin::Referenced, is_context: true, ..file })
    };
    inputs.extend(places.filter_map(read).collect::<Vec<_>>());
}
