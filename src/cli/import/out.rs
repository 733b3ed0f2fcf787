//! `import --out`: writes a base and its environments, all or nothing.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use crate::cli::args::SettingsArgs;
use crate::cli::console::{unwritable, warn};
use crate::cli::diagnostics;
use crate::cli::load::{self, Read};
use crate::finding::Finding;
use crate::import::{Environment, File, Rendered, import_environments};
use crate::package::Package;
use crate::run::{Output, conclude, repository};
use crate::settings::Overrides;

/// `sources` are each environment's name and paths. Returns whether the files were written.
pub(super) fn run(sources: &[(&str, Vec<PathBuf>)], out: &Path, args: &SettingsArgs) -> Result<bool> {
    let is_free =
        out.symlink_metadata().is_err() || fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_free, "{} is there already, and is no empty directory; name another for `--out`", out.display());
    let inputs = sources.iter().map(|(_, paths)| load::read_inputs(paths, args)).collect::<Result<Vec<_>>>()?;
    let mut documents = inputs.iter().map(|inputs| load::parse_inputs(inputs, args)).collect::<Result<Vec<_>>>()?;
    let overrides = load::overrides(args)?;
    let (mut settings, findings): (Vec<_>, Vec<_>) =
        documents.iter_mut().map(|documents| documents.settings(&overrides)).unzip();
    let settings = settings.pop().unwrap_or_default();
    let environments = sources.iter().zip(&documents).zip(findings);
    let environments = environments.map(|(((name, _), read), findings)| Environment {
        name,
        package: Package::new(read.texts(), read.items()),
        findings,
    });
    let mut environments: Vec<_> = environments.collect();

    // On the same file system, so that one step moves it into place.
    let beside =
        std::path::absolute(out)?.ancestors().skip(1).find(|it| it.is_dir()).map(Path::to_owned).unwrap_or_default();
    let scratch = tempfile::Builder::new()
        .prefix(".krm-workload-")
        .tempdir_in(&beside)
        .with_context(|| format!("cannot write to {}", beside.display()))?;
    let tree = scratch.path().join("out");
    let summary = import_environments(&mut environments, &settings, &mut |files| {
        write(files, &tree).context("cannot write the files")?;
        sources.iter().map(|(name, _)| render(&tree.join(name))).collect()
    })?;

    let mut succeeded = true;
    for (environment, inputs) in environments.iter_mut().zip(&inputs) {
        conclude(&mut environment.findings, &settings);
        succeeded &= !environment.findings.iter().any(Finding::is_error);
        warn(&diagnostics::annotated(&environment.findings, inputs, &io::stderr()));
    }
    let Some(summary) = summary.filter(|_| succeeded) else { return Ok(false) };
    move_into_place(&tree, out).with_context(|| format!("cannot write {}", out.display()))?;
    warn(&(summary + "\n"));
    Ok(true)
}

fn write(files: &[File], root: &Path) -> io::Result<()> {
    if root.exists() {
        fs::remove_dir_all(root)?;
    }
    for File { path, text, .. } in files {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        fs::write(path, text)?;
    }
    Ok(())
}

/// With no settings but the Component's, as its user will.
fn render(directory: &Path) -> Result<Rendered> {
    let inputs = load::read(&[directory.join("kustomization.yaml")], &SettingsArgs::default(), Read::default())?;
    let mut verdict = repository::render(&inputs, Output::Trees, &Overrides::default()).map_err(unwritable)?;
    verdict.findings.retain(Finding::is_error);
    Ok(Rendered {
        objects: verdict
            .units
            .iter()
            .flat_map(|unit| &unit.objects)
            .map(|object| object.whole(&inputs).clone())
            .collect(),
        errors: verdict.findings,
    })
}

/// An empty directory stays, since a shell may be in it.
fn move_into_place(tree: &Path, out: &Path) -> io::Result<()> {
    if !out.is_dir() {
        out.parent().map(fs::create_dir_all).transpose()?;
        return fs::rename(tree, out);
    }
    let names = fs::read_dir(tree)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.iter().try_for_each(|name| fs::rename(tree.join(name), out.join(name))).inspect_err(|_| {
        names.iter().for_each(|name| drop(fs::remove_dir_all(out.join(name))));
    })
}
