//! Reads the parts of a large text at once. Whatever depends on the order, such as a fault, is left to one thread.

use std::ops::Range;

use super::item::Item;
use super::reader::{Document, Reader};
use crate::finding::Finding;
use crate::threads;
use crate::yaml::limits::{self, Allowance};
use crate::yaml::{Error, Opened, Parser, Span, parts};

const BYTES_WORTH_THREADS: usize = 256 * 1024;
const BYTES_FOR_A_PART: usize = 64 * 1024;

struct Part<T> {
    read: T,
    findings: Vec<Finding>,
    workloads: Allowance,
}

impl Reader {
    /// Reads plain YAML or JSON documents. `as_config` also keeps the content of ConfigMaps.
    pub(crate) fn documents(&mut self, text: &str, as_config: bool) -> Result<Vec<Document>, Error> {
        let is_large = text.len() >= BYTES_WORTH_THREADS && !as_config;
        let parts = if is_large { parts(text, BYTES_FOR_A_PART) } else { Vec::new() };
        let read = self.read_parts(&parts, |reader, part| reader.read_all(Parser::of_part(text, part), false).ok());
        if !is_large || read.len() < parts.len() {
            return self.read_all(Parser::new(text), as_config);
        }
        Ok(read.into_iter().flat_map(|part| self.accept(part)).collect())
    }

    /// Reads the items of a ResourceList, and returns the list's span with them.
    pub(super) fn items(
        &mut self,
        text: &str,
        parser: &mut Parser<'_>,
        list: Opened,
    ) -> Result<(Span, Vec<Item>), Error> {
        let parts = if text.len() >= BYTES_WORTH_THREADS { parser.parts_of_list(BYTES_FOR_A_PART) } else { Vec::new() };
        let read = self.read_parts(&parts, |reader, part| Parser::read_ahead(text, part, |parser| reader.item(parser)));
        let counts = read.iter().map(|part| part.read.0.len());
        // With room for the rest, which is about one more part.
        let mut items = Vec::with_capacity(counts.clone().sum::<usize>() + 2 * counts.max().unwrap_or_default());
        for part in read {
            let (mut ahead, end) = self.accept(part);
            items.append(&mut ahead);
            parser.catch_up(&end);
        }
        let (span, _) = parser.entries(list, |parser| self.item(parser).map(|item| items.push(item)))?;
        Ok((span, items))
    }

    /// The parts before the first that can't be read alone. Each has no aliases to spend, and an equal share of the
    /// room for Workloads.
    fn read_parts<T: Send>(
        &self,
        parts: &[Range<usize>],
        read: impl Fn(&mut Self, Range<usize>) -> Option<T> + Sync,
    ) -> Vec<Part<T>> {
        let share = self.workloads.share(parts.len());
        let read = threads::map(parts, 2, |part| {
            let (source, path) = (self.source, self.path.clone());
            let mut reader = Self { source, path, aliases: Allowance::NONE, workloads: share, ..Self::default() };
            let read =
                read(&mut reader, part.clone()).filter(|_| reader.foreign_aliases.nodes == limits::ALIASES.nodes)?;
            Some(Part { read, findings: reader.findings, workloads: share.less(reader.workloads) })
        });
        read.into_iter().map_while(|part| part).collect()
    }

    fn accept<T>(&mut self, mut part: Part<T>) -> T {
        self.findings.append(&mut part.findings);
        self.workloads = self.workloads.less(part.workloads);
        part.read
    }
}
