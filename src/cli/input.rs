//! Reads stdin, files and directories.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use crate::yaml;
use crate::yaml::limits::INPUT_BYTES;

pub struct Input {
    /// The path as the user would write it, or `<stdin>`.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn stdin() -> Result<Self> {
        Self::read("<stdin>".to_owned(), io::stdin().lock())
    }

    pub fn file(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        Self::read(name, file)
    }

    /// Stops one byte past the limit, which is enough for the text to be refused.
    fn read(name: String, source: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        source.take(INPUT_BYTES as u64 + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, bytes })
    }

    pub fn unreadable(&self, error: &yaml::Error) -> anyhow::Error {
        let yaml::Cursor { line, column, .. } = yaml::Cursor::at(&self.bytes, error.offset);
        anyhow!("{}:{line}:{column}: {}", self.name, error.message)
    }
}

/// Each file once, and those of a directory in the order of their names.
pub fn gather(paths: &[PathBuf]) -> Result<Vec<Input>> {
    let mut seen = HashSet::new();
    let mut inputs = Vec::new();
    let mut total = 0;
    for path in paths {
        let files = if path.is_dir() { resources_under(path)? } else { vec![path.clone()] };
        for file in files.iter().filter(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.to_path_buf())))
        {
            let input = if file == Path::new("-") { Input::stdin()? } else { Input::file(file)? };
            total += input.bytes.len();
            anyhow::ensure!(
                total <= INPUT_BYTES,
                "the input is larger than the limit of {} MiB; pass fewer files",
                INPUT_BYTES >> 20
            );
            inputs.push(input);
        }
    }
    Ok(inputs)
}

/// Hidden entries are passed over, since `.git` and `.github` hold no resources.
fn resources_under(directory: &Path) -> Result<Vec<PathBuf>> {
    let mut walk = ignore::WalkBuilder::new(directory);
    walk.standard_filters(false)
        .hidden(true)
        .follow_links(true)
        .add_custom_ignore_filename(".krmignore")
        .sort_by_file_name(Ord::cmp);
    let mut files = Vec::new();
    for entry in walk.build() {
        let entry = entry.with_context(|| format!("cannot read {}", directory.display()))?;
        let extension = entry.path().extension().unwrap_or_default().to_ascii_lowercase();
        let is_resource =
            entry.file_name() == "Kptfile" || ["yaml", "yml", "json"].iter().any(|known| extension == *known);
        if is_resource && entry.file_type().is_some_and(|kind| kind.is_file()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
