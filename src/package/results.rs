//! A finding in the form of a ResourceList's `results`.

use std::borrow::Cow;

use kube_core::TypeMeta;
use serde::{Serialize, Serializer};

use super::FUNCTION_NAME;
use crate::finding::Finding;
use crate::finding::Severity;
use crate::finding::wording::shortened;

/// The tag by which a later run knows this function's results.
pub(super) const AUTHOR_TAG: &str = "function";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ResultEntry<'a> {
    message: &'a str,
    severity: Severity,
    resource_ref: ResourceRef<'a>,
    field: Field<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<File<'a>>,
    #[serde(serialize_with = "tags")]
    tags: &'a Finding,
}

#[derive(Serialize)]
struct ResourceRef<'a> {
    #[serde(flatten)]
    types: TypeMeta,
    name: Cow<'a, str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    namespace: Cow<'a, str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Field<'a> {
    path: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    current_value: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proposed_value: Option<&'a str>,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<u32>,
}

impl<'a> From<&'a Finding> for ResultEntry<'a> {
    fn from(finding: &'a Finding) -> Self {
        let subject = &finding.subject;
        Self {
            message: &finding.message,
            severity: finding.severity,
            resource_ref: ResourceRef {
                types: TypeMeta {
                    api_version: shortened(&subject.api_version).into(),
                    kind: shortened(&subject.kind).into(),
                },
                name: shortened(&subject.name),
                namespace: shortened(&subject.namespace),
            },
            field: Field {
                path: &finding.path,
                current_value: finding.current.as_deref(),
                proposed_value: finding.proposed.as_deref(),
            },
            file: subject.file().map(|path| File { path, index: subject.index }),
            tags: finding,
        }
    }
}

impl<'a> ResultEntry<'a> {
    pub(crate) fn in_file(self, path: &'a str) -> Self {
        Self { file: Some(File { path, index: None }), ..self }
    }
}

fn tags<S: Serializer>(finding: &&Finding, serializer: S) -> Result<S::Ok, S::Error> {
    let particular = finding.tags.iter().map(|(name, value)| (*name, value.as_str()));
    serializer.collect_map([("rule", finding.rule.id()), (AUTHOR_TAG, FUNCTION_NAME)].into_iter().chain(particular))
}
