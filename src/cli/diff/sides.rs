//! Reads the two sides of a comparison, each as `render` does.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::args::{DiffArgs, is_from_kubectl};
use super::git::Base;
use crate::cli::args::{SettingsArgs, usage_error};
use crate::cli::console::unwritable;
use crate::cli::input::{Input, name_of};
use crate::cli::load::{self, Read};
use crate::diff::Side;
use crate::finding::Finding;
use crate::run::{Output, repository};
use crate::threads;

const BYTES_WORTH_THREADS: usize = 64 * 1024;

pub(super) struct Rendered {
    pub side: Side,
    pub findings: Vec<Finding>,
}

pub(super) fn read(args: &DiffArgs, settings: &SettingsArgs) -> Result<[Rendered; 2]> {
    let Some(revision) = &args.base else {
        let [old, new] = args.paths.as_slice() else {
            return Err(usage_error("name OLD and NEW, or pass `--base REVISION`").into());
        };
        if old == Path::new("-") && new == old {
            return Err(usage_error("only one of OLD and NEW can be `-`").into());
        }
        let side = |path: &PathBuf| {
            let inputs = load::read(
                std::slice::from_ref(path),
                settings,
                Read { root: None, every_file: is_from_kubectl(path) },
            )?;
            // An empty pipe is what a failed command leaves.
            ensure!(
                path != Path::new("-")
                    || inputs.iter().any(|it| it.name == "<stdin>" && !it.bytes.trim_ascii().is_empty()),
                load::EMPTY_INPUT
            );
            Ok(inputs)
        };
        let is_large = old.metadata().is_ok_and(|file| file.len() >= BYTES_WORTH_THREADS as u64);
        let (before, after) = threads::join(is_large, || side(old), || side(new));
        return render_both([(before?, old), (after?, new)], settings);
    };
    let base = Base::check_out(revision)?;
    let here = std::env::current_dir().context("cannot read the current directory")?;
    if let Some(command) = &args.run {
        let side = |directory: &Path, name: &str| {
            let mut inputs = vec![
                output_of(command, directory).with_context(|| format!("the command of `--run` failed in {name}"))?,
            ];
            inputs.extend(load::read(&[], settings, Read::default())?);
            anyhow::Ok(inputs)
        };
        let (old, new) = (side(&base.directory, "the base")?, side(&here, "the working tree")?);
        return render_both([(old, &base.directory), (new, &here)], settings);
    }
    let relative = |path: &PathBuf| path.strip_prefix(&here).map_or(path.clone(), |inside| Path::new(".").join(inside));
    let paths: Vec<_> =
        if args.paths.is_empty() { vec![".".into()] } else { args.paths.iter().map(relative).collect() };
    for path in &paths {
        ensure!(path.is_relative(), "{} lies outside the current directory; give a relative path", path.display());
        ensure!(
            path.exists() || base.directory.join(path).exists(),
            "neither the base nor the working tree has {}",
            path.display()
        );
    }
    let side = |root: &Path| {
        let present: Vec<_> = paths.iter().filter(|path| root.join(path).exists()).cloned().collect();
        load::read(&present, settings, Read { root: Some(root), every_file: false })
    };
    render_both([(side(&base.directory)?, &base.directory), (side(&here)?, &here)], settings)
}

fn render_both([old, new]: [(Vec<Input>, &Path); 2], settings: &SettingsArgs) -> Result<[Rendered; 2]> {
    let is_large = old.0.iter().map(|input| input.bytes.len()).sum::<usize>() >= BYTES_WORTH_THREADS;
    let (old, new) = threads::join(is_large, || render(old.0, old.1, settings), || render(new.0, new.1, settings));
    Ok([old?, new?])
}

/// The units are named by their way from `root`.
fn render(inputs: Vec<Input>, root: &Path, settings: &SettingsArgs) -> Result<Rendered> {
    let verdict = repository::render(&inputs, Output::Trees, &load::overrides(settings)?).map_err(unwritable)?;
    let root = root.canonicalize().unwrap_or_default();
    let name = |directory: &Path| {
        let (levels, inside) = root
            .ancestors()
            .enumerate()
            .find_map(|(levels, above)| Some((levels, directory.strip_prefix(above).ok()?)))?;
        let way: PathBuf = std::iter::repeat_n(Path::new(".."), levels).chain(inside.iter().map(Path::new)).collect();
        Some(if way.as_os_str().is_empty() { ".".to_owned() } else { name_of(&way) })
    };
    let units = verdict
        .units
        .into_iter()
        .map(|unit| (unit.directory.as_deref().and_then(name).unwrap_or_default(), unit))
        .collect();
    Ok(Rendered { side: Side { inputs, units }, findings: verdict.findings })
}

fn output_of(command: &str, directory: &Path) -> Result<Input> {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let output = Command::new(shell)
        .args([flag, command])
        .current_dir(directory)
        .stdin(Stdio::null())
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "{}", output.status);
    // So does the first command of a pipe, when it fails.
    ensure!(!output.stdout.trim_ascii().is_empty(), "it printed nothing");
    Ok(Input { name: "<output>".to_owned(), bytes: output.stdout, ..Input::default() })
}
