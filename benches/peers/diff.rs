//! The cost of `diff`.

use std::fs;

use anyhow::{Result, ensure};

use crate::race::{Entrant, Track};
use crate::tables::{self, megabytes};
use crate::{BINARY, Section, real};

pub(super) const SECTIONS: &[(&str, &str, Section)] =
    &[("diff", tables::AGAINST_PEERS, against_peer), ("diff", tables::GROWTH, growth)];

const DIFF: &[&str] = &[BINARY, "diff", "--fail-on=none", "large-old.yaml", "large-new.yaml"];

/// In the new version one image in `every` is another. Returns the old one.
fn write_versions(track: &Track, name: &str, copies: usize, every: usize) -> Result<String> {
    let old = real::manifests(copies, track)?;
    let is_an_image =
        |line: &str| line.trim_start_matches([' ', '-']).starts_with("image: ") && !line.contains(['\'', '"']);
    let mut turns = (0..every).cycle();
    let change = |line: &str| {
        if is_an_image(line) && turns.next() == Some(0) {
            line.replace("image: ", "image: mirror.example.com/")
        } else {
            line.to_owned()
        }
    };
    fs::write(track.path(format!("{name}-new.yaml")), old.split_inclusive('\n').map(change).collect::<String>())?;
    fs::write(track.path(format!("{name}-old.yaml")), &old)?;
    Ok(old)
}

fn against_peer(track: &Track) -> Result<()> {
    for (every, which) in [(20, "one image in 20"), (1, "every image")] {
        let size = megabytes(&write_versions(track, "large", real::COPIES, every)?);
        let (ours, peer) =
            (Entrant::new(DIFF, "", 5), Entrant::new(&["dyff", "between", "large-old.yaml", "large-new.yaml"], "", 1));
        ensure!(
            track.trial(ours, "input")?.stdout.matches("restart").count() > 1000 / every,
            "the changes were not found"
        );
        let [ours, peer] = track.race(5, [ours, peer])?;
        tables::against_peer(&format!("`diff` of two versions of {size}, with {which} changed"), &ours, "dyff", &peer);
    }
    Ok(())
}

fn growth(track: &Track) -> Result<()> {
    let size = megabytes(&write_versions(track, "small", real::COPIES / 10, 1)?);
    let small = Entrant::new(&[BINARY, "diff", "--fail-on=none", "small-old.yaml", "small-new.yaml"], "", 3);
    let [from, to] = track.race(5, [small, Entrant::new(DIFF, "", 1)])?;
    tables::growth(&format!("`diff` of {size}, and of ten times that"), &from, &to);
    Ok(())
}
