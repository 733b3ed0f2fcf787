//! As much of Rust's grammar as it takes to find paths: words, `::` and brackets, without comments and literals.

#[derive(Debug, PartialEq)]
pub(crate) enum Token<'a> {
    /// A word, `::`, or one character of punctuation.
    Text(&'a str),
    /// With its opening bracket.
    Group(char, Vec<Token<'a>>),
}

pub(crate) fn tokens(mut source: &str) -> Vec<Token<'_>> {
    group(&mut source)
}

pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(is_in_word)
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Reads up to and including a closing bracket.
fn group<'a>(rest: &mut &'a str) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        if let Some(after) = after_comment_or_literal(rest) {
            *rest = after;
            continue;
        }
        let length = match first {
            _ if is_in_word(first) => rest.find(|next| !is_in_word(next)).unwrap_or(rest.len()),
            _ if rest.starts_with("::") => 2,
            _ => first.len_utf8(),
        };
        let text;
        (text, *rest) = rest.split_at(length);
        match first {
            '(' | '[' | '{' => tokens.push(Token::Group(first, group(rest))),
            ')' | ']' | '}' => break,
            _ if first.is_whitespace() => {}
            _ => tokens.push(Token::Text(text)),
        }
    }
    tokens
}

fn after_comment_or_literal(text: &str) -> Option<&str> {
    fn after<'a>(text: &'a str, end: &str) -> Option<&'a str> {
        Some(text.split_once(end).map_or("", |(_, rest)| rest))
    }
    if let Some(comment) = text.strip_prefix("//") {
        return after(comment, "\n");
    }
    if let Some(comment) = text.strip_prefix("/*") {
        return after(comment, "*/");
    }
    if let Some(raw) = text.strip_prefix('r').or(text.strip_prefix("br")) {
        let (hashes, quoted) = raw.split_at(raw.find(|next| next != '#')?);
        return after(quoted.strip_prefix('"')?, &format!("\"{hashes}"));
    }
    let mut characters = text.chars();
    let quote = characters.next().filter(|first| matches!(first, '"' | '\''))?;
    let is_lifetime = quote == '\'' && !text.starts_with("'\\") && text.chars().nth(2) != Some('\'');
    if is_lifetime {
        return Some(characters.as_str().trim_start_matches(is_in_word));
    }
    while let Some(next) = characters.next().filter(|next| *next != quote) {
        if next == '\\' {
            characters.next();
        }
    }
    Some(characters.as_str())
}
