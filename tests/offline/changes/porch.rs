//! Inputs in the form that Porch sends: a clone with its marks, after the mutators of its PackageVariant.

use super::package::{PATH, Package, SEAL, US, assert_says, id, messages, parse};

const SPEC: &str = "image: app:1\nport: 80\nreplicas: 2 # for now\nenv:\n  A: a\nmetrics: {interval: 30s}\n\
                    disruptionBudget: {maxUnavailable: 1}\nexpose:\n  ingress:\n    host: a.example.com\n    path: /a";
const VARIANT: &str = "{name: PackageVariant.staged..0, image: 'ghcr.io/kptdev/krm-functions-catalog/set-namespace:v0.4.5', \
                       configMap: {namespace: staging}}";
const COMMIT: &str = "1111111111111111111111111111111111111111";

/// The published blueprint as a new variant's first render gets it.
fn variant(blueprint: &Package) -> Package {
    let mut package = blueprint.clone();
    for (text, number) in package.items.iter_mut().zip(1..) {
        let item = parse(text);
        let (kind, name) = id(&item).split_once('/').map(|(kind, name)| (kind.to_owned(), name.to_owned())).unwrap();
        let group = item["apiVersion"].as_str().unwrap().rsplit_once('/').unwrap_or_default().0;
        let marks = [
            format!("internal.kpt.dev/upstream-identifier: '{group}|{kind}|default|{name}'"),
            "internal.config.kubernetes.io/package-path: '/'".to_owned(),
            "internal.config.kubernetes.io/seqindent: 'compact'".to_owned(),
            format!("internal.config.kubernetes.io/annotations-migration-resource-id: '{}'", number - 1),
            format!("internal.config.kubernetes.io/id: '{number}'"),
            format!("config.k8s.io/id: '{number}'"),
        ];
        let marks: String = marks.iter().map(|mark| format!("      {mark}\n")).collect();
        // The real function passes over local config, and over the kinds that it does not know.
        let namespace = if ["Kptfile", "Workload", "ServiceMonitor"].contains(&kind.as_str()) {
            ""
        } else {
            "    namespace: staging\n"
        };
        *text = text.replacen(&format!("      {PATH}:"), &format!("{marks}      {PATH}:"), 1).replacen(
            "\n  metadata:\n",
            &format!("\n  metadata: # kpt-merge: /{name}\n{namespace}"),
            1,
        );
    }
    let git = "type: git\n    git:\n      repo: https://git.example.com/blueprints.git\n      directory: web\n      ref: web/v1\n";
    let upstream = format!("  upstream:\n    {git}  upstreamLock:\n    {git}      commit: '{COMMIT}'\n  pipeline:");
    package.replace("Kptfile", "  pipeline:", &upstream);
    package.replace("Kptfile", US, &format!("{VARIANT}, {US}"));
    package
}

fn published(settings: &str) -> Package {
    let mut package = variant(&Package::rendered(SPEC)).with(settings);
    assert_eq!(package.render().findings(), [""; 0]);
    package
}

/// Moves the lock, and gives an object the seal of the new blueprint, as a merge does where both sides changed it.
fn upgrade(package: &mut Package, object: &str, spec: &str) {
    package.replace("Kptfile", &format!("commit: '{COMMIT}'"), &format!("commit: '{}'", COMMIT.replace('1', "2")));
    let seal = Package::rendered(spec).get(object)["metadata"]["annotations"][SEAL].clone();
    package.set(object, &format!("metadata annotations {SEAL}"), seal.as_str().unwrap());
}

#[test]
fn a_fresh_clone_raises_no_alarm_whatever_its_setters_change() {
    for settings in ["", "edits: keep"] {
        let mut package = variant(&Package::rendered(SPEC)).with(settings);
        package.replace("Workload", "app:1", "app:2");
        package.replace("Workload", "replicas: 2", "selector: {app: web}\n    replicas: 3");
        package.replace("Workload", "    disruptionBudget: {maxUnavailable: 1}\n", "");
        assert_eq!(package.render().findings(), ["info pruned metadata.name"]);
        assert_eq!(package.get("ServiceMonitor")["metadata"]["namespace"], "staging");
    }
}

#[test]
fn a_pushed_edit_is_named() {
    let mut package = published("");
    package.replace("Deployment", "replicas: 2", "replicas: 12");
    assert_eq!(package.render().findings(), ["error edit-refused spec.replicas"]);
}

#[test]
fn a_pushed_edit_ends_up_in_the_workload() {
    let mut package = published("edits: keep");
    let workload = package.text("Workload").replace("replicas: 2", "replicas: 12").replace("app:1", "app:hotfix");
    package.replace("Deployment", "replicas: 2", "replicas: 12");
    package.replace("Deployment", "app:1", "app:hotfix");
    assert_eq!(package.render().findings(), ["info edit-kept spec.replicas"]);
    // Without its ids, the host does not move the comments.
    let lines = workload.split_inclusive('\n').filter(|line| !line.contains("/id:"));
    assert_eq!(package.text("Workload"), lines.collect::<String>());
    assert_says(package.text("Deployment"), &["replicas: 12", "# kpt-merge: /web", "namespace: staging"]);
}

#[test]
fn an_upgrade_raises_no_alarm() {
    for settings in ["", "edits: keep"] {
        let mut package = published(settings);
        package.replace("Workload", "replicas: 2", "replicas: 5");
        package.replace("Workload", "path: /a", "path: /mine");
        package.set("Workload", "spec expose ingress annotations", "{note: mine}");
        package.render_quietly();

        // A new variable lands at the end of the merged list, and the Ingress's rules are upstream's alone.
        let spec = SPEC.replace("  A: a", "  FIRST: x\n  A: a").replace("a.example", "b.example");
        package.set("Workload", "spec env", "{FIRST: x, A: a}");
        package.set("Deployment", "MAIN env 1", "{name: FIRST, value: x}");
        package.set("Deployment", "MAIN env 2", "{name: GONE, valueFrom: {secretKeyRef: {}}}");
        package.set("Deployment", "MAIN livenessProbe", "{httpGet: {}}");
        package.replace("Workload", "a.example", "b.example");
        package.replace("Ingress", "a.example", "b.example");
        package.replace("Ingress", "/mine", "/a");
        upgrade(&mut package, "Deployment", &spec);
        let seal = Package::rendered(&spec).get("Ingress")["metadata"]["annotations"][SEAL].clone();
        package.change("Ingress", |ingress| ingress["metadata"]["annotations"][SEAL] = seal);
        package.render_quietly();
        assert_eq!(package.get("Deployment")["spec"]["replicas"], 5);
        assert_says(package.text("Ingress"), &["/mine", "b.example"]);
    }
}

#[test]
fn an_edit_shows_through_an_upgrade() {
    let mut package = published("");
    for item in ["Workload", "Deployment"] {
        package.replace(item, "app:1", "app:2");
    }
    package.replace("Deployment", "replicas: 2", "replicas: 12");
    upgrade(&mut package, "Deployment", &SPEC.replace("app:1", "app:2"));
    assert_says(&messages(&package.render(), "edit-refused"), &["`spec.replicas`"]);
}
