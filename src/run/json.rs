//! Respells JSON so that kubectl's YAML parser reads it as its JSON parser would.

use std::fmt::Write;
use std::str::Chars;

use serde::de::IgnoredAny;

/// Nothing unless the document is a JSON object. The result is JSON still, laid out as it was.
pub(super) fn as_yaml(document: &str) -> Option<String> {
    let json = document.trim_ascii();
    if !json.starts_with('{') || serde_json::from_str::<IgnoredAny>(json).is_err() {
        return None;
    }
    let mut yaml = String::with_capacity(json.len());
    let mut chars = json.chars();
    while let Some(c) = chars.next() {
        // YAML wants a colon on the line of its key.
        if c == ':' {
            yaml.truncate(yaml.trim_ascii_end().len());
        }
        yaml.push(c);
        if c == '"' {
            copy_string(&mut chars, &mut yaml)?;
        }
    }
    Some(yaml)
}

/// Copies up to the closing quote.
fn copy_string(chars: &mut Chars<'_>, yaml: &mut String) -> Option<()> {
    loop {
        // YAML has no surrogates, so a run of `\u` escapes is decoded as a whole.
        for c in char::decode_utf16(std::iter::from_fn(|| next_code_unit(chars))) {
            push(c.unwrap_or(char::REPLACEMENT_CHARACTER), yaml);
        }
        match chars.next()? {
            '"' => {
                yaml.push('"');
                return Some(());
            }
            '\\' => match chars.next()? {
                '/' => yaml.push('/'),
                escaped => yaml.extend(['\\', escaped]),
            },
            c => push(c, yaml),
        }
    }
}

/// Reads `\uXXXX` if that comes next.
fn next_code_unit(chars: &mut Chars<'_>) -> Option<u16> {
    let (digits, rest) = chars.as_str().strip_prefix("\\u")?.split_at_checked(4)?;
    *chars = rest.chars();
    u16::from_str_radix(digits, 16).ok()
}

fn push(c: char, yaml: &mut String) {
    // YAML refuses some of these, and takes others for line breaks.
    if c.is_control() || matches!(c, '"' | '\\' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') {
        let _ = write!(yaml, "\\u{:04x}", u32::from(c));
    } else {
        yaml.push(c);
    }
}
