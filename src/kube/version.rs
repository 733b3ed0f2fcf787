//! The version of the cluster that the output is for.

use std::fmt;
use std::str::FromStr;

use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::finding::{Report, rules};
use crate::yaml::Place;

rules! {
    CLUSTER_TOO_OLD = "cluster-too-old", Always,
        when "a feature needs a later `kubeVersion`",
        cure "remove it, or raise the version",
        example "hostUsers: false  # with kubeVersion 1.30",
        source "validation.md#versions";
}

/// Kubernetes 1.`minor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KubeVersion {
    minor: u32,
}

const OLDEST_MINOR: u32 = 18;
/// That of k8s-openapi's types.
const NEWEST_MINOR: u32 = 37;

impl Default for KubeVersion {
    fn default() -> Self {
        Self { minor: 34 }
    }
}

impl KubeVersion {
    pub(crate) fn is_at_least(self, minor: u32) -> bool {
        self.minor >= minor
    }

    pub(crate) fn is_newer_than_known(self) -> bool {
        self.minor > NEWEST_MINOR
    }

    /// Reports a feature that is on by default only from 1.`minor`, if the cluster is older.
    pub(crate) fn require(self, minor: u32, feature: &str, place: Place, report: &mut Report<'_>) {
        if !self.is_at_least(minor) {
            let message = format!(
                "{feature} needs Kubernetes 1.{minor}, but `kubeVersion` is {self}; remove it, or raise `kubeVersion`"
            );
            // A server that has a feature switched off drops its fields.
            report.add(Rule::CLUSTER_TOO_OLD, place, message).tolerated(true);
        }
    }
}

impl FromStr for KubeVersion {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let release = text.strip_prefix('v').unwrap_or(text).split(['-', '+']).next().unwrap_or_default();
        let minor = match release.split('.').collect::<Vec<_>>()[..] {
            ["1", minor] => minor.parse().ok(),
            ["1", minor, patch] if is_number(patch) => minor.parse().ok(),
            _ => None,
        };
        match minor {
            Some(minor) if minor >= OLDEST_MINOR => Ok(Self { minor }),
            Some(_) => Err(format!(
                "{} is older than 1.{OLDEST_MINOR}, the oldest version supported; if a trailing zero was lost, put the version in quotes",
                quoted(text)
            )),
            None => {
                Err(format!("{} is no Kubernetes version; write one such as `1.30` or `v1.29.4-gke.100`", quoted(text)))
            }
        }
    }
}

impl fmt::Display for KubeVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_forms_that_clusters_report() {
        for (text, minor) in [("1.20", 20), ("v1.29.4-gke.100", 29), ("v1.31.2+k3s1", 31), ("1.27+", 27)] {
            assert_eq!(text.parse(), Ok(KubeVersion { minor }));
        }
        for text in ["1.2", "1.17", "2.0", "1", "latest", "1.30.x", ""] {
            assert!(text.parse::<KubeVersion>().is_err(), "{text}");
        }
    }
}
