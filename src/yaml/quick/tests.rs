use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::yaml::events::compare_scanners;

/// Every form that the scanner knows.
const SAMPLE: &str = r#"# head
kind: List
items:
- # comment
  name: a b#c # trailing
  'quoted key': 'it''s'
  "x": "a\"b\\c\n"
  empty:
  url: http://é.example:80/?a=[b]
  flow: {a: [1, --x, 'y', {}], b: [ ], c: app:1 }

  text: |
    one
      two

    # three
  stripped: |-
    x
  nested:
    -
      - a
      - b: c
        d:
        - e
    -
    - |
      t
    -
      k: v
- [x]
last: ~
"#;

const PIECES: &[&str] = &[
    " ", "  ", "\n", "\n  ", "\n    ", "\n- ", "- ", "-", ":", ": ", "#", " #", "'", "\"", "\\", "[", "]", "{", "}",
    ",", "|", "|-", "|+", ">", "&a ", "*a", "!", "? ", "?", "\t", "\r", "---", "...", "%", "a", "a: ", "é", "\u{a0}",
    "\u{85}", "\u{feff}", "",
];

#[test]
fn reads_everyday_yaml_to_its_end() {
    assert!(compare_scanners(SAMPLE));
    assert!(compare_scanners(include_str!("../../../testdata/cases/kube-1.18/expected.yaml")));
}

#[test]
fn stops_at_what_it_does_not_know() {
    for text in [
        "",
        "a: b\n  c\n",
        "a: &x b\n",
        "a: [b,\n c]\n",
        "a: >\n b\n",
        "a: b\r\n",
        "a: b\n---\n",
        "{}",
        "a: b: c\n",
        "- - a\n",
    ] {
        assert!(!compare_scanners(text), "{text:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn agrees_with_the_full_parser_on_damaged_text(
        edits in prop::collection::vec((any::<Index>(), 0..4_usize, select(PIECES)), 1..4),
        cut in prop::option::weighted(0.3, any::<Index>()),
    ) {
        let mut text = SAMPLE.to_owned();
        for (at, length, piece) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), piece);
        }
        if let Some(cut) = cut {
            text.truncate(text.floor_char_boundary(cut.index(text.len())));
        }
        compare_scanners(&text);
    }
}
