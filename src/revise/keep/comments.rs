//! The comments that an edit must respect.

use foldhash::{HashMap, HashSet};

use super::edit::Change;
use crate::package::Resource;
use crate::yaml::{self, Node, Place, Span, Tree, line_start};

const SETTER: &str = "kpt-set:";

/// A resource with the text that it was read from.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    resource: Resource<'a>,
    text: &'a str,
}

impl<'a> Written<'a> {
    pub(super) fn new(resource: Resource<'a>, texts: &[&'a str]) -> Self {
        Self { resource, text: texts.get(resource.item.subject.source as usize).copied().unwrap_or_default() }
    }

    /// For a changed copy of the tree, whose nodes still know where they were written.
    pub(super) fn with_tree(self, tree: &'a Tree) -> Self {
        Self { resource: Resource { tree, ..self.resource }, ..self }
    }

    fn line_end(self, offset: usize) -> usize {
        let rest = self.text.get(offset..).unwrap_or_default();
        offset + rest.split_inclusive('\n').next().map_or(0, str::len)
    }

    fn has_setter(self, place: Place) -> bool {
        let span = self.resource.tree.places.span(place);
        // A line that goes on with other fields, as JSON does, has no comment on this one.
        let rest = self.text.get(span.end()..).unwrap_or_default().trim_start_matches([' ', '\t']);
        let line = self.text.get(span.start()..self.line_end(span.start()));
        !rest.starts_with(',') && line.and_then(comment).is_some_and(|comment| comment.contains(SETTER))
    }

    /// Whether a setter writes the field, or a list that holds it.
    pub(super) fn is_set_at(self, place: Place) -> bool {
        let tree = self.resource.tree;
        let is_list = |above: &Place| tree.places.find(&tree.root, *above).is_some_and(|node| !node.items().is_empty());
        self.has_setter(place) || tree.places.ancestry(place).filter(is_list).any(|list| self.has_setter(list))
    }

    /// Whether a setter writes one of the values that the node holds.
    pub(super) fn is_set_within(self, node: &Node) -> bool {
        let mut children = node.items().iter().chain(node.entries().iter().map(|(_, value)| value));
        (node.entries().is_empty() && self.is_set_at(node.place)) || children.any(|child| self.is_set_within(child))
    }

    /// Whether this Workload's setters decide the field that was edited.
    pub(super) fn sets(self, change: &Change<'_>) -> bool {
        change.old.is_some_and(|built| self.is_set_within(built))
    }

    /// Fails with the reason unless the text can come to mean `intended`, with all of its comments and setters.
    pub(super) fn check_edit(self, intended: &Node) -> Result<(), String> {
        let Resource { item, tree } = self.resource;
        let patch = yaml::edit(self.text, tree, intended).and_then(|patch| patch.finish(self.text));
        let patch = patch.map_err(|error| error.message)?;
        let lines = Span::new(line_start(self.text, item.span.start()), self.line_end(item.span.end()));
        let after: String = patch.pieces(self.text, lines).collect();

        let mut in_values = HashSet::default();
        gather_lookalikes(&tree.root, &mut in_values);
        let mut kept: HashMap<_, usize> = HashMap::default();
        comments(&after).for_each(|comment| *kept.entry(comment).or_default() += 1);
        let before = comments(self.text.get(lines.range()).unwrap_or_default());
        for comment in before.filter(|comment| !in_values.contains(comment.trim_end_matches(['"', '\'']))) {
            let count = kept.entry(comment).or_default();
            *count = count.checked_sub(1).ok_or("a comment in the Workload would be lost")?;
        }
        Ok(())
    }
}

fn comment(line: &str) -> Option<&str> {
    let starts_one = |(start, _): &(usize, _)| {
        line.get(..*start).is_some_and(|before| before.is_empty() || before.ends_with([' ', '\t']))
    };
    line.get(line.match_indices('#').find(starts_one)?.0..).map(str::trim_end)
}

/// A setter's comment counts with its whole line, since the value must stay too.
fn comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .filter_map(|line| comment(line).map(|comment| if comment.contains(SETTER) { line.trim() } else { comment }))
}

/// A value, such as the text of a file, may have comments of its own.
fn gather_lookalikes<'a>(node: &'a Node, found: &mut HashSet<&'a str>) {
    found.extend(comments(node.as_str().unwrap_or_default()).map(|comment| comment.trim_end_matches(['"', '\''])));
    for child in node.items().iter().chain(node.entries().iter().map(|(_, value)| value)) {
        gather_lookalikes(child, found);
    }
}
