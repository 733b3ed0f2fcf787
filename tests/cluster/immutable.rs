//! Each update that gets the warning `immutable-change` is applied to a real server, and so is its way through.

use serde_json::{Value, json};

use crate::cluster::CURRENT;
use crate::tools::{self, Run, entries, text};

const CLIENT_SIDE: &str = "apply";
const SERVER_SIDE: &str = "apply --server-side";

/// Two versions of a Workload, of which the first has been applied.
struct Update {
    namespace: &'static str,
    apply: &'static str,
    /// Those of the second version.
    objects: Vec<Value>,
    warnings: String,
}

/// Runs the function, and returns its items and the messages of `immutable-change`.
fn render(items: &[Value]) -> (Vec<Value>, String) {
    let input = json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": items});
    let output = tools::yaml(&tools::krm_workload(&[], &input.to_string()).succeeded());
    let results = entries(&output["results"]).iter().filter(|result| result["tags"]["rule"] == "immutable-change");
    (entries(&output["items"]).to_vec(), results.map(|result| text(&result["message"])).collect())
}

impl Update {
    /// `old` and `new` are fields of `spec`. Each update has a namespace of its own.
    fn new(namespace: &'static str, apply: &'static str, old: &str, new: &str) -> Self {
        let [old, new] = [old, new].map(|fields| {
            let mut workload = tools::workload(tools::yaml(&format!("{{image: 'app:1', {fields}}}")));
            workload["metadata"]["namespace"] = namespace.into();
            workload
        });
        CURRENT.provide_namespace(&old).unwrap();
        let (mut items, _) = render(&[old]);
        let mut update = Self { namespace, apply, objects: items[1..].to_vec(), warnings: String::new() };
        update.apply().succeeded();

        items[0] = new;
        (items, update.warnings) = render(&items);
        update.objects = items.split_off(1);
        update
    }

    fn kubectl(&self, arguments: &str) -> Run {
        let list = json!({"apiVersion": "v1", "kind": "List", "items": self.objects});
        CURRENT.kubectl(&format!("{arguments} --namespace {}", self.namespace), &list.to_string())
    }

    fn apply(&self) -> Run {
        self.kubectl(&format!("{} --filename -", self.apply))
    }

    fn live_spec(&self, object: &str) -> Value {
        tools::yaml(&self.kubectl(&format!("get {object} --output json")).succeeded())["spec"].take()
    }

    #[track_caller]
    fn warns(self, part: &str) -> Self {
        assert!(self.warnings.contains(part), "no {part:?} in {:?}", self.warnings);
        self
    }

    #[track_caller]
    fn refused_with(self, part: &str) -> Self {
        let run = self.apply();
        assert!(run.code == Some(1) && run.stderr.contains(part), "no refusal with {part:?}: {}", run.stderr);
        self
    }

    #[track_caller]
    fn passes_after(self, command: &str) -> Self {
        self.kubectl(command).succeeded();
        self.apply().succeeded();
        self
    }
}

fn claim(fields: &str) -> String {
    format!("storage: {{data: {{mountPath: /data, {fields}}}}}")
}

#[test]
fn a_selector() {
    for (namespace, kind) in [("selector-a", "Deployment"), ("selector-b", "DaemonSet"), ("selector-c", "StatefulSet")]
    {
        Update::new(namespace, CLIENT_SIDE, &format!("kind: {kind}, selector: {{app: web}}"), &format!("kind: {kind}"))
            .warns("refuses this change of `spec.selector`")
            .refused_with(&format!("The {kind} \"web\" is invalid"))
            .passes_after(&format!("delete {kind} web"));
    }
}

#[test]
fn the_fixed_fields_of_a_stateful_set() {
    // The garbage collector finishes an orphaning deletion.
    CURRENT.controllers();
    let [small, large] = [claim("size: 1Gi"), claim("size: 2Gi")];
    for (namespace, old, new, field) in [
        ("set-claims", &*small, &*large, "volumeClaimTemplates"),
        ("set-service", "", "statefulSet: {serviceName: other}", "serviceName"),
        ("set-policy", "", "statefulSet: {podManagementPolicy: Parallel}", "podManagementPolicy"),
    ] {
        Update::new(namespace, CLIENT_SIDE, &format!("kind: StatefulSet, {old}"), &format!("kind: StatefulSet, {new}"))
            .warns(&format!("`spec.{field}`"))
            .warns("run `kubectl delete --cascade=orphan`")
            .refused_with("updates to statefulset spec for fields other than")
            .passes_after("delete statefulset web --cascade=orphan");
    }
}

#[test]
fn a_jobs_template_under_a_fixed_name() {
    Update::new("job-fixed", CLIENT_SIDE, "kind: Job, bare: true", "kind: Job, bare: true, args: [a]")
        .warns("`spec.template`")
        .refused_with("field is immutable")
        .passes_after("delete job web");

    let hashed = Update::new("job-hashed", CLIENT_SIDE, "kind: Job", "kind: Job, args: [a]");
    hashed.apply().succeeded();
    assert_eq!(hashed.warnings, "");
}

#[test]
fn a_service_to_headless_and_back() {
    let headless = "expose: {service: {port: 80, headless: true}}";
    Update::new("to-headless", CLIENT_SIDE, "port: 80", headless)
        .warns("refuses to make it headless")
        .refused_with("may not change once set")
        .passes_after("delete service web");

    let back = Update::new("from-headless", CLIENT_SIDE, headless, "port: 80").warns("it stays headless");
    back.apply().succeeded();
    assert_eq!(back.live_spec("service/web")["clusterIP"], "None");
    assert_ne!(back.passes_after("delete service web").live_spec("service/web")["clusterIP"], "None");
}

#[test]
fn a_claims_class_modes_and_size() {
    let old = claim("size: 2Gi, storageClass: slow");
    for (namespace, new, warning) in [
        ("claim-class", "size: 2Gi, storageClass: fast", "`spec.storageClassName`"),
        ("claim-modes", "size: 2Gi, storageClass: slow, accessModes: [ReadWriteOncePod]", "`spec.accessModes`"),
        ("claim-size", "size: 1Gi, storageClass: slow", "shrink it from 2Gi to 1Gi"),
    ] {
        Update::new(namespace, CLIENT_SIDE, &old, &claim(new)).warns(warning).refused_with("spec is immutable");
    }
}

#[test]
fn a_bindings_role() {
    let [old, new] = ["reader", "writer"].map(|role| format!("serviceAccount: {{bindings: {{web: {role}}}}}"));
    Update::new("role-ref", CLIENT_SIDE, &old, &new)
        .warns("`roleRef`")
        .refused_with("cannot change roleRef")
        .passes_after("auth reconcile --filename -");
}

#[test]
fn the_default_rollout_to_recreate() {
    let recreate = "rollout: {type: Recreate}";
    Update::new("recreate-server", SERVER_SIDE, "", recreate)
        .warns("server-side apply refuses")
        .refused_with("may not be specified when strategy `type` is 'Recreate'")
        .passes_after(r#"patch deployment web -p {"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}"#);
    Update::new("recreate-client", CLIENT_SIDE, "", recreate).apply().succeeded();
}

#[test]
fn udp_on_a_tcp_ports_number() {
    let [old, new] = ["", "{name: udp, port: 53, protocol: UDP}"]
        .map(|more| format!("expose: {{service: {{ports: [{{name: api, port: 53}}, {more}]}}}}"));
    for (namespace, apply, protocols) in [("udp-client", CLIENT_SIDE, "UDP"), ("udp-server", SERVER_SIDE, "TCPUDP")] {
        let update = Update::new(namespace, apply, &old, &new).warns("only one of the two protocols of port 53");
        update.apply().succeeded();
        let spec = update.live_spec("service/web");
        assert_eq!(entries(&spec["ports"]).iter().map(|port| text(&port["protocol"])).collect::<String>(), protocols);
    }
}

#[test]
fn replicas_to_autoscaling() {
    let scaled = "resources: {requests: {cpu: 1}}, autoscaling: {maxReplicas: 9}";
    let update = Update::new("scale-drops", CLIENT_SIDE, "replicas: 6", scaled).warns("its 6 pods drop to 1");
    update.apply().succeeded();
    assert_eq!(update.live_spec("deployment/web")["replicas"], 1);

    let mut update = Update::new("scale-stays", CLIENT_SIDE, "replicas: 6", scaled);
    update.objects.retain(|object| object["kind"] == "Deployment");
    assert_eq!(update.passes_after("apply set-last-applied --filename -").live_spec("deployment/web")["replicas"], 6);
}

#[test]
fn a_controller_of_another_kind() {
    let update =
        Update::new("other-kind", CLIENT_SIDE, "", "kind: DaemonSet").warns("it stays beside the new DaemonSet");
    update.apply().succeeded();
    let names = update.kubectl("get deployments,daemonsets --output name").succeeded();
    assert_eq!(names, "deployment.apps/web\ndaemonset.apps/web\n");
}
