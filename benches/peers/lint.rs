//! The cost of `check` on plain manifests.

use std::fs;

use anyhow::{Result, ensure};

use crate::race::{Entrant, Track};
use crate::tables::{self, megabytes};
use crate::{BINARY, Section, real};

pub(super) const SECTIONS: &[(&str, &str, Section)] =
    &[("check", tables::AGAINST_PEERS, against_peer), ("check", tables::GROWTH, growth)];

const CHECK: &[&str] = &[BINARY, "check", "large.yaml"];

fn against_peer(track: &Track) -> Result<()> {
    let manifests = real::manifests(real::COPIES, track)?;
    fs::write(track.path("large.yaml"), &manifests)?;
    let peer =
        Entrant { exit_code: 1, ..Entrant::new(&["kube-score", "score", "--output-format=ci", "large.yaml"], "", 1) };
    // It also exits with 1 if it can't read its input.
    ensure!(track.trial(peer, "input")?.stdout.lines().count() > 1000, "kube-score did not score the manifests");
    let [ours, peer] = track.race(5, [Entrant::new(CHECK, "", 5), peer])?;
    tables::against_peer(
        &format!("`check` on {} of real manifests", megabytes(&manifests)),
        &ours,
        "kube-score",
        &peer,
    );
    Ok(())
}

fn growth(track: &Track) -> Result<()> {
    let small = real::manifests(real::COPIES / 10, track)?;
    fs::write(track.path("small.yaml"), &small)?;
    let [from, to] =
        track.race(5, [Entrant::new(&[BINARY, "check", "small.yaml"], "", 3), Entrant::new(CHECK, "", 1)])?;
    tables::growth(&format!("`check` on {}, and on ten times that", megabytes(&small)), &from, &to);
    Ok(())
}
