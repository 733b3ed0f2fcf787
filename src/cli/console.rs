//! Writes to stdout and stderr.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result, anyhow};

use crate::yaml;

pub(super) fn print(text: impl Display) -> Result<()> {
    let written = stdout().and_then(|stdout| {
        let mut stdout = BufWriter::with_capacity(1 << 16, stdout);
        write!(stdout, "{text}")?;
        stdout.flush()
    });
    written.context("cannot write the output")
}

/// `io::Stdout` reports success when its descriptor is not open for writing, and a `File` does not.
#[cfg(unix)]
fn stdout() -> io::Result<impl Write> {
    std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(std::fs::File::from)
}

#[cfg(not(unix))]
fn stdout() -> io::Result<impl Write> {
    Ok(io::stdout().lock())
}

/// If stderr is closed there is nobody to tell, and the exit code still stands.
pub(super) fn warn(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub(super) fn unwritable(error: yaml::Error) -> anyhow::Error {
    anyhow!(error.message)
}
