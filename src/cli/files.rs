//! The commands `render` and `check`.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::args::{Format, SettingsArgs};
use super::console::{print, unwritable, warn};
use super::{diagnostics, load};
use crate::finding::{Finding, Severity};
use crate::package::Host;
use crate::run::input::{Input, Origin};
use crate::run::repository::{self, KPTFILE, Verdict};
use crate::settings::{Mode, Overrides};

/// Returns whether it printed the documents.
pub(super) fn render(paths: &[PathBuf], args: &SettingsArgs) -> Result<bool> {
    let (inputs, Verdict { mut findings, documents, .. }) = run(paths, args, Host::Render, Mode::Expand)?;
    findings.retain(|finding| finding.severity != Severity::Info);
    warn(&diagnostics::annotated(&findings, &inputs, &io::stderr()));
    let succeeded = !findings.iter().any(Finding::is_error);
    if succeeded {
        print(std::fmt::from_fn(|f| documents.iter().try_for_each(|text| f.write_str(text))))?;
    }
    Ok(succeeded)
}

/// Returns whether the files pass.
pub(super) fn check(paths: &[PathBuf], args: &SettingsArgs, format: Format, is_strict: bool) -> Result<bool> {
    let (inputs, Verdict { findings, .. }) = run(paths, args, Host::Check, Mode::Check)?;
    print(match format {
        Format::Text => diagnostics::annotated(&findings, &inputs, &io::stdout()),
        Format::Json => diagnostics::json(&findings, &inputs).map_err(unwritable)?,
        Format::Github => diagnostics::github(&findings, &inputs),
        Format::Sarif => diagnostics::sarif(&findings, &inputs)?,
    })?;
    Ok(!findings.iter().any(|finding| finding.is_error() || (is_strict && finding.severity == Severity::Warning)))
}

fn run(paths: &[PathBuf], args: &SettingsArgs, host: Host, mode: Mode) -> Result<(Vec<Input>, Verdict)> {
    let overrides = Overrides { mode: Some(mode), ..load::overrides(args)? };
    let mut inputs = load::read_inputs(paths, args)?;
    // kpt reads a `configPath` even if `.krmignore` lists it. One that leads nowhere becomes a finding.
    for (path, place) in repository::absent_configs(&inputs).into_iter().filter(|(path, _)| path.is_file()) {
        inputs.push(Input { place, origin: Origin::ConfigPath, ..Input::file(&path)? });
    }
    if host == Host::Check {
        inputs.extend(kptfiles_above(paths, &inputs));
    }
    let verdict = repository::run(&inputs, host, &overrides).map_err(unwritable)?;
    ensure!(verdict.has_resources || !verdict.findings.is_empty(), load::EMPTY_INPUT);
    Ok((inputs, verdict))
}

/// The Kptfiles of the packages that the paths are only a part of.
fn kptfiles_above(paths: &[PathBuf], inputs: &[Input]) -> Vec<Input> {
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
