//! Builds the real Dockerfile with podman, once, without a registry.
//!
//! The builder image is an empty skeleton. This machine's `/usr`, its Rust toolchain and the
//! vendored crates are mounted into it. It turns the optimiser off, which takes two thirds of the build's time, unless
//! `KRM_WORKLOAD_OPTIMISE` is set.

use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use crate::sandbox::{IMAGE, Run, Sandbox, cache, repository};

const BUILDER: &str = "localhost/krm-workload-builder";

/// Settings that also work where podman itself runs in a container.
const CONTAINERS_CONF: &str = r#"
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]

[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
pull_policy = "never"
"#;

const CARGO_CONFIG: &str = r#"
[source.crates-io]
replace-with = "vendored"

[source.vendored]
directory = "/vendor"
"#;

const WITHOUT_OPTIMISER: &str = "
[profile.release]
opt-level = 0
lto = false
codegen-units = 16
";

pub(crate) fn is_optimised() -> bool {
    env::var_os("KRM_WORKLOAD_OPTIMISE").is_some()
}

/// A command that finds the image, and podman under the name `docker` too.
pub(crate) fn with_image(sandbox: &Sandbox, line: &str) -> Command {
    static BUILT: LazyLock<()> = LazyLock::new(build);
    LazyLock::force(&BUILT);
    with_podman(sandbox, line)
}

fn with_podman(sandbox: &Sandbox, line: &str) -> Command {
    if !sandbox.path("containers.conf").exists() {
        sandbox.write("containers.conf", CONTAINERS_CONF);
        let podman = env::split_paths(&env::var_os("PATH").unwrap())
            .map(|directory| directory.join("podman"))
            .find(|path| path.is_file());
        sandbox.link("bin/docker", podman.expect("podman is not on PATH"));
    }
    let mut command = sandbox.command(line);
    command
        .env("CONTAINERS_CONF", sandbox.path("containers.conf"))
        .env("KPT_FN_RUNTIME", "podman")
        .env("KRM_FN_RUNTIME", "podman");
    command
}

fn build() {
    let sandbox = Sandbox::new();
    import_builder(&sandbox);
    sandbox.command("cargo vendor --locked --manifest-path").arg(repository().join("Cargo.toml")).succeeds();
    let toolchain = sandbox.command("rustc --print sysroot").succeeds().stdout;
    let volumes = [
        "/usr:/usr:ro".to_owned(),
        "/etc/alternatives:/etc/alternatives:ro".to_owned(),
        format!("{}:/toolchain:ro", toolchain.trim()),
        format!("{}:/vendor:ro", sandbox.path("vendor").display()),
        format!("{}:/src/target", cache("image").display()),
    ];
    with_podman(&sandbox, "podman build --network none --pull-never")
        .args(["--layers=false", "--tag", IMAGE])
        .arg(format!("--build-arg=BUILDER={BUILDER}"))
        .args(volumes.map(|volume| format!("--volume={volume}")))
        .arg(repository())
        .succeeds();
}

fn import_builder(sandbox: &Sandbox) {
    sandbox.write(
        "builder/cargo/config.toml",
        [CARGO_CONFIG, if is_optimised() { "" } else { WITHOUT_OPTIMISER }].concat(),
    );
    fs::create_dir(sandbox.path("builder/tmp")).unwrap();
    for directory in ["bin", "lib", "lib64"] {
        sandbox.link(&format!("builder/{directory}"), format!("usr/{directory}"));
    }
    sandbox.command("tar -cf builder.tar -C builder .").succeeds();
    with_podman(sandbox, "podman import")
        .args(["--change", "ENV PATH=/toolchain/bin:/usr/bin"])
        .args(["--change", "ENV CARGO_HOME=/cargo"])
        .args(["builder.tar", BUILDER])
        .succeeds();
}

/// Unpacks the image's files into `directory`.
pub(crate) fn unpack(sandbox: &Sandbox, directory: &str) {
    let created = with_image(sandbox, &format!("podman create --network none {IMAGE}")).succeeds();
    let container = created.stdout.trim();
    with_image(sandbox, &format!("podman export -o image.tar {container}")).succeeds();
    with_image(sandbox, &format!("podman rm {container}")).succeeds();
    sandbox.command(&format!("tar -xf image.tar --one-top-level={directory}")).succeeds();
}
