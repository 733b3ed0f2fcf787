//! Which executor Porch picks for a tag or a range.

use std::collections::HashSet;

use crate::finding::Subject;
use crate::finding::wording::{one_of, shortened};
use crate::krm::Resource;
use crate::version::{Constraint, Range, TagList, Version};
use crate::yaml::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Executor {
    Go,
    Binary,
    Pod,
}

impl Executor {
    /// In the order in which Porch tries them.
    pub const ALL: [Self; 3] = [Self::Go, Self::Binary, Self::Pod];

    /// The name that stands for no executor.
    pub const NONE: &str = "none";

    pub fn name(self) -> &'static str {
        match self {
            Self::Go => "go",
            Self::Binary => "binary",
            Self::Pod => "pod",
        }
    }

    pub fn field(self) -> &'static str {
        match self {
            Self::Go => "goExecutor",
            Self::Binary => "binaryExecutor",
            Self::Pod => "podExecutor",
        }
    }
}

/// What a pipeline entry asks for: one tag, or any version in a range.
pub struct Request<'a> {
    pub text: &'a str,
    pub range: Option<Range>,
}

impl<'a> Request<'a> {
    /// A version is concrete even if it is short: `v0.4` is the tag `v0.4`.
    pub fn new(text: &'a str) -> Self {
        let constraint = text.parse::<Version>().is_err().then(|| text.parse::<Constraint>().ok());
        Self { text, range: constraint.flatten().map(Range::from) }
    }
}

/// A FunctionConfig without errors, indexed for matching.
pub struct Function<'a> {
    pub subject: &'a Subject,
    prefixes: HashSet<&'a str>,
    /// The executors that are set, in Porch's order.
    pub offers: Vec<Offer>,
    /// The tags of all executors together.
    pub served: TagList,
}

/// The tags of one executor.
pub struct Offer {
    pub executor: Executor,
    tags: TagList,
    /// The entries as messages list them, cut to a bounded length.
    pub summary: String,
}

/// How one executor stands to a request.
pub enum Fit {
    Match,
    /// The range holds this version of the executor's, but Porch cannot see that.
    Missed(Version),
    NoMatch,
}

/// What Porch does with a request.
pub struct Dispatch {
    /// Without one, Porch falls back to a default pod.
    pub executor: Option<Executor>,
    /// The first executor that Porch passes over although it serves a version in the range.
    pub missed: Option<(Executor, Version)>,
}

impl<'a> Function<'a> {
    pub fn new(config: Resource<'a>) -> Self {
        let texts = |list: Option<&'a Node>| list.into_iter().flat_map(Node::items).filter_map(Node::as_str);
        let root = &config.tree.root;
        let tags = |executor: Executor| texts(root.at(&["spec", executor.field(), "tags"]));
        let offers = (Executor::ALL.into_iter().filter(|executor| root.at(&["spec", executor.field()]).is_some()))
            .map(|executor| {
                let summary = one_of(tags(executor));
                let summary = if summary.is_empty() { "nothing".to_owned() } else { shortened(&summary).into_owned() };
                Offer { executor, tags: tags(executor).collect(), summary }
            })
            .collect();
        Self {
            subject: &config.item.subject,
            prefixes: texts(root.at(&["spec", "prefixes"])).collect(),
            offers,
            served: Executor::ALL.into_iter().flat_map(tags).collect(),
        }
    }

    pub fn lists_prefix(&self, prefix: &str) -> bool {
        self.prefixes.contains(prefix)
    }

    pub fn dispatch(&self, request: &Request<'_>) -> Dispatch {
        let mut missed = None;
        for offer in &self.offers {
            match offer.fit(request) {
                Fit::Match => return Dispatch { executor: Some(offer.executor), missed },
                Fit::Missed(inside) => missed = missed.or(Some((offer.executor, inside))),
                Fit::NoMatch => {}
            }
        }
        Dispatch { executor: None, missed }
    }
}

impl Dispatch {
    pub fn executor_name(&self) -> &'static str {
        self.executor.map_or(Executor::NONE, Executor::name)
    }
}

impl Offer {
    pub fn fit(&self, request: &Request<'_>) -> Fit {
        let tags = &self.tags;
        let Some(range) = &request.range else {
            return if tags.allows(request.text) { Fit::Match } else { Fit::NoMatch };
        };
        // For a pod, Porch first resolves the range to one of the registry's tags.
        let is_pod = self.executor == Executor::Pod;
        if !is_pod && (tags.has_wildcard() || tags.has_entry(request.text) || range.example_named_by(tags).is_some()) {
            return Fit::Match;
        }
        match range.example_inside(tags) {
            Some(_) if is_pod => Fit::Match,
            Some(inside) => Fit::Missed(inside),
            None => Fit::NoMatch,
        }
    }
}
