apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- # a head comment
  apiVersion: v1
  kind: ConfigMap
  metadata: # kpt-merge: /settings
    name: settings
    labels: &common {team: 'shop'}
  data:
    umask: 0022 # kpt-set: ${umask}
    debug: off
    debug: on
    merged:
      !!merge <<: *common
    motd: |+
      grüß

  # a foot comment
- {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "\U0001F600", labels: &common {a: b}}}
- apiVersion: fn.kpt.dev/v1alpha1
  kind: SetNamespace
