//! Image references, by the grammar that OCI registries and container runtimes share.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};
use std::net::Ipv6Addr;

const DOCKER_HUB: &str = "docker.io";
const LEGACY_DOCKER_HUB: &str = "index.docker.io";
/// Where Docker Hub keeps the images that have no namespace.
const LIBRARY: &str = "library/";
const MAX_REPOSITORY_BYTES: usize = 255;
const MAX_TAG_BYTES: usize = 128;

/// `[REGISTRY/]PATH[:TAG][@DIGEST]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ImageRef {
    repository: String,
    tag: Option<String>,
    digest: Option<String>,
}

/// Why a text is no image reference. It displays as one line that says what to write instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ImageError {
    Empty,
    Space,
    Scheme,
    Registry,
    UpperCase,
    Path,
    TooLong,
    Tag,
    Digest,
    PatternWithTag,
    MisplacedWildcard,
}

impl ImageRef {
    pub(crate) fn parse(text: &str) -> Result<Self, ImageError> {
        if text.contains(char::is_whitespace) {
            return Err(ImageError::Space);
        }
        if text.contains("://") {
            return Err(ImageError::Scheme);
        }
        let image = Self::split(text);
        check_repository(image.repository())?;
        if image.tag().is_some_and(|tag| !is_tag(tag)) {
            return Err(ImageError::Tag);
        }
        if image.digest().is_some_and(|digest| !is_digest(digest)) {
            return Err(ImageError::Digest);
        }
        Ok(image)
    }

    /// Finds the parts without checking them, for a reference that is another tool's to judge.
    pub(crate) fn split(text: &str) -> Self {
        let (named, digest) = text.split_once('@').map_or((text, None), |(named, digest)| (named, Some(digest)));
        let (repository, tag) = match named.rsplit_once(':') {
            // A colon before a slash belongs to the registry.
            Some((repository, tag)) if !tag.contains('/') => (repository, Some(tag)),
            _ => (named, None),
        };
        Self { repository: repository.to_owned(), tag: tag.map(str::to_owned), digest: digest.map(str::to_owned) }
    }

    /// All before the tag and digest, as written.
    pub(crate) fn repository(&self) -> &str {
        &self.repository
    }

    /// The repository up to its last `/`, if it has one.
    pub(crate) fn prefix(&self) -> Option<&str> {
        self.repository.rsplit_once('/').map(|(prefix, _)| prefix)
    }

    /// The repository after its last `/`.
    pub(crate) fn base_name(&self) -> &str {
        self.repository.rsplit_once('/').map_or(&self.repository, |(_, name)| name)
    }

    pub(crate) fn tag(&self) -> Option<&str> {
        self.tag.as_deref()
    }

    pub(crate) fn digest(&self) -> Option<&str> {
        self.digest.as_deref()
    }

    /// The repository that a runtime pulls: `nginx` is `docker.io/library/nginx`.
    pub(crate) fn normalized_repository(&self) -> String {
        match registry_and_path(&self.repository) {
            (DOCKER_HUB, name) if !name.contains('/') => format!("{DOCKER_HUB}/{LIBRARY}{name}"),
            (registry, path) => format!("{registry}/{path}"),
        }
    }
}

/// A repository, or with a final `*` every repository that starts so.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RepositoryPattern(Pattern);

/// Both hold normalized text.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Pattern {
    Exact(String),
    /// A short stem can be completed in several ways, as `nginx*` and `ghcr.io*` show.
    StartsWithAny(Vec<String>),
}

impl RepositoryPattern {
    pub(crate) fn parse(text: &str) -> Result<Self, ImageError> {
        let stem = text.strip_suffix('*');
        if stem.unwrap_or(text).contains('*') {
            return Err(ImageError::MisplacedWildcard);
        }
        let Some(stem) = stem else {
            return Ok(Self(Pattern::Exact(untagged(text)?.normalized_repository())));
        };
        // A stem is valid if some repository starts with it. One without a slash may end inside a registry.
        let starts_registry = !stem.contains('/') && looks_like_registry(stem) && is_registry(&format!("{stem}0"));
        if !starts_registry {
            untagged(&format!("{stem}0"))?;
        }

        let (registry, path) = registry_and_path(stem);
        let mut starts = vec![format!("{registry}/{path}")];
        if registry == DOCKER_HUB && !path.contains('/') {
            starts.push(format!("{DOCKER_HUB}/{LIBRARY}{path}"));
        }
        if starts_registry || stem.is_empty() {
            starts.push(stem.to_owned());
        }
        Ok(Self(Pattern::StartsWithAny(starts)))
    }
}

/// Many patterns, among which the first match is found without trying each.
#[derive(Clone, Debug, Default)]
pub(crate) struct PatternIndex {
    /// Both hold the position of the first pattern with that text.
    exact: HashMap<String, usize>,
    starts: HashMap<String, usize>,
}

impl PatternIndex {
    pub(crate) fn insert(&mut self, pattern: RepositoryPattern, position: usize) {
        match pattern.0 {
            Pattern::Exact(name) => {
                self.exact.entry(name).or_insert(position);
            }
            Pattern::StartsWithAny(starts) => {
                for start in starts {
                    self.starts.entry(start).or_insert(position);
                }
            }
        }
    }

    /// The lowest position of a pattern that matches. A repository's name is short, so each of its prefixes is looked up.
    pub(crate) fn first_match(&self, image: &ImageRef) -> Option<usize> {
        let name = image.normalized_repository();
        let starts = (0..=name.len()).filter_map(|end| self.starts.get(name.get(..end)?));
        starts.chain(self.exact.get(&name)).min().copied()
    }
}

fn untagged(text: &str) -> Result<ImageRef, ImageError> {
    let image = ImageRef::parse(text)?;
    if image.tag().is_some() || image.digest().is_some() { Err(ImageError::PatternWithTag) } else { Ok(image) }
}

/// The image with `version` for its tag and digest. That is a tag, a digest, or `TAG@DIGEST`.
pub(crate) fn with_tag(image: &str, version: &str) -> String {
    let separator = if version.contains(':') && !version.contains('@') { '@' } else { ':' };
    format!("{}{separator}{version}", ImageRef::split(image).repository())
}

/// Whether a registry would accept `text` as a tag.
pub(crate) fn is_tag(text: &str) -> bool {
    (1..=MAX_TAG_BYTES).contains(&text.len())
        && !text.starts_with(['.', '-'])
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

fn check_repository(repository: &str) -> Result<(), ImageError> {
    if repository.is_empty() {
        return Err(ImageError::Empty);
    }
    if repository.len() > MAX_REPOSITORY_BYTES {
        return Err(ImageError::TooLong);
    }
    let (registry, path) = registry_and_path(repository);
    // `my_team.x/app` is no host and path, but the grammar lets it pass as a path.
    if !is_registry(registry) && !is_path_component(registry) {
        return Err(ImageError::Registry);
    }
    if path.contains(|c: char| c.is_ascii_uppercase()) {
        return Err(ImageError::UpperCase);
    }
    if path.split('/').all(is_path_component) { Ok(()) } else { Err(ImageError::Path) }
}

fn registry_and_path(repository: &str) -> (&str, &str) {
    match repository.split_once('/') {
        Some((LEGACY_DOCKER_HUB, path)) => (DOCKER_HUB, path),
        Some((first, path)) if looks_like_registry(first) => (first, path),
        _ => (DOCKER_HUB, repository),
    }
}

/// How runtimes tell a registry from a namespace of Docker Hub.
fn looks_like_registry(first: &str) -> bool {
    first == "localhost" || first.contains(|c: char| c == '.' || c == ':' || c.is_ascii_uppercase())
}

fn is_registry(text: &str) -> bool {
    let host = match text.rsplit_once(':') {
        Some((host, port)) if !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit()) => host,
        _ => text,
    };
    if let Some(address) = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return address.parse::<Ipv6Addr>().is_ok();
    }
    host.split('.').all(|label| {
        !label.is_empty()
            && !label.starts_with('-')
            && !label.ends_with('-')
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    })
}

/// Runs of lower-case letters and digits, joined by `.`, `_`, `__` or any number of `-`.
fn is_path_component(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_separator = |run: &str| matches!(run, "." | "_" | "__") || run.bytes().all(|byte| byte == b'-');
    text.starts_with(is_plain) && text.ends_with(is_plain) && text.split(is_plain).all(is_separator)
}

/// Only these algorithms can be pulled, though the grammar leaves room for more.
fn is_digest(text: &str) -> bool {
    text.split_once(':').is_some_and(|(algorithm, hex)| {
        matches!((algorithm, hex.len()), ("sha256", 64) | ("sha384", 96) | ("sha512", 128))
            && hex.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
    })
}

impl Display for ImageError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("it names no repository; write one such as `ghcr.io/acme/shop`"),
            Self::Space => f.write_str("it holds white space; remove that"),
            Self::Scheme => f.write_str("it starts with a scheme; leave out `://` and all before it"),
            Self::Registry => f.write_str("its registry is malformed; write a host with an optional port, such as `registry.example.com:5000`"),
            Self::UpperCase => f.write_str("its repository has a capital letter; write it in lower case"),
            Self::Path => f.write_str("its repository is malformed; between slashes write lower-case letters and digits, joined by `.`, `_` or `-`"),
            Self::TooLong => write!(f, "its repository is too long; keep it within {MAX_REPOSITORY_BYTES} bytes"),
            Self::Tag => write!(f, "its tag is malformed; write 1 to {MAX_TAG_BYTES} letters, digits, `_`, `.` or `-`, starting with neither `.` nor `-`"),
            Self::Digest => f.write_str("its digest is malformed; write `@sha256:` and 64 lower-case hexadecimal digits"),
            Self::PatternWithTag => f.write_str("it has a tag or a digest; write only the repository here, and the tags under `tags`"),
            Self::MisplacedWildcard => f.write_str("it has a `*` before its end; write one final `*`, as in `ghcr.io/acme/*`"),
        }
    }
}

impl std::error::Error for ImageError {}

#[cfg(test)]
mod tests {
    use super::*;

    fn image(text: &str) -> ImageRef {
        ImageRef::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"))
    }

    fn matches(pattern: &RepositoryPattern, text: &str) -> bool {
        let mut index = PatternIndex::default();
        index.insert(pattern.clone(), 0);
        index.first_match(&image(text)).is_some()
    }

    #[test]
    fn a_reference_is_split_into_its_parts() {
        let digest = format!("sha256:{}", "0f".repeat(32));
        let full = image(&format!("localhost:5000/a/b/fn:v1.2@{digest}"));
        assert_eq!(full.repository(), "localhost:5000/a/b/fn");
        assert_eq!((full.prefix(), full.base_name()), (Some("localhost:5000/a/b"), "fn"));
        assert_eq!((full.tag(), full.digest()), (Some("v1.2"), Some(digest.as_str())));

        let pinned = image(&format!("fn@{digest}"));
        assert_eq!((pinned.prefix(), pinned.base_name(), pinned.tag()), (None, "fn", None));
        assert_eq!(image("localhost:5000/fn").tag(), None);
        assert_eq!(image("localhost:5000").tag(), Some("5000"));
    }

    #[test]
    fn docker_hub_is_the_default_registry() {
        for (text, normalized) in [
            ("nginx:1.27", "docker.io/library/nginx"),
            ("docker.io/nginx", "docker.io/library/nginx"),
            ("index.docker.io/library/nginx", "docker.io/library/nginx"),
            ("acme/a__b--c.d", "docker.io/acme/a__b--c.d"),
            ("localhost/shop", "localhost/shop"),
            ("Registry/shop", "Registry/shop"),
            ("[::1]:5000/shop", "[::1]:5000/shop"),
        ] {
            assert_eq!(image(text).normalized_repository(), normalized);
        }
    }

    #[test]
    fn each_fault_is_named() {
        for (text, error) in [
            ("", ImageError::Empty),
            (":v1", ImageError::Empty),
            ("shop: v1", ImageError::Space),
            ("https://ghcr.io/shop", ImageError::Scheme),
            ("ghcr.io:port/shop", ImageError::Registry),
            ("-a.io/shop", ImageError::Registry),
            ("ghcr.io/Acme/shop", ImageError::UpperCase),
            ("Shop", ImageError::UpperCase),
            ("ghcr.io//shop", ImageError::Path),
            ("ghcr.io/shop/", ImageError::Path),
            ("a___b", ImageError::Path),
            ("a.-b", ImageError::Path),
            ("caf\u{e9}s", ImageError::Path),
            (&"a".repeat(256), ImageError::TooLong),
            ("shop:", ImageError::Tag),
            ("shop:-rc", ImageError::Tag),
            ("shop:1.0+build", ImageError::Tag),
            (&format!("shop:{}", "a".repeat(129)), ImageError::Tag),
            ("shop@sha256:abc", ImageError::Digest),
            (&format!("shop@sha256:{}", "F".repeat(64)), ImageError::Digest),
        ] {
            assert_eq!(ImageRef::parse(text), Err(error), "{text}");
        }
    }

    #[test]
    fn a_pattern_matches_normalized_repositories() {
        for (pattern, matching, other) in [
            ("nginx", "docker.io/library/nginx:1", "ghcr.io/nginx"),
            ("docker.io/library/nginx", "nginx", "nginx-extra"),
            ("ghcr.io/acme/*", "ghcr.io/acme/team/shop", "ghcr.io/acme-2/shop"),
            ("acme/*", "docker.io/acme/shop", "ghcr.io/acme/shop"),
            ("docker.io/*", "nginx", "ghcr.io/nginx"),
            ("docker.io/library/*", "nginx", "acme/shop"),
            ("nginx*", "nginx-extra", "nginx.example.com/shop"),
            ("ghcr.io*", "ghcr.io/acme/shop", "nginx"),
            ("localhost:*", "localhost:5000/shop", "localhost/shop"),
        ] {
            let parsed = RepositoryPattern::parse(pattern).unwrap();
            assert!(matches(&parsed, matching), "{pattern} misses {matching}");
            assert!(!matches(&parsed, other), "{pattern} matches {other}");
        }
        let any = RepositoryPattern::parse("*").unwrap();
        assert!(matches(&any, "nginx") && matches(&any, "ghcr.io/acme/shop"));
    }

    #[test]
    fn a_pattern_that_could_match_nothing_is_refused() {
        for (pattern, error) in [
            ("", ImageError::Empty),
            ("nginx:1.27", ImageError::PatternWithTag),
            ("ghcr.io/shop:*", ImageError::PatternWithTag),
            ("ghcr.io/*/shop", ImageError::MisplacedWildcard),
            ("ghcr.io/Acme/*", ImageError::UpperCase),
        ] {
            assert_eq!(RepositoryPattern::parse(pattern), Err(error), "{pattern}");
        }
    }
}
