# The errors that each entry of the list in docs/validation.md stands for. strictness.rs describes a pattern.
A Workload that can't be read:
  - unknown-field *
  - wrong-type *
  - invalid-value spec.*security.profile
  - invalid-value spec.*terminationGracePeriodSeconds
  - invalid-value spec.*probes.* ~ start it with `/`
  - invalid-value spec.*metrics.path ~ start it with `/`
  - invalid-value spec.*expose.* ~ `""`
  - invalid-value spec.*metrics.* ~ `""`
  - invalid-value spec.*nodePort ~ 0 is out of range
  - invalid-value spec.*rollout.maxSurge ~ 9999999999
  - invalid-value spec.components.* ~ label value
  - invalid-value spec.*files*
  - missing-field spec.components ~ is empty
  - missing-field spec.*expose.extraServices[*] ~ `name`
  - missing-field spec.*disruptionBudget
  - missing-field spec.*networkPolicy
  - missing-field spec.* ~ `mountPath` is missing
A null among values:
  - wrong-type * ~ this is null
An empty list that would open everything:
  - missing-field spec.*expose.* ~ this is empty
A Workload that says two things:
  - ambiguous-port *
  - conflicting-fields spec.*replicas ~ `autoscaling`
  - conflicting-fields spec.*port ~ `expose.service.port
  - conflicting-fields spec.*expose.*.hosts ~ `host`
  - conflicting-fields spec.*expose.*.paths ~ `path`
  - conflicting-fields * ~ components can't share this
  - conflicting-fields * ~ needs the Service
  - conflicting-fields *labels* ~ the selector needs the label
  - conflicting-fields *.selector ~ also selects the pods
  - conflicting-fields spec.patches* ~ a patch can't change
  - duplicate-entry spec.*expose.* ~ is listed twice
  - duplicate-entry spec.patches.*.metadata.name
  - conflicting-fields * ~ the Workload itself gives
  - conflicting-fields spec.*rollout.* ~ this applies only to
A reference to nothing:
  - unknown-port *
  - unknown-reference *
  - env-order * ~ lead back here
  - invalid-value spec.*.ports[*].container
A name that no object can have:
  - invalid-value *.configMap.name
  - invalid-value *.secret.name
  - invalid-value *.secret.secretName
  - invalid-value *.claimName
  - invalid-value *.items[*].key
  - invalid-value *.imagePullSecrets[*]
  - invalid-value *.route.gateway
A pod that no node starts:
  - invalid-value *.image ~ is no image reference
  - invalid-value *.imageTag
  - invalid-value *.emptyDir.medium
  - invalid-value *.limits.memory ~ thousandths of a byte
An object that never acts:
  - missing-field spec.*autoscaling* ~ is a percentage of the request
  - invalid-value spec.*autoscaling.metrics[*].*.metric.selector.*
  - invalid-value spec.*metrics.* ~ 999999999999
  - invalid-value *.route.host ~ `192.0.2.1`
  - missing-field spec.*autoscaling.metrics[*].object.target
  - invalid-value spec.*autoscaling.metrics[*].object.target.type
  - conflicting-fields spec.*autoscaling ~ has no `autoscaling`
  - invalid-value spec.*schedule ~ never fires
  - conflicting-fields spec.*metrics.scrapeTimeout
A number that is read in two ways:
  - invalid-value * ~ is not a quantity
  - invalid-value * ~ is not a valid IP address
  - invalid-value * ~ is not a valid address range
  - invalid-value *.route.host ~ `01.
What only a real `create` refuses:
  - name-collision *
  - duplicate-entry *.nodePort
  - invalid-value *.nodePort ~ is out of range
  - invalid-value *.resourceVersion
What leaves no room for the host:
  - invalid-value *annotations ~ 254 KiB
  - invalid-value * ~ more than 255 characters
