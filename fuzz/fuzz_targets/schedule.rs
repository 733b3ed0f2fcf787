//! The schedules of CronJobs.

#![no_main]

#[allow(dead_code)]
#[path = "../../src/finding"]
mod finding {
    pub mod wording;
}
#[path = "../../src/kube/validate/schedule.rs"]
mod schedule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let verdict = schedule::check(text);
    if let Err(message) = &verdict {
        assert!(message.chars().count() < 1000, "{message:?}");
    }
    // Kubernetes ignores what follows `*-`, and refuses a `TZ` even there.
    if verdict.is_err() || text.contains('@') || text.to_ascii_uppercase().contains("TZ") {
        return;
    }
    let fields: Vec<_> = text.split_whitespace().collect();
    assert_eq!(fields.len(), 5, "a schedule has five fields");
    // Neither the blanks between fields nor the case of a name mean anything, and a list may say a thing twice.
    assert_eq!(schedule::check(&fields.join("  ").to_ascii_uppercase()), Ok(()));
    let doubled: Vec<_> = fields.iter().map(|field| format!("{field},{field}")).collect();
    assert_eq!(schedule::check(&doubled.join(" ")), Ok(()));
});
