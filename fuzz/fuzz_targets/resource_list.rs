//! The whole function. It never reads its own output, so this does, with serde_yaml and serde_json.

#![no_main]

use krm_workload::process;
use serde_yaml::Value;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // Decoding refuses a NUL, so no scanner meets one.
    #[cfg(fuzzing)]
    if let Ok(text) = str::from_utf8(input)
        && !text.contains('\0')
    {
        krm_workload::compare_scanners(text);
    }
    let response = match process(input) {
        Ok(response) => response,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    let (input, output) = (str::from_utf8(input).expect("only UTF-8 is accepted"), response.to_string());
    if output == input {
        return;
    }
    let second = process(output.as_bytes()).unwrap_or_else(|error| panic!("{error}, in the output:\n{output}"));
    assert!(!is_json(input) || is_json(&output), "JSON became:\n{output}");

    let Some(before) = read(input) else { return };
    let after = read(&output).unwrap_or_else(|| panic!("serde_yaml can't read the output:\n{output}"));
    assert_eq!(envelope(&before), envelope(&after), "{output}");
    assert_eq!(foreign_results(&before), foreign_results(&after), "{output}");
    if !response.succeeded() {
        return assert_eq!(list(&before, "items"), list(&after, "items"), "{output}");
    }
    check_items(list(&before, "items"), list(&after, "items"), &output);

    // kustomize runs a generator once: its plain output would collide with a second copy.
    let is_generator = mentions(&before["functionConfig"], "workload")
        && ["kustomize.config.k8s.io/id", "config.kubernetes.io/function"].iter().any(|mark| mentions(&before, mark));
    if !is_generator {
        let again = second.to_string();
        assert!(second.succeeded(), "the second run fails:\n{again}");
        assert_eq!(list(&read(&again).expect("a readable second output"), "items"), list(&after, "items"), "{again}");
    }
});

/// The foreign items stay, in order, and whatever is new is a whole resource.
fn check_items(before: &[Value], after: &[Value], output: &str) {
    let mut rest = after.iter();
    for item in before.iter().filter(|item| !mentions(item, "workload") && !mentions(item, "functionconfig")) {
        assert!(rest.any(|kept| kept == item), "{item:?} is not in the output:\n{output}");
    }
    for item in after.iter().filter(|item| !before.contains(item) && !mentions(item, "functionconfig")) {
        let header = [&item["apiVersion"], &item["kind"], &item["metadata"]["name"]];
        assert!(header.into_iter().all(Value::is_string), "{item:?} is new in the output:\n{output}");
    }
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde_json::Value>(text).is_ok()
}

fn read(text: &str) -> Option<Value> {
    serde_yaml::from_str(text.strip_prefix('\u{feff}').unwrap_or(text)).ok().filter(Value::is_mapping)
}

fn list<'a>(root: &'a Value, key: &str) -> &'a [Value] {
    root[key].as_sequence().map_or(&[], Vec::as_slice)
}

fn envelope(root: &Value) -> Vec<(&Value, &Value)> {
    root.as_mapping().into_iter().flatten().filter(|(key, _)| *key != "items" && *key != "results").collect()
}

fn foreign_results(root: &Value) -> Vec<&Value> {
    list(root, "results").iter().filter(|result| result["tags"]["function"] != "krm-workload").collect()
}

/// Whether a key or a value holds the lower-case word, in any letter case.
fn mentions(value: &Value, word: &str) -> bool {
    match value {
        Value::String(text) => text.to_ascii_lowercase().contains(word),
        Value::Sequence(entries) => entries.iter().any(|entry| mentions(entry, word)),
        Value::Mapping(entries) => entries.iter().any(|(key, value)| mentions(key, word) || mentions(value, word)),
        Value::Tagged(tagged) => mentions(&tagged.value, word),
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}
