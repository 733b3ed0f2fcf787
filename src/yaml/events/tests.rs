use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::compare_scanners;
use crate::yaml::parser::Parser;
use crate::yaml::reread::compare_trees;
use crate::yaml::{Node, Span, Value, limits, means_except, reread};

/// Every form that the quick scanner knows.
const EVERYDAY: &str = r#"# head
kind: List
items:
- # comment
  name: a b#c # trailing
  'quoted key': 'it''s'
  "x": "a\"b\\c\n\u00e9\x41\U0001F600"
  empty:
  url: http://é.example:80/?a=[b]
  flow: {a: [1, --x, 'y', {}], b: [ ], c: app:1 }

  text: |
    one	tab
      two

    # three
  stripped: |- # why
    x
  kept: |2+

      y

  folded: >
    a
    b

    c
     d
    e
- plain: a
    - b

    "c"
  single: 'a
    b''

'
  double: "a \
    \ b
    c"
  below:
    text
- nested:
    -
      - a
      - b: c
        d:
        - e
    - - f
    -
    - |
      t
    -
      k: v
- [x]
last: ~
--- # second
  a:
    - b
  c: d
"#;

/// Odd pieces among plain ones, with aliases from one to another.
const ODD: &str = r#"first: &a 1
items:
  - plain
  - &b {c: [d,
      e]}
  - *b : *a
  - f: g
  - ? h
    : !!str i
? j
: k
last: *b
---
next: &a [l]
more:
- *a
"#;

const ITEMS: &str = r#"kind: List
items:
- a: b
  c: |+
    - d

# between
- e: "f
    - g"
-
- h: [i,
    j]
- - k
- l: m
- n: &x o
- p: *x
- q
results:
- r: s
- t: [u,
v]
"#;

const OBJECT: &str = "name: web
meta:
  notes:
    a: b
    c: '1'
  words: [x, 'on', {}]
count: 3
ready: true
notes:
- text: |
    line
";

const PIECES: &[&str] = &[
    " ", "  ", "\n", "\n  ", "\n    ", "\n- ", "- ", "-", ":", ": ", "#", " #", "'", "\"", "\\", "[", "]", "{", "}",
    ",", "|", "|-", "|+", "1", ">", "&a ", "*a", "!", "? ", "?", "\t", "\r", "---", "\n---", "...", "\n...", "%", "a",
    "a: ", "é", "\u{a0}", "\u{85}", "\u{2028}", "\u{feff}", "\u{7}", "",
];

/// Passing over a node leaves a parser where building it does.
fn compare_skipping(source: &str) {
    let ends = |builds: bool| {
        let (mut parser, mut ends) = (Parser::new(source), Vec::new());
        while parser.next_document().ok()?.is_some() {
            let read = |parser: &mut Parser<'_>| {
                if builds { parser.node().map(drop) } else { parser.skip() }?;
                Ok((parser.content_end(), parser.ends_in_block_scalar()))
            };
            let entries = |parser: &mut Parser<'_>| match parser.open_list()? {
                Some(list) => Ok(parser.entries(list, read)?.1),
                None => Ok(vec![read(parser)?]),
            };
            let root = parser.open_map().ok()??;
            ends.push(parser.entries(root, entries).ok()?);
        }
        Some(ends)
    };
    assert_eq!(ends(false), ends(true), "{source:?}");
}

/// The entries of the list under the second key, with or without reading ahead, and how many were read ahead.
fn entries_of_items(source: &str, reads_ahead: bool) -> Option<(Vec<String>, usize)> {
    let read = |parser: &mut Parser<'_>| Ok(format!("{:?}", parser.node()?));
    let mut parser = Parser::new(source);
    parser.next_document().ok()??;
    let root = parser.open_map().ok()??;
    (0..3).try_for_each(|_| parser.skip()).ok()?;
    let (list, mut entries) = (parser.open_list().ok()??, Vec::new());
    let parts = if reads_ahead { parser.parts_of_list(1) } else { Vec::new() };
    for (mut ahead, end) in parts.into_iter().map_while(|part| Parser::read_ahead(source, part, read)) {
        entries.append(&mut ahead);
        parser.catch_up(&end);
    }
    let ahead = entries.len();
    entries.append(&mut parser.entries(list, read).ok()?.1);
    entries.append(&mut parser.entries(root, read).ok()?.1);
    Some((entries, ahead))
}

/// As [`OBJECT`] means it, with typed scalars.
fn object() -> Node {
    let mut object = tree_of(OBJECT).unwrap();
    object.set("count", Node::new(object.place, Value::Int(3)));
    object.set("ready", Node::new(object.place, Value::Bool(true)));
    object.set("name", Node::string(object.place, "web"));
    object
}

fn tree_of(source: &str) -> Option<Node> {
    Some(reread(source, Span::new(0, source.len()), &mut { limits::ALIASES })?.root)
}

#[test]
fn entries_are_read_ahead_up_to_the_first_anchor() {
    let (entries, ahead) = entries_of_items(ITEMS, true).unwrap();
    assert_eq!((entries, ahead), (entries_of_items(ITEMS, false).unwrap().0, 6));
}

#[test]
fn text_is_compared_without_a_tree() {
    let excepted = |source: &str| {
        let strings = means_except(source, Span::new(0, source.len()), &object(), &["meta", "notes"])?;
        Some(strings.iter().map(|(key, value)| format!("{key}={value};")).collect::<String>())
    };
    assert_eq!(excepted(OBJECT).unwrap(), "a=b;c=1;");
    assert_eq!(excepted(&OBJECT.replace("a: b", "d: e # f").replace("web", "'web'")).unwrap(), "d=e;c=1;");
    for (old, new) in [("3", "'3'"), ("true", "'true'"), ("'on'", "on"), ("c: '1'", "a: b"), ("'1'", "1"), ("x, ", "")]
    {
        assert_eq!(excepted(&OBJECT.replace(old, new)), None, "{new}");
    }
}

#[test]
fn everyday_yaml_never_needs_the_full_parser() {
    for text in
        [EVERYDAY, "- a\n- b: [c]\n  d:\n  - e\n", include_str!("../../../testdata/cases/kube-1.18/expected.yaml")]
    {
        assert_eq!(compare_scanners(text), Some(0));
        assert_eq!(compare_scanners(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), Some(0));
    }
}

#[test]
fn everyday_maps_become_trees_without_the_parser() {
    assert!(compare_trees(EVERYDAY) > 3);
    assert_eq!(["a: 1\nb: 2\n", "a: 1\na: 2\n", "a: 1\n<<: {b: 2}\n", "~: 1\n"].map(compare_trees), [1, 0, 0, 0]);
}

#[test]
fn an_odd_item_goes_to_the_full_parser_alone() {
    let plain = "- a: [b, c]\n".repeat(100);
    for (item, tokens) in [("&x y", 1), ("[b,\n  c]", 4), ("? a\n  : !!str b", 4), ("&x y\n- b\n- *x", 2)] {
        assert_eq!(compare_scanners(&format!("items:\n{plain}- {item}\n{plain}")), Some(tokens), "{item}");
    }
}

#[test]
fn a_document_of_another_shape_goes_to_the_full_parser_alone() {
    let plain = "---\na: [b, c]\n".repeat(100);
    for (document, tokens) in [("{}", 4), ("a", 4), ("a:\n- [b,\nc: d]", 12)] {
        let in_full = compare_scanners(&format!("{plain}---\n{document}\n{plain}"));
        assert!(in_full.is_some_and(|in_full| (1..=tokens).contains(&in_full)), "{document}: {in_full:?}");
    }
}

#[test]
fn what_is_invalid_is_refused_wherever_it_stands() {
    for fault in ["a: b: c", "a: [b", "a: 'b", "a: \"\\q\"", "a: *x", "a: \u{7}", "a: b\n c: d", "a: |\n\tb", "a: @b"] {
        assert_eq!(compare_scanners(&format!("items:\n- a\n- {fault}\n- b\n")), None, "{fault}");
    }
    assert_eq!(compare_scanners("a: &x b\n---\na: *x\n"), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damaged_text_reads_as_with_the_full_parser_alone(
        sample in select(&[EVERYDAY, ODD, ITEMS, OBJECT][..]),
        newline in select(&["\n", "\n", "\r\n"][..]),
        edits in prop::collection::vec((any::<Index>(), 0..4_usize, select(PIECES)), 0..4),
        cut in prop::option::weighted(0.3, any::<Index>()),
    ) {
        let mut text = sample.replace('\n', newline);
        for (at, length, piece) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), piece);
        }
        if let Some(cut) = cut {
            text.truncate(text.floor_char_boundary(cut.index(text.len())));
        }
        if compare_scanners(&text).is_some() {
            compare_trees(&text);
            if means_except(&text, Span::new(0, text.len()), &object(), &[]).is_some() {
                assert!(tree_of(&text).unwrap().means(&object()), "{text:?}");
            }
        }
        compare_skipping(&text);
        let [ahead, in_turn] = [true, false].map(|reads_ahead| entries_of_items(&text, reads_ahead).map(|it| it.0));
        assert_eq!(ahead, in_turn, "{text:?}");
    }
}
