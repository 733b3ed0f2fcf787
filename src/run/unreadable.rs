//! What is said of a file that can't be parsed.

use super::input::Input;
use crate::finding::{Finding, Rule, Subject};
use crate::yaml::{self, Span};

const HELM_CURE: &str = "this is a Helm template, which is no YAML until Helm has rendered it; list its chart in `.krmignore`, or pass the output of `helm template`";

/// What only a chart's templates say inside `{{ }}`. Alerting rules and dashboards have braces too.
const HELM_WORDS: [&str; 6] = [".Values", ".Release.", ".Chart.", ".Capabilities.", "include \"", "toYaml "];

pub fn cause<'e>(file: &Input, error: &'e yaml::Error) -> &'e str {
    if is_helm_template(file) { HELM_CURE } else { &error.message }
}

pub fn finding(file: &Input, source: u32, error: &yaml::Error) -> Finding {
    let subject = Subject { path: file.name.as_str().into(), source, ..Subject::default() };
    Finding::new(Rule::UNREADABLE_FILE, &subject, "", Span::at(error.offset), cause(file, error))
}

/// A template may happen to parse, since `{{ x }}` is also a map in a map. One in a chart's `templates/` is known by
/// its place.
pub fn in_chart(file: &Input) -> Option<yaml::Error> {
    Some(yaml::Error::new(memchr::memmem::find(&file.bytes, b"{{")?, HELM_CURE))
}

fn is_helm_template(file: &Input) -> bool {
    String::from_utf8_lossy(&file.bytes).lines().filter(|line| !line.trim_start().starts_with('#')).any(|line| {
        let mut actions = line.split("{{").skip(1).filter_map(|rest| rest.split("}}").next());
        line.starts_with("{{") || actions.any(|action| HELM_WORDS.iter().any(|word| action.contains(word)))
    })
}
