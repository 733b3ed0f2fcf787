//! The envelope of a function's input and output.

use std::collections::HashSet;

use super::item::Item;
use super::{FUNCTION_NAME, Reader, results};
use crate::finding::wording::{nearest, quoted};
use crate::yaml::{Error, ListLayout, Parsed, Parser, Reached, Span, typos};

const API_VERSIONS: [&str; 3] =
    ["config.kubernetes.io/v1", "config.kubernetes.io/v1beta1", "config.kubernetes.io/v1alpha1"];
const KEYS: [&str; 5] = ["apiVersion", "kind", "items", "functionConfig", "results"];
const NOT_A_RESOURCE_LIST: &str = "the input is not a ResourceList; run this under kpt or kustomize, or use `krm-workload render FILE` for plain files";

pub(crate) struct ResourceList {
    pub items: Vec<Item>,
    pub config: Option<Item>,
    pub items_layout: ListLayout,
    pub results_layout: ListLayout,
    /// The positions of the results that an earlier run of this function left.
    pub stale_results: Vec<usize>,
    /// The offsets of each anchored node and of each alias to it.
    pub alias_uses: Vec<(usize, usize)>,
}

/// The parts of a ResourceList, as far as they have been read.
#[derive(Default)]
struct Parts {
    api_version: Option<Parsed>,
    kind: Option<Parsed>,
    config: Option<Item>,
    items: Option<(ListLayout, Vec<Item>)>,
    /// For each result that is this function's own, its position and its span.
    results: Option<(ListLayout, Vec<(usize, Span)>)>,
}

impl ResourceList {
    pub(crate) fn read(text: &str, reader: &mut Reader) -> Result<Self, Error> {
        let mut parser = Parser::new(text);
        let blank = || Error::new(0, "the input is empty; pass a ResourceList on stdin, or see `krm-workload --help`");
        let start = parser.next_document()?.ok_or_else(blank)?;
        // After a typo at the top, the text may still be YAML, but with another shape.
        let typo = || {
            typos::near(text, start).map(|(offset, cure)| {
                Error::new(offset, format!("the input is not a ResourceList as it is written; {cure}"))
            })
        };
        let root = parser.open_map()?.ok_or_else(|| typo().unwrap_or(Error::new(start, NOT_A_RESOURCE_LIST)))?;

        let mut parts = Parts::default();
        let mut seen = HashSet::new();
        let (mut last_key, mut last_value_end) = (Span::default(), 0);
        while parser.close(root)?.is_none() {
            let key = Parsed::read(&mut parser)?;
            let key = key.root();
            let name = known_key(key)?;
            if name.is_some_and(|name| !seen.insert(name)) {
                return Err(Error::new(
                    key.span().start(),
                    "this key is written twice in the ResourceList; keep one of them",
                ));
            }
            match name {
                Some("apiVersion") => parts.api_version = Some(Parsed::read(&mut parser)?),
                Some("kind") => parts.kind = Some(Parsed::read(&mut parser)?),
                Some("functionConfig") => parts.config = reader.config(&mut parser)?,
                Some("items") => parts.items = Some(read_items(text, &mut parser, key.span(), root.flow, reader)?),
                Some("results") => parts.results = Some(read_results(&mut parser, key.span(), root.flow)?),
                _ => parser.skip()?,
            }
            (last_key, last_value_end) = (key.span(), parser.content_end());
        }
        check_type(&parts, start)?;
        let unterminated = !text.ends_with(['\n', '\r']) && parser.ends_in_block_scalar();
        if let Some(second) = parser.next_document()? {
            return Err(Error::new(
                second,
                "a second document follows the ResourceList; put every resource under `items`",
            ));
        }

        let absent = |name| ListLayout::absent(name, root.flow, last_key, last_value_end);
        let (items_layout, mut items) = parts.items.unwrap_or_else(|| (absent("items"), Vec::new()));
        let (results_layout, own) = parts.results.unwrap_or_else(|| (absent("results"), Vec::new()));
        let alias_uses = parser.anchors.into_uses();
        check_own_results(&own, &alias_uses)?;
        read_entangled(text, &mut items, &alias_uses, reader)?;
        Ok(Self {
            items,
            config: parts.config,
            items_layout: items_layout.unterminated(unterminated),
            results_layout: results_layout.unterminated(unterminated),
            stale_results: own.into_iter().map(|(index, _)| index).collect(),
            alias_uses,
        })
    }
}

/// Reads the bodies that can't be parsed alone later, since an alias in them leads out of their item.
fn read_entangled(
    text: &str,
    items: &mut [Item],
    alias_uses: &[(usize, usize)],
    reader: &mut Reader,
) -> Result<(), Error> {
    let leaves_its_item = |&(anchor, alias): &(usize, usize)| {
        let id = items.partition_point(|item| item.span.start() <= alias).checked_sub(1)?;
        items.get(id).filter(|item| anchor < item.span.start() && item.body.get().is_none()).map(|_| id)
    };
    let entangled: HashSet<_> = alias_uses.iter().filter_map(leaves_its_item).collect();
    if entangled.is_empty() {
        return Ok(());
    }
    let mut parser = Parser::new(text);
    parser.next_document()?;
    parser.open_map()?;
    while Parsed::read(&mut parser)?.root().text().is_none_or(|key| key != "items") {
        parser.skip()?;
    }
    parser.open_list()?;
    for (id, item) in items.iter_mut().enumerate() {
        if entangled.contains(&id) {
            let parsed = Parsed::read(&mut parser)?;
            item.body = reader.foreign_tree(parsed.root(), &parser.anchors).into();
        } else {
            parser.skip()?;
        }
    }
    Ok(())
}

/// Refuses a key that could hide the items: a host would then see none, and delete them all.
fn known_key(key: Reached<'_>) -> Result<Option<&'static str>, Error> {
    let refuse = |message: String| Err(Error::new(key.span().start(), message));
    let Some(text) = key.text().filter(|_| !key.is_merge_key()) else {
        return refuse("the keys of a ResourceList must be plain strings; write this one out".to_owned());
    };
    match nearest(text, KEYS) {
        Some(name) if text != name => {
            refuse(format!("a ResourceList has no field {}; did you mean `{name}`?", quoted(text)))
        }
        name => Ok(name),
    }
}

fn check_type(parts: &Parts, start: usize) -> Result<(), Error> {
    let offset = |field: &Option<Parsed>| field.as_ref().map_or(start, |value| value.root().span().start());
    match parts.kind.as_ref().and_then(|value| value.root().text()) {
        Some(kind) if kind == "ResourceList" => {}
        Some(kind) if nearest(kind, ["ResourceList"]).is_some() => {
            return Err(Error::new(
                offset(&parts.kind),
                format!("the kind is {}; write exactly `ResourceList`", quoted(kind)),
            ));
        }
        _ => return Err(Error::new(offset(&parts.kind), NOT_A_RESOURCE_LIST)),
    }
    match parts.api_version.as_ref().and_then(|value| value.root().text()) {
        Some(version) if API_VERSIONS.contains(&version.as_str()) => Ok(()),
        _ => Err(Error::new(
            offset(&parts.api_version),
            "this version of ResourceList is unknown; write `apiVersion: config.kubernetes.io/v1`",
        )),
    }
}

fn read_items(
    text: &str,
    parser: &mut Parser<'_>,
    key: Span,
    in_flow: bool,
    reader: &mut Reader,
) -> Result<(ListLayout, Vec<Item>), Error> {
    let Some(opened) = parser.open_list()? else {
        let value = Parsed::read(parser)?;
        let value = value.root();
        if value.is_null() {
            return Ok((ListLayout::empty(key, value.span(), in_flow), Vec::new()));
        }
        return Err(Error::new(value.span().start(), "`items` must be a list of resources, with no anchor of its own"));
    };
    let (span, items) = reader.items(text, parser, opened)?;
    Ok((layout(key, span, opened.flow, in_flow, items.iter().map(|item| item.span).collect()), items))
}

fn read_results(parser: &mut Parser<'_>, key: Span, in_flow: bool) -> Result<(ListLayout, Vec<(usize, Span)>), Error> {
    let Some(opened) = parser.open_list()? else {
        let value = Parsed::read(parser)?;
        let value = value.root();
        let layout = if value.is_null() {
            ListLayout::empty(key, value.span(), in_flow)
        } else {
            ListLayout::fixed(value.span())
        };
        return Ok((layout, Vec::new()));
    };
    let (span, results) = parser.entries(opened, |parser| {
        let result = Parsed::read(parser)?;
        let result = result.root();
        let author = result.get("tags").and_then(|tags| tags.get(results::AUTHOR_TAG)).and_then(Reached::text);
        Ok((result.span(), author.is_some_and(|author| author == FUNCTION_NAME)))
    })?;
    let own = results.iter().enumerate().filter_map(|(index, (span, own))| own.then_some((index, *span))).collect();
    let spans = results.into_iter().map(|(span, _)| span).collect();
    Ok((layout(key, span, opened.flow, in_flow, spans), own))
}

/// This function's results are replaced, which would leave an alias to one of them without its anchor.
fn check_own_results(own: &[(usize, Span)], alias_uses: &[(usize, usize)]) -> Result<(), Error> {
    let is_inside = |offset: usize| {
        let next = own.partition_point(|(_, span)| span.end() < offset);
        own.get(next).is_some_and(|(_, span)| span.start() <= offset)
    };
    match alias_uses.iter().find(|(anchor, alias)| is_inside(*anchor) && !is_inside(*alias)) {
        Some((_, alias)) => {
            Err(Error::new(*alias, "this alias points into a result of an earlier run; write its value out"))
        }
        None => Ok(()),
    }
}

fn layout(key: Span, span: Span, flow: bool, in_flow: bool, entries: Vec<Span>) -> ListLayout {
    if entries.is_empty() { ListLayout::empty(key, span, in_flow) } else { ListLayout::list(key, span, flow, entries) }
}
