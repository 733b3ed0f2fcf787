//! Turns parsed nodes into items, keeping of each only what later stages need.

use smol_str::SmolStr;

use super::header::{self, Class, Header};
use super::item::{Item, Role};
use crate::finding::Report;
use crate::finding::Rule;
use crate::finding::{Finding, Subject, rules};
use crate::yaml::limits::{self, Allowance};
use crate::yaml::{Anchors, Error, Expander, Node, Parsed, Parser, Reached, Span, Tree, too_large};

rules! {
    DUPLICATE_KEY = "duplicate-key", Always,
        when "a key twice in one map of a resource that is read",
        cure "keep one",
        example "{replicas: 2, replicas: 3}",
        source "https://kubernetes.io/docs/reference/using-api/api-concepts/#field-validation";
    WORKLOAD_IN_LIST = "workload-in-list", Error,
        when "a Workload or a layer inside a `List` is not read",
        cure "make it a document",
        example "{kind: List, items: [{kind: Workload}]}",
        source "workload.md";
}

/// With a key for each value. Past this, a Workload is refused before a tree is made of it.
const WRITTEN_WORKLOAD_NODES: usize = 2 * limits::WORKLOAD.nodes;

/// Reads all the texts of one run, under one budget for aliases.
pub(crate) struct Reader {
    /// The text being read, for [`Subject::source`].
    pub source: u32,
    /// Its file, if it is one. This takes the place of the items' path annotations.
    pub path: Option<SmolStr>,
    pub findings: Vec<Finding>,
    pub(super) aliases: Allowance,
    /// For the bodies of other items. Running out makes one unreadable, and is no fault.
    pub(super) foreign_aliases: Allowance,
    pub(super) workloads: Allowance,
}

/// A resource in a plain file.
pub(crate) struct Document {
    pub item: Item,
    /// Its text, without document markers.
    pub span: Span,
}

impl Default for Reader {
    fn default() -> Self {
        Self {
            source: 0,
            path: None,
            findings: Vec::new(),
            aliases: limits::ALIASES,
            foreign_aliases: limits::ALIASES,
            workloads: limits::WORKLOADS,
        }
    }
}

impl Reader {
    pub(super) fn read_all(&mut self, mut parser: Parser<'_>, as_config: bool) -> Result<Vec<Document>, Error> {
        let mut documents = Vec::new();
        while parser.next_document()?.is_some() {
            let item = if as_config { self.config(&mut parser)?.unwrap_or_default() } else { self.item(&mut parser)? };
            documents.push(Document { item, span: parser.document_span()? });
        }
        Ok(documents)
    }

    pub(super) fn item(&mut self, parser: &mut Parser<'_>) -> Result<Item, Error> {
        let Some(opened) = parser.open_map()? else {
            let root = Parsed::read(parser)?;
            return self.whole(&root, None, &parser.anchors, false);
        };
        let mut root = Parsed::map(opened);
        let mut missing = ["apiVersion", "kind", "metadata"].map(Some);
        let mut header: Option<Header> = None;
        loop {
            if let Some(span) = parser.close(opened)? {
                root.close(span);
                return self.whole(&root, header, &parser.anchors, false);
            }
            let limit: (usize, fn(usize) -> Error) = match header {
                Some(Header { class: Class::Workload, .. }) => (WRITTEN_WORKLOAD_NODES, workload_too_large),
                _ => (limits::RESOURCE_NODES, too_large),
            };
            let key = root.add_entry(parser, limit)?.map(SmolStr::as_str);
            missing = missing.map(|name| name.filter(|name| key != Some(name)));
            if missing != [None; 3] || header.is_some() {
                continue;
            }
            // The header is complete, and for most items it is all that matters.
            let known = self.header(root.root(), &parser.anchors)?;
            if matches!(known.class, Class::Foreign | Class::ConfigMap) {
                let role = known.ownership.map_or(Role::Foreign, |ownership| Role::Generated(Box::new(ownership)));
                return Ok(Item { span: parser.skip_entries(opened)?, role, ..known.item });
            }
            header = Some(known);
        }
    }

    /// Reads the functionConfig, which hosts may send as null or `{}`.
    pub(super) fn config(&mut self, parser: &mut Parser<'_>) -> Result<Option<Item>, Error> {
        let parsed = Parsed::read(parser)?;
        let (root, mut expander) = (parsed.root(), Expander::new(&parser.anchors, &mut self.aliases));
        let is_blank = root.is_null() || (root.is_map() && expander.entries_by_precedence(root)?.is_empty());
        (!is_blank).then(|| self.whole(&parsed, None, &parser.anchors, true)).transpose()
    }

    fn header(&mut self, root: Reached<'_>, anchors: &Anchors) -> Result<Header, Error> {
        let mut header = header::read(root, &mut Expander::new(anchors, &mut self.aliases))?;
        header.item.subject.source = self.source;
        if let Some(path) = &self.path {
            (header.item.subject.path, header.item.package_path) = (path.clone(), Default::default());
        }
        Ok(header)
    }

    fn whole(
        &mut self,
        parsed: &Parsed,
        header: Option<Header>,
        anchors: &Anchors,
        as_config: bool,
    ) -> Result<Item, Error> {
        let root = parsed.root();
        let Header { mut item, ownership, class } = header.map_or_else(|| self.header(root, anchors), Ok)?;
        item.span = root.span();
        item.role = match (class, ownership) {
            (Class::Workload, _) if parsed.nodes() > WRITTEN_WORKLOAD_NODES => {
                return Err(workload_too_large(item.span.start()));
            }
            (Class::Workload, _) => Role::Workload,
            (Class::Layer(kind), _) => Role::Layer(kind),
            (Class::Settings, _) => Role::Settings,
            (Class::Kptfile, _) => Role::Kptfile,
            (Class::FunctionConfig, _) => Role::FunctionConfig,
            (Class::ConfigMap, _) if as_config => Role::ConfigMap,
            (Class::Misspelt { field, meant, span }, _) => {
                self.findings.push(misspelt(&item.subject, field, meant, span));
                Role::Misspelt
            }
            (Class::List, _) => {
                let mut listed = Vec::new();
                self.gather_listed(root, anchors, &item, &mut listed)?;
                Role::List(listed.into())
            }
            (_, Some(ownership)) => Role::Generated(Box::new(ownership)),
            (Class::Foreign | Class::ConfigMap, None) => Role::Foreign,
        };
        self.fill_body(&mut item, root, anchors)?;
        if let Some(workload) = item.workload().or(item.layer().map(|(_, layer)| layer)) {
            self.charge(workload.tree, item.span.start())?;
        }
        Ok(item)
    }

    /// Expanding a Workload takes many times its size.
    fn charge(&mut self, workload: &Tree, offset: usize) -> Result<(), Error> {
        let (nodes, bytes) = workload.root.size();
        // Each entry of an overlay goes to another Workload, so each is limited by itself.
        let entries = workload.root.at(&["spec", "workloads"]);
        let rest = entries.map(Node::size).map_or((nodes, bytes), |size| (nodes - size.0, bytes - size.1));
        let mut parts = entries.map_or(&[][..], Node::entries).iter().map(|(_, entry)| entry.size()).chain([rest]);
        if parts.any(|(nodes, bytes)| nodes > limits::WORKLOAD.nodes || bytes > limits::WORKLOAD.bytes) {
            return Err(workload_too_large(offset));
        }
        if !self.workloads.spend(nodes, bytes) {
            let limit = limits::WORKLOADS;
            return Err(Error::new(
                offset,
                format!("the Workloads together pass the limit of {limit}; split the package"),
            ));
        }
        Ok(())
    }

    fn fill_body(&mut self, item: &mut Item, root: Reached<'_>, anchors: &Anchors) -> Result<(), Error> {
        let body = match item.role {
            Role::Misspelt | Role::List(_) => None,
            Role::Foreign | Role::Generated(_) => self.foreign_tree(root, anchors),
            _ => Some(self.tree(root, anchors, &item.subject)?),
        };
        item.body = body.into();
        Ok(())
    }

    pub(super) fn foreign_tree(&mut self, root: Reached<'_>, anchors: &Anchors) -> Option<Box<Tree>> {
        let (tree, flaws) = Expander::new(anchors, &mut self.foreign_aliases).tree(root).ok()?;
        flaws.is_empty().then(|| Box::new(tree))
    }

    fn tree(&mut self, root: Reached<'_>, anchors: &Anchors, subject: &Subject) -> Result<Box<Tree>, Error> {
        let (tree, flaws) = Expander::new(anchors, &mut self.aliases).tree(root)?;
        let mut report = Report::new(subject, &tree.places, &mut self.findings);
        // kpt writes a function's stderr into the Kptfile's `status`, with whatever tags that takes.
        for flaw in flaws.into_iter().filter(|flaw| flaw.is_duplicate_key || subject.kind != "Kptfile") {
            let rule = if flaw.is_duplicate_key { Rule::DUPLICATE_KEY } else { Rule::WRONG_TYPE };
            report.add_at_key(rule, flaw.place, flaw.message);
        }
        Ok(Box::new(tree))
    }

    fn gather_listed(
        &mut self,
        root: Reached<'_>,
        anchors: &Anchors,
        list: &Item,
        listed: &mut Vec<Item>,
    ) -> Result<(), Error> {
        let mut expander = Expander::new(anchors, &mut self.aliases);
        let entries = expander.entries_by_precedence(root)?;
        let items = entries.iter().find(|entry| entry.key.text().is_some_and(|key| key == "items"));
        let items = items.map(|entry| expander.follow(entry.value)).transpose()?;

        for (position, root) in items.into_iter().flat_map(Reached::items).enumerate() {
            let Header { mut item, class, .. } = self.header(root, anchors)?;
            (item.subject.path, item.subject.index) = (list.subject.path.clone(), list.subject.index);
            item.package_path = list.package_path.clone();
            item.marks.local_config |= list.marks.local_config;
            // The API server leaves the type out of a typed list's items.
            if item.subject.kind.is_empty() {
                item.subject.api_version = list.subject.api_version.clone();
                item.subject.kind = list.subject.kind.strip_suffix("List").unwrap_or_default().into();
            }
            match class {
                Class::List => {
                    self.gather_listed(root, anchors, &item, listed)?;
                    continue;
                }
                Class::Workload | Class::Layer(_) => {
                    let message = format!(
                        "{} is inside a List, where it is not read; make it a document of its own",
                        item.subject
                    );
                    let path = format!("items[{position}]");
                    self.findings.push(Finding::new(
                        Rule::WORKLOAD_IN_LIST,
                        &list.subject,
                        path,
                        item.name_span,
                        &message,
                    ));
                }
                Class::FunctionConfig => item.role = Role::FunctionConfig,
                _ if list.subject.kind == "FunctionConfigList" => item.role = Role::FunctionConfig,
                _ => {}
            }
            self.fill_body(&mut item, root, anchors)?;
            listed.push(item);
        }
        Ok(())
    }
}

fn workload_too_large(offset: usize) -> Error {
    Error::new(
        offset,
        format!("this Workload or layer is larger than the limit of {}; split it into several", limits::WORKLOAD),
    )
}

fn misspelt(subject: &Subject, field: &'static str, proposed: &str, span: Span) -> Finding {
    let current = if field == "kind" { &subject.kind } else { &subject.api_version };
    let message = format!("this resource would be ignored as it is spelt; write exactly `{field}: {proposed}`");
    let finding = Finding::new(Rule::WRONG_KIND, subject, field, span, &message);
    Finding {
        current: Some(crate::finding::wording::shortened(current).into_owned()),
        proposed: Some(proposed.to_owned()),
        ..finding
    }
}
