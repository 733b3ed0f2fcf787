//! Tells from a ResourceList which host sent it.

use crate::package::{Host, Item};

pub(super) fn of_function(items: &[Item], config: Option<&Item>) -> Host {
    let has = |is_sign: fn(&Item) -> bool| items.iter().any(is_sign);
    Host::Function {
        shows_results: has(|item| item.marks.from_kpt || item.kptfile().is_some())
            && !has(|item| item.marks.from_kustomize),
        runs_generator: config.is_some_and(|config| config.workload().is_some() && config.is_kustomize_config())
            && !has(|item| item.marks.from_kpt && !item.marks.from_kustomize),
    }
}
