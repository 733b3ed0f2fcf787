//! Parses a map that an earlier pass went over.

use super::expand::{Expander, Flaw};
use super::limits::Allowance;
use super::parser::Parser;
use super::source::{Span, line_start, next_line};
use super::tree::Tree;

/// The map at `span` of a text that is known to be valid. Nothing if it has a duplicate key or another flaw, if its
/// aliases cost too much, or if one of them leads out of the map.
pub(crate) fn reread(source: &str, span: Span, aliases: &mut Allowance) -> Option<Tree> {
    reread_with_flaws(source, span, aliases).filter(|(_, flaws)| flaws.is_empty()).map(|(tree, _)| tree)
}

pub(crate) fn reread_with_flaws(source: &str, span: Span, aliases: &mut Allowance) -> Option<(Tree, Vec<Flaw>)> {
    let (column, end) = if source.get(span.start()..)?.starts_with('{') {
        (0, span.end())
    } else {
        let column = span.start() - line_start(source, span.start());
        (column, end_of_lines(source, span.end(), column))
    };
    let text = " ".repeat(column) + source.get(span.start()..end)?;
    let mut parser = Parser::new(&text);
    parser.next_document().ok()??;
    let root = parser.node().ok()?;
    let (mut tree, flaws) = Expander::new(&parser.anchors, aliases).tree((&root).into()).ok()?;
    tree.places.shift(span.start() - column);
    Some((tree, flaws))
}

/// A block map goes on after its last text: with a colon, a tag, or blank lines that a `|+` keeps.
fn end_of_lines(source: &str, content_end: usize, column: usize) -> usize {
    let mut end = next_line(source, content_end);
    while let Some(line) = source.get(end..next_line(source, end)).filter(|line| !line.is_empty()) {
        let text = line.trim_ascii_start();
        let is_outside = line.len() - text.len() < column && !text.is_empty() && !text.starts_with('#');
        if is_outside || line.starts_with("---") || line.starts_with("...") {
            break;
        }
        end += line.len();
    }
    end
}
