//! The ConfigMap that holds `files`.

use super::metadata::Metadata;
use crate::expand::context::Context;
use crate::expand::files::{config_map_fields, config_map_name};
use crate::expand::parts::Pairs;
use crate::expand::unit::Unit;
use crate::finding::{Rule, rules};
use crate::kube::{Kind, format};
use crate::package::Built;
use crate::yaml::Node;

rules! {
    LARGE_FILES = "large-files", Warning,
        when "`files` hold more than 256 KiB, which client-side apply refuses",
        cure "apply with `--server-side`, or move the bulk into the image",
        example "files: {/etc/data.json: MORE THAN 256 KiB}",
        source "application.md#files";
}

const MOST_BYTES: usize = 1024 * 1024;
/// Client-side apply copies the object, as JSON, into an annotation.
const MOST_ANNOTATION_BYTES: usize = 256 * 1024;

/// Its name has no hash, since a hashed one would be pruned while old pods still need it.
pub(super) fn build(unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Option<Built> {
    let fields = config_map_fields(unit.component, &unit.files)?;
    let texts = fields.get("data").into_iter().flat_map(Node::entries).filter_map(|(_, text)| text.as_str());
    let (place, bytes) = (fields.place, texts.map(str::len).sum::<usize>());
    let name = config_map_name(unit.component);
    cx.report.check(name.place, format::dns_subdomain(&name));
    let metadata = Metadata { name, labels: unit.labels.of_object(&[], cx.report), annotations: Pairs::new() };
    let built = metadata.with_fields(Kind::ConfigMap, fields, cx);

    if bytes > MOST_BYTES {
        let message = "a ConfigMap holds at most 1 MiB; put the large files into the image or a volume";
        cx.report.add(Rule::TOO_LARGE, place, message);
    } else if serde_json::to_string(&*built.object).is_ok_and(|json| json.len() > MOST_ANNOTATION_BYTES) {
        let message = "`kubectl apply` refuses a ConfigMap of more than 256 KiB; apply it with `--server-side`, or put the large files into the image";
        cx.report.add(Rule::LARGE_FILES, place, message);
    }
    Some(built)
}
