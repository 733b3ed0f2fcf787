//! Adds, replaces and removes entries of a list, in block or flow style.

use std::collections::BTreeMap;

use super::patch::cannot_edit;
use super::scan::{
    after_colon, dash_line, end_of_block, end_of_flow_entry, end_of_value, has_property, indentation, next_token,
};
use super::source::{line_start, newline_of, next_line};
use super::{EntryStyle, Error, Patch, Span};

/// Where a list that is the value of a key stands in its source.
#[derive(Debug)]
pub(crate) struct ListLayout {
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
pub(crate) struct ListEdit {
    /// What takes the place of an entry; nothing removes it.
    pub replaced: BTreeMap<usize, Vec<String>>,
    pub appended: Vec<String>,
}

impl ListEdit {
    pub(crate) fn remove(&mut self, index: usize) {
        self.replaced.insert(index, Vec::new());
    }
}

impl ListLayout {
    fn of(form: Form, entries: Vec<Span>) -> Self {
        Self { form, entries, unterminated: false }
    }

    pub(crate) fn list(key: Span, span: Span, flow: bool, entries: Vec<Span>) -> Self {
        Self::of(if flow { Form::Flow { span } } else { Form::Block { key } }, entries)
    }

    pub(crate) fn empty(key: Span, value: Span, in_flow: bool) -> Self {
        Self::of(Form::Empty { key, value, in_flow }, Vec::new())
    }

    /// A list under a key that a map does not have yet.
    pub(crate) fn absent(name: &'static str, in_flow: bool, last_key: Span, last_value_end: usize) -> Self {
        Self::of(Form::Absent { name, in_flow, last_key, last_value_end }, Vec::new())
    }

    pub(crate) fn fixed(span: Span) -> Self {
        Self::of(Form::Fixed { span }, Vec::new())
    }

    pub(crate) fn unterminated(self, unterminated: bool) -> Self {
        Self { unterminated, ..self }
    }

    pub(crate) fn style(&self, source: &str) -> EntryStyle {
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
    pub(crate) fn apply(&self, source: &str, edit: ListEdit, patch: &mut Patch) -> Result<(), Error> {
        if edit.replaced.is_empty() && edit.appended.is_empty() {
            return Ok(());
        }
        match (&self.form, self.style(source)) {
            (&Form::Block { key }, EntryStyle::Block { column, .. }) => {
                self.edit_block(source, key, column, edit, patch)
            }
            (&Form::Flow { span }, _) => {
                self.edit_flow(source, span, edit, patch).ok_or_else(|| cannot_edit(span.start()))
            }
            (&Form::Empty { key, value, .. }, style) => fill(source, key, value, style, edit.appended, patch),
            (&Form::Absent { name, last_key, last_value_end, .. }, EntryStyle::Block { column, newline }) => {
                // A key after `?` need not stand in the map's column.
                after_colon(source, last_key)?;
                let offset = if self.unterminated {
                    line_start(source, last_key.start())
                } else {
                    end_of_value(source, last_value_end, column)
                };
                let key = format!("{}{name}:{newline}", " ".repeat(column));
                patch.insert_key(offset, [key].into_iter().chain(edit.appended), false);
                Ok(())
            }
            (&Form::Absent { name, last_value_end, .. }, _) => {
                let end = end_of_flow_entry(source, last_value_end);
                let text = format!("{},\"{name}\":[{}]", gap(end > last_value_end), edit.appended.join(","));
                patch.insert_key(end, [text], true);
                Ok(())
            }
            (&(Form::Fixed { span } | Form::Block { key: span }), _) => Err(cannot_edit(span.start())),
        }
    }

    fn edit_block(
        &self,
        source: &str,
        key: Span,
        column: usize,
        edit: ListEdit,
        patch: &mut Patch,
    ) -> Result<(), Error> {
        let colon = after_colon(source, key)?;
        let removals = edit.replaced.values().filter(|texts| texts.is_empty()).count();
        let only_removes = removals == edit.replaced.len() && edit.appended.is_empty();
        let lines = self.block_lines(source, key, column, only_removes).ok_or_else(|| cannot_edit(key.start()))?;
        if only_removes && removals == lines.len() {
            if has_property(source, colon) {
                return Err(cannot_edit(colon));
            }
            patch.insert(colon, " []");
        }
        let last_stays = !edit.replaced.contains_key(&lines.len().saturating_sub(1));
        for (index, texts) in edit.replaced {
            patch.replace(*lines.get(index).ok_or_else(|| cannot_edit(key.start()))?, texts.concat());
        }
        if let Some(last) = lines.last() {
            let must_stay_last = self.unterminated && last_stays && last.end() == source.len();
            patch.insert_lines(if must_stay_last { last.start() } else { last.end() }, edit.appended);
        }
        Ok(())
    }

    /// The whole lines of each entry: from its dash to the end of its foot comments.
    /// A comment in the dash's own column may be about any neighbour, so it belongs to none.
    fn block_lines(&self, source: &str, key: Span, column: usize, only_removes: bool) -> Option<Vec<Span>> {
        // Blank lines would become part of a block scalar before them, in an old entry or a new one.
        let is_one_line = |entry: &Span| {
            let before = source.get(line_start(source, entry.start())..entry.start()).unwrap_or_default();
            let line_end = next_line(source, entry.start());
            before.trim_ascii() == "-"
                && entry.end() <= line_end
                && next_token(source, entry.end()) >= end_of_block(source, entry.end(), column)
        };
        let blanks_are_free = only_removes && self.entries.iter().all(is_one_line);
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
        let mut after_empty_value = false;
        let mut end = span.start() + 1;
        for (index, entry) in self.entries.iter().enumerate() {
            let start = next_token(source, comma_before.map_or(end, |comma| comma + 1));
            end = end_of_flow_entry(source, entry.end().max(start));
            let comma_after = Some(next_token(source, end)).filter(|at| source.as_bytes().get(*at) == Some(&b','));
            match edit.replaced.remove(&index) {
                Some(texts) if texts.is_empty() => {
                    patch.replace(Span::new(start, end), gap(std::mem::take(&mut after_empty_value)));
                    if let Some(comma) = if any_kept { comma_before } else { comma_after } {
                        let next = next_token(source, comma + 1);
                        let has_comment = source.get(comma..next)?.contains('#');
                        patch.remove(Span::new(comma, if has_comment { comma + 1 } else { next }));
                    }
                }
                Some(texts) => {
                    patch.replace(Span::new(start, end), texts.join(","));
                    (any_kept, after_empty_value) = (true, false);
                }
                None => (any_kept, after_empty_value) = (true, entry.end() < end),
            }
            comma_before = comma_after;
        }
        if !edit.appended.is_empty() {
            let comma = if any_kept { "," } else { "" };
            patch.insert(end, format!("{}{comma}{}", gap(after_empty_value), edit.appended.join(",")));
        }
        (end < span.end()).then_some(())
    }
}

/// Puts entries in the place of a null or `[]`.
fn fill(
    source: &str,
    key: Span,
    value: Span,
    style: EntryStyle,
    entries: Vec<String>,
    patch: &mut Patch,
) -> Result<(), Error> {
    let colon = after_colon(source, key)?;
    if has_property(source, colon) {
        return Err(cannot_edit(colon));
    }
    let end = value.end().max(colon);
    // A comment between the key and its `[]` stays.
    let has_comment = source.get(colon..value.start()).is_some_and(|between| between.contains('#'));
    let old = if has_comment { value } else { Span::new(colon, end) };
    if let EntryStyle::Block { column, .. } = style {
        patch.remove(old);
        patch.insert_lines(end_of_block(source, end, column), entries);
    } else {
        patch.replace(old, format!(" [{}]", entries.join(",")));
    }
    Ok(())
}

/// Right after a `:` or a tag, some readers take a comma or a bracket for more of the same.
fn gap(after_empty_value: bool) -> &'static str {
    if after_empty_value { " " } else { "" }
}
