//! The function and the API server agree, both ways, on which Workloads are sound.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::cluster::{CURRENT, Cluster, OLDEST};
use crate::generator::{self, Case, Verdict};
use crate::tools::{self, Fault, assert_none, describe, seed};
use crate::{schedules, strictness, unchecked};

/// The server's words for a value that the function gives the right type or form, as it does to `"3"`.
const CONVERTED: [&str; 3] = ["cannot unmarshal", "at least one letter", "a valid percent string"];

struct Judge {
    cluster: &'static Cluster,
    /// Most Workloads share most of their objects, and one question for each is enough.
    answers: HashMap<(String, bool), Option<String>>,
    rendered: usize,
    refused_by_both: usize,
    listed: usize,
}

impl Judge {
    fn is_current(&self) -> bool {
        self.cluster.version == CURRENT.version
    }

    fn try_case(&mut self, case: &Case) -> Result<(), String> {
        let must_render = match case.verdict {
            Verdict::Good | Verdict::Left => true,
            Verdict::Recent => self.is_current(),
            Verdict::Borderline | Verdict::Bad => false,
        };
        let faults = match tools::expand(&case.workload, self.cluster.version) {
            Ok(objects) => return self.try_rendered(case, &objects),
            Err(faults) => faults,
        };
        if must_render {
            return Err(format!("should render, but gets {}", describe(&faults)));
        }
        let located = faults.iter().any(|f| f.field.starts_with(&case.field));
        if case.verdict == Verdict::Bad && !located {
            let (field, faults) = (&case.field, describe(&faults));
            return Err(format!("is bad at {field}, but gets {faults}"));
        }
        self.try_refused(case, &faults)
    }

    fn try_rendered(&mut self, case: &Case, objects: &[Value]) -> Result<(), String> {
        self.rendered += 1;
        match (self.objection(&case.workload, objects), case.verdict) {
            (None, Verdict::Bad) => Err("is bad, but renders".to_owned()),
            (None, Verdict::Left) => Err("is left to the server, which accepts it".to_owned()),
            (Some(_), Verdict::Left) => Ok(()),
            (Some(objection), _) => Err(format!("renders, but {objection}")),
            // If the unchecked objects had a fault of their own, the server would seem to share every refusal.
            (None, Verdict::Good) if self.is_current() => match self.unchecked_objection(case) {
                Some(objection) if !CONVERTED.iter().any(|words| objection.contains(words)) => {
                    Err(format!("is good, but unchecked {objection}"))
                }
                _ => Ok(()),
            },
            (None, _) => Ok(()),
        }
    }

    fn try_refused(&mut self, case: &Case, faults: &[Fault]) -> Result<(), String> {
        // What the current server refuses is refused for every version.
        if !self.is_current() && faults.iter().any(|fault| fault.rule != "cluster-too-old") {
            return Ok(());
        }
        if self.unchecked_objection(case).is_some() {
            self.refused_by_both += 1;
            return Ok(());
        }
        self.listed += 1;
        let Some(Fault { rule, field, message }) = faults.iter().find(|fault| strictness::entry_for(fault).is_none())
        else {
            return Ok(());
        };
        Err(format!("is taken by the server, but gets {rule} {field} ~ {message}"))
    }

    fn unchecked_objection(&mut self, case: &Case) -> Option<String> {
        self.objection(&case.bare, &unchecked::objects(&case.bare, self.cluster.version))
    }

    fn objection(&mut self, workload: &Value, objects: &[Value]) -> Option<String> {
        objects.iter().find_map(|object| {
            let cluster = self.cluster;
            let is_restricted = cluster.has_pod_security() && tools::promises_restricted(workload, object);
            let ask = || {
                cluster
                    .objection(object)
                    .or_else(|| is_restricted.then(|| cluster.security_objections(object).pop())?)
            };
            self.answers.entry((object.to_string(), is_restricted)).or_insert_with(ask).clone()
        })
    }
}

/// Shortens a line that holds one of the long values.
fn brief(line: &str) -> String {
    line.chars().take(600).collect()
}

fn agree_on(table: &str, cases: &[Case]) {
    let seed = seed();
    let mut failures = Vec::new();
    for cluster in [&CURRENT, &OLDEST] {
        let mut judge = Judge { cluster, answers: HashMap::new(), rendered: 0, refused_by_both: 0, listed: 0 };
        // What is a mistake for the current server is one for the old server too.
        let is_tried = |case: &&Case| match case.verdict {
            Verdict::Good | Verdict::Recent | Verdict::Borderline => true,
            Verdict::Bad | Verdict::Left => cluster.version == CURRENT.version,
        };
        let tried: Vec<_> = cases.iter().filter(is_tried).collect();
        for case in &tried {
            if let Err(failure) = judge.try_case(case) {
                let [part, failure, whole] = [&case.part, &failure, &case.workload.to_string()].map(|line| brief(line));
                failures.push(format!("{part} {failure}\n    {}: {whole}", cluster.version));
            }
        }
        let (version, tried, Judge { rendered, refused_by_both, listed, .. }) = (cluster.version, tried.len(), judge);
        println!(
            "{table} for {version}, seed {seed}: {tried} Workloads, {rendered} rendered, {refused_by_both} refused by both, {listed} on the list"
        );
    }
    assert_none(&failures);
}

fn agree_on_table(table: &str) {
    agree_on(table, &generator::cases(table, seed()));
}

/// These make HTTPRoutes and ServiceMonitors, whose CRDs the server needs.
mod with_real_files {
    use crate::{generator, tools};

    macro_rules! tables {
        ($($table:ident),*) => {
            $(#[test]
            fn $table() {
                super::agree_on_table(stringify!($table));
            })*

            #[test]
            fn every_table_is_tried_and_they_make_enough_workloads() {
                let tables = ["kinds", $(stringify!($table)),*];
                assert_eq!(tables.len(), tools::list("tests/cluster/values").len());
                let cases = tables.iter().flat_map(|table| generator::cases(table, 1));
                assert!(cases.count() >= 3000);
            }
        };
    }

    tables!(
        account,
        application,
        components,
        container,
        names,
        patches,
        pod_fields,
        pod_template,
        probes,
        routing,
        scaling,
        service,
        volumes
    );
}

#[test]
fn kinds() {
    agree_on_table("kinds");
}

#[test]
fn random_schedules() {
    let schedules = schedules::random(400, seed());
    let cases: Vec<_> = schedules.iter().map(|schedule| generator::borderline(json!({"schedule": schedule}))).collect();
    agree_on("schedules", &cases);
}
