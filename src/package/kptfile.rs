//! The functions that a Kptfile's pipeline names.

use crate::yaml::{Node, Tree};

pub(crate) fn mutators(kptfile: &Tree) -> &[Node] {
    kptfile.root.get("pipeline").map_or(&[], |pipeline| pipeline.list("mutators"))
}

/// What an entry's image or executable is called, with the node that says so.
pub(crate) fn function_name(entry: &Node) -> Option<(&str, &Node)> {
    if let Some(image) = entry.get("image") {
        let repository = image.as_str()?.split('@').next()?;
        return Some((repository.rsplit('/').next()?.split(':').next()?, image));
    }
    let exec = entry.get("exec")?;
    let command = exec.as_str()?.trim_start();
    let program = match command.chars().next()? {
        quote @ ('"' | '\'') => command.split(quote).nth(1)?,
        _ => command.split_whitespace().next()?,
    };
    let name = program.rsplit(['/', '\\']).next()?;
    Some((name.strip_suffix(".exe").unwrap_or(name), exec))
}
