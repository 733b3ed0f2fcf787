//! ConfigMaps.

use std::collections::HashSet;

use super::check::Check;
use super::metadata::each_entry;
use super::table::{Table, table};
use crate::finding::{Report, Rule};
use crate::kube::format;
use crate::yaml::Node;

const MOST_BYTES: usize = 1024 * 1024;

pub(super) const FIELDS: Table<Check> = table! {
    ("ConfigMap", "data" | "binaryData") => Check::Node(|map, report| each_entry(map, format::data_key, |_, _| Ok(()), report)),
};

pub(super) fn check(root: &Node, report: &mut Report<'_>) {
    let [texts, binaries] = ["data", "binaryData"].map(|field| root.get(field).map_or(&[][..], Node::entries));
    let keys: HashSet<_> = texts.iter().map(|(key, _)| key).collect();
    for (_, value) in binaries.iter().filter(|(key, _)| keys.contains(key)) {
        report.add_at_key(Rule::DUPLICATE_ENTRY, value.place, "`data` has this key too; keep one");
    }
    let plain = texts.iter().filter_map(|(_, value)| Some((value.as_str()?.len(), value.place)));
    let decoded = binaries
        .iter()
        .filter_map(|(_, value)| Some((value.as_str()?.trim_end_matches('=').len() * 3 / 4, value.place)));
    let sizes = plain.chain(decoded);
    if let Some((_, largest)) = sizes.clone().max()
        && sizes.map(|(bytes, _)| bytes).sum::<usize>() > MOST_BYTES
    {
        let message = "a ConfigMap may hold 1 MiB in all; put the bulk into the image or a volume";
        report.add_at_key(Rule::INVALID_VALUE, largest, message);
    }
}
