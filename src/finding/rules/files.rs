//! Plain files and repositories, as `render` and `check` read them.

crate::finding::rule::rules! {
    NOT_A_RESOURCE = "not-a-resource", Error,
        when "`render` or `check` meets a document with no `apiVersion` or `kind`",
        cure "add them, or list the file in `.krmignore`";
    PIPELINE_NOT_RUN = "pipeline-not-run", Warning,
        when "`render` meets other mutators or a kustomization, and runs neither",
        cure "use kpt or kustomize";
    SETTINGS_NOT_APPLIED = "settings-not-applied", Warning,
        when "`render` or `check` meets a `WorkloadSettings` but was given none",
        cure "pass `--fn-config`";
}
