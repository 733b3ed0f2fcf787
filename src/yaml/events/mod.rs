//! The tokens of a text, from the quick scanner wherever it can give them and from the full parser elsewhere.
//!
//! The scanner reads a document piece by piece, and a piece that it does not know goes to the full parser alone. If
//! that fails too, the full parser reads the whole document, so only it ever calls a text invalid.

mod breaks;
mod dialect;
mod full;
mod quick;
mod sections;
#[cfg(test)]
mod tests;
mod token;

use std::ops::Range;

use self::full::{AnchorIds, Full};
use self::quick::{Passed, Piece, Quick};
pub(super) use self::quick::{ScannedMap, Strings};
pub(crate) use self::sections::parts;
use self::sections::{Sections, parts_of_list};
pub(super) use self::token::{Event, Style, Token};
use super::source::{Error, Span};

/// The tokens of an odd piece wait in memory until all are known to be right.
const LONGEST_ODD_PIECE: usize = 1 << 20;

pub(super) struct Events<'a> {
    source: &'a str,
    sections: Sections<'a>,
    section: Range<usize>,
    anchors: AnchorIds<'a>,
    /// The id of the last anchor before this section.
    earlier_anchors: usize,
    quick: Quick<'a>,
    odd_piece: std::vec::IntoIter<Token<'a>>,
    odd_tokens: usize,
    /// Set once the scanner has given up on the section.
    whole: Option<Box<Full<'a>>>,
}

impl<'a> Events<'a> {
    pub(super) fn new(source: &'a str, start: usize) -> Self {
        Self {
            source,
            sections: Sections::starting_at(source, start),
            section: 0..0,
            anchors: AnchorIds::default(),
            earlier_anchors: 0,
            quick: Quick::default(),
            odd_piece: Vec::new().into_iter(),
            odd_tokens: 0,
            whole: None,
        }
    }

    #[inline]
    pub(super) fn next(&mut self) -> Result<Token<'a>, Error> {
        self.quick.next().map_or_else(|| self.read_on(), Ok)
    }

    /// Passes over the rest of the innermost open collection, if that is quicker than taking its tokens.
    pub(super) fn pass_collection(&mut self) -> Option<Passed> {
        self.quick.pass_collection()
    }

    /// Cuts what follows of an outermost block list into parts of at least `length` bytes, and leaves out the rest.
    /// The cuts are guesses: each is right if the part before it is a list by itself.
    pub(super) fn parts_of_list(&self, length: usize) -> Vec<Range<usize>> {
        let entry = self.quick.next_entry().filter(|_| self.odd_piece.len() == 0);
        let section = self.source.get(..self.section.end).unwrap_or_default();
        entry.map_or_else(Vec::new, |(start, column)| parts_of_list(section, start, column, length))
    }

    /// How many of the section's tokens were given. Nothing if the scanner gave up on it.
    pub(super) fn given(&self) -> Option<usize> {
        self.whole.is_none().then(|| self.quick.given() + self.odd_tokens)
    }

    /// Passes over the first of [`Self::parts_of_list`], which ends at `end` and has that many tokens.
    pub(super) fn jump(&mut self, end: usize, tokens: usize) {
        self.quick.jump(end, tokens);
    }

    fn read_on(&mut self) -> Result<Token<'a>, Error> {
        loop {
            if let Some(token) = self.quick.next().or_else(|| self.odd_piece.next()) {
                return Ok(token);
            }
            if let Some(whole) = &mut self.whole {
                match whole.next(&mut self.anchors)? {
                    Some(token) => return Ok(token),
                    None => self.whole = None,
                }
            }
            match self.quick.scan() {
                Piece::Read => {}
                Piece::Odd { lines, first, is_map }
                    if let Some(tokens) = self.parse_piece(lines.clone(), first, is_map) =>
                {
                    self.odd_tokens += tokens.len();
                    self.odd_piece = tokens.into_iter();
                }
                Piece::Odd { .. } | Piece::Lost => self.parse_whole()?,
                Piece::End => {
                    let Some(section) = self.sections.next() else {
                        return Ok(Token { event: Event::StreamEnd, span: Span::default(), anchor: 0 });
                    };
                    self.quick.start(self.source, section.clone());
                    (self.section, self.earlier_anchors, self.odd_tokens) = (section, self.anchors.last, 0);
                    self.anchors.restart(self.earlier_anchors);
                }
            }
        }
    }

    /// The tokens of entries of a map or a list, if their lines are such a collection when they stand alone.
    fn parse_piece(&mut self, lines: Range<usize>, first: usize, is_map: bool) -> Option<Vec<Token<'a>>> {
        if lines.len() > LONGEST_ODD_PIECE {
            return None;
        }
        let end = Token { event: Event::DocumentEnd, span: Span::at(lines.end), anchor: 0 };
        let open = Token { event: Event::Open { is_map, flow: false }, span: Span::at(first), anchor: 0 };
        let mut full = Full::new(self.source, lines, &self.anchors);
        let mut next = || full.next(&mut self.anchors).ok();
        if next()??.event != Event::DocumentStart || next()?? != open {
            return None;
        }
        let mut tokens = Vec::new();
        while tokens.last().is_none_or(|last: &Token<'_>| last.event != Event::DocumentEnd) {
            tokens.push(next()??);
        }
        let is_alone = next()?.is_none() && tokens.pop()? == end && tokens.pop()?.event == Event::Close;
        is_alone.then_some(tokens)
    }

    /// Starts the section again, and passes the tokens that were already given.
    fn parse_whole(&mut self) -> Result<(), Error> {
        self.anchors.restart(self.earlier_anchors);
        let mut whole = Full::new(self.source, self.section.clone(), &self.anchors);
        for _ in 0..self.quick.stop() + self.odd_tokens {
            whole.next(&mut self.anchors)?;
        }
        self.whole = Some(Box::new(whole));
        Ok(())
    }
}

/// Panics unless the text gives the tokens, or fails, as it does with the full parser alone.
/// Returns how many tokens came from the full parser all the same, if the text is valid.
#[cfg(any(test, fuzzing))]
#[cfg_attr(not(fuzzing), expect(unreachable_pub, reason = "only a fuzzing build exports it"))]
pub fn compare_scanners(source: &str) -> Option<usize> {
    let mut anchors = AnchorIds::default();
    let expected = Sections::new(source).try_fold(Vec::new(), |mut tokens, section| {
        anchors.restart(anchors.last);
        let mut full = Full::new(source, section, &anchors);
        while let Some(token) = full.next(&mut anchors)? {
            tokens.push(token);
        }
        Ok::<_, Error>(tokens)
    });
    let (mut events, mut tokens, mut in_full) = (Events::new(source, 0), Vec::new(), 0);
    let found = loop {
        let odd_tokens = events.odd_tokens;
        match events.next() {
            Ok(token) if token.event == Event::StreamEnd => break Ok(tokens),
            Ok(token) => tokens.push(token),
            Err(error) => break Err(error),
        }
        in_full += events.odd_tokens.saturating_sub(odd_tokens) + usize::from(events.whole.is_some());
    };
    let outcome = |tokens: Result<_, Error>| tokens.map_err(|error| (error.offset, error.message));
    let found = outcome(found);
    assert_eq!(found, outcome(expected), "{source:?}");
    found.is_ok().then_some(in_full)
}
