//! Which kustomizations are units, and which files belong to one.

use foldhash::HashSet;

use crate::kustomize::{List, Target};
use crate::run::input::{Input, Origin};
use crate::run::repository::packages::FileId;

/// The kustomizations that no other includes, and the files that are not to be read apart from them.
/// `is_kpts` tells the files that kpt renders.
pub(in crate::run::repository) fn find(
    inputs: &[Input],
    is_kpts: impl Fn(&Input) -> bool,
) -> (Vec<FileId>, HashSet<FileId>) {
    let all = inputs.iter().enumerate().filter(|(_, input)| !is_kpts(input));
    let all: Vec<_> = all.filter_map(|(file, input)| Some((file, input, input.kustomization.as_ref()?))).collect();
    let (mut taken, mut included, mut folders) = (HashSet::default(), HashSet::default(), HashSet::default());
    for (file, input, kustomization) in &all {
        taken.insert(*file);
        folders.extend(input.place.parent());
        for entry in &kustomization.entries {
            let holds_resources = matches!(entry.list, List::Resources | List::Generators | List::Transformers);
            match entry.target {
                Target::Kustomization(other) if !input.is_context => drop(included.insert(other)),
                Target::File(other) if !input.is_context || !holds_resources => {
                    taken.insert(other);
                    folders.extend(
                        inputs
                            .get(other)
                            .filter(|_| matches!(entry.list, List::Patches(_)))
                            .and_then(|it| it.place.parent()),
                    );
                }
                _ => {}
            }
        }
    }
    // A file that nothing lists, beside a kustomization or a patch, may be a patch that is switched off.
    let is_beside = |input: &Input| {
        matches!(input.origin, Origin::Loose | Origin::Found)
            && input.place.parent().is_some_and(|it| folders.contains(it))
    };
    taken.extend(
        inputs.iter().enumerate().filter(|(_, input)| is_beside(input) && !is_kpts(input)).map(|(file, _)| file),
    );

    let candidates =
        all.iter().filter(|(_, input, it)| !it.is_component && !input.is_context && input.origin != Origin::Referenced);
    let (outermost, inner): (Vec<_>, Vec<_>) =
        candidates.map(|(file, ..)| *file).partition(|file| !included.contains(file));
    // Those in a loop, or that only a Component includes, are reached from no other.
    let (mut roots, mut reached) = (Vec::new(), HashSet::default());
    for root in outermost.into_iter().chain(inner) {
        roots.extend((!reached.contains(&root)).then_some(root));
        let mut waiting = vec![root];
        while let Some(file) = waiting.pop() {
            let entries = inputs
                .get(file)
                .and_then(|it| it.kustomization.as_ref())
                .filter(|_| reached.insert(file))
                .into_iter()
                .flat_map(|it| &it.entries);
            waiting.extend(
                entries.filter_map(
                    |entry| if let Target::Kustomization(other) = entry.target { Some(other) } else { None },
                ),
            );
        }
    }
    (roots, taken)
}
