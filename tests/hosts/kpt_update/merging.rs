//! What survives an update: entries that both sides add to a map, and the manual's spellings for `null`.

use serde_yaml::Value;

use super::{APPLICATION, fetched, get, publish, update};
use crate::kpt::package;
use crate::sandbox::{assert_lacks, read, repository};

#[test]
fn both_sides_add_an_entry_to_each_map() {
    let additions = [
        ("labels: {", "site: edge", "tier: back"),
        ("files: {", "/etc/mine.conf: a", "/etc/theirs.conf: b"),
        ("cronJob: {", "suspend: true", "failedJobsHistoryLimit: 5"),
        (" job: {", "activeDeadlineSeconds: 600", "ttlSecondsAfterFinished: 60"),
        ("statefulSet: {", "ordinals: {start: 1}", "persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}"),
        ("storage: {", "mine: {mountPath: /mine, size: 1Gi}", "theirs: {mountPath: /theirs, size: 2Gi}"),
        ("patches: {", "CronJob: {spec: {timeZone: UTC}}", "StatefulSet: {spec: {minReadySeconds: 5}}"),
    ];
    let sandbox = package(&["krm-workload"]);
    sandbox.write("pkg/web.yaml", APPLICATION);
    publish(&sandbox);
    get(&sandbox, "pkg", "mine", "resource-merge");
    let add_mine = |package: &str| {
        let file = format!("{package}/web.yaml");
        additions.iter().for_each(|(map, mine, _)| sandbox.edit(&file, map, &format!("{map}{mine}, ")));
        sandbox.edit(&file, "networkPolicy: {", "networkPolicy: {allowTo: [], ");
        sandbox.edit(&file, "  components:\n", "  components:\n    mine: {args: [mine]}\n");
    };
    add_mine("mine");
    additions.iter().for_each(|(map, _, theirs)| sandbox.edit("pkg/web.yaml", map, &format!("{map}{theirs}, ")));
    sandbox.edit("pkg/web.yaml", "allowFrom: []", "allowFrom: [report]");
    sandbox.edit("pkg/web.yaml", "  components:\n", "  components:\n    theirs: {args: [theirs]}\n");

    update(&sandbox);

    add_mine("pkg");
    publish(&sandbox);
    let [ours, expected] = ["mine", "pkg"].map(|package| sandbox.objects(&format!("{package}/generated")).ids());
    assert_eq!(ours, expected);
    let spec = |file| serde_yaml::from_str::<Value>(&sandbox.read(file)).unwrap()["spec"].clone();
    assert_eq!(spec("mine/web.yaml"), spec("pkg/web.yaml"));
}

#[test]
fn the_manuals_spellings_for_null_survive_on_either_side() {
    let manual = read(&repository().join("docs/updates.md"));
    let (_, section) = manual.split_once("## Removing without `null`").unwrap();
    let example = section.split("```").nth(1).unwrap().strip_prefix("yaml\nspec:\n  image: shop:1.10.0\n").unwrap();
    let (upstream, local) = (fetched(example), fetched(""));
    local.append("mine/web.yaml", example);

    for sandbox in [upstream, local] {
        sandbox.edit("pkg/web.yaml", "app:1.0.0", "app:1.1.0");
        assert_lacks(&update(&sandbox), "what an update leaves");

        let objects = sandbox.objects("mine/generated");
        let ids = ["Deployment web-api", "Deployment web-worker", "Service web-api", "ServiceAccount web"];
        assert_eq!(objects.ids(), ids);
        let [api, worker] = ["api", "worker"].map(|name| &objects.get(&format!("Deployment web-{name}"))["spec"]);
        assert_eq!([&api["replicas"], &worker["replicas"]], [&3.into(), &Value::Null]);
        assert_eq!(objects.container("web-worker")["env"].as_sequence().unwrap().len(), 1);
        assert!(objects.container("web-api")["readinessProbe"].is_null());
        assert!(api["template"]["spec"]["serviceAccountName"].is_null());
        assert!(objects.get("Service web-api")["metadata"]["labels"]["team"].is_null());
        assert_eq!(api["template"]["metadata"]["labels"]["team"], "storefront");
    }
}
