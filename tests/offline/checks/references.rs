use super::case::{Case, assert_says, package, pod, web};

const KEY: &str = "env: {P: {secretKeyRef: {name: db, key: pasword}}}";

fn volume(source: &str) -> Case {
    web(&format!("volumes: [{{name: v, mountPath: /v, {source}}}]"))
}

#[test]
fn a_key_that_the_object_lacks() {
    let rule = "missing-key";
    let [message] = web(KEY)
        .with("Secret", "prod/db", "stringData: {password: hunter2}")
        .warns(rule, ["spec.env.P.secretKeyRef.key"]);
    assert_says(&message, &["Secret prod/db (in prod/db.yaml)", "did you mean `password`?"]);
    assert!(!message.contains("hunter2"));

    let warns = |case: Case, field| case.with("ConfigMap", "conf", "data: {a: b}").warns(rule, [field]);
    warns(
        volume("configMap: {name: conf, items: [{key: a, path: a}, {key: z, path: z}]}"),
        "spec.volumes[0].configMap.items[1].key",
    );
    warns(
        volume("projected: {sources: [{configMap: {name: conf, items: [{key: z, path: z}]}}]}"),
        "spec.volumes[0].projected.sources[0].configMap.items[0].key",
    );
    warns(volume("subPath: z, configMap: {name: conf}"), "spec.volumes[0].subPath");
    warns(volume("subPath: z, projected: {sources: [{configMap: {name: conf}}]}"), "spec.volumes[0].subPath");
    warns(
        pod(
            "initContainers: [{name: i, image: 'i:1', env: [{name: Z, valueFrom: {configMapKeyRef: {name: conf, key: z}}}]}]",
        ),
        "spec.podTemplate.spec.initContainers[0].env[0].valueFrom.configMapKeyRef.key",
    );
}

#[test]
fn a_binary_key_gives_a_file_and_no_variable() {
    let beside = |case: Case| case.with("ConfigMap", "conf", "binaryData: {logo: eA==}");
    let [message] = beside(web("env: {L: {configMapKeyRef: {name: conf, key: logo}}}"))
        .warns("missing-key", ["spec.env.L.configMapKeyRef.key"]);
    assert_says(&message, &["`binaryData`", "move it to `data`"]);
    beside(volume("configMap: {name: conf, items: [{key: logo, path: logo.png}]}")).is_quiet();
}

#[test]
fn a_key_that_is_there_or_may_come() {
    for body in [
        "data: {pasword: eA==}",
        "data: {a: eA==}, stringData: {pasword: ''}",
        "type: Opaque",
        "type: kubernetes.io/service-account-token, data: {a: eA==}",
    ] {
        web(KEY).with("Secret", "db", body).is_quiet();
    }
    let lacking = "data: {a: eA==}";
    web(KEY).is_quiet();
    web(KEY).with("ConfigMap", "db", lacking).is_quiet();
    web(KEY).with("example.com/v1 Secret", "db", lacking).is_quiet();
    web(KEY).with("Secret", "dev/db", lacking).with("Secret", "prod/db", "data: {pasword: eA==}").is_quiet();
    web(KEY).annotated("Secret", "db", "secret-generator.v1.mittwald.de/autogenerate: pasword", lacking).is_quiet();
    web(KEY).annotated("Secret", "db", "config.kubernetes.io/local-config: 'true'", lacking).is_quiet();
    package().workload("prod/web", KEY).with("Secret", "dev/db", lacking).is_quiet();
    for source in [
        "configMap: {name: conf, optional: true, items: [{key: z, path: z}]}",
        "subPath: z, configMap: {name: conf, optional: true}",
        "subPath: z, configMap: {name: conf, items: [{key: a, path: z}]}",
        "subPath: logo.png, configMap: {name: conf}",
        "subPath: z, projected: {sources: [{configMap: {name: conf}}, {secret: {name: elsewhere}}]}",
    ] {
        volume(source).with("ConfigMap", "conf", "data: {a: b}, binaryData: {logo.png: eA==}").is_quiet();
    }
}

fn reading(name: &str) -> Case {
    web(&format!("envFrom: [{{configMapRef: {{name: {name}}}}}]"))
}

#[test]
fn a_name_one_typo_from_an_unused_object() {
    let rule = "misspelt-reference";
    for typo in ["web-confg", "web-configs", "web-conifg", "web-konfig", "webconfig", "web.config"] {
        let [message] =
            reading(typo).with("ConfigMap", "web-config", "").warns(rule, ["spec.envFrom[0].configMapRef.name"]);
        assert_says(&message, &["(in web-config.yaml)", "did you mean `web-config`?"]);
    }
    volume("secret: {secretName: key}").with("Secret", "keys", "").warns(rule, ["spec.volumes[0].secret.secretName"]);
    volume("persistentVolumeClaim: {claimName: dta}")
        .with("PersistentVolumeClaim", "data", "")
        .warns(rule, ["spec.volumes[0].persistentVolumeClaim.claimName"]);
    pod("imagePullSecrets: [{name: regcerd}]")
        .with("Secret", "regcred", "")
        .warns(rule, ["spec.podTemplate.spec.imagePullSecrets[0].name"]);
    web("port: 80, expose: {ingress: {host: a.example.com, tlsSecretName: web-tsl}}")
        .with("Secret", "web-tls", "")
        .warns(rule, ["spec.expose.ingress.tlsSecretName"]);
    web("serviceAccount: controler")
        .with("ServiceAccount", "controller", "")
        .with("rbac.authorization.k8s.io/v1 RoleBinding", "b", "subjects: [{kind: ServiceAccount, name: controller}]")
        .warns(rule, ["spec.serviceAccount"]);
}

#[test]
fn a_name_that_is_near_on_purpose() {
    for (written, present) in [
        ("conf-v2", "conf-v1"),
        ("conf2", "conf"),
        ("shard-a", "shard-b"),
        ("db-ro", "db-rw"),
        ("abc", "abd"),
        ("web-cfg", "web-config"),
    ] {
        reading(written).with("ConfigMap", present, "").is_quiet();
    }
    let near = || reading("settings").with("ConfigMap", "setting", "");
    near().with("ConfigMap", "settings", "").is_quiet();
    near().workload("other", "envFrom: [{configMapRef: {name: setting}}]").is_quiet();
    near()
        .with("apps/v1 Deployment", "plain", "spec: {template: {spec: {volumes: [{configMap: {name: setting}}]}}}")
        .is_quiet();
    near().with("example.com/v1 Database", "db", "spec: {config: setting}").is_quiet();
    reading("settings").with("Secret", "setting", "").is_quiet();
    reading("settings, optional: true").with("ConfigMap", "setting", "").is_quiet();
    package()
        .workload("prod/web", "envFrom: [{configMapRef: {name: settings}}]")
        .with("ConfigMap", "dev/setting", "")
        .is_quiet();
    volume("secret: {secretName: keys}")
        .with("Secret", "key", "")
        .with("bitnami.com/v1alpha1 SealedSecret", "keys", "")
        .is_quiet();
}

#[test]
fn pull_secrets_that_hide_the_accounts() {
    let pulls = |account: &str, own: &str| {
        web(&format!("serviceAccount: {account}, podTemplate: {{spec: {{imagePullSecrets: [{own}]}}}}"))
    };
    let (rule, field) = ("hidden-pull-secrets", "spec.podTemplate.spec.imagePullSecrets");
    let [message] = pulls("{imagePullSecrets: [ours]}", "{name: vendor}").warns(rule, [field]);
    assert_says(&message, &["`ours`"]);
    let [message] = pulls("shared", "{name: vendor}")
        .with("ServiceAccount", "shared", "imagePullSecrets: [{name: ours}]")
        .warns(rule, [field]);
    assert_says(&message, &["(in shared.yaml)"]);

    pulls("{imagePullSecrets: [ours]}", "{name: vendor}, {name: ours}").is_quiet();
    pulls("{imagePullSecrets: [ours]}", "").is_quiet();
    pulls("{}", "{name: vendor}").is_quiet();
    pulls("elsewhere", "{name: vendor}").is_quiet();
}
