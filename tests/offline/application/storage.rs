use super::{each_finds, expand, named, pod, web, yaml};
use crate::support::{function, resource_list};

const DATA: &str = "data: {mountPath: /data, size: 1Gi}";

#[test]
fn a_second_claim_renames_nothing() {
    let alone = named(&expand(&format!("storage: {{{DATA}}}")), "PersistentVolumeClaim/web-data");
    let run = expand(&format!("storage: {{{DATA}, cache: {{mountPath: /cache, size: 2Gi, storageClass: ''}}}}"));
    assert_eq!(named(&run, "PersistentVolumeClaim/web-data"), alone);
    assert_eq!(alone["metadata"]["annotations"]["cli-utils.sigs.k8s.io/on-remove"], "keep");
    assert_eq!(named(&run, "PersistentVolumeClaim/web-cache")["spec"]["storageClassName"], "");
}

#[test]
fn a_stateful_set_has_claim_templates_in_an_order_that_no_host_changes() {
    let run = expand(&format!("kind: StatefulSet, storage: {{wal: {{mountPath: /wal, size: 1Gi}}, {DATA}}}"));
    let set = run.item("StatefulSet");
    let template =
        "{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";
    assert_eq!((&set["spec"]["volumeClaimTemplates"][0], pod(&set).get("volumes")), (&yaml(template), None));
}

#[test]
fn only_a_claim_that_one_node_holds_makes_the_default_recreate() {
    let strategy = |fields: &str| expand(fields).item("Deployment")["spec"]["strategy"].clone();
    assert_eq!(strategy(&format!("storage: {{{DATA}}}")), yaml("{type: Recreate}"));
    assert_eq!(strategy("storage: {data: {mountPath: /data, size: 1Gi, accessModes: [ReadWriteMany]}}"), yaml("null"));
}

#[test]
fn a_claim_outlasts_its_entry() {
    let first = expand(&format!("storage: {{{DATA}}}"));
    let second = function(&first.stdout.replacen(&format!("storage: {{{DATA}}}"), "", 1));
    assert_eq!(second.item("PersistentVolumeClaim"), first.item("PersistentVolumeClaim"));
    assert_eq!(second.findings(), ["warning claim-removed metadata.name"]);
}

#[test]
fn a_faulty_entry_is_reported_at_its_field() {
    each_finds(&[
        ("storage: {data: {mountPath: /data}}", "error missing-field spec.storage.data"),
        ("storage: {my_data: {mountPath: /data, size: 1Gi}}", "error invalid-value spec.storage.my_data"),
        ("storage: {data: {size: 1Gi}}", "error missing-field spec.storage.data"),
        ("storage: {data: {mountPath: /data, size: 1GB}}", "error invalid-value spec.storage.data.size"),
        (
            "storage: {data: {mountPath: /d, size: 1Gi, accessModes: [RWO]}}",
            "error invalid-value spec.storage.data.accessModes[0]",
        ),
        (
            "storage: {data: {mountPath: /data, size: 1Gi}}, components: {a: {}}",
            "error conflicting-fields spec.storage",
        ),
    ]);
}

#[test]
fn a_size_without_a_unit_gets_a_warning() {
    each_finds(&[
        ("storage: {d: {mountPath: /d, size: 10}}", "warning unlikely-quantity spec.storage.d.size"),
        (
            "kind: StatefulSet, storage: {d: {mountPath: /d, size: '10'}}",
            "warning unlikely-quantity spec.storage.d.size",
        ),
        (
            "volumes: [{name: t, mountPath: /t, emptyDir: {sizeLimit: 512}}]",
            "warning unlikely-quantity spec.volumes[0].emptyDir.sizeLimit",
        ),
    ]);
    for size in ["1", "10Gi", "1e9", "1073741824"] {
        expand(&format!("storage: {{d: {{mountPath: /d, size: {size}}}}}"));
    }
    expand("volumes: [{name: t, mountPath: /t, emptyDir: {sizeLimit: 0}}]");
}

#[test]
fn one_workload_that_gives_a_claim_twice_is_told_so() {
    let storage = |key| format!("{{storage: {{{key}: {{mountPath: /d, size: 1Gi}}}}}}");
    let run =
        function(&resource_list(&[web(&format!("components: {{a: {}, a-b: {}}}", storage("b-c"), storage("c")))]));
    assert_eq!(run.findings(), ["error name-collision metadata.name"]);
    assert!(run.stderr.contains("this Workload generates PersistentVolumeClaim web-a-b-c twice"), "{}", run.stderr);
}

#[test]
fn a_claim_template_that_hides_a_volume_gets_a_warning() {
    let fields = "kind: StatefulSet, storage: {d: {mountPath: /d, size: 1Gi}}, volumes: [{name: d, mountPath: /e, emptyDir: {}}]";
    each_finds(&[(fields, "warning ignored-field spec.storage.d")]);
}
