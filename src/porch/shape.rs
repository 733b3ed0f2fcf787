//! The fields of a FunctionConfig and their types, as Porch's CRD has them.
#![expect(dead_code, reason = "these types are read only for the faults that reading reports")]

use k8s_openapi::api::core::v1::{EnvFromSource, EnvVar, PodSecurityContext, ResourceRequirements};
use serde::Deserialize;
use smol_str::SmolStr;

use crate::finding::Rule;
use crate::finding::{Report, rules};
use crate::read::{self, Dialect};
use crate::yaml::Node;

rules! {
    UNKNOWN_CONFIG_FIELD = "unknown-config-field", Warning,
        when "a field that Porch's CRD did not have",
        cure "fix the typo",
        example "maxParallelExecution: 2",
        source "tags.md#checks-on-a-functionconfig";
}

/// Reports wrong types and unknown fields.
pub(super) fn check(root: &Node, report: &mut Report<'_>) {
    // Reading makes every scalar a string, and the rules must still see which tags lack quotes.
    read::read::<FunctionConfig>(&mut root.clone(), &GrowingCrd, report);
}

/// Porch's CRD will gain fields, so an unknown one is no error.
struct GrowingCrd;

impl Dialect for GrowingCrd {
    fn unknown_field_rule(&self) -> Rule {
        Rule::UNKNOWN_CONFIG_FIELD
    }

    fn further_fields(&self, owner: &str) -> &'static [&'static str] {
        if owner == "FunctionConfig" { &["apiVersion", "kind", "metadata", "status"] } else { &[] }
    }
}

#[derive(Default, Deserialize)]
struct FunctionConfig {
    spec: Option<Spec>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    image: Option<SmolStr>,
    prefixes: Option<Vec<SmolStr>>,
    go_executor: Option<GoExecutor>,
    binary_executor: Option<BinaryExecutor>,
    pod_executor: Option<PodExecutor>,
}

#[derive(Deserialize)]
struct GoExecutor {
    tags: Option<Vec<SmolStr>>,
    id: Option<SmolStr>,
}

#[derive(Deserialize)]
struct BinaryExecutor {
    tags: Option<Vec<SmolStr>>,
    path: Option<SmolStr>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PodExecutor {
    tags: Option<Vec<SmolStr>>,
    time_to_live: Option<SmolStr>,
    max_parallel_executions: Option<i64>,
    preferred_max_queue_length: Option<i64>,
    template_overrides: Option<TemplateOverrides>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TemplateOverrides {
    service_account_name: Option<SmolStr>,
    security_context: Option<PodSecurityContext>,
    container: Option<ContainerOverrides>,
    init_container: Option<ContainerOverrides>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ContainerOverrides {
    env: Option<Vec<EnvVar>>,
    env_from: Option<Vec<EnvFromSource>>,
    resources: Option<ResourceRequirements>,
}
