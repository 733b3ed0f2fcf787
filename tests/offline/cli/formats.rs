//! `check` as a gate: its formats, `--strict`, and files that can't be parsed.

use serde_json::{Value, json};

use super::fixtures::{CONFIG_MAP, WEB, call, directory, findings};

const TEMPLATE: &str = "{{- if .Values.enabled }}\napiVersion: v1\nkind: Service\n{{- end }}\n";

#[test]
fn strict_fails_on_a_warning() {
    let settings = "apiVersion: fn.kpt.dev/v1alpha1\nkind: WorkloadSettings\nmetadata: {name: s}\n";
    let files = directory(&[("web.yaml", WEB), ("settings.yaml", settings)]);
    assert_eq!([call(&files, "check .").code, call(&files, "check --strict .").code], [0, 1]);
    assert_eq!(call(&files, "check --strict web.yaml").code, 0);
}

#[test]
fn a_file_that_cannot_be_parsed_is_a_finding_in_every_format_and_the_rest_is_checked() {
    let files = directory(&[("a.yaml", "kind: b\n c: d\n"), ("web.yaml", &format!("{WEB}  replica: 2\n"))]);
    assert_eq!(findings(&files, "."), ["unreadable-file a.yaml:2", "unknown-field web.yaml:10"]);
    for format in ["text", "github", "sarif"] {
        let run = call(&files, &format!("check --format {format} ."));
        assert_eq!((run.code, run.stderr.as_str()), (1, ""));
        for part in ["unreadable-file", "a.yaml", "unknown-field"] {
            assert!(run.stdout.contains(part), "{}", run.stdout);
        }
    }
}

#[test]
fn a_helm_template_is_named_as_one_and_other_braces_are_not() {
    let alert = format!("{CONFIG_MAP}rules: |\n  {{{{ $labels.job }}}} is down\nbroken: [\n");

    for (name, text, is_template) in [
        ("a.yaml", TEMPLATE, true),
        ("a.yaml", "metadata:\n  name: {{ .Release.Name }}-web\n", true),
        ("a.yaml", &alert, false),
        ("a.yaml", "image: \"{{ .Values.image | default \"app\" }}\"\n", true),
        ("a.yaml", "note: '{{ .Values.a }}'\nbroken: [\n", false),
    ] {
        let files = directory(&[(name, text)]);
        let printed = call(&files, &format!("check {name}")).stdout;
        assert!(printed.contains("error[unreadable-file]"), "{printed}");
        assert_eq!(printed.contains("this is a Helm template"), is_template, "{printed}");
    }
}

#[test]
fn github_gets_one_command_for_each_finding() {
    let files = directory(&[("app/web.yaml", &format!("{WEB}  replica: 2\n"))]);
    let expected = "::error file=app/web.yaml,line=10,col=3,endLine=10,endColumn=10,title=unknown-field::\
                    spec.replica of Workload web: unknown field `replica`; did you mean `replicas`?\n";
    assert_eq!(call(&files, "check --format github .").stdout, expected);
}

#[cfg(unix)]
#[test]
fn users_text_stays_text() {
    let text = format!("{WEB}  \"50%0A\\n::error::[a](b){{0}}\": 2\n");
    let files = directory(&[("a,line=1::b %\n.yaml", &text)]);

    let github = call(&files, "check --format github .").stdout;
    assert_eq!(github.lines().count(), 1, "{github}");
    assert!(github.starts_with("::error file=a%2Cline=1%3A%3Ab %25%0A.yaml,line=10,"), "{github}");
    assert!(github.contains("`50%250A\\n::error::[a](b){0}`"), "{github}");

    let log: Value = serde_json::from_str(&call(&files, "check --format sarif .").stdout).unwrap();
    let result = &log["runs"][0]["results"][0];
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%2Cline%3D1%3A%3Ab%20%25%0A.yaml"
    );
    assert!(result["message"]["text"].as_str().unwrap().contains(r"\[a\](b){{0}}`"), "{result}");
}

#[test]
fn sarif_counts_columns_in_characters_and_describes_its_rules() {
    let files = directory(&[("web.yaml", &format!("{WEB}  env: {{A: 😀, B: [x]}}\n")), ("ok.yaml", CONFIG_MAP)]);
    let log: Value = serde_json::from_str(&call(&files, "check --format sarif .").stdout).unwrap();
    let run = &log["runs"][0];
    assert_eq!((&log["version"], &run["columnKind"]), (&json!("2.1.0"), &json!("unicodeCodePoints")));
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], "wrong-type");
    assert_eq!((&run["results"][0]["ruleId"], &run["results"][0]["level"]), (&json!("wrong-type"), &json!("error")));
    let region = json!({"startLine": 10, "startColumn": 15, "endLine": 10, "endColumn": 16});
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"]["region"], region);

    // Code scanning closes old alerts only if it gets an empty list.
    let clean: Value = serde_json::from_str(&call(&files, "check --format sarif ok.yaml").stdout).unwrap();
    assert_eq!(clean["runs"][0]["results"], json!([]));
}

#[test]
fn colour_follows_the_usual_variables() {
    let files = directory(&[("web.yaml", &format!("{WEB}  replica: 2\n"))]);
    for (variables, in_colour) in
        [(&[][..], false), (&["CLICOLOR_FORCE"], true), (&["CLICOLOR_FORCE", "NO_COLOR"], false)]
    {
        let mut command = crate::support::binary();
        command.env_clear().envs(variables.iter().map(|name| (name, "1"))).current_dir(&files).args(["check", "."]);
        assert_eq!(crate::support::run(&mut command).stdout.contains('\u{1b}'), in_colour, "{variables:?}");
    }
}
