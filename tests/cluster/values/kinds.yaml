# StatefulSets, DaemonSets, Jobs and CronJobs. generator.rs describes the format.
- in: [{kind: X}]
  alone: true
  good: [Deployment, StatefulSet, DaemonSet, Job]
  bad: [job, ReplicaSet, ""]
- in: [{kind: StatefulSet, metadata: {name: X}}, {schedule: "@daily", metadata: {name: X}}]
  alone: true
  good: [a^52]
  borderline: [a.b, 1a]
  bad: [a^53, a^62]
- in: [{kind: Job, metadata: {name: X}}]
  alone: true
  good: [a^54, a.b]
  bad: [a^55]
- in: [{kind: Job, job: {completionMode: Indexed, completions: 11}, metadata: {name: X}}, {schedule: "@daily", job: {completionMode: Indexed, completions: 11}, metadata: {name: X}}]
  alone: true
  recent: [a^51]
  bad: [a^52, a.b]

- in: [{kind: StatefulSet, port: 80, statefulSet: X}]
  alone: true
  good: [{}, {podManagementPolicy: Parallel}, {podManagementPolicy: ""}, {serviceName: peers}]
  recent:
    - {ordinals: {start: 1}}
    - {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}}
  borderline: [{serviceName: ""}, {serviceName: a.b}, {revisionHistoryLimit: -1}, {minReadySeconds: 5}, {replicas: 2}]
  bad:
    - {podManagementPolicy: parallel}
    - {serviceName: Peers}
    - {ordinals: {start: -1}}
    - {persistentVolumeClaimRetentionPolicy: {whenDeleted: Keep}}
    - {podManagement: Parallel}
- in: [{kind: StatefulSet, rollout: X}]
  alone: true
  good: [{type: OnDelete}, {partition: 2}, {type: RollingUpdate, partition: 0, revisionHistoryLimit: 0}]
  recent: [{minReadySeconds: 700}]
  bad: [{type: Recreate}, {type: OnDelete, partition: 1}, {partition: -1}, {maxSurge: 1}, {maxUnavailable: 1}, {progressDeadlineSeconds: 60}]
- in: [{kind: DaemonSet, rollout: X}]
  alone: true
  good: [{type: OnDelete}, {maxUnavailable: 10%}, {minReadySeconds: 700, revisionHistoryLimit: 1}]
  recent: [{maxSurge: 1, maxUnavailable: 0}, {maxSurge: 100%, maxUnavailable: 0%}]
  borderline: [{maxSurge: 1}, {maxSurge: 1, maxUnavailable: 1}, {type: OnDelete, maxUnavailable: 1}]
  bad: [{type: Recreate}, {maxUnavailable: 0}, {maxUnavailable: 101%}, {maxSurge: 101%, maxUnavailable: 0}, {partition: 1}, {progressDeadlineSeconds: 60}]
- in: [{kind: X, replicas: 2}, {kind: X, autoscaling: {maxReplicas: 2, cpu: 50}, resources: {requests: {cpu: 1}}}]
  at: ""
  alone: true
  good: [StatefulSet]
  bad: [DaemonSet, Job]
- in: [{kind: StatefulSet, podTemplate: {spec: X}}, {kind: DaemonSet, podTemplate: {spec: X}}]
  alone: true
  good: [{restartPolicy: Always}]
  bad: [{restartPolicy: OnFailure}, {activeDeadlineSeconds: 1}]
- in: [{kind: Job, podTemplate: {spec: X}}, {schedule: "@daily", podTemplate: {spec: X}}]
  alone: true
  good: [{restartPolicy: OnFailure}, {activeDeadlineSeconds: 1}]
  recent: [{restartPolicy: OnFailure, containers: [{name: main, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}]
  bad:
    - {restartPolicy: Always}
    - {restartPolicy: null}
    - {activeDeadlineSeconds: 0}
    - {containers: [{name: main, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}
- in: [{kind: Job, podTemplate: {metadata: {labels: X}}}]
  alone: true
  borderline: [{job-name: a}, {controller-uid: a}, {batch.kubernetes.io/job-name: a}, {batch.kubernetes.io/controller-uid: a}]

- in: [{kind: Job, job: X}, {schedule: "@daily", job: X}]
  alone: true
  good:
    - {}
    - {parallelism: 0, completions: 0, backoffLimit: 0, activeDeadlineSeconds: 0}
    - {parallelism: 200000}
  recent:
    - {ttlSecondsAfterFinished: 1}
    - {suspend: true}
    - {completionMode: NonIndexed, podReplacementPolicy: TerminatingOrFailed}
    - {managedBy: example.com/queue}
    - {completionMode: Indexed, completions: 5, backoffLimitPerIndex: 0, maxFailedIndexes: 5}
    - {completionMode: Indexed, completions: 100001, parallelism: 10000, backoffLimitPerIndex: 1, maxFailedIndexes: 10000}
  borderline: [{completionMode: Indexed}, {manualSelector: false}, {selector: {}}, {manualSelector: true, selector: {matchLabels: {app.kubernetes.io/name: web}}}]
  bad:
    - {parallelism: -1}
    - {completions: -1}
    - {backoffLimit: -1}
    - {activeDeadlineSeconds: -1}
    - {ttlSecondsAfterFinished: -1}
    - {completionMode: indexed}
    - {completionMode: Indexed, parallelism: 2}
    - {completionMode: Indexed, completions: 2, parallelism: 100001}
    - {backoffLimitPerIndex: 1}
    - {completionMode: Indexed, completions: 5, maxFailedIndexes: 1}
    - {completionMode: Indexed, completions: 5, backoffLimitPerIndex: 0, maxFailedIndexes: 6}
    - {completionMode: Indexed, completions: 100001, backoffLimitPerIndex: 1}
    - {completionMode: Indexed, completions: 100001, parallelism: 10001, backoffLimitPerIndex: 1, maxFailedIndexes: 1}
    - {podReplacementPolicy: Always}
    - {podReplacementPolicy: TerminatingOrFailed, podFailurePolicy: {rules: []}}
    - {successPolicy: {rules: [{succeededCount: 1}]}}
    - {managedBy: queue}
    - {managedBy: example.com/a^52}
    - {manualSelector: true}
    - {selector: {matchLabels: {a: b}}}
    - {retries: 1}
- in: [{kind: Job, job: {podFailurePolicy: {rules: [X]}}}]
  alone: true
  recent:
    - {action: FailJob, onExitCodes: {containerName: main, operator: In, values: [1, 42]}}
    - {action: Count, onExitCodes: {operator: NotIn, values: [0]}, onPodConditions: []}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget}, {type: example.com/a, status: Unknown}]}
  bad:
    - {action: FailJob}
    - {onPodConditions: [{type: a}]}
    - {action: Fail, onPodConditions: [{type: a}]}
    - {action: FailIndex, onPodConditions: [{type: a}]}
    - {action: Ignore, onPodConditions: [{type: a b}]}
    - {action: Ignore, onPodConditions: [{type: a, status: "true"}]}
    - {action: Ignore, onPodConditions: [{type: a}], onExitCodes: {operator: In, values: [1]}}
    - {action: Count, onExitCodes: {operator: In, values: []}}
    - {action: Count, onExitCodes: {operator: In, values: [0]}}
    - {action: Count, onExitCodes: {operator: In, values: [2, 1]}}
    - {action: Count, onExitCodes: {operator: In, values: [1, 1]}}
    - {action: Count, onExitCodes: {operator: Is, values: [1]}}
    - {action: Count, onExitCodes: {containerName: absent, operator: In, values: [1]}}
- in: [{kind: Job, podTemplate: {spec: {restartPolicy: OnFailure}}, job: X}]
  alone: true
  borderline: [{completionMode: Indexed, backoffLimitPerIndex: 1}]
  bad: [{podFailurePolicy: {rules: []}}]
- in: [{kind: Job, job: {completionMode: Indexed, completions: 10, successPolicy: {rules: X}}}]
  alone: true
  recent: [[{succeededCount: 10}], [{succeededIndexes: "0,2-4,9", succeededCount: 5}]]
  borderline: [[{succeededIndexes: ""}], [{succeededIndexes: 1-1}], [{succeededIndexes: "+1"}], [{succeededCount: 0}]]
  bad:
    - []
    - [{}]
    - [{succeededCount: 11}]
    - [{succeededIndexes: "10"}]
    - [{succeededIndexes: "2,1"}]
    - [{succeededIndexes: 1-2-3}]
    - [{succeededIndexes: 0-1, succeededCount: 3}]
- in: [{schedule: "@daily", cronJob: X}]
  alone: true
  good:
    - {concurrencyPolicy: Replace, suspend: true, startingDeadlineSeconds: 0}
    - {successfulJobsHistoryLimit: 0, failedJobsHistoryLimit: 10}
  bad: [{concurrencyPolicy: forbid}, {startingDeadlineSeconds: -1}, {successfulJobsHistoryLimit: -1}, {failedJobsHistoryLimit: -1}]
- in: [{schedule: X}]
  alone: true
  good: ["0 3 * * *", "@every 90s", "? ? ? ? ?", "0 0 29 2 *", "0 0 31 2 1"]
  bad: ["", "61 * * * *", "0 0 * * 7", "0 0 0 * * *", "@reboot", "CRON_TZ=UTC 0 0 * * *", "TZ=UTC @daily", "0 0 31 2 *", "0 0 L * *"]
- in: [{schedule: "@daily", timeZone: X}]
  alone: true
  recent: [Europe/Berlin, UTC, Etc/GMT+5, America/Argentina/Buenos_Aires, US/Pacific, CET, EST5EDT, Asia/Calcutta]
  bad: ["", Local, CEST, Europe/berlin, utc, Mars/Olympus, "+01:00", Europe, Europe/../UTC]
