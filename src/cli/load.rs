//! From the arguments to the documents and settings of a run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::args::{SettingsArgs, usage_error};
use super::input::{self, Input};
use crate::finding::wording::printable;
use crate::run::documents::Documents;
use crate::run::input::Origin;
use crate::run::repository::{self, KPTFILE};
use crate::settings::Overrides;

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
    let mut inputs = input::gather(&paths.iter().map(rooted).collect::<Vec<_>>(), options.every_file)?;
    // kpt reads a `configPath` even if `.krmignore` lists it. One that leads nowhere becomes a finding.
    for (path, place) in repository::absent_configs(&inputs).into_iter().filter(|(path, _)| path.is_file()) {
        inputs.push(Input { place, origin: Origin::ConfigPath, ..Input::file(&path)? });
    }
    for input in inputs.iter_mut().filter(|_| options.root.is_some()) {
        if let Ok(relative) = Path::new(&input.name).strip_prefix(root) {
            input.name = input::name_of(relative);
        }
    }
    inputs.extend(settings_file(args)?);
    Ok(inputs)
}

/// The Kptfiles of the packages that the paths are only a part of.
pub(super) fn kptfiles_above(paths: &[PathBuf], inputs: &[Input]) -> Vec<Input> {
    let mut places = BTreeSet::new();
    for path in paths.iter().filter_map(|path| path.canonicalize().ok()) {
        places.extend(path.ancestors().skip(1).map(|directory| directory.join(KPTFILE)));
    }
    for input in inputs {
        places.remove(&input.place);
    }
    let read = |place: PathBuf| Input::file(&place).ok().map(|file| Input { place, origin: Origin::Above, ..file });
    places.into_iter().filter(|place| place.is_file()).filter_map(read).collect()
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
