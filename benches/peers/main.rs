//! Runs krm-workload and its peers side by side, as whole processes: `cargo bench [-- SECTION]`.
//!
//! It needs `helm`, `kustomize` and GNU `time` on the PATH. `docs/performance.md` has the figures.

mod inputs;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

const OURS: &[&str] = &[env!("CARGO_BIN_EXE_krm-workload")];
const KYAML: &[&str] = &[
    "kustomize",
    "cfg",
    "cat",
    "--include-local",
    "--format=false",
    "--wrap-kind",
    "ResourceList",
    "--wrap-version",
    "config.kubernetes.io/v1",
];
const HELM: &[&str] = &["helm", "template", "app", "chart", "--set", "ingress.enabled=true"];
const MIB: f64 = 1024.0 * 1024.0;

struct Cost {
    /// The median of the runs.
    milliseconds: f64,
    peak_mib: f64,
}

/// A command, its stdin, and how often it runs in each round.
struct Entrant<'a>(&'a [&'a str], &'a str, usize);

struct Bench {
    directory: PathBuf,
}

impl Bench {
    fn command(&self, words: &[&str], stdin: Stdio, stdout: Stdio) -> Result<Command> {
        let (program, arguments) = words.split_first().context("no program")?;
        let mut command = Command::new(program);
        // No cluster is asked anything.
        command.args(arguments).current_dir(&self.directory).env("KUBECONFIG", "/dev/null");
        // cargo sets this, and the loader's search through it would add a tenth to a short run.
        command.env_remove("LD_LIBRARY_PATH");
        command.stdin(stdin).stdout(stdout).stderr(Stdio::null());
        Ok(command)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.directory.join(name)
    }

    /// Runs once under GNU time, which leaves the input in the named file. Gives the peak memory and stdout.
    fn trial(&self, words: &[&str], name: &str, input: &str, exit_code: i32) -> Result<(f64, String)> {
        fs::write(self.file(name), input)?;
        let timed = [&["time", "--quiet", "--format=%M", "--output=peak"], words].concat();
        let mut command = self.command(&timed, File::open(self.file(name))?.into(), Stdio::piped())?;
        let output = command.output().context("cannot run GNU time")?;
        ensure!(output.status.code() == Some(exit_code), "`{}` ended with {}", words.join(" "), output.status);
        ensure!(output.stdout.len() > 100, "`{}` printed nothing", words.join(" "));
        let peak_kib: f64 = fs::read_to_string(self.file("peak"))?.trim().parse()?;
        Ok((peak_kib / 1024.0, String::from_utf8(output.stdout)?))
    }

    /// The entrants take turns, so that a machine whose speed drifts favours none.
    fn race<const N: usize>(&self, rounds: usize, exit_code: i32, entrants: [Entrant<'_>; N]) -> Result<[Cost; N]> {
        let mut peaks = [0.0; N];
        for (lane, Entrant(words, input, _)) in entrants.iter().enumerate() {
            peaks[lane] = self.trial(words, &lane.to_string(), input, exit_code)?.0;
        }
        let mut times = [const { Vec::new() }; N];
        for (lane, Entrant(words, _, runs)) in entrants.iter().enumerate().cycle().take(rounds * N) {
            for _ in 0..*runs {
                let mut command =
                    self.command(words, File::open(self.file(&lane.to_string()))?.into(), Stdio::null())?;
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

    fn one(&self) -> Result<()> {
        let mut create = self.command(&["helm", "create", "chart"], Stdio::null(), Stdio::null())?;
        ensure!(create.status().context("cannot run helm")?.success());
        let [ours, helm] = self.race(51, 0, [Entrant(OURS, &inputs::workloads(1), 21), Entrant(HELM, "", 1)])?;
        compare("one Workload", &ours, "helm", &helm);
        Ok(())
    }

    fn foreign(&self) -> Result<()> {
        let input = inputs::foreign(20_000);
        let [ours, kyaml] = self.race(3, 0, [Entrant(OURS, &input, 3), Entrant(KYAML, &input, 1)])?;
        compare(&format!("{:.1} MB of foreign items", input.len() as f64 / 1e6), &ours, "kyaml", &kyaml);
        println!("  (twice the input plus 10 MiB is {:.0} MiB)", 2.0 * input.len() as f64 / MIB + 10.0);
        Ok(())
    }

    fn many(&self) -> Result<()> {
        let input = inputs::workloads(2000);
        let (_, output) = self.trial(OURS, "input", &input, 0)?;
        // After a later function has run, every object differs from its successor and is written again.
        let moved = output.replace("\n    labels:\n", "\n    namespace: prod\n    labels:\n");
        let entrants =
            [Entrant(OURS, &input, 3), Entrant(OURS, &output, 3), Entrant(OURS, &moved, 3), Entrant(KYAML, &output, 1)];
        let [first, again, rewritten, kyaml] = self.race(5, 0, entrants)?;
        compare("2,000 Workloads, first render", &first, "kyaml", &kyaml);
        compare("2,000 Workloads, re-render", &again, "kyaml", &kyaml);
        compare("2,000 Workloads, all rewritten", &rewritten, "kyaml", &kyaml);
        Ok(())
    }

    fn scaling(&self) -> Result<()> {
        self.scale("items", 2000, inputs::foreign, 0)?;
        self.scale("Workloads", 2000, inputs::workloads, 0)?;
        self.scale("components", 2000, inputs::components, 0)?;
        self.scale("env entries", 10_000, inputs::env_entries, 0)?;
        self.scale("pipeline entries", 6000, inputs::pipeline_entries, 0)?;
        self.scale("findings", 10_000, inputs::findings, 1)
    }

    fn scale(&self, what: &str, count: usize, input: fn(usize) -> String, exit_code: i32) -> Result<()> {
        let [small, large] =
            self.race(5, exit_code, [Entrant(OURS, &input(count), 3), Entrant(OURS, &input(count * 10), 1)])?;
        let (time, memory) = (large.milliseconds / small.milliseconds, large.peak_mib / small.peak_mib);
        let work = format!("{count} -> {} {what}", count * 10);
        println!("{work:<34} {small} -> {large}  time x{time:.1}, memory x{memory:.1}");
        Ok(())
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:>8.1} ms {:>6.1} MiB", self.milliseconds, self.peak_mib)
    }
}

fn compare(work: &str, ours: &Cost, peer: &str, theirs: &Cost) {
    println!("{work:<34} {ours}  {peer:<5} {theirs}  {:.1} times faster", theirs.milliseconds / ours.milliseconds);
}

fn main() -> Result<()> {
    let directory = tempfile::tempdir()?;
    let bench = Bench { directory: directory.path().to_owned() };
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let sections = [
        ("one", Bench::one as fn(&Bench) -> Result<()>),
        ("foreign", Bench::foreign),
        ("many", Bench::many),
        ("scaling", Bench::scaling),
    ];
    let mut chosen =
        sections.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name)).peekable();
    ensure!(chosen.peek().is_some(), "the sections are: one, foreign, many, scaling");
    chosen.try_for_each(|(_, section)| section(&bench))
}
