//! The shape of `src/`: folders with one job each, and imports that run one way.

mod imports;
mod tokens;

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

use imports::{Graph, Sources, between_files};

fn sources() -> Sources {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut sources, mut directories) = (Sources::new(), vec![root.clone()]);
    while let Some(directory) = directories.pop() {
        for path in fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                directories.push(path);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
                sources.insert(name, fs::read_to_string(path).unwrap());
            }
        }
    }
    sources
}

fn loose_files(sources: &Sources) -> Vec<&str> {
    let names = sources.keys().map(String::as_str);
    names.filter(|name| !name.contains('/') && !["lib.rs", "main.rs"].contains(name)).collect()
}

fn between_folders<'a>(files: &Graph<'a>) -> Graph<'a> {
    let folder = |file: &'a str| file.split('/').next().unwrap();
    let mut graph = Graph::new();
    for (from, needed) in files {
        let others = needed.iter().map(|file| folder(file)).filter(|other| *other != folder(from));
        graph.entry(folder(from)).or_default().extend(others);
    }
    graph
}

fn shortest_circle<'a>(graph: &Graph<'a>, start: &'a str) -> Option<Vec<&'a str>> {
    let (mut seen, mut paths) = (BTreeSet::new(), VecDeque::from([vec![start]]));
    while let Some(path) = paths.pop_front() {
        for next in graph.get(path.last()?).into_iter().flatten() {
            if *next == start {
                return Some(path);
            }
            if seen.insert(next) {
                paths.push_back([&path[..], &[next]].concat());
            }
        }
    }
    None
}

/// The shortest circle through each file, then through each top-level module.
fn circles(sources: &Sources) -> Vec<String> {
    let files = between_files(sources);
    let describe = |mut circle: Vec<&str>| {
        let least = (0..circle.len()).min_by_key(|index| circle[*index]).unwrap();
        circle.rotate_left(least);
        format!("{} -> {}", circle.join(" -> "), circle[0])
    };
    let within = |graph: &Graph<'_>| -> BTreeSet<_> {
        graph.keys().filter_map(|start| shortest_circle(graph, start)).map(describe).collect()
    };
    within(&files).into_iter().chain(within(&between_folders(&files))).collect()
}

#[test]
fn no_import_runs_in_a_circle() {
    let circles = circles(&sources());
    assert!(circles.is_empty(), "move what these share into a file of its own:\n{}", circles.join("\n"));
}

#[test]
fn the_root_holds_only_the_two_entry_points() {
    assert_eq!(loose_files(&sources()), [""; 0]);
}

#[test]
fn the_real_imports_are_seen() {
    let sources = sources();
    let graph = between_files(&sources);
    assert!(graph["porch/dispatch.rs"].contains("version/tag_list.rs"));
    assert!(!graph["porch/dispatch.rs"].contains("version/mod.rs"));
}

/// A crate in which `a/one.rs` needs `a/two.rs` and `b/mod.rs`, with text added to some files.
fn made_up(additions: &[(&str, &str)]) -> Sources {
    let files = [
        ("lib.rs", "mod a; mod b; pub use a::One;"),
        ("a/mod.rs", "mod one; mod two; mod three; pub use one::{One, one}; pub(crate) use three::*;"),
        ("a/one.rs", "use super::two::Two; use crate::b; pub struct One(Two); pub fn one() { b::run() }"),
        ("a/two.rs", "pub struct Two;"),
        ("a/three.rs", "pub struct Three;"),
        ("b/mod.rs", "pub fn run() {}"),
    ];
    let mut sources = Sources::new();
    for (name, text) in files.iter().chain(additions) {
        *sources.entry((*name).to_owned()).or_default() += text;
    }
    sources
}

#[test]
fn a_circle_is_found_however_it_is_spelt() {
    for text in [
        "use super::one::One;",
        "use super::One as Other;",
        "use crate::{a::{self, Three}}; fn f(_: a::One) {}",
        "use super::one::*; fn f(_: One) {}",
        "fn f() { let _ = ('\"', '{', \"//\"); crate::One::new(); }",
        "fn f<'a>(_: &'a str) { super::one() }",
        "#[cfg(test)] mod tests {} mod inner { use super::super::One; }",
    ] {
        assert_eq!(circles(&made_up(&[("a/two.rs", text)])), ["a/one.rs -> a/two.rs -> a/one.rs"], "{text}");
    }
    assert_eq!(
        circles(&made_up(&[("a/two.rs", "use super::Three;"), ("a/three.rs", "use super::One;")])),
        ["a/one.rs -> a/two.rs -> a/three.rs -> a/one.rs"]
    );
    assert_eq!(
        circles(&made_up(&[("a/mod.rs", "pub struct Shared(One);"), ("a/one.rs", "use super::Shared;")])),
        ["a/mod.rs -> a/one.rs -> a/mod.rs"]
    );
}

#[test]
fn two_folders_may_not_need_each_other_even_through_different_files() {
    assert_eq!(circles(&made_up(&[("b/mod.rs", "use crate::a::Three;")])), ["a -> b -> a"]);
}

#[test]
fn tests_comments_literals_and_re_exports_make_no_circle() {
    for text in [
        "#[cfg(test)] mod tests { use crate::a::One; }",
        "#[cfg(test)] use super::{One, Three};",
        "#[cfg(test)] fn f<A, B>() -> super::One { todo!() }",
        "/// [`super::One`]\n /* super::One */ fn f() {}",
        r##"const TEXTS: [&str; 2] = ["\" super::One", r#"" super::One"#];"##,
        "pub use super::One;",
        "use anyhow::anyhow; use super::Three; fn f(one: Three) { one.one(); anyhow!(); }",
    ] {
        assert_eq!(circles(&made_up(&[("a/two.rs", text)])), [""; 0], "{text}");
    }
}

#[test]
fn a_loose_file_is_found() {
    assert_eq!(loose_files(&made_up(&[("main.rs", ""), ("helpers.rs", "")])), ["helpers.rs"]);
}
