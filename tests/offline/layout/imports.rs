//! Which file of a crate needs which other. A path leads through re-exports to the file that defines its item.
//! `mod x;`, `pub use` and code under `#[cfg(test)]` need nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::tokens::Token::{self, Group, Text};
use super::tokens::{is_word, tokens};

/// The text of each file, by its path below `src/`.
pub(crate) type Sources = BTreeMap<String, String>;
pub(crate) type Graph<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;
type Path<'a> = Vec<&'a str>;

#[derive(Default)]
struct Module<'a> {
    file: &'a str,
    defined: HashSet<&'a str>,
    /// What each `use` binds, public or not.
    bound: HashMap<&'a str, Path<'a>>,
    globs: Vec<Path<'a>>,
    /// The paths in its code and its private `use`s.
    needed: Vec<Path<'a>>,
}

#[derive(Default)]
struct Crate<'a> {
    modules: HashMap<Path<'a>, Module<'a>>,
}

enum Target<'a> {
    Module(Path<'a>),
    ItemIn(&'a str),
}

pub(crate) fn between_files(sources: &Sources) -> Graph<'_> {
    let mut all = Crate::default();
    all.read_file(sources, &[]);
    let mut graph = Graph::new();
    for (name, module) in &all.modules {
        for path in &module.needed {
            if let Some(Target::ItemIn(file)) = all.resolve(name, path)
                && file != module.file
            {
                graph.entry(module.file).or_default().insert(file);
            }
        }
    }
    graph
}

impl<'a> Crate<'a> {
    fn read_file(&mut self, sources: &'a Sources, name: &[&'a str]) {
        let stem = if name.is_empty() { "lib".to_owned() } else { name.join("/") };
        let found = [".rs", "/mod.rs"].iter().find_map(|end| sources.get_key_value(&format!("{stem}{end}")));
        let (file, text) = found.unwrap_or_else(|| panic!("the module {stem} has no file"));
        self.read(sources, name, file, &tokens(text));
    }

    fn read(&mut self, sources: &'a Sources, name: &[&'a str], file: &'a str, mut rest: &[Token<'a>]) {
        let ends_item = |token: &Token<'_>| matches!(token, Text(";") | Group('{', _));
        loop {
            let module = self.modules.entry(name.to_vec()).or_insert_with(|| Module { file, ..Module::default() });
            rest = match rest {
                [] => return,
                [Text("#"), Group('[', attribute), item @ ..] if *attribute == tokens("cfg(test)") => {
                    item.iter().position(ends_item).map_or(&[][..], |end| &item[end + 1..])
                }
                [Text("mod"), Text(child), body, rest @ ..] if ends_item(body) => {
                    let child = [name, &[child]].concat();
                    match body {
                        Group(_, body) => self.read(sources, &child, file, body),
                        Text(_) => self.read_file(sources, &child),
                    }
                    rest
                }
                [Text("pub"), Text("use"), rest @ ..] | [Text("pub"), Group('(', _), Text("use"), rest @ ..] => {
                    module.read_use(rest, true)
                }
                [Text("use"), rest @ ..] => module.read_use(rest, false),
                [Text("fn" | "struct" | "enum" | "trait" | "type" | "const" | "static"), Text(item), rest @ ..] => {
                    module.defined.insert(item);
                    rest
                }
                // A field or a method is no path.
                [Text("."), Text(_), rest @ ..] => rest,
                [Text(first), rest @ ..] if is_word(first) => {
                    let (mut path, mut rest) = (vec![*first], rest);
                    while let [Text("::"), Text(step), after @ ..] = rest {
                        path.push(step);
                        rest = after;
                    }
                    module.needed.push(path);
                    rest
                }
                [Group(_, inner), rest @ ..] => {
                    self.read(sources, name, file, inner);
                    rest
                }
                [Text(_), rest @ ..] => rest,
            };
        }
    }

    /// Nothing, if the path starts outside the crate or at a local name.
    fn resolve(&self, from: &[&'a str], path: &[&'a str]) -> Option<Target<'a>> {
        let mut at = from.to_vec();
        for (index, step) in path.iter().enumerate() {
            let target = match *step {
                "crate" => Target::Module(Vec::new()),
                "super" => Target::Module(at.split_last()?.1.to_vec()),
                "self" => continue,
                _ => match self.look_up(&at, step, index + 1 == path.len()) {
                    Some(target) => target,
                    None if index == 0 => return None,
                    // A macro may have defined it.
                    None => Target::ItemIn(self.modules[&at].file),
                },
            };
            match target {
                Target::Module(module) => at = module,
                item => return Some(item),
            }
        }
        Some(Target::Module(at))
    }

    /// A function may share its name with a module, but only the module has paths below it.
    fn look_up(&self, at: &[&'a str], name: &'a str, is_last: bool) -> Option<Target<'a>> {
        let (module, child) = (&self.modules[at], [at, &[name]].concat());
        let has_child = self.modules.contains_key(&child);
        // `use anyhow::anyhow` does not lead to itself.
        let bound = module.bound.get(name).filter(|path| has_child || path[0] != name);
        if has_child && !(is_last && (bound.is_some() || module.defined.contains(name))) {
            return Some(Target::Module(child));
        }
        if let Some(path) = bound {
            return self.resolve(at, path);
        }
        if module.defined.contains(name) {
            return Some(Target::ItemIn(module.file));
        }
        let is_in_crate = |glob: &&Path<'a>| {
            ["crate", "super", "self"].contains(&glob[0]) || self.modules.contains_key(&[at, &glob[..1]].concat())
        };
        module.globs.iter().filter(is_in_crate).find_map(|glob| match self.resolve(at, glob)? {
            Target::Module(other) if self.modules[&other].defined.contains(name) => self.look_up(&other, name, is_last),
            _ => None,
        })
    }
}

impl<'a> Module<'a> {
    /// Returns what follows the statement.
    fn read_use<'t>(&mut self, rest: &'t [Token<'a>], is_public: bool) -> &'t [Token<'a>] {
        let (tree, rest) = rest.split_at(rest.iter().position(|token| *token == Text(";")).unwrap_or(0));
        self.bind(Vec::new(), tree, is_public);
        rest
    }

    fn bind(&mut self, mut path: Path<'a>, tree: &[Token<'a>], is_public: bool) {
        let name = match tree {
            [Text(step), Text("::"), rest @ ..] => return self.bind([path, vec![step]].concat(), rest, is_public),
            [Group(_, branches)] => {
                let branches = branches.split(|token| *token == Text(","));
                return branches.for_each(|branch| self.bind(path.clone(), branch, is_public));
            }
            // A final `self` asks for the module, where a function has the same name.
            [Text("*")] => return self.globs.push([path, vec!["self"]].concat()),
            [Text(last), alias @ ..] => {
                let own_name = if *last == "self" { path[path.len() - 1] } else { last };
                path.push(last);
                if let [Text("as"), Text(alias)] = alias { alias } else { own_name }
            }
            _ => return,
        };
        if !is_public {
            self.needed.push(path.clone());
        }
        if name != "_" {
            self.bound.insert(name, path);
        }
    }
}
