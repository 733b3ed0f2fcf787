//! A CronJob's schedule, in the dialect that Kubernetes reads (that of the Go module robfig/cron, version 3).

use crate::finding::wording::{quoted, suggestion};

const SHORTHANDS: [&str; 7] = ["@hourly", "@daily", "@midnight", "@weekly", "@monthly", "@yearly", "@annually"];
/// In a leap year.
const DAYS_OF_MONTH: [u64; 12] = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

struct Field {
    name: &'static str,
    lowest: u64,
    highest: u64,
    /// The names of the values, from the lowest on.
    words: &'static [&'static str],
}

const MINUTE: Field = Field { name: "minute", lowest: 0, highest: 59, words: &[] };
const HOUR: Field = Field { name: "hour", lowest: 0, highest: 23, words: &[] };
const DAY: Field = Field { name: "day of the month", lowest: 1, highest: 31, words: &[] };
const MONTH: Field = Field {
    name: "month",
    lowest: 1,
    highest: 12,
    words: &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"],
};
const WEEKDAY: Field =
    Field { name: "weekday", lowest: 0, highest: 6, words: &["sun", "mon", "tue", "wed", "thu", "fri", "sat"] };

/// The values that one field of a schedule allows.
#[derive(Clone, Copy, Default)]
struct Values {
    bits: u64,
    /// Whether it says `*`. A day must suit both of its fields if one does, and else either.
    is_any: bool,
}

/// Whether the server takes the schedule, and it ever fires.
pub(super) fn check(text: &str) -> Result<(), String> {
    match fires(text) {
        Ok(true) => Ok(()),
        Ok(false) => Err(format!("{} never fires, since no such time exists; correct it", quoted(text))),
        Err(cause) => Err(format!("{} is no schedule: {cause}", quoted(text))),
    }
}

pub(super) fn fires(text: &str) -> Result<bool, String> {
    if text.contains("TZ") {
        return Err("it can't name a time zone; move that to `timeZone`".to_owned());
    }
    if let Some(interval) = text.strip_prefix("@every ") {
        let cure = "write an interval in `h`, `m` and `s`, such as `@every 1h30m`";
        return if is_duration(interval) { Ok(true) } else { Err(cure.to_owned()) };
    }
    if text.starts_with('@') {
        let cause = || format!("there is no such shorthand; {}", suggestion(text, SHORTHANDS));
        return if SHORTHANDS.contains(&text) { Ok(true) } else { Err(cause()) };
    }
    let [minute, hour, day, month, weekday] = text.split_whitespace().take(6).collect::<Vec<_>>()[..] else {
        return Err("write five fields: minute, hour, day of the month, month and weekday".to_owned());
    };
    let (minutes, hours, days) = (MINUTE.read(minute)?, HOUR.read(hour)?, DAY.read(day)?);
    let (months, weekdays) = (MONTH.read(month)?, WEEKDAY.read(weekday)?);
    let first_day = u64::from(days.bits.trailing_zeros());
    let has_day =
        DAYS_OF_MONTH.iter().zip(1..).any(|(last, month)| months.bits >> month & 1 == 1 && first_day <= *last);
    let has_weekday = months.bits != 0 && weekdays.bits != 0;
    let has_date = if days.is_any || weekdays.is_any { has_day && has_weekday } else { has_day || has_weekday };
    Ok(minutes.bits != 0 && hours.bits != 0 && has_date)
}

impl Field {
    fn read(&self, list: &str) -> Result<Values, String> {
        list.split(',').filter(|range| !range.is_empty()).try_fold(Values::default(), |all, range| {
            let more = self.range(range)?;
            Ok(Values { bits: all.bits | more.bits, is_any: all.is_any || more.is_any })
        })
    }

    fn range(&self, text: &str) -> Result<Values, String> {
        let (span, step) = text.split_once('/').map_or((text, None), |(span, step)| (span, Some(step)));
        let (low, high) = span.split_once('-').map_or((span, None), |(low, high)| (low, Some(high)));
        let is_star = matches!(low, "*" | "?");
        let (first, last) = match high {
            _ if is_star => (self.lowest, self.highest),
            Some(high) => (self.value(low)?, self.value(high)?),
            None if step.is_some() => (self.value(low)?, self.highest),
            None => (self.value(low)?, self.value(low)?),
        };
        if first > last {
            return Err(format!("the range {} runs backwards; split it in two", quoted(span)));
        }
        let step = match step {
            Some(step) => number(step)
                .and_then(|step| usize::try_from(step).ok())
                .filter(|step| *step > 0)
                .ok_or_else(|| format!("{} is no step; write 1 or more", quoted(step)))?,
            None => 1,
        };
        let bits = (first..=last).step_by(step).fold(0, |bits, value| bits | 1 << value);
        Ok(Values { bits, is_any: is_star && step == 1 })
    }

    fn value(&self, text: &str) -> Result<u64, String> {
        let Self { name, lowest, highest, words } = *self;
        let named =
            words.iter().zip(lowest..).find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|(_, value)| value);
        named.or_else(|| number(text)).filter(|value| (lowest..=highest).contains(value)).ok_or_else(|| {
            let names = words.first().zip(words.last());
            let names = names.map(|(first, last)| format!(", or `{first}` to `{last}`")).unwrap_or_default();
            format!("{} is no {name}; write {lowest} to {highest}{names}", quoted(text))
        })
    }
}

fn number(text: &str) -> Option<u64> {
    text.parse::<i64>().ok()?.try_into().ok()
}

/// Whether Go reads it as a duration, which counts nanoseconds in 63 bits.
fn is_duration(text: &str) -> bool {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return true;
    }
    let mut nanoseconds = 0.0;
    loop {
        let (count, after) = rest.split_at(rest.find(|c| !is_numeric(c)).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let length = match unit {
            "ns" => 1.0,
            "us" | "\u{b5}s" | "\u{3bc}s" => 1e3,
            "ms" => 1e6,
            "s" => 1e9,
            "m" => 60e9,
            "h" => 3600e9,
            _ => return false,
        };
        let Ok(count) = count.parse::<f64>() else { return false };
        nanoseconds += count * length;
        if after.is_empty() {
            return nanoseconds < 2_f64.powi(63);
        }
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn takes_what_kubernetes_runs() {
        for text in
            ["0 3 * * *", "*/15 9-17 ? JAN-mar mon,fri", "5/10 * * * *", "0 0 29 2 *", "@daily", "@every 1.5h9s"]
        {
            assert_eq!(check(text), Ok(()));
        }
    }

    #[test]
    fn names_the_part_that_is_wrong() {
        for (text, words) in [
            ("61 * * * *", "`61` is no minute"),
            ("0 0 * * 7", "0 to 6, or `sun` to `sat`"),
            ("0 0 0 * * *", "five fields"),
            ("0 22-2 * * *", "backwards"),
            ("*/0 * * * *", "no step"),
            ("CRON_TZ=UTC 0 0 * * *", "`timeZone`"),
            ("@dayly", "`@daily`"),
            ("@every 1d", "interval"),
        ] {
            assert!(check(text).is_err_and(|message| message.contains(words)), "{text}");
        }
    }

    #[test]
    fn a_weekday_is_an_alternative_to_a_day_that_never_comes() {
        for text in ["0 0 31 2 *", "0 0 31 4,6 ?", "0 0 30 feb */1", ", * * * *"] {
            assert!(check(text).is_err_and(|message| message.contains("never fires")), "{text}");
        }
        for text in ["0 0 31 2 mon", "0 0 31 2 */2", "0 0 31 2,3 *"] {
            assert_eq!(check(text), Ok(()));
        }
    }
}
