//! Which executor Porch picks for a tag or a range.

use std::collections::HashSet;

use super::executor::Executor;
use super::request::{Origin, Request};
use crate::finding::Subject;
use crate::finding::wording::{one_of, quoted, shortened};
use crate::package::Resource;
use crate::settings::TagMatching;
use crate::version::{Disagreement, Range, TagList, Version, WILDCARD};
use crate::yaml::Node;

/// A FunctionConfig without errors, indexed for one way of matching.
pub(super) struct Function<'a> {
    pub subject: &'a Subject,
    prefixes: HashSet<&'a str>,
    /// The executors that are set, in Porch's order.
    pub executors: Vec<ExecutorTags>,
    /// The tags of all executors that Porch can use.
    pub served: TagList,
    has_template_overrides: bool,
    /// The same config under exact matching, unless this is it.
    pub exact: Option<Box<Self>>,
}

/// The tags of one executor.
pub(super) struct ExecutorTags {
    pub executor: Executor,
    tags: TagList,
    matching: TagMatching,
    /// The entries as messages list them, cut to a bounded length.
    pub summary: String,
    /// Why Porch never uses it.
    pub why_unused: Option<String>,
}

/// Whether one executor serves a request.
pub(super) enum Fit {
    Match,
    /// The range holds this version of the executor's, but Porch cannot see that.
    Missed(Version),
    /// The list seems to have the request, and yet Porch passes it over. With the reason and the cure.
    Skipped(String),
    NoMatch,
}

/// What Porch does with a request.
#[derive(Default)]
pub(super) struct Dispatch {
    /// Without one, Porch falls back to a pod.
    pub executor: Option<Executor>,
    /// The first executor that Porch passes over although it serves a version in the range.
    pub missed: Option<(Executor, Version)>,
    pub skipped: Option<(Executor, String)>,
}

impl<'a> Function<'a> {
    pub(super) fn new(config: Resource<'a>, matching: TagMatching) -> Self {
        let texts = |list: Option<&'a Node>| list.into_iter().flat_map(Node::items).filter_map(Node::as_str);
        let root = &config.tree.root;
        let tags = |executor: Executor| texts(root.at(&["spec", executor.field(), "tags"]));
        let is_exact = matching == TagMatching::Exact;
        // Under exact matching `*` stands for any tag of a pod's, and is plain text elsewhere.
        let entries =
            |executor| tags(executor).filter(move |tag| !is_exact || executor == Executor::Pod || *tag != WILDCARD);
        let list = |list: TagList| if is_exact { list.into_exact() } else { list };

        let with_wildcard =
            [Executor::Go, Executor::Binary].into_iter().find(|executor| entries(*executor).any(|tag| tag == WILDCARD));
        let refusal = with_wildcard.map(|executor| {
            format!("Porch refuses the whole config for the `*` under `{}`; write a range there", executor.field())
        });
        let executors: Vec<_> = (Executor::ALL
            .into_iter()
            .filter(|executor| root.at(&["spec", executor.field()]).is_some()))
        .map(|executor| {
            let summary = one_of(tags(executor));
            ExecutorTags {
                executor,
                tags: list(entries(executor).collect()),
                matching,
                summary: if summary.is_empty() { "nothing".to_owned() } else { shortened(&summary).into_owned() },
                why_unused: refusal.clone().or_else(|| executor.why_unused(config)),
            }
        })
        .collect();
        let usable = || executors.iter().filter(|tags| tags.why_unused.is_none()).map(|tags| tags.executor);
        Self {
            subject: &config.item.subject,
            prefixes: texts(root.at(&["spec", "prefixes"])).collect(),
            served: list(usable().flat_map(entries).collect()),
            has_template_overrides: usable().any(|executor| executor == Executor::Pod)
                && root.at(&["spec", Executor::Pod.field(), "templateOverrides"]).is_some(),
            exact: (!is_exact).then(|| Box::new(Self::new(config, TagMatching::Exact))),
            executors,
        }
    }

    pub(super) fn lists_prefix(&self, prefix: &str) -> bool {
        self.prefixes.contains(prefix)
    }

    /// What Porch does when no executor matches.
    pub(super) fn fallback(&self) -> &'static str {
        if self.has_template_overrides {
            "Porch falls back to a pod, which still gets `templateOverrides`"
        } else {
            "Porch falls back to a default pod"
        }
    }

    pub(super) fn dispatch(&self, request: &Request<'_>) -> Result<Dispatch, Disagreement> {
        let mut dispatch = Dispatch::default();
        for tags in &self.executors {
            match tags.fit(request)? {
                Fit::Match => return Ok(Dispatch { executor: Some(tags.executor), ..dispatch }),
                Fit::Missed(inside) => dispatch.missed = dispatch.missed.or(Some((tags.executor, inside))),
                Fit::Skipped(reason) => dispatch.skipped = dispatch.skipped.or(Some((tags.executor, reason))),
                Fit::NoMatch => {}
            }
        }
        Ok(dispatch)
    }
}

impl Dispatch {
    pub(super) fn executor_name(&self) -> &'static str {
        self.executor.map_or(Executor::NONE, Executor::name)
    }
}

impl ExecutorTags {
    pub(super) fn fit(&self, request: &Request<'_>) -> Result<Fit, Disagreement> {
        let fit = match request.range() {
            Some(range) => self.fit_range(request.text, range)?,
            None => self.fit_tag(request)?,
        };
        Ok(match (fit, &self.why_unused) {
            (Fit::NoMatch, _) => Fit::NoMatch,
            (_, Some(reason)) => Fit::Skipped(reason.clone()),
            (fit, None) => fit,
        })
    }

    fn fit_tag(&self, request: &Request<'_>) -> Result<Fit, Disagreement> {
        let (tags, compares_versions) = (&self.tags, self.matching == TagMatching::Constraints);
        if tags.has_entry(request.text) || tags.has_wildcard() || (compares_versions && tags.allows(request.text)) {
            return Ok(Fit::Match);
        }
        if request.origin == Origin::Implied && tags.has_entry("") {
            let reason =
                "kpt adds `:latest` to an image without a tag, which the entry `\"\"` does not match; list `latest`";
            return Ok(Fit::Skipped(reason.to_owned()));
        }
        let Some(constraint) = &request.constraint else { return Ok(Fit::NoMatch) };
        let tries_constraint = match self.executor {
            Executor::Go => request.origin == Origin::TagField,
            Executor::Binary => request.origin == Origin::TagField || compares_versions,
            Executor::Pod => false,
        };
        if tries_constraint && constraint.example_named_by(tags)?.is_some() {
            return Ok(Fit::Match);
        }
        if request.version.is_none() && constraint.example_inside(tags)?.is_some() {
            let reason =
                format!("in an image {} is a tag, not a range; move it to the entry's `tag`", quoted(request.text));
            return Ok(Fit::Skipped(reason));
        }
        Ok(Fit::NoMatch)
    }

    fn fit_range(&self, text: &str, range: &Range) -> Result<Fit, Disagreement> {
        let tags = &self.tags;
        // For a pod, Porch first resolves the range to one of the registry's tags.
        let is_pod = self.executor == Executor::Pod;
        let has_same_text = self.matching == TagMatching::Constraints && tags.has_entry(text);
        if !is_pod && (has_same_text || range.example_named_by(tags)?.is_some()) {
            return Ok(Fit::Match);
        }
        Ok(match range.example_inside(tags)? {
            Some(_) if is_pod => Fit::Match,
            Some(inside) => Fit::Missed(inside),
            None => Fit::NoMatch,
        })
    }
}
