//! The cost of `import`.

use std::fs;

use anyhow::{Context, Result};

use crate::race::{Entrant, Track};
use crate::tables::{self, grouped};
use crate::{BINARY, Section, real};

pub(super) const SECTIONS: &[(&str, &str, Section)] = &[
    ("import", tables::GROWTH, controllers),
    ("import", tables::GROWTH, environments),
    ("import", tables::ALONE, all_at_once),
];

/// How many Workloads the import gives, so that a run which leaves everything alone can't pass for a quick one.
fn imported(track: &Track, entrant: Entrant<'_>) -> Result<String> {
    Ok(grouped(track.trial(entrant, "input")?.stdout.lines().filter(|line| *line == "kind: Workload").count()))
}

fn controllers(track: &Track) -> Result<()> {
    real::copy_applications(1, &track.path("once"))?;
    real::copy_applications(10, &track.path("tenfold"))?;
    let (once, tenfold) =
        (Entrant::new(&[BINARY, "import", "once"], "", 3), Entrant::new(&[BINARY, "import", "tenfold"], "", 1));
    let what = format!("`import` of {} to {} controllers", imported(track, once)?, imported(track, tenfold)?);
    let [once, tenfold] = track.race(5, [once, tenfold])?;
    tables::growth(&what, &once, &tenfold);

    // An environment can have an object only once, and the copies repeat the other cluster-wide kinds.
    const KINDS: &str =
        "Deployment StatefulSet DaemonSet Job CronJob Service Ingress ServiceAccount ConfigMap Role RoleBinding";
    let is_kept = |text: &&str| KINDS.split(' ').any(|kind| format!("\n{text}").contains(&format!("\nkind: {kind}\n")));
    for (file, copies) in [("once.yaml", 1), ("tenfold.yaml", 10)] {
        let all = format!("\n{}", real::manifests(copies, track)?);
        fs::write(track.path(file), all.split("\n---\n").filter(is_kept).collect::<Vec<_>>().join("\n---\n"))?;
    }
    let scripts = ["once.yaml", "tenfold.yaml"].map(|path| into_a_tree(&format!("--env a={path} --env b={path}")));
    race_scripts(track, "`import` of those as two environments", scripts)
}

/// `--out` must be empty, so each run first removes it.
fn into_a_tree(flags: &str) -> String {
    format!("rm -rf out && '{BINARY}' import {flags} --out out")
}

fn race_scripts(track: &Track, what: &str, [small, large]: [String; 2]) -> Result<()> {
    let [small, large] =
        track.race(5, [Entrant::new(&["sh", "-c", &small], "", 3), Entrant::new(&["sh", "-c", &large], "", 1)])?;
    tables::growth(what, &small, &large);
    Ok(())
}

fn environments(track: &Track) -> Result<()> {
    for index in 0..20 {
        let text = fs::read_to_string(
            real::directory()?.join("envs/osv-workers").join(["prod.yaml", "test.yaml"][index % 2]),
        )?;
        fs::write(track.path(format!("{index}.yaml")), text.replace("memory: 1G", &format!("memory: {}G", index + 1)))?;
    }
    let scripts =
        [2, 20].map(|count| into_a_tree(&(0..count).map(|n| format!("--env e{n}={n}.yaml ")).collect::<String>()));
    race_scripts(track, "`import` of 2 to 20 environments of a real application", scripts)
}

fn all_at_once(track: &Track) -> Result<()> {
    let apps = real::directory()?.join("apps");
    let words = [BINARY, "import", apps.to_str().context("the path is not UTF-8")?];
    let entrant = Entrant::new(&words, "", 1);
    let work = format!("`import` of all real applications at once, giving {} Workloads", imported(track, entrant)?);
    let [cost] = track.race(9, [entrant])?;
    tables::alone(&work, &cost);
    Ok(())
}
