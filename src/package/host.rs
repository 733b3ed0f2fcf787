//! Who started the run.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Host {
    /// kpt, Porch, kustomize or anything else that sends a ResourceList.
    Function {
        /// kpt shows results itself; the others show only stderr.
        shows_results: bool,
        /// kustomize runs the functionConfig, a Workload, as a generator.
        runs_generator: bool,
    },
    /// kustomize, calling a legacy exec plugin.
    LegacyPlugin,
    /// The command `render`.
    Render,
    /// The command `check`, which also asks what kpt would make of the packages.
    Check,
}

impl Host {
    pub(crate) fn is_function(self) -> bool {
        matches!(self, Self::Function { .. })
    }
}
