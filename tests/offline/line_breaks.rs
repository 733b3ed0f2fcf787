//! U+0085, U+2028 and U+2029, which end a line in the hosts' YAML 1.1 and not in YAML 1.2.
//! serde_yaml is libyaml, as the hosts' reader is, so it says what they mean.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_yaml::Value;

/// A Workload that ends in the variable `A`, whose block scalars are indented by eight.
fn with_variable(written: &str) -> String {
    format!(
        "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n- apiVersion: fn.kpt.dev/v1alpha1\n  \
         kind: Workload\n  metadata: {{name: web}}\n  spec:\n    image: app:1\n    env:\n      A: {written}\n"
    )
}

fn process(input: &str) -> Result<String, String> {
    let response = krm_workload::process(input.as_bytes()).map_err(|error| error.to_string())?;
    if response.succeeded() { Ok(response.to_string()) } else { Err(response.to_string()) }
}

fn generated_value(output: &str) -> Value {
    let list: Value = serde_yaml::from_str(output).unwrap();
    list["items"][2]["spec"]["template"]["spec"]["containers"][0]["env"][0]["value"].clone()
}

#[test]
fn what_hosts_write_is_read_as_they_mean_it() {
    for (written, meant) in [
        ("'a\u{2028}        b'", "a\u{2028}b"),
        ("'\u{2029}\u{2028}        it''s\u{2028}      '", "\u{2029}\u{2028}it's\u{2028}"),
        ("|\n        a\n        b\u{2029}         c", "a\nb\u{2029} c\n"),
        ("|2-\n         a\u{2028}\n        b\u{2028}\u{2028}        c", " a\u{2028}\nb\u{2028}\u{2028}c"),
    ] {
        let input = with_variable(written);
        let output = process(&input).unwrap();
        assert!(output.starts_with(&input));
        assert_eq!(generated_value(&output), meant);
    }
}

#[test]
fn in_double_quotes_they_are_text_as_in_json() {
    let output = process(&with_variable("\"a \u{2028} \u{85}b\"")).unwrap();
    assert_eq!(generated_value(&output), "a \u{2028} \u{85}b");
}

#[test]
fn what_could_hide_a_field_or_an_item_is_refused() {
    for (written, start) in [
        ("|\n        a\u{2028}- kind: Hidden", "line 11, column 10: U+2028"),
        ("|\n        a\u{2029}      B: b", "line 11, column 10: U+2029"),
        ("|\n        \u{2028}         a", "line 11, column 9: U+2028"),
        ("a\u{85}      B: b", "line 10, column 11: U+0085"),
        ("a\u{2028}b", "line 10, column 11: U+2028"),
        ("a # note\u{2028}      B: b", "line 10, column 18: U+2028"),
    ] {
        let error = process(&with_variable(written)).unwrap_err();
        assert!(error.starts_with(start) && error.ends_with("in double quotes"), "{error}");
    }
}

#[test]
fn one_in_a_key_outside_the_items_is_refused() {
    let error = process(&(with_variable("a") + "results:\n- me\u{85}age: >\n    text\n")).unwrap_err();
    assert!(error.starts_with("line 12, column 5: U+0085"), "{error}");
}

const PIECES: &[&str] = &[
    "a",
    "b: c",
    "''",
    " ",
    "\t",
    "\n",
    "\r\n",
    "        ",
    "\n        ",
    "\u{85}",
    "\u{2028}",
    "\u{2029}",
    "\u{2028}        ",
    "\u{2029}        ",
];
const FORMS: &[(&str, &str)] = &[
    ("'", "'"),
    ("a", ""),
    ("a # ", ""),
    ("|\n        ", ""),
    ("|-\n        a", "a"),
    ("|+\n        a", ""),
    ("|2\n        ", "a"),
    (">\n        a", "a"),
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_value_is_read_as_libyaml_reads_it_or_not_at_all((open, close) in select(FORMS), pieces in vec(select(PIECES), 1..6)) {
        let input = with_variable(&[open, &pieces.concat(), close].concat());
        if let (Ok(list), Ok(output)) = (serde_yaml::from_str::<Value>(&input), process(&input)) {
            prop_assert_eq!(&generated_value(&output), &list["items"][0]["spec"]["env"]["A"], "{:?}", input);
        }
    }
}
