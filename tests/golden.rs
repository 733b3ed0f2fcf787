//! Each directory of `testdata/cases` is a case: `input.yaml`, `expected.yaml` for stdout, and
//! `stderr.txt` if there is any. `UPDATE_GOLDEN=1 cargo test --test golden` rewrites the last two.

mod support;

use std::fs;
use std::path::Path;

fn gives_its_expected_output_twice(input: &Path) -> datatest_stable::Result<()> {
    let case = input.parent().unwrap();
    let run = support::run(support::binary().write_stdin(fs::read(input).unwrap()));
    for (name, actual) in [("expected.yaml", &run.stdout), ("stderr.txt", &run.stderr)] {
        let file = case.join(name);
        if std::env::var_os("UPDATE_GOLDEN").is_some() && (file.exists() || !actual.is_empty()) {
            fs::write(&file, actual).unwrap();
        }
        assert_eq!(*actual, fs::read_to_string(&file).unwrap_or_default(), "{}", file.display());
    }
    let has_error = run.stderr.lines().any(|line| line.starts_with("error"));
    assert_eq!(run.code, i32::from(has_error), "{}", case.display());

    // Results may differ in a second run, since what was pruned is gone. Nothing before them may.
    let again = support::run(support::binary().write_stdin(run.stdout.clone()));
    let before_results = |text: &str| text.split("\nresults:").next().unwrap().trim_end().to_owned();
    assert_eq!(before_results(&again.stdout), before_results(&run.stdout), "second run of {}", case.display());
    assert_eq!(again.code, run.code, "second run of {}", case.display());
    Ok(())
}

datatest_stable::harness! {{ test = gives_its_expected_output_twice, root = "testdata/cases", pattern = r"/input\.yaml$" }}
