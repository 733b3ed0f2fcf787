//! What a rule is. Each one is declared with [`rules!`], beside the code that reports it.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

/// From the gravest to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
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
pub(crate) struct Rule(pub &'static Declaration);

#[derive(Debug)]
#[cfg_attr(not(test), expect(dead_code, reason = "some fields are only for the manual, which a test writes"))]
pub(crate) struct Declaration {
    /// A promise to users: it never changes.
    pub id: &'static str,
    pub level: Level,
    pub when: &'static str,
    pub cure: &'static str,
    /// A short input that breaks the rule.
    pub example: &'static str,
    /// The page that gives the reason: Kubernetes' or a host's own, or else one of the manual.
    pub source: &'static str,
    /// Picks the rule's heading in the manual.
    pub module: &'static str,
}

inventory::collect!(Rule);

/// A rule's severity unless a setting says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    /// An error that no setting can lower, since the output would be invalid.
    Always,
    Error,
    Warning,
    Info,
    Off,
}

impl Rule {
    /// Sorted by id.
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        let mut rules: Vec<_> = inventory::iter::<Self>().copied().collect();
        rules.sort_unstable_by_key(|rule| rule.id());
        rules.into_iter()
    }

    pub(crate) fn from_id(id: &str) -> Option<Self> {
        inventory::iter::<Self>().copied().find(|rule| rule.id() == id)
    }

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
            Level::Always | Level::Error => Severity::Error,
            Level::Warning => Severity::Warning,
            Level::Info => Severity::Info,
            Level::Off => Severity::Off,
        }
    }

    /// Whether the rule stands between a fault and invalid output. No setting can lower it.
    pub(crate) fn is_always_an_error(self) -> bool {
        self.0.level == Level::Always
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

/// Declares each rule as a constant of [`Rule`], and adds it to [`Rule::all`].
macro_rules! rules {
    ($(
        $name:ident = $id:literal, $level:ident, when $when:literal, cure $cure:literal,
        example $example:literal, source $source:literal;
    )*) => {$(
        impl $crate::finding::Rule {
            #[doc = $when]
            pub(crate) const $name: Self = Self(&$crate::finding::Declaration {
                id: $id,
                level: $crate::finding::Level::$level,
                when: $when,
                cure: $cure,
                example: $example, source: $source,
                module: module_path!(),
            });
        }

        inventory::submit!($crate::finding::Rule::$name);
    )*};
}
pub(crate) use rules;
