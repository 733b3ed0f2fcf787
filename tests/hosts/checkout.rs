//! What someone does with a fresh clone: render its root package, or install from it.
//!
//! The installs are debug builds, since they test which files ship.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use crate::kpt::{RENDER, package};
use crate::sandbox::{BINARY, Printed, Run, Sandbox, assert_contains, assert_lacks, cache, repository};

/// A sandbox whose `clone` has the files of the working tree, committed.
fn cloned() -> Sandbox {
    let sandbox = Sandbox::new();
    let listed = Command::new("git")
        .args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
        .current_dir(repository())
        .succeeds();
    for name in listed.stdout.split_terminator('\0') {
        let content = fs::read(repository().join(name)).unwrap();
        sandbox.write(&format!("clone/{name}"), content);
    }
    sandbox.commit("clone");
    sandbox
}

/// Runs a command that builds the crate. All share their compiled dependencies, and take turns
/// because each build replaces the last one's binary.
fn building(command: &mut Command) -> Printed {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let target = cache("checkout");
    if !target.join("debug").exists() {
        // Most dependencies are the same as those of these tests, and cargo builds the others again.
        fs::create_dir(target.join("debug")).unwrap();
        let built = [".fingerprint", "build", "deps"].map(|folder| Path::new(BINARY).with_file_name(folder));
        Command::new("cp").arg("--archive").args(built).arg(target.join("debug")).succeeds();
    }
    command.env("CARGO_TARGET_DIR", target).succeeds()
}

/// Installs from `source`, deletes the clone, and has kpt run the installed binary.
fn assert_installs(clone: Sandbox, source: &[&str]) {
    let user = package(&["./installed/bin/krm-workload"]);
    let install = "cargo install --locked --debug --root installed";
    building(user.command(install).args(source));
    drop(clone);

    user.command(RENDER).arg("pkg").succeeds();
    assert_eq!(user.objects("pkg/generated").ids(), ["Deployment web", "Service web", "ServiceAccount web"]);
}

#[test]
fn rendering_the_root_package_changes_no_file() {
    let sandbox = cloned();
    sandbox.write("clone/target/debug/stray.yaml", "not: [yaml");
    // kpt stops a function after five minutes, which a first build may take.
    building(sandbox.command("cargo build --locked").current_dir(sandbox.path("clone")));

    let printed = building(sandbox.command(RENDER).current_dir(sandbox.path("clone")));

    assert_contains(&printed.stderr, "1 function(s) in 1 package(s)");
    assert_lacks(&printed.stderr, "[warning]");
    let status = sandbox.command("git -C clone status --short").succeeds();
    assert_eq!(status.stdout, "");
}

#[test]
fn cargo_installs_from_a_git_url() {
    let sandbox = cloned();
    let url = format!("file://{}", sandbox.path("clone").display());
    assert_installs(sandbox, &["--git", &url, "krm-workload"]);
}

#[test]
fn cargo_installs_from_the_packaged_crate() {
    let sandbox = cloned();
    let name = concat!("krm-workload-", env!("CARGO_PKG_VERSION"));
    sandbox
        .command("cargo package --locked --no-verify --target-dir ../packaged")
        .current_dir(sandbox.path("clone"))
        .succeeds();
    // With the archive's fixed dates, cargo would take an earlier build for this one.
    let unpack = format!("tar --touch -xvf packaged/package/{name}.crate");
    // Cargo unpacks the crate under `target/`, where kpt would take a Kptfile for a sub-package.
    assert_lacks(&sandbox.command(&unpack).succeeds().stdout, "/Kptfile\n");
    let unpacked = sandbox.path(name).display().to_string();
    assert_installs(sandbox, &["--path", &unpacked]);
}
