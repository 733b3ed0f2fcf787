//! A pattern in a route's path, which a gateway matches letter by letter.

use super::survey::{Survey, list_at};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};
use crate::kube::Kind;

rules! {
    ROUTE_PATH_PATTERN = "route-path-pattern", Warning,
        when "a route's path has a wildcard or another pattern, which is matched literally",
        cure "write the prefix alone",
        example "route: {path: /api/*}",
        source "https://gateway-api.sigs.k8s.io/reference/spec/";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    for route in survey.judged(Kind::HttpRoute) {
        let matches = list_at(route.root, &["spec", "rules"]).iter().flat_map(|rule| rule.list("matches"));
        let literal =
            matches.filter_map(|one| one.get("path")).filter(|path| path.text("type") != Some("RegularExpression"));
        for path in literal.filter_map(|path| path.get("value")).filter(|path| path.as_str().is_some_and(is_pattern)) {
            let message = "this looks like a pattern, but a route matches it literally; write the part before the pattern, since a prefix takes all that lies below it";
            warnings.add(Rule::ROUTE_PATH_PATTERN, (route, path), message);
        }
    }
}

/// `/odata/$metadata`, `/items(1)` and `/v1/jobs:run` are real paths.
fn is_pattern(path: &str) -> bool {
    path.contains('*') || path.contains(".+") || path.contains("/:") || path.ends_with('$')
}
