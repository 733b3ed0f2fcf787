//! Finds the files with resources under the paths of the command line. In a kpt package it finds all that kpt does.

use std::collections::VecDeque;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use foldhash::HashSet;
use ignore::gitignore::Gitignore;

use super::krmignore::{self, Dialect};
use crate::package::GENERATED_FOLDER;
use crate::run::input::Origin;
use crate::run::repository::KPTFILE;

/// Each level makes every path below it longer, so the work grows with the square of this.
const DEEPEST: usize = 200;
/// Git's and GitHub's own.
const NEVER_READ: [&str; 2] = [".git", ".github"];

pub(super) struct Found {
    pub path: PathBuf,
    /// Absolute, and with no link resolved below the path that was given.
    pub place: PathBuf,
    pub origin: Origin,
}

#[derive(Default)]
pub(super) struct Walk {
    /// Whether a file's name need not say that it holds resources.
    every_file: bool,
    found: Vec<Found>,
    /// Links to directories wait until the real ones are done, so that those keep their own names.
    links: VecDeque<Directory>,
    directories: HashSet<PathBuf>,
    /// Each file with the package that has it: two packages may link to one file.
    in_packages: HashSet<(Option<Rc<Path>>, PathBuf)>,
    walked_files: HashSet<PathBuf>,
    named_files: HashSet<PathBuf>,
}

#[derive(Clone, Default)]
struct Directory {
    path: PathBuf,
    place: PathBuf,
    /// With all links resolved. Asking the system for this at each step would cost a call for each level.
    real: PathBuf,
    depth: usize,
    package: Option<Rc<Path>>,
    /// The innermost is the last.
    ignores: Vec<Rc<Gitignore>>,
    /// Whether a render may write to it, or to a folder of it.
    is_near_generated: bool,
    is_hidden: bool,
    /// kpt still looks for sub-packages in it.
    is_ignored: bool,
}

impl Walk {
    pub(super) fn new(every_file: bool) -> Self {
        Self { every_file, ..Self::default() }
    }

    /// The files at a path that no earlier path gave, in the order of their names.
    pub(super) fn files_at(&mut self, path: &Path) -> Result<Vec<Found>> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if path == Path::new("-") || !path.is_dir() {
            let is_new = !self.walked_files.contains(&real) && self.named_files.insert(real);
            let named = Found { path: path.to_owned(), place: place_of(path), origin: Origin::Named };
            return Ok(is_new.then_some(named).into_iter().collect());
        }
        let ignores = krmignore::of_git_above(&real).into_iter().map(Rc::new).collect();
        self.links.push_back(Directory {
            path: path.to_owned(),
            place: real.clone(),
            real,
            ignores,
            ..Directory::default()
        });
        while let Some(directory) = self.links.pop_front() {
            self.enter(directory)?;
        }
        self.found.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(std::mem::take(&mut self.found))
    }

    fn enter(&mut self, mut directory: Directory) -> Result<()> {
        ensure!(
            directory.depth <= DEEPEST,
            "the directories under {} are nested more than {DEEPEST} deep; name a deeper one, or flatten them",
            directory.path.ancestors().nth(DEEPEST).unwrap_or(&directory.path).display()
        );
        if directory.path.join(KPTFILE).is_file() {
            let patterns = krmignore::read(&directory.path, &directory.place, &Dialect::Kpt)?;
            directory.package = Some(directory.place.as_path().into());
            directory.ignores = patterns.map(Rc::new).into_iter().collect();
            (directory.is_hidden, directory.is_ignored) = (false, false);
        } else if directory.package.is_none() {
            // A chart's templates are no YAML until Helm has rendered them.
            if directory.depth > 0 && directory.path.join("Chart.yaml").is_file() {
                return Ok(());
            }
            directory.ignores.extend(krmignore::of_git(&directory.path, &directory.place).map(Rc::new));
            directory.ignores.extend(krmignore::read(&directory.path, &directory.place, &Dialect::Git)?.map(Rc::new));
        }
        if !directory.is_ignored && !self.directories.insert(directory.real.clone()) {
            return Ok(());
        }
        let mut entries = match fs::read_dir(&directory.path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Err(_) if directory.is_ignored || directory.is_hidden => return Ok(()),
            entries => entries.with_context(|| format!("cannot read {}", directory.path.display()))?,
        };
        entries.sort_by_cached_key(DirEntry::file_name);
        directory.is_near_generated =
            directory.place.ancestors().take(2).any(|folder| folder.ends_with(GENERATED_FOLDER))
                || (!directory.is_ignored && entries.iter().any(|entry| entry.file_name() == GENERATED_FOLDER));
        entries.iter().try_for_each(|entry| self.visit(entry, &directory))
    }

    fn visit(&mut self, entry: &DirEntry, parent: &Directory) -> Result<()> {
        let (name, path) = (entry.file_name(), entry.path());
        let is_hidden = parent.is_hidden || name.as_encoded_bytes().starts_with(b".");
        if (is_hidden && parent.package.is_none()) || NEVER_READ.iter().any(|never| name == *never) {
            return Ok(());
        }
        let place = parent.place.join(&name);
        let own_type = entry.file_type().with_context(|| format!("cannot read {}", path.display()))?;
        let is_link = own_type.is_symlink();
        // Absent for a link that leads nowhere.
        let file_type = if is_link { path.metadata().ok().map(|target| target.file_type()) } else { Some(own_type) };
        let is_directory = file_type.is_some_and(|file_type| file_type.is_dir());
        let is_ignored = parent.is_ignored || (name != KPTFILE && parent.lists(&place, is_directory));
        let real =
            || if is_link { path.canonicalize().unwrap_or_else(|_| path.clone()) } else { parent.real.join(&name) };

        if is_directory {
            if is_ignored && (is_link || parent.package.is_none() || parent.depth == DEEPEST) {
                return Ok(());
            }
            let (real, depth) = (real(), parent.depth + 1);
            let directory = Directory { path, place, real, depth, is_hidden, is_ignored, ..parent.clone() };
            if !is_link {
                self.enter(directory)?;
            } else if !parent.real.starts_with(&directory.real) {
                self.links.push_back(directory);
            }
        } else if (self.every_file || has_resource_name(&path, parent.package.is_some()))
            && file_type.map_or(!is_hidden, |file_type| file_type.is_file())
        {
            if !is_ignored && self.is_new(real(), parent) {
                let origin = match parent.package {
                    None => Origin::Loose,
                    Some(_) if is_hidden => Origin::Hidden,
                    Some(_) => Origin::Found,
                };
                self.found.push(Found { path, place, origin });
            } else if is_ignored && parent.is_near_generated && parent.package.is_some() {
                self.found.push(Found { path, place, origin: Origin::Ignored });
            }
        }
        Ok(())
    }

    fn is_new(&mut self, real: PathBuf, parent: &Directory) -> bool {
        self.walked_files.insert(real.clone());
        !self.named_files.contains(&real) && self.in_packages.insert((parent.package.clone(), real))
    }
}

impl Directory {
    fn lists(&self, place: &Path, is_directory: bool) -> bool {
        let mut matches = self.ignores.iter().rev().map(|patterns| patterns.matched(place, is_directory));
        matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
    }
}

/// kpt only reads extensions in lower case.
fn has_resource_name(path: &Path, in_package: bool) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_known = |known: &&str| extension == *known || (!in_package && extension.eq_ignore_ascii_case(known));
    path.ends_with(KPTFILE)
        || (!in_package && path.ends_with("Kustomization"))
        || ["yaml", "yml", "json"].iter().any(is_known)
}

/// A link counts as a file of the directory that it lies in.
fn place_of(file: &Path) -> PathBuf {
    let place = Path::new(".").join(file);
    let directory = place.parent().and_then(|directory| directory.canonicalize().ok());
    directory.unwrap_or_default().join(file.file_name().unwrap_or_default())
}
