//! An application is applied to a server with controllers, and then changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::cluster::CURRENT;
use crate::tools::{self, entries, text};

const SHOP: &str = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: prices, namespace: NAMESPACE}
data: {currency: EUR}
---
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: shop
  namespace: NAMESPACE
  annotations: {config.kubernetes.io/local-config: 'true'}
spec:
  image: shop:1.10.0
  rollOnChange: true
  serviceAccount:
    rules: [{apiGroups: [''], resources: [configmaps], verbs: [get]}]
    clusterRules: [{apiGroups: [''], resources: [nodes], verbs: [list]}, {nonResourceURLs: [/metrics], verbs: [get]}]
  components:
    web:
      port: 8080
      files: {/etc/shop/app.conf: workers = 4}
      networkPolicy: {allowTo: [db]}
    worker:
      envFrom: [{configMapRef: {name: prices}}]
    migrate: {kind: Job, args: [migrate]}
    report: {schedule: 0 3 * * *, timeZone: Europe/Berlin, args: [report]}
    db:
      kind: StatefulSet
      image: postgres:17
      port: 5432
      storage: {data: {mountPath: /var/lib/postgresql, size: 10Gi}}
      networkPolicy: {allowFrom: [web, migrate, report]}
  patches:
    Service/shop-web: {spec: {sessionAffinity: ClientIP}}
";

/// The number of ReplicaSets, revisions and Jobs of each component, and the generation of each CronJob.
type Versions = BTreeMap<String, i64>;

struct Shop {
    namespace: &'static str,
    apply: &'static str,
    source: String,
}

impl Shop {
    fn get(&self, what: &str) -> Value {
        let json = CURRENT.kubectl(&format!("get {what} --namespace {} --output json", self.namespace), "").succeeded();
        serde_json::from_str(&json).unwrap()
    }

    /// Renders and applies the source with `old` replaced, and waits until each controller has seen its object.
    fn change(&mut self, old: &str, new: &str) -> Versions {
        assert!(self.source.contains(old), "{old}");
        self.source = self.source.replace(old, new);
        let manifests = tools::krm_workload(&["render", "-"], &self.source).succeeded();
        CURRENT.kubectl(&format!("{} --validate=strict --filename -", self.apply), &manifests).succeeded();
        CURRENT.controllers().wait_until("the controllers have seen the change", || {
            let has_seen = |item: &Value| item["status"]["observedGeneration"] == item["metadata"]["generation"];
            entries(&self.get("deployments,statefulsets")["items"]).iter().all(has_seen)
        });
        let mut versions = Versions::new();
        for item in entries(&self.get("replicasets,controllerrevisions,jobs,cronjobs")["items"]) {
            let metadata = &item["metadata"];
            let count = if item["kind"] == "CronJob" { metadata["generation"].as_i64().unwrap() } else { 1 };
            *versions.entry(text(&metadata["labels"]["app.kubernetes.io/component"]).to_owned()).or_default() += count;
        }
        versions
    }

    fn can(&self, request: &str) -> bool {
        let account = format!("system:serviceaccount:{}:shop", self.namespace);
        let answer = CURRENT.kubectl(&format!("auth can-i {request} --as {account}"), "");
        assert!(matches!(answer.stdout.trim(), "yes" | "no"), "{request}: {}", answer.stderr);
        answer.stdout.trim() == "yes"
    }
}

fn apply_and_change(namespace: &'static str, apply: &'static str) {
    CURRENT.kubectl(&format!("create namespace {namespace}"), "").succeeded();
    let mut shop = Shop { namespace, apply, source: SHOP.to_owned() };
    let mut wanted = Versions::from(["web", "worker", "migrate", "report", "db"].map(|name| (name.to_owned(), 1)));
    assert_eq!(shop.change("NAMESPACE", namespace), wanted);

    CURRENT.controllers().wait_until("each controller has its pod", || entries(&shop.get("pods")["items"]).len() == 4);
    let pod = shop.get("pod/shop-db-0");
    assert_eq!(pod["spec"]["subdomain"], "shop-db-headless");
    assert_eq!(pod["spec"]["volumes"][0]["persistentVolumeClaim"]["claimName"], "data-shop-db-0");
    assert_eq!(shop.get("pvc/data-shop-db-0")["spec"]["resources"]["requests"]["storage"], "10Gi");
    assert_eq!(shop.get("service/shop-web")["spec"]["sessionAffinity"], "ClientIP");

    let own = format!("get configmaps --namespace {namespace}");
    let requests = [&own, "list nodes", "get /metrics", "get configmaps --namespace default", "delete nodes"];
    assert_eq!(requests.map(|request| shop.can(request)), [true, true, true, false, false]);

    for (old, new, replaced) in [
        ("shop:1.10.0", "shop:1.10.0", &[][..]),
        ("shop:1.10.0", "shop:1.11.0", &["web", "worker", "migrate", "report"]),
        ("workers = 4", "workers = 8", &["web"]),
        ("currency: EUR", "currency: CHF", &["worker"]),
        ("postgres:17", "postgres:18", &["db"]),
    ] {
        replaced.iter().for_each(|name| *wanted.get_mut(*name).unwrap() += 1);
        assert_eq!(shop.change(old, new), wanted, "after {new}");
    }
}

#[test]
fn a_change_replaces_what_it_concerns_under_client_side_apply() {
    apply_and_change("client-side", "apply");
}

#[test]
fn a_change_replaces_what_it_concerns_under_server_side_apply() {
    apply_and_change("server-side", "apply --server-side");
}

fn kpt(package: &Path, arguments: &str) -> tools::Run {
    let mut command = Command::new("kpt");
    command.current_dir(package).env("KUBECONFIG", CURRENT.kubeconfig()).env("HOME", package.parent().unwrap());
    command.args(arguments.split_whitespace());
    tools::run(command, "")
}

#[test]
fn kpt_live_apply_leaves_a_claim_that_left_the_package() {
    let directory = tempfile::tempdir().unwrap();
    let package = &directory.path().join("wiki");
    fs::create_dir(package).unwrap();
    CURRENT.kubectl("create namespace kept", "").succeeded();
    kpt(package, "pkg init").succeeded();
    kpt(package, "live init --namespace kept").succeeded();

    let apply = |fields: &str| {
        let workload = format!(
            "{{apiVersion: fn.kpt.dev/v1alpha1, kind: Workload, spec: {{image: 'wiki:1.0.0', replicas: 0, {fields}}},
              metadata: {{name: wiki, namespace: kept, annotations: {{config.kubernetes.io/local-config: 'true'}}}}}}"
        );
        fs::write(package.join("objects.yaml"), tools::krm_workload(&["render", "-"], &workload).succeeded()).unwrap();
        // With no volume to bind, a claim never gets ready, so kpt ends with a timeout.
        let run = kpt(package, "live apply --reconcile-timeout 3s --prune-timeout 3s");
        let live = CURRENT.kubectl("get pvc,configmaps --namespace kept --output json", "").succeeded();
        let live: Value = serde_json::from_str(&live).unwrap();
        let staying = entries(&live["items"]).iter().filter(|item| item["metadata"]["deletionTimestamp"].is_null());
        (staying.map(tools::identify).collect::<Vec<_>>(), run.stdout + &run.stderr)
    };
    CURRENT.controllers();
    let (objects, output) = apply("storage: {data: {mountPath: /data, size: 1Gi}}, files: {/a: b}");
    assert_eq!(objects, ["PersistentVolumeClaim/wiki-data", "ConfigMap/wiki-files"], "{output}");
    let (objects, output) = apply("");
    assert_eq!(objects, ["PersistentVolumeClaim/wiki-data"], "{output}");
}
