use super::case::{Case, assert_says, package};

const TWO_FAULTS: &str = "port: 80, enableIngress: true, command: [run it]";

fn allowing(rules: &str, fields: &str) -> Case {
    package().annotated_workload("web", &format!("fn.kpt.dev/allow: {rules}"), fields)
}

#[test]
fn silences_the_rules_that_it_lists_and_no_others() {
    assert_eq!(allowing("no-host", TWO_FAULTS).run().findings(), ["warning command-line-as-program spec.command[0]"]);
    assert_eq!(allowing("''", TWO_FAULTS).run().findings().len(), 2);
    for list in [
        r#""no-host,command-line-as-program""#,
        r#"" no-host, command-line-as-program, ""#,
        r#""no-host\ncommand-line-as-program\n""#,
    ] {
        assert_eq!(allowing(list, TWO_FAULTS).run().findings(), [""; 0], "{list}");
    }
}

#[test]
fn holds_for_one_workload_with_all_its_components() {
    let case = allowing("command-line-as-program", "components: {a: {command: [a b]}, b: {command: [b c]}}");
    case.workload("other", "command: [c d]").warns("command-line-as-program", ["other spec.command[0]"]);
    let case = allowing("shared-selector", "selector: {app: a}").workload("other", "selector: {app: a}");
    case.warns("shared-selector", ["other spec.selector"]);
}

#[test]
fn holds_against_a_setting_that_raises_the_rule() {
    let strict = |case: Case| {
        let config =
            "functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {rules.no-host: error}}";
        crate::support::function(&format!("{}{config}\n", case.input())).code
    };
    assert_eq!((strict(allowing("no-host", TWO_FAULTS)), strict(allowing("''", TWO_FAULTS))), (0, 1));
}

#[test]
fn covers_a_finding_at_the_users_object_that_points_to_the_workload() {
    let route = |case: Case| {
        case.with(
            "gateway.networking.k8s.io/v1 HTTPRoute",
            "mine",
            "spec: {rules: [{backendRefs: [{name: web, port: 81}]}]}",
        )
    };
    route(allowing("unknown-backend-port", "port: 80")).is_quiet();
    route(allowing("no-host", "port: 80")).warns("unknown-backend-port", ["mine spec.rules[0].backendRefs[0].port"]);
}

#[test]
fn an_unknown_id_is_an_error() {
    let run = allowing("no-hosts", "").run();
    assert_eq!(run.findings(), [r#"error invalid-value metadata.annotations["fn.kpt.dev/allow"]"#]);
    assert_says(&run.stderr, &["did you mean `no-host`?"]);
    assert_says(&allowing("'*'", "").run().stderr, &["there is no rule `*`"]);
    assert_eq!(allowing("[no-host]", "").run().code, 1);
}

#[test]
fn a_rule_that_is_always_an_error_is_never_silenced() {
    let run = allowing("'unknown-field, invalid-value'", "replica: 2").run();
    assert!(run.findings().contains(&"error unknown-field spec.replica".to_owned()));
    assert_says(&run.stderr, &["`unknown-field` is always an error", "`invalid-value` is always an error"]);
}
