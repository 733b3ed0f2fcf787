use super::case::{assert_says, container, pod, web};

const MAIN: &str = "spec.podTemplate.spec.containers[0]";

#[test]
fn a_command_line_as_the_program() {
    let rule = "command-line-as-program";
    for line in
        ["npm start", "sh -c", "/app/server serve", "/usr/bin/python app/main.py", "./run.sh Prod", "/opt/x --a=b"]
    {
        web(&format!("command: ['{line}', more]")).warns(rule, ["spec.command[0]"]);
    }
    web("command: [tini, --, env, 'A=b c', 'npm start']").warns(rule, ["spec.command[4]"]);
    web("schedule: '@daily', command: ['a b']").warns(rule, ["spec.command[0]"]);
    web("probes: {liveness: {exec: {command: ['curl x || exit 1']}}}")
        .warns(rule, ["spec.probes.liveness.exec.command[0]"]);
    pod("initContainers: [{name: i, image: 'i:1', command: ['chown -R 1 /d']}]")
        .warns(rule, ["spec.podTemplate.spec.initContainers[0].command[0]"]);
    container("lifecycle: {preStop: {exec: {command: ['nginx -s quit']}}}")
        .warns(rule, [&format!("{MAIN}.lifecycle.preStop.exec.command[0]")]);
    let patch = "patches: {Deployment: {spec: {template: {spec: {containers: [{name: main, command: ['a b']}]}}}}}";
    web(patch).warns(rule, ["spec.patches.Deployment.spec.template.spec.containers[0].command[0]"]);
    let [message] = web("command: ['login -p hunter2'], components: {a: {}, b: {}}").warns(rule, ["spec.command[0]"]);
    assert!(!message.contains("hunter2"));
}

#[test]
fn spaces_that_belong_in_a_command() {
    for command in [
        "sh, -c, 'a b'",
        "tini, --, sh, -c, 'a b'",
        "env, -S, 'a b'",
        "env, 'A=b c', run",
        "'/opt/My App/run'",
        "'/opt/my app/run'",
        r"'C:\Program Files\a.exe'",
    ] {
        web(&format!("command: [{command}]")).is_quiet();
    }
    web("args: ['a line for the entry point']").is_quiet();
}

#[test]
fn a_variable_where_no_shell_runs() {
    let rule = "variable-without-shell";
    let with =
        |fields: &str| web(&format!("env: {{IP: {{fieldRef: {{fieldPath: status.podIP}}}}, DIR: /d}}, {fields}"));
    let [message] = with("command: [/bin/member], args: [-v, '--at=${IP}']").warns(rule, ["spec.args[1]"]);
    assert_says(&message, &["`$(IP)`"]);
    with("command: [tini, --, ls, $DIR/x]").warns(rule, ["spec.command[3]"]);
    with("command: [java, '-Xlog:${DIR}', -jar, a.jar]").warns(rule, ["spec.command[1]"]);
    with("command: [node, server.js, watch, '${DIR}']").warns(rule, ["spec.command[3]"]);
    with("kind: Job, command: [ls, '${DIR:-/}']").warns(rule, ["spec.command[1]"]);
    with("probes: {readiness: {exec: {command: [pg_isready, -h, $IP]}}}")
        .warns(rule, ["spec.probes.readiness.exec.command[2]"]);
    with("port: 80, probes: {readiness: '/up/${DIR}'}").warns(rule, ["spec.probes.readiness"]);
    with("command: [python, -c, 'os.system(\"ls ${DIR}\")']").is_quiet();
    let [message] = web("command: [run], env: {A: a, B: 'hunter2@${A}'}").warns(rule, ["spec.env.B"]);
    assert!(!message.contains("hunter2"));
}

#[test]
fn variables_that_something_expands() {
    let with = |fields: &str| web(&format!("env: {{DIR: /d, FILLED: '${{FILLED}}'}}, {fields}"));
    for command in [
        "bash, -ec",
        "tini, --, /bin/sh, -c",
        "timeout, '5', sh, -c",
        "su, app, -c",
        "/start.sh",
        "envsubst",
        "node, -e",
    ] {
        with(&format!("command: [{command}], args: ['${{DIR}}']")).is_quiet();
    }
    with("args: ['${DIR}']").is_quiet();
    with("command: [tini, --], args: ['${DIR}']").is_quiet();
    with("command: [java, -jar, a.jar, '--data=${DIR}']").is_quiet();
    with("command: [run, $(DIR), '$${DIR}', '${OTHER}', $DIRECTORY, '${env:DIR}', '${FILLED}']").is_quiet();
    with("probes: {readiness: {exec: {command: [sh, -c, ls $DIR]}}}").is_quiet();
    web("env: {HOST: db, SPRING_DATASOURCE_URL: 'jdbc:h2://${HOST}'}").is_quiet();
}

#[test]
fn a_variable_that_comes_with_a_whole_config_map_or_secret() {
    let with = |source: &str, word: &str| {
        web(&format!("envFrom: [{{{source}}}], command: [run, '{word}']"))
            .with("ConfigMap", "conf", "data: {DIR: /d, FILLED: '${FILLED}'}, binaryData: {LOGO: eA==}")
            .with("Secret", "db", "stringData: {PASSWORD: hunter2}")
    };
    let (rule, field) = ("variable-without-shell", "spec.command[1]");
    with("configMapRef: {name: conf}", "${DIR}").warns(rule, [field]);
    let [message] = with("prefix: DB_, secretRef: {name: db}", "$DB_PASSWORD").warns(rule, [field]);
    assert_says(&message, &["`$(DB_PASSWORD)`"]);

    with("configMapRef: {name: conf}", "$(DIR) ${OTHER} ${FILLED} ${LOGO} ${PASSWORD}").is_quiet();
    with("prefix: DB_, secretRef: {name: db}", "${PASSWORD}").is_quiet();
    with("configMapRef: {name: conf, optional: true}", "${DIR}").is_quiet();
    with("configMapRef: {name: conf}}, {configMapRef: {name: elsewhere}", "${OTHER}").is_quiet();
}

#[test]
fn a_variable_that_extends_itself() {
    let rule = "self-extending-variable";
    for value in ["/opt/x:${PATH}", "$PATH:/opt/x", "/opt/x:$(PATH)", "/opt/x:${PATH:-/bin}"] {
        let [message] = web(&format!("command: [run], env: {{PATH: '{value}'}}")).warns(rule, ["spec.env.PATH"]);
        assert!(!message.contains("/opt/x"));
    }
    web("envFrom: [{configMapRef: {name: c}}], env: [{name: A, value: 'x $A'}]").warns(rule, ["spec.env[0].value"]);

    web("env: {PATH: '/x:$PATH_EXTRA:$$PATH', A: '${A}', B: '${B:=1}', C: $(C)}").is_quiet();
    web("envFrom: [{configMapRef: {name: c}}], env: {OPTS: '$(OPTS) -v'}").is_quiet();
    web("env: [{name: OPTS, value: -a}, {name: OPTS, value: '$(OPTS) -v'}]").is_quiet();
}

#[test]
fn a_stop_hook_past_the_grace_period() {
    let hook = |grace: &str, command: &str| {
        web(&format!(
            "{grace}podTemplate: {{spec: {{containers: [{{name: main, lifecycle: {{preStop: {{exec: {{command: [{command}]}}}}}}}}]}}}}"
        ))
    };
    let field = format!("{MAIN}.lifecycle.preStop");
    for command in [
        "sleep, '31'",
        "/bin/sleep, 2m",
        "sh, -c, sleep 45",
        "bash, -ec, 'quit; sleep 20 && sleep 20s'",
        "env, sh, -c, sleep 45",
        "sh, -c, exec sleep 60",
        "sh, -c, 'sleep 60 || true'",
        "sleep, infinity",
    ] {
        hook("", command).warns("hook-past-grace-period", [&field]);
    }
    let [message] =
        hook("terminationGracePeriodSeconds: 10, ", "sleep, '15'").warns("hook-past-grace-period", [&field]);
    assert_says(&message, &["15 s", "10 s"]);

    hook("terminationGracePeriodSeconds: 120, ", "sleep, '90'").is_quiet();
    for command in [
        "sleep, '30'",
        "sleep, $(WAIT)",
        "drain, '90'",
        "sh, -c, 'sleep 90 & quit'",
        "sh, -c, 'if busy; then :; sleep 90; fi'",
        "sh, -c, echo sleep 90",
        "sh, -c, 'drain || sleep 90'",
    ] {
        hook("", command).is_quiet();
    }
}
