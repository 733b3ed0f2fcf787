//! Which empty maps the first render after an update removes.

use super::clone::{Package, assert_spec, leftovers, objects_of, spec};
use crate::support::{binary, function, run, workload};

#[test]
fn the_workload_becomes_upstreams() {
    // Upstream's Workload, and what an update leaves in the clone.
    let table = [
        ("", "expose: {ingress: {}}, metrics: {}, disruptionBudget: {}, autoscaling: {}"),
        ("", "resources: {requests: {}, limits: {}}, podTemplate: {spec: {nodeSelector: {}}}"),
        ("env: {A: b}", "env: {A: b, TOKEN: {secretKeyRef: {}}}"),
        ("", "probes: {readiness: {httpGet: {}}, liveness: {grpc: {}}}"),
        ("probes: {}", "probes: {readiness: {httpGet: {}}}"),
        ("probes: {liveness: {grpc: {}}}", "probes: {readiness: {}, liveness: {grpc: {}}}"),
        ("probes: {readiness: {periodSeconds: 5}}", "probes: {readiness: {grpc: {}, periodSeconds: 5}}"),
        ("metrics: {}", "metrics: {labels: {}}, disruptionBudget: {}"),
        ("components: {a: {}}", "components: {a: {}, b: {resources: {requests: {}}, disruptionBudget: {}}}"),
        ("", "components: {a: {}, b: {}}"),
        ("metrics: {interval: 9s}, components: {a: {}}", "metrics: {interval: 9s}, components: {a: {metrics: {}}}"),
        // The patch needs the `{}` that is meant, so the Workload is invalid with all of them and with none.
        (
            "metrics: {}, patches: {ServiceMonitor: {spec: {jobLabel: a}}}",
            "autoscaling: {}, metrics: {}, patches: {ServiceMonitor: {spec: {jobLabel: a}}}",
        ),
    ];
    for (upstream, left) in table {
        let package = Package::updated(upstream);
        let run = package.render(left);
        assert_spec(&run, upstream);
        assert!(leftovers(&run).iter().all(|finding| finding.starts_with("info")), "{left}");
        assert_eq!(run.items()[1..=package.objects.len()], package.objects, "{left}");
    }
}

#[test]
fn what_upstream_means_stays_without_a_word() {
    let table = [
        "metrics: {}, expose: {ingress: {}}",
        "probes: {liveness: {}, readiness: {}}",
        "probes: {readiness: {grpc: {}}}",
        "components: {a: {}, b: {probes: {}}}",
        "components: {a: {args: [a]}, b: {enabled: false, metrics: {}}}",
        "volumes: [{name: tmp, mountPath: /tmp, emptyDir: {}}]",
    ];
    for meant in table {
        let run = Package::updated(meant).render(meant);
        assert_spec(&run, meant);
        assert_eq!(leftovers(&run), [""; 0], "{meant}");
    }
}

#[test]
fn objects_that_the_update_spared_confirm_nothing() {
    let kept = "args: [a], components: {a: {replicas: 1}";
    for deleted in ["{args: [b]}", "{replicas: 2}", "{image: 'other:1'}"] {
        let run = Package::updated(&format!("{kept}, b: {deleted}}}")).render(&format!("{kept}, b: {{}}}}"));
        // Where a setter in the clone could explain the difference, the run refuses.
        if run.code == 1 {
            assert_eq!(leftovers(&run), ["error spec.components.b"], "{deleted}");
            continue;
        }
        assert_spec(&run, &format!("{kept}}}"));
        assert!(!run.names().contains(&"Deployment/web-b".to_owned()));
    }
    let mut package = Package::updated("");
    package.objects.extend(objects_of("metrics: {}").into_iter().filter(|object| object["kind"] == "ServiceMonitor"));
    assert_spec(&package.render("metrics: {}"), "");
    assert_spec(&Package::updated("metrics: {interval: 9s}").render("metrics: {}"), "");
}

#[test]
fn a_component_stays_in_doubt_if_it_alone_has_a_default_that_a_setter_may_have_changed() {
    let spec = |replicas: u8| format!("replicas: {replicas}, components: {{a: {{replicas: 9}}, b: {{}}}}");
    let run = Package::updated(&spec(2)).render(&spec(3));
    assert_eq!(leftovers(&run), ["error spec.components.b"]);
    let meant = spec(3).replace("b: {}", "b: {enabled: true}");
    assert_spec(&Package::updated(&spec(2)).render(&meant), &meant);
}

#[test]
fn what_a_setter_or_a_later_function_did_to_every_object_does_not_count() {
    let meant = "metrics: {}, components: {a: {args: [a]}, b: {}}";
    let mut package = Package::updated(meant);
    for name in ["web-a", "web-b"] {
        package.object("Deployment", name)["spec"]["template"]["spec"]["containers"][0]["image"] = "app:2".into();
    }
    package.objects.iter_mut().for_each(|object| object["metadata"]["labels"]["site"] = "edge".into());
    package.kptfile["pipeline"] = super::clone::yaml("{mutators: [{exec: krm-workload}, {image: 'starlark:v0.5'}]}");
    assert_spec(&package.render(meant), meant);
}

#[test]
fn only_the_leftovers_lines_go_and_each_is_named() {
    let text = |leftovers: &str| {
        format!(
            "apiVersion: fn.kpt.dev/v1alpha1\n  kind: Workload\n  metadata: {{name: web, annotations: \
             {{config.kubernetes.io/local-config: 'true', internal.config.kubernetes.io/path: web.yaml}}}}\n  spec:\n    \
             image:   'app:1' # kpt-set: ${{image}}\n{leftovers}    # The only port.\n    port: 0x50"
        )
    };
    let run = function(&Package::updated("").input(&text("    expose:\n      ingress: {}\n    metrics: {}\n")));
    assert!(run.stdout.contains(&text("")), "{}", run.stdout);
    assert_eq!(leftovers(&run), ["info spec.expose.ingress", "info spec.metrics"]);
}

#[test]
fn another_error_stops_the_render_and_leaves_the_note_for_the_next() {
    let run = Package::updated("").render("metrics: {}, replicas: many");
    assert_eq!(run.findings(), ["error wrong-type spec.replicas"]);
}

#[test]
fn a_leftover_behind_an_anchor_is_an_error() {
    let run = Package::updated("").render("metrics: &none {}, rollout: *none");
    assert!(run.findings().contains(&"error cannot-edit spec".to_owned()), "{:?}", run.findings());
}

#[test]
fn many_leftovers_are_removed_and_too_many_are_an_error() {
    let secrets = |count: usize| {
        let entries: Vec<_> = (0..count).map(|index| format!("V{index}: {{secretKeyRef: {{}}}}")).collect();
        format!("env: {{{}}}", entries.join(", "))
    };
    let package = Package::updated("");
    assert_spec(&package.render(&secrets(75)), "");
    assert!(leftovers(&package.render(&secrets(600))).contains(&"error spec".to_owned()));
}

#[test]
fn a_check_changes_nothing_and_render_gives_the_same_objects() {
    let (package, left) = (Package::updated(""), workload(&spec("metrics: {}, disruptionBudget: {}")));
    let config = "functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {mode: check}}\n";
    let input = package.input(&left);
    let checked = function(&format!("{input}{config}"));
    assert!(checked.code == 0 && checked.stdout.starts_with(&input), "{}", checked.stderr);
    assert_eq!(leftovers(&checked), ["info spec.metrics", "info spec.disruptionBudget"]);

    let directory = tempfile::tempdir().unwrap();
    let objects: Vec<_> = objects_of("").iter().map(|object| serde_yaml::to_string(object).unwrap()).collect();
    let files = [
        ("Kptfile", serde_yaml::to_string(&package.kptfile).unwrap()),
        ("web.yaml", left),
        ("objects.yaml", objects.join("---\n")),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(directory.path().join(name), text).unwrap());
    let rendered = run(binary().arg("render").arg(directory.path()));
    assert_eq!(rendered.code, 0, "{}", rendered.stderr);
    assert!(rendered.stdout.contains("kind: Deployment") && !rendered.stdout.contains("ServiceMonitor"));
}
