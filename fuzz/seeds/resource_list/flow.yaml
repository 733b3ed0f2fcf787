apiVersion: config.kubernetes.io/v1
kind: ResourceList
results: [{tags: {function: krm-workload}}, a: , {tags: {function: krm-workload}}]
items: [a, # note
  {apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {annotations: {config.kubernetes.io/path: Kptfile}}},
  {metadata: {annotations: {fn.kpt.dev/workload: w}}}, 'b']
