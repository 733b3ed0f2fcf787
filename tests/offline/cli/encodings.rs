//! Files as other tools write them, and what is printed for them.

use serde_yaml::Value;

use super::fixtures::{CONFIG_MAP, KPTFILE, WEB, call, directory, findings, names, run_in, write};
use crate::support::{binary, run};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(unit).collect()
}

#[test]
fn utf16_gives_the_same_objects_and_true_positions() {
    let text = format!("{WEB}  env: {{A: é😀, B: x}}\n");
    let expected = run_in(&[("web.yaml", &text)], &["render", "."]).stdout;
    assert!(expected.contains("kind: Deployment"));
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let files = directory(&[]);
        write(files.path(), "web.yaml", utf16(&text, unit));
        assert_eq!(call(&files, "render .").stdout, expected);
        assert_eq!(run(binary().args(["render", "-"]).write_stdin(utf16(&text, unit))).stdout, expected);

        write(files.path(), "web.yaml", utf16(&text.replace("B: x", "B: [x]"), unit));
        assert!(call(&files, "check web.yaml").stdout.contains("--> web.yaml:10:16\n"));
    }
}

#[test]
fn text_that_does_not_decode_is_refused_and_never_patched_up() {
    let mut cut_short = utf16(CONFIG_MAP, u16::to_le_bytes);
    cut_short.pop();
    for (bytes, finding) in [(cut_short, "a.yaml:1"), ([CONFIG_MAP.as_bytes(), b"# caf\xe9\n"].concat(), "a.yaml:6")] {
        let files = directory(&[]);
        write(files.path(), "a.yaml", bytes);
        assert_eq!(findings(&files, "."), [format!("unreadable-file {finding}")]);
    }
}

#[test]
fn a_byte_order_mark_stays_out_of_the_stream() {
    let run = run_in(&[("a.yaml", CONFIG_MAP), ("b.yaml", &format!("\u{feff}{CONFIG_MAP}"))], &["render", "."]);
    assert_eq!(run.stdout, format!("---\n{CONFIG_MAP}---\n{CONFIG_MAP}"));
}

/// serde_yaml has the parser that kubectl's is a port of.
#[test]
fn json_means_the_same_to_a_yaml_parser() {
    let json = "\t{\"apiVersion\": \"v1\", \"kind\"\n: \"ConfigMap\", \"metadata\": {\"name\": \"a\"}, \"data\": {\n\
        \t\"url\": \"http:\\/\\/a\", \"face\": \"\\ud83d\\ude00\\u00e9\", \"plain\": \"\\\\/\\\\ud83d : \\u0022\\u005c\\n\\u000a\"}}\n";
    let run = run_in(&[("a.json", json)], &["render", "."]);
    assert_eq!(serde_yaml::from_str::<Value>(&run.stdout).unwrap(), serde_json::from_str::<Value>(json).unwrap());
}

#[test]
fn json_lines_become_documents_beside_yaml() {
    let line = |name| format!(r#"{{"apiVersion":"v1","kind":"Secret","metadata":{{"name":"{name}"}},"type":"a\/b"}}"#);
    let run = run_in(
        &[("a.json", &format!("{}\r\n{}{}", line("a"), line("b"), line("c"))), ("b.yaml", WEB)],
        &["render", "."],
    );
    assert_eq!(names(&run), ["Secret/a", "Secret/b", "Secret/c", "Deployment/web"]);
    assert_eq!(run.stdout.matches(r#""a/b""#).count(), 3);
}

#[test]
fn a_list_hides_no_local_config() {
    let local = "metadata: {name: local, annotations: {config.kubernetes.io/local-config: 'true'}}";
    let list = format!(
        "apiVersion: v1\nkind: List\nitems:\n- {{apiVersion: v1, kind: Secret, {local}}}\n\
         - {{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {{name: a}}}}\n\
         - {{apiVersion: v1, kind: ConfigMapList, items: [{{{local}}}, {{metadata: {{name: a}}, data: {{a: '012'}}}}]}}\n"
    );
    let run = run_in(&[("list.yaml", &list)], &["render", "."]);
    let expected = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: '012'}}";
    assert_eq!(serde_yaml::from_str::<Value>(&run.stdout).unwrap(), serde_yaml::from_str::<Value>(expected).unwrap());

    let plain = "apiVersion: v1\nkind: List # stays\nitems: [{apiVersion: v1, kind: Secret, metadata: {name: a}}]\n";
    assert_eq!(run_in(&[("list.yaml", plain)], &["render", "."]).stdout, format!("---\n{plain}"));
}

#[test]
fn import_keeps_local_documents_and_the_comments_between_them() {
    let text = format!("# licence\n---\n{CONFIG_MAP}---\n# switched off\n---\n{KPTFILE}...\n# end\n");
    let run = run_in(&[("a.yaml", &text)], &["import", "."]);
    assert_eq!(run.stdout, format!("# licence\n---\n{CONFIG_MAP}# switched off\n---\n{KPTFILE}# end\n"));
    assert_eq!(names(&run_in(&[("a.yaml", &text)], &["render", "."])), ["ConfigMap/mine"]);
}
