//! Which documents `kubectl apply` should get.

use crate::finding::{Finding, Rule, rules};
use crate::package::{API_VERSION, Host, Item, Package, Role};
use crate::pipeline::Pipelines;
use crate::settings::Settings;
use crate::yaml::{EntryStyle, Error, Node, Value};

rules! {
    NOT_A_RESOURCE = "not-a-resource", Error,
        when "`render` or `check` meets a document with no `apiVersion` or `kind`",
        cure "add them, or list the file in `.krmignore`",
        example "kind: Service  # with no apiVersion",
        source "gate.md#which-files-are-read";
    PIPELINE_NOT_RUN = "pipeline-not-run", Error,
        when "`render` meets other mutators or an edit of kustomize's that it does not imitate", cure "use kpt or kustomize",
        example "namePrefix: prod-",
        source "kustomize.md#render-and-check";
    SETTINGS_NOT_APPLIED = "settings-not-applied", Warning,
        when "`render` or `check` meets a `WorkloadSettings` that nothing names, or a `configPath` that leads to no file",
        cure "pass `--fn-config`, or correct the Kptfile's entry",
        example "{image: krm-workload, configPath: absent.yaml}",
        source "settings.md";
}

/// How much of a document is printed, unless the run replaces it.
pub(super) enum Share {
    Nothing,
    Whole,
    /// Some of a list's items, each as a document.
    Listed(Vec<String>),
}

/// Also reports the documents whose omission may surprise. `is_in_use` is said of settings.
pub(super) fn share<'a>(
    item: &'a Item,
    package: &Package<'a>,
    host: Host,
    is_in_use: bool,
    findings: &mut Vec<Finding>,
) -> Result<Share, Error> {
    let subject = &item.subject;
    let is_rendering = host == Host::Render;
    let file_name = subject.path.rsplit('/').next().unwrap_or_default();
    match &item.role {
        Role::Settings => {
            Settings::default().read(item, findings);
            if !is_in_use {
                let message = "these settings are not used for this run; pass their file with `--fn-config`, or name it in the Kptfile's `configPath`";
                findings.push(item.finding(Rule::SETTINGS_NOT_APPLIED, message));
            }
        }
        Role::Kptfile | Role::Workload | Role::Layer(_) | Role::Misspelt => {}
        _ if is_kustomization(item) || matches!(file_name, "kustomization.yaml" | "kustomization.yml") => {
            let message = "`render` runs no kustomization inside a kpt package or a stream, so the output lacks what this one does; use `kustomize build` for that";
            findings.extend(is_rendering.then(|| item.finding(Rule::PIPELINE_NOT_RUN, message)));
        }
        _ if subject.kind == "ResourceList" => {
            let message = "this is a function's input; pass it to `krm-workload` on stdin, with no command";
            findings.push(item.finding(Rule::NOT_A_RESOURCE, message));
        }
        _ if subject.api_version.is_empty() || subject.kind.is_empty() => {
            let message = "this is no Kubernetes resource; give it an `apiVersion` and a `kind`, or list its file in `.krmignore`";
            let path = if subject.kind.is_empty() { "kind" } else { "apiVersion" }.into();
            findings.push(Finding { path, ..item.finding(Rule::NOT_A_RESOURCE, message) });
        }
        _ if item.marks.local_config => {}
        _ if item.listed().iter().any(is_local) => return unlisted(item, package, findings).map(Share::Listed),
        _ => return Ok(Share::Whole),
    }
    Ok(Share::Nothing)
}

/// Warns of each Kptfile with a mutator whose work the printed objects lack.
pub(super) fn report_pipelines<'a>(package: &'a Package<'a>, findings: &mut Vec<Finding>) {
    for (kptfile, place) in Pipelines::read(package, &[], Host::Render, &mut Vec::new()).not_run() {
        let message =
            "`render` runs no pipeline, so the output lacks what this function does; use `kpt fn render` for that";
        kptfile.report(findings).add(Rule::PIPELINE_NOT_RUN, place, message);
    }
}

/// Whether the item is meant for tools, and not for the cluster.
pub(super) fn is_local(item: &Item) -> bool {
    let subject = &item.subject;
    item.marks.local_config
        || is_kustomization(item)
        || (subject.api_version == API_VERSION && subject.kind == "WorkloadSettings")
        || (subject.api_version.starts_with("kpt.dev/") && subject.kind == "Kptfile")
}

fn is_kustomization(item: &Item) -> bool {
    item.subject.api_version.starts_with("kustomize.config.k8s.io/")
}

/// The items of a list that go to the cluster.
fn unlisted<'a>(list: &'a Item, package: &Package<'a>, findings: &mut Vec<Finding>) -> Result<Vec<String>, Error> {
    let mut documents = Vec::new();
    for item in list.listed().iter().filter(|item| !is_local(item)) {
        let Some(object) = package.object(item) else {
            let message = "this item can't be taken out of its list, which also holds local config; make it a document of its own";
            findings.push(item.finding(Rule::UNREADABLE_FILE, message));
            continue;
        };
        // The items of a typed list may leave their type to it.
        let types = [("apiVersion", &item.subject.api_version), ("kind", &item.subject.kind)];
        let mut entries = types.map(|(key, text)| (key.into(), Node::string(object.place, text.clone()))).to_vec();
        entries.extend(object.entries().iter().filter(|(key, _)| key != "apiVersion" && key != "kind").cloned());
        documents.push(EntryStyle::Document.write(&Node::new(object.place, Value::Map(entries)))?);
    }
    Ok(documents)
}
