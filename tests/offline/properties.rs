//! Seeded properties of the whole function. It splices its edits into the input's bytes and never
//! reads them back, so these tests do, with serde_yaml and serde_json.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;
use serde_yaml::Value;

/// Foreign entries of a block list, with their dash in the first column.
const BLOCK_ITEMS: &[&str] = &[
    "- # head\n  apiVersion: v1\n  kind: ConfigMap\n  metadata: # line\n    name: 'é'\n  # foot\n",
    "- base: &a {x: 0644}\n  copy: *a\n  merged:\n    <<: *a\n",
    "- &whole\n  kind: Anchored\n",
    "-   odd:\n         - deep\n    flat:\n    - a\n",
    "-\n  late: start\n",
    "- clip: |\n    text\n    - no item\n    # no comment\n",
    "- strip: >-\n    text\n\n",
    "- keep: |+\n    text\n\n\n",
    "- spaces: |2\n      text\n       \n",
    "- blank: |+\n\n",
    "- none: |\n",
    "- |+\n\n",
    "- empty:\n",
    "- tagged: !!str\n",
    "- nulls:\n  -\n# between\n  -\n",
    "- anchored:\n# between\n    &e\n",
    "- ? explicit\n  : key\n",
    "- quoted: \"one\n    - two\"\n",
    "- plain\n",
    "-\n",
    "- {a: [b,\n    c\n  ]} # flow\n",
];

const FLOW_ITEMS: &[&str] = &[
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: 'é'}, data: {a: '], #'}}",
    "{base: &a [0644], copy: *a}",
    "&whole {kind: Anchored}",
    "{empty: , # inside, ]\n   last: }",
    "pair: value",
    "pair: ",
    "pair: !<tag:example.com,2000:a> ",
    "!!str ",
    "plain text",
    "[]",
];

const JSON_ITEMS: &[&str] = &[
    r#"{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"b":"\"], #\/\\"}}"#,
    "{\n\t\"escapes\": \"\\u00e9\\n\",\n\t\"numbers\": [1.10, -0, 1E3]\n}",
    "{ \"a\" : null }",
    "null",
    "{}",
];

const KPTFILE: &str = r#"{"apiVersion":"kpt.dev/v1","kind":"Kptfile","metadata":{"name":"p","annotations":{"internal.config.kubernetes.io/path":"Kptfile"}}}"#;
const OWN_RESULT: &str = r#"{"message":"stale","tags":{"function":"krm-workload"}}"#;
const FOREIGN_RESULT: &str = r#"{"message":"another function's"}"#;
/// It ends the Deployment, as a block scalar that would take in any blank line after it.
const LAST_VALUE: &str = "text\n\n";

/// It is not local config, so as an item it gives a warning to add to `results`.
fn workload(under_kustomize: bool) -> String {
    let annotations = if under_kustomize { json!({"kustomize.config.k8s.io/id": "x"}) } else { json!({}) };
    let pod = json!({"spec": {"volumes": [{"name": "v", "hostPath": {"path": LAST_VALUE}}]}});
    let spec = json!({"image": "app:1", "serviceAccount": "existing", "podTemplate": pod});
    let metadata = json!({"name": "web", "annotations": annotations});
    json!({"apiVersion": "fn.kpt.dev/v1alpha1", "kind": "Workload", "metadata": metadata, "spec": spec}).to_string()
}

/// An object from an earlier run. The Deployment `web` is replaced, and any other is pruned.
fn generated(name: &str, in_block: bool) -> String {
    let metadata = json!({"name": name, "annotations": {"fn.kpt.dev/workload": "web"}});
    if in_block {
        format!("- apiVersion: apps/v1\n  kind: Deployment\n  metadata: {metadata}\n  stale: |+\n    text\n\n")
    } else {
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata}).to_string()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Syntax {
    Block,
    /// A block map whose lists are in brackets.
    Mixed,
    Flow,
    Json,
}

/// Where the Workload is.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Item,
    KustomizeItem,
    Config,
    Deleted,
}

#[derive(Clone, Debug)]
struct Layout {
    syntax: Syntax,
    root_indent: usize,
    list_indent: usize,
    /// What follows each entry and each key's value.
    gap: &'static str,
    /// How a list without entries is written; `None` leaves its key out.
    empty: Option<&'static str>,
    key_order: Vec<usize>,
    start: &'static str,
    end: Option<&'static str>,
    newline: &'static str,
}

fn indented(text: &str, width: usize) -> String {
    let indent = |line| if line == "\n" { String::new() } else { " ".repeat(width) };
    text.split_inclusive('\n').map(|line| indent(line) + line).collect()
}

impl Layout {
    fn has_block_root(&self) -> bool {
        matches!(self.syntax, Syntax::Block | Syntax::Mixed)
    }

    /// The bytes that a list's entry has in the document.
    fn entry(&self, text: &str) -> String {
        match self.syntax {
            Syntax::Block if text.starts_with('-') => indented(text, self.root_indent + self.list_indent),
            Syntax::Block => self.entry(&format!("- {text}\n")),
            _ => text.to_owned(),
        }
    }

    fn list(&self, entries: &[String]) -> Option<String> {
        let entries: Vec<_> = entries.iter().map(|entry| self.entry(entry)).collect();
        let gap = self.gap;
        Some(match self.syntax {
            _ if entries.is_empty() => format!(" {}", self.empty?),
            Syntax::Block => format!(" # list\n{}", entries.join(gap)),
            Syntax::Json => format!("[{gap}{}{gap}]", entries.join(&format!(",{gap}"))),
            _ => {
                let trailing_comma = if self.list_indent == 0 { "" } else { "," };
                format!(" [ {gap}   {}{trailing_comma} {gap}   ]", entries.join(&format!(", {gap}   ")))
            }
        })
    }

    fn document(&self, items: &[String], results: &[String], config: Option<String>) -> String {
        let fields = [
            ("apiVersion", Some(" \"config.kubernetes.io/v1\"".to_owned())),
            ("kind", Some(" \"ResourceList\"".to_owned())),
            ("items", self.list(items)),
            ("results", self.list(results)),
            ("functionConfig", config.map(|config| format!(" {config}"))),
            ("unknown", self.has_block_root().then(|| " |+\n    text\n".to_owned())),
        ];
        let fields = self.key_order.iter().filter_map(|index| Some((fields[*index].0, fields[*index].1.as_ref()?)));
        let (start, gap, indent) = (self.start, self.gap, " ".repeat(self.root_indent));
        let body: String = if self.has_block_root() {
            let line = |value: &str| format!("{}\n", value.strip_suffix('\n').unwrap_or(value));
            fields.map(|(key, value)| format!("{indent}{key}:{}{gap}", line(value))).collect()
        } else {
            let fields: Vec<_> = fields.map(|(key, value)| format!("\"{key}\":{value} {gap}")).collect();
            format!("{{{}}}\n", fields.join(","))
        };
        let text = match self.end {
            Some(end) => format!("{start}{body}{end}"),
            None => format!("{start}{}", body.trim_end_matches('\n')),
        };
        text.replace('\n', self.newline)
    }
}

fn layout(syntax: Syntax) -> impl Strategy<Value = Layout> {
    let pick = |json: &'static [&str], yaml: &'static [&str]| select(if syntax == Syntax::Json { json } else { yaml });
    (
        (select(&[0, 0, 2][..]), select(&[0, 1, 4][..])),
        pick(
            &["", " ", "\n  ", "\n\t\t"],
            &["", "", "\n", "# note\n", "\n# - note, ]\n\n", "#\n                # far\n"],
        ),
        prop::option::of(pick(
            &["null", "[]", "[\n]"],
            &["", "null", "~ # none", "[]", "[ ] # none", "# none\n    []"],
        )),
        Just((0..6).collect::<Vec<_>>()).prop_shuffle(),
        pick(&["", "\u{feff}", "\n\t"], &["", "", "\u{feff}", "---\n", "# top\n\n", "%YAML 1.1\n---\n"]),
        prop::option::of(pick(&["", "\n"], &["", "", "...\n", "---\n", "# end"])),
        select(&["\n", "\r\n"][..]),
    )
        .prop_map(move |((root_indent, list_indent), gap, empty, key_order, start, end, newline)| {
            // In brackets, a comment would swallow the comma after it.
            let empty = empty.filter(|empty| syntax != Syntax::Flow || !empty.ends_with("none"));
            Layout { syntax, root_indent, list_indent, gap, empty, key_order, start, end, newline }
        })
}

#[derive(Debug)]
struct Case {
    input: String,
    syntax: Syntax,
    source: Source,
    /// The bytes of the entries that must stay, in order.
    foreign: Vec<String>,
}

fn case(syntax: Syntax) -> impl Strategy<Value = Case> {
    let pool = match syntax {
        Syntax::Block => BLOCK_ITEMS,
        Syntax::Mixed | Syntax::Flow => FLOW_ITEMS,
        Syntax::Json => JSON_ITEMS,
    };
    let sources = [Source::Item, Source::KustomizeItem, Source::Config, Source::Config, Source::Deleted];
    let old_names = prop::sample::subsequence(&["web", "old", "older"][..], 0..=3);
    let items = (select(sources.to_vec()), vec(select(pool), 0..4), old_names, any::<bool>()).prop_flat_map(
        move |(source, foreign, old_names, is_bare)| {
            let mut items: Vec<_> = foreign.iter().map(|text| (true, text.to_string())).collect();
            if source != Source::KustomizeItem {
                items.extend(old_names.iter().map(|name| (false, generated(name, syntax == Syntax::Block))));
            }
            match source {
                Source::Item => items.push((true, workload(false))),
                Source::KustomizeItem => items.push((false, workload(true))),
                Source::Deleted => items.push((true, KPTFILE.to_owned())),
                Source::Config if is_bare => items.clear(),
                Source::Config => {}
            }
            (Just(source), Just(items).prop_shuffle())
        },
    );
    let results = vec(select(&[OWN_RESULT, FOREIGN_RESULT][..]).prop_map(str::to_owned), 0..3);
    (layout(syntax), items, results).prop_map(move |(layout, (source, items), results)| {
        let texts: Vec<_> = items.iter().map(|(_, text)| text.clone()).collect();
        let bytes = |text: &str| layout.entry(text).trim_end().replace('\n', layout.newline);
        Case {
            input: layout.document(&texts, &results, (source == Source::Config).then(|| workload(false))),
            foreign: items.iter().filter(|(stays, _)| *stays).map(|(_, text)| bytes(text)).collect(),
            syntax,
            source,
        }
    })
}

#[track_caller]
fn process(input: &str) -> String {
    let response = krm_workload::process(input.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{input}"));
    assert!(response.succeeded(), "{response}");
    response.to_string()
}

#[track_caller]
fn read(text: &str) -> Value {
    let text = text.trim_start_matches(['\u{feff}', '\n', '\r', '\t']);
    let first = serde_yaml::Deserializer::from_str(text).next().unwrap();
    serde::Deserialize::deserialize(first).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The entries of a list that pass the test, and the others.
fn split(list: &Value, test: impl Fn(&Value) -> bool) -> (Vec<Value>, Vec<Value>) {
    list.as_sequence().into_iter().flatten().cloned().partition(test)
}

fn check(Case { input, syntax, source, foreign }: &Case) {
    let output = process(input);
    let (before, after) = (read(input), read(&output));
    let shown = format!("input:\n{input}\noutput:\n{output}");

    let mut rest = output.as_str();
    for bytes in foreign {
        rest = rest.split_once(bytes).unwrap_or_else(|| panic!("{bytes:?} is lost\n{shown}")).1;
    }
    let is_ours =
        |item: &Value| item["kind"] == "Deployment" || (*source == Source::KustomizeItem && item["kind"] == "Workload");
    let (ours, others) = split(&after["items"], is_ours);
    assert_eq!(others, split(&before["items"], is_ours).1, "{shown}");
    let paths: Vec<_> = ours.iter().map(|item| &item["spec"]["template"]["spec"]["volumes"][0]["hostPath"]).collect();
    assert_eq!(paths.len(), usize::from(*source != Source::Deleted), "{shown}");
    assert!(paths.iter().all(|path| path["path"] == LAST_VALUE), "{shown}");

    let is_own = |result: &Value| result["tags"]["function"] == "krm-workload";
    let (own, others) = split(&after["results"], is_own);
    assert_eq!(others, split(&before["results"], is_own).1, "{shown}");
    assert!(own.iter().all(|result| result["severity"].is_string()), "{shown}");
    for key in ["apiVersion", "kind", "functionConfig", "unknown"] {
        assert_eq!(after[key], before[key], "{shown}");
    }

    if *syntax == Syntax::Json {
        assert!(serde_json::from_str::<serde_json::Value>(output.trim_start_matches('\u{feff}')).is_ok(), "{shown}");
    }
    if input.contains('\r') {
        assert!(!output.replace("\r\n", "").contains('\n'), "{shown}");
    }

    // Only the notes about what was pruned may go.
    let second = process(&output);
    assert_eq!(read(&second)["items"], after["items"], "{shown}");
    let settled = if own.iter().any(|result| result["tags"]["rule"] == "pruned") { &second } else { &output };
    assert_eq!(&process(settled), settled, "{shown}");
}

/// Strings made of what YAML gives a meaning to.
fn tricky_text() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "\n",
        "\n",
        "\n",
        " ",
        " ",
        "\t",
        "\r",
        "a",
        "0",
        "1",
        ".",
        "-",
        "_",
        ":",
        "#",
        "'",
        "\"",
        "\\",
        "|",
        ">",
        "&",
        "*",
        "!",
        "%",
        "@",
        "`",
        "?",
        ",",
        "[",
        "}",
        "=",
        "<<",
        "~",
        "---",
        "...",
        "e",
        "0x",
        "no",
        "null",
        ".inf",
        "2001-12-14",
        "\0",
        "\u{1b}",
        "\u{7f}",
        "\u{85}",
        "\u{a0}",
        "\u{2028}",
        "\u{feff}",
        "\u{ffff}",
        "😀",
    ];
    let piece = prop_oneof![9 => select(PIECES).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)];
    // `$(` starts a reference to another variable.
    vec(piece, 0..6).prop_map(|pieces| pieces.concat().replace("$(", "$"))
}

/// What Kubernetes allows as a label's key or value, and YAML may take for something else.
fn label_text() -> impl Strategy<Value = String> {
    let word = || select(&["0", "1", "08", "1e3", "0x1F", "0o7", "y", "NO", "on", "true", "null", "2001-12-14"][..]);
    let tail = prop::option::of((select(&["", ".", "-", "_"][..]), word()));
    (word(), tail).prop_map(|(word, tail)| tail.map_or(word.to_owned(), |(joint, tail)| [word, joint, tail].concat()))
}

/// In double quotes and ASCII, which every reader takes the same way.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.chars().map(|c| format!("\\U{:08x}", u32::from(c))).collect::<String>())
}

fn flow_map<'a>(entries: impl IntoIterator<Item = (&'a String, &'a String)>) -> String {
    let entries: Vec<_> = entries.into_iter().map(|(key, value)| [quoted(key), quoted(value)].join(": ")).collect();
    format!("{{{}}}", entries.join(", "))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn edits_to_block_lists_touch_nothing_else(case in case(Syntax::Block)) {
        check(&case);
    }

    #[test]
    fn edits_to_flow_lists_in_a_block_map_touch_nothing_else(case in case(Syntax::Mixed)) {
        check(&case);
    }

    #[test]
    fn edits_to_flow_yaml_touch_nothing_else(case in case(Syntax::Flow)) {
        check(&case);
    }

    #[test]
    fn edits_to_json_touch_nothing_else(case in case(Syntax::Json)) {
        check(&case);
    }

    #[test]
    fn any_string_reads_back_the_same(
        env in btree_map(label_text(), tricky_text(), 1..8),
        labels in btree_map(label_text(), label_text(), 1..4),
        annotations in btree_map(label_text(), tricky_text(), 1..8),
        (open, close) in select(&[("\n- ", "\n"), ("\r\n   - ", "\r\n"), (" [", "]")][..]),
    ) {
        let metadata = format!("{{labels: {}, annotations: {}}}", flow_map(&labels), flow_map(&annotations));
        let output = process(&format!(
            "apiVersion: config.kubernetes.io/v1{newline}kind: ResourceList{newline}items:{open}\
             {{apiVersion: fn.kpt.dev/v1alpha1, kind: Workload, metadata: {{name: web}}, \
             spec: {{image: 'app:1', env: {}, podTemplate: {{metadata: {metadata}}}}}}}{close}",
            flow_map(&env),
            newline = if close == "\r\n" { close } else { "\n" },
        ));
        let (deployments, _) = split(&read(&output)["items"], |item| item["kind"] == "Deployment");
        let pod = &deployments[0]["spec"]["template"];
        for (index, (name, value)) in env.iter().enumerate() {
            let entry = &pod["spec"]["containers"][0]["env"][index];
            prop_assert_eq!((entry["name"].as_str(), entry["value"].as_str()), (Some(&**name), Some(&**value)));
        }
        for (field, entries) in [("labels", &labels), ("annotations", &annotations)] {
            for (key, value) in entries {
                prop_assert_eq!(pod["metadata"][field][key].as_str(), Some(&**value), "{}", output);
            }
        }
        prop_assert_eq!(&process(&output), &output);
    }
}

#[test]
fn a_list_that_cannot_be_edited_safely_is_refused() {
    let config = format!("functionConfig: {}\n", workload(false));
    let forms = [
        format!("{config}items: !!null\n"),
        format!("{config}items: !!seq []\n"),
        format!("{config}? items\n: - a\n"),
        format!("{config}?\n  unknown\n: a\n"),
        format!("items: [{}]\nresults: &shared []\n", workload(false)),
        format!("results: !!seq\n- {OWN_RESULT}\n"),
        "results:\n- {message: &own a, tags: {function: krm-workload}}\nitems:\n- *own\n".to_owned(),
    ];
    for form in forms {
        let input = format!("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n{form}");
        let error = krm_workload::process(input.as_bytes()).map(|response| response.to_string()).unwrap_err();
        assert!(["can't be edited safely", "this alias points"].iter().any(|cause| error.to_string().contains(cause)));
    }
}

/// libyaml takes a `]` right after a tag for more of the tag.
#[test]
fn a_removal_leaves_no_bracket_against_an_empty_value() {
    let old = generated("old", false);
    for kept in ["pair: !", "pair: !!str", "!!str", "!<tag:example.com,2000:a>", "pair: &a", "&a !!str", "'pair':"] {
        for shape in ["KEPT,OWN", "KEPT, OWN", "KEPT,OWN,", "OWN,KEPT,OWN", "KEPT,OWN,OWN"] {
            let [items, results] = [&old, OWN_RESULT].map(|own| shape.replace("KEPT", kept).replace("OWN", own));
            let input = format!(
                "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems: [{KPTFILE}, {items}]\nresults: [{results}]\n"
            );
            check(&Case { input, syntax: Syntax::Mixed, source: Source::Deleted, foreign: vec![kept.to_owned()] });
        }
    }
}
