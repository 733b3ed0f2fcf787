//! Plain files and repositories, as `render` and `check` read them.

crate::finding::rule::rules! {
    UNREADABLE_FILE = "unreadable-file", Guard,
        when "`render` or `check` meets a file that is no YAML or JSON, such as a Helm template",
        cure "mend it, or list it in `.krmignore`";
    NOT_A_RESOURCE = "not-a-resource", Error,
        when "`render` or `check` meets a document with no `apiVersion` or `kind`",
        cure "add them, or list the file in `.krmignore`";
    PIPELINE_NOT_RUN = "pipeline-not-run", Warning,
        when "`render` meets other mutators or a kustomization, and runs neither",
        cure "use kpt or kustomize";
    SETTINGS_NOT_APPLIED = "settings-not-applied", Warning,
        when "`render` or `check` meets a `WorkloadSettings` that nothing names, or a `configPath` that leads to no file",
        cure "pass `--fn-config`, or mend the Kptfile's entry";
    STALE_OUTPUT = "stale-output", Warning,
        when "`check` or `mode: check` finds a generated object missing, left over, or unlike what a render would give",
        cure "run `kpt fn render`, and commit the result";
    IGNORED_FILE_OVERWRITTEN = "ignored-file-overwritten", Warning,
        when "`check` finds that a render would write to a file that `.krmignore` hides from the function",
        cure "move the file, or take it out of `.krmignore`";
}
