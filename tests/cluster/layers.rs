//! Layers in a cluster, from where Porch injects them.

use crate::cluster::CURRENT;
use crate::tools::{self, documents, find, krm_workload, stream};

#[test]
fn the_server_takes_the_crds_and_keeps_every_field_of_a_layer() {
    let definitions = krm_workload(&["schema", "--crds"], "").succeeded();
    CURRENT.kubectl("apply --validate=strict --warnings-as-errors -f -", &definitions).succeeded();
    CURRENT.kubectl("wait --for condition=Established -f -", &definitions).succeeded();
    let files = ["porch/injection.yaml", "environments/base/defaults.yaml", "environments/staging/overlay.yaml"];
    let objects =
        files.into_iter().flat_map(|file| documents(&tools::read(&tools::repository(&format!("fn-config/{file}")))));
    let layers: Vec<_> = objects.filter(|object| object["apiVersion"] == "fn.kpt.dev/v1alpha1").collect();
    assert_eq!(layers.len(), 4);
    for layer in layers {
        let stored = CURRENT.kubectl("create --validate=strict -o json -f -", &layer.to_string()).succeeded();
        assert_eq!(tools::yaml(&stored)["spec"], layer["spec"]);
    }
}

#[test]
fn each_shipped_environment_is_taken_and_passes_the_restricted_level() {
    for environment in ["dev", "staging", "prod"] {
        let objects =
            documents(&krm_workload(&["render", &format!("fn-config/environments/{environment}")], "").succeeded());
        let objections: Vec<_> = objects.iter().filter_map(|object| CURRENT.objection(object)).collect();
        assert_eq!(objections, [""; 0], "{}", stream(&objects));
        assert_eq!(CURRENT.security_objections(find(&objects, "Deployment")), [""; 0]);
    }
}
