use super::{each_finds, expand, named, pod, web, yaml};
use crate::support::{function, resource_list};

#[test]
fn a_stateful_set_gets_a_headless_service_unless_it_has_one() {
    for (fields, service_name, services) in [
        ("port: 5432", "web-headless", &["web", "web-headless"][..]),
        ("", "web-headless", &["web-headless"]),
        ("expose: {service: {name: db, headless: true, port: 5432}}", "db", &["db"]),
        ("port: 5432, statefulSet: {serviceName: mine}", "mine", &["web"]),
    ] {
        let run = expand(&format!("kind: StatefulSet, {fields}"));
        assert_eq!(run.item("StatefulSet")["spec"]["serviceName"], service_name);
        let names = run.names();
        assert_eq!(names.iter().filter_map(|name| name.strip_prefix("Service/")).collect::<Vec<_>>(), services);
    }
}

#[test]
fn a_rollout_and_an_autoscaler_fit_their_kind() {
    let run = expand(
        "kind: StatefulSet, rollout: {partition: 2}, resources: {requests: {cpu: 1}}, autoscaling: {maxReplicas: 3}",
    );
    assert_eq!(run.item("StatefulSet")["spec"]["updateStrategy"], yaml("{rollingUpdate: {partition: 2}}"));
    assert_eq!(run.item("HorizontalPodAutoscaler")["spec"]["scaleTargetRef"]["kind"], "StatefulSet");
    let run = expand("kind: DaemonSet, rollout: {type: OnDelete}");
    assert_eq!(run.item("DaemonSet")["spec"]["updateStrategy"], yaml("{type: OnDelete}"));
}

#[test]
fn a_shared_rollout_that_suits_no_component_is_not_dropped_in_silence() {
    each_finds(&[("rollout: {type: OnDelete}, components: {a: {}, b: {}}", "warning ignored-field spec.rollout.type")]);
    expand("rollout: {type: OnDelete}, components: {a: {}, b: {kind: DaemonSet, enabled: false}}");
}

#[test]
fn a_component_inherits_only_what_its_kind_can_use() {
    let run = expand(
        "port: 80, replicas: 2, metrics: {}, probes: {liveness: /up}, disruptionBudget: {maxUnavailable: 1}, \
         rollout: {type: Recreate, progressDeadlineSeconds: 60, minReadySeconds: 5}, job: {backoffLimit: 1}, \
         components: {api: {}, agent: {kind: DaemonSet}, report: {schedule: '@daily'}}",
    );
    let of = |component| run.names().into_iter().filter(|name| name.ends_with(component)).collect::<Vec<_>>();
    assert_eq!(of("report"), ["CronJob/web-report"]);
    assert_eq!(of("agent"), ["DaemonSet/web-agent", "Service/web-agent", "ServiceMonitor/web-agent"]);
    let agent = &run.item("DaemonSet")["spec"];
    assert_eq!(
        (agent.get("replicas"), agent.get("updateStrategy"), &agent["minReadySeconds"]),
        (None, None, &yaml("5"))
    );
    let report = run.item("CronJob");
    assert_eq!(pod(&report)["containers"], yaml("[{name: main, image: 'app:1.0.0'}]"));
    assert_eq!(report["spec"]["jobTemplate"]["spec"]["backoffLimit"], 1);
}

#[test]
fn a_field_where_it_cannot_apply_is_an_error() {
    each_finds(&[
        ("kind: DaemonSet, replicas: 2", "error conflicting-fields spec.replicas"),
        ("kind: DaemonSet, autoscaling: {maxReplicas: 2}", "error conflicting-fields spec.autoscaling"),
        ("kind: Job, schedule: '@daily'", "error conflicting-fields spec.schedule"),
        ("kind: Job, rollout: {maxSurge: 1}", "error conflicting-fields spec.rollout"),
        ("kind: Job, selector: {a: b}", "error conflicting-fields spec.selector"),
        ("kind: Job, job: {template: {}}", "error conflicting-fields spec.job.template"),
        (
            "kind: Job, podTemplate: {spec: {restartPolicy: Always}}",
            "error invalid-value spec.podTemplate.spec.restartPolicy",
        ),
        ("kind: StatefulSet, rollout: {maxSurge: 1}", "error conflicting-fields spec.rollout.maxSurge"),
        ("kind: StatefulSet, rollout: {type: Recreate}", "error conflicting-fields spec.rollout.type"),
        ("kind: CronJob", "error missing-field spec"),
        ("kind: Statefulset, statefulSet: {}", "error invalid-value spec.kind"),
        ("rollout: {partition: 1}", "error conflicting-fields spec.rollout.partition"),
        ("timeZone: UTC", "error conflicting-fields spec.timeZone"),
        ("job: {}, components: {a: {}}", "error conflicting-fields spec.job"),
        ("schedule: '0 0 31 2 *'", "error invalid-value spec.schedule"),
        ("name: a", "error unknown-field spec.name"),
        ("components: {a: {patches: {}}}", "error unknown-field spec.components.a.patches"),
    ]);
}

fn job_name(fields: &str) -> String {
    expand(&format!("kind: Job, {fields}")).item("Job")["metadata"]["name"].as_str().unwrap().to_owned()
}

#[test]
fn a_jobs_name_changes_with_what_is_immutable_and_with_nothing_else() {
    let name = job_name("args: [a], resources: {limits: {cpu: 1, memory: 1Gi}}");
    // Stored Jobs have this name. Another would run them again.
    assert_eq!(name, "web-0c6228e6");
    assert_eq!(
        job_name(
            "resources: {limits: {memory: 1Gi, cpu: '1'}}, args: ['a'], job: {backoffLimit: 1}, annotations: {a: b}"
        ),
        name
    );
    for change in
        ["args: [b]", "args: [a], job: {completions: 2}", "args: [a], files: {/a: b}", "args: [a], labels: {a: b}"]
    {
        assert_ne!(job_name(&format!("{change}, resources: {{limits: {{cpu: 1, memory: 1Gi}}}}")), name, "{change}");
    }
}

#[test]
fn a_new_job_takes_the_old_ones_file() {
    let first = expand("kind: Job");
    let second = function(&first.stdout.replacen("app:1.0.0", "app:2.0.0", 1));
    let (old, new) = (first.item("Job"), second.item("Job"));
    assert_ne!(old["metadata"]["name"], new["metadata"]["name"]);
    assert_eq!(new["metadata"]["annotations"]["config.kubernetes.io/path"], "generated/job_web.yaml");
    assert_eq!(second.findings(), [""; 0]);
}

#[test]
fn a_jobs_name_leaves_room_for_its_hash() {
    let code = |length| {
        function(&resource_list(&[web(&format!("components: {{a: {{kind: Job, name: {}}}}}", "a".repeat(length)))]))
            .code
    };
    assert_eq!([code(54), code(55)], [0, 1]);
}

#[test]
fn no_selector_takes_a_jobs_pods_by_accident() {
    each_finds(&[(
        "components: {api: {port: 80, selector: {app: web}}, migrate: {kind: Job, podTemplate: {metadata: {labels: {app: web}}}}}",
        "error conflicting-fields spec.components.api.selector",
    )]);
}

#[test]
fn components_take_names_labels_annotations_and_a_switch() {
    let run = expand(
        "labels: {team: a, tier: b}, annotations: {a: b}, components: {old: {enabled: false}, \
         api: {name: front, port: 80, labels: {tier: c}, annotations: {a: {$patch: delete}, c: d}}}",
    );
    assert_eq!(run.names(), ["Workload/web", "ServiceAccount/web", "Deployment/front", "Service/front"]);
    let deployment = named(&run, "Deployment/front");
    for labels in
        [&deployment["spec"]["template"]["metadata"]["labels"], &named(&run, "Service/front")["metadata"]["labels"]]
    {
        assert_eq!([&labels["team"], &labels["tier"]], ["a", "c"]);
    }
    assert_eq!(deployment["spec"]["selector"]["matchLabels"].get("team"), None);
    let annotations = &deployment["metadata"]["annotations"];
    assert_eq!((annotations.get("a"), &annotations["c"]), (None, &yaml("d")));
}

#[test]
fn a_daemon_set_inherits_only_counts_that_it_can_have() {
    for (default, inherited) in [
        ("maxSurge: 1", "null"),
        ("maxUnavailable: 0", "null"),
        ("maxSurge: 1, maxUnavailable: 2", "{maxUnavailable: 2}"),
        ("maxSurge: 1, maxUnavailable: 0", "{maxSurge: 1, maxUnavailable: 0}"),
        ("maxSurge: 0, maxUnavailable: 1", "{maxSurge: 0, maxUnavailable: 1}"),
    ] {
        let run = expand(&format!("rollout: {{{default}}}, components: {{a: {{}}, b: {{kind: DaemonSet}}}}"));
        assert_eq!(run.item("DaemonSet")["spec"]["updateStrategy"]["rollingUpdate"], yaml(inherited), "{default}");
    }
}
