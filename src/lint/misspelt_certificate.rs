//! An Ingress whose TLS Secret is nearly the one that a Certificate gives.

use foldhash::HashSet;

use super::survey::names::NearNames;
use super::survey::{SECRET, Survey, list_at, text_at};
use super::warnings::Warnings;
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::kube::Kind;

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    if survey.own_items("cert-manager.io", "Certificate").is_empty() {
        return;
    }
    // With one of its annotations, cert-manager makes a Certificate for each entry.
    let ingresses = survey
        .judged(Kind::Ingress)
        .iter()
        .filter(|it| !it.annotations().any(|(key, _)| key.contains("issuer") || key.ends_with("tls-acme")));
    let names = |ingress: &super::survey::Member<'_>| {
        list_at(ingress.root, &["spec", "tls"])
            .iter()
            .filter_map(|it| it.text("secretName"))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let used: HashSet<_> = survey.all(Kind::Ingress).flat_map(|ingress| names(&ingress)).collect();
    let given = survey
        .own_of("cert-manager.io", "Certificate")
        .filter_map(|it| Some((it, text_at(it.root, &["spec", "secretName"])?)));
    let unused = given.filter(|(_, secret)| !used.contains(*secret));
    let near = NearNames::new(
        unused.flat_map(|(it, secret)| [secret, it.name].map(|name| (name, it.namespace, (it, secret)))),
    );
    for ingress in ingresses {
        for node in list_at(ingress.root, &["spec", "tls"]).iter().filter_map(|entry| entry.get("secretName")) {
            let name = node.as_str().unwrap_or_default();
            let is_there =
                survey.has(SECRET, name, ingress.namespace) || survey.providers().count(&name, ingress.namespace) > 0;
            if let Some((_, (certificate, secret))) = near.find(name, ingress.namespace).filter(|_| !is_there) {
                let message = format!(
                    "nothing gives the Secret {}; did you mean {}, which {} gives?",
                    quoted(name),
                    quoted(secret),
                    survey.describe(&certificate)
                );
                warnings
                    .add_pair(
                        Rule::MISSPELT_REFERENCE,
                        (ingress, node),
                        &message,
                        (&certificate, certificate.name_node()),
                        "unused",
                    )
                    .propose(name, secret);
            }
        }
    }
}
