//! Reads `.krmignore` and `.gitignore` files.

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

/// Git passes over a line that it can't read, and so does this.
pub(super) fn of_git(directory: &Path, place: &Path) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(place);
    builder.add(Some(directory.join(".gitignore")).filter(|file| file.is_file())?);
    builder.build().ok()
}

/// Those of the directories above this one in its repository, the outermost first.
pub(super) fn of_git_above(place: &Path) -> Vec<Gitignore> {
    let levels = place.ancestors().position(|directory| directory.join(".git").exists()).unwrap_or_default();
    let above: Vec<_> = place.ancestors().skip(1).take(levels).collect();
    above.into_iter().rev().filter_map(|directory| of_git(directory, directory)).collect()
}

/// To kpt a `!` line wins wherever it stands, only a leading `/` anchors a pattern, and a malformed one matches nothing.
fn add_as_kpt(text: &str, builder: &mut GitignoreBuilder) {
    let lines = text.lines().map(|line| line.trim_matches(' ')).filter(|line| !line.starts_with('#'));
    let hiding = lines.clone().filter(|line| !line.starts_with('!')).map(|pattern| ("", pattern));
    let keeping = lines.filter_map(|line| Some(("!", line.strip_prefix('!')?)));
    for (sign, pattern) in hiding.chain(keeping).filter(|(_, pattern)| !pattern.is_empty()) {
        if let Some(glob) = from_go(pattern) {
            let _ =
                builder.add_line(None, &format!("{sign}{}{glob}", if pattern.starts_with('/') { "" } else { "**/" }));
        }
    }
}

/// Go's `filepath.Match` has no `**` and no braces, only `^` negates a class, and a class may match a `/`. kpt calls it
/// only for a pattern with `*`, `?` or `[`, so in any other a `\` stands for itself.
fn from_go(pattern: &str) -> Option<String> {
    let has_escapes = pattern.contains(['*', '?', '[']);
    let (mut glob, mut chars) = (String::new(), pattern.chars());
    while let Some(c) = chars.next() {
        match c {
            '*' if glob.ends_with('*') => {}
            '{' | '}' => glob.extend(['\\', c]),
            '\\' => glob.extend(['\\', if has_escapes { chars.next()? } else { c }]),
            '[' => {
                let (class, rest) = chars.as_str().split_once(']').filter(|(class, _)| !class.is_empty())?;
                let class = class.strip_prefix('!').map_or(class.to_owned(), |others| format!("{others}!"));
                glob += &match class.as_str() {
                    "!" => r"\!".to_owned(),
                    // kpt counts each `/` as one more level of the path.
                    _ if class.contains('/') && !class.starts_with('^') => "/".to_owned(),
                    _ => format!("[{class}]"),
                };
                chars = rest.chars();
            }
            _ => glob.push(c),
        }
    }
    Some(glob)
}
