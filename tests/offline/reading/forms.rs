//! YAML that kubectl reads, and that YAML 1.2 refuses or reads otherwise.

/// What follows `args:` in [`workload`], and the arguments that it means.
pub(crate) const FORMS: &[(&str, &[&str])] = &[
    (" [kubectl, apply, -f, -]", &["kubectl", "apply", "-f", "-"]),
    (" [-, a -, -,\n    -]", &["-", "a -", "-", "-"]),
    (" [echo, Usage:]", &["echo", "Usage:"]),
    (" [a:, b :,\n    c]", &["a:", "b :", "c"]),
    ("\n  - \"x\"#c\n  - 'y'#c\n  - a\"#b", &["x", "y", "a\"#b"]),
    (" [#c\n    a,#c\n    \"b\"#c\n    ]#c", &["a", "b"]),
    ("\n  - |#c\n    a\n  - >-#c\n    b", &["a\n", "b"]),
    (r#" ["it\'s", "\\'", "\\\'\"", 'a\', b\'c]"#, &["it's", "\\'", "\\'\"", "a\\", "b\\'c"]),
    ("\n  - \"a\\'\n    b\\\n    \\'\"", &["a' b'"]),
    (" [\n\t\"a\",\n\t\t\"b\"\n\t]", &["a", "b"]),
    (" [a,\nb,\n]", &["a", "b"]),
    ("\n  - 'a\nb'", &["a b"]),
    ("\n  - &k A\n  env:\n    *k: x", &["A"]),
    (" [&k A]\n  env: {*k: x}", &["A"]),
    (" [&k A]\n  env:\n    *k:\n      x", &["A"]),
    ("\n  - \"*k: x\"\n  - |\n    *k: [-]#c\n  - a-,b:]", &["*k: x", "*k: [-]#c\n", "a-,b:]"]),
];

pub(crate) fn workload(args: &str) -> String {
    format!(
        "apiVersion: fn.kpt.dev/v1alpha1\nkind: Workload\nmetadata:\n  name: web\nspec:\n  image: app:1.0.0\n  args:{args}\n"
    )
}

/// Ways to put the ConfigMaps `a` and `b` into one file.
pub(crate) fn pairs() -> Vec<String> {
    let [a, b] =
        ["a", "b"].map(|name| format!(r#"{{"apiVersion":"v1","kind":"ConfigMap","metadata":{{"name":"{name}"}}}}"#));
    let [yaml_a, yaml_b] =
        ["a", "b"].map(|name| format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n"));
    vec![
        format!("{a}\n{b}\n"),
        format!("{a}{b}"),
        format!("\n {a}\r\n\r\n\t{}", b.replace(',', ",\n\t")),
        format!("\u{feff}{yaml_a}---\n\u{feff}{yaml_b}"),
        format!("{yaml_a}--- # next\r\n\u{feff}# b\n{yaml_b}"),
        format!("{yaml_a}...\n---\n{b}\n"),
    ]
}
