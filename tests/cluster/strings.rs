//! Any string in `env`, labels or annotations reads back the same through kubectl, kpt and kustomize.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Map, Value, json};

use crate::tools::{self, assert_none, entries, find, text};

/// Strings that are also legal label values, and label and annotation keys.
const WORDS: &str = "
    y Y n N yes Yes YES no No NO on On ON off Off OFF true True TRUE false False FALSE null Null NULL
    0 00 012 089 0644 0o12 0O12 0x1F 0X1f 0b101 0B1 0_1 1_000 1__0 0x_1 1.0 1.10 1.0.0 1_0.5 1.e3 1e3
    1E3 1e-3 1234e56 1234e567 0e0 00e1 9223372036854775808 123456789012345678901234567890
    NaN nan inf Infinity 2001-12-14 2001-1-2 1-2 a.b-c_d";

/// Strings that are also legal names in `env`.
const SYMBOLS: &str = r#"
    ~ - -- --- ... ? : , [ ] { } # & * ! | > ' " % @ ` \ << +1 -1 -0 +0x1F -0b11 -0o7 .5 5. +.5 -.5e3
    1e+3 _1 1_ .inf -.inf +.INF .nan .NaN 1:20 190:20:30 1:20.5 2001-12-14T21:59:43Z
    2001-12-14t21:59:43.10-05:00 *alias &anchor !tag !!str |- >+ %YAML [a] {a:b} a: :a a#b #a -a ?a
    'a' "a" it's a\nb C:\dir a,b {{.Values.x}} ${HOME} $$ <a>&amp;"#;

const PHRASES: &[&str] = &[
    "",
    "=",
    " ",
    " a",
    "a ",
    "a  b",
    "a: b",
    "a #b",
    "- a",
    "? a",
    "--- a",
    "2001-12-14 21:59:43",
    "\t",
    "\ta",
    "a\t",
    "a\t#b",
    "a:\tb",
    "\n",
    "\n\n",
    " \n",
    "\n ",
    "a\n",
    "a\n\n",
    "\na",
    "\n\n a\n",
    "a\nb",
    "a\nb\n",
    " a\nb",
    "  a\n b\n",
    "a\n b\n",
    "a \nb ",
    "a\n  \nb",
    "a\n  ",
    "\ta\nb",
    "\t\n",
    "\t a\n\tb\n",
    "\n\ta",
    "a\n\tb\n",
    "a\n---\nb\n",
    "a\n...\nb\n",
    "# a\n# b\n",
    "a\r",
    "a\rb",
    "a\r\nb\r\n",
    "\u{85}",
    "a\u{85}b",
    "a\u{85}b\nc",
    "a\u{2028}b",
    "a\u{2029}b",
    "a\u{2028}b\nc\n",
    "\u{a0}",
    "\u{a0}a\u{3000}",
    "\u{feff}a",
    "a\u{feff}\nb",
    "a\u{200b}\u{202e}b",
    "\u{1}\u{7}\u{8}\u{b}\u{c}",
    "\u{1b}[31mred\n",
    "a\u{7f}b",
    "a\u{80}\u{9f}b",
    "\u{fffd}",
    "a\u{fffe}\u{ffff}",
    "a\u{ffff}\nb",
    "e\u{301} é 日本語 ١٢٣",
    "😀",
    "👩‍👩‍👧\n\u{10ffff}",
];

fn long_lines() -> [String; 5] {
    [
        "x".repeat(5000),
        "word ".repeat(1000),
        "two  blanks, a: colon".repeat(200),
        format!("{}\n{}\n", "word ".repeat(300), "word ".repeat(300)),
        "9".repeat(400),
    ]
}

/// Quotes with nothing but numeric escapes, which leaves the function's reader no room for doubt.
fn quoted(string: &str) -> String {
    let escapes = string.chars().map(|c| format!("\\U{:08X}", u32::from(c)));
    format!("\"{}\"", escapes.collect::<String>())
}

/// Each of `keys` as a key, and each of `values` as a value.
fn pairs(keys: &[&str], values: &[&str]) -> Map<String, Value> {
    let keys = keys.iter().map(|key| (key.to_string(), json!("x")));
    let values = values.iter().enumerate();
    keys.chain(values.map(|(index, value)| (format!("v{index}"), json!(value)))).collect()
}

fn flow(pairs: &Map<String, Value>) -> String {
    let entry = |(key, value): (&String, _)| format!("? {} : {}", quoted(key), quoted(text(value)));
    let entries: Vec<_> = pairs.iter().map(entry).collect();
    format!("{{{}}}", entries.join(", "))
}

/// Has the function write the strings, and kubectl read them. `objects_of` takes a Workload as YAML
/// in block style and returns kubectl's reading of what the function made of it.
fn strings_survive(objects_of: impl Fn(&str) -> Vec<Value>) {
    strings_survive_in(false, objects_of);
}

fn strings_survive_in(kustomize: bool, objects_of: impl Fn(&str) -> Vec<Value>) {
    let long = long_lines();
    let words: Vec<_> = WORDS.split_whitespace().collect();
    let long_name = "K".repeat(1000);
    let mut names = words.clone();
    names.extend(SYMBOLS.split_whitespace().chain(["a b", "a: b", &long_name]));
    let mut all = [&names, PHRASES].concat();
    all.extend(long.iter().map(String::as_str));
    // With no function at all, kustomize changes or refuses these characters, and keys such as "null" and "012".
    all.retain(|text| !kustomize || !text.contains(|c| matches!(c, '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}')));

    let (keys, names) = if kustomize { Default::default() } else { (&words[..], &names[..]) };
    let (labels, env) = (pairs(keys, &words), pairs(names, &all));
    // No process can get a NUL in its environment.
    all.push("a\0b");
    let annotations = pairs(keys, &all);
    // After any function, even `cat`, kustomize writes an object's own annotations again, and fails on such text.
    all.retain(|text| !(kustomize && text.starts_with('\t') && text.contains('\n')));
    let service_annotations = pairs(keys, &all);
    let objects = objects_of(&format!(
        "apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: web
  labels: {}
spec:
  image: app:1.0.0
  env: {}
  expose:
    service:
      port: 80
      annotations: {}
  podTemplate:
    metadata:
      annotations: {}
",
        flow(&labels),
        flow(&env),
        flow(&service_annotations),
        flow(&annotations),
    ));

    let service = &find(&objects, "Service")["metadata"];
    let pod = &find(&objects, "Deployment")["spec"]["template"];
    let variables: Value = entries(&pod["spec"]["containers"][0]["env"])
        .iter()
        .map(|entry| {
            let value = entry.get("value").cloned().unwrap_or(json!(""));
            (text(&entry["name"]), value)
        })
        .collect();
    let mut failures = Vec::new();
    for (place, written, read) in [
        ("env", &env, &variables),
        ("Service labels", &labels, &service["labels"]),
        ("pod labels", &labels, &pod["metadata"]["labels"]),
        ("Service notes", &service_annotations, &service["annotations"]),
        ("pod notes", &annotations, &pod["metadata"]["annotations"]),
    ] {
        let changed = written.iter().filter(|(key, value)| read[key] != **value);
        failures.extend(changed.map(|(key, value)| format!("{place}: {key}: {value} became {}", read[key])));
    }
    assert_none(&failures);
    println!("{} strings", all.len());
}

/// An empty patch makes kubectl print the documents as it read them.
fn read_by_kubectl(documents: &str) -> Vec<Value> {
    let printed = tools::patch_locally(documents, "merge", "{}").succeeded();
    let stream = serde_json::Deserializer::from_str(&printed).into_iter();
    stream.map(Result::unwrap).collect()
}

#[test]
fn strings_survive_render() {
    strings_survive(|workload| read_by_kubectl(&tools::krm_workload(&["render", "-"], workload).succeeded()));
}

const LIST: &str = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:";

#[test]
fn strings_survive_a_resource_list() {
    strings_survive(|workload| {
        let input = format!("{LIST}\n- {}", workload.trim().replace('\n', "\n  "));
        read_by_kubectl(&tools::krm_workload(&[], &input).succeeded())
    });
}

#[test]
fn strings_survive_json() {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    strings_survive(|workload| {
        let mut input = tools::yaml(LIST);
        input["items"] = json!([tools::yaml(workload)]);
        let escaped: String = input.to_string().encode_utf16().map(escape).collect();
        read_by_kubectl(&tools::krm_workload(&[], &escaped).succeeded())
    });
}

/// Runs a host in `directory`, and returns what it printed.
fn host(directory: &Path, line: &str) -> String {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap());
    command.args(words).current_dir(directory).env("KUBECONFIG", "/dev/null");
    tools::run(command, "").succeeded()
}

#[test]
fn strings_survive_the_files_that_kpt_stores() {
    strings_survive(|workload| {
        let package = tempfile::tempdir().unwrap();
        let kptfile = json!({"apiVersion": "kpt.dev/v1", "kind": "Kptfile", "metadata": {"name": "p"},
            "pipeline": {"mutators": [{"exec": env!("CARGO_BIN_EXE_krm-workload")}]}});
        fs::write(package.path().join("Kptfile"), serde_yaml::to_string(&kptfile).unwrap()).unwrap();
        fs::write(package.path().join("web.yaml"), workload).unwrap();
        // The second render reads what the first one stored.
        for _ in 0..2 {
            host(package.path(), "kpt fn render --allow-exec");
        }
        let stored = |kind| tools::read(&package.path().join(format!("generated/{kind}_web.yaml")));
        read_by_kubectl(&["deployment", "service"].map(stored).join("---\n"))
    });
}

#[test]
fn strings_survive_kustomize() {
    strings_survive_in(true, |workload| {
        let tree = tempfile::tempdir().unwrap();
        let settings = tools::read(&tools::repository("fn-config/kustomize/component/settings.yaml"));
        let settings = settings.replace("path: krm-workload", concat!("path: ", env!("CARGO_BIN_EXE_krm-workload")));
        let kustomization = "resources: [web.yaml]\ntransformers: [settings.yaml]\n";
        for (name, text) in [("web", workload), ("settings", &settings), ("kustomization", kustomization)] {
            fs::write(tree.path().join(format!("{name}.yaml")), text).unwrap();
        }
        read_by_kubectl(&host(tree.path(), "kustomize build --enable-alpha-plugins --enable-exec"))
    });
}
