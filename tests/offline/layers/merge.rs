//! Each row of the merge table: a Workload with a layer gives what a Workload written whole does.

use super::{call, defaults, objects, overlay, resource, web};

#[track_caller]
fn assert_same(layered: &str, whole: &str) {
    assert_eq!(objects(layered), objects(&web(whole)), "{layered}");
    assert_eq!(objects(&call("render --workloads -", layered).stdout), objects(layered), "{layered}");
}

/// Each line of a table is `WORKLOAD | LAYER | THE SAME IN ONE`.
#[track_caller]
fn assert_table(layer: fn(&str) -> String, table: &str) {
    for line in table.trim().lines() {
        let [own, layered, whole] = line.split('|').collect::<Vec<_>>()[..] else { panic!("{line}") };
        assert_same(&(web(own) + &layer(layered)), whole);
    }
}

#[test]
fn an_overlay_edits_the_workload() {
    assert_table(
        overlay,
        "
labels: {a: b} | labels: {c: d} | labels: {a: b, c: d}
labels: {a: b} | labels: {} | labels: {a: b}
labels: {a: b} | labels: {$patch: replace, c: d} | labels: {c: d}
env: {A: a, B: b} | env: [{name: A, value: z}, {C: c}] | env: {A: z, B: b, C: c}
env: [{URL: $(HOST)}] | env: {HOST: h} | env: [{HOST: h}, {URL: $(HOST)}]
env: {A: a, B: b} | env: {A: {$patch: delete}} | env: {B: b}
env: {A: {secret: s/k}} | env: {A: a} | env: {A: a}
sidecars: [{name: s, image: 's:1', args: [a]}] | sidecars: [{name: s, imageTag: v2}] | sidecars: [{name: s, image: 's:v2', args: [a]}]
sidecars: [{name: s, image: 's:1'}] | sidecars: [{name: s, $patch: delete}] |
volumes: [{name: v, mountPath: /v, emptyDir: {}}] | volumes: [{name: v, secret: {secretName: s}}] | volumes: [{name: v, mountPath: /v, secret: {secretName: s}}]
tolerations: [{key: a}] | tolerations: [{key: a}, {key: b}] | tolerations: [{key: a}, {key: b}]
tolerations: [{key: a}] | tolerations: {$set: [{key: b}]} | tolerations: [{key: b}]
args: [a, b] | args: [c] | args: [c]
args: [a, b, c] | args: {$remove: [a], $replace: {b: B}, $append: [d]} | args: [B, c, d]
args: [a, c] | args: {$replace: {a: [a, b]}} | args: [a, b, c]
args: [a, c], components: {x: {}, z: {}} | args: {$replace: {a: [a, b]}} | args: [a, b, c], components: {x: {}, z: {}}
env: [{C: c}, {A: a}] | env: {$replace: {A: [{B: b}, {A: a}]}} | env: [{C: c}, {B: b}, {A: a}]
autoscaling: {maxReplicas: 4}, resources: {requests: {cpu: 1}} | replicas: 2 | replicas: 2, resources: {requests: {cpu: 1}}
replicas: 3, disruptionBudget: {minAvailable: 1} | disruptionBudget: {maxUnavailable: 1} | replicas: 3, disruptionBudget: {maxUnavailable: 1}
port: 80, expose: {ingress: {host: a.test}} | expose: {ingress: {hosts: [b.test]}} | port: 80, expose: {ingress: {host: b.test}}
port: 80, probes: {readiness: /ready} | probes: {readiness: {tcpSocket: {}}} | port: 80, probes: {readiness: {tcpSocket: {}}}
expose: {service: {port: 80, type: NodePort}} | port: 9000 | expose: {service: {port: 9000, type: NodePort}}
imageTag: v2 | image: 'app:1' |
podTemplate: {spec: {hostname: a, subdomain: b}} | podTemplate: {spec: {hostname: c}} | podTemplate: {spec: {hostname: c, subdomain: b}}
components: {a: {}, b: {}} | components: {b: {enabled: false}, c: {enabled: true}} | components: {a: {}, c: {}}
",
    );
}

#[test]
fn defaults_fill_and_switch_nothing_on() {
    assert_table(
        defaults,
        "
replicas: 2 | replicas: 3, args: [a] | replicas: 2, args: [a]
env: {B: b} | env: {A: a, B: z} | env: {A: a, B: b}
env: {A: {$patch: delete}} | env: {A: a} |
 | expose: {ingress: {className: c}}, metrics: {path: /m}, disruptionBudget: {maxUnavailable: 1} |
port: 80 | metrics: {enabled: true, path: /m} | port: 80, metrics: {path: /m}
kind: DaemonSet | replicas: 3 | kind: DaemonSet
autoscaling: {maxReplicas: 4} | replicas: 3, resources: {requests: {cpu: 1}} | autoscaling: {maxReplicas: 4}, resources: {requests: {cpu: 1}}
components: {a: {args: [x]}, b: {}} | args: [y] | components: {a: {args: [x]}, b: {args: [y]}}
",
    );
}

#[test]
fn the_higher_order_wins_and_an_entry_beats_all() {
    let layer = |name, order, spec: &str| resource("WorkloadOverlay", name, &format!("order: {order}, {spec}"));
    let (high, low) =
        (layer("a", 1, "all: {replicas: 5}"), layer("z", 0, "workloads: {web: {replicas: 4, args: [a]}}"));
    assert_same(&(web("") + &high + &low), "replicas: 5, args: [a]");
    assert_same(&(web("") + &layer("a", 0, "all: {replicas: 5}, workloads: {web: {replicas: 4}}")), "replicas: 4");
}

#[test]
fn a_merged_workload_names_the_layer_beside_each_of_its_values() {
    let input =
        web("port: 80") + &defaults("probes: {liveness: {enabled: true, grpc: {}}}") + &overlay(r#"args: ["a\nb"]"#);
    let printed = call("render --workloads -", &input).stdout;
    for line in ["  port: 80\n", "grpc: {} # from WorkloadDefaults platform\n", "- |- # from WorkloadOverlay prod\n"] {
        assert!(printed.contains(line), "{printed}");
    }
}
