//! The documents that the command prints in place of those that it read.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::comments::{Layout, comments_in, extent, is_helm_source};
use super::convert::Imported;
use super::original::Originals;
use crate::finding::{Finding, Rule};
use crate::package::{Host, Item, Package, Reader};
use crate::yaml::{Error, ListEdit, line_start};

/// An item's text, and its offset in that.
type Key = (u32, usize);

fn key(item: &Item) -> Key {
    (item.subject.source, item.span.start())
}

pub(super) fn edit(
    package: &Package<'_>,
    originals: &Originals<'_>,
    workloads: &[Imported<'_>],
    defaults: Vec<String>,
    findings: &mut Vec<Finding>,
) -> Result<ListEdit, Error> {
    findings.extend(package.items.iter().filter_map(not_a_resource));
    // No document means that the item goes.
    let mut changed: HashMap<Key, Option<String>> = HashMap::default();
    for imported in workloads {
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
        } else if let Some(document) = without_source(package, item) {
            edit.replaced.insert(id, vec![document]);
        }
    }
    edit.appended = defaults;
    Ok(edit)
}

/// `render` would refuse such a document in the output.
pub(super) fn not_a_resource(item: &Item) -> Option<Finding> {
    let subject = &item.subject;
    let message = "this is no Kubernetes resource; give it an `apiVersion` and a `kind`, or leave it out of the input";
    (subject.api_version.is_empty() || subject.kind.is_empty()).then(|| Finding {
        path: if subject.kind.is_empty() { "kind" } else { "apiVersion" }.into(),
        ..item.finding(Rule::NOT_A_RESOURCE, message)
    })
}

/// The item's document without Helm's `# Source:` line. Nothing if it has none.
fn without_source(package: &Package<'_>, item: &Item) -> Option<String> {
    let text = package.text(item);
    let whole = extent(text, item.span, Layout::Document);
    let head = text.get(whole.start()..item.span.start()).filter(|head| head.lines().any(is_helm_source))?;
    let kept =
        head.split_inclusive('\n').skip_while(|line| line.trim().is_empty()).filter(|line| !is_helm_source(line));
    let document: String = kept.chain(text.get(item.span.start()..whole.end())).collect();
    Some(if document.ends_with('\n') { document } else { document + "\n" })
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
