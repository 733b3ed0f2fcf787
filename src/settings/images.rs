//! The `images` setting: which tags the Workloads' own images may have.

use super::spec::ImageSpec;
use crate::finding::wording::{one_of, quoted};
use crate::finding::{Report, Rule};
use crate::image::{ImageRef, PatternIndex, RepositoryPattern};
use crate::read::At;
use crate::version::{self, TagList};

/// The entries of one list.
#[derive(Default)]
pub(super) struct ImageRules {
    patterns: PatternIndex,
    rules: Vec<ImageRule>,
}

pub(super) struct ImageRule {
    tags: TagList,
    /// The tags, as messages list them.
    wording: String,
}

impl ImageRules {
    pub(super) fn read(specs: &[At<ImageSpec>], report: &mut Report<'_>) -> Self {
        let mut list = Self::default();
        for (pattern, rule) in specs.iter().filter_map(|spec| read_entry(spec, report)) {
            list.patterns.insert(pattern, list.rules.len());
            list.rules.push(rule);
        }
        list
    }

    pub(super) fn first_match(&self, image: &ImageRef) -> Option<&ImageRule> {
        self.rules.get(self.patterns.first_match(image)?)
    }
}

impl ImageRule {
    /// Why the image is not allowed.
    pub(super) fn objection(&self, image: &ImageRef) -> Option<String> {
        let fault = match image.tag().unwrap_or_default() {
            tag if self.tags.allows(tag) => return None,
            "" => "has no tag".to_owned(),
            tag => format!("may not have the tag {}", quoted(tag)),
        };
        Some(format!("{} {fault}; the `images` setting allows {}", quoted(image.repository()), self.wording))
    }
}

fn read_entry(spec: &At<ImageSpec>, report: &mut Report<'_>) -> Option<(RepositoryPattern, ImageRule)> {
    let (Some(image), Some(tags @ [_, ..])) = (&spec.image, spec.tags.as_deref()) else {
        report.add(
            Rule::MISSING_FIELD,
            spec.place,
            "an entry needs an `image` and at least one entry in `tags`; add what is missing",
        );
        return None;
    };
    for tag in tags {
        if let Err(invalid) = version::check_entry(tag) {
            report.add(Rule::INVALID_TAG, tag.place, invalid.to_string());
        }
    }
    let pattern =
        RepositoryPattern::parse(image).map_err(|cause| format!("{} is no repository: {cause}", quoted(image)));
    let pattern = pattern.map_err(|message| report.check(image.place, Err(message))).ok()?;
    let texts = tags.iter().map(|tag| tag.as_str());
    Some((pattern, ImageRule { tags: texts.clone().collect(), wording: one_of(texts) }))
}
