//! Finds comments in the gaps between the keys and scalars of a tree, and the node that each is about.

use super::note::{Note, Notes};
use crate::yaml::{Node, Place, Span, Tree, Value};

/// kpt's own record of an object's origin. It means nothing on another resource.
const MERGE_MARK: &str = "# kpt-merge:";

/// Whether the comment names the template that `helm template` made an object from.
pub(crate) fn is_helm_source(comment: &str) -> bool {
    comment.trim_end().strip_prefix("# Source: ").is_some_and(|path| path.contains('/') && !path.contains([' ', ':']))
}

/// Adds the comments within `extent`. `first` is the place that the root has among the `notes`.
pub(crate) fn scan(text: &str, extent: Span, tree: &Tree, first: Place, notes: &mut Notes) {
    if !text.get(extent.range()).is_some_and(|text| text.contains('#')) {
        return;
    }
    let mut outline = Outline { tree, tokens: Vec::new(), nodes: Vec::new() };
    outline.add(&tree.root, None, false);
    // An alias repeats the spans of its anchor.
    outline.tokens.retain(|(span, _)| extent.start() <= span.start() && span.end() <= extent.end());
    outline.tokens.sort();
    outline.tokens.dedup_by_key(|(span, _)| span.start());

    let (mut start, mut previous) = (extent.start(), None);
    for next in outline.tokens.iter().map(Some).chain([None]) {
        let gap = text.get(start..next.map_or(extent.end(), |(span, _)| span.start())).unwrap_or_default();
        let mut open_brackets = 0_isize;
        for (index, (code, comment)) in gap.split(['\n', '\r']).map(split_comment).enumerate() {
            open_brackets += code
                .bytes()
                .map(|byte| isize::from(b"[{".contains(&byte)) - isize::from(b"]}".contains(&byte)))
                .sum::<isize>();
            let Some(comment) = comment.filter(|it| !it.starts_with(MERGE_MARK) && !is_helm_source(it)) else {
                continue;
            };
            match previous {
                Some(node) if index == 0 || code.contains([']', '}']) => {
                    let closed = outline.ancestor(node, open_brackets.min(0).unsigned_abs());
                    let note = outline.note(closed, first, notes);
                    note.above.extend(note.beside.replace(comment.to_owned()));
                }
                // A comment that is indented under the block which ends here, as a switched-off last entry is.
                Some(node) if code.len() > indent(text, next.or(outline.tokens.first())) => {
                    let sibling = outline.enclosing(node, text, code.len());
                    outline.note(sibling, first, notes).above.push(comment.to_owned());
                }
                // What stands before the first key or after the last value is about the whole object.
                _ => outline
                    .note(previous.and(next).map_or(0, |(_, node)| *node), first, notes)
                    .above
                    .push(comment.to_owned()),
            }
        }
        if let Some((span, node)) = next {
            (start, previous) = (span.end(), Some(*node));
        }
    }
}

/// The comments of a text that has no `#` in a value.
pub(crate) fn comments_in(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| split_comment(line).1)
}

fn split_comment(line: &str) -> (&str, Option<&str>) {
    let is_start = |index: &usize| {
        line.get(..*index).is_some_and(|code| code.is_empty() || code.ends_with([' ', '\t', '\u{feff}']))
    };
    match line.match_indices('#').map(|(index, _)| index).find(is_start).and_then(|index| line.split_at_checked(index))
    {
        Some((code, comment)) => (code, Some(comment.trim_end())),
        None => (line, None),
    }
}

/// Of the line that a token stands in, or 0 for none.
fn indent(text: &str, token: Option<&(Span, usize)>) -> usize {
    // A line may be a whole JSON document.
    const LONGEST_LOOK: usize = 256;
    let before =
        token.and_then(|(span, _)| text.as_bytes().get(span.start().saturating_sub(LONGEST_LOOK)..span.start()));
    let line = before.and_then(|before| before.rsplit(|byte| *byte == b'\n').next()).unwrap_or_default();
    line.iter().take_while(|byte| **byte == b' ').count()
}

/// The nodes of a tree in source order, which is the order of their places.
struct Outline<'a> {
    tree: &'a Tree,
    tokens: Vec<(Span, usize)>,
    nodes: Vec<Position>,
}

struct Position {
    parent: Option<usize>,
    is_list_entry: bool,
    /// The first node that is not below this one.
    end: usize,
}

impl Outline<'_> {
    fn add(&mut self, node: &Node, parent: Option<usize>, is_list_entry: bool) {
        let index = self.nodes.len();
        self.nodes.push(Position { parent, is_list_entry, end: index });
        let key = (parent.is_some() && !is_list_entry).then(|| self.tree.places.key_span(node.place));
        let scalar = (!matches!(node.value, Value::List(_) | Value::Map(_))).then(|| self.tree.places.span(node.place));
        self.tokens
            .extend(key.into_iter().chain(scalar).filter(|span| !span.range().is_empty()).map(|span| (span, index)));
        node.items().iter().for_each(|item| self.add(item, Some(index), true));
        node.entries().iter().for_each(|(_, value)| self.add(value, Some(index), false));
        let end = self.nodes.len();
        if let Some(position) = self.nodes.get_mut(index) {
            position.end = end;
        }
    }

    fn ancestor(&self, node: usize, levels: usize) -> usize {
        std::iter::successors(Some(node), |node| self.nodes.get(*node)?.parent).nth(levels).unwrap_or_default()
    }

    /// The node or its nearest ancestor whose line is indented by no more than `column`.
    fn enclosing(&self, node: usize, text: &str, column: usize) -> usize {
        let first_token = |node: usize| self.tokens.get(self.tokens.partition_point(|(_, owner)| *owner < node));
        let mut ancestors = std::iter::successors(Some(node), |node| self.nodes.get(*node)?.parent);
        ancestors.find(|node| indent(text, first_token(*node)) <= column).unwrap_or_default()
    }

    fn note<'n>(&self, node: usize, first: Place, notes: &'n mut Notes) -> &'n mut Note {
        let place = |index: usize| Place::at(first.index().saturating_add(u32::try_from(index).unwrap_or(u32::MAX)));
        let end = self.nodes.get(node).filter(|position| position.parent.is_some()).map_or(node, |position| {
            let entry = position.parent.and_then(|parent| self.nodes.get(parent)).filter(|parent| parent.is_list_entry);
            entry.unwrap_or(position).end
        });
        notes.entry(place(node)).or_insert_with(|| Note { neighbours: place(node)..place(end), ..Note::default() })
    }
}
