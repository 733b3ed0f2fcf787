//! What the three formats show, and what they never do.

use super::{controller, diff, object, outcome};

const FORMATS: [&str; 3] = ["--format text", "--format markdown", "--format json"];

#[test]
fn no_format_shows_a_secret_or_its_hash() {
    let copied = "{name: a, annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter1}}";
    let hashed =
        controller("Deployment", [""; 3]).replace("{labels:", "{annotations: {checksum/secret: hunter1}, labels:");
    let pairs = [
        object("Secret", "stringData: {password: hunter1}"),
        object("Secret", "stringData: {file: \"a\\nhunter1\\nb\"}"),
        object("Secret", "data: {password: hunter1=}"),
        object("Secret", "").replace("{name: a}", copied),
        hashed,
    ];
    for old in pairs {
        let rest = object("ConfigMap", "");
        for new in [old.replace("hunter1", "hunter2"), object("Secret", ""), rest] {
            for (old, new) in [(&old, &new), (&new, &old)] {
                for format in FORMATS {
                    let run = diff(old, new, &format!("{format} --show-env"));
                    let shown = format!("{}{}", run.stdout, run.stderr);
                    assert!(run.code == 0 && !shown.is_empty(), "{shown}");
                    assert!(!shown.contains("hunter") && !shown.contains("aHVudGVy"), "{shown}");
                }
            }
        }
    }
}

#[test]
fn a_variables_value_is_shown_only_on_request() {
    let old = controller("Deployment", ["", "", "env: [{name: TOKEN, value: hunter1}]"]);
    for new in [old.replace("hunter1", "hunter2"), controller("Deployment", [""; 3])] {
        for format in FORMATS {
            let hidden = diff(&old, &new, format).stdout;
            assert!(hidden.contains("TOKEN") && !hidden.contains("hunter"), "{hidden}");
            assert!(diff(&old, &new, &format!("{format} --show-env")).stdout.contains("hunter1"));
        }
    }
}

#[test]
fn users_text_stays_text() {
    let text = r"@team <img src=x> [a](b) | `c` \e[2J";
    let new = object("ConfigMap", &format!(r#"data: {{k: "{text}", file: "```\n{text}\n"}}"#))
        .replace("name: a", "name: '@a|<b>'");
    let old = object("ConfigMap", "data: {k: a, file: b}").replace("name: a", "name: '@a|<b>'");
    assert!(FORMATS.iter().all(|format| !diff(&old, &new, format).stdout.contains('\u{1b}')));

    let markdown = diff(&old, &new, "--format markdown").stdout;
    let (table, details) = markdown.split_once("<details>").unwrap();
    let row = table.lines().find(|line| line.starts_with("| change")).unwrap();
    assert_eq!(row.matches('|').count(), 5, "{row}");
    assert!(row.contains("`ConfigMap @a\u{2223}<b>`"), "{row}");
    let fenced = details.split("````").nth(1).unwrap();
    assert_eq!(fenced.matches("@team").count(), details.matches("@team").count(), "{details}");
}

#[test]
fn markdown_fits_a_comment_and_says_what_it_cut() {
    let side = |version| -> String {
        let one = |index| {
            object("ConfigMap", &format!("data: {{k: v{version}-{index}}}"))
                .replace("name: a", &format!("name: a{index}"))
        };
        (0..3000).map(one).collect()
    };
    let markdown = diff(&side(1), &side(2), "--format markdown").stdout;
    assert!(markdown.len() <= 65_536 && markdown.contains("3000 to change") && markdown.contains("Cut to fit"));
}

#[test]
fn a_shared_change_is_shown_once_and_a_file_by_its_lines() {
    let labelled =
        |name| object("ConfigMap", "data: {}").replace("name: a", &format!("name: {name}, labels: {{chart: v1.0}}"));
    let old = ["b", "c", "d"].map(labelled).concat() + &object("ConfigMap", r#"data: {file: "a\nb\nc\nd\n"}"#);
    let expected = "  ~ ConfigMap a    data[file] changed  (new.yaml:8)
                       b
                     - c
                     + C
                       d
  ~ 3 objects  labels[chart] v1.0 -> v1.1  (new.yaml:2)

0 to create, 4 to change, 0 to delete. 0 unchanged.
";
    assert_eq!(diff(&old, &old.replace("v1.0", "v1.1").replace(r"\nc", r"\nC"), "").stdout, expected);
}

#[test]
fn a_hashed_config_map_is_one_replacement() {
    let named =
        |name: &str| object("ConfigMap", &format!("data: {{k: {name}}}")).replace("name: a", &format!("name: {name}"));
    assert_eq!(outcome(&named("a-5g8h7k2m9t"), &named("a-b6c4d2f8hk")), ["update ConfigMap"]);
    assert_eq!(outcome(&named("a-production"), &named("a-playground")), ["delete ConfigMap", "create ConfigMap"]);
}
