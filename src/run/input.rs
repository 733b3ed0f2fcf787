//! A file as the command line hands it to a run.

use std::path::PathBuf;

use crate::kustomize::Kustomization;

#[derive(Default)]
pub(crate) struct Input {
    /// The path as the user would write it, or `<stdin>`.
    pub name: String,
    /// The absolute path, which says what package it is in. Empty for stdin.
    pub place: PathBuf,
    pub bytes: Vec<u8>,
    pub origin: Origin,
    /// Whether it is only read since it shares a package or a folder with a path that was named. It is not printed.
    pub is_context: bool,
    /// Set in a package that was only named in part, where `name` may not show which package the file is in.
    pub path_in_package: Option<String>,
    pub kustomization: Option<Kustomization>,
}

/// How a file came to be among the inputs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    /// An argument names it, so its neighbours may be absent.
    #[default]
    Named,
    /// It lies in a kpt package under a directory that an argument names.
    Found,
    /// As `Found`, but its name or its folder's starts with a dot. Only the resources in it count.
    Hidden,
    /// It lies under such a directory and in no package, so it may be any other tool's file.
    Loose,
    /// `.krmignore` lists it, and it lies in or beside a `generated/` folder.
    Ignored,
    /// Only a Kptfile's `configPath` or a kustomization leads to it.
    Referenced,
    /// `--fn-config` names it.
    Flag,
    /// `--crds` names it.
    Definitions,
}

impl Input {
    pub(crate) fn gives_resources(&self) -> bool {
        matches!(self.origin, Origin::Named | Origin::Found | Origin::Hidden | Origin::Loose)
    }

    pub(crate) fn mentions(&self, word: &str) -> bool {
        encoding_rs::UTF_8.decode(&self.bytes).0.contains(word)
    }

    /// What its items get as their path annotation.
    pub(crate) fn path(&self) -> &str {
        self.path_in_package.as_deref().unwrap_or(&self.name)
    }
}
