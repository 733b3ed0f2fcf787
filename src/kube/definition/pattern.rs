//! The regular expressions of schemas, which are written for Go.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use regex::{Regex, RegexBuilder};
use smol_str::SmolStr;

pub(super) const LARGEST_PATTERN: usize = 1 << 20;

/// Each is compiled once for a run.
#[derive(Default)]
pub(crate) struct Patterns(Mutex<HashMap<SmolStr, Pattern>>);

#[derive(Clone)]
pub(super) enum Pattern {
    Compiled(Arc<Regex>),
    TooLarge,
    /// It has a syntax that only Go knows.
    Unknown,
}

impl Patterns {
    pub(super) fn get(&self, text: &str) -> Pattern {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let compile = || match RegexBuilder::new(&from_go(text)).size_limit(LARGEST_PATTERN).build() {
            Ok(regex) => Pattern::Compiled(Arc::new(regex)),
            Err(regex::Error::CompiledTooBig(_)) => Pattern::TooLarge,
            Err(_) => Pattern::Unknown,
        };
        known.entry(text.into()).or_insert_with(compile).clone()
    }
}

/// In Go `\d`, `\s` and `\w` are ASCII, and a class holds no other class and no set operation.
fn from_go(pattern: &str) -> String {
    let (mut rust, mut chars, mut in_class) = (String::new(), pattern.chars().peekable(), false);
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next() {
                Some('d') => rust.push_str("[0-9]"),
                Some('w') => rust.push_str("[0-9A-Za-z_]"),
                Some('s') => rust.push_str(r"[\t\n\f\r ]"),
                Some(literal @ ('<' | '>')) => rust.push(literal),
                escaped => rust.extend(['\\'].into_iter().chain(escaped)),
            },
            '[' if in_class && chars.peek() == Some(&':') => {
                rust.push('[');
                rust.extend(chars.by_ref().take_while(|c| *c != ']').chain([']']));
            }
            '[' | '&' | '~' if in_class => rust.extend(['\\', c]),
            '-' if in_class && rust.ends_with('-') => rust.push_str(r"\-"),
            '[' => {
                in_class = true;
                // A `]` at the start of a class is a letter.
                rust.extend([c].into_iter().chain(chars.next_if_eq(&'^')).chain(chars.next_if_eq(&']')));
            }
            _ => {
                in_class &= c != ']';
                rust.push(c);
            }
        }
    }
    rust
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_means_what_it_means_in_go() {
        for (pattern, taken, refused) in [
            (r"^\d+$", "12", "١٢"),
            (r"^[\w.]+$", "a.b", "é"),
            (r"^[^[]+$", "a]", "a["),
            (r"^[[:alpha:]&&]+$", "a&", "1"),
            (r"^[a\[]b[c]$", "[bc", "[b["),
        ] {
            let Pattern::Compiled(regex) = Patterns::default().get(pattern) else { panic!("{pattern}") };
            assert!(regex.is_match(taken) && !regex.is_match(refused), "{pattern}");
        }
        assert!(matches!(Patterns::default().get("((a{999}){999}){999}"), Pattern::TooLarge));
    }
}
