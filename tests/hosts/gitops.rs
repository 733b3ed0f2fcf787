//! The recipes for Helm, Flux and Argo CD in `fn-config/`, with the real programs.

use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::objects::Objects;
use crate::sandbox::{Run, Sandbox, assert_contains, assert_lacks};

#[test]
fn helm_expands_a_charts_workload_with_the_post_renderer() {
    let sandbox = Sandbox::new();
    for path in ["plugin", "chart", "chart/templates"] {
        sandbox.copy_fn_config(&format!("helm/{path}"), path);
    }
    let helm = |line: &str| {
        let mut command = sandbox.command(&format!("helm {line}"));
        command.env("HELM_DATA_HOME", sandbox.path("helm")).env("HELM_CACHE_HOME", sandbox.path("helm"));
        command
    };
    helm("plugin install plugin").succeeds();
    let template = "template shop chart --post-renderer krm-workload --set-string tag=1.10";
    let objects = Objects::parse(&helm(template).succeeds().stdout);
    assert_eq!(objects.ids(), ["Deployment shop", "Service shop", "ServiceAccount shop"]);
    assert_eq!(objects.container("shop")["image"], "registry.example.com/shop:1.10");
    assert_eq!(helm(&format!("{template} --set replicas=-1")).fails().stdout, "");
}

#[test]
fn flux_builds_the_rendered_objects_and_a_bump_that_is_not_rendered_fails() {
    let sandbox = Sandbox::new();
    for path in ["", "source", "rendered"] {
        sandbox.copy_fn_config(&format!("flux/{path}"), &format!("./{path}"));
    }
    let recipe = sandbox.read("sync.yaml");
    let gate = recipe.lines().find_map(|line| line.strip_prefix("#   ")).unwrap();
    let deployed = || {
        let build = "flux build kustomization shop --path rendered --kustomization-file sync.yaml --dry-run";
        Objects::parse(&sandbox.command(build).succeeds().stdout).container("shop/shop")["image"].clone()
    };
    sandbox.command(gate).succeeds();

    sandbox.edit("source/shop.yaml", "1.4.1", "1.4.2");
    assert_eq!(deployed(), "registry.example.com/shop:1.4.1");
    assert_contains(&sandbox.command(gate).fails().stdout, "1.4.2");

    sandbox.write("rendered/objects.yaml", sandbox.command("krm-workload render source").succeeds().stdout);
    sandbox.command(gate).succeeds();
    assert_eq!(deployed(), "registry.example.com/shop:1.4.2");
    // A second marker would let the two copies be bumped apart.
    assert_lacks(&sandbox.read("rendered/objects.yaml"), "$imagepolicy");
}

/// Argo CD's plugin server, on a socket in the sandbox.
struct PluginServer(Child);

impl Drop for PluginServer {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn varint(mut number: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    [bytes, vec![number as u8]].concat()
}

/// A field of a protocol buffer that holds text or a message.
fn field(number: u8, content: &[u8]) -> Vec<u8> {
    [&[number << 3 | 2], &varint(content.len())[..], content].concat()
}

/// Calls a method as the repository server does, which streams a header and then the repository's archive.
fn call(sandbox: &Sandbox, method: &str, application: &str) -> (Vec<u8>, String) {
    sandbox.command("tar --create --gzip --file repository.tgz environments kustomize plain").succeeds();
    let archive = fs::read(sandbox.path("repository.tgz")).unwrap();
    let checksum = sandbox.command("sha256sum repository.tgz").succeeds().stdout;
    let size = [vec![4 << 3], varint(archive.len())].concat();
    let header =
        [field(1, b"shop"), field(2, application.as_bytes()), field(3, &checksum.as_bytes()[..64]), size].concat();
    let framed = |message: Vec<u8>| [&[0], &(message.len() as u32).to_be_bytes()[..], &message].concat();
    sandbox.write("request", [field(1, &header), field(2, &field(1, &archive))].map(framed).concat());

    let curl = "curl --silent --show-error --noproxy * --http2-prior-knowledge --unix-socket krm-workload.sock \
                --header content-type:application/grpc --header te:trailers --data-binary @request --output reply --dump-header -";
    let url = format!("http://localhost/plugin.ConfigManagementPluginService/{method}");
    sandbox.write("reply", "");
    let status = sandbox.command(curl).arg(url).succeeds().stdout;
    (fs::read(sandbox.path("reply")).unwrap(), status)
}

#[test]
fn argo_cds_plugin_server_discovers_and_renders_an_environment() {
    let sandbox = Sandbox::new();
    sandbox.copy_environments();
    sandbox.copy_fn_config("argocd", "config");
    sandbox.copy_fn_config("manifests", "plain");
    let mut command = sandbox.command("argocd --config-dir-path config");
    command.env("ARGOCD_BINARY_NAME", "argocd-cmp-server").env("ARGOCD_PLUGINSOCKFILEPATH", sandbox.path(""));
    let _server =
        PluginServer(command.env("ARGOCD_CMP_WORKDIR", sandbox.path("work")).stderr(Stdio::null()).spawn().unwrap());
    let start = Instant::now();
    while !sandbox.path("krm-workload.sock").exists() {
        assert!(start.elapsed() < Duration::from_secs(120), "the plugin server did not start");
        std::thread::sleep(Duration::from_millis(100));
    }

    // After the frame's five bytes, the first field says whether the plugin is the right one.
    let is_discovered = |application| call(&sandbox, "MatchRepository", application).0[5..].starts_with(&[1 << 3, 1]);
    assert_eq!([is_discovered("environments/prod"), is_discovered("plain")], [true, false]);
    let manifests = String::from_utf8_lossy(&call(&sandbox, "GenerateManifest", "environments/prod").0).into_owned();
    let rendered = sandbox.command("krm-workload render environments/prod").succeeds().stdout;
    assert_eq!(
        manifests.matches(r#"{"apiVersion":"apps/v1","kind":"Deployment","metadata""#).count(),
        rendered.matches("\nkind: Deployment").count()
    );
    assert_contains(&manifests, r#""host":"shop.example.com""#);

    sandbox.edit("environments/prod/overlay.yaml", "payments:", "paymnets:");
    let (reply, status) = call(&sandbox, "GenerateManifest", "environments/prod");
    assert!(reply.is_empty() && status.contains("paymnets"), "{status}");
}
