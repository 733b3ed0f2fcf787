//! `check` on manifests that no Workload made, and a platform's own rules.

use crate::cli::fixtures::{call, directory, findings};

const WEB: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: web, image: 'registry.example.com/web:1.0.0'}
";

const DEFINITION: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [size]
            properties:
              size: {type: integer, minimum: 1}
              mode: {type: string, enum: [fifo]}
              owner: {type: string, pattern: '^[a-z]+$'}
";

fn queue(spec: &str) -> String {
    format!("{{apiVersion: example.com/v1, kind: Queue, metadata: {{name: q}}, spec: {{{spec}}}}}")
}

/// The rules that `check` reports under these settings.
fn rules(text: &str, settings: &str) -> Vec<String> {
    let settings = format!(
        "{{apiVersion: fn.kpt.dev/v1alpha1, kind: WorkloadSettings, metadata: {{name: s}}, spec: {{{settings}}}}}"
    );
    let files = directory(&[("a.yaml", text), ("settings.yaml", &settings)]);
    findings(&files, "--fn-config settings.yaml a.yaml")
        .iter()
        .map(|it| it.split(' ').next().unwrap().to_owned())
        .collect()
}

#[test]
fn what_the_server_refuses_is_an_error_of_check_and_not_of_render() {
    for (old, new, rule) in [
        ("metadata: {name: web}", "metadata: {name: Web_1}", "invalid-value"),
        ("  selector:", "  replica: 2\n  selector:", "unknown-field"),
        ("{labels: {app: web}}", "{labels: {app: api}}", "conflicting-fields"),
        ("image:", "resources: {limits: {memory: 128MB}}, image:", "invalid-value"),
        ("image:", "volumeMounts: [{name: v, mountPath: /v}], image:", "unknown-reference"),
        ("apps/v1", "extensions/v1beta1", "api-not-served"),
    ] {
        let text = WEB.replace(old, new);
        assert_eq!(rules(&text, ""), [rule], "{new}");
        assert_eq!(rules(&text, "scope: workloads"), [""; 0]);
        assert!(call(&directory(&[("a.yaml", &text)]), "render a.yaml").stdout.ends_with(&text));
    }
}

#[test]
fn what_another_tool_completes_is_not_judged() {
    let faulty = WEB.replace("  selector:", "  replicas: many\n  selector:");
    assert_eq!(rules(&faulty, ""), ["wrong-type"]);
    for text in [
        faulty.replace("many", "${REPLICAS}"),
        faulty.replace("{name: web}", "{name: web, annotations: {config.kubernetes.io/local-config: 'true'}}"),
        format!("{faulty}sops: {{version: 3.9.0, mac: 'ENC[AES256_GCM,data:a]'}}\n"),
    ] {
        assert_eq!(rules(&text, ""), [""; 0], "{text}");
    }
}

#[test]
fn a_custom_resource_is_judged_by_its_definition() {
    for (spec, is_sound) in [
        ("size: 1, mode: fifo, owner: a", true),
        ("", false),
        ("size: 0", false),
        ("size: a", false),
        ("size: 1, mode: lifo", false),
        ("size: 1, owner: A", false),
        ("size: 1, onwer: a", false),
    ] {
        let files = directory(&[("queue.yaml", &queue(spec)), ("crds/queue.yaml", DEFINITION)]);
        for arguments in ["check .", "check --crds crds queue.yaml"] {
            assert_eq!(call(&files, arguments).code == 0, is_sound, "{spec}");
        }
        assert_eq!(
            call(&files, "check queue.yaml").stdout,
            "1 object checked, 1 without a schema; 0 errors, 0 warnings\n"
        );
    }
}

#[test]
fn a_pattern_past_the_limit_is_refused() {
    let definition = DEFINITION.replace("^[a-z]+$", r"(\pL{1000}){1000}");
    assert_eq!(rules(&format!("{definition}---\n{}", queue("size: 1, owner: a")), ""), ["too-large"]);
}

#[test]
fn a_platforms_rules_are_off_until_it_sets_them() {
    let deny = "images: [{image: '*', denyTags: [latest]}]";
    let listed = "onlyListedImages: true, images: [{image: 'registry.example.com/*'}]";
    for (old, new, settings, expected) in [
        (":1.0.0", ":latest", deny, &["image-tag-not-allowed"][..]),
        (":1.0.0", "", deny, &["image-tag-not-allowed"]),
        (":1.0.0", ":4f2a9c1", deny, &[]),
        ("example.com", "example.org", listed, &["image-not-listed"]),
        ("/web", "/api", listed, &[]),
        ("containers:", "hostPID: true\n      containers:", "podSecurity: baseline", &["pod-security-level"]),
        ("", "", "podSecurity: baseline", &[]),
        ("", "", "rules: {no-requests: error, no-memory-limit: warning}", &["no-memory-limit", "no-requests"]),
    ] {
        let text = WEB.replacen(old, new, 1);
        let mut found = rules(&text, settings);
        found.sort();
        assert_eq!(found, expected, "{new} under {settings}");
        assert_eq!(rules(&text, ""), [""; 0]);
    }
}

#[test]
fn a_locked_rule_cannot_be_allowed() {
    let allowed = WEB.replace("{name: web}", "{name: web, annotations: {fn.kpt.dev/allow: no-requests}}");
    assert_eq!(rules(&allowed, "rules: {no-requests: warning}"), [""; 0]);
    assert!(
        rules(&allowed, "rules: {no-requests: warning}, locked: [no-requests]").contains(&"no-requests".to_owned())
    );
}

#[test]
fn an_image_that_ko_builds_is_a_placeholder() {
    let with_image = |image| rules(&WEB.replace("registry.example.com/web:1.0.0", image), "");
    assert_eq!(with_image("ko://example.com/web/cmd/web"), [""; 0]);
    assert_eq!(with_image("https://example.com/web"), ["doubtful-value"]);
}

#[test]
fn a_null_source_is_a_fault_unless_it_is_the_one_that_the_server_gives() {
    let with_volume = |volume| rules(&format!("{WEB}      volumes: [{{name: a{volume}}}]\n"), "");
    assert_eq!(with_volume(", emptyDir: null"), [""; 0]);
    for volume in ["", ", secret: null", ", emptyDir: null, secret: null"] {
        assert_eq!(with_volume(volume), ["volume-without-source"], "{volume}");
    }
}

#[test]
fn a_placeholder_hides_no_fault_of_the_map_around_it() {
    assert_eq!(rules(&WEB.replace("image: 'registry.example.com/web:1.0.0'", "args: [$(A)]"), ""), ["missing-field"]);
}
