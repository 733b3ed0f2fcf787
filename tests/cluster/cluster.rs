//! Real API servers on loopback ports. Each starts once, when a test first asks for it.

use std::collections::HashSet;
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, OnceLock};

use serde_json::{Value, json};

use crate::daemon::{Daemon, free_ports};
use crate::offspring;
use crate::tools::{self, Run, text};

pub(crate) static CURRENT: LazyLock<Cluster> = LazyLock::new(|| Cluster::start("1.34", Path::new("kube-apiserver")));

pub(crate) static OLDEST: LazyLock<Cluster> =
    LazyLock::new(|| Cluster::start("1.18", &tools::path_in("KRM_WORKLOAD_APISERVER_1_18")));

/// The namespace in which Pod Security enforces, and warns of, its `restricted` level.
const RESTRICTED: &str = "pod-security-restricted";

const CUSTOM_KINDS: [&str; 3] = ["HTTPRoute", "ServiceMonitor", "FunctionConfig"];

pub(crate) struct Cluster {
    pub version: &'static str,
    /// `kubectl proxy`, which gives a verdict for each object at the cost of one plain request.
    proxy: String,
    agent: ureq::Agent,
    kubeconfig: PathBuf,
    namespaces: Mutex<HashSet<String>>,
    daemons: [Daemon; 3],
    controllers: OnceLock<Daemon>,
    definitions: [OnceLock<()>; 3],
}

/// What the server would have stored, and its warnings.
pub(crate) struct Admitted {
    pub object: Value,
    pub warnings: Vec<String>,
}

impl Cluster {
    pub(crate) fn start(version: &'static str, apiserver: &Path) -> Self {
        let [store, peer, secure, plain] = free_ports();
        let listens = |port| TcpStream::connect(("127.0.0.1", port)).is_ok();

        let etcd = Daemon::start(Path::new("etcd"), &etcd_arguments(store, peer), &[]);
        etcd.wait_until("etcd listens", || listens(store));
        let server = Daemon::start(
            apiserver,
            &server_arguments(version, store, secure),
            &[("tokens", "throw-away,tester,1,system:masters\n")],
        );
        server.wait_until("the API server listens", || listens(secure));
        let proxy = Daemon::start(
            Path::new("kubectl"),
            &format!("proxy --kubeconfig kubeconfig --address 127.0.0.1 --port {plain}"),
            &[("kubeconfig", &kubeconfig(secure, &server))],
        );
        proxy.wait_until("the proxy listens", || listens(plain));

        let agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().new_agent();
        let url = format!("http://127.0.0.1:{plain}");
        let serves = |path: &str| {
            let response = agent.get(format!("{url}{path}")).call();
            response.is_ok_and(|response| response.status().is_success())
        };
        server.wait_until("the API server is ready", || serves("/readyz"));

        let cluster = Self {
            version,
            proxy: url,
            agent,
            kubeconfig: proxy.file("kubeconfig"),
            namespaces: Mutex::default(),
            daemons: [proxy, server, etcd],
            controllers: OnceLock::new(),
            definitions: Default::default(),
        };
        cluster.check_version();
        cluster
    }

    fn check_version(&self) {
        let request = self.agent.get(format!("{}/version", self.proxy));
        let body = request.call().unwrap().body_mut().read_to_string().unwrap();
        let wanted = format!("\"v{}.", self.version);
        assert!(body.contains(&wanted), "not {}: {body}", self.version);
    }

    /// Installs the CRD of an HTTPRoute, a ServiceMonitor or a FunctionConfig, which needs the real files.
    pub(crate) fn provide_definition(&self, kind: &str) {
        let Some(index) = CUSTOM_KINDS.iter().position(|custom| *custom == kind) else { return };
        self.definitions[index].get_or_init(|| {
            let name = format!("{}s", kind.to_lowercase());
            let definition = tools::documents(&tools::real(&format!("crds/{name}.yaml"))).remove(0);
            if let Err(refusal) = self.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &definition) {
                panic!("{} refuses the CRD of {name}: {refusal}", self.version);
            }
            let spec = &definition["spec"];
            let (group, version) = (text(&spec["group"]), text(&spec["versions"][0]["name"]));
            let url = format!("{}/apis/{group}/{version}/{name}", self.proxy);
            let is_served = || self.agent.get(&url).call().is_ok_and(|response| response.status().is_success());
            self.daemons[1].wait_until("a CRD is served", is_served);
        });
    }

    /// Starts the controllers that make pods, unless they run. With no node, each pod stays pending.
    pub(crate) fn controllers(&self) -> &Daemon {
        self.controllers.get_or_init(|| {
            let arguments = "--kubeconfig kubeconfig --secure-port 0 --leader-elect=false
                --controllers deployment,replicaset,statefulset,daemonset,job,garbagecollector,pvc-protection";
            Daemon::start(
                Path::new("kube-controller-manager"),
                arguments,
                &[("kubeconfig", &tools::read(&self.kubeconfig))],
            )
        })
    }

    /// The file through which a client such as kpt reaches this server, and no other.
    pub(crate) fn kubeconfig(&self) -> &Path {
        &self.kubeconfig
    }

    pub(crate) fn has_pod_security(&self) -> bool {
        self.version != "1.18"
    }

    pub(crate) fn kubectl(&self, arguments: &str, stdin: &str) -> Run {
        let mut command = Command::new("kubectl");
        command.arg("--kubeconfig").arg(&self.kubeconfig);
        command.arg("--cache-dir").arg(self.kubeconfig.with_file_name("cache"));
        command.args(arguments.split_whitespace());
        tools::run(command, stdin)
    }

    /// Creates the object's namespace and CRD if need be, and returns the namespace's name.
    pub(crate) fn provide_namespace<'a>(&self, object: &'a Value) -> Result<&'a str, String> {
        self.provide_definition(text(&object["kind"]));
        let name = object["metadata"]["namespace"].as_str().filter(|name| !name.is_empty()).unwrap_or("default");
        let mut known = self.namespaces.lock().unwrap();
        if !known.contains(name) {
            let mut namespace = json!({"metadata": {"name": name}});
            if name == RESTRICTED {
                namespace["metadata"]["labels"] = json!({
                    "pod-security.kubernetes.io/enforce": "restricted",
                    "pod-security.kubernetes.io/warn": "restricted",
                });
            }
            match self.post("/api/v1/namespaces", &namespace) {
                Err(refusal) if !refusal.ends_with("already exists") => return Err(refusal),
                _ => known.insert(name.to_owned()),
            };
        }
        Ok(name)
    }

    /// Asks whether the server would create the object, with strict field validation.
    pub(crate) fn dry_run(&self, object: &Value) -> Result<Admitted, String> {
        let namespace = self.provide_namespace(object)?;
        self.post(&format!("{}?dryRun=All&fieldValidation=Strict", collection(object, namespace)), object)
    }

    /// The object of this kind and name as the server has it.
    pub(crate) fn stored(&self, object: &Value) -> Value {
        let (namespace, name) = (self.provide_namespace(object).unwrap(), text(&object["metadata"]["name"]));
        let request = self.agent.get(format!("{}{}/{name}", self.proxy, collection(object, namespace)));
        serde_json::from_str(&request.call().unwrap().body_mut().read_to_string().unwrap()).unwrap()
    }

    /// Why the object would not work as written, if it would not. What a controller would make of it is tried too.
    pub(crate) fn objection(&self, object: &Value) -> Option<String> {
        [object.clone()].into_iter().chain(offspring::of(object)).find_map(|mut sent| {
            if text(&sent["kind"]).starts_with("Cluster") {
                sent["metadata"]["namespace"] = Value::Null;
            }
            let objection = match self.dry_run(&sent) {
                Ok(admitted) => match dropped(&sent, &admitted.object)? {
                    // This server stores an autoscaler in its first form, where a target's type follows from its value.
                    field if self.version == "1.18" && field.ends_with(".target.type") => return None,
                    field => format!("it drops {field}"),
                },
                Err(refusal) => refusal,
            };
            let name = tools::identify(&sent);
            Some(format!("{} on {name}: {objection}", self.version))
        })
    }

    /// What Pod Security's `restricted` level has against a controller and against its pod.
    pub(crate) fn security_objections(&self, controller: &Value) -> Vec<String> {
        let mut controller = controller.clone();
        controller["metadata"]["namespace"] = RESTRICTED.into();
        let pod = offspring::of(&controller).pop().expect("a controller");
        [controller, pod]
            .iter()
            .flat_map(|object| match self.dry_run(object) {
                Ok(admitted) => {
                    let warnings = admitted.warnings.into_iter();
                    warnings.filter(|w| w.contains("PodSecurity")).collect()
                }
                Err(refusal) => vec![refusal],
            })
            .collect()
    }

    fn post(&self, path: &str, object: &Value) -> Result<Admitted, String> {
        let mut response = self
            .agent
            .post(format!("{}{path}", self.proxy))
            .content_type("application/json")
            .send(object.to_string())
            .unwrap();
        let body = response.body_mut().read_to_string().unwrap();
        let answer: Value = serde_json::from_str(&body).map_err(|_| body)?;
        if !response.status().is_success() {
            return Err(text(&answer["message"]).to_owned());
        }
        let warnings = response.headers().get_all("warning").iter();
        Ok(Admitted {
            object: answer,
            warnings: warnings.map(|warning| String::from_utf8_lossy(warning.as_bytes()).into_owned()).collect(),
        })
    }
}

pub(crate) fn is_cluster_wide(object: &Value) -> bool {
    const KINDS: &str = "Namespace PersistentVolume StorageClass CSIDriver IngressClass PriorityClass RuntimeClass \
        APIService CustomResourceDefinition MutatingWebhookConfiguration ValidatingWebhookConfiguration \
        ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding";
    let kind = text(&object["kind"]);
    kind.starts_with("Cluster") || KINDS.split_whitespace().any(|known| known == kind)
}

fn collection(object: &Value, namespace: &str) -> String {
    let api = match text(&object["apiVersion"]) {
        "v1" => "api/v1".to_owned(),
        other => format!("apis/{other}"),
    };
    let kind = text(&object["kind"]).to_lowercase();
    let plural = match kind.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None if kind.ends_with('s') => format!("{kind}es"),
        None => format!("{kind}s"),
    };
    let scope = if is_cluster_wide(object) { String::new() } else { format!("namespaces/{namespace}/") };
    format!("/{api}/{scope}{plural}")
}

fn etcd_arguments(store: u16, peer: u16) -> String {
    format!(
        "--data-dir data --unsafe-no-fsync
         --listen-client-urls http://127.0.0.1:{store}
         --advertise-client-urls http://127.0.0.1:{store}
         --listen-peer-urls http://127.0.0.1:{peer}
         --initial-advertise-peer-urls http://127.0.0.1:{peer}
         --initial-cluster default=http://127.0.0.1:{peer}"
    )
}

fn server_arguments(version: &str, store: u16, secure: u16) -> String {
    // The key that the server makes for its own certificate will do to sign tokens.
    // With the watch cache, a controller's watches need a later etcd than 3.4.
    let particular = match version {
        "1.18" => "--insecure-port 0",
        _ => {
            "--watch-cache=false --service-account-issuer tests
             --service-account-key-file certs/apiserver.key
             --service-account-signing-key-file certs/apiserver.key"
        }
    };
    // The disabled plugins look for objects that a dry run leaves uncreated or that are the user's.
    format!(
        "--etcd-servers http://127.0.0.1:{store} --secure-port {secure} --cert-dir certs
         --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none
         --token-auth-file tokens --authorization-mode RBAC --service-cluster-ip-range 10.0.0.0/16
         --disable-admission-plugins ServiceAccount,Priority,RuntimeClass --allow-privileged
         {particular}"
    )
}

fn kubeconfig(port: u16, server: &Daemon) -> String {
    json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "tests",
        "contexts": [{"name": "tests", "context": {"cluster": "tests", "user": "tester"}}],
        "users": [{"name": "tester", "user": {"token": "throw-away"}}],
        "clusters": [{"name": "tests", "cluster": {
            "server": format!("https://127.0.0.1:{port}"),
            "certificate-authority": server.file("certs/apiserver.crt"),
        }}],
    })
    .to_string()
}

/// A field that was sent and not kept. This is how a server treats a feature that is switched off,
/// and how 1.18, which has no strict validation, treats a field that it does not know.
fn dropped(sent: &Value, kept: &Value) -> Option<String> {
    match sent {
        Value::Object(fields) => {
            fields.iter().find_map(|(key, value)| dropped(value, &kept[key]).map(|rest| format!(".{key}{rest}")))
        }
        Value::Array(entries) => entries
            .iter()
            .enumerate()
            .find_map(|(index, entry)| dropped(entry, &kept[index]).map(|rest| format!("[{index}]{rest}"))),
        // A value of an enum that is switched off is set back to the default.
        Value::String(word) if word.len() > 2 && word.starts_with(char::is_uppercase) => {
            (sent != kept).then(String::new)
        }
        // Go leaves zero values out.
        _ if [json!(null), json!(false), json!(0), json!("")].contains(sent) => None,
        _ => kept.is_null().then(String::new),
    }
}
