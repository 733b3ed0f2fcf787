//! All FunctionConfigs of a run, by the image that each claims.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::config::{self, claimed_image};
use super::dispatch::Function;
use crate::finding::wording::quoted;
use crate::finding::{Finding, Rule, Subject, rules};
use crate::image::ImageRef;
use crate::package::Resource;
use crate::settings::TagMatching;

rules! {
    DUPLICATE_IMAGE = "duplicate-image", Error,
        when "two configs claim one image",
        cure "merge them",
        example "spec: {image: starlark} # in two configs",
        source "tags.md#checks-on-a-functionconfig";
}

pub(super) struct Catalog<'a> {
    claims: HashMap<&'a str, Claim<'a>>,
    default_prefix: &'a str,
}

/// The first config to name an image.
struct Claim<'a> {
    subject: &'a Subject,
    /// Absent if the config has an error.
    function: Option<Function<'a>>,
}

pub(super) enum Lookup<'c, 'a> {
    Found(&'c Function<'a>),
    NoConfig,
    /// With the fault and its cure, as one line.
    PrefixNotListed(String),
    Faulty(&'c Subject),
}

impl<'a> Catalog<'a> {
    /// Checks each config, and keeps those without an error. `findings` may already hold some of theirs.
    pub(super) fn read(
        configs: impl Iterator<Item = Resource<'a>>,
        default_prefix: &'a str,
        matching: TagMatching,
        is_error: &dyn Fn(&Finding) -> bool,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let identity =
            |subject: &Subject| (subject.kind.clone(), subject.namespace.clone(), subject.name.clone(), subject.source);
        let unreadable: HashSet<_> =
            findings.iter().filter(|finding| is_error(finding)).map(|finding| identity(&finding.subject)).collect();

        let mut claims = HashMap::new();
        for config in configs {
            let (subject, mut own) = (&config.item.subject, Vec::new());
            config::check(config, matching, &mut own);
            let is_valid = !own.iter().any(is_error) && !unreadable.contains(&identity(subject));
            findings.append(&mut own);
            let Some((image, node)) = claimed_image(config) else { continue };
            match claims.entry(image) {
                Entry::Vacant(slot) => {
                    slot.insert(Claim { subject, function: is_valid.then(|| Function::new(config, matching)) });
                }
                Entry::Occupied(mut first) => {
                    let message = duplicate_message(image, first.get().subject);
                    config.report(&mut own).add(Rule::DUPLICATE_IMAGE, node.place, message);
                    // Nothing tells which of the two Porch would keep.
                    if own.iter().any(is_error) {
                        first.get_mut().function = None;
                    }
                    findings.append(&mut own);
                }
            }
        }
        Self { claims, default_prefix: default_prefix.trim_end_matches('/') }
    }

    pub(super) fn look_up(&self, image: &ImageRef) -> Lookup<'_, 'a> {
        let Some(claim) = self.claims.get(image.base_name()) else { return Lookup::NoConfig };
        let Some(function) = &claim.function else { return Lookup::Faulty(claim.subject) };
        let prefix = image.prefix().unwrap_or(self.default_prefix);
        if function.lists_prefix(prefix) || (prefix == self.default_prefix && function.lists_prefix("")) {
            return Lookup::Found(function);
        }
        Lookup::PrefixNotListed(format!(
            "{} does not list the prefix {}, so {}; add it to `spec.prefixes`",
            claim.subject,
            quoted(prefix),
            function.fallback(),
        ))
    }
}

pub(super) fn no_config_message(image: &ImageRef) -> String {
    format!(
        "no FunctionConfig has the image {}, so Porch falls back to a default pod; add one to choose an executor",
        quoted(image.base_name()),
    )
}

fn duplicate_message(image: &str, first: &Subject) -> String {
    let file = first.file().map(|file| format!(" in {}", quoted(file))).unwrap_or_default();
    format!("{first}{file} also claims {}, and Porch ignores one of the two; merge them", quoted(image))
}

/// Those of `given` that are not also among `listed`. Hosts send a `configPath` object both ways.
pub(super) fn without_copies_of<'a>(
    given: impl Iterator<Item = Resource<'a>>,
    listed: impl Iterator<Item = Resource<'a>>,
) -> Vec<Resource<'a>> {
    let identity = |config: Resource<'a>| {
        let Subject { namespace, name, .. } = &config.item.subject;
        (namespace, name, claimed_image(config).map(|(image, _)| image))
    };
    let listed: HashSet<_> = listed.map(identity).collect();
    given.filter(|config| !listed.contains(&identity(*config))).collect()
}
