//! Edits whose every byte is known. In each, the intended meaning is that of the expected text.

use super::harness::{edited, read};

#[track_caller]
fn check(table: &[(&str, &str)]) {
    for (before, after) in table {
        for newline in ["\n", "\r\n"] {
            let [before, after] = [before, after].map(|text| text.replace('\n', newline));
            assert_eq!(edited(&before, &read(&after).root), Ok(after), "from {before:?}");
        }
    }
}

#[test]
fn a_scalar_keeps_its_quotes_and_its_comment() {
    check(&[
        ("a:   1 # kpt-set: ${a}\nb: 0644\n", "a:   2 # kpt-set: ${a}\nb: 0644\n"),
        ("a: 'x'\nb: \"x\"\nc: x\n", "a: 'it''s'\nb: \"y\"\nc: app:1.2\n"),
        ("a: x\nb: x\nc: 1\n", "a: \"on\"\nb: \"80\"\nc: 0644\n"),
        ("a: # why\nb: 1\n", "a: x # why\nb: 1\n"),
        ("a: !!str 1\n", "a: 2\n"),
        ("a: | # why\n  x\n  y\n\nb: 1\n", "a: z # why\n\nb: 1\n"),
        ("a: z # why\nb: 1\n", "a: | # why\n  x\n  y\nb: 1\n"),
    ]);
}

#[test]
fn keys_come_and_go_in_block_style() {
    check(&[
        ("a: 1\n# about b\nb: {} # gone\n\nc: 3\n", "a: 1\n# about b\n\nc: 3\n"),
        ("a: 1\n\nc: 3\n", "a: 1\nb:\n  c:\n  - d\n\nc: 3\n"),
        ("a:\n    b: 1\n", "a:\n    b: 1\n    c: 2\nd: 3\n"),
        ("a: # why\n  b:\n  - c\nd: 1\n", "a: {} # why\nd: 1\n"),
        ("a: {} # why\nd: 1\n", "a: # why\n  b: 1\nd: 1\n"),
    ]);
    assert_eq!(edited("a: 1", &read("{a: 1, b: 2}").root).as_deref(), Ok("a: 1\nb: 2\n"));
}

#[test]
fn the_first_key_of_an_entry_shares_the_line_of_its_dash() {
    check(&[
        ("items:\n- a: 1\n  b: 2\n- c: 3\n", "items:\n- b: 2\n- c: 3\n"),
        ("items:\n- b: 2\n- c: 3\n", "items:\n- a: 1\n  b: 2\n  d: 4\n- c: 3\n"),
        ("l:\n- a: 1\n  # about b\n  b: 2\n", "l:\n- # about b\n  b: 2\n"),
    ]);
}

#[test]
fn list_entries_are_paired_by_their_names() {
    check(&[
        ("l:\n- name: a # A\n- name: b # B\n  v: 1\n", "l:\n- name: b # B\n  v: 2\n- name: c\n"),
        ("l:\n  - a # A\n  - b # B\n  - c # C\n", "l:\n  - z\n  - a # A\n  - c # C\n"),
        ("l:\n- a\nm: 1\n", "l: []\nm: 1\n"),
    ]);
}

#[test]
fn flow_style_and_json_stay_what_they_are() {
    check(&[
        ("a: {b: {}, c: 1, d: {}} # why\n", "a: {c: 1} # why\n"),
        ("a: [x]\nb: {c: }\n", "a: [w, x, {k: \"a, b\"}]\nb: {c: 1 }\n"),
        ("{\"a\": 1, \"b\": {}}", "{\"a\": \"x\", \"b\": {\"c\": [true]}, \"d\": null}"),
        ("{\n  \"a\": 1,\n  \"b\": 2,\n  \"c\": 3\n}\n", "{\n  \"z\": 0,\n  \"b\": 2\n}\n"),
        ("a: [\n  x, # X\n  b # B\n  ]\n", "a: [\n  x, # X\n  b, # B\n  c\n  ]\n"),
        ("a: [\n  x,\n  b,\n  ]\n", "a: [\n  x,\n  ]\n"),
    ]);
}

#[test]
fn a_block_scalar_takes_in_no_neighbour() {
    check(&[
        ("a: |+\n  x\n\nb: 1\n\nc: 2\n", "a: |+\n  x\n\nc: 2\n"),
        ("a: |+\n  x\n\nc: 2\n", "a: |+\n  x\n\nb: 1\nc: 2\n"),
        ("a: 1\n    # why\n", "a: \"x\\ny\\n\"\n    # why\n"),
    ]);
}

#[test]
fn anchors_and_aliases_beside_an_edit_stay() {
    check(&[("a: &x {k: 1}\nb: *x\nc:\n  <<: *x\n  d: 1\n", "a: &x {k: 1}\nc:\n  <<: *x\n  d: 2\n")]);
}

#[test]
fn an_anchor_or_an_alias_in_the_way_is_refused() {
    let table = [
        ("a: &x {k: 1}\nb: *x\n", "{a: {k: 2}, b: {k: 1}}"),
        ("a: &x {k: 1}\nb: *x\n", "{a: {k: 1}, b: {k: 2}}"),
        ("a: [&x 1]\nb: 1\n", "{b: 1}"),
        ("a: &x {k: 1}\nb: {<<: *x, c: 1}\n", "{a: {k: 1}, b: {c: 1}}"),
        ("items:\n- &x {a: 1}\n- *x\n", "{a: 2}"),
        ("x: &x 1\nitems:\n- {a: 1, b: *x}\n", "{a: 2, b: 1}"),
    ];
    for (text, intended) in table {
        let refusal = edited(text, &read(intended).root).unwrap_err();
        assert!(refusal.contains("an anchor or an alias"), "{text}: {refusal}");
    }
}

#[test]
fn an_edit_that_would_mean_something_else_is_refused() {
    let uncovers_a_merged_key = "a: &x {k: 1}\nb: {<<: *x, k: 2, c: 1}\n";
    assert!(edited(uncovers_a_merged_key, &read("{a: {k: 1}, b: {c: 1}}").root).is_err());
}
