- id: krm-workload-check
  name: krm-workload check
  description: Checks Workloads, their packages and Porch's FunctionConfigs. Changes no file.
  language: rust
  entry: krm-workload check
  # A file's faults depend on the others of its package, so the whole tree is checked, once.
  args: [.]
  pass_filenames: false
  files: (\.(ya?ml|json)|(^|/)(Kptfile|\.krmignore))$
