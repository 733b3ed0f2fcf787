//! Image references and repository patterns. The input is a reference, then a pattern on a second line.

#![no_main]

#[allow(dead_code)]
#[path = "../../src/image/mod.rs"]
mod image;

use image::{ImageRef, PatternIndex, RepositoryPattern};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (text, pattern) = input.split_once('\n').unwrap_or((input, "*"));
    let parts = ImageRef::split(text);
    let tag = parts.tag().map(|tag| format!(":{tag}")).unwrap_or_default();
    let digest = parts.digest().map(|digest| format!("@{digest}")).unwrap_or_default();
    let prefix = parts.prefix().map(|prefix| format!("{prefix}/")).unwrap_or_default();
    assert_eq!(format!("{prefix}{}{tag}{digest}", parts.base_name()), text, "the parts make up the whole");

    let pattern = RepositoryPattern::parse(pattern);
    let Ok(image) = ImageRef::parse(text) else { return };
    assert!(text.bytes().all(|byte| byte.is_ascii_graphic()));

    let normalized = image.normalized_repository();
    let long_form = ImageRef::split(&normalized);
    assert_eq!(long_form.normalized_repository(), normalized);
    if let Ok(pattern) = pattern {
        assert_eq!(matches(&pattern, &image), matches(&pattern, &long_form), "both forms name one image");
    }
    for own in [image.repository(), "*", &format!("{prefix}*")] {
        assert_eq!(RepositoryPattern::parse(own).map(|own| matches(&own, &image)), Ok(true), "{own}");
    }
});

fn matches(pattern: &RepositoryPattern, image: &ImageRef) -> bool {
    let mut index = PatternIndex::default();
    index.insert(pattern.clone(), 0);
    index.first_match(image).is_some()
}
