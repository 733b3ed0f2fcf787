//! Hostile input and broken surroundings: limits, output that can't be written, and what messages may show.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::process::{Command, Stdio};

use crate::support::{HEADER, Run, binary, resource_list, run, workload};

/// Runs the function with 1 GiB of address space and 20 s of processor time. Past either, a signal ends it.
fn capped(script: &str, input: &str) -> Run {
    let mut shell = assert_cmd::Command::new("sh");
    let script = format!("ulimit -v 1048576 && ulimit -t 20 && {script}");
    run(shell.args(["-c", &script, env!("CARGO_BIN_EXE_krm-workload")]).write_stdin(input))
}

fn capped_function(input: &str) -> Run {
    capped("exec \"$0\"", input)
}

#[track_caller]
fn assert_refused(run: &Run, cause: &str) {
    assert_eq!((run.code, run.stdout.as_str()), (1, ""), "{}", run.stderr);
    assert!(run.stderr.contains(cause) && run.stderr.lines().count() == 1, "{}", run.stderr);
}

fn repeated(count: usize, entry: impl Fn(usize) -> String) -> String {
    (0..count).map(entry).collect::<Vec<_>>().join(", ")
}

/// A ConfigMap with the anchors `a0` to `aN`. Each holds `wrap` of an alias to the one before it.
fn chain(first: &str, levels: usize, wrap: impl Fn(&str) -> String) -> String {
    let links = repeated(levels, |level| format!("a{0}: &a{0} {1}", level + 1, wrap(&format!("*a{level} "))));
    format!("{{data: {{a0: &a0 {first}, {links}}}, apiVersion: v1, kind: ConfigMap, metadata: {{name: chain}}}}")
}

fn billion_laughs() -> String {
    chain("lol", 30, |alias| format!("[{}]", [alias; 10].join(", ")))
}

#[test]
fn endless_input_is_refused() {
    for script in ["yes | \"$0\"", "yes | \"$0\" render -", "\"$0\" check /dev/zero"] {
        assert_refused(&capped(script, ""), "larger than the limit of 256 MiB");
    }
}

#[test]
fn deep_nesting_is_refused() {
    for level in ["[", "{a: ", "- ", "? "] {
        let input = format!("{HEADER}items:\n- {}", level.repeat(1_000_000));
        assert_refused(&capped_function(&input), "deeper than the limit of 128 levels");
    }
}

#[test]
fn nesting_up_to_the_limit_passes() {
    let input = |levels| resource_list(&["[".repeat(levels) + &"]".repeat(levels)]);
    // The ResourceList and its `items` are the first two levels.
    assert_eq!(capped_function(&input(126)).stdout, input(126));
    assert_refused(&capped_function(&input(127)), "deeper than the limit");
}

#[test]
fn deep_nesting_through_aliases_is_refused() {
    for (wrap, field) in [("[ALIAS]", "args"), ("{<<: ALIAS}", "env")] {
        let anchors = chain("{}", 10_000, |alias| wrap.replace("ALIAS", alias));
        let input = resource_list(&[anchors, workload(&format!("{{image: 'a:1', {field}: *a10000 }}"))]);
        assert_refused(&capped_function(&input), "deeper than the limit of 128 levels");
    }
}

#[test]
fn an_alias_inside_its_own_anchor_is_refused() {
    let input = resource_list(&[workload("&spec {image: 'a:1', podTemplate: *spec }")]);
    assert_refused(&capped_function(&input), "deeper than the limit of 128 levels");
}

#[test]
fn aliases_to_many_nodes_are_refused() {
    let input = resource_list(&[billion_laughs(), workload("{image: 'a:1', args: *a30 }")]);
    assert_refused(&capped_function(&input), "aliases expand to more than the limit of 1000000 nodes");
}

#[test]
fn aliases_to_many_bytes_are_refused() {
    let spec = format!("{{image: &long {}, args: [{}]}}", "x".repeat(100_000), ["*long "; 50_000].join(", "));
    assert_refused(&capped_function(&resource_list(&[workload(&spec)])), "or 32 MiB");
}

#[test]
fn a_map_that_is_merged_many_times_over_counts_once() {
    let anchors = chain("{A: b}", 30, |alias| format!("{{<<: [{}]}}", [alias; 10].join(", ")));
    let run = capped_function(&resource_list(&[anchors, workload("{image: 'a:1', env: *a30 }")]));
    assert_eq!((run.code, run.stdout.matches("- name: A\n").count()), (0, 1), "{}", run.stderr);
}

#[test]
fn merges_into_many_maps_are_refused() {
    let wide = repeated(5000, |key| format!("k{key}: v"));
    let spec = format!("{{env: &wide {{{wide}}}, args: [{}]}}", ["{<<: *wide }"; 5000].join(", "));
    assert_refused(&capped_function(&resource_list(&[workload(&spec)])), "aliases expand to more than the limit");
}

#[test]
fn defaults_for_many_components_are_refused() {
    let components = repeated(5000, |index| format!("c{index}: {{}}"));
    for args in [["a"; 5000].join(", "), "a".repeat(500_000)] {
        let spec = format!("{{image: 'a:1', args: [{args}], components: {{{components}}}}}");
        let run = capped_function(&resource_list(&[workload(&spec)]));
        assert_eq!((run.code, run.findings()), (1, vec!["error too-large spec.components".to_owned()]));
    }
}

/// So many Workloads in block style, which the function refuses as soon as it has read too much of one.
fn workloads(count: usize, field: &str) -> String {
    let item = |n| {
        format!(
            "- apiVersion: fn.kpt.dev/v1alpha1\n  kind: Workload\n  metadata: {{name: w{n}}}\n  spec:\n    image: a:1\n    {field}\n"
        )
    };
    format!("{HEADER}items:\n{}", (0..count).map(item).collect::<String>())
}

#[test]
fn a_huge_workload_is_refused() {
    let volume = "\n        - {name: data, emptyDir: {}}";
    let fields = [
        format!("args: [{}]", "a,".repeat(10_000_000)),
        format!("podTemplate:\n      spec:\n        volumes:{}", volume.repeat(48_000_000 / volume.len())),
        format!("args: [{}]", "a,".repeat(100_000)),
        format!("args: [{}]", "a".repeat(16 << 20)),
        format!("args: [&a [{}], {}]", "a,".repeat(1000), "*a,".repeat(100)),
    ];
    for field in fields {
        assert_refused(&capped_function(&workloads(1, &field)), "larger than the limit of 100000 nodes or 16 MiB");
    }
}

#[test]
fn a_huge_resource_is_refused_before_its_kind_is_known() {
    let input = format!("spec:\n{}kind: Workload\n", format!("- [{}]\n", "a,".repeat(4000)).repeat(1000));
    let run = capped("exec \"$0\" render -", &input);
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    assert!(run.stderr.contains("more than the limit of 4000000 keys and values"), "{}", run.stderr);
}

#[test]
fn too_many_large_workloads_are_refused() {
    for (count, args) in [(14, "a,".repeat(90_000)), (65, "a".repeat(1 << 20))] {
        let run = capped_function(&workloads(count, &format!("args: [{args}]")));
        assert_refused(&run, "the Workloads together pass the limit of 1200000 nodes or 64 MiB");
    }
}

#[test]
fn a_long_name_or_path_is_not_copied_into_every_result_and_object() {
    let long = "a".repeat(100_000);
    let fields = repeated(100, |index| format!("c{index}: {{}}"));
    let faulty = workload(&format!("{{image: 'a:1', {fields}}}"));
    let sound = workload(&format!("{{image: 'a:1', components: {{{fields}}}}}"));
    for item in [faulty.replace("web", &long), sound.replace("web.yaml", &format!("{long}/web.yaml"))] {
        let run = capped_function(&resource_list(&[&item]));
        assert_eq!(run.code, 1);
        assert!(run.stdout.len() < item.len() * 3, "{} bytes became {}", item.len(), run.stdout.len());
    }
}

#[test]
fn aliases_in_foreign_items_are_not_followed() {
    let user =
        "{apiVersion: v1, kind: Secret, metadata: {name: a, labels: *a30 , annotations: {a: *a30 }}, data: *a30 }";
    let route = "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: *a30 }";
    let input = resource_list(&[&billion_laughs(), user, route]);
    let run = capped_function(&input);
    assert_eq!((run.code, run.stdout, run.stderr), (0, input, String::new()));
}

#[test]
fn aliases_in_foreign_annotations_cost_nothing() {
    let item =
        |note: &str| format!("{{apiVersion: v1, kind: Secret, metadata: {{name: a, annotations: {{a: {note} }}}}}}");
    let mut items = vec![item(&format!("&note {}", "a".repeat(1 << 20)))];
    items.resize(100, item("*note"));
    let input = resource_list(&items);
    let run = capped_function(&input);
    assert_eq!((run.code, run.stderr.as_str(), run.stdout == input), (0, "", true));
}

const FUNCTION_CONFIG: &str = "{apiVersion: config.porch.kpt.dev/v1alpha1, kind: FunctionConfig, metadata: {name: f}, \
    spec: {image: f, prefixes: [''], goExecutor: {id: f, tags: [v1]}}}";

#[test]
fn output_that_cannot_be_written_fails_every_command() {
    let directory = tempfile::tempdir().unwrap();
    let file = |name| directory.path().join(name);
    fs::write(file("list"), resource_list(&[workload("{image: 'a:1'}")])).unwrap();
    fs::write(file("web.yaml"), workload("{image: 'a:latest'}")).unwrap();
    fs::write(file("config.yaml"), FUNCTION_CONFIG).unwrap();
    fs::write(file("typo.yaml"), "kind: workload").unwrap();
    let commands: [&[&str]; 8] = [
        &[],
        &["render", "web.yaml"],
        &["check", "--format", "json", "web.yaml"],
        &["explain", "f:v1", "--configs", "config.yaml"],
        &["schema"],
        &["completions", "bash"],
        &["--help"],
        &["--version"],
    ];
    let call = |args: &[&str], stdout: Stdio| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_krm-workload"));
        command.current_dir(&directory).args(args).stdin(File::open(file("list")).unwrap()).stdout(stdout);
        let output = command.output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    for args in commands {
        assert_eq!(call(args, Stdio::null()).0, Some(0), "{args:?}");
    }
    for args in commands.into_iter().chain([&["check", "typo.yaml"][..]]) {
        let full_disk = File::create("/dev/full").unwrap().into();
        let read_only = File::open("/dev/null").unwrap().into();
        for stdout in [full_disk, read_only] {
            let (code, stderr) = call(args, stdout);
            assert!(code == Some(1) && stderr.contains("error: cannot write the output: "), "{args:?}: {stderr}");
        }
    }
}

#[test]
fn a_reader_that_leaves_early_fails_the_run() {
    // The item is larger than a pipe's buffer.
    let run = capped("{ \"$0\"; echo \"exit $?\" >&2; } | true", &resource_list(&["x".repeat(2_000_000)]));
    assert!(run.stderr.starts_with("error: cannot write the output: ") && run.stderr.ends_with("\nexit 1\n"));
}

#[test]
fn a_full_stderr_changes_nothing() {
    for (spec, code) in [("{image: 'a:1'}", 0), ("{}", 1)] {
        let input = resource_list(&[workload(spec).replace("'true'", "'false'")]);
        let run = capped("\"$0\" 2>/dev/full", &input);
        assert_eq!((run.code, run.stdout), (code, capped_function(&input).stdout));
    }
}

/// An escape sequence, a bell, a carriage return, a C1 control and a change of direction.
const CONTROLS: &str = "\u{1b}[2J\u{7}\r\u{9b}\u{202e}";
const ESCAPED_CONTROLS: &str = r"\e[2J\a\r\x9b\u202e";

#[track_caller]
fn assert_harmless(text: &str) {
    assert!(!text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'), "{text:?}");
}

/// Resources with a fault at each `@`.
const FAULTY: [&str; 6] = [
    r#"{apiVersion: fn.kpt.dev/v1alpha1, kind: Workload, metadata: {name: "a@", namespace: "@", labels: {"@": "@"},
        annotations: {config.kubernetes.io/path: "@.yaml"}}, spec: {image: "@", "@": 1, port: "@", env: {"@": {"@": 1}},
        components: {"@": {}}, podTemplate: {spec: {"@": 1, dnsPolicy: "@"}}}}"#,
    r#"{apiVersion: "fn.kpt.dev/@", kind: Workload, metadata: {name: "@"}}"#,
    r#"{apiVersion: config.porch.kpt.dev/v1alpha1, kind: FunctionConfig, metadata: {name: "@"},
        spec: {image: f, prefixes: [""], "@": 1, goExecutor: {id: "@", tags: ["@", "@"]}}}"#,
    r#"{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: "@"},
        pipeline: {mutators: [{image: "@", tag: "@"}, {image: f, tag: "@"}, {exec: "@"}]}}"#,
    r#"{apiVersion: v1, kind: List, metadata: {name: "@"}, items: [{kind: Workload, metadata: {name: "@"}}]}"#,
    r#"{apiVersion: fn.kpt.dev/v1alpha1, kind: WorkloadSettings, metadata: {name: "@"},
        spec: {mode: "@", kubeVersion: "@", rules: {"@": "@"}, images: {"@": "@"}}}"#,
];

#[test]
fn control_characters_in_resources_reach_no_message() {
    // Raw controls are mostly syntax errors. A change of direction is not, and so reaches the source line.
    for controls in [ESCAPED_CONTROLS, CONTROLS, "\u{202e}"] {
        let resources = FAULTY.map(|resource| resource.replace('@', controls));
        for resource in &resources {
            let as_config = format!("{HEADER}functionConfig: {resource}\n");
            let run = run(binary().write_stdin(as_config));
            assert_ne!(run.stderr, "", "{resource}");
            assert_harmless(&run.stderr);
        }
        let function = run(binary().write_stdin(resource_list(&resources)));
        assert_eq!(function.code, 1);
        assert_harmless(&function.stderr);
        for args in [&["render", "-"][..], &["check", "-"], &["explain", "f:v1", "--configs", "-"]] {
            let run = run(binary().args(args).write_stdin(resources.join("\n---\n")));
            assert_eq!(run.code, 1, "{args:?}");
            assert_harmless(&(run.stdout + &run.stderr));
        }
    }
}

#[test]
fn control_characters_in_file_names_reach_no_message() {
    for content in [workload("{}"), "kind: [".to_owned()] {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join(format!("a{CONTROLS}.yaml")), content).unwrap();
        for args in [["render", "."], ["check", "."], ["check", CONTROLS], ["--fn-config", CONTROLS]] {
            let run = run(binary().current_dir(&directory).args(args));
            let shown = run.stdout + &run.stderr;
            assert!(shown.contains(r"\u{1b}[2J"), "{shown}");
            assert_harmless(&shown);
        }
    }
}

#[test]
fn control_characters_in_arguments_reach_no_message() {
    let option = format!("--a{CONTROLS}");
    let calls: [&[&str]; 6] = [
        &[CONTROLS],
        &["check", &option],
        &["--kube-version", CONTROLS],
        &["completions", CONTROLS],
        &["explain", CONTROLS, "--configs", "-"],
        &["explain", "f", "--tag", CONTROLS, "--configs", "-"],
    ];
    for args in calls {
        // With this variable, clap writes as it does to a terminal.
        let run = run(binary().env("CLICOLOR_FORCE", "1").args(args).write_stdin(FUNCTION_CONFIG));
        assert_eq!(run.code, 2, "{args:?}");
        assert_harmless(&run.stderr);
    }
}

#[test]
fn no_result_holds_an_env_value_or_a_package_path() {
    let envs = [
        "hunter2",
        "[hunter2]",
        "[A=hunter2]",
        "{A=hunter2}",
        "{A: [hunter2]}",
        "{A: {hunter2}}",
        "{A: {value: hunter2}}",
        "{A: {secretKeyRef: hunter2}}",
        "{A: !hunter2 hunter2}",
        "{A: hunter2, A: hunter2}",
        "{A: 'hunter2$(B)', B: hunter2}",
        "[{name: A=hunter2}]",
        "[{A: hunter2}]",
        "[{A=hunter2}]",
        "[{name: A, value: [hunter2]}]",
        "[{name: A, valueFrom: hunter2}]",
        "[{name: A, value: hunter2, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]",
    ];
    let in_overlay = |env| format!("podTemplate: {{spec: {{containers: [{{name: main, env: {env}}}]}}}}");
    let mut leaks = Vec::new();
    for field in envs.into_iter().flat_map(|env| [format!("env: {env}"), in_overlay(env)]) {
        let item = workload(&format!("{{image: 'a:1', {field}}}"))
            .replace("web.yaml", "web.yaml, internal.config.kubernetes.io/package-path: /home/hunter2");
        // The second copy adds a finding that names the first.
        let run = run(binary().write_stdin(resource_list(&[&item, &item])));
        let (_, results) = run.stdout.split_once("\nresults:").unwrap();
        if results.contains("hunter2") || run.stderr.contains("hunter2") {
            leaks.push(format!("{field}\n{}", run.stderr));
        }
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}
