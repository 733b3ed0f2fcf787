//! One resource of a run: its header, and its body once that has been asked for.

use std::sync::OnceLock;

use smol_str::SmolStr;

use crate::finding::{Finding, Report, Rule, Subject};
use crate::kube::Kind;
use crate::yaml::{Node, Span, Tree};

/// An item's position among the items of a run.
pub(crate) type ItemId = usize;

#[derive(Debug, Default)]
pub(crate) struct Item {
    pub subject: Subject,
    pub span: Span,
    /// Where `metadata.name` is written.
    pub name_span: Span,
    /// Empty unless the host is `kpt fn render` or Porch.
    pub package_path: SmolStr,
    pub marks: Marks,
    pub role: Role,
    /// Filled from the start unless the role is `Foreign` or `Generated`. `None` inside means that it can't be read.
    pub body: OnceLock<Option<Box<Tree>>>,
}

/// What an item's annotations say about it and its host.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Marks {
    pub local_config: bool,
    pub function: bool,
    pub from_kpt: bool,
    pub from_kustomize: bool,
    pub selected: bool,
    pub allows_rules: bool,
}

/// What an item is to this function.
#[derive(Debug, Default)]
pub(crate) enum Role {
    #[default]
    Foreign,
    /// One of this function's kinds, with a typo that has been reported.
    Misspelt,
    Workload,
    Layer(LayerKind),
    Settings,
    /// A ConfigMap that is the functionConfig.
    ConfigMap,
    Kptfile,
    FunctionConfig,
    /// A `List` or a typed list, with its items.
    List(Box<[Item]>),
    /// An object from an earlier run.
    Generated(Box<Ownership>),
}

/// The kinds that are merged into Workloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum LayerKind {
    Defaults,
    Overlay,
}

#[derive(Debug, Default)]
pub(crate) struct Ownership {
    /// `[NAMESPACE/]NAME` of the Workload.
    pub owner: SmolStr,
    pub generated_name: Option<SmolStr>,
    pub external: bool,
    /// The annotations that its successor inherits.
    pub placement: Vec<(SmolStr, SmolStr)>,
}

/// A Workload, as its objects name it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Owner {
    /// The directory of its kpt package.
    pub package: String,
    /// `[NAMESPACE/]NAME`
    pub name: SmolStr,
}

/// An item with its body.
#[derive(Clone, Copy)]
pub(crate) struct Resource<'a> {
    pub item: &'a Item,
    pub tree: &'a Tree,
}

impl<'a> Resource<'a> {
    /// Empty if it has none. An overlay may have set another than the item's.
    pub(crate) fn namespace(self) -> &'a str {
        self.tree.root.at(&["metadata", "namespace"]).and_then(Node::as_str).unwrap_or_default()
    }
    pub(crate) fn report<'r>(self, findings: &'r mut Vec<Finding>) -> Report<'r>
    where
        'a: 'r,
    {
        Report::new(&self.item.subject, &self.tree.places, findings)
    }
}

impl Item {
    /// The item with its body, if that has been read. [`super::Package::resource`] reads a foreign one.
    pub(crate) fn resource(&self) -> Option<Resource<'_>> {
        Some(Resource { item: self, tree: self.body.get()?.as_deref()? })
    }

    pub(crate) fn workload(&self) -> Option<Resource<'_>> {
        if matches!(self.role, Role::Workload) { self.resource() } else { None }
    }

    pub(crate) fn layer(&self) -> Option<(LayerKind, Resource<'_>)> {
        if let Role::Layer(kind) = self.role { Some((kind, self.resource()?)) } else { None }
    }

    pub(crate) fn kptfile(&self) -> Option<Resource<'_>> {
        if matches!(self.role, Role::Kptfile) { self.resource() } else { None }
    }

    /// The item itself if it is a FunctionConfig, or those that it lists.
    pub(crate) fn function_configs(&self) -> impl Iterator<Item = Resource<'_>> {
        self.with_listed().filter(|item| matches!(item.role, Role::FunctionConfig)).filter_map(Self::resource)
    }

    /// What a list holds, with the items of inner lists.
    pub(crate) fn listed(&self) -> &[Self] {
        if let Role::List(items) = &self.role { items } else { &[] }
    }

    /// The item, and then whatever it lists.
    pub(crate) fn with_listed(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::once(self).chain(self.listed())
    }

    pub(crate) fn ownership(&self) -> Option<&Ownership> {
        if let Role::Generated(ownership) = &self.role { Some(ownership) } else { None }
    }

    pub(crate) fn kind(&self) -> Option<Kind> {
        Kind::of(&self.subject.api_version, &self.subject.kind)
    }

    /// Whether this is a functionConfig as kustomize sends one.
    pub(crate) fn is_kustomize_config(&self) -> bool {
        self.marks.from_kustomize || (self.marks.function && self.subject.path.is_empty())
    }

    /// A finding about the item as a whole.
    pub(crate) fn finding(&self, rule: Rule, message: &str) -> Finding {
        Finding::new(rule, &self.subject, "metadata.name", self.name_span, message)
    }
}
