//! Parses a map that an earlier pass went over.

use super::events::{ScannedMap, Strings};
use super::expand::{Expander, Flaw};
use super::limits::Allowance;
use super::parser::Parser;
use super::source::{Span, line_start, next_line};
use super::tree::{Node, Tree};

/// The map at `span` of a text that is known to be valid. Nothing if it has a duplicate key or another flaw, if its
/// aliases cost too much, or if one of them leads out of the map.
pub(crate) fn reread(source: &str, span: Span, aliases: &mut Allowance) -> Option<Tree> {
    reread_with_flaws(source, span, aliases).filter(|(_, flaws)| flaws.is_empty()).map(|(tree, _)| tree)
}

pub(crate) fn reread_with_flaws(source: &str, span: Span, aliases: &mut Allowance) -> Option<(Tree, Vec<Flaw>)> {
    match scan(source, span).and_then(|map| map.tree()) {
        Some(tree) => Some((tree, Vec::new())),
        None => through_parser(source, span, aliases),
    }
}

/// Whether the map at `span` surely [means](Node::means) the node, apart from the map of strings that `except` leads
/// to. If so, what the text has there. It is unsure of any other order of keys, and of unusual YAML.
pub(crate) fn means_except<'a>(source: &'a str, span: Span, node: &Node, except: &[&str]) -> Option<Strings<'a>> {
    scan(source, span)?.means_except(node, except)
}

fn scan(source: &str, span: Span) -> Option<ScannedMap<'_>> {
    let (column, end) = extent(source, span)?;
    ScannedMap::new(source, span.start()..end, column)
}

/// The column in which the map starts, and the end of its text.
fn extent(source: &str, span: Span) -> Option<(usize, usize)> {
    if source.get(span.start()..)?.starts_with('{') {
        return Some((0, span.end()));
    }
    let column = span.start() - line_start(source, span.start());
    Some((column, end_of_lines(source, span.end(), column)))
}

fn through_parser(source: &str, span: Span, aliases: &mut Allowance) -> Option<(Tree, Vec<Flaw>)> {
    let (column, end) = extent(source, span)?;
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

/// Panics unless each map of the text that has a quick tree has the parser's. Returns how many have one.
#[cfg(test)]
pub(super) fn compare_trees(source: &str) -> usize {
    use super::raw::{Kind, Raw};

    fn compare(source: &str, node: &Raw) -> usize {
        let Kind::Map(entries) = &node.kind else { return node.items().iter().map(|it| compare(source, it)).sum() };
        let quick = scan(source, node.span).and_then(|map| map.tree());
        if let Some(quick) = &quick {
            let (tree, flaws) = through_parser(source, node.span, &mut { super::limits::ALIASES }).expect(source);
            assert_eq!((format!("{quick:?}"), 0), (format!("{tree:?}"), flaws.len()), "{source:?}");
        }
        usize::from(quick.is_some()) + entries.iter().map(|(_, value)| compare(source, value)).sum::<usize>()
    }

    let (mut parser, mut count) = (Parser::new(source), 0);
    while let Ok(Some(_)) = parser.next_document()
        && let Ok(root) = parser.node()
    {
        count += compare(source, &root);
    }
    count
}
