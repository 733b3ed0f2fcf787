//! Files as editors, Windows and people save them. Each gives the clean result, or a message that names the cause.

use crate::support::{Run, binary, run};
use serde::Deserialize;
use serde_yaml::Value;

const YAML: Sample = Sample { text: include_str!("../../testdata/variants/resource-list.yaml"), args: &[] };
const JSON: Sample = Sample { text: include_str!("../../testdata/variants/resource-list.json"), args: &[] };
const DOCUMENTS: Sample =
    Sample { text: include_str!("../../testdata/variants/documents.yaml"), args: &["render", "-"] };

#[derive(Clone, Copy)]
struct Sample {
    text: &'static str,
    args: &'static [&'static str],
}

impl Sample {
    fn run(self, input: impl Into<Vec<u8>>) -> Run {
        run(binary().args(self.args).write_stdin(input))
    }

    #[track_caller]
    fn with(self, old: &str, new: &str) -> String {
        assert!(self.text.contains(old), "{old}");
        self.text.replace(old, new)
    }

    #[track_caller]
    fn output(self, input: &str) -> Vec<Value> {
        let run = self.run(input);
        assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{input}");
        let documents = serde_yaml::Deserializer::from_str(run.stdout.trim_start_matches('\u{feff}'));
        documents.map(|document| Value::deserialize(document).unwrap()).filter(|value| !value.is_null()).collect()
    }

    #[track_caller]
    fn assert_clean(self, variant: &str) {
        let output = self.output(variant);
        assert!(format!("{output:?}").contains("Deployment"));
        assert_eq!(output, self.output(self.text), "{variant}");
    }

    #[track_caller]
    fn assert_refused(self, variant: impl Into<Vec<u8>>, cause: &str) {
        let run = self.run(variant);
        assert!(run.code == 1 && run.stderr.contains(cause), "exit {} without {cause:?} in: {}", run.code, run.stderr);
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    for sample in [YAML, JSON, DOCUMENTS] {
        for ending in ["\r\n", "\r", "  \n", "\n\n"] {
            sample.assert_clean(&sample.with("\n", ending));
        }
        sample.assert_clean(&format!("\u{feff}{}", sample.text));
        sample.assert_clean(sample.text.trim_end());
    }
}

#[test]
fn empty_documents_change_nothing() {
    for sample in [YAML, DOCUMENTS] {
        sample.assert_clean(&format!("---\n# none\n---\n{}---\n---\n", sample.text));
    }
}

#[test]
fn a_byte_order_mark_between_joined_files_is_named() {
    DOCUMENTS.assert_refused(DOCUMENTS.with("---\n", "\u{feff}---\n"), "remove the byte order mark");
}

#[test]
fn json_may_have_tabs_and_surrogate_pairs() {
    JSON.assert_clean(&JSON.with("  ", "\t"));
    let output = JSON.run(JSON.with("grüß", r"\ud83d\ude00")).stdout;
    assert!(output.contains(r#""\ud83d\ude00 dich""#) && output.contains(r#""value":"😀 dich""#), "{output}");
}

#[test]
fn other_encodings_are_named() {
    for sample in [YAML, JSON, DOCUMENTS] {
        for text in [sample.text.to_owned(), format!("\u{feff}{}", sample.text)] {
            // `render` reads UTF-16 that has a byte order mark.
            if !sample.args.is_empty() && text.starts_with('\u{feff}') {
                continue;
            }
            for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
                sample.assert_refused(text.encode_utf16().flat_map(bytes).collect::<Vec<_>>(), "UTF-16");
            }
        }
        let latin_1: Vec<_> = sample.text.chars().map(|c| u8::try_from(c).unwrap()).collect();
        sample.assert_refused(latin_1, "save the text as UTF-8");
    }
}

#[test]
fn typos_from_editors_and_web_pages_are_named() {
    for sample in [YAML, DOCUMENTS] {
        sample.assert_refused(sample.with("\n  ", "\n\t"), "indent with spaces, not tabs");
        sample.assert_refused(sample.text.replacen(": ", ":\u{a0}", 1), "write a plain space after the colon");
        sample.assert_refused(sample.with("\nkind", "\n<<<<<<< HEAD\nkind"), "resolve the merge conflict");
    }
    for sample in [YAML, JSON, DOCUMENTS] {
        sample.assert_refused(format!("```\n{}```\n", sample.text), "remove the Markdown code fence");
        sample.assert_refused(" \n", "the input is empty");
    }
    DOCUMENTS.assert_refused("// exported\n{\n  \"kind\": \"Secret\"\n}\n", "remove the `//` comment");
    DOCUMENTS.assert_refused("/* exported */\n{\n  \"kind\": \"Secret\"\n}\n", "remove the `/* */` comment");
    JSON.assert_refused(format!("// exported\n{}", JSON.text), "remove the `//` comment");
    JSON.assert_refused(JSON.with("  ", "\t").replace("8080,", "8080"), "check the indentation, quotes and brackets");
}

#[test]
fn a_wrong_letter_case_is_named() {
    for sample in [YAML, JSON, DOCUMENTS] {
        sample.assert_refused(sample.with("Workload", "workload"), "write exactly `kind: Workload`");
        sample.assert_refused(sample.with("Workload", "workloadsettings"), "write exactly `kind: WorkloadSettings`");
        sample.assert_refused(sample.with("fn.kpt.dev", "FN.kpt.dev"), "`apiVersion: fn.kpt.dev/v1alpha1`");
        for (field, typo) in [("replicas", "Replicas"), ("spec", "Spec"), ("metadata", "Metadata")] {
            sample.assert_refused(sample.with(field, typo), &format!("did you mean `{field}`?"));
        }
    }
    DOCUMENTS.assert_refused(DOCUMENTS.with("kind: W", "Kind: W"), "write exactly `kind: Workload`");
    for sample in [YAML, JSON] {
        sample.assert_refused(sample.with("items", "Items"), "did you mean `items`?");
        for typo in ["resourcelist", "ResourceList."] {
            sample.assert_refused(sample.with("ResourceList", typo), "write exactly `ResourceList`");
        }
    }
}

#[test]
fn the_kinds_of_other_functions_pass_untouched() {
    for sample in [YAML, JSON] {
        for kind in ["SetLabels", "StarlarkRun", "WorkloadIdentityBinding"] {
            let input = sample.with("Workload", kind);
            let run = sample.run(input.as_str());
            assert_eq!((run.code, run.stdout, run.stderr), (0, input, String::new()));
        }
    }
}

#[test]
fn a_typo_in_the_kind_is_named() {
    for sample in [YAML, JSON, DOCUMENTS] {
        for typo in ["Worklaod", "Workloads", "Workload."] {
            sample.assert_refused(sample.with("Workload", typo), "write exactly `kind: Workload`");
        }
    }
}

#[test]
fn blanks_at_the_ends_of_lines_change_nothing() {
    for sample in [YAML, JSON, DOCUMENTS] {
        sample.assert_clean(&sample.with("\n", " \t\n"));
    }
}

#[test]
fn a_stream_that_is_read_in_parts_gives_what_a_short_one_does() {
    let object = |number| {
        format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c{number}\ndata:\n  a: |+\n    text\n\n")
    };
    let (before, after) = ((0..3000).map(object).collect::<String>(), (3000..6000).map(object).collect::<String>());
    let call =
        |command, middle: &str| run(binary().args([command, "-"]).write_stdin(format!("{before}{middle}{after}")));
    assert!(call("render", "").stdout == format!("{before}{after}"));

    let workload = "---\n{apiVersion: fn.kpt.dev/v1alpha1, kind: Workload, metadata: {name: a}, spec: {image: a}}\n";
    assert!(call("render", workload).stdout.contains("kind: Deployment\n"));
    for fault in ["---\na: b: c\n", "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: A}}\n"] {
        let found = call("check", fault);
        assert!(found.code == 1 && found.stdout.contains("<stdin>:27002:"), "{}", found.stdout);
    }
}
