//! ResourceLists of any size, shaped as kpt sends them.

use std::fmt::Write;

fn resource_list(items: impl IntoIterator<Item = String>) -> String {
    let header = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n".to_owned();
    items.into_iter().fold(header, |text, item| text + &item)
}

fn head(api_version: &str, kind: &str, name: &str, local: bool) -> String {
    let local = if local { "      config.kubernetes.io/local-config: \"true\"\n" } else { "" };
    format!(
        "- apiVersion: {api_version}\n  kind: {kind}\n  metadata:\n    name: {name}\n    annotations:\n{local}      \
         config.kubernetes.io/index: '0'\n      config.kubernetes.io/path: '{name}.yaml'\n      \
         internal.config.kubernetes.io/index: '0'\n      internal.config.kubernetes.io/path: '{name}.yaml'\n"
    )
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).fold(String::new(), |mut text, n| {
        let _ = writeln!(text, "{}", line(n));
        text
    })
}

fn workload(name: &str, spec: &str) -> String {
    let head = head("fn.kpt.dev/v1alpha1", "Workload", name, true);
    format!("{head}  spec:\n    image: registry.example.com/{name}:1.4.2\n{spec}")
}

/// Deployments of about 1 kB that the function does not own.
pub(crate) fn foreign(count: usize) -> String {
    resource_list((0..count).map(|n| {
        let head = head("apps/v1", "Deployment", &format!("app-{n}"), false);
        format!(
            "{head}  spec:
    replicas: 2 # one for each zone
    selector:
      matchLabels:
        app: app-{n}
    template:
      metadata:
        labels:
          app: app-{n}
      spec:
        containers:
        - name: server
          image: registry.example.com/app-{n}:1.4.2
          args: [--port, \"8080\"]
          env:
          - name: LOG_LEVEL
            value: info
          - name: DATABASE_URL
            value: postgres://db.example.com:5432/app
          ports:
          - name: http
            containerPort: 8080
          readinessProbe:
            httpGet:
              path: /healthz
              port: http
          resources:
            limits:
              memory: 128Mi
"
        )
    }))
}

/// Workloads that each give a Deployment, a Service, an Ingress and an account.
pub(crate) fn workloads(count: usize) -> String {
    resource_list((0..count).map(|n| {
        let ingress =
            format!("    expose:\n      ingress:\n        className: nginx\n        host: app-{n}.example.com\n");
        workload(&format!("app-{n}"), &format!("    port: 8080\n    probes:\n      readiness: /healthz\n{ingress}"))
    }))
}

pub(crate) fn components(count: usize) -> String {
    resource_list([workload(
        "app",
        &format!("    components:\n{}", lines(count, |n| format!("      part-{n}: {{port: 80}}"))),
    )])
}

pub(crate) fn env_entries(count: usize) -> String {
    resource_list([workload("app", &format!("    env:\n{}", lines(count, |n| format!("      VAR_{n}: $(VAR_0)-{n}"))))])
}

pub(crate) fn findings(count: usize) -> String {
    resource_list([workload("app", &lines(count, |n| format!("    unknown{n}: 1")))])
}

/// One pipeline against 400 configs. Half of its entries are tags, and half are ranges that all differ.
pub(crate) fn pipeline_entries(count: usize) -> String {
    const CONFIGS: usize = 400;
    let configs = (0..CONFIGS).map(|n| {
        let head = head("config.porch.kpt.dev/v1alpha1", "FunctionConfig", &format!("fn-{n}"), false);
        format!(
            "{head}  spec:\n    image: fn-{n}\n    prefixes: ['']\n    binaryExecutor: {{path: fn, tags: ['~0.4']}}\n    \
             podExecutor: {{tags: [v1.0.0, '>=1.0.0 <3.0.0']}}\n"
        )
    });
    let entries = lines(count, |n| match n % 2 {
        0 => format!("    - image: fn-{}:v0.4.{n}", n / 2 % CONFIGS),
        _ => format!("    - {{image: fn-{}, tag: '>=1.{n}.0 <2.{n}.0'}}", n / 2 % CONFIGS),
    });
    let kptfile = format!("{}  pipeline:\n    mutators:\n{entries}", head("kpt.dev/v1", "Kptfile", "package", true));
    resource_list(configs.chain([kptfile]))
}

/// An item to append, which only the full parser reads.
pub(crate) fn odd_item() -> String {
    head("v1", "ConfigMap", "odd", false) + "  data:\n    a: &text >\n      folded\n      text\n    b: *text\n"
}

/// Workloads that each use keys of their own ConfigMap and Secret, and mount their own claim.
pub(crate) fn references(count: usize) -> String {
    resource_list((0..count).flat_map(|n| {
        let spec = format!(
            "    env:
      LEVEL: {{configMapKeyRef: {{name: config-{n}, key: level}}}}
      TOKEN: {{secretKeyRef: {{name: secret-{n}, key: token}}}}
    podTemplate:
      spec:
        volumes:
        - {{name: data, persistentVolumeClaim: {{claimName: claim-{n}}}}}
        containers:
        - {{name: main, volumeMounts: [{{name: data, mountPath: /data}}]}}
"
        );
        let object = |kind, name: &str, body| head("v1", kind, &format!("{name}-{n}"), false) + body;
        [
            workload(&format!("app-{n}"), &spec),
            object("ConfigMap", "config", "  data: {level: info}\n"),
            object("Secret", "secret", "  stringData: {token: abc}\n"),
            object("PersistentVolumeClaim", "claim", "  spec: {accessModes: [ReadWriteMany]}\n"),
        ]
    }))
}

/// Each Workload has a rule of its own. Every other rule has a wildcard.
pub(crate) fn image_rules(count: usize) -> String {
    let rules = lines(count, |n| {
        format!("    - {{image: 'registry.example.com/app-{n}{}', tags: ['>=1.0.0']}}", ["", "/*"][n % 2])
    });
    let workloads =
        (0..count).map(|n| workload(&format!("app-{n}"), "").replace(":1.4.2", [":1.4.2", "/web:1.4.2"][n % 2]));
    resource_list(workloads)
        + "functionConfig:\n  apiVersion: fn.kpt.dev/v1alpha1\n  kind: WorkloadSettings\n  metadata: {name: settings}\n  spec:\n    images:\n"
        + &rules
}

/// A parent's run over a sub-package whose last mutator is this function.
pub(crate) fn subpackage_mutators(count: usize) -> String {
    let in_package = |item: String, directory: &str| {
        let annotation = format!("    annotations:\n      internal.config.kubernetes.io/package-path: '{directory}'\n");
        item.replace("    annotations:\n", &annotation)
    };
    let kptfile = |name: &str, mutators: String| {
        let head = head("kpt.dev/v1", "Kptfile", name, true).replace(&format!("{name}.yaml"), "Kptfile");
        format!("{head}  pipeline:\n    mutators:\n{mutators}    - exec: krm-workload\n")
    };
    let kptfiles = [
        in_package(kptfile("parent", String::new()), "/parent"),
        in_package(kptfile("child", lines(count, |n| format!("    - image: fn-{n}:v1.0.0"))), "/parent/child"),
    ];
    let workloads = (0..count).map(|n| in_package(workload(&format!("app-{n}"), ""), "/parent/child"));
    resource_list(kptfiles.into_iter().chain(workloads))
}

const SHARED: &str = "security: {profile: restricted}, resources: {limits: {memory: 256Mi}}";

/// [`workloads`], with defaults for all and an overlay that names each.
pub(crate) fn layered(count: usize) -> String {
    let layer = |kind| head("fn.kpt.dev/v1alpha1", kind, &kind.to_lowercase(), true);
    let entries = lines(count, |n| format!("      app-{n}: {{imageTag: 1.5.0, replicas: 2}}"));
    let defaults = format!("{}  spec:\n    defaults: {{{SHARED}}}\n", layer("WorkloadDefaults"));
    format!("{}{defaults}{}  spec:\n    workloads:\n{entries}", workloads(count), layer("WorkloadOverlay"))
}

/// Gives the objects of [`layered`] with no layer.
pub(crate) fn written_out(count: usize) -> String {
    workloads(count)
        .replace(":1.4.2\n", &format!(":1.5.0\n    replicas: 2\n    {}\n", SHARED.replace("}, ", "}\n    ")))
}

/// A package whose every Workload keeps an edit of its Deployment, given what [`workloads`] renders to.
pub(crate) fn edited(rendered: &str) -> String {
    rendered.replace("\n    selector:\n      matchLabels:", "\n    replicas: 3\n    selector:\n      matchLabels:")
        + "functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: s}, data: {edits: keep}}\n"
}

pub(crate) fn stray_patches(count: usize) -> String {
    resource_list([workload(
        "app",
        &format!("    patches:\n{}", lines(count, |n| format!("      Service/absent-{n}: {{}}"))),
    )])
}
