//! Gives the Workloads that the command prints their shared defaults, and proves them again with those.

use foldhash::HashSet;

use super::comments::Notes;
use super::convert::Imported;
use super::defaults::{self, Member};
use super::lookup::Sole;
use super::writer::write;
use super::{env_form, proof};
use crate::package::{Object, annotation};
use crate::settings::Settings;
use crate::yaml::{Error, Node};

/// Returns the defaults, each with its text. A Workload that they would change stays as it is.
pub(super) fn share(workloads: &mut [Imported<'_>], settings: &Settings) -> Result<Vec<(Node, String)>, Error> {
    let name = |it: &Imported<'_>| Object::from(&it.workload).name().to_owned();
    let unique: Sole<_, _> = workloads.iter().map(|it| (name(it), ())).collect();
    let mut left_out: HashSet<_> = workloads.iter().map(name).filter(|name| unique.get(name).is_none()).collect();
    for _ in 0..2 {
        let mut chosen: Vec<_> = workloads
            .iter_mut()
            .filter(|it| !left_out.contains(&name(it)))
            .map(|it| (it.workload.clone(), it))
            .collect();
        chosen.iter_mut().filter_map(|(copy, _)| copy.get_mut("spec")).for_each(env_form::as_lists);
        let mut members: Vec<_> =
            chosen.iter_mut().map(|(workload, it)| Member { workload, notes: &it.comments }).collect();
        let mut shared = Vec::new();
        for document in defaults::extract(&mut members) {
            let mut document = Object::from(document);
            document.annotate(annotation::LOCAL_CONFIG, "true");
            shared.push((Node::clone(&document), write(&document, Notes::new())?));
        }
        if shared.is_empty() {
            break;
        }
        chosen.iter_mut().filter_map(|(copy, _)| copy.get_mut("spec")).for_each(env_form::as_maps_where_sorted);
        let texts = chosen.iter().map(|(copy, it)| write(copy, it.comments.clone())).collect::<Result<Vec<_>, _>>()?;
        let all: Vec<_> = shared.iter().map(|(_, text)| text).chain(&texts).map(String::as_str).collect();
        let built = proof::expand_together(&all.join("---\n"), settings);
        let is_proven = |(position, (_, it)): &(usize, &(Node, &mut Imported<'_>))| {
            let originals: Vec<_> = it.covered.iter().map(|original| &original.object).collect();
            built.get(*position).and_then(Option::as_ref).is_some_and(|built| proof::prove(built, &originals).is_ok())
        };
        let failed: Vec<_> =
            chosen.iter().enumerate().filter(|it| !is_proven(it)).map(|(_, (_, it))| name(it)).collect();
        if failed.is_empty() {
            chosen.into_iter().zip(texts).for_each(|((copy, it), text)| (it.workload, it.text) = (copy, text));
            return Ok(shared);
        }
        left_out.extend(failed);
    }
    Ok(Vec::new())
}
