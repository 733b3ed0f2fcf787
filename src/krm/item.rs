//! One resource of a run. Only the few kinds that the function reads keep their content.

use smol_str::SmolStr;

use super::backends::Backend;
use crate::finding::Report;
use crate::finding::Rule;
use crate::finding::{Finding, Subject};
use crate::yaml::{Raw, Span, Tree};

/// An item's position among the items of a run.
pub type ItemId = usize;

#[derive(Debug, Default)]
pub struct Item {
    pub subject: Subject,
    pub span: Span,
    /// Where `metadata.name` is written.
    pub name_span: Span,
    /// Empty unless the host is `kpt fn render` or Porch.
    pub package_path: SmolStr,
    pub marks: Marks,
    pub body: Body,
}

/// What an item's annotations say about it and its host.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    pub local_config: bool,
    pub function: bool,
    pub from_kpt: bool,
    pub from_kustomize: bool,
    pub selected: bool,
}

#[derive(Debug, Default)]
pub enum Body {
    #[default]
    Foreign,
    /// One of this function's kinds, with a slip that has been reported.
    Misspelt,
    Workload(Box<Tree>),
    Settings(Box<Tree>),
    /// Read only as the functionConfig.
    ConfigMap(Box<Tree>),
    Kptfile(Box<Tree>),
    FunctionConfig(Box<Tree>),
    /// The FunctionConfigs in a `List` or a `FunctionConfigList`.
    List(Box<[Item]>),
    Generated(Box<Generated>),
    /// A user's own Ingress or HTTPRoute.
    Routes(Box<[Backend]>),
}

/// An object from an earlier run.
#[derive(Debug)]
pub struct Generated {
    pub ownership: Ownership,
    pub content: Raw,
}

#[derive(Debug, Default)]
pub struct Ownership {
    /// `[NAMESPACE/]NAME` of the Workload.
    pub owner: SmolStr,
    pub generated_name: Option<SmolStr>,
    pub external: bool,
    /// The annotations that its successor inherits.
    pub placement: Vec<(SmolStr, SmolStr)>,
}

/// An item that the function reads, with its content.
#[derive(Clone, Copy)]
pub struct Resource<'a> {
    pub item: &'a Item,
    pub tree: &'a Tree,
}

impl<'a> Resource<'a> {
    pub fn report<'r>(self, findings: &'r mut Vec<Finding>) -> Report<'r>
    where
        'a: 'r,
    {
        Report::new(&self.item.subject, &self.tree.places, findings)
    }
}

impl Item {
    pub fn workload(&self) -> Option<Resource<'_>> {
        if let Body::Workload(tree) = &self.body { Some(Resource { item: self, tree }) } else { None }
    }

    pub fn kptfile(&self) -> Option<Resource<'_>> {
        if let Body::Kptfile(tree) = &self.body { Some(Resource { item: self, tree }) } else { None }
    }

    /// The item itself if it is a FunctionConfig, or those that it lists.
    pub fn function_configs(&self) -> impl Iterator<Item = Resource<'_>> {
        let items = if let Body::List(items) = &self.body { items } else { std::slice::from_ref(self) };
        items.iter().filter_map(|item| match &item.body {
            Body::FunctionConfig(tree) => Some(Resource { item, tree }),
            _ => None,
        })
    }

    pub fn generated(&self) -> Option<&Generated> {
        if let Body::Generated(generated) = &self.body { Some(generated) } else { None }
    }

    /// Whether this is a functionConfig as kustomize sends one.
    pub fn is_kustomize_config(&self) -> bool {
        self.marks.from_kustomize || (self.marks.function && self.subject.path.is_empty())
    }

    /// A finding about the item as a whole.
    pub fn finding(&self, rule: Rule, message: &str) -> Finding {
        Finding::new(rule, &self.subject, "metadata.name", self.name_span, message)
    }
}
