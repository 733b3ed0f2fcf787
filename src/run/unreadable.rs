//! What is said of a file that can't be parsed.

use super::input::Input;
use crate::finding::{Finding, Rule, Subject, rules};
use crate::yaml::{self, Span};

rules! {
    UNREADABLE_FILE = "unreadable-file", Always,
        when "`render` or `check` meets a file that is no YAML or JSON, such as a Helm template",
        cure "mend it, or list it in `.krmignore`",
        example "name: {{ .Release.Name }}-web",
        source "gate.md#which-files-are-read";
}

const HELM_CURE: &str = "this is a Helm template, which is no YAML until Helm has rendered it; list its chart in `.krmignore`, or pass the output of `helm template`";

/// What only a chart's templates say inside `{{ }}`. Alerting rules and dashboards have braces too.
const HELM_WORDS: [&str; 6] = [".Values", ".Release.", ".Chart.", ".Capabilities.", "include \"", "toYaml "];

pub(crate) fn cause<'e>(file: &Input, error: &'e yaml::Error) -> &'e str {
    if is_helm_template(file, error) { HELM_CURE } else { &error.message }
}

pub(crate) fn finding(file: &Input, source: u32, error: &yaml::Error) -> Finding {
    let subject = Subject { path: file.name.as_str().into(), source, ..Subject::default() };
    Finding::new(Rule::UNREADABLE_FILE, &subject, "", Span::at(error.offset), cause(file, error))
}

/// A template may happen to parse, since `{{ x }}` is also a map in a map. One in a chart's `templates/` is known by
/// its place.
pub(crate) fn in_chart(file: &Input) -> Option<yaml::Error> {
    Some(yaml::Error::new(memchr::memmem::find(&file.bytes, b"{{")?, HELM_CURE))
}

/// An action in quotes may be a mere string, so it counts only on the line that can't be parsed.
fn is_helm_template(file: &Input, error: &yaml::Error) -> bool {
    let faulty = yaml::Cursor::at(&file.bytes, error.offset).line;
    let text = String::from_utf8_lossy(&file.bytes);
    text.lines().zip(1..).filter(|(line, _)| !line.trim_start().starts_with('#')).any(|(line, number)| {
        let is_quoted = line.split("{{").next().is_some_and(|before| before.contains(['"', '\'']));
        let mut actions = line.split("{{").skip(1).filter_map(|rest| rest.split("}}").next());
        let is_helms = actions.any(|action| HELM_WORDS.iter().any(|word| action.contains(word)));
        line.starts_with("{{") || (is_helms && (!is_quoted || number == faulty))
    })
}
