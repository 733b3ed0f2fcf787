//! What the README and `fn-config/` tell users to apply, applied as they would.

use crate::cluster::CURRENT;
use crate::tools::{self, documents};

const APPLY: &str = "apply --dry-run=server --validate=strict --warnings-as-errors -f -";

/// Pipes the manifests into kubectl and checks that it reports on each.
fn apply(manifests: &str) {
    let objects = documents(manifests);
    for object in &objects {
        CURRENT.provide_namespace(object).unwrap();
    }
    let report = CURRENT.kubectl(APPLY, manifests).succeeded();
    assert!(!objects.is_empty());
    assert_eq!(report.lines().count(), objects.len(), "{report}");
}

fn function_config() -> String {
    tools::read(&tools::repository("fn-config/porch/function-config.yaml"))
}

#[test]
fn the_rendered_examples_pipe_into_kubectl_with_real_files() {
    apply(&tools::krm_workload(&["render", "fn-config/examples/"], "").succeeded());
}

#[test]
fn porchs_crd_accepts_our_function_config_with_real_files() {
    apply(&function_config());
}

#[test]
fn porchs_crd_refuses_it_with_a_misspelt_field_with_real_files() {
    let misspelt = function_config().replace("podExecutor:", "podExecuter:");
    let object = &documents(&misspelt)[0];
    let objection = CURRENT.objection(object).unwrap();
    assert!(objection.contains("podExecuter"), "{objection}");
}
