//! Adds, replaces and removes entries of a list, in block or flow style.

use std::collections::BTreeMap;

use super::patch::cannot_edit;
use super::source::{line_start, newline_of, next_line};
use super::{EntryStyle, Error, Patch, Span};

/// Where a list that is the value of a key stands in its source.
#[derive(Debug)]
pub struct ListLayout {
    form: Form,
    /// The content of each entry.
    entries: Vec<Span>,
    /// The text ends in a block scalar with no line break, which a new line would change.
    unterminated: bool,
}

#[derive(Debug)]
enum Form {
    Block {
        key: Span,
    },
    Flow {
        span: Span,
    },
    /// No entries yet: the value is null or `[]`.
    Empty {
        key: Span,
        value: Span,
        in_flow: bool,
    },
    /// The map lacks the key.
    Absent {
        name: &'static str,
        in_flow: bool,
        last_key: Span,
        last_value_end: usize,
    },
    /// An alias, an anchored list or no list at all.
    Fixed {
        span: Span,
    },
}

/// Changes to a list. Each text is an entry in the list's [`EntryStyle`].
#[derive(Debug, Default)]
pub struct ListEdit {
    /// What takes the place of an entry; nothing removes it.
    pub replaced: BTreeMap<usize, Vec<String>>,
    pub appended: Vec<String>,
}

impl ListEdit {
    pub fn remove(&mut self, index: usize) {
        self.replaced.insert(index, Vec::new());
    }
}

impl ListLayout {
    fn of(form: Form, entries: Vec<Span>) -> Self {
        Self { form, entries, unterminated: false }
    }

    pub fn list(key: Span, span: Span, flow: bool, entries: Vec<Span>) -> Self {
        Self::of(if flow { Form::Flow { span } } else { Form::Block { key } }, entries)
    }

    pub fn empty(key: Span, value: Span, in_flow: bool) -> Self {
        Self::of(Form::Empty { key, value, in_flow }, Vec::new())
    }

    /// A list under a key that a map does not have yet.
    pub fn absent(name: &'static str, in_flow: bool, last_key: Span, last_value_end: usize) -> Self {
        Self::of(Form::Absent { name, in_flow, last_key, last_value_end }, Vec::new())
    }

    pub fn fixed(span: Span) -> Self {
        Self::of(Form::Fixed { span }, Vec::new())
    }

    pub fn unterminated(self, unterminated: bool) -> Self {
        Self { unterminated, ..self }
    }

    pub fn style(&self, source: &str) -> EntryStyle {
        let column = match self.form {
            Form::Block { key } => dash_line(source, key.end()).map(|line| indentation(source, line)),
            Form::Empty { key, in_flow: false, .. } | Form::Absent { last_key: key, in_flow: false, .. } => {
                Some(indentation(source, line_start(source, key.start())))
            }
            _ => None,
        };
        column.map_or(EntryStyle::Flow, |column| EntryStyle::Block { column, newline: newline_of(source) })
    }

    /// Adds the edit to `patch`.
    pub fn apply(&self, source: &str, edit: ListEdit, patch: &mut Patch) -> Result<(), Error> {
        if edit.replaced.is_empty() && edit.appended.is_empty() {
            return Ok(());
        }
        match (&self.form, self.style(source)) {
            (&Form::Block { key }, EntryStyle::Block { column, .. }) => {
                let lines = self.block_lines(source, key, column).ok_or_else(|| cannot_edit(key.start()))?;
                let survivors = lines.len() - edit.replaced.values().filter(|texts| texts.is_empty()).count();
                if survivors == 0 && edit.appended.is_empty() {
                    patch.insert(after_colon(source, key)?, " []");
                }
                let last_stays = !edit.replaced.contains_key(&lines.len().saturating_sub(1));
                for (index, texts) in edit.replaced {
                    patch.replace(*lines.get(index).ok_or_else(|| cannot_edit(key.start()))?, texts.concat());
                }
                if let Some(last) = lines.last().filter(|_| !edit.appended.is_empty()) {
                    let offset = if self.unterminated && last_stays && last.end() == source.len() {
                        last.start()
                    } else {
                        last.end()
                    };
                    patch.insert_lines(offset, edit.appended);
                }
            }
            (&Form::Flow { span }, _) => {
                self.edit_flow(source, span, edit, patch).ok_or_else(|| cannot_edit(span.start()))?
            }
            (&Form::Empty { key, value, .. }, style) => {
                let colon = after_colon(source, key)?;
                let end = value.end().max(colon);
                // A comment between the key and its `[]` stays.
                let between = source.get(colon..value.start()).unwrap_or_default();
                let old = if between.contains('#') { value } else { Span::new(colon, end) };
                if let EntryStyle::Block { .. } = style {
                    if between.contains(['&', '!']) {
                        return Err(cannot_edit(colon));
                    }
                    patch.remove(old);
                    patch.insert_lines(next_line(source, end), edit.appended);
                } else {
                    patch.replace(old, format!(" [{}]", edit.appended.join(",")));
                }
            }
            (&Form::Absent { name, last_key, last_value_end, .. }, EntryStyle::Block { column, newline }) => {
                let offset = if self.unterminated {
                    line_start(source, last_key.start())
                } else {
                    end_of_block(source, last_value_end, column)
                };
                let key = format!("{}{name}:{newline}", " ".repeat(column));
                patch.insert_lines(offset, [key].into_iter().chain(edit.appended));
            }
            (&Form::Absent { name, last_value_end, .. }, _) => {
                patch.insert(
                    separator_after(source, last_value_end),
                    format!(",\"{name}\":[{}]", edit.appended.join(",")),
                );
            }
            (&(Form::Fixed { span } | Form::Block { key: span }), _) => return Err(cannot_edit(span.start())),
        }
        Ok(())
    }

    /// The whole lines of each entry: from its dash to the end of its foot comments.
    /// A comment in the dash's own column may be about any neighbour, so it belongs to none.
    fn block_lines(&self, source: &str, key: Span, column: usize) -> Option<Vec<Span>> {
        // Blank lines may be part of a block scalar, of this entry or of the one before it.
        let is_one_line = |entry: &Span| {
            let line = source.get(line_start(source, entry.start())..entry.end()).unwrap_or_default();
            let (before, text) =
                line.split_at_checked(line.len().saturating_sub(entry.range().len())).unwrap_or_default();
            before.trim_ascii() == "-" && !text.contains(['\n', '\r']) && !text.contains(": ")
        };
        let blanks_are_free = self.entries.iter().all(is_one_line);
        let mut after = key.end();
        let lines = self.entries.iter().map(|entry| {
            let start = dash_line(source, after).filter(|line| indentation(source, *line) == column)?;
            let mut end = end_of_block(source, entry.end().max(start), column);
            if blanks_are_free {
                end = next_line(source, source.get(..end)?.trim_ascii_end().len());
            }
            after = end.saturating_sub(1);
            (entry.range().is_empty() || start <= entry.start()).then(|| Span::new(start, end))
        });
        lines.collect()
    }

    fn edit_flow(&self, source: &str, span: Span, mut edit: ListEdit, patch: &mut Patch) -> Option<()> {
        let mut comma_before: Option<usize> = None;
        let mut any_kept = false;
        let mut end = span.start() + 1;
        for (index, entry) in self.entries.iter().enumerate() {
            let start = next_token(source, comma_before.map_or(end, |comma| comma + 1));
            end = separator_after(source, entry.end().max(start));
            let comma_after = Some(next_token(source, end)).filter(|at| source.as_bytes().get(*at) == Some(&b','));
            match edit.replaced.remove(&index) {
                Some(texts) if texts.is_empty() => {
                    patch.remove(Span::new(start, end));
                    if let Some(comma) = if any_kept { comma_before } else { comma_after } {
                        let next = next_token(source, comma + 1);
                        let has_comment = source.get(comma..next)?.contains('#');
                        patch.remove(Span::new(comma, if has_comment { comma + 1 } else { next }));
                    }
                }
                Some(texts) => {
                    patch.replace(Span::new(start, end), texts.join(","));
                    any_kept = true;
                }
                None => any_kept = true,
            }
            comma_before = comma_after;
        }
        if !edit.appended.is_empty() {
            patch.insert(end, format!("{}{}", if any_kept { "," } else { "" }, edit.appended.join(",")));
        }
        (end < span.end()).then_some(())
    }
}

fn after_colon(source: &str, key: Span) -> Result<usize, Error> {
    let colon = next_token(source, key.end());
    let own_line = source.get(key.end()..colon).is_some_and(|gap| !gap.contains(['\n', '\r']));
    (own_line && source.as_bytes().get(colon) == Some(&b':'))
        .then_some(colon + 1)
        .ok_or_else(|| cannot_edit(key.start()))
}

fn indentation(source: &str, line: usize) -> usize {
    source.get(line..).unwrap_or_default().bytes().take_while(|byte| *byte == b' ').count()
}

/// The start of each line after the one that holds `offset`, with its text.
fn lines_after(source: &str, offset: usize) -> impl Iterator<Item = (usize, &str)> {
    let mut start = next_line(source, offset);
    std::iter::from_fn(move || {
        let line = start..next_line(source, start);
        start = line.end;
        Some((line.start, source.get(line).filter(|text| !text.is_empty())?))
    })
}

/// The first later line that starts with a dash.
fn dash_line(source: &str, after: usize) -> Option<usize> {
    lines_after(source, after).find(|(_, text)| text.trim_ascii_start().starts_with('-')).map(|(start, _)| start)
}

/// The first later line that has text at or left of `column`. Blank lines before it may be
/// part of a block scalar, so they count as part of the block.
fn end_of_block(source: &str, content_end: usize, column: usize) -> usize {
    lines_after(source, content_end)
        .find(|(start, text)| !text.trim_ascii().is_empty() && indentation(source, *start) <= column)
        .map_or(source.len(), |(start, _)| start)
}

/// The first byte at or after `offset` that is neither blank nor in a comment.
fn next_token(source: &str, mut offset: usize) -> usize {
    loop {
        match source.as_bytes().get(offset) {
            Some(b'#') => offset = next_line(source, offset),
            Some(byte) if byte.is_ascii_whitespace() => offset += 1,
            _ => return offset,
        }
    }
}

/// The end of a flow entry. An empty value leaves its `:`, anchor or tag after the content.
fn separator_after(source: &str, mut end: usize) -> usize {
    loop {
        let token = next_token(source, end);
        match source.get(token..).and_then(|rest| rest.chars().next()) {
            Some(',' | ']' | '}') | None => return end,
            Some(c) => end = token + c.len_utf8(),
        }
    }
}
