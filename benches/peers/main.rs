//! Runs krm-workload and its peers side by side, as whole processes: `cargo bench [-- SECTION]`.
//!
//! It needs `helm`, `kustomize` and GNU `time` on the PATH. `docs/performance.md` has the figures.

mod inputs;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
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

struct Bench {
    directory: PathBuf,
}

impl Bench {
    fn command(&self, words: &[&str], stdout: Stdio) -> Result<Command> {
        let (program, arguments) = words.split_first().context("no program")?;
        let mut command = Command::new(program);
        // No cluster is asked anything.
        command.args(arguments).current_dir(&self.directory).env("KUBECONFIG", "/dev/null");
        command.stdin(File::open(self.file("input"))?).stdout(stdout).stderr(Stdio::null());
        Ok(command)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.directory.join(name)
    }

    /// A first run under GNU time gives the memory and leaves its stdout in the file `output`.
    fn measure(&self, words: &[&str], input: &str, runs: usize, exit_code: i32) -> Result<Cost> {
        fs::write(self.file("input"), input)?;
        let timed = [&["time", "--quiet", "--format=%M", "--output=peak"], words].concat();
        let status =
            self.command(&timed, File::create(self.file("output"))?.into())?.status().context("cannot run GNU time")?;
        ensure!(status.code() == Some(exit_code), "`{}` ended with {status}", words.join(" "));
        ensure!(fs::metadata(self.file("output"))?.len() > 100, "`{}` printed nothing", words.join(" "));
        let peak_kib: f64 = fs::read_to_string(self.file("peak"))?.trim().parse()?;

        let mut times = Vec::new();
        for _ in 0..runs {
            let mut command = self.command(words, Stdio::null())?;
            let start = Instant::now();
            command.status()?;
            times.push(start.elapsed().as_secs_f64() * 1000.0);
        }
        times.sort_by(f64::total_cmp);
        Ok(Cost { milliseconds: times[runs / 2], peak_mib: peak_kib / 1024.0 })
    }

    fn one(&self) -> Result<()> {
        fs::write(self.file("input"), "")?;
        ensure!(
            self.command(&["helm", "create", "chart"], Stdio::null())?.status().context("cannot run helm")?.success()
        );
        let input = inputs::workloads(1);
        compare("one Workload", &self.measure(OURS, &input, 201, 0)?, "helm", &self.measure(HELM, "", 31, 0)?);
        Ok(())
    }

    fn foreign(&self) -> Result<()> {
        let input = inputs::foreign(20_000);
        let work = format!("{:.1} MB of foreign items", input.len() as f64 / 1e6);
        compare(&work, &self.measure(OURS, &input, 9, 0)?, "kyaml", &self.measure(KYAML, &input, 3, 0)?);
        println!("  (twice the input plus 10 MiB is {:.0} MiB)", 2.0 * input.len() as f64 / MIB + 10.0);
        Ok(())
    }

    fn many(&self) -> Result<()> {
        let first = self.measure(OURS, &inputs::workloads(2000), 15, 0)?;
        let output = fs::read_to_string(self.file("output"))?;
        let (again, kyaml) = (self.measure(OURS, &output, 15, 0)?, self.measure(KYAML, &output, 3, 0)?);
        compare("2,000 Workloads, first render", &first, "kyaml", &kyaml);
        compare("2,000 Workloads, re-render", &again, "kyaml", &kyaml);
        // After a later function has run, every object differs from its successor and is written again.
        let moved = output.replace("\n    labels:\n", "\n    namespace: prod\n    labels:\n");
        compare("2,000 Workloads, all rewritten", &self.measure(OURS, &moved, 15, 0)?, "kyaml", &kyaml);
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
        let small = self.measure(OURS, &input(count), 15, exit_code)?;
        let large = self.measure(OURS, &input(count * 10), 7, exit_code)?;
        let (time, memory) = (large.milliseconds / small.milliseconds, large.peak_mib / small.peak_mib);
        println!(
            "{:<34} {small} -> {large}  time x{time:.1}, memory x{memory:.1}",
            format!("{count} -> {} {what}", count * 10)
        );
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
    let bench = Bench { directory: Path::to_owned(directory.path()) };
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
