//! Holds the objects of a run against each other and against the user's own.

use std::collections::{HashMap, HashSet};

use smol_str::{SmolStr, ToSmolStr};

use super::packages::Packages;
use crate::finding::Rule;
use crate::finding::wording::{one_of, quoted};
use crate::finding::{Finding, Subject};
use crate::krm::{Body, Item};
use crate::workload::objects::Object;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    group: SmolStr,
    kind: SmolStr,
    namespace: SmolStr,
    name: SmolStr,
}

impl Identity {
    fn new(api_version: &str, kind: &str, namespace: &SmolStr, name: &SmolStr) -> Self {
        let group = match (api_version.split_once('/').map_or("", |(group, _)| group), kind) {
            ("extensions", "Ingress") => "networking.k8s.io",
            ("extensions", "Deployment") => "apps",
            (group, _) => group,
        };
        Self { group: group.into(), kind: kind.into(), namespace: namespace.clone(), name: name.clone() }
    }

    fn of(subject: &Subject) -> Self {
        Self::new(&subject.api_version, &subject.kind, &subject.namespace, &subject.name)
    }

    fn shown(&self) -> Subject {
        Subject {
            kind: self.kind.clone(),
            namespace: self.namespace.clone(),
            name: self.name.clone(),
            ..Subject::default()
        }
    }
}

struct Made<'a> {
    workload: &'a Item,
    /// A Service's names and numbers.
    ports: Vec<SmolStr>,
}

#[derive(Default)]
pub struct Identities<'a> {
    made: Vec<Made<'a>>,
    /// What this run calls each object, as a position in `made`.
    given: HashMap<Identity, usize>,
    /// What later functions will call it, to judge by what they did in the last run.
    expected: HashMap<Identity, usize>,
}

impl<'a> Identities<'a> {
    pub fn add(
        &mut self,
        object: &Object<'_>,
        workload: &'a Item,
        packages: &Packages<'_>,
        findings: &mut Vec<Finding>,
    ) {
        let identity =
            Identity::new(&object.types.api_version, &object.types.kind, &workload.subject.namespace, object.name);
        if let Some(other) = self.given.get(&identity).and_then(|other| self.made.get(*other)) {
            let message = format!(
                "both this Workload and {} generate {}; rename one of them",
                packages.located(other.workload),
                identity.shown()
            );
            findings.push(workload.finding(Rule::NAME_COLLISION, &message));
        }
        self.given.insert(identity, self.made.len());
        let ports =
            object.ports.iter().flat_map(|port| port.name.clone().into_iter().chain([port.number.to_smolstr()]));
        self.made.push(Made { workload, ports: ports.collect() });
    }

    /// Notes the namespace and name that the object added last is likely to end up with.
    pub fn expect_as(&mut self, object: &Object<'_>, namespace: &SmolStr, name: &SmolStr) {
        let changes = |made: &Made<'_>| made.workload.subject.namespace != *namespace || object.name != name;
        if self.made.last().is_some_and(changes) {
            let identity = Identity::new(&object.types.api_version, &object.types.kind, namespace, name);
            self.expected.insert(identity, self.made.len() - 1);
        }
    }

    fn find(&self, identity: &Identity) -> Option<&Made<'a>> {
        self.made.get(*self.given.get(identity).or_else(|| self.expected.get(identity))?)
    }

    /// Checks the items that stay as they are.
    pub fn check(&self, others: impl Iterator<Item = &'a Item>, packages: &Packages<'_>, findings: &mut Vec<Finding>) {
        if self.made.is_empty() {
            return;
        }
        let mut port_sets: HashMap<Identity, HashSet<&SmolStr>> = HashMap::new();
        for item in others {
            if let Some(made) = self.find(&Identity::of(&item.subject)) {
                let cure = match item.generated() {
                    Some(rival) => format!(
                        "that came from the Workload {}, so rename one Workload or delete what is left of that one",
                        quoted(&rival.ownership.owner)
                    ),
                    None => "rename or remove one, or switch that feature off in the Workload".to_owned(),
                };
                let message = format!(
                    "{} generates an object that collides with {}; {cure}",
                    made.workload.subject,
                    packages.located(item)
                );
                findings.push(made.workload.finding(Rule::NAME_COLLISION, &message));
            }
            let Body::Routes(backends) = &item.body else { continue };
            for backend in backends {
                let identity = Identity::new(
                    "v1",
                    "Service",
                    backend.namespace.as_ref().unwrap_or(&item.subject.namespace),
                    &backend.service,
                );
                let Some(service) = self.find(&identity) else { continue };
                if !port_sets.entry(identity).or_insert_with(|| service.ports.iter().collect()).contains(&backend.port)
                {
                    let message = format!(
                        "the generated Service {} has no port {}; write {}",
                        quoted(&backend.service),
                        quoted(&backend.port),
                        one_of(&service.ports)
                    );
                    findings.push(Finding::new(
                        Rule::UNKNOWN_BACKEND_PORT,
                        &item.subject,
                        backend.path.clone(),
                        backend.span,
                        &message,
                    ));
                }
            }
        }
    }
}
