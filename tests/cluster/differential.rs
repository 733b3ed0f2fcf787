//! The function and the API server agree on which Workloads are sound.

use std::collections::HashSet;
use std::env;

use crate::cluster::{CURRENT, Cluster, OLDEST};
use crate::generator::{self, Case, Verdict};
use crate::tools::{self, assert_none, describe};

struct Judge {
    cluster: &'static Cluster,
    /// Most Workloads share most of their objects, and one question for each is enough.
    accepted: HashSet<String>,
    rendered: usize,
}

impl Judge {
    fn try_case(&mut self, case: &Case) -> Result<(), String> {
        let must_render = match case.verdict {
            Verdict::Good | Verdict::Left => true,
            Verdict::Recent => self.cluster.version == CURRENT.version,
            Verdict::Borderline | Verdict::Bad => false,
        };
        let faults = match tools::expand(&case.workload, self.cluster.version) {
            Ok(objects) => {
                self.rendered += 1;
                return match (self.try_objects(case, &objects), case.verdict) {
                    (Ok(()), Verdict::Bad) => Err("is bad, but renders".to_owned()),
                    (Ok(()), Verdict::Left) => Err("is left to the server, which accepts it".to_owned()),
                    (Err(_), Verdict::Left) => Ok(()),
                    (outcome, _) => outcome,
                };
            }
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
        Ok(())
    }

    fn try_objects(&mut self, case: &Case, objects: &[serde_json::Value]) -> Result<(), String> {
        for object in objects {
            let key = object.to_string();
            if self.accepted.contains(&key) {
                continue;
            }
            let mut objection = self.cluster.objection(object);
            if self.cluster.has_pod_security() && tools::promises_restricted(&case.workload, object) {
                objection = objection.or(self.cluster.security_objections(object).pop());
            }
            if let Some(objection) = objection {
                return Err(format!("renders, but {objection}"));
            }
            self.accepted.insert(key);
        }
        Ok(())
    }
}

/// Shortens a line that holds one of the long values.
fn brief(line: &str) -> String {
    line.chars().take(600).collect()
}

fn agree_on(table: &str) {
    let seed = env::var("KRM_WORKLOAD_SEED").map_or(1, |seed| seed.parse().unwrap());
    let cases = generator::cases(table, seed);
    let mut failures = Vec::new();
    for cluster in [&CURRENT, &OLDEST] {
        let mut judge = Judge { cluster, accepted: HashSet::new(), rendered: 0 };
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
        let (version, tried, rendered) = (cluster.version, tried.len(), judge.rendered);
        println!("{table} for {version}, seed {seed}: {tried} Workloads, {rendered} rendered");
    }
    assert_none(&failures);
}

macro_rules! tables {
    ($($table:ident),*) => {
        $(#[test]
        fn $table() {
            agree_on(stringify!($table));
        })*

        #[test]
        fn every_table_is_tried_and_they_make_enough_workloads() {
            let tables = [$(stringify!($table)),*];
            assert_eq!(tables.len(), tools::list("tests/cluster/values").len());
            let cases = tables.iter().flat_map(|table| generator::cases(table, 1));
            assert!(cases.count() >= 500);
        }
    };
}

tables!(account, components, container, names, pod_template, probes, routing, scaling, service, volumes);
