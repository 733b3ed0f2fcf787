//! From the arguments to the documents and settings of a run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use foldhash::HashSet;

use super::args::{SettingsArgs, usage_error};
use super::input::{self, Input};
use super::kustomizations;
use crate::finding::wording::printable;
use crate::run::documents::Documents;
use crate::run::input::Origin;
use crate::run::repository::{self, KPTFILE};
use crate::settings::{Files, Overrides};

pub(super) const EMPTY_INPUT: &str =
    "the input is empty; name YAML or JSON files with resources in them, or directories of such files";
const KUBE_VERSION_VARIABLE: &str = "KRM_WORKLOAD_KUBE_VERSION";

pub(super) fn overrides(args: &SettingsArgs) -> Result<Overrides<'static>> {
    let variable =
        std::env::var_os(KUBE_VERSION_VARIABLE).filter(|value| !value.is_empty() && args.kube_version.is_none());
    let fallback_version = variable
        .map(|value| value.to_string_lossy().parse())
        .transpose()
        .map_err(|cause: String| usage_error(format!("{KUBE_VERSION_VARIABLE}: {}", printable(&cause))))?;
    Ok(Overrides { kube_version: args.kube_version, fallback_version, ..Overrides::default() })
}

pub(super) fn read_config<'a>(
    documents: &mut Documents<'a>,
    file: Option<&'a Input>,
) -> Result<Option<crate::package::Item>> {
    file.map(|file| documents.read_config(&file.name, &file.bytes).map_err(|error| file.unreadable(&error))).transpose()
}

/// How to read paths.
#[derive(Clone, Copy, Default)]
pub(super) struct Read<'a> {
    /// The paths are relative to this directory, and so are the names of the inputs.
    pub root: Option<&'a Path>,
    /// Whether files without an extension are read too, as kubectl writes them for a diff.
    pub every_file: bool,
}

/// The files at `paths`, those that they lead to, and the one that `--fn-config` names.
pub(super) fn read(paths: &[PathBuf], args: &SettingsArgs, options: Read<'_>) -> Result<Vec<Input>> {
    let root = options.root.unwrap_or(Path::new(""));
    let rooted = |path: &PathBuf| if path == Path::new("-") { path.clone() } else { root.join(path) };
    let paths: Vec<_> = paths.iter().map(rooted).collect();
    let mut inputs = input::gather(&paths, options.every_file)?;
    add_rest_of_packages(&paths, &mut inputs);
    // kpt reads a `configPath` even if `.krmignore` lists it. One that leads nowhere becomes a finding.
    for (path, place) in repository::absent_configs(&inputs).into_iter().filter(|(path, _)| path.is_file()) {
        inputs.push(Input { place, origin: Origin::Referenced, ..Input::file(&path)? });
    }
    kustomizations::resolve(&mut inputs)?;
    for input in inputs.iter_mut().filter(|_| options.root.is_some()) {
        if let Ok(relative) = Path::new(&input.name).strip_prefix(root) {
            input.name = input::name_of(relative);
        }
    }
    inputs.extend(settings_file(args)?);
    Ok(inputs)
}

/// A part of a package is rendered and checked with that package's pipeline, layers and stored objects.
fn add_rest_of_packages(paths: &[PathBuf], inputs: &mut Vec<Input>) {
    let outermost = |path: &PathBuf| {
        let place = path.canonicalize().ok()?;
        let levels = place.ancestors().position(|directory| directory.join(".git").exists()).unwrap_or(usize::MAX);
        place
            .ancestors()
            .skip(1)
            .take(levels)
            .filter(|directory| directory.join(KPTFILE).is_file())
            .last()
            .map(Path::to_owned)
    };
    let here = std::env::current_dir().unwrap_or_default();
    for package in paths.iter().filter_map(outermost).collect::<BTreeSet<_>>() {
        let Ok(files) = input::gather(std::slice::from_ref(&package), false) else { continue };
        let asked: HashSet<_> = inputs.iter().map(|input| input.place.clone()).collect();
        // What `.krmignore` hides is no part of the package.
        if !files.iter().any(|file| file.gives_resources() && asked.contains(&file.place)) {
            continue;
        }
        for file in files.into_iter().filter(|file| !asked.contains(&file.place)) {
            let name = input::name_of(file.place.strip_prefix(&here).unwrap_or(&file.place));
            inputs.push(Input { name, is_context: true, ..file });
        }
        let above = if package.starts_with(&here) { &here } else { package.parent().unwrap_or(&package) };
        for input in inputs.iter_mut().filter(|input| input.place.starts_with(&package)) {
            input.path_in_package = input.place.strip_prefix(above).ok().map(input::name_of);
        }
    }
}

/// What `.krmignore` hides in the packages that a host names. A container sees none of their directories.
pub(super) fn hidden_files(packages: &[&str]) -> Files {
    let mut files = Files::default();
    let has = |package: &str, file: &str| package.len() > 1 && Path::new(package).join(file).is_file();
    if let Some(root) =
        packages.first().filter(|root| has(root, KPTFILE) && packages.iter().any(|it| has(it, ".krmignore")))
    {
        for input in
            input::gather(&[root.into()], false).into_iter().flatten().filter(|input| input.origin == Origin::Ignored)
        {
            // An absolute path must not reach a result, which hosts store.
            let name = input.name.strip_prefix(*root).unwrap_or_default().trim_start_matches('/').to_owned();
            repository::note_hidden(&Input { name, ..input }, &mut files);
        }
    }
    files
}

fn settings_file(args: &SettingsArgs) -> Result<Option<Input>> {
    args.fn_config.as_deref().map(|path| Ok(Input { origin: Origin::Flag, ..Input::file(path)? })).transpose()
}

/// The files at `paths`, then the one that `--fn-config` names.
pub(super) fn read_inputs(paths: &[PathBuf], args: &SettingsArgs) -> Result<Vec<Input>> {
    let mut inputs = input::gather(paths, false)?;
    inputs.extend(settings_file(args)?);
    Ok(inputs)
}

/// All inputs as one run, whatever packages they are in.
pub(super) fn parse_inputs<'a>(inputs: &'a [Input], args: &SettingsArgs) -> Result<Documents<'a>> {
    let (files, config) =
        inputs.split_at_checked(inputs.len() - usize::from(args.fn_config.is_some())).unwrap_or_default();
    let mut documents = Documents::default();
    for file in files {
        documents.add_file(file).map_err(|error| file.unreadable(&error))?;
    }
    documents.config = read_config(&mut documents, config.first())?;
    ensure!(!documents.is_empty(), EMPTY_INPUT);
    Ok(documents)
}
