//! What this function and its resources are called.

/// The name by which pipelines, labels and results know this function.
pub(crate) const FUNCTION_NAME: &str = "krm-workload";

/// The `apiVersion` of `Workload` and `WorkloadSettings`.
pub(crate) const API_VERSION: &str = "fn.kpt.dev/v1alpha1";

/// The folder that new objects go to, beside their Workload.
pub(crate) const GENERATED_FOLDER: &str = "generated";
