//! A ResourceList that is long enough to be read in parts gives what a short one does.

use crate::support::{HEADER, Run, binary, run};

const ITEMS: usize = 60;

fn workload(index: usize, spec: &str) -> String {
    format!(
        "- apiVersion: fn.kpt.dev/v1alpha1\n  kind: Workload\n  metadata:\n    name: w{index}\n    annotations: \
         {{config.kubernetes.io/local-config: 'true', config.kubernetes.io/path: w{index}.yaml}}\n  spec:\n    {spec}\n"
    )
}

/// Runs with and without comments that make the list long, and returns the short run if the two agree.
#[track_caller]
fn at_both_lengths(special: &[(usize, &str)], end: &str) -> Run {
    let [short, long] = [String::new(), "padding ".repeat(1000)].map(|padding| {
        let spec = |index| special.iter().find(|(at, _)| *at == index).map_or("image: app:1.0.0", |(_, spec)| spec);
        let items: String = (0..ITEMS).map(|index| format!("{}# {padding}\n", workload(index, spec(index)))).collect();
        let run = run(binary().write_stdin(format!("{HEADER}items:\n{items}{end}")));
        Run { stdout: run.stdout.replace("padding ", ""), ..run }
    });
    assert_eq!((long.code, &long.stdout, &long.stderr), (short.code, &short.stdout, &short.stderr));
    short
}

#[test]
fn each_item_is_read_once_and_in_order() {
    let run = at_both_lengths(&[], "results:\n- message: earlier\n");
    assert_eq!((run.code, run.items().len(), run.results().len()), (0, 3 * ITEMS, 1));
}

#[test]
fn an_alias_finds_its_anchor_in_another_part() {
    let run = at_both_lengths(&[(20, "image: &image other:2.0.0"), (50, "image: *image")], "");
    assert_eq!((run.code, run.stdout.matches("image: other:2.0.0").count()), (0, 2));
}

#[test]
fn a_fault_is_found_in_any_part() {
    let twice =
        at_both_lengths(&[(3, "{image: 'a:1.0.0', image: 'b:1.0.0'}"), (40, "{image: 'a:1.0.0', replica: 1}")], "");
    assert_eq!(twice.findings(), ["error duplicate-key spec.image", "error unknown-field spec.replica"]);
    for (special, end) in [(&[(30, "image: [")][..], ""), (&[(30, "image: *none")], ""), (&[], "results: [\n")] {
        assert!(at_both_lengths(special, end).stderr.starts_with("error: line "));
    }
}
