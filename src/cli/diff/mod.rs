//! The command `diff`.

mod args;
mod git;
mod sides;

use std::io;

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;

pub(super) use args::{DiffArgs, arguments};

use super::args::SettingsArgs;
use super::console::{print, warn};
use super::diagnostics;
use crate::diff::{self, Effect};
use crate::finding::Finding;
use crate::finding::wording::counted;
use args::{FailOn, Format};

/// Returns whether NEW can be rendered, and nothing occurs that `--fail-on` names.
pub(super) fn run(args: &DiffArgs, settings: &SettingsArgs) -> Result<bool> {
    let [old, mut new] = sides::read(args, settings)?;
    new.findings.retain(Finding::is_error);
    if !new.findings.is_empty() {
        warn(&diagnostics::annotated(&new.findings, &new.side.inputs, &io::stderr()));
        return Ok(false);
    }
    if let faults @ 1.. = old.findings.iter().filter(|finding| finding.is_error()).count() {
        warn(&format!(
            "warning: the old side has {}, so what can't be read there shows as new\n",
            counted(faults, "error")
        ));
    }
    let report = diff::compare(&old.side, &new.side, args.show_env);
    print(match args.format {
        Format::Text => diff::text(&report, AutoStream::choice(&io::stdout()) != ColorChoice::Never),
        Format::Markdown => diff::markdown(&report),
        Format::Json => {
            report.unbuilt.iter().for_each(|unit| warn(&format!("{}\n", unit.sentence().plain())));
            diff::json(&report)
        }
    })?;
    let occurs = |effect| report.objects.iter().any(|object| object.effects().any(|it| it == effect));
    let fails = args.fail_on.iter().any(|condition| match condition {
        FailOn::Refused => occurs(Effect::Refused),
        FailOn::DataLoss => occurs(Effect::DataLoss),
        FailOn::Restart => occurs(Effect::Restart),
        FailOn::NotApplied => occurs(Effect::NotApplied),
        FailOn::Access => occurs(Effect::Access),
        FailOn::Any => report.objects.iter().any(|object| object.effects().next().is_some()),
        FailOn::Change => !report.objects.is_empty(),
        FailOn::None => false,
    });
    // Freeing them piece by piece only delays the exit.
    std::mem::forget((old, new));
    Ok(!fails && !report.unbuilt.iter().any(|unit| unit.has_changed))
}
