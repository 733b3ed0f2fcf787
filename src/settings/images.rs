//! The `images` setting: which images pods may have.

use smol_str::SmolStr;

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
    /// With their wording for messages.
    allowed: Option<(TagList, String)>,
    denied: Vec<SmolStr>,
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
        let tag = image.tag().unwrap_or_default();
        let is_denied = !self.denied.is_empty()
            && image.digest().is_none()
            && (tag.is_empty() || self.denied.iter().any(|it| it == tag));
        let cure = match &self.allowed {
            Some((tags, wording)) if !tags.allows(tag) => format!("the `images` setting allows {wording}"),
            _ if is_denied => "the `images` setting wants a fixed tag or a digest".to_owned(),
            _ => return None,
        };
        let fault =
            if tag.is_empty() { "has no tag".to_owned() } else { format!("may not have the tag {}", quoted(tag)) };
        Some(format!("{} {fault}; {cure}", quoted(image.repository())))
    }
}

fn read_entry(spec: &At<ImageSpec>, report: &mut Report<'_>) -> Option<(RepositoryPattern, ImageRule)> {
    let (Some(image), None | Some([_, ..])) = (&spec.image, spec.tags.as_deref()) else {
        report.add(
            Rule::MISSING_FIELD,
            spec.place,
            "an entry needs an `image`, and its `tags` may not be empty; add what is missing",
        );
        return None;
    };
    for tag in spec.tags.iter().flatten() {
        if let Err(invalid) = version::check_entry(tag) {
            report.add(Rule::INVALID_TAG, tag.place, invalid.to_string());
        }
    }
    let pattern =
        RepositoryPattern::parse(image).map_err(|cause| format!("{} is no repository: {cause}", quoted(image)));
    let pattern = pattern.map_err(|message| report.check(image.place, Err(message))).ok()?;
    let allowed = spec.tags.as_ref().map(|tags| {
        let texts = tags.iter().map(|tag| tag.as_str());
        (texts.clone().collect(), one_of(texts))
    });
    Some((
        pattern,
        ImageRule { allowed, denied: spec.deny_tags.iter().flatten().map(|tag| tag.value.clone()).collect() },
    ))
}
