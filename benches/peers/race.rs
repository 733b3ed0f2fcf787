//! Times whole processes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub(crate) struct Cost {
    /// The median of the runs.
    pub milliseconds: f64,
    pub peak_mib: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct Entrant<'a> {
    pub words: &'a [&'a str],
    pub stdin: &'a str,
    /// How often it runs in each round.
    pub runs: usize,
    pub exit_code: i32,
}

impl<'a> Entrant<'a> {
    pub(crate) fn new(words: &'a [&'a str], stdin: &'a str, runs: usize) -> Self {
        Self { words, stdin, runs, exit_code: 0 }
    }
}

pub(crate) struct Trial {
    pub peak_mib: f64,
    pub stdout: String,
}

/// The directory in which every command runs.
pub(crate) struct Track(pub PathBuf);

impl Track {
    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }

    pub(crate) fn command(&self, words: &[&str]) -> Result<Command> {
        let (program, arguments) = words.split_first().context("no program")?;
        let mut command = Command::new(program);
        // No cluster is asked anything.
        command.args(arguments).current_dir(&self.0).env("KUBECONFIG", "/dev/null");
        // cargo sets this, and the loader's search through it would add a tenth to a short run.
        command.env_remove("LD_LIBRARY_PATH");
        Ok(command)
    }

    /// Runs once under GNU time, and leaves the input in the named file.
    pub(crate) fn trial(&self, entrant: Entrant<'_>, name: &str) -> Result<Trial> {
        fs::write(self.path(name), entrant.stdin)?;
        let timed = [&["time", "--quiet", "--format=%M", "--output=peak"], entrant.words].concat();
        let output =
            self.command(&timed)?.stdin(File::open(self.path(name))?).output().context("cannot run GNU time")?;
        ensure!(
            output.status.code() == Some(entrant.exit_code),
            "`{}` ended with {}: {:.500}",
            entrant.words.join(" "),
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
        let peak_kib: f64 = fs::read_to_string(self.path("peak"))?.trim().parse()?;
        Ok(Trial { peak_mib: peak_kib / 1024.0, stdout: String::from_utf8(output.stdout)? })
    }

    /// The entrants take turns, so that a machine whose speed drifts favours none.
    pub(crate) fn race<const N: usize>(&self, rounds: usize, entrants: [Entrant<'_>; N]) -> Result<[Cost; N]> {
        let mut peaks = [0.0; N];
        for (lane, entrant) in entrants.iter().enumerate() {
            peaks[lane] = self.trial(*entrant, &lane.to_string())?.peak_mib;
        }
        let mut times = [const { Vec::new() }; N];
        for (lane, entrant) in entrants.iter().enumerate().cycle().take(rounds * N) {
            for _ in 0..entrant.runs {
                let mut command = self.command(entrant.words)?;
                command.stdin(File::open(self.path(lane.to_string()))?).stdout(Stdio::null()).stderr(Stdio::null());
                let start = Instant::now();
                command.status()?;
                times[lane].push(start.elapsed().as_secs_f64() * 1000.0);
            }
        }
        Ok(std::array::from_fn(|lane| {
            times[lane].sort_by(f64::total_cmp);
            Cost { milliseconds: times[lane][times[lane].len() / 2], peak_mib: peaks[lane] }
        }))
    }
}
