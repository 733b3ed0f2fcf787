//! Reads stdin and files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::walk::{Found, Walk};
pub(super) use crate::run::input::Input;
use crate::run::input::Origin;
use crate::run::unreadable;
use crate::yaml;
use crate::yaml::limits::INPUT_BYTES;

impl Input {
    pub(crate) fn stdin() -> Result<Self> {
        Self::from_host().map(Self::decoded)
    }

    /// Stdin as it came. A host's ResourceList is UTF-8, and is answered byte for byte.
    pub(crate) fn from_host() -> Result<Self> {
        Self::read("<stdin>".to_owned(), io::stdin().lock())
    }

    pub(crate) fn file(path: &Path) -> Result<Self> {
        let name = name_of(path);
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        Self::read(name, file).map(Self::decoded)
    }

    /// Stops one byte past the limit, which is enough for the text to be refused.
    fn read(name: String, source: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        source.take(INPUT_BYTES as u64 + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, bytes, ..Self::default() })
    }

    /// PowerShell's `>` writes UTF-16. What does not decode, or was cut short, is left for the parser to refuse.
    fn decoded(mut self) -> Self {
        if self.bytes.len() <= INPUT_BYTES
            && let (text, encoding, false) = encoding_rs::UTF_8.decode(&self.bytes)
            && encoding != encoding_rs::UTF_8
        {
            self.bytes = text.into_owned().into_bytes();
        }
        self
    }

    pub(crate) fn unreadable(&self, error: &yaml::Error) -> anyhow::Error {
        let yaml::Cursor { line, column, .. } = yaml::Cursor::at(&self.bytes, error.offset);
        anyhow!("{}:{line}:{column}: {}", self.name, unreadable::cause(self, error))
    }
}

/// Each file once, and those of a directory in the order of their names.
pub(super) fn gather(paths: &[PathBuf], every_file: bool) -> Result<Vec<Input>> {
    let mut walk = Walk::new(every_file);
    let mut inputs = Vec::new();
    let mut total = 0;
    for path in paths {
        for Found { path, place, origin } in walk.files_at(path)? {
            let input = match origin {
                Origin::Named if path == Path::new("-") => Input::stdin()?,
                Origin::Ignored => {
                    Input { name: name_of(&path), place, origin, ..Input::file(&path).unwrap_or_default() }
                }
                _ => Input { place, origin, ..Input::file(&path)? },
            };
            // Most hidden files are the settings of other tools, and need not even be YAML.
            let is_kustomization = crate::kustomize::FILE_NAMES.iter().any(|name| path.ends_with(name));
            if (origin == Origin::Hidden || (origin == Origin::Loose && !is_kustomization && !input.mentions("kind")))
                && !input.mentions("apiVersion")
            {
                continue;
            }
            total += input.bytes.len();
            ensure!(
                total <= INPUT_BYTES,
                "the input is larger than the limit of {} MiB; pass fewer files",
                INPUT_BYTES >> 20
            );
            inputs.push(input);
        }
    }
    Ok(inputs)
}

pub(super) fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
