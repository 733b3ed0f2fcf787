//! Nothing in a layer is ignored in silence.

use super::{call, defaults, overlay, resource, web};
use crate::cli::fixtures::{self, directory, findings};

/// The findings of a check on a Workload and a layer, each in its own file.
fn check(workload: &str, layer: &str) -> Vec<String> {
    findings(&directory(&[("web.yaml", workload), ("layer.yaml", layer)]), ".")
}

#[test]
fn what_does_nothing_is_an_error_in_the_layer() {
    for (own, layer, cure) in [
        ("components: {report: {}}", overlay("components: {reprot: {replicas: 2}}"), "`report`"),
        ("args: [a]", overlay("args: {$remove: [b]}"), "`a`"),
        ("args: [a]", overlay("args: {$replace: {b: c}}"), "`a`"),
        ("env: {A: a}", overlay("env: {B: {$patch: delete}}"), ""),
        ("components: {a: {replicas: 1}}", overlay("replicas: 2"), "every component"),
        ("", overlay("replicas: null"), "blank"),
        ("", overlay("replica: 2"), "`replicas`"),
        ("", defaults("networkPolicy: {allowFrom: []}"), "enabled: true"),
        ("", resource("WorkloadDefaults", "d", "match: {names: [wbe]}, defaults: {replicas: 2}"), "`web`"),
    ] {
        let found = check(&web(own), &layer);
        assert!(matches!(&found[..], [only] if only.ends_with(" layer.yaml:2")), "{layer}{found:?}");
        let run = call("render -", &(web(own) + &layer));
        assert!(run.code == 1 && run.stdout.is_empty() && run.stderr.contains(cure), "{layer}{}", run.stderr);
    }
}

#[test]
fn labels_that_match_nothing_are_no_error() {
    let layer = resource("WorkloadDefaults", "d", "match: {labels: {tier: db}}, defaults: {replicas: 2}");
    assert_eq!(check(&web(""), &layer), ["matches-nothing layer.yaml:2"]);
    assert_eq!(call("check --strict -", &(web("") + &layer)).code, 0);
}

#[test]
fn a_fault_of_shared_defaults_is_reported_once() {
    let workloads: String = ["a", "b", "c"].map(|name| resource("Workload", name, "image: 'app:1'")).concat();
    assert_eq!(check(&workloads, &defaults("resources: {limits: {memory: 128MB}}")), ["invalid-value layer.yaml:2"]);
}

#[test]
fn two_layers_of_one_order_may_agree_and_not_disagree() {
    let with = |replicas| web("") + &defaults("replicas: 2") + &defaults(replicas).replace("platform", "team");
    assert_eq!(call("render -", &with("replicas: 2")).code, 0);
    let stderr = call("render -", &with("replicas: 3")).stderr;
    assert!(stderr.contains("platform") && stderr.contains("team"), "{stderr}");
}

#[test]
fn a_file_of_a_package_is_rendered_with_that_packages_layers() {
    let kptfile = fixtures::kptfile("{exec: krm-workload}");
    let files =
        directory(&[("a/Kptfile", &kptfile), ("a/web.yaml", &web("")), ("a/prod.yaml", &overlay("replicas: 7"))]);
    fixtures::write(files.path(), "b/Kptfile", &kptfile);
    fixtures::write(files.path(), "b/web.yaml", web(""));
    let has_it = |path| fixtures::call(&files, &format!("render {path}")).stdout.contains("replicas: 7");
    assert_eq!([has_it("a/web.yaml"), has_it("b/web.yaml")], [true, false]);
}

#[test]
fn what_layers_repeat_counts_against_the_limits() {
    let variables: String = (0..20_000).map(|index| format!("V{index}: a, ")).collect();
    let workloads: String =
        (0..400).map(|index| resource("Workload", &format!("w{index}"), "image: 'app:1'")).collect();
    let run = call("render -", &(workloads + &defaults(&format!("env: {{{variables}}}"))));
    assert!(run.code == 1 && run.stderr.contains("error[too-large]"), "{}", run.stderr);
}

#[test]
fn each_entry_of_an_overlay_has_the_limit_of_a_workload() {
    let env = |count| format!("{{env: {{{}}}}}", (0..count).map(|index| format!("V{index}: a, ")).collect::<String>());
    let workloads = ["a", "b"].map(|name| resource("Workload", name, "image: 'app:1'")).concat();
    let render = |a, b| {
        let overlay = resource("WorkloadOverlay", "prod", &format!("workloads: {{a: {}, b: {}}}", env(a), env(b)));
        call("render -", &format!("{workloads}{overlay}"))
    };
    assert_eq!(render(26_000, 26_000).code, 0);
    assert!(render(51_000, 1).stderr.contains("larger than the limit"));
}

#[test]
fn the_number_of_threads_changes_no_output() {
    let spec = |index| format!("image: 'app:1', port: 80, enableIngress: {}", index % 50 == 0);
    let workloads: String = (0..300).map(|index| resource("Workload", &format!("w{index}"), &spec(index))).collect();
    let input = workloads + &defaults("replicas: 2");
    for command in ["render", "check"] {
        let [one, many] = ["1", "7"].map(|threads| {
            let mut binary = crate::support::binary();
            let run = crate::support::run(
                binary.args([command, "-"]).env("RAYON_NUM_THREADS", threads).write_stdin(input.clone()),
            );
            run.stdout + &run.stderr
        });
        assert!(one.contains("no-host") && one == many);
    }
}
