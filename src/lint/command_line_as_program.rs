//! A whole command line in the first word of a command, where the runtime looks for a file of that name.

use super::survey::command::unwrapped;
use super::survey::{Pod, list_at};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};

rules! {
    COMMAND_LINE_AS_PROGRAM = "command-line-as-program", Warning,
        when "the first word of a container's, probe's or hook's command is a whole command line",
        cure "split it, or run it with `sh -c`",
        example "command: ['npm run start']",
        source "https://kubernetes.io/docs/tasks/inject-data-application/define-command-argument-container/";
}

pub(super) fn check(pod: &Pod<'_>, warnings: &mut Warnings<'_>) {
    for container in &pod.containers {
        let handlers = Pod::handlers(container).map(|handler| list_at(handler, &["exec", "command"]));
        for program in handlers.chain([container.list("command")]).filter_map(|words| unwrapped(words).first()) {
            if program.as_str().is_some_and(is_command_line) {
                // The line is not quoted, since it may hold a password.
                let message = "this whole line is taken for the name of one program, which won't be found; make each word an entry of the list, or put `sh` and `-c` before it";
                warnings.add(Rule::COMMAND_LINE_AS_PROGRAM, (&pod.controller, program), message);
            }
        }
    }
}

/// A path may have spaces too, as `/opt/My App/run` has.
fn is_command_line(text: &str) -> bool {
    let Some((first, rest)) = text.trim().split_once(char::is_whitespace) else { return false };
    let mut later = rest.split_whitespace();
    if later.clone().any(|word| word.starts_with(['-', '/', '$', '|', '&', ';', '<', '>', '"', '\'', '.'])) {
        return true;
    }
    match first.rsplit_once(['/', '\\']) {
        None => true,
        Some((folder, name)) if folder.ends_with("bin") || name.contains('.') => true,
        Some(_) => later.all(|word| !word.contains(['/', '\\']) && !word.starts_with(char::is_uppercase)),
    }
}
