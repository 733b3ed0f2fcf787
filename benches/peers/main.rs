//! Runs krm-workload and its peers side by side, as whole processes: `cargo bench [-- SECTION...]`.
//!
//! It needs `helm`, `kpt`, `kustomize`, `kube-score`, `dyff` and GNU `time` on the PATH, and `KRM_WORKLOAD_REAL`. It
//! prints the tables of `docs/performance.md`.

mod diff;
mod import;
mod inputs;
mod layers;
mod lint;
mod race;
mod real;
mod tables;

use std::fs;

use anyhow::{Context, Result, ensure};

use race::{Entrant, Track};
use tables::{grouped, megabytes};

const BINARY: &str = env!("CARGO_BIN_EXE_krm-workload");
const FUNCTION: &[&str] = &[BINARY];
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

type Section = fn(&Track) -> Result<()>;

/// Each has a name, and the head of the table that its rows belong to.
const SECTIONS: [(&str, &str, Section); 6] = [
    ("one", tables::AGAINST_PEERS, one),
    ("foreign", tables::AGAINST_PEERS, foreign),
    ("many", tables::AGAINST_PEERS, many),
    ("odd", tables::GROWTH, odd),
    ("scaling", tables::GROWTH, scaling),
    ("directories", tables::ALONE, directories),
];

fn one(track: &Track) -> Result<()> {
    ensure!(track.command(&["helm", "create", "chart"])?.output().context("cannot run helm")?.status.success());
    let [ours, helm] =
        track.race(51, [Entrant::new(FUNCTION, &inputs::workloads(1), 21), Entrant::new(HELM, "", 1)])?;
    tables::against_peer("one Workload", &ours, "`helm template`", &helm);
    Ok(())
}

fn foreign(track: &Track) -> Result<()> {
    let input = real::resource_list(10_000_000)?;
    let entrants = [Entrant::new(FUNCTION, &input, 7), Entrant::new(KYAML, &input, 1)];
    ensure!(track.trial(entrants[0], "input")?.stdout.starts_with(&input), "the items did not pass through");
    let [ours, kyaml] = track.race(5, entrants)?;
    tables::against_peer(&format!("{} of real files, passed through", megabytes(&input)), &ours, "kyaml", &kyaml);
    Ok(())
}

fn many(track: &Track) -> Result<()> {
    let input = inputs::workloads(2000);
    let output = track.trial(Entrant::new(FUNCTION, &input, 1), "input")?.stdout;
    let relabelled =
        output.replace("    port: 8080\n    probes:", "    port: 8080\n    labels: {team: a}\n    probes:");
    // Each object now counts as edited by hand.
    let moved = output.replace("\n    labels:\n", "\n    namespace: prod\n    labels:\n")
        + "functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: s}, data: {edits: undo}}\n";
    ensure!(moved.matches("namespace: prod").count() == 8000, "not every object was changed");
    let ours = |input| Entrant::new(FUNCTION, input, 3);
    ensure!(
        track.trial(ours(&relabelled), "input")?.stdout.matches("\n      team: a\n").count() == 8000,
        "not every object got the label"
    );
    let [first, again, rewritten, undone, kyaml] = track
        .race(5, [ours(&input), ours(&output), ours(&relabelled), ours(&moved), Entrant::new(KYAML, &output, 1)])?;
    tables::against_peer("2,000 Workloads, first render", &first, "kyaml", &kyaml);
    tables::against_peer("2,000 Workloads, re-render", &again, "kyaml", &kyaml);
    tables::against_peer("2,000 Workloads, all rewritten for a new label", &rewritten, "kyaml", &kyaml);
    tables::against_peer("2,000 Workloads, all rewritten after an edit of each object", &undone, "kyaml", &kyaml);
    Ok(())
}

fn odd(track: &Track) -> Result<()> {
    let input = inputs::foreign(10_100);
    let [plain, odd] = track.race(
        21,
        [Entrant::new(FUNCTION, &input, 1), Entrant::new(FUNCTION, &(input.clone() + &inputs::odd_item()), 1)],
    )?;
    tables::growth(
        &format!("{} of plain items, and then one with an anchor and a folded scalar", megabytes(&input)),
        &plain,
        &odd,
    );
    Ok(())
}

fn scaling(track: &Track) -> Result<()> {
    let scale = |what: &str, count: usize, input: fn(usize) -> String, exit_code: i32| -> Result<()> {
        let (small, large) = (input(count), input(count * 10));
        let entrant = |input, runs| Entrant { exit_code, ..Entrant::new(FUNCTION, input, runs) };
        let [small, large] = track.race(5, [entrant(&small, 3), entrant(&large, 1)])?;
        tables::growth(&format!("{} to {} {what}", grouped(count), grouped(count * 10)), &small, &large);
        Ok(())
    };
    scale("items", 2000, inputs::foreign, 0)?;
    scale("Workloads", 2000, inputs::workloads, 0)?;
    scale("Workloads, each with the ConfigMap, Secret and claim that it uses", 1000, inputs::references, 0)?;
    scale("Workloads, and as many `images` rules", 1000, inputs::image_rules, 0)?;
    scale("Workloads, and as many mutators of their sub-package", 1000, inputs::subpackage_mutators, 0)?;
    scale("components", 2000, inputs::components, 0)?;
    scale("env entries", 4000, inputs::env_entries, 0)?;
    scale("pipeline entries", 6000, inputs::pipeline_entries, 0)?;
    scale("patches that name no object", 300, inputs::stray_patches, 1)?;
    scale("findings", 4000, inputs::findings, 1)?;

    let edited = |count| {
        Ok::<_, anyhow::Error>(inputs::edited(
            &track.trial(Entrant::new(FUNCTION, &inputs::workloads(count), 1), "input")?.stdout,
        ))
    };
    let (small, large) = (edited(100)?, edited(1000)?);
    ensure!(
        track.trial(Entrant::new(FUNCTION, &small, 1), "input")?.stdout.matches("rule: edit-kept").count() == 100,
        "not every edit was kept"
    );
    let [small, large] = track.race(5, [Entrant::new(FUNCTION, &small, 3), Entrant::new(FUNCTION, &large, 1)])?;
    tables::growth("100 to 1,000 Workloads that each keep an edit", &small, &large);
    Ok(())
}

fn directories(track: &Track) -> Result<()> {
    const FILE: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
    let deepest = track.path("nested").join("d/".repeat(1500));
    fs::create_dir_all(&deepest)?;
    fs::write(deepest.join("a.yaml"), FILE)?;
    // Each level has two links to the next, so there are 2^18 ways to the file.
    for level in 0..=18 {
        let directory = track.path(format!("levels/{level}"));
        fs::create_dir_all(&directory)?;
        if level == 18 {
            fs::write(directory.join("a.yaml"), FILE)?;
            continue;
        }
        for name in ["a", "b"] {
            std::os::unix::fs::symlink(format!("../{}", level + 1), directory.join(name))?;
        }
    }
    for (what, path) in [("1,500 nested directories", "nested"), ("18 levels of doubled links", "levels/0")] {
        let words = [BINARY, "check", path];
        let exit_code = track.command(&words)?.output()?.status.code().context("`check` was killed")?;
        let [cost] = track.race(5, [Entrant { exit_code, ..Entrant::new(&words, "", 1) }])?;
        tables::alone(&format!("`check` on {what}{}", if exit_code == 0 { "" } else { ", which it refuses" }), &cost);
    }
    Ok(())
}

fn main() -> Result<()> {
    let directory = tempfile::tempdir()?;
    let track = Track(directory.path().to_owned());
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut sections = [&SECTIONS, layers::SECTIONS, import::SECTIONS, lint::SECTIONS, diff::SECTIONS].concat();
    let mut names: Vec<_> = sections.iter().map(|(name, ..)| *name).collect();
    names.dedup();
    sections.sort_by_key(|(_, head, _)| {
        [tables::AGAINST_PEERS, tables::GROWTH, tables::ALONE].iter().position(|it| it == head)
    });
    ensure!(wanted.iter().all(|name| names.contains(&name.as_str())), "the sections are: {}", names.join(", "));

    let mut table = "";
    for (name, head, section) in sections {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            if std::mem::replace(&mut table, head) != head {
                println!("\n{head}");
            }
            section(&track)?;
        }
    }
    Ok(())
}
