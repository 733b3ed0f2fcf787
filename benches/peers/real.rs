//! Inputs made of other projects' files, which `KRM_WORKLOAD_REAL` names the directory of.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_yaml::Value;

use crate::race::Track;

pub(crate) fn directory() -> Result<PathBuf> {
    let path = std::env::var_os("KRM_WORKLOAD_REAL").context("set KRM_WORKLOAD_REAL to a directory of manifests")?;
    Ok(fs::canonicalize(path)?)
}

/// The files as kpt sends them, with their items repeated to at least `size` bytes.
pub(crate) fn resource_list(size: usize) -> Result<String> {
    let output = Command::new("kpt").args(["fn", "source"]).arg(directory()?).output().context("cannot run kpt")?;
    ensure!(output.status.success(), "`kpt fn source` ended with {}", output.status);
    let source = String::from_utf8(output.stdout)?;
    // A second FunctionConfig for one image would be an error.
    let items = source.trim_end().split("\n- ").skip(1).filter(|item| !item.contains("\n  kind: FunctionConfig\n"));
    let mut list = source.clone();
    list.extend(items.cycle().map(|item| format!("- {item}\n")).scan(source.len(), |length, item| {
        let is_wanted = *length < size;
        *length += item.len();
        is_wanted.then_some(item)
    }));
    Ok(list)
}

/// Copies the applications so often. Each copy of each has its own namespaces and cluster roles, so that none collide.
pub(crate) fn copy_applications(copies: usize, target: &Path) -> Result<()> {
    let apps = directory()?.join("apps");
    for file in ignore::WalkBuilder::new(&apps).standard_filters(false).build() {
        let path = file?.into_path();
        if path.extension().is_none_or(|extension| extension != "yaml") {
            continue;
        }
        let text = fs::read_to_string(&path)?;
        let objects: Vec<_> =
            serde_yaml::Deserializer::from_str(&text).map(Value::deserialize).collect::<Result<_, _>>()?;
        let relative = path.strip_prefix(&apps)?;
        let app = relative.iter().next().context("no application")?.to_string_lossy();
        for copy in 0..copies {
            let mut text = String::new();
            for mut object in objects.iter().filter(|object| object.is_mapping()).cloned() {
                if !object["kind"].as_str().is_some_and(|kind| kind.starts_with("Cluster")) {
                    object["metadata"]["namespace"] = "".into();
                }
                set_apart(&mut object, &format!("{app}-{copy}"));
                text += &format!("---\n{}", serde_saphyr::to_string(&object)?);
            }
            let file = target.join(copy.to_string()).join(relative);
            fs::create_dir_all(file.parent().context("no directory")?)?;
            fs::write(file, text)?;
        }
    }
    Ok(())
}

/// So many copies of the applications make 10 MB.
pub(crate) const COPIES: usize = 20;

/// The copies of the applications as one stream, with each object once.
pub(crate) fn manifests(copies: usize, track: &Track) -> Result<String> {
    let directory = track.path(format!("copies-{copies}"));
    copy_applications(copies, &directory)?;
    let (mut stream, mut seen) = (String::new(), HashSet::new());
    for file in ignore::WalkBuilder::new(&directory).standard_filters(false).sort_by_file_name(Ord::cmp).build() {
        let path = file?.into_path();
        let text = if path.is_file() { fs::read_to_string(path)? } else { continue };
        for document in serde_yaml::Deserializer::from_str(&text) {
            let object = Value::deserialize(document)?;
            let identity =
                [&object["kind"], &object["metadata"]["namespace"], &object["metadata"]["name"]].map(Value::clone);
            if object["metadata"]["name"].is_string() && seen.insert(identity) {
                stream += &format!("---\n{}", serde_saphyr::to_string(&object)?);
            }
        }
    }
    Ok(stream)
}

fn set_apart(value: &mut Value, namespace: &str) {
    if let Some(Value::String(old)) = value.get_mut("namespace") {
        namespace.clone_into(old);
    }
    // This library reads `0644` as a string.
    for key in ["defaultMode", "mode"] {
        let octal = value.get(key).and_then(Value::as_str).and_then(|text| u16::from_str_radix(text, 8).ok());
        if let Some(mode) = octal {
            value[key] = mode.into();
        }
    }
    if matches!(value.get("kind").and_then(Value::as_str), Some("ClusterRole" | "ClusterRoleBinding")) {
        let holder = if value.get("metadata").is_some() { &mut value["metadata"] } else { &mut *value };
        if let Some(Value::String(name)) = holder.get_mut("name") {
            *name = format!("{name}-{namespace}");
        }
    }
    match value {
        Value::Mapping(entries) => entries.values_mut().for_each(|value| set_apart(value, namespace)),
        Value::Sequence(items) => items.iter_mut().for_each(|value| set_apart(value, namespace)),
        _ => {}
    }
}
