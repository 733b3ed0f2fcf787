//! Porch's FunctionConfigs, and the pipelines that they serve.

crate::finding::rule::rules! {
    INVALID_TAG = "invalid-tag", Error,
        when "a tag is neither a constraint nor an OCI tag, or is an unquoted number",
        cure "mend or quote it";
    NO_EXECUTOR = "no-executor", Error,
        when "a config has none of the three executors",
        cure "add one";
    EMPTY_TAGS = "empty-tags", Error,
        when "an empty list matches nothing (a warning for `podExecutor`)",
        cure "list some";
    DUPLICATE_IMAGE = "duplicate-image", Error,
        when "two configs claim one image",
        cure "merge them";
    TAG_NOT_COVERED = "tag-not-covered", Error,
        when "no executor serves a pipeline's tag or range (a warning outside a Kptfile, and where Porch passes over a list that has it)",
        cure "ask for a served tag, or add it";
    UNKNOWN_CONFIG_FIELD = "unknown-config-field", Warning,
        when "a field that Porch's CRD did not have",
        cure "mend a typo";
    NAME_MISMATCH = "name-mismatch", Warning,
        when "`metadata.name` is not `spec.image`, or that has a prefix or tag",
        cure "write the base name in both";
    EMPTY_PREFIXES = "empty-prefixes", Warning,
        when "a config has no prefixes",
        cure "list `\"\"` or the image's prefix";
    WILDCARD_TAG = "wildcard-tag", Warning,
        when "`*` under the Go or binary executor, for which Porch refuses the config",
        cure "write a range";
    NO_GO_CODE = "no-go-code", Warning,
        when "a `goExecutor` for which Porch finds no built-in function",
        cure "use another executor, or mend the name or `id`";
    UNREADABLE_LIFETIME = "unreadable-lifetime", Warning,
        when "a `timeToLive` that the CRD takes and Porch can't read, such as `1d`",
        cure "write `24h`";
    UNSATISFIABLE_TAG = "unsatisfiable-tag", Warning,
        when "no version satisfies an entry, or it is a range under `tagMatching: exact`",
        cure "widen it or use `||`; under `exact`, list each tag";
    SURPRISING_TAG = "surprising-tag", Warning,
        when "an entry hits a quirk of the dialect",
        cure "write what was meant";
    INVALID_FUNCTION_IMAGE = "invalid-function-image", Warning,
        when "a pipeline's `image` is no image reference",
        cure "follow the message";
    PREFIX_NOT_LISTED = "prefix-not-listed", Warning,
        when "a pipeline's image has a prefix that its config lacks",
        cure "add the prefix";
    RANGE_PARTLY_COVERED = "range-partly-covered", Warning,
        when "only some versions of a range are served",
        cure "narrow the range, or add tags";
    RANGE_MATCH_MISSED = "range-match-missed", Warning,
        when "a range meets an executor's tags, but Porch would miss it",
        cure "add that version to the list";
    RANGE_NOT_COMPARED = "range-not-compared", Warning,
        when "the function's own cross-check of a range fails, which no known input causes",
        cure "report it as a bug";
    DUPLICATE_TAG = "duplicate-tag", Info,
        when "a repeat in `tags` or `prefixes`, which `expand` mode removes (a warning in `check` mode)",
        cure "`expand` mode removes it";
    WARMUP_RANGE = "warmup-range", Info,
        when "the pod executor's first tag is a range",
        cure "put a concrete tag first";
    TAG_COVERED = "tag-covered", Info,
        when "an executor serves the tag or the whole range",
        cure "none needed";
    NO_FUNCTION_CONFIG = "no-function-config", Off,
        when "a pipeline's image has no config",
        cure "add one, if the default pod won't do";
}
