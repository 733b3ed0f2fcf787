//! A file as the command line hands it to a run.

use std::path::PathBuf;

#[derive(Default)]
pub(crate) struct Input {
    /// The path as the user would write it, or `<stdin>`.
    pub name: String,
    /// The absolute path, which says what package it is in. Empty for stdin.
    pub place: PathBuf,
    pub bytes: Vec<u8>,
    pub origin: Origin,
}

/// How a file came to be among the inputs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    /// An argument names it, so its neighbours may be absent.
    #[default]
    Named,
    /// It lies in a directory that an argument names.
    Found,
    /// As `Found`, but its name or its folder's starts with a dot. Only the resources in it count.
    Hidden,
    /// It lies in a `generated/` folder, but `.krmignore` lists it. It has not been read.
    Ignored,
    /// Only a Kptfile's `configPath` leads to it, so it gives settings and no resources.
    ConfigPath,
    /// A Kptfile above the paths that were named. It only shows that a run can't see its whole pipeline.
    Above,
    /// `--fn-config` names it.
    Flag,
}

impl Input {
    pub(crate) fn gives_resources(&self) -> bool {
        matches!(self.origin, Origin::Named | Origin::Found | Origin::Hidden)
    }

    pub(crate) fn mentions(&self, word: &str) -> bool {
        memchr::memmem::find(&self.bytes, word.as_bytes()).is_some()
    }
}
