//! `${NAME}` for one of the container's variables, in words that no shell reads.

use std::cell::LazyCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::survey::command::{is_placeholder, is_shell, program_name, shell_variables, unwrapped};
use super::survey::{Holder, MOST_SOURCES, Pod, Survey, list_at, references};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::yaml::Node;

rules! {
    VARIABLE_WITHOUT_SHELL = "variable-without-shell", Warning,
        when "`${NAME}` names one of the container's variables, and its command runs no shell",
        cure "write `$(NAME)`, or run a shell",
        example "args: ['--host=${HOST}']",
        source "https://kubernetes.io/docs/tasks/inject-data-application/define-command-argument-container/";
}

/// Programs that hand their words to a shell, or that give `$NAME` a meaning themselves.
const EXPANDERS: [&str; 14] = [
    "awk",
    "envsubst",
    "flock",
    "fluent-bit",
    "jq",
    "logstash",
    "make",
    "mvn",
    "runuser",
    "sed",
    "ssh",
    "su",
    "watch",
    "yq",
];
/// Languages whose code may use `$NAME` or start a shell, and the option that takes code.
const INLINE_CODE: [(&str, &str); 6] =
    [("node", "-e"), ("perl", "-e"), ("php", "-r"), ("python", "-c"), ("python3", "-c"), ("ruby", "-e")];

#[derive(Clone, Copy, PartialEq)]
enum Reader {
    /// A shell or the like, or the image's entry point, which is often a shell script.
    MayExpand,
    /// Spring fills in `${NAME}` in `--` options and in variables. The JVM itself never does.
    Java,
    Literal,
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    survey.pods.iter().for_each(|pod| check_pod(pod, survey, warnings));
}

fn check_pod<'a>(pod: &Pod<'a>, survey: &Survey<'a>, warnings: &mut Warnings<'_>) {
    for container in &pod.containers {
        let declared = LazyCell::new(|| Variables::of(container, pod, survey));
        let mut report = |node: &Node, needs_braces: bool, cure: &dyn Fn(&str) -> String| {
            let mut variables = shell_variables(node.as_str().unwrap_or_default());
            if let Some(found) = variables.find(|one| (one.has_braces || !needs_braces) && declared.contains(one.name))
            {
                let (name, cure) = (quoted(found.name), cure(found.name));
                let message =
                    format!("no shell runs here, so the program gets this reference to {name} as text; {cure}");
                warnings.add(Rule::VARIABLE_WITHOUT_SHELL, (&pod.controller, node), &message);
            }
        };
        let (command, args) = (container.list("command"), container.list("args"));
        let reader = Reader::of(command, args);
        let cure = |name: &str| format!("write {}, which Kubernetes expands", quoted(&format!("$({name})")));
        for word in command.iter().chain(args).filter(|word| reader.takes_literally(word)) {
            report(word, false, &cure);
        }
        if reader == Reader::Literal {
            let entries = container.list("env").iter().filter(|entry| !names_itself(entry));
            entries.filter_map(|entry| entry.get("value")).for_each(|value| report(value, true, &cure));
        }
        for path in Pod::handlers(container).filter_map(|handler| handler.at(&["httpGet", "path"])) {
            report(path, true, &|_| "write its value here".to_owned());
        }
        for words in Pod::handlers(container).map(|handler| list_at(handler, &["exec", "command"])) {
            let reader = Reader::of(words, &[]);
            for word in words.iter().filter(|word| reader.takes_literally(word)) {
                report(word, false, &|_| "run the command as one line after `sh` and `-c`".to_owned());
            }
        }
    }
}

impl Reader {
    fn of(command: &[Node], args: &[Node]) -> Self {
        let Some(program) = unwrapped(command).first().and_then(Node::as_str).map(program_name) else {
            return Self::MayExpand;
        };
        let runs_code = |word| INLINE_CODE.contains(&(program, word));
        // A shell counts in any position, since there is no end to wrappers such as `timeout 5 sh -c`.
        let mut words = command.iter().chain(args).filter_map(Node::as_str);
        if words.any(|word| is_shell(word) || word.ends_with(".sh") || runs_code(word))
            || program.contains("entrypoint")
            || EXPANDERS.contains(&program)
            || program.starts_with("otelcol")
        {
            Self::MayExpand
        } else if program == "java" {
            Self::Java
        } else {
            Self::Literal
        }
    }

    fn takes_literally(self, word: &Node) -> bool {
        self == Self::Literal || (self == Self::Java && word.as_str().is_some_and(|word| !word.starts_with("--")))
    }
}

/// What a container is sure to get. A value such as `HOST: ${HOST}` shows that a tool fills in this name before the
/// cluster sees it, so that one does not count.
struct Variables<'a> {
    /// With their text, if that is written here.
    own: HashMap<&'a str, Option<&'a str>>,
    /// From `envFrom`, each after its prefix.
    sources: Vec<(&'a str, Rc<Holder<'a>>)>,
}

impl<'a> Variables<'a> {
    fn of(container: &'a Node, pod: &Pod<'_>, survey: &Survey<'a>) -> Self {
        let own = container.list("env").iter().filter_map(|entry| Some((entry.text("name")?, entry.text("value"))));
        let sources = container.list("envFrom").iter().take(MOST_SOURCES).filter_map(|entry| {
            let reference = references::of_variables(entry).find(|reference| !reference.is_optional)?;
            let holder = survey.holder(reference.kind, reference.name, pod.namespace())?;
            Some((entry.text("prefix").unwrap_or_default(), holder))
        });
        Self { own: own.collect(), sources: sources.collect() }
    }

    /// `env` wins over `envFrom`, and a later source over an earlier one.
    fn contains(&self, name: &str) -> bool {
        let mut inherited =
            self.sources.iter().rev().filter_map(|(prefix, holder)| holder.variable(name.strip_prefix(prefix)?));
        let value = self.own.get(name).copied().or_else(|| inherited.next().map(Node::as_str));
        value.is_some_and(|value| !value.is_some_and(is_filled_in))
    }
}

fn is_filled_in(value: &str) -> bool {
    is_placeholder(value) && !value.starts_with("$(")
}

/// That is a matter for `self-extending-variable`.
fn names_itself(entry: &Node) -> bool {
    shell_variables(entry.text("value").unwrap_or_default()).any(|variable| Some(variable.name) == entry.text("name"))
}
