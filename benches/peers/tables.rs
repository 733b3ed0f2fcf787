//! Prints costs as the Markdown tables of `docs/performance.md`.

use std::fmt;

use crate::race::Cost;

pub(crate) const AGAINST_PEERS: &str = "| Work | krm-workload | Peer | Faster by |\n|---|---|---|---|";
pub(crate) const GROWTH: &str = "| What | From | To | Time | Memory |\n|---|---|---|---|---|";
pub(crate) const ALONE: &str = "| Work | krm-workload |\n|---|---|";

pub(crate) fn against_peer(work: &str, ours: &Cost, peer: &str, theirs: &Cost) {
    println!("| {work} | {ours} | {peer}: {theirs} | {:.1} times |", theirs.milliseconds / ours.milliseconds);
}

pub(crate) fn growth(what: &str, from: &Cost, to: &Cost) {
    let (time, memory) = (to.milliseconds / from.milliseconds, to.peak_mib / from.peak_mib);
    println!("| {what} | {from} | {to} | {time:.1} times | {memory:.1} times |");
}

pub(crate) fn alone(work: &str, cost: &Cost) {
    println!("| {work} | {cost} |");
}

/// `20,000`
pub(crate) fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

pub(crate) fn megabytes(text: &str) -> String {
    format!("{:.1} MB", text.len() as f64 / 1e6)
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.milliseconds {
            ..10.0 => write!(f, "{:.1}", self.milliseconds),
            _ => f.write_str(&grouped(self.milliseconds.round() as usize)),
        }?;
        write!(f, " ms, {} MiB", grouped(self.peak_mib.round() as usize))
    }
}
