//! Splits the inputs into the runs that kpt would make.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::kustomized;
use super::packages::{FileId, KptPackage, PackageId, Packages, read};
use crate::package::{Item, Reader, Role};
use crate::run::input::{Input, Origin};

/// How far down a package sees its sub-packages. Without a bound, the cost would grow with the square of the depth.
const LEVELS_IN_VIEW: usize = 8;

pub(super) struct Survey<'a> {
    pub inputs: &'a [Input],
    pub packages: Packages<'a>,
    pub by_place: HashMap<&'a Path, FileId>,
    /// By the package whose Kptfile starts them. The files outside all packages make one more.
    pub runs: BTreeMap<Option<PackageId>, Run>,
    /// The `templates` folder of each Helm chart.
    pub chart_templates: HashSet<PathBuf>,
    /// The kustomizations that no other includes.
    pub kustomizations: Vec<FileId>,
}

#[derive(Default)]
pub(super) struct Run {
    pub files: Vec<FileId>,
    /// Those of them that hold FunctionConfigs.
    function_configs: Vec<FileId>,
    /// The runs of the sub-packages, whose items kpt also passes to this one.
    below: Vec<PackageId>,
}

/// A file of another run, and which of its items count.
pub(super) type Background = (FileId, fn(&Item) -> bool);

impl<'a> Survey<'a> {
    /// With `as_one`, all files make one run, as if there were no package.
    pub(super) fn new(inputs: &'a [Input], as_one: bool) -> Self {
        let packages = Packages::find(if as_one { &[] } else { inputs });
        let mut survey = Self {
            inputs,
            packages,
            by_place: HashMap::default(),
            runs: BTreeMap::new(),
            chart_templates: HashSet::default(),
            kustomizations: Vec::new(),
        };
        let starters = survey.starters();
        let is_kpts = |input: &Input| {
            survey.packages.around(&input.place).is_some_and(|package| survey.expander(package).is_some())
        };
        let (kustomizations, taken) = kustomized::find(if as_one { &[] } else { inputs }, is_kpts);
        survey.kustomizations = kustomizations;
        let mut reader = Reader::default();
        let is_left = |(file, input): &(FileId, &Input)| {
            !matches!(input.origin, Origin::Flag | Origin::Definitions) && !taken.contains(file)
        };
        for (file, input) in inputs.iter().enumerate().filter(is_left) {
            if input.origin != Origin::Ignored {
                survey.by_place.insert(&input.place, file);
            }
            if input.place.ends_with("Chart.yaml") {
                survey.chart_templates.insert(input.place.with_file_name("templates"));
            }
            let starter = survey.packages.around(&input.place).and_then(|package| starters.get(package).copied());
            let run = survey.runs.entry(starter).or_default();
            run.files.push(file);
            if input.gives_resources()
                && input.mentions("FunctionConfig")
                && read(&mut reader, file, input).iter().flatten().any(|document| has_function_config(&document.item))
            {
                run.function_configs.push(file);
            }
        }
        for starter in starters.into_iter().collect::<BTreeSet<_>>() {
            for (above, _) in
                survey.packages.lineage(Some(starter)).skip(1).take(LEVELS_IN_VIEW).filter(|(_, above)| above.expands())
            {
                survey.runs.entry(Some(above)).or_default().below.push(starter);
            }
        }
        survey
    }

    /// For each package, the one whose run it is part of: itself, unless it leaves its Workloads to a parent.
    fn starters(&self) -> Vec<PackageId> {
        let starter = |(id, package): (PackageId, &KptPackage<'_>)| {
            if package.our_entries().next().is_some() { id } else { self.expander(id).unwrap_or(id) }
        };
        self.packages.all.iter().enumerate().map(starter).collect()
    }

    /// The package whose entry expands this one's Workloads. A package with mutators is left alone by its parents.
    pub(super) fn expander(&self, package: PackageId) -> Option<PackageId> {
        let (id, nearest) = self.packages.lineage(Some(package)).find(|(_, above)| !above.mutators().is_empty())?;
        nearest.expands().then_some(id)
    }

    /// What a run needs to see of the others.
    pub(super) fn background(
        &self,
        starter: Option<PackageId>,
        run: &Run,
        configs: &[FileId],
    ) -> BTreeMap<FileId, fn(&Item) -> bool> {
        let mut background = BTreeMap::new();
        if starter.is_none() {
            return background;
        }
        // FunctionConfigs describe the server, so they hold for every package that brings none of its own.
        let loose = self.runs.get(&None).map_or(&[][..], |loose| &loose.function_configs);
        let shared = if run.function_configs.is_empty() { configs } else { loose };
        background.extend(shared.iter().map(|file| -> Background { (*file, has_function_config) }));

        // The parents' pipelines go over this package's objects too.
        let expander = starter.and_then(|starter| self.expander(starter));
        let parents = self.packages.lineage(starter).skip(1);
        for (_, parent) in parents.filter(|(id, parent)| Some(*id) == expander || parent.has_other_mutators()) {
            let places = parent.mutators().iter().filter_map(|entry| parent.config_file(entry));
            let files = places.filter_map(|place| self.by_place.get(place.as_path()).copied()).chain([parent.file]);
            background.extend(files.map(|file| -> Background { (file, |item| !matches!(item.role, Role::Workload)) }));
        }
        // A package that only checks gets its layers from the one that expands it.
        let above = expander
            .filter(|it| Some(*it) != starter)
            .and_then(|it| self.runs.get(&Some(it)))
            .into_iter()
            .flat_map(|run| &run.files);
        for file in above.filter(|file| {
            self.inputs.get(**file).is_some_and(|it| it.mentions("WorkloadDefaults") || it.mentions("WorkloadOverlay"))
        }) {
            background.entry(*file).or_insert(|item| item.layer().is_some());
        }
        let below = run.below.iter().filter_map(|starter| self.runs.get(&Some(*starter))).flat_map(|run| &run.files);
        background.extend(below.map(|file| -> Background { (*file, |_| true) }));
        for file in &run.files {
            background.remove(file);
        }
        background
    }

    pub(super) fn function_configs(&self) -> Vec<FileId> {
        self.runs.values().flat_map(|run| run.function_configs.iter().copied()).collect()
    }
}

fn has_function_config(item: &Item) -> bool {
    item.function_configs().next().is_some()
}
