//! The files that `.krmignore` hides from a run, and that it may harm.

use super::packages::read;
use crate::package::Reader;
use crate::run::input::Input;
use crate::settings::Files;

pub(crate) fn note(input: &Input, files: &mut Files) {
    files.ignored.push(input.path().to_owned());
    let items = read(&mut Reader::default(), 0, input).into_iter().flatten().map(|document| document.item);
    files
        .hidden_workloads
        .extend(items.filter(|item| item.workload().is_some()).map(|item| (item.subject.name, input.name.clone())));
}
