//! The table of rule ids. Ids are a promise to users, and `docs/rules.md` describes each.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    #[default]
    Error,
    Warning,
    Info,
    Off,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
            Self::Off => "off",
        }
    }
}

macro_rules! rules {
    (guards { $($guard:ident = $guard_id:literal,)* } others { $($rule:ident = $id:literal: $severity:ident,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Rule { $($guard,)* $($rule,)* }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$guard,)* $(Self::$rule,)*];

            pub fn id(self) -> &'static str {
                match self { $(Self::$guard => $guard_id,)* $(Self::$rule => $id,)* }
            }

            pub fn default_severity(self) -> Severity {
                match self { $(Self::$guard => Severity::Error,)* $(Self::$rule => Severity::$severity,)* }
            }

            /// Whether the rule stands between a fault and invalid output. No setting can lower it.
            pub fn is_guard(self) -> bool {
                matches!(self, $(Self::$guard)|*)
            }
        }
    };
}

rules! {
    guards {
        WrongKind = "wrong-kind",
        UnknownField = "unknown-field",
        WrongType = "wrong-type",
        DuplicateKey = "duplicate-key",
        InvalidValue = "invalid-value",
        MissingField = "missing-field",
        ConflictingFields = "conflicting-fields",
        DuplicateEntry = "duplicate-entry",
        AmbiguousPort = "ambiguous-port",
        UnknownPort = "unknown-port",
        UnknownReference = "unknown-reference",
        EnvOrder = "env-order",
        PodSecurity = "pod-security",
        ClusterTooOld = "cluster-too-old",
        TooLarge = "too-large",
        NameCollision = "name-collision",
        DuplicateGenerated = "duplicate-generated",
        AnchorInUse = "anchor-in-use",
    }
    others {
        MutatorOrder = "mutator-order": Error,
        SelectorActive = "selector-active": Error,
        ImageTagNotAllowed = "image-tag-not-allowed": Error,
        NotAResource = "not-a-resource": Error,
        NotLocalConfig = "not-local-config": Warning,
        UnquotedDecimal = "unquoted-decimal": Warning,
        NoDefaultProbe = "no-default-probe": Warning,
        NoHost = "no-host": Warning,
        RegexPath = "regex-path": Warning,
        BlockingBudget = "blocking-budget": Warning,
        UnlikelyQuantity = "unlikely-quantity": Warning,
        SharedPort = "shared-port": Warning,
        UnknownBackendPort = "unknown-backend-port": Warning,
        UserObjectInGenerated = "user-object-in-generated": Warning,
        SubpackageNotExpanded = "subpackage-not-expanded": Warning,
        WorkloadInList = "workload-in-list": Warning,
        PipelineNotRun = "pipeline-not-run": Warning,
        SettingsNotApplied = "settings-not-applied": Warning,
        DefaultPort = "default-port": Info,
        Pruned = "pruned": Info,

        InvalidTag = "invalid-tag": Error,
        NoExecutor = "no-executor": Error,
        EmptyTags = "empty-tags": Error,
        DuplicateImage = "duplicate-image": Error,
        TagNotCovered = "tag-not-covered": Error,
        UnknownConfigField = "unknown-config-field": Warning,
        NameMismatch = "name-mismatch": Warning,
        EmptyPrefixes = "empty-prefixes": Warning,
        WildcardTag = "wildcard-tag": Warning,
        UnsatisfiableTag = "unsatisfiable-tag": Warning,
        SurprisingTag = "surprising-tag": Warning,
        PrefixNotListed = "prefix-not-listed": Warning,
        RangePartlyCovered = "range-partly-covered": Warning,
        RangeMatchMissed = "range-match-missed": Warning,
        DuplicateTag = "duplicate-tag": Info,
        WarmupRange = "warmup-range": Info,
        TagCovered = "tag-covered": Info,
        NoFunctionConfig = "no-function-config": Off,
    }
}

impl Rule {
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.id() == id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_rule_with_its_severity() {
        let rows: Vec<(String, String)> = include_str!("../../docs/rules.md")
            .lines()
            .filter_map(|line| {
                let mut cells = line.strip_prefix("| `")?.split(" | ");
                let id = cells.next()?.trim_end_matches('`');
                Some((id.to_owned(), cells.next()?.split([',', ';']).next()?.to_owned()))
            })
            .collect();
        let rules: Vec<_> =
            Rule::ALL.iter().map(|rule| (rule.id().to_owned(), rule.default_severity().name().to_owned())).collect();
        assert_eq!(rows, rules);
    }
}
