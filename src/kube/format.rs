//! The formats of names, hosts and paths. Each check words its own complaint.

use std::net::IpAddr;

use crate::finding::wording::quoted;
use crate::image::ImageRef;

pub(crate) type Outcome = Result<(), String>;

pub(super) fn demand(holds: bool, text: &str, what: &str, cure: &str) -> Outcome {
    if holds { Ok(()) } else { Err(format!("{} is not a valid {what}; {cure}", quoted(text))) }
}

pub(super) fn at_most(limit: usize, text: &str, what: &str) -> Outcome {
    if text.len() <= limit {
        return Ok(());
    }
    Err(format!("{} has {} characters, but a {what} may have at most {limit}; shorten it", quoted(text), text.len()))
}

/// Letters and digits, with `inner` allowed between them.
fn is_word(text: &str, inner: &[u8], letter: fn(&u8) -> bool) -> bool {
    let edge = |byte: &u8| letter(byte) || byte.is_ascii_digit();
    let bytes = text.as_bytes();
    bytes.first().is_some_and(edge)
        && bytes.last().is_some_and(edge)
        && bytes.iter().all(|byte| edge(byte) || inner.contains(byte))
}

fn is_label(text: &str) -> bool {
    is_word(text, b"-", u8::is_ascii_lowercase)
}

fn is_subdomain(text: &str) -> bool {
    text.split('.').all(is_label)
}

const LABEL_CURE: &str = "use lower-case letters, digits and `-`, with a letter or digit at each end";
const SUBDOMAIN_CURE: &str =
    "use lower-case letters, digits, `-` and `.`, with a letter or digit at each end and beside each dot";
const VALUE_CURE: &str = "use letters, digits, `-`, `_` and `.`, with a letter or digit at each end";

/// The name of a namespace, a container or a volume.
pub(crate) fn dns_label(text: &str) -> Outcome {
    demand(is_label(text), text, "name", LABEL_CURE)?;
    at_most(63, text, "name of this kind")
}

/// The name of most objects.
pub(crate) fn dns_subdomain(text: &str) -> Outcome {
    demand(is_subdomain(text), text, "name", SUBDOMAIN_CURE)?;
    at_most(253, text, "name")
}

pub(crate) fn service_name(text: &str) -> Outcome {
    let valid = is_label(text) && text.starts_with(|c: char| c.is_ascii_lowercase());
    demand(
        valid,
        text,
        "Service name",
        "use lower-case letters, digits and `-`, start with a letter and end with a letter or digit",
    )?;
    at_most(63, text, "Service name")
}

pub(crate) fn port_name(text: &str) -> Outcome {
    at_most(15, text, "port name")?;
    let valid = is_label(text) && !text.contains("--") && text.contains(|c: char| c.is_ascii_lowercase());
    demand(valid, text, "port name", "use lower-case letters, digits and single inner `-`, with at least one letter")
}

/// The key of a label, and other names with an optional domain.
pub(crate) fn qualified_name(text: &str) -> Outcome {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    let valid = is_word(name, b"-_.", u8::is_ascii_alphabetic) && prefix.is_none_or(is_subdomain);
    demand(
        valid,
        text,
        "key",
        "write `NAME` or `lower-case.domain/NAME`, where NAME has letters, digits and inner `-`, `_` or `.`",
    )?;
    at_most(63, name, "key's name")?;
    at_most(253, prefix.unwrap_or_default(), "key's domain")
}

pub(crate) fn annotation_key(text: &str) -> Outcome {
    qualified_name(&text.to_ascii_lowercase()).or_else(|_| qualified_name(text))
}

pub(crate) fn label_value(text: &str) -> Outcome {
    demand(text.is_empty() || is_word(text, b"-_.", u8::is_ascii_alphabetic), text, "label value", VALUE_CURE)?;
    at_most(63, text, "label value")
}

/// A key of a ConfigMap or a Secret.
pub(crate) fn data_key(text: &str) -> Outcome {
    let valid = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    demand(
        valid && !matches!(text, "" | ".") && !text.starts_with(".."),
        text,
        "key",
        "use letters, digits, `-`, `_` and `.`",
    )?;
    at_most(253, text, "key")
}

/// The complaint leaves the name out: `NAME=value` is the usual typo, and the value may be a secret.
pub(crate) fn env_name(text: &str, relaxed: bool) -> Outcome {
    let classic = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    let is_classic = text.bytes().all(classic)
        && !text.starts_with(|c: char| c.is_ascii_digit())
        && text != "."
        && !text.starts_with("..");
    if text.is_empty() || !text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'=') {
        Err("this is not a valid variable name; use printable ASCII without `=`, and write `NAME: value`".to_owned())
    } else if !relaxed && !is_classic {
        Err("this variable name needs Kubernetes 1.32; use letters, digits, `-`, `_` and `.`, and start with no digit"
            .to_owned())
    } else {
        Ok(())
    }
}

pub(crate) fn host(text: &str) -> Outcome {
    let is_address = text.split('.').count() == 4 && text.split('.').all(|part| part.parse::<u8>().is_ok());
    let valid = is_subdomain(text.strip_prefix("*.").unwrap_or(text)) && !is_address;
    demand(
        valid,
        text,
        "host",
        "write a lower-case DNS name such as `shop.example.com` or `*.example.com`, with no scheme, port, path or IP address",
    )?;
    at_most(253, text, "host")
}

pub(crate) fn ip_address(text: &str) -> Outcome {
    demand(text.parse::<IpAddr>().is_ok(), text, "IP address", "write one such as `10.0.0.1`")
}

pub(crate) fn search_domain(text: &str) -> Outcome {
    let is_part = |part: &str| is_word(part.strip_prefix('_').unwrap_or(part), b"-_", u8::is_ascii_lowercase);
    let domain = text.strip_suffix('.').unwrap_or(text);
    demand(text == "." || domain.split('.').all(is_part), text, "domain", SUBDOMAIN_CURE)?;
    at_most(253, domain, "domain")
}

/// The address and the number of fixed bits of a range such as `10.0.0.0/8`.
pub(crate) fn address_range(text: &str) -> Option<(IpAddr, u32)> {
    let (address, bits) = text.split_once('/').filter(|(_, bits)| !bits.starts_with('+'))?;
    let (address, bits): (IpAddr, u32) = (address.parse().ok()?, bits.parse().ok()?);
    (bits <= if address.is_ipv4() { 32 } else { 128 }).then_some((address, bits))
}

pub(crate) fn cidr(text: &str) -> Outcome {
    demand(address_range(text).is_some(), text, "address range", "write one such as `10.0.0.0/8`")
}

/// The name of a role or a binding, which need only fit into a URL.
pub(crate) fn path_segment(text: &str) -> Outcome {
    demand(!matches!(text, "." | "..") && !text.contains(['/', '%']), text, "name", "leave out `/` and `%`")
}

pub(crate) fn sysctl_name(text: &str) -> Outcome {
    let valid = text.split(['.', '/']).all(|part| is_word(part, b"-_", u8::is_ascii_lowercase));
    demand(valid, text, "sysctl", "write one such as `net.ipv4.tcp_syncookies`")?;
    at_most(253, text, "sysctl")
}

pub(crate) fn header_name(text: &str) -> Outcome {
    let valid = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    demand(valid, text, "header name", "use letters, digits and `-`")
}

pub(crate) fn image(text: &str) -> Outcome {
    ImageRef::parse(text).map(drop).map_err(|cause| format!("{} is no image reference: {cause}", quoted(text)))
}

pub(crate) fn url_path(text: &str) -> Outcome {
    demand(text.starts_with('/'), text, "path", "start it with `/`")
}

/// A path that an Ingress or an HTTPRoute matches exactly or by prefix.
pub(crate) fn literal_path(text: &str) -> Outcome {
    let odd = ["//", "/./", "/../", "%2f", "%2F"].iter().any(|part| text.contains(part))
        || text.ends_with("/.")
        || text.ends_with("/..");
    demand(!odd, text, "path", "leave out `//`, `%2F` and the segments `.` and `..`")
}

pub(crate) fn relative_path(text: &str) -> Outcome {
    demand(
        !text.starts_with('/') && no_backsteps(text).is_ok(),
        text,
        "relative path",
        "leave out a leading `/` and any `..`",
    )
}

/// The name of a file that a volume projects.
pub(crate) fn projected_path(text: &str) -> Outcome {
    relative_path(text)?;
    demand(!text.starts_with(".."), text, "file name", "don't start it with `..`")
}

pub(crate) fn no_backsteps(text: &str) -> Outcome {
    demand(!text.split('/').any(|segment| segment == ".."), text, "path", "leave out `..`")
}

pub(crate) fn between(lowest: i64, highest: i64, number: i64) -> Outcome {
    match number {
        _ if (lowest..=highest).contains(&number) => Ok(()),
        _ if number < lowest && highest >= i64::from(i32::MAX) => {
            Err(format!("{number} is too small; write {lowest} or more"))
        }
        _ => Err(format!("{number} is out of range; write a number from {lowest} to {highest}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn holds(check: fn(&str) -> Outcome, valid: &[&str], invalid: &[&str]) {
        for text in valid {
            assert_eq!(check(text), Ok(()));
        }
        for text in invalid {
            assert!(check(text).is_err(), "{text}");
        }
    }

    #[test]
    fn names() {
        holds(dns_label, &["a", "0a-b", &"a".repeat(63)], &["", "A", "a.b", "-a", "a_b", &"a".repeat(64)]);
        holds(dns_subdomain, &["a.b-c", &"a".repeat(253)], &["a..b", "a.-b", "a.", &"a".repeat(254)]);
        holds(service_name, &["a1"], &["1a", "a.b"]);
        holds(port_name, &["h2c", "9-a", "fifteen-letters"], &["80", "a--b", "HTTP", "sixteen-letters1"]);
    }

    #[test]
    fn keys_and_values() {
        holds(qualified_name, &["A_b.c", "x.io/A"], &["", "/a", "X.io/a", "a/b/c", "a/", "a b"]);
        holds(annotation_key, &["X.io/a"], &["a b"]);
        holds(label_value, &["", "1.0_A"], &["a/b", "a-", "é"]);
        holds(data_key, &[".env", "a.b"], &["", ".", "..a", "a/b"]);
    }

    #[test]
    fn hosts_and_paths() {
        holds(host, &["a", "*.a.io", "1.2.3"], &["*", "a.*.io", "10.0.0.1", "a.io:80", "https://a.io", "a.io."]);
        holds(literal_path, &["/", "/a/", "/a..b"], &["/a//b", "/a/..", "/a%2Fb"]);
        holds(relative_path, &["a/b", "a..b"], &["/a", "a/../b"]);
    }
}
