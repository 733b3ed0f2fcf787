//! What a chart with no checks would make of a Workload: each value goes, as it is, to its place in an object.
//!
//! The function makes nothing of a Workload that it refuses, so these objects are how the server hears of its values.

use serde_json::{Value, json};

use crate::tools::{entries, text};

pub(crate) fn objects(workload: &Value, version: &str) -> Vec<Value> {
    let (metadata, spec) = (&workload["metadata"], &workload["spec"]);
    let unit = |name: Value, spec: Value| Unit { metadata, name, spec, is_old: version == "1.18" };
    let mut objects = unit(metadata["name"].clone(), spec.clone()).account();
    match spec["components"].as_object().filter(|components| !components.is_empty()) {
        None => objects.extend(unit(metadata["name"].clone(), spec.clone()).objects()),
        Some(components) => {
            for (key, own) in components {
                let mut whole = spec.clone();
                fields(own).for_each(|(field, value)| whole[field] = value.clone());
                let name = or(&own["name"], format!("{}-{key}", text(&metadata["name"])));
                objects.extend(unit(name, whole).objects());
            }
        }
    }
    for (target, patch) in fields(&spec["patches"]) {
        for object in &mut objects {
            if *target == crate::tools::identify(object) || object["kind"] == **target {
                merge(object, patch);
            }
        }
    }
    for job in objects.iter_mut().filter(|object| object["kind"] == "Job") {
        job["metadata"]["name"] = format!("{}-0123abcd", text(&job["metadata"]["name"])).into();
    }
    objects
}

fn fields(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

fn or(value: &Value, default: impl Into<Value>) -> Value {
    if value.is_null() { default.into() } else { value.clone() }
}

/// The fields of a map that are among `keys`, if there are any.
fn only(map: &Value, keys: &[&str]) -> Value {
    let kept = fields(map).filter(|(key, _)| keys.contains(&key.as_str()));
    kept.fold(Value::Null, |map, (key, value)| merged(or(&map, json!({})), &json!({key: value})))
}

/// The entries of a plural field, and its singular.
fn one_and_many(map: &Value, singular: &str) -> Vec<Value> {
    entries(&map[format!("{singular}s")]).iter().chain([&map[singular]]).filter(|v| !v.is_null()).cloned().collect()
}

/// As much of a strategic merge as the tables need.
fn merge(base: &mut Value, patch: &Value) {
    let (Some(base), Some(changes)) = (base.as_object_mut(), patch.as_object()) else {
        return *base = patch.clone();
    };
    for (field, change) in changes {
        let keys: &[&str] = match field.as_str() {
            "containers" | "initContainers" | "volumes" | "env" => &["name"],
            "volumeMounts" => &["mountPath"],
            "ports" => &["containerPort", "port"],
            _ => &[],
        };
        let old = base.entry(field).or_insert(Value::Null);
        match (old.as_array_mut(), change.as_array()) {
            (Some(list), Some(changes)) if !keys.is_empty() => {
                let known = list.len();
                for change in changes {
                    let is_same =
                        |entry: &Value| keys.iter().any(|key| !entry[key].is_null() && entry[key] == change[key]);
                    match list.iter().take(known).position(is_same) {
                        Some(index) if change["$patch"] == "delete" => drop(list.remove(index)),
                        Some(index) => merge(&mut list[index], change),
                        None => list.push(change.clone()),
                    }
                }
            }
            _ => merge(old, change),
        }
    }
    base.retain(|field, _| changes.get(field).is_none_or(|change| !change.is_null()));
}

fn merged(mut base: Value, patch: &Value) -> Value {
    if !patch.is_null() {
        merge(&mut base, patch);
    }
    base
}

struct Unit<'a> {
    metadata: &'a Value,
    name: Value,
    spec: Value,
    is_old: bool,
}

impl Unit<'_> {
    fn selector(&self) -> Value {
        or(
            &self.spec["selector"],
            json!({"app.kubernetes.io/name": self.metadata["name"], "app.kubernetes.io/instance": self.metadata["name"]}),
        )
    }

    fn labels(&self) -> Value {
        merged(merged(self.selector(), &self.metadata["labels"]), &self.spec["labels"])
    }

    /// `own` may have the object's `labels` and `annotations`.
    fn object(&self, api_version: &str, kind: &str, name: &Value, own: &Value, body: Value) -> Value {
        let metadata = json!({
            "name": name,
            "namespace": self.metadata["namespace"],
            "labels": merged(self.labels(), &own["labels"]),
            "annotations": own["annotations"],
        });
        merged(json!({"apiVersion": api_version, "kind": kind, "metadata": metadata}), &body)
    }

    fn api(&self, current: &'static str, old: &'static str) -> &'static str {
        if self.is_old { old } else { current }
    }

    fn named(&self, suffix: &str) -> Value {
        format!("{}-{suffix}", text(&self.name)).into()
    }

    fn account_name(&self) -> Value {
        let account = &self.spec["serviceAccount"];
        or(if account.is_object() { &account["name"] } else { account }, self.metadata["name"].clone())
    }

    fn account(&self) -> Vec<Value> {
        const RBAC: &str = "rbac.authorization.k8s.io/v1";
        let (account, name) = (&self.spec["serviceAccount"], self.account_name());
        let reference = |secret: &Value| if secret.is_string() { json!({"name": secret}) } else { secret.clone() };
        let secrets: Value = entries(&account["imagePullSecrets"]).iter().map(reference).collect();
        let body = json!({"imagePullSecrets": secrets, "automountServiceAccountToken": account["automountToken"]});
        let mut objects = vec![self.object("v1", "ServiceAccount", &name, account, body)];
        let subjects = json!([{"kind": "ServiceAccount", "name": name, "namespace": self.metadata["namespace"]}]);
        let wide = json!(format!("{}:{}", text(&self.metadata["namespace"]), text(&name)));
        for (kind, name, rules, existing) in
            [("Role", &name, "rules", "roles"), ("ClusterRole", &wide, "clusterRules", "clusterRoles")]
        {
            let made = (!account[rules].is_null()).then_some(name);
            objects
                .extend(made.map(|name| self.object(RBAC, kind, name, &Value::Null, json!({"rules": account[rules]}))));
            for role in made.into_iter().chain(entries(&account[existing])) {
                let role = json!({"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": role});
                let body = json!({"roleRef": role, "subjects": subjects});
                objects.push(self.object(RBAC, &format!("{kind}Binding"), name, &Value::Null, body));
            }
        }
        objects
    }

    fn kind(&self) -> Value {
        or(&self.spec["kind"], if self.spec["schedule"].is_null() { "Deployment" } else { "CronJob" })
    }

    fn objects(&self) -> Vec<Value> {
        let (spec, expose) = (&self.spec, &self.spec["expose"]);
        let mut objects = vec![self.controller()];
        if !self.ports().is_empty() && expose["service"]["enabled"] != false {
            objects.push(self.service(&expose["service"], self.ports()));
        }
        if self.kind() == "StatefulSet" && spec["statefulSet"]["serviceName"].is_null() {
            objects.push(self.service(&json!({"name": self.named("headless"), "headless": true}), Vec::new()));
        }
        for extra in entries(&expose["extraServices"]) {
            let ports = self.ports().into_iter().map(|port| merged(port, &json!({"nodePort": null})));
            let is_chosen = |port: &Value| {
                extra["ports"]
                    .as_array()
                    .is_none_or(|list| list.contains(&port["name"]) || list.contains(&port["port"]))
            };
            objects.push(self.service(extra, ports.filter(is_chosen).collect()));
        }
        if spec["enableIngress"] == true || !expose["ingress"].is_null() {
            objects.push(self.ingress(&expose["ingress"]));
        }
        let mut add = |own: &Value, api: &str, kind: &str, body: Value| {
            objects.extend((!own.is_null()).then(|| self.object(api, kind, &self.name, own, json!({"spec": body}))));
        };
        let selector = json!({"matchLabels": self.selector()});
        add(&expose["route"], "gateway.networking.k8s.io/v1", "HTTPRoute", self.route(&expose["route"]));
        let endpoint = or(&only(&spec["metrics"], &["path", "interval", "scrapeTimeout"]), json!({}));
        add(
            &spec["metrics"],
            "monitoring.coreos.com/v1",
            "ServiceMonitor",
            merged(
                json!({"selector": selector, "endpoints": [endpoint]}),
                &only(&spec["metrics"], &["jobLabel", "namespaceSelector"]),
            ),
        );
        let api = self.api("autoscaling/v2", "autoscaling/v2beta2");
        add(&spec["autoscaling"], api, "HorizontalPodAutoscaler", self.autoscaler(&spec["autoscaling"]));
        let budget = merged(json!({"selector": selector}), &spec["disruptionBudget"]);
        add(&spec["disruptionBudget"], self.api("policy/v1", "policy/v1beta1"), "PodDisruptionBudget", budget);
        add(&spec["networkPolicy"], "networking.k8s.io/v1", "NetworkPolicy", self.policy(&spec["networkPolicy"]));
        if !spec["files"].is_null() {
            let data: Value =
                fields(&spec["files"]).zip(0..).map(|((_, text), n)| (format!("f{n}"), text.clone())).collect();
            objects.push(self.object("v1", "ConfigMap", &self.named("files"), &Value::Null, json!({"data": data})));
        }
        for (key, storage) in fields(&spec["storage"]).filter(|_| self.kind() != "StatefulSet") {
            objects.push(self.object("v1", "PersistentVolumeClaim", &self.named(key), &Value::Null, claim(storage)));
        }
        objects
    }

    fn controller(&self) -> Value {
        let (spec, kind) = (&self.spec, self.kind());
        let rollout = &spec["rollout"];
        let strategy = json!({"type": rollout["type"], "rollingUpdate": only(rollout, &["maxSurge", "maxUnavailable", "partition"])});
        let timing = only(rollout, &["minReadySeconds", "progressDeadlineSeconds", "revisionHistoryLimit"]);
        let mut body = merged(merged(json!({"template": self.pod()}), &timing), &only(spec, &["replicas"]));
        let mut api = "batch/v1";
        if kind == "Job" || kind == "CronJob" {
            body = merged(body, &spec["job"]);
        } else {
            api = "apps/v1";
            body["selector"] = json!({"matchLabels": self.selector()});
            body[if kind == "Deployment" { "strategy" } else { "updateStrategy" }] = strategy;
        }
        if kind == "CronJob" {
            api = self.api("batch/v1", "batch/v1beta1");
            body = json!({"jobTemplate": {"spec": body}});
        }
        if kind == "StatefulSet" {
            let template = |(key, storage)| merged(claim(storage), &json!({"metadata": {"name": key}}));
            body["volumeClaimTemplates"] = fields(&spec["storage"]).map(template).collect();
            body["serviceName"] = self.named("headless");
        }
        let body = [&only(spec, &["schedule", "timeZone"]), &spec["cronJob"], &spec["statefulSet"]]
            .into_iter()
            .fold(body, merged);
        self.object(api, text(&kind), &self.name, spec, json!({"spec": body}))
    }

    fn ports(&self) -> Vec<Value> {
        let mut ports = one_and_many(&self.spec["expose"]["service"], "port");
        if ports.is_empty() && !self.spec["port"].is_null() {
            ports.push(self.spec["port"].clone());
        } else if ports.is_empty() && (!self.spec["expose"].is_null() || self.spec["enableIngress"] == true) {
            ports.push(8000.into());
        }
        ports
            .into_iter()
            .map(|port| if port.is_object() { port } else { json!({"name": "api", "port": port}) })
            .collect()
    }

    /// The container's number for a port's name; any other reference as it is.
    fn target(&self, reference: &Value) -> Value {
        let ports = self.ports();
        let named = ports.iter().find(|port| reference.is_null() || port["name"] == *reference);
        named.map_or(reference.clone(), |port| or(&port["targetPort"], port["port"].clone()))
    }

    fn probe(&self, written: &Value) -> Value {
        let mut probe = match written {
            Value::String(path) => json!({"httpGet": {"path": path}}),
            Value::Object(_) if only(written, &["httpGet", "tcpSocket", "grpc", "exec"]).is_null() => {
                merged(written.clone(), &json!({"tcpSocket": {}}))
            }
            other => other.clone(),
        };
        for handler in ["httpGet", "tcpSocket", "grpc"] {
            if probe[handler].is_object() {
                probe[handler]["port"] = self.target(&probe[handler]["port"]);
            }
        }
        probe
    }

    fn pod(&self) -> Value {
        let spec = &self.spec;

        let container_port = |port: &Value| {
            let number = if port["targetPort"].is_number() { &port["targetPort"] } else { &port["port"] };
            json!({"name": (port["name"] == "api").then_some("api"), "containerPort": number, "protocol": port["protocol"]})
        };
        let (volumes, mounts) = self.volumes();
        let security = &spec["security"];
        let mut container = json!({
            "name": or(&spec["containerName"], "main"),

            "ports": self.ports().iter().filter(|port| port["container"].is_null()).map(container_port).collect::<Value>(),
            "volumeMounts": mounts,
            "securityContext": only(security, &["readOnlyRootFilesystem"]),
        });
        for probe in ["readiness", "liveness", "startup"] {
            container[format!("{probe}Probe")] = self.probe(&spec["probes"][probe]);
        }
        let container = merged(container, &common_fields(spec));
        let is_batch = self.kind() == "Job" || self.kind() == "CronJob";
        let mut pod = json!({"metadata": {"labels": self.labels()}, "spec": {
            "serviceAccountName": self.account_name(),
            "restartPolicy": is_batch.then_some("Never"),
            "terminationGracePeriodSeconds": spec["terminationGracePeriodSeconds"],
            "securityContext": only(security, &["runAsUser", "runAsGroup", "fsGroup"]),
            "containers": [container],
            "volumes": volumes,
        }});
        pod["metadata"] =
            json!({"labels": merged(self.labels(), &spec["podLabels"]), "annotations": spec["podAnnotations"]});
        pod["spec"] =
            merged(pod["spec"].take(), &only(spec, &["nodeSelector", "tolerations", "affinity", "priorityClassName"]));
        let spread = |entry: &Value| match entry {
            Value::String(key) => json!({"topologyKey": key, "maxSkew": 1, "whenUnsatisfiable": "ScheduleAnyway"}),
            whole => whole.clone(),
        };
        pod["spec"]["topologySpreadConstraints"] = entries(&spec["spread"]).iter().map(spread).collect();
        pod["spec"]["initContainers"] = entries(&spec["initContainers"]).iter().map(other_container).collect();
        for sidecar in entries(&spec["sidecars"]).iter().map(other_container) {
            let (list, policy) = if is_batch { ("initContainers", Some("Always")) } else { ("containers", None) };
            pod["spec"][list].as_array_mut().unwrap().push(merged(sidecar, &json!({"restartPolicy": policy})));
        }
        if security["profile"] == "restricted" {
            let own = json!({"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}});
            let shared = json!({"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}});
            merge(&mut pod["spec"]["containers"][0], &json!({"securityContext": own}));
            merge(&mut pod["spec"], &json!({"securityContext": shared}));
        }
        merged(pod, &spec["podTemplate"])
    }

    fn volumes(&self) -> (Value, Value) {
        const MOUNT: [&str; 4] = ["name", "mountPath", "readOnly", "subPath"];
        let (mut volumes, mut mounts) = (Vec::new(), Vec::new());
        for volume in entries(&self.spec["volumes"]) {
            volumes.push(merged(volume.clone(), &json!({"mountPath": null, "readOnly": null, "subPath": null})));
            mounts.extend((!volume["mountPath"].is_null()).then(|| only(volume, &MOUNT)));
        }
        for (key, storage) in fields(&self.spec["storage"]) {
            mounts.push(merged(json!({"name": key}), &only(storage, &MOUNT)));
            if self.kind() != "StatefulSet" {
                volumes.push(json!({"name": key, "persistentVolumeClaim": {"claimName": self.named(key)}}));
            }
        }
        if !self.spec["files"].is_null() {
            volumes.push(json!({"name": "files", "configMap": {"name": self.named("files")}}));
            mounts.extend(fields(&self.spec["files"]).map(|(path, _)| json!({"name": "files", "mountPath": path})));
        }
        (volumes.into(), mounts.into())
    }

    fn service(&self, own: &Value, ports: Vec<Value>) -> Value {
        let ports: Value = ports.into_iter().map(|port| merged(port, &json!({"container": null}))).collect();
        let address = (own["headless"] == true).then_some("None");
        let spec = json!({"type": own["type"], "clusterIP": address, "selector": self.selector(), "ports": ports});
        self.object("v1", "Service", &or(&own["name"], self.name.clone()), own, json!({"spec": spec}))
    }

    /// Each path of an Ingress or a route, with all its fields.
    fn paths(&self, own: &Value) -> Vec<Value> {
        let mut paths = one_and_many(own, "path");
        paths.extend(paths.is_empty().then(|| json!({})));
        let first = self.ports().first().map_or(80.into(), |port| port["port"].clone());
        let default = json!({"path": "/", "pathType": "Prefix", "port": or(&own["port"], first)});
        let full = |path: Value| if path.is_object() { path } else { json!({"path": path}) };
        paths.into_iter().map(|path| merged(default.clone(), &full(path))).collect()
    }

    fn ingress(&self, own: &Value) -> Value {
        let path = |path: Value| {
            let backend = match &path["port"] {
                port if self.is_old => json!({"serviceName": self.name, "servicePort": port}),
                Value::String(name) => json!({"service": {"name": self.name, "port": {"name": name}}}),
                number => json!({"service": {"name": self.name, "port": {"number": number}}}),
            };
            merged(path, &json!({"port": null, "backend": backend}))
        };
        let paths: Value = self.paths(own).into_iter().map(path).collect();
        let hosts = one_and_many(own, "host");
        let ruled = if hosts.is_empty() { &[Value::Null][..] } else { &hosts };
        let rules: Value = ruled.iter().map(|host| json!({"host": host, "http": {"paths": paths}})).collect();
        let tls =
            (!own["tlsSecretName"].is_null()).then(|| json!([{"hosts": hosts, "secretName": own["tlsSecretName"]}]));
        let spec = json!({"ingressClassName": own["className"], "rules": rules, "tls": tls});
        let api = self.api("networking.k8s.io/v1", "networking.k8s.io/v1beta1");
        self.object(api, "Ingress", &self.name, own, json!({"spec": spec}))
    }

    fn route(&self, own: &Value) -> Value {
        let gateway = match text(&own["gateway"]).split_once('/') {
            Some((namespace, name)) => json!({"namespace": namespace, "name": name}),
            None => json!({"name": own["gateway"]}),
        };
        let matcher = |path: Value| {
            let kind = if path["pathType"] == "Prefix" { "PathPrefix".into() } else { path["pathType"].clone() };
            json!({"path": {"type": kind, "value": path["path"]}})
        };
        let matches: Vec<_> = self.paths(own).into_iter().map(matcher).collect();
        let rule = |matches| json!({"matches": matches, "backendRefs": [{"name": self.name, "port": 80}]});
        json!({
            "parentRefs": [merged(gateway, &only(own, &["sectionName"]))],
            "hostnames": one_and_many(own, "host"),
            "rules": matches.chunks(64).map(rule).collect::<Value>(),
        })
    }

    fn autoscaler(&self, own: &Value) -> Value {
        let metric = |(name, percent): (&String, &Value)| json!({"type": "Resource", "resource": {"name": name, "target": {"type": "Utilization", "averageUtilization": percent}}});
        let targets = only(own, &["cpu", "memory"]);
        let metrics: Value = fields(&targets).map(metric).chain(entries(&own["metrics"]).iter().cloned()).collect();
        let target = json!({"apiVersion": "apps/v1", "kind": self.kind(), "name": self.name});
        merged(
            json!({"scaleTargetRef": target, "metrics": metrics}),
            &only(own, &["minReplicas", "maxReplicas", "behavior"]),
        )
    }

    fn policy(&self, own: &Value) -> Value {
        let rule = |side: &str, entry: &Value| match entry {
            Value::String(_) => json!({side: [{"podSelector": {}}]}),
            _ => json!({side: [merged(entry.clone(), &json!({"ports": null}))], "ports": entry["ports"]}),
        };
        let rules = |list: &str, side| entries(&own[list]).iter().map(|entry| rule(side, entry)).collect::<Value>();
        json!({"podSelector": {"matchLabels": self.selector()}, "ingress": rules("allowFrom", "from"), "egress": rules("allowTo", "to")})
    }
}

/// What the main container and the others say in the same words.
fn common_fields(spec: &Value) -> Value {
    let variable = |(name, value): (&String, &Value)| match value {
        Value::Object(body) if body.contains_key("value") => merged(json!({"name": name}), value),
        Value::Object(_) => json!({"name": name, "valueFrom": value}),
        _ => json!({"name": name, "value": value}),
    };
    let env = if spec["env"].is_object() { fields(&spec["env"]).map(variable).collect() } else { spec["env"].clone() };
    let own = only(spec, &["image", "imagePullPolicy", "command", "args", "envFrom", "resources", "lifecycle"]);
    let mut container = merged(json!({"env": env}), &own);
    if let Some(tag) = spec["imageTag"].as_str() {
        container["image"] = format!("app:{tag}").into();
    }
    container
}

fn other_container(spec: &Value) -> Value {
    let mount = |(name, at): (&String, &Value)| {
        merged(json!({"name": name}), &if at.is_object() { at.clone() } else { json!({"mountPath": at}) })
    };
    let own = json!({
        "name": spec["name"],
        "ports": entries(&spec["containerPorts"]).iter().map(|port| json!({"containerPort": port})).collect::<Value>(),
        "volumeMounts": fields(&spec["mounts"]).map(mount).collect::<Value>(),
        "readinessProbe": spec["probes"]["readiness"],
    });
    merged(own, &common_fields(spec))
}

fn claim(storage: &Value) -> Value {
    json!({"spec": {
        "accessModes": or(&storage["accessModes"], json!(["ReadWriteOnce"])),
        "storageClassName": storage["storageClass"],
        "resources": {"requests": {"storage": storage["size"]}},
    }})
}
