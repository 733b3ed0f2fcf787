//! What a rule is. The rules themselves are declared in `rules/`.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    #[default]
    Error,
    Warning,
    Info,
    Off,
}

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
            Self::Off => "off",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule(pub(super) &'static Declaration);

#[derive(Debug)]
pub(super) struct Declaration {
    /// A promise to users: it never changes.
    pub id: &'static str,
    pub level: Level,
    pub when: &'static str,
    pub cure: &'static str,
}

/// A rule's severity unless a setting says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Guard,
    Error,
    Warning,
    Info,
    Off,
}

impl Rule {
    pub(crate) fn id(self) -> &'static str {
        self.0.id
    }

    pub(crate) fn when(self) -> &'static str {
        self.0.when
    }

    pub(crate) fn cure(self) -> &'static str {
        self.0.cure
    }

    pub(crate) fn default_severity(self) -> Severity {
        match self.0.level {
            Level::Guard | Level::Error => Severity::Error,
            Level::Warning => Severity::Warning,
            Level::Info => Severity::Info,
            Level::Off => Severity::Off,
        }
    }

    /// Whether the rule stands between a fault and invalid output. No setting can lower it.
    pub(crate) fn is_guard(self) -> bool {
        self.0.level == Level::Guard
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

/// Declares each rule as a constant of [`Rule`], and lists them in `RULES`.
macro_rules! rules {
    ($($name:ident = $id:literal, $level:ident, when $when:literal, cure $cure:literal;)*) => {
        use $crate::finding::rule::Rule;

        impl Rule {$(
            #[doc = $when]
            pub(crate) const $name: Self = Self(&$crate::finding::rule::Declaration {
                id: $id,
                level: $crate::finding::rule::Level::$level,
                when: $when,
                cure: $cure,
            });
        )*}

        pub(crate) const RULES: &[Rule] = &[$(Rule::$name),*];
    };
}
pub(super) use rules;
