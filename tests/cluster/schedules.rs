//! Random schedules, most of them nearly right.

use fastrand::Rng;

/// The lowest and highest value of each field, and some of its names.
const FIELDS: [(u32, u32, &[&str]); 5] =
    [(0, 59, &[]), (0, 23, &[]), (1, 31, &[]), (1, 12, &["jan", "FEB", "Dec"]), (0, 6, &["sun", "MON", "Sat"])];
const ODD: [&str; 16] =
    ["", "L", "1W", "1#2", "H", "+1", "-1", "007", "1.5", "*-1", "1-2-3", "1/2/3", "*/", "**", "june", "1-*"];
const SHORTHANDS: [&str; 10] =
    ["@hourly", "@daily", "@midnight", "@weekly", "@monthly", "@yearly", "@annually", "@Daily", "@daily ", "@every"];
const INTERVALS: [&str; 16] = [
    "1h", "1h30m", "90s", "1.5h", ".5m", "1.s", "0", "-1m", "500ms", "1µs", "1d", "1", "h", "1h 30m", ".s", "3000000h",
];

pub(crate) fn random(count: usize, seed: u64) -> Vec<String> {
    let rng = &mut Rng::with_seed(seed);
    let mut schedules: Vec<_> = SHORTHANDS.map(String::from).into();
    schedules.extend(INTERVALS.map(|interval| format!("@every {interval}")));
    while schedules.len() < count {
        let fields = if rng.u8(0..20) == 0 { rng.usize(4..=6) } else { 5 };
        let mut field = |(lowest, highest, names): &(u32, u32, &[&str])| {
            let ranges = if rng.u8(0..4) == 0 { 2 } else { 1 };
            (0..ranges).map(|_| range(*lowest, *highest, names, rng)).collect::<Vec<_>>().join(",")
        };
        let fields: Vec<_> = FIELDS.iter().cycle().take(fields).map(&mut field).collect();
        schedules.push(fields.join(if rng.u8(0..10) == 0 { " \t" } else { " " }));
    }
    schedules
}

fn range(lowest: u32, highest: u32, names: &[&str], rng: &mut Rng) -> String {
    let value = |rng: &mut Rng| match (rng.u8(0..30), rng.choice(names)) {
        (0, _) => (highest + 1).to_string(),
        (1, _) => lowest.saturating_sub(1).to_string(),
        (2..8, _) => highest.to_string(),
        (8..14, Some(name)) => (*name).to_owned(),
        _ => rng.u32(lowest..=highest).to_string(),
    };
    let span = match rng.u8(0..30) {
        0 => ODD[rng.usize(..ODD.len())].to_owned(),
        1 => "?".to_owned(),
        2..12 => "*".to_owned(),
        12..15 => format!("{lowest}-{}", value(rng)),
        15 => format!("{}-{}", value(rng), value(rng)),
        _ => value(rng),
    };
    if rng.u8(0..6) == 0 { format!("{span}/{}", rng.u32(0..=highest + 5)) } else { span }
}
