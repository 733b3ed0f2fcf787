//! Reads `.krmignore` files.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

pub(super) enum Dialect {
    Git,
    /// For the file beside a Kptfile, which must hide from us what it hides from kpt, and no more.
    Kpt,
}

/// The patterns of a directory's file, if it has one. They match paths below `place`.
pub(super) fn read(directory: &Path, place: &Path, dialect: &Dialect) -> Result<Option<Gitignore>> {
    let file = directory.join(".krmignore");
    if file.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        return Ok(None);
    }
    let patterns = || -> Result<Gitignore> {
        anyhow::ensure!(file.metadata()?.is_file(), "it is no plain file");
        let text = std::fs::read_to_string(&file)?;
        let mut builder = GitignoreBuilder::new(place);
        match dialect {
            Dialect::Git => {
                for line in text.trim_start_matches('\u{feff}').lines() {
                    builder.add_line(None, line)?;
                }
            }
            Dialect::Kpt => add_as_kpt(&text, &mut builder),
        }
        Ok(builder.build()?)
    };
    patterns().map(Some).with_context(|| format!("cannot read {}", file.display()))
}

/// To kpt a `!` line wins wherever it stands, `**` is `*`, braces are letters, only a leading `/` anchors a pattern,
/// and a malformed one matches nothing.
fn add_as_kpt(text: &str, builder: &mut GitignoreBuilder) {
    let lines = text.lines().map(|line| line.trim_matches(' ')).filter(|line| !line.starts_with('#'));
    let hiding = lines.clone().filter(|line| !line.starts_with('!')).map(|pattern| ("", pattern));
    let keeping = lines.filter_map(|line| Some(("!", line.strip_prefix('!')?)));
    for (sign, pattern) in hiding.chain(keeping).filter(|(_, pattern)| !pattern.is_empty()) {
        let mut glob = String::from(if pattern.starts_with('/') { "" } else { "**/" });
        for c in pattern.chars() {
            match c {
                '*' if glob.ends_with('*') => {}
                '{' | '}' => glob.extend(['\\', c]),
                _ => glob.push(c),
            }
        }
        let _ = builder.add_line(None, &format!("{sign}{glob}"));
    }
}
