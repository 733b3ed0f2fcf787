//! The documents that the command prints in place of those that it read.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::comments::{Layout, comments_in, extent};
use super::original::Originals;
use super::plan::Plan;
use crate::package::{Host, Item, Package, Reader};
use crate::yaml::{Error, ListEdit, line_start};

/// An item's text, and its offset in that.
type Key = (u32, usize);

fn key(item: &Item) -> Key {
    (item.subject.source, item.span.start())
}

pub(super) fn edit(package: &Package<'_>, originals: &Originals<'_>, plan: &Plan<'_>) -> Result<ListEdit, Error> {
    // No document means that the item goes.
    let mut changed: HashMap<Key, Option<String>> = HashMap::default();
    for imported in &plan.workloads {
        let mut text = Some(imported.text.clone());
        changed.extend(imported.covered.iter().map(|original| (key(original.item), text.take())));
    }
    for original in originals.all.iter().filter(|original| original.live.is_some()) {
        if let Entry::Vacant(unchanged) = changed.entry(key(original.item)) {
            let text = (!original.is_left_out(Host::Render)).then(|| originals.rewritten(original)).transpose()?;
            unchanged.insert(text);
        }
    }

    let mut edit = ListEdit::default();
    for (id, item) in package.items.iter().enumerate() {
        if let Some(document) = changed.remove(&key(item)) {
            edit.replaced.insert(id, document.into_iter().collect());
        } else if item.listed().iter().any(|listed| changed.contains_key(&key(listed))) {
            edit.replaced.insert(id, unpack(package, item, &mut changed)?);
        }
    }
    Ok(edit)
}

/// A Workload is not expanded inside a `List`, so each entry becomes a document.
fn unpack<'a>(
    package: &Package<'a>,
    list: &'a Item,
    changed: &mut HashMap<Key, Option<String>>,
) -> Result<Vec<String>, Error> {
    let text = package.text(list);
    let whole = extent(text, list.span, Layout::Document);
    let (mut documents, mut comments, mut position) = (Vec::new(), String::new(), whole.start());
    let keep_comments = |comments: &mut String, gap| {
        comments.extend(comments_in(text.get(gap).unwrap_or_default()).flat_map(|comment| [comment, "\n"]));
    };
    for entry in list.listed() {
        let own = extent(text, entry.span, Layout::Entry);
        keep_comments(&mut comments, position..own.start());
        position = position.max(own.end());
        let document = match changed.remove(&key(entry)) {
            Some(document) => document,
            None => Some(as_document(package, entry)?),
        };
        documents.extend(document.map(|document| std::mem::take(&mut comments) + &document));
    }
    keep_comments(&mut comments, position..whole.end());
    if let Some(first) = documents.first_mut() {
        first.insert_str(0, &comments);
    }
    Ok(documents)
}

/// The entry's own lines, moved to the margin.
fn as_document<'a>(package: &Package<'a>, entry: &'a Item) -> Result<String, Error> {
    let text = package.text(entry);
    let own = text.get(extent(text, entry.span, Layout::Entry).range()).unwrap_or_default();
    let column = if own.starts_with('{') { 0 } else { entry.span.start() - line_start(text, entry.span.start()) };
    let mut document = String::new();
    for line in own.lines() {
        let margin = line.bytes().take(column).take_while(|byte| matches!(byte, b' ' | b'-')).count();
        document.extend([line.get(margin..).unwrap_or_default(), "\n"]);
    }

    let reread = Reader::default()
        .documents(&document, false)
        .map(|read| read.into_iter().map(|read| read.item).collect::<Vec<_>>());
    let is_intact = reread.is_ok_and(|items| {
        let texts = [document.as_str()];
        let alone = Package::new(&texts, &items);
        let [only] = items.as_slice() else { return false };
        let bodies = alone.object(only).zip(package.object(entry));
        only.subject.kind == entry.subject.kind && bodies.is_none_or(|(new, old)| new.means(&old))
    });
    if is_intact {
        return Ok(document);
    }
    Err(Error::new(
        entry.span.start(),
        format!("{} depends on the List around it; make each entry a document of its own", entry.subject),
    ))
}
