//! What a pipeline entry asks for: one tag, or any version in a range.

use crate::image::ImageRef;
use crate::version::{Constraint, Range, Version};

pub(super) struct Request<'a> {
    pub text: &'a str,
    pub origin: Origin,
    /// The text read as a constraint, which a version is too: `v0.4` holds all of 0.4.x.
    pub constraint: Option<Range>,
    pub version: Option<Version>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    TagField,
    Image,
    /// kpt adds `:latest` to an image with no tag and no digest.
    Implied,
}

impl<'a> Request<'a> {
    pub(super) fn new(image: &'a ImageRef, tag_field: Option<&'a str>) -> Self {
        let (text, origin) = match (tag_field, image.tag(), image.digest()) {
            (Some(tag), _, _) => (tag, Origin::TagField),
            (None, Some(tag), _) => (tag, Origin::Image),
            (None, None, Some(_)) => ("", Origin::Image),
            (None, None, None) => ("latest", Origin::Implied),
        };
        Self { text, origin, constraint: text.parse::<Constraint>().ok().map(Range::from), version: text.parse().ok() }
    }

    /// Only the `tag` field can ask for a range, and a version is one tag even if it is short.
    pub(super) fn range(&self) -> Option<&Range> {
        if self.origin == Origin::TagField && self.version.is_none() { self.constraint.as_ref() } else { None }
    }
}
