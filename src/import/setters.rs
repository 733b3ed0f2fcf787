//! Proves that each `# kpt-set:` comment sets in the Workload what it set in the originals, and nothing else.

use foldhash::HashMap;

use super::comments::{Note, Notes};
use super::obstacle::Obstacle;
use super::original::{Original, Originals};
use super::proof::{expand, prove};
use super::writer::write;
use crate::package::Object;
use crate::settings::Settings;
use crate::yaml::{Node, Place, Scalar, Value};

const NO_FIELD: &str = "no field of a Workload gives just the value that this `# kpt-set:` comment sets";

/// `placed` are the Workload's comments.
pub(super) fn check(
    workload: &Node,
    placed: &Notes,
    covered: &[&Original<'_>],
    originals: &Originals<'_>,
    settings: &Settings,
) -> Result<(), Vec<Obstacle>> {
    let notes = covered.iter().flat_map(|original| originals.notes_of(original));
    if notes.clone().all(|(_, note)| note.setter().is_none()) {
        return Ok(());
    }
    let mut landed = HashMap::default();
    each_setter(workload, placed, &mut |pattern, node| landed.extend([(pattern, node)]));
    let mut lost = Vec::new();
    for original in covered {
        each_setter(&original.object, &originals.notes, &mut |pattern, node| {
            if landed.get(pattern).is_none_or(|field| !field.means(node)) {
                lost.push(Obstacle::new(node.place, NO_FIELD));
            }
        });
    }
    let is_gone = |(_, note): &(&Place, &Note)| note.setter().is_some_and(|pattern| !landed.contains_key(pattern));
    lost.extend(notes.clone().filter(is_gone).map(|(place, _)| Obstacle::new(*place, NO_FIELD)));
    if !lost.is_empty() {
        return Err(lost);
    }

    // Give each setter another value on both sides. If a Workload refuses one, the check above has to do.
    let mut steps = HashMap::default();
    for pattern in notes.filter_map(|(_, note)| note.setter()) {
        let step = u8::try_from(steps.len() % 9).unwrap_or_default() + 1;
        steps.entry(pattern).or_insert(step);
    }
    let varied = |node: &Node, notes| {
        let mut node = node.clone();
        vary(&mut node, notes, &steps);
        node
    };
    let workload = varied(workload, placed);
    let Some(built) = write(&workload, Notes::new()).ok().and_then(|text| expand(&text, &workload, settings).ok())
    else {
        return Ok(());
    };
    let objects: Vec<Object<'static>> =
        covered.iter().map(|original| varied(&original.object, &originals.notes).into()).collect();
    prove(&built, &objects.iter().collect::<Vec<_>>()).map_err(|obstacles| {
        let reason = "a Workload would derive this from a field with another `# kpt-set:` comment than it has";
        obstacles.into_iter().map(|obstacle| Obstacle::new(obstacle.place, reason)).collect()
    })
}

fn each_setter<'a>(node: &'a Node, notes: &'a Notes, visit: &mut impl FnMut(&'a str, &'a Node)) {
    if let Some(pattern) = notes.get(&node.place).and_then(Note::setter) {
        visit(pattern, node);
    }
    let children = node.items().iter().chain(node.entries().iter().map(|(_, value)| value));
    children.for_each(|child| each_setter(child, notes, visit));
}

fn vary(node: &mut Node, notes: &Notes, steps: &HashMap<&str, u8>) {
    if let Some(step) = notes.get(&node.place).and_then(|note| steps.get(note.setter()?)) {
        match node.scalar() {
            Some(Scalar::Int(number)) => node.value = Value::Int(number.saturating_add((*step).into())),
            Some(Scalar::Text(text)) => node.value = Value::Text(varied_text(text, *step).into()),
            _ => {}
        }
    }
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| vary(item, notes, steps)),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, value)| vary(value, notes, steps)),
        _ => {}
    }
}

/// Another text of the same format. A word with a capital may be one of a fixed set, so it stays.
fn varied_text(text: &str, step: u8) -> String {
    let last_digit = text.rfind(|c: char| c.is_ascii_digit()).and_then(|index| text.split_at_checked(index));
    match last_digit.and_then(|(start, rest)| Some((start, rest.bytes().next()?, rest.get(1..)?))) {
        Some((start, digit, end)) => format!("{start}{}{end}", (digit - b'0' + step) % 10),
        None if text.starts_with(|c: char| c.is_ascii_uppercase()) => text.to_owned(),
        None => format!("{text}{}", char::from(b'a' + step)),
    }
}
