//! A stop hook that sleeps for longer than the pod is given to stop.

use super::survey::command::{is_shell, program_name, unwrapped};
use super::survey::{Pod, list_at, number};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};
use crate::yaml::Node;

rules! {
    HOOK_PAST_GRACE_PERIOD = "hook-past-grace-period", Warning,
        when "a `preStop` hook sleeps for longer than the grace period",
        cure "shorten the sleep, or raise `terminationGracePeriodSeconds`",
        example "preStop: {sleep: {seconds: 60}}",
        source "https://kubernetes.io/docs/concepts/containers/container-lifecycle-hooks/";
}

const DEFAULT_GRACE_PERIOD: i64 = 30;

pub(super) fn check(pod: &Pod<'_>, warnings: &mut Warnings<'_>) {
    for hook in pod.containers.iter().filter_map(|container| container.at(&["lifecycle", "preStop"])) {
        let grace = number(pod.spec.get("terminationGracePeriodSeconds")).unwrap_or(DEFAULT_GRACE_PERIOD);
        if let Some(seconds) = sleep_of(hook).filter(|seconds| *seconds > grace as f64) {
            let time = if seconds.is_finite() { format!("{seconds} s") } else { "ever".to_owned() };
            let message = format!(
                "the hook sleeps for {time}, and the pod is killed after {grace} s, so the program has no time to stop; shorten the sleep, or raise `terminationGracePeriodSeconds`"
            );
            warnings.add(Rule::HOOK_PAST_GRACE_PERIOD, (&pod.controller, hook), &message);
        }
    }
}

/// The seconds that a hook is sure to sleep.
fn sleep_of(hook: &Node) -> Option<f64> {
    if let Some(seconds) = number(hook.at(&["sleep", "seconds"])) {
        return Some(seconds as f64);
    }
    let words: Vec<_> = unwrapped(list_at(hook, &["exec", "command"])).iter().filter_map(Node::as_str).collect();
    match words.as_slice() {
        [shell, .., option, script] if is_shell(shell) && option.starts_with('-') && option.ends_with('c') => {
            Some(sleep_of_script(script))
        }
        words => sleep_of_command(words.iter().copied()),
    }
}

/// Only the steps before the first branch or loop count.
fn sleep_of_script(script: &str) -> f64 {
    let is_straight = |step: &&str| {
        let first = step.split_whitespace().next().unwrap_or_default();
        !matches!(first, "if" | "case" | "for" | "while" | "until" | "test" | "[" | "[[" | "exit")
            && !step.contains(['(', '{'])
    };
    let lines = script.lines().filter(|line| !line.trim_start().starts_with('#'));
    let steps = lines.flat_map(|line| line.split(';')).flat_map(|part| part.split("&&"));
    // What follows `||` runs only if the step fails.
    let commands = steps.take_while(is_straight).filter_map(|step| step.split("||").next());
    commands.filter_map(|command| sleep_of_command(command.split_whitespace().skip_while(|word| *word == "exec"))).sum()
}

fn sleep_of_command<'w>(mut words: impl Iterator<Item = &'w str>) -> Option<f64> {
    if program_name(words.next()?) != "sleep" {
        return None;
    }
    let seconds = |word: &str| {
        let units = [("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86400.0), ("", 1.0)];
        let (count, unit) = units.into_iter().find_map(|(suffix, unit)| Some((word.strip_suffix(suffix)?, unit)))?;
        count.parse::<f64>().ok().filter(|count| !count.is_nan()).map(|count| count * unit)
    };
    words.map(seconds).sum()
}
