use super::case::{Case, assert_says, web};

const CLAIM_NAME: &str = "spec.volumes[0].persistentVolumeClaim.claimName";
const VOLUME: &str = "volumes: [{name: data, mountPath: /data, persistentVolumeClaim: {claimName: data}}]";
const RECREATE: &str = "rollout: {type: Recreate}";

fn over_claim(fields: &str, claim: &str) -> Case {
    web(&format!("{VOLUME}, {fields}")).with("PersistentVolumeClaim", "data", &format!("spec: {{{claim}}}"))
}

fn over_one_node(fields: &str) -> Case {
    over_claim(fields, "accessModes: [ReadWriteOnce]")
}

#[test]
fn pods_that_compete_for_a_claim() {
    let rule = "single-node-claim";
    let [message] = over_one_node("").warns(rule, [CLAIM_NAME]);
    assert_says(&message, &["PersistentVolumeClaim data (in data.yaml)", "Recreate"]);
    let scaled = "resources: {requests: {cpu: 1}}, autoscaling: {maxReplicas: 2}, rollout: {type: Recreate}";
    for fields in [
        "replicas: 2, rollout: {type: Recreate}",
        scaled,
        "kind: DaemonSet",
        "kind: StatefulSet, replicas: 2",
        "kind: Job, job: {parallelism: 2}",
        "schedule: '@daily', job: {parallelism: 2}",
    ] {
        let [message] = over_one_node(fields).warns(rule, [CLAIM_NAME]);
        assert_says(&message, &["the other pods never start"]);
    }
    over_claim("podTemplate: {spec: {nodeName: a}}", "accessModes: [ReadWriteOncePod]").warns(rule, [CLAIM_NAME]);
    let backup = format!("schedule: '@daily', {VOLUME}");
    let [message] = over_one_node(RECREATE).workload("backup", &backup).warns(rule, [&format!("backup {CLAIM_NAME}")]);
    assert_says(&message, &["Deployment web of Workload web (in web.yaml)"]);
}

#[test]
fn pods_that_compete_for_a_generated_claim() {
    let stored =
        |fields: &str, modes: &str| web(&format!("storage: {{data: {{mountPath: /d, size: 1Gi, {modes}}}}}, {fields}"));
    stored("replicas: 2", "").warns("single-node-claim", ["spec.storage.data"]);
    stored("rollout: {type: RollingUpdate}", "").warns("single-node-claim", ["spec.storage.data"]);

    stored("", "").is_quiet();
    stored("replicas: 2", "accessModes: [ReadWriteMany]").is_quiet();
    stored("kind: StatefulSet, replicas: 3", "")
        .with("PersistentVolumeClaim", "data", "spec: {accessModes: [ReadWriteOnce]}")
        .is_quiet();
}

#[test]
fn pods_that_take_turns_at_a_claim_or_share_its_node() {
    let together = "podTemplate: {spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {}}]}}}}";
    let pinned = "replicas: 2, podTemplate: {spec: {nodeSelector: {kubernetes.io/hostname: a}}}";
    for fields in [
        RECREATE,
        "rollout: {maxSurge: 0, maxUnavailable: 1}",
        "replicas: 0",
        "kind: StatefulSet",
        "kind: Job",
        together,
        pinned,
    ] {
        over_one_node(fields).is_quiet();
    }
    over_one_node("kind: Job").workload("next", &format!("kind: Job, {VOLUME}")).is_quiet();
    over_claim("replicas: 2", "accessModes: [ReadWriteOnce, ReadOnlyMany]").is_quiet();
    over_claim("", "accessModes: [ReadWriteOnce], storageClassName: local-path").is_quiet();
    web(VOLUME).is_quiet();
}

#[test]
fn one_claim_under_two_names() {
    let volumes = |second: &str| {
        web(&format!(
            "volumes: [{{name: a, mountPath: /a, persistentVolumeClaim: {{claimName: files}}}}, {{name: b, mountPath: /b, {second}}}]"
        ))
    };
    let [message] = volumes("persistentVolumeClaim: {claimName: files}")
        .warns("repeated-claim", ["spec.volumes[1].persistentVolumeClaim.claimName"]);
    assert_says(&message, &["`a`"]);
    web("storage: {d: {mountPath: /d, size: 1Gi}}, volumes: [{name: b, mountPath: /b, persistentVolumeClaim: {claimName: web-d}}]")
        .warns("repeated-claim", ["spec.storage.d"]);

    volumes("persistentVolumeClaim: {claimName: other}").is_quiet();
    volumes("configMap: {name: files}").is_quiet();
    web(&format!("{VOLUME}, podTemplate: {{spec: {{containers: [{{name: main, volumeMounts: [{{name: data, mountPath: /again}}]}}]}}}}")).is_quiet();
}

#[test]
fn a_size_in_thousandths_of_a_byte() {
    let scratch = |size: &str| web(&format!("volumes: [{{name: t, mountPath: /t, emptyDir: {{sizeLimit: {size}}}}}]"));
    let [message] = scratch("500m").warns("millibytes", ["spec.volumes[0].emptyDir.sizeLimit"]);
    assert_says(&message, &["`500Mi`"]);
    for kind in ["Deployment", "StatefulSet"] {
        web(&format!("kind: {kind}, storage: {{d: {{mountPath: /d, size: 2048m}}}}"))
            .warns("millibytes", ["spec.storage.d.size"]);
    }
    let template =
        "volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 100m}}}}";
    web(&format!("volumes: [{{name: t, mountPath: /t, ephemeral: {{{template}}}}}]"))
        .warns("millibytes", ["spec.volumes[0].ephemeral.volumeClaimTemplate.spec.resources.requests.storage"]);

    for size in ["500M", "500Mi", "1288490188800m"] {
        scratch(size).is_quiet();
    }
}
