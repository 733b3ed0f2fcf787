//! What a list of words runs.

use crate::yaml::Node;

/// Programs that run the rest of their words as they are.
const WRAPPERS: [&str; 7] = ["catatonit", "dumb-init", "env", "nice", "nohup", "tini", "tini-static"];
const SHELLS: [&str; 11] = ["ash", "bash", "cmd", "csh", "dash", "fish", "ksh", "powershell", "pwsh", "sh", "zsh"];

/// The name of the program that a word stands for, without its folder or `.exe`.
pub(crate) fn program_name(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    name.strip_suffix(".exe").unwrap_or(name)
}

pub(crate) fn is_shell(word: &str) -> bool {
    SHELLS.contains(&program_name(word))
}

/// The words from the real program on, past wrappers such as `tini --` and `env NAME=VALUE`.
pub(crate) fn unwrapped(mut words: &[Node]) -> &[Node] {
    while let Some((first, rest)) = words.split_first()
        && first.as_str().is_some_and(|word| WRAPPERS.contains(&program_name(word)))
    {
        // What follows an option may be its value, so only `--` shows where the program starts.
        let is_setting = |word: &&Node| word.as_str().is_some_and(|word| is_assignment(word) || word.starts_with('-'));
        let (settings, program) = rest.split_at(rest.iter().take_while(is_setting).count());
        if settings.last().and_then(Node::as_str).is_some_and(|word| word != "--" && word.starts_with('-')) {
            break;
        }
        words = program;
    }
    words
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| name.chars().all(is_name_character))
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// A variable as a shell writes it.
pub(crate) struct ShellVariable<'a> {
    pub name: &'a str,
    pub has_braces: bool,
}

/// Each `$NAME`, `${NAME}` and `${NAME:-default}`. `$$` is an escaped `$`.
pub(crate) fn shell_variables(mut text: &str) -> impl Iterator<Item = ShellVariable<'_>> {
    std::iter::from_fn(move || {
        loop {
            let after = text.split_once('$')?.1;
            let opened = after.strip_prefix('{');
            let start = opened.unwrap_or(after);
            let rest = start.trim_start_matches(is_name_character);
            let name = start.strip_suffix(rest)?;
            text = after.strip_prefix('$').unwrap_or(rest);
            if !name.is_empty() && (opened.is_none() || rest.starts_with('}') || rest.starts_with(":-")) {
                return Some(ShellVariable { name, has_braces: opened.is_some() });
            }
        }
    })
}

/// Whether the whole text is one `${...}` or `$NAME`, as envsubst and Flux fill in before the cluster sees it.
pub(crate) fn is_placeholder(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('$') else { return false };
    match rest.strip_prefix(['{', '(']) {
        Some(inner) => inner.split_once(['}', ')']).is_some_and(|(_, after)| after.is_empty()),
        None => rest.chars().all(is_name_character),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_a_shells_variables() {
        let found = super::shell_variables("$A/${B}$$C $(D) ${E:-1} ${env:F} ${G.H} $$$I é$");
        assert_eq!(found.map(|variable| variable.name).collect::<Vec<_>>(), ["A", "B", "E", "I"]);
    }
}
