//! Replacements in a source text, leaving every other byte alone.

use super::source::{Error, Span, newline_of};

#[derive(Clone, Debug, Default)]
pub(crate) struct Patch(Vec<Replacement>);

#[derive(Clone, Debug)]
struct Replacement {
    span: Span,
    text: String,
    starts_a_line: bool,
    /// It adds a key, and so must follow what is added to the value of the key before it.
    is_key: bool,
}

impl Patch {
    /// Insertions at one offset keep the order in which they were made.
    pub(super) fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.0.push(Replacement { span, text: text.into(), starts_a_line: false, is_key: false });
    }

    pub(super) fn insert(&mut self, offset: usize, text: impl Into<String>) {
        self.replace(Span::at(offset), text);
    }

    /// Inserts whole lines, at the start of a line or at the end of the text.
    pub(super) fn insert_lines(&mut self, offset: usize, texts: impl IntoIterator<Item = String>) {
        let span = Span::at(offset);
        self.0.extend(texts.into_iter().map(|text| Replacement { span, text, starts_a_line: true, is_key: false }));
    }

    /// Puts whole lines, or none, in the place of others.
    pub(super) fn replace_lines(&mut self, span: Span, text: String) {
        self.0.push(Replacement { span, starts_a_line: !text.is_empty(), text, is_key: false });
    }

    /// Inserts a key of a map with its value: whole lines, unless the map is in braces.
    pub(super) fn insert_key(&mut self, offset: usize, texts: impl IntoIterator<Item = String>, in_flow: bool) {
        let (span, starts_a_line) = (Span::at(offset), !in_flow);
        self.0.extend(texts.into_iter().map(|text| Replacement { span, text, starts_a_line, is_key: true }));
    }

    pub(super) fn remove(&mut self, span: Span) {
        self.replace(span, String::new());
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Orders the replacements, and refuses any that overlap or miss the text.
    pub(crate) fn finish(mut self, source: &str) -> Result<Self, Error> {
        self.0.sort_by_key(|replacement| (replacement.span, replacement.is_key));
        let (mut done, mut mid_line) = (0, false);
        for Replacement { span, text, starts_a_line, .. } in &mut self.0 {
            let kept = source.get(done..span.start()).filter(|_| source.is_char_boundary(span.end()));
            let kept = kept.ok_or_else(|| cannot_edit(span.start()))?;
            let ends_mid_line = |text: &str| text.bytes().last().map(|last| !matches!(last, b'\n' | b'\r'));
            mid_line = ends_mid_line(kept).unwrap_or(mid_line);
            // The source may lack a final line break.
            if *starts_a_line && mid_line {
                text.insert_str(0, newline_of(source));
            }
            mid_line = ends_mid_line(text).unwrap_or(mid_line);
            done = span.end();
        }
        Ok(self)
    }

    /// A part of the source after a finished patch, as pieces that copy nothing.
    pub(crate) fn pieces<'a>(&'a self, source: &'a str, part: Span) -> impl Iterator<Item = &'a str> {
        let first = self.0.partition_point(|replacement| replacement.span.start() < part.start());
        let inside = self.0.iter().skip(first).take_while(move |replacement| replacement.span.end() <= part.end());
        let replacements = inside.map(|replacement| (replacement.span, replacement.text.as_str()));
        let mut done = part.start();
        replacements.chain([(Span::at(part.end()), "")]).flat_map(move |(span, text)| {
            let kept = source.get(done..span.start()).unwrap_or_default();
            done = span.end();
            [kept, text]
        })
    }
}

pub(super) fn cannot_edit(offset: usize) -> Error {
    Error::new(
        offset,
        "this can't be edited safely; write it as a plain list under its key, with no anchor, alias, tag or `?`",
    )
}
