//! Prints the documents of a run as one YAML stream.

use std::fmt;

use super::applied::Applied;
use super::for_cluster::{Share, is_local};
use super::json::as_yaml;
use crate::finding::Finding;
use crate::lint::Counts;
use crate::package::{Item, ItemId, Package, Role};
use crate::threads;
use crate::yaml::{ListEdit, Node, Patch, Span};

/// It displays as the documents to apply.
pub(crate) struct Outcome<'a> {
    pub findings: Vec<Finding>,
    pub(super) texts: Vec<&'a str>,
    pub(super) items: Vec<Item>,
    /// For each item, where its document is and how much of that is printed.
    pub(super) spans: Vec<Span>,
    pub(super) shares: Vec<Share>,
    pub(super) edit: ListEdit,
    pub(super) patches: Vec<Patch>,
    /// Whether comments outside the documents are printed too.
    pub(super) keeps_comments: bool,
    pub(super) objects: Vec<(Option<ItemId>, Vec<Node>)>,
    pub(super) counts: Counts,
}

const ITEMS_WORTH_THREADS: usize = 64;

impl Outcome<'_> {
    /// The objects to apply. With `as_stored` those are the items as they are, and no Workload counts.
    pub(super) fn take_trees(&mut self, as_stored: bool) -> Vec<Applied> {
        let printed = self.items.iter().zip(&self.shares).enumerate().filter(|(id, (_, share))| {
            !matches!(share, Share::Nothing) && (as_stored || !self.edit.replaced.contains_key(id))
        });
        let listed = printed.flat_map(|(id, (item, _))| {
            let document = self.spans.get(id).copied().unwrap_or_default();
            item.with_listed()
                .filter(|it| !matches!(it.role, Role::List(_)) && !is_local(it))
                .map(move |it| (it, document))
        });
        let package = Package::new(&self.texts, &self.items);
        let own = threads::map(&listed.collect::<Vec<_>>(), ITEMS_WORTH_THREADS, |(item, document)| {
            Applied::of(item, *document, &package)
        });
        let is_asked = |id: &Option<ItemId>| !as_stored && id.is_none_or(|id| self.edit.replaced.contains_key(&id));
        let generated = self.objects.drain(..).filter(|(id, _)| is_asked(id)).flat_map(|(_, objects)| objects);
        generated.map(Applied::from).chain(own.into_iter().flatten()).collect()
    }
    /// Writes the item, or what takes its place.
    pub(super) fn write_item(&self, id: ItemId, out: &mut impl fmt::Write) -> fmt::Result {
        let (Some(item), Some(span), Some(share)) = (self.items.get(id), self.spans.get(id), self.shares.get(id))
        else {
            return Ok(());
        };
        match (self.edit.replaced.get(&id), share) {
            (Some(objects), _) | (None, Share::Listed(objects)) => write_objects(objects, out),
            (None, Share::Nothing) => Ok(()),
            (None, Share::Whole) => {
                let (source, unchanged) = (item.subject.source as usize, Patch::default());
                let text = self.texts.get(source).copied().unwrap_or_default();
                let document: String = self.patches.get(source).unwrap_or(&unchanged).pieces(text, *span).collect();
                write_document(&document, out)
            }
        }
    }
}

impl fmt::Display for Outcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut documents = self.items.iter().zip(&self.spans).enumerate().peekable();
        for (source, text) in self.texts.iter().enumerate() {
            let mut done = 0;
            while let Some((id, (_, span))) = documents.next_if(|(_, (item, _))| item.subject.source as usize == source)
            {
                if self.keeps_comments {
                    write_comments(text.get(done..span.start()).unwrap_or_default(), f)?;
                }
                self.write_item(id, f)?;
                done = span.end();
            }
            if self.keeps_comments {
                write_comments(text.get(done..).unwrap_or_default(), f)?;
            }
        }
        write_objects(&self.edit.appended, f)
    }
}

/// Every document has a marker, also the first: kubectl would take a leading `{` for a stream of JSON.
pub(super) fn write_objects(objects: &[String], out: &mut impl fmt::Write) -> fmt::Result {
    objects.iter().try_for_each(|object| write!(out, "---\n{object}"))
}

fn write_document(document: &str, out: &mut impl fmt::Write) -> fmt::Result {
    // Inside a stream, a byte order mark would become part of the first key.
    let document = document.trim_start_matches('\u{feff}');
    if let Some(yaml) = as_yaml(document) {
        return writeln!(out, "---\n{yaml}");
    }
    // The rest of the marker's line is dropped if it is blank.
    let rest = document.trim_start_matches([' ', '\t']);
    let body = rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')).unwrap_or(document);
    write!(out, "---\n{body}{}", if body.ends_with('\n') { "" } else { "\n" })
}

/// Writes the comments of a text that holds no document. Where it holds one, that was not wanted, and nor are they.
fn write_comments(between: &str, out: &mut impl fmt::Write) -> fmt::Result {
    let lines = between.split(['\n', '\r']).map(|line| line.trim_start_matches(['\u{feff}', '-', '.', ' ', '\t']));
    if lines.clone().all(|line| line.is_empty() || line.starts_with(['#', '%']) || matches!(line, "null" | "~")) {
        lines.filter(|line| line.starts_with('#')).try_for_each(|comment| writeln!(out, "{comment}"))?;
    }
    Ok(())
}
