//! What the rules ask of a package. A `Package` has caches that pin its lifetime; behind this trait it can be borrowed
//! for as short a time as the generated objects are.

use crate::package::{Families, Item, Package, Resource, families};

pub(crate) trait PackageView {
    fn resource<'i>(&self, item: &'i Item) -> Option<Resource<'i>>;

    /// `Service web (in sub/web.yaml)`
    fn located(&self, item: &Item) -> String;

    fn families(&self) -> Families<'_>;
}

impl PackageView for Package<'_> {
    fn resource<'i>(&self, item: &'i Item) -> Option<Resource<'i>> {
        Package::resource(self, item)
    }

    fn located(&self, item: &Item) -> String {
        self.layout.located(item)
    }

    fn families(&self) -> Families<'_> {
        families(self)
    }
}
