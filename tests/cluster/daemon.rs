//! A server process that can't outlive the tests.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// The servers live in statics, which Rust never drops. So each runs under a shell that waits for
/// the end of its stdin, which comes however the test process ends, and then cleans up.
const KEEPER: &str = r#"trap '' INT HUP TERM; "$@" & read -r _; kill -KILL $!; wait; rm -rf "$0""#;

const PATIENCE: Duration = Duration::from_secs(180);

pub(crate) struct Daemon {
    keeper: Child,
    directory: PathBuf,
}

impl Daemon {
    /// Runs `program` with `arguments`, split at blanks, in a new directory that holds `files`.
    pub(crate) fn start(program: &Path, arguments: &str, files: &[(&str, &str)]) -> Self {
        if let Err(error) = Command::new(program).arg("--help").output() {
            panic!("can't run {}: {error}", program.display());
        }
        let directory = tempfile::tempdir().unwrap().keep();
        for (name, text) in files {
            fs::write(directory.join(name), text).unwrap();
        }
        let log = File::create(directory.join("log")).unwrap();
        let keeper = Command::new("sh")
            .args(["-c", KEEPER])
            .args([&directory, program])
            .args(arguments.split_whitespace())
            .current_dir(&directory)
            // A server answers many tests at once.
            .env_remove("GOMAXPROCS")
            .stdin(Stdio::piped())
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        Self { keeper, directory }
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.directory.join(name)
    }

    /// Panics with the daemon's log if `ready` never holds.
    pub(crate) fn wait_until(&self, what: &str, ready: impl Fn() -> bool) {
        let start = Instant::now();
        while !ready() {
            assert!(
                start.elapsed() < PATIENCE,
                "gave up waiting until {what}:\n{}",
                fs::read_to_string(self.file("log")).unwrap_or_default()
            );
            sleep(Duration::from_millis(200));
        }
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // Waiting closes the keeper's stdin first.
        self.keeper.wait().ok();
    }
}

/// Loopback ports that are free now, all different.
pub(crate) fn free_ports<const N: usize>() -> [u16; N] {
    [(); N].map(|()| TcpListener::bind("127.0.0.1:0").unwrap()).map(|listener| listener.local_addr().unwrap().port())
}
