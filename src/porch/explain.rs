//! Why Porch picks the executor that it does, as text for a person.

use super::catalog::{Catalog, Lookup, no_config_message};
use super::dispatch::{Fit, Function};
use super::executor::Executor;
use super::request::Request;
use super::verdict::{Verdict, asked, missed_message};
use crate::finding::Finding;
use crate::finding::wording::{printable, quoted};
use crate::image::ImageRef;
use crate::package::Item;
use crate::settings::TagMatching;
use crate::version::{self, Disagreement};

/// The text of `krm-workload explain IMAGE [--tag RANGE]`, given the configs among `items`, whose
/// faults go to `findings`. The error is one line about a bad `image` or `tag`.
pub(crate) fn explain(
    image: &str,
    tag: Option<&str>,
    matching: TagMatching,
    items: &[Item],
    default_image_prefix: &str,
    findings: &mut Vec<Finding>,
) -> Result<String, String> {
    let one_line = |message: String| printable(&message).into_owned();
    let reference = ImageRef::parse(image)
        .map_err(|error| one_line(format!("{} is no image reference: {error}", quoted(image))))?;
    let tag = tag.filter(|tag| !tag.is_empty());
    tag.map(version::check_entry).transpose().map_err(|invalid| one_line(invalid.to_string()))?;

    let configs = items.iter().flat_map(Item::function_configs);
    let catalog = Catalog::read(configs, default_image_prefix, matching, &Finding::is_error, findings);
    let unserved = |reason| vec![Executor::NONE.to_owned(), reason];
    let lines = match catalog.look_up(&reference) {
        Lookup::Found(function) => {
            lines(function, &Request::new(&reference, tag)).map_err(|fault| fault.to_string())?
        }
        Lookup::NoConfig => unserved(no_config_message(&reference)),
        Lookup::PrefixNotListed(message) => unserved(message),
        Lookup::Faulty(config) => unserved(format!("{config} has an error, so it takes no part; fix that first")),
    };
    Ok(lines.into_iter().map(|line| one_line(line) + "\n").collect())
}

/// The executor's name, a line for each executor, and the verdict that a Kptfile entry would get.
fn lines(function: &Function<'_>, request: &Request<'_>) -> Result<Vec<String>, Disagreement> {
    let Verdict { dispatch, message, .. } = Verdict::new(function, request)?;
    let mut lines = vec![dispatch.executor_name().to_owned()];
    for executor in Executor::ALL {
        lines.push(format!("  {}: {}", executor.name(), reason(function, executor, request, dispatch.executor)?));
    }
    lines.push(message);
    Ok(lines)
}

fn reason(
    function: &Function<'_>,
    executor: Executor,
    request: &Request<'_>,
    picked: Option<Executor>,
) -> Result<String, Disagreement> {
    let Some(tags) = function.executors.iter().find(|tags| tags.executor == executor) else {
        return Ok(format!("`{}` is not set", executor.field()));
    };
    let (asked, listed) = (asked(request), &tags.summary);
    Ok(match (tags.fit(request)?, picked) {
        (Fit::NoMatch, _) if request.range().is_some() => format!("it serves {listed}, and so no version in {asked}"),
        (Fit::NoMatch, _) => format!("it serves {listed}, and so not {asked}"),
        (Fit::Skipped(reason), _) => format!("it lists {listed}, but {reason}"),
        (_, Some(picked)) if picked < executor => {
            format!("it serves {listed}, but Porch tries `{}` first", picked.field())
        }
        (Fit::Missed(inside), _) => missed_message(executor, request, &inside),
        (Fit::Match, _) => format!("it serves {listed}, and so matches {asked}"),
    })
}
