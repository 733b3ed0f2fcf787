//! The cost of defaults and overlays.

use anyhow::{Result, ensure};

use crate::race::{Entrant, Track};
use crate::{FUNCTION, Section, inputs, tables};

pub(super) const SECTIONS: &[(&str, &str, Section)] = &[("layers", tables::GROWTH, layers)];

fn layers(track: &Track) -> Result<()> {
    let [plain, small, large] = [inputs::written_out(2000), inputs::layered(2000), inputs::layered(20_000)];
    let [plain, small, large] =
        [(&plain, 3), (&small, 3), (&large, 1)].map(|(input, runs)| Entrant::new(FUNCTION, input, runs));
    for entrant in [plain, small] {
        ensure!(track.trial(entrant, "input")?.stdout.matches(":1.5.0").count() >= 2000, "not every image got its tag");
    }
    let [plain, small, large] = track.race(5, [plain, small, large])?;
    tables::growth("2,000 Workloads written out, and the same through defaults and an overlay", &plain, &small);
    tables::growth("2,000 to 20,000 Workloads with those layers", &small, &large);
    Ok(())
}
