//! A package in memory, and as much of `kpt fn render` as the stored packages need.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_yaml::{Value, from_str, to_string};

use super::RELEASED;
use crate::support::{self, HEADER};

/// The object in each file. The stored packages have one to a file.
pub(crate) type Files = BTreeMap<PathBuf, Value>;

/// Where the package is said to lie, since kpt sends absolute paths.
const ROOT: &str = "/package";
const PATH: &str = "internal.config.kubernetes.io/path";
const PACKAGE_PATH: &str = "internal.config.kubernetes.io/package-path";

pub(crate) fn stored(release: &str, directory: &str) -> Files {
    let root = Path::new(RELEASED).join(release).join("packages").join(directory);
    let (mut files, mut directories) = (Files::new(), vec![root.clone()]);
    while let Some(directory) = directories.pop() {
        for path in fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                directories.push(path);
                continue;
            }
            let name = if path.ends_with("Kptfile.yaml") { path.with_extension("") } else { path.clone() };
            let object = from_str(&fs::read_to_string(path).unwrap()).unwrap();
            files.insert(name.strip_prefix(&root).unwrap().to_owned(), object);
        }
    }
    files
}

/// Runs each package's mutators, a sub-package's before its parent's.
pub(crate) fn render(mut files: Files) -> Files {
    let mut kptfiles: Vec<_> = files.keys().filter(|path| path.ends_with("Kptfile")).cloned().collect();
    kptfiles.sort_by_key(|path| std::cmp::Reverse(path.components().count()));
    for kptfile in kptfiles {
        let mutators = files[&kptfile]["pipeline"]["mutators"].as_sequence().cloned().unwrap_or_default();
        for mutator in mutators {
            match mutator["exec"].as_str().unwrap().split(' ').collect::<Vec<_>>()[..] {
                ["krm-workload"] => {
                    let config = mutator.get("configMap").map(config_map);
                    files = call(files, Some(kptfile.parent().unwrap()), config);
                }
                ["relocate", namespace, prefix] => relocate(&mut files, namespace, prefix),
                ref other => panic!("no such function: {other:?}"),
            }
        }
    }
    files
}

/// `kpt fn eval` on the whole tree. Without a config it sends an empty ConfigMap.
pub(crate) fn eval(files: Files, config: Option<Value>) -> Files {
    call(files, None, config.or_else(|| Some(config_map(&Value::Mapping(Default::default())))))
}

fn config_map(data: &Value) -> Value {
    let mut config: Value = from_str("{apiVersion: v1, kind: ConfigMap, metadata: {name: function-input}}").unwrap();
    config["data"] = data.clone();
    config
}

/// `running` is the package whose pipeline runs. Under `eval` there is none, and no item names its package.
fn call(files: Files, running: Option<&Path>, config: Option<Value>) -> Files {
    let top = running.unwrap_or(Path::new(""));
    let package_of = |file: &Path| {
        let package = file.ancestors().find(|directory| files.contains_key(&directory.join("Kptfile")));
        running.and(package).map(Path::to_owned)
    };
    let (sent, mut kept): (Files, Files) = files.clone().into_iter().partition(|(file, _)| file.starts_with(top));
    let mut list: Value = from_str(HEADER).unwrap();
    list["items"] = (sent.into_iter().enumerate())
        .map(|(id, (file, object))| as_item(object, id, &file, package_of(&file).as_deref()))
        .collect();
    if let Some(config) = config {
        list["functionConfig"] = config;
    }

    let run = support::run(support::binary().write_stdin(to_string(&list).unwrap()));
    assert_eq!(run.code, 0, "{}", run.stderr);
    for item in run.items() {
        let (file, object) = as_file(item, top);
        assert!(kept.insert(file.clone(), object).is_none(), "two objects in {}", file.display());
    }
    kept
}

fn as_item(mut object: Value, id: usize, file: &Path, package: Option<&Path>) -> Value {
    let path = file.strip_prefix(package.unwrap_or(Path::new(""))).unwrap().to_str().unwrap();
    let annotations = &mut object["metadata"]["annotations"];
    for prefix in ["config.kubernetes.io", "internal.config.kubernetes.io"] {
        annotations[format!("{prefix}/path")] = path.into();
        annotations[format!("{prefix}/index")] = "0".into();
    }
    for key in ["config.k8s.io/id", "internal.config.kubernetes.io/id"] {
        annotations[key] = (id + 1).to_string().into();
    }
    if let Some(package) = package {
        annotations[PACKAGE_PATH] = Path::new(ROOT).join(package).to_str().unwrap().trim_end_matches('/').into();
    }
    object
}

fn as_file(mut item: Value, running: &Path) -> (PathBuf, Value) {
    let metadata = item["metadata"].as_mapping_mut().unwrap();
    let annotations = metadata["annotations"].as_mapping_mut().unwrap();
    let package =
        annotations.get(PACKAGE_PATH).map(|path| Path::new(path.as_str().unwrap()).strip_prefix(ROOT).unwrap());
    let file = package.unwrap_or(running).join(annotations[PATH].as_str().unwrap());
    annotations.retain(|key, _| {
        let key = key.as_str().unwrap();
        !key.starts_with("internal.config.kubernetes.io/")
            && !["config.kubernetes.io/path", "config.kubernetes.io/index", "config.k8s.io/id"].contains(&key)
    });
    if annotations.is_empty() {
        metadata.remove("annotations");
    }
    (file, item)
}

fn relocate(files: &mut Files, namespace: &str, prefix: &str) {
    for metadata in files.values_mut().map(|object| &mut object["metadata"]) {
        if metadata["annotations"].get("config.kubernetes.io/local-config").is_none() {
            let name = metadata["name"].as_str().unwrap();
            metadata["name"] = format!("{prefix}{}", name.strip_prefix(prefix).unwrap_or(name)).into();
            metadata["namespace"] = namespace.into();
        }
    }
}
