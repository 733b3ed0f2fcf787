//! A temporary directory in which a test acts as a user does: edits files and runs commands.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::objects::Objects;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_krm-workload");

/// The name that the files in `fn-config/` give the image.
pub(crate) const IMAGE: &str = concat!("registry.example.com/krm-workload:v", env!("CARGO_PKG_VERSION"));

pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The text of a file in `fn-config/`.
pub(crate) fn fn_config(path: &str) -> String {
    read(&repository().join("fn-config").join(path))
}

pub(crate) fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// A directory under `target/` that outlives the run, for slow builds.
pub(crate) fn cache(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&path).unwrap();
    path
}

pub(crate) struct Printed {
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command and checks its exit code.
pub(crate) trait Run {
    fn exits(&mut self, code: i32) -> Printed;

    #[track_caller]
    fn succeeds(&mut self) -> Printed {
        self.exits(0)
    }

    #[track_caller]
    fn fails(&mut self) -> Printed {
        self.exits(1)
    }
}

impl Run for Command {
    #[track_caller]
    fn exits(&mut self, code: i32) -> Printed {
        let program = self.get_program().to_owned();
        let output = match self.output() {
            Ok(output) => output,
            Err(error) => panic!("cannot start {}: {error}", program.display()),
        };
        let printed = Printed {
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        };
        assert_eq!(
            output.status.code(),
            Some(code),
            "{} {:?}\n{}\n{}",
            program.display(),
            self.get_args().collect::<Vec<_>>(),
            printed.stdout,
            printed.stderr
        );
        printed
    }
}

#[track_caller]
pub(crate) fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
pub(crate) fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} in:\n{text}");
}

/// Every file below a directory, by relative path.
pub(crate) type Files = BTreeMap<String, String>;

pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::write(self.with_parents(path), content).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        read(&self.path(path))
    }

    /// Replaces the one occurrence of `old`.
    #[track_caller]
    pub(crate) fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert_eq!(text.matches(old).count(), 1, "{old:?} in {path}:\n{text}");
        self.write(path, text.replace(old, new));
    }

    pub(crate) fn append(&self, path: &str, more: &str) {
        self.write(path, self.read(path) + more);
    }

    pub(crate) fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).unwrap();
    }

    pub(crate) fn link(&self, path: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.with_parents(path)).unwrap();
    }

    /// Copies the files of a directory in `fn-config/`, but not its subdirectories.
    pub(crate) fn copy_fn_config(&self, from: &str, to: &str) {
        for entry in fs::read_dir(repository().join("fn-config").join(from)).unwrap() {
            let entry = entry.unwrap();
            if entry.path().is_file() {
                let path = format!("{to}/{}", entry.file_name().display());
                self.write(&path, read(&entry.path()));
            }
        }
    }

    /// Copies `fn-config/environments`, and the Component that it lists.
    pub(crate) fn copy_environments(&self) {
        for path in [
            "environments/base",
            "environments/dev",
            "environments/staging",
            "environments/prod",
            "kustomize/component",
        ] {
            self.copy_fn_config(path, path);
        }
    }

    pub(crate) fn files(&self, directory: &str) -> Files {
        let root = self.path(directory);
        ignore::WalkBuilder::new(&root)
            .standard_filters(false)
            .filter_entry(|entry| entry.file_name() != ".git")
            .build()
            .map(|entry| entry.unwrap().into_path())
            .filter(|path| path.is_file())
            .map(|path| {
                let name = path.strip_prefix(&root).unwrap().display().to_string();
                (name, read(&path))
            })
            .collect()
    }

    pub(crate) fn file_names(&self, directory: &str) -> Vec<String> {
        self.files(directory).into_keys().collect()
    }

    /// The objects in all files below a directory.
    pub(crate) fn objects(&self, directory: &str) -> Objects {
        let texts: Vec<_> = self.files(directory).into_values().collect();
        Objects::parse(&texts.join("\n---\n"))
    }

    /// A command line, split at spaces, that runs in the sandbox. Its `PATH` starts with the
    /// sandbox's `bin` and the binary under test.
    pub(crate) fn command(&self, line: &str) -> Command {
        let first = [self.path("bin"), Path::new(BINARY).parent().unwrap().to_owned()];
        let inherited = env::var_os("PATH").unwrap();
        let path = env::join_paths(first.into_iter().chain(env::split_paths(&inherited)));

        let mut words = line.split(' ');
        let mut command = Command::new(words.next().unwrap());
        command
            .args(words)
            .current_dir(self.0.path())
            .env("PATH", path.unwrap())
            .env("KPT_CACHE_DIR", self.path("kpt-cache"))
            // No command here talks to a cluster, and none may find the user's.
            .env("KUBECONFIG", "/dev/null")
            .env("GIT_CONFIG_GLOBAL", "/dev/null");
        command
    }

    /// Commits all of a directory to `main`, making it a repository first if need be.
    pub(crate) fn commit(&self, directory: &str) {
        for step in ["init --initial-branch main", "add --all", "commit -m test"] {
            let author = "-c user.name=test -c user.email=test@example.com";
            self.command(&format!("git -C {directory} {author} {step}")).succeeds();
        }
    }

    fn with_parents(&self, path: &str) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}
