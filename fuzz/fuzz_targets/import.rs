//! `mode: import`. The input is the items of a ResourceList.

#![no_main]

use krm_workload::process;
use serde_yaml::Value;

const HEAD: &str = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n\
    functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: import}}\nitems:\n";

libfuzzer_sys::fuzz_target!(|written: &str| {
    let input = format!("{HEAD}{written}");
    let Ok(response) = process(input.as_bytes()) else { return };
    let output = response.to_string();
    if output == input {
        return;
    }
    let second = process(output.as_bytes()).unwrap_or_else(|error| panic!("{error}, in the output:\n{output}"));

    let Some(before) = items(&input) else { return };
    let after = items(&output).unwrap_or_else(|| panic!("serde_yaml can't read the output:\n{output}"));
    if !response.succeeded() {
        return assert_eq!(before, after, "a failing run changed the items:\n{output}");
    }
    for name in before.iter().map(kind_and_name) {
        assert!(after.iter().map(kind_and_name).any(|kept| kept == name), "{name:?} is not in the output:\n{output}");
    }
    let again = second.to_string();
    assert!(second.succeeded(), "the second run fails:\n{again}");
    assert_eq!(items(&again), Some(after), "the second run changed the items:\n{again}");
});

fn items(text: &str) -> Option<Vec<Value>> {
    Some(serde_yaml::from_str::<Value>(text).ok()?["items"].as_sequence().cloned().unwrap_or_default())
}

fn kind_and_name(item: &Value) -> (Option<&str>, Option<&str>) {
    (item["kind"].as_str(), item["metadata"]["name"].as_str())
}
