//! No comment is lost, and a setter sets what it set before.

use super::run::{DEPLOYMENT, SERVICE, assert_contains, command, import};

#[test]
fn a_comment_on_any_line_is_kept_once() {
    for name in ["plain", "chart", "kinds"] {
        let text =
            std::fs::read_to_string(format!("{}/tests/offline/import/apps/{name}.yaml", env!("CARGO_MANIFEST_DIR")))
                .unwrap();
        let is_in_block =
            |line: &str| line.starts_with(&" ".repeat(18)) || line.starts_with('#') || line.contains(" # ");
        let remarked = text.lines().enumerate().map(|(number, line)| match line.len() - line.trim_start().len() {
            _ if is_in_block(line) => format!("{line}\n"),
            indent => format!("{}# above {number}.\n{line} # beside {number}.\n", " ".repeat(indent)),
        });
        let remarked: String = remarked.collect();
        let run = import(&remarked);
        assert_contains(&run.stderr, " 0 left;");
        for comment in remarked.lines().filter_map(|line| Some(&line[line.rfind("# ")?..])) {
            let is_kept = !comment.starts_with("# Source: ");
            assert_eq!(run.stdout.matches(comment).count(), usize::from(is_kept), "{comment} in\n{}", run.stdout);
        }
    }
}

#[test]
fn a_hash_in_a_value_is_no_comment() {
    let input = format!("{DEPLOYMENT}        args: ['a #1', \"b #2\", c#3] # all\n");
    let output = import(&input).stdout;
    assert_contains(&output, "  args: [\"a #1\", \"b #2\", \"c#3\"] # all\n");
    assert_eq!(output.matches('#').count(), 4, "{output}");
}

#[test]
fn a_licence_that_every_file_has_stands_once() {
    let input = format!("# Licence\n{DEPLOYMENT}{}", SERVICE.replace("---\n", "---\n# Licence\n"));
    assert_eq!(import(&input).stdout.matches("# Licence\n").count(), 1);
}

#[test]
fn what_stands_above_an_object_stays_out_of_its_patch() {
    let service = SERVICE.replace("---\n", "# Licence\n").replace("spec:\n", "spec:\n  sessionAffinity: ClientIP\n");
    for head in ["", "# Licence\n"] {
        let output = import(&format!("{service}---\n{head}{DEPLOYMENT}")).stdout;
        assert!(output.starts_with("---\n# Licence\napiVersion: fn.kpt.dev/"), "{output}");
        assert_contains(&output, "  patches:\n    Service:\n");
    }
}

#[test]
fn a_setter_lands_on_the_field_that_gives_its_value() {
    let named = |text: &str| text.replace("name: web\nspec:", "name: web\n  namespace: shop # kpt-set: ${ns}\nspec:");
    let input = named(DEPLOYMENT)
        .replace("web:1", "web:1 # kpt-set: web:${tag}")
        .replace("\nspec:", "\nspec:\n  replicas: 1 # kpt-set: ${n}")
        + "        args: [a] # kpt-set: ${args}\n        env:\n        - name: A\n          value: b # kpt-set: ${a}\n"
        + &named(SERVICE);
    let run = import(&input);
    assert_eq!(run.stdout.matches("kind:").count(), 1, "{}", run.stdout);
    for line in [
        "  namespace: shop # kpt-set: ${ns}\n",
        "  image: web:1 # kpt-set: web:${tag}\n",
        "  replicas: 1 # kpt-set: ${n}\n",
        "  args: # kpt-set: ${args}\n",
        "    A: b # kpt-set: ${a}\n",
    ] {
        assert_contains(&run.stdout, line);
    }
}

#[test]
fn a_setter_never_reaches_a_value_that_it_did_not_set() {
    let input = format!("{DEPLOYMENT}        ports:\n        - containerPort: 80\n{SERVICE}    targetPort: 80\n");
    let output = import(&input.replace("- port: 80", "- port: 80 # kpt-set: ${port}")).stdout;
    let set = command("render", &output.replace("80 # kpt-set", "81 # kpt-set")).stdout;
    for line in ["containerPort: 80\n", " port: 81\n", "targetPort: 80\n"] {
        assert_contains(&set, line);
    }

    let renamed = import(&format!(
        "{}{SERVICE}",
        DEPLOYMENT.replace("  name: web\nspec", "  name: web # kpt-set: ${name}\nspec")
    ))
    .stdout;
    let set = command("render", &renamed.replace("web # kpt-set", "shop # kpt-set")).stdout;
    assert_eq!((set.matches("name: shop").count(), set.matches("name: web").count()), (1, 2), "{set}");
}

#[test]
fn an_object_whose_setter_has_no_field_is_left_alone() {
    let service = SERVICE.replace("  name: web\n", "  name: web\n  namespace: shop # kpt-set: ${ns}\n");
    let run = import(&(DEPLOYMENT.replace("  name: web\nspec", "  name: web\n  namespace: shop\nspec") + &service));
    assert_contains(&run.stdout, &service);
    assert_contains(&run.stderr, "Service shop/web stays as it is, since no field of a Workload gives just the value");

    let input = DEPLOYMENT.replace("apps/v1\n", "apps/v1 # kpt-set: ${api}\n");
    let run = import(&input);
    assert_eq!(run.stdout, format!("---\n{input}"));
    assert_contains(&run.stderr, "`# kpt-set:`");
}

#[test]
fn a_comment_that_is_indented_under_a_block_stays_in_it() {
    let args = "        args:\n          - --a\n          - --b\n          # - --c\n";
    for rest in ["", "        # Where it runs.\n        workingDir: /srv\n"] {
        let output = import(&format!("{DEPLOYMENT}{args}{rest}")).stdout;
        let (_, after_first) = output.split_once("- --a\n").unwrap();
        assert!(after_first.trim_start().starts_with("# - --c\n"), "{output}");
    }
}
