//! The seal: a short hash of what an object means, in parts, so that a function's work can be told from an edit.
//!
//! Seals are stored in users' repositories. A change to anything that is hashed here needs a new `VERSION`.

use smol_str::SmolStr;
use twox_hash::XxHash3_64;

use crate::kube::compare::Normal;
use crate::package::{Object, annotation};
use crate::pipeline::Function;
use crate::yaml::{Node, Value};

const VERSION: &str = "s1";
const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// The fields that one of the followed functions writes, or all the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Namespace,
    Labels,
    Annotations,
    Image,
    Rest,
}

impl Part {
    pub(super) const ALL: [Self; 5] = [Self::Namespace, Self::Labels, Self::Annotations, Self::Image, Self::Rest];

    /// The part that holds a field. `keys` lead to it from the object's root.
    pub(super) fn of(kind: &str, keys: &[&str]) -> Self {
        let mut parts = (1..=keys.len()).filter_map(|length| Self::starting_at(kind, keys.get(..length)?));
        parts.next().unwrap_or(Self::Rest)
    }

    fn starting_at(kind: &str, keys: &[&str]) -> Option<Self> {
        Some(match keys {
            ["metadata" | "subjects", "namespace"] => Self::Namespace,
            [.., "metadata", "labels"] | [.., "matchLabels"] => Self::Labels,
            ["spec", "selector"] if kind == "Service" => Self::Labels,
            [.., "metadata", "annotations"] => Self::Annotations,
            [.., "containers" | "initContainers", "image"] => Self::Image,
            _ => return None,
        })
    }

    pub(super) fn writer(self) -> Option<Function> {
        match self {
            Self::Namespace => Some(Function::Namespace),
            Self::Labels => Some(Function::Labels),
            Self::Annotations => Some(Function::Annotations),
            Self::Image => Some(Function::Image),
            Self::Rest => None,
        }
    }

    /// Where its digits stand in a seal.
    fn digits(self) -> std::ops::Range<usize> {
        let start = VERSION.len() + 3 * self as usize;
        start..start + if self == Self::Rest { 6 } else { 3 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Seal(SmolStr);

impl Seal {
    pub(super) fn of(meaning: &Normal) -> Self {
        let mut parts = Parts {
            kind: meaning.text("kind").unwrap_or_default(),
            keys: Vec::with_capacity(16),
            bytes: Part::ALL.map(|_| Vec::with_capacity(1000)),
        };
        parts.add(meaning, Part::Rest);
        let mut text = String::with_capacity(Part::Rest.digits().end) + VERSION;
        for (part, bytes) in Part::ALL.iter().zip(&parts.bytes) {
            // A seal finds slips, not forgeries, and every render takes one of every object.
            let hash = XxHash3_64::oneshot(bytes).to_le_bytes().into_iter().take(part.digits().len());
            text.extend(hash.filter_map(|byte| DIGITS.get(usize::from(byte) % DIGITS.len()).copied().map(char::from)));
        }
        Self(text.into())
    }

    /// The seal that an object carries. One of another version, or a damaged one, counts as none.
    pub(super) fn on(object: &Node) -> Option<Self> {
        let text = object.at(&["metadata", "annotations"])?.text(annotation::SEAL)?;
        let is_readable = text.len() == Part::Rest.digits().end
            && text.strip_prefix(VERSION)?.bytes().all(|digit| DIGITS.contains(&digit));
        is_readable.then(|| Self(text.into()))
    }

    pub(super) fn agrees(&self, other: &Self, part: Part) -> bool {
        self.0.get(part.digits()) == other.0.get(part.digits())
    }
}

/// What a seal covers: the object without its layout, its defaults and the annotations that are not the user's.
pub(super) fn meaning(object: &Node) -> Normal {
    Normal::of(object, annotation::is_reserved)
}

pub(crate) fn seal(object: &mut Object<'_>) {
    let Seal(text) = Seal::of(&meaning(object));
    object.annotate(annotation::SEAL, text);
}

/// The bytes to hash for each part. A tag and a length come before each value, so that no two trees give the same.
struct Parts<'a> {
    kind: &'a str,
    keys: Vec<&'a str>,
    bytes: [Vec<u8>; 5],
}

impl<'a> Parts<'a> {
    fn write(&mut self, part: Part, tag: u8, text: &[u8]) {
        if let Some(bytes) = self.bytes.get_mut(part as usize) {
            let [a, b, c, d] = (text.len() as u32).to_le_bytes();
            bytes.extend_from_slice(&[tag, a, b, c, d]);
            bytes.extend_from_slice(text);
        }
    }

    fn add(&mut self, node: &'a Node, part: Part) {
        match &node.value {
            Value::Null | Value::Broken => self.write(part, b'~', &[]),
            Value::Bool(flag) => self.write(part, b'?', &[u8::from(*flag)]),
            Value::Int(number) => self.write(part, b'#', &number.to_le_bytes()),
            Value::Plain(number) => self.write(part, b'.', number.as_bytes()),
            Value::Text(text) => self.write(part, b'"', text.as_bytes()),
            Value::List(items) => {
                self.write(part, b'[', &[]);
                items.iter().for_each(|item| self.add(item, part));
                self.write(part, b']', &[]);
            }
            Value::Map(_) => {
                self.write(part, b'{', &[]);
                self.add_entries(node, part);
                self.write(part, b'}', &[]);
            }
        }
    }

    fn add_entries(&mut self, map: &'a Node, part: Part) {
        for (key, value) in map.entries() {
            self.keys.push(key);
            match if part == Part::Rest { Part::starting_at(self.kind, &self.keys) } else { None } {
                Some(inner) => {
                    self.write(inner, b'/', self.keys.join("/").as_bytes());
                    self.add(value, inner);
                }
                // A function adds this map where it is absent, so the map itself must not count.
                _ if key == "metadata" && !value.entries().is_empty() => self.add_entries(value, part),
                _ => {
                    self.write(part, b':', key.as_bytes());
                    self.add(value, part);
                }
            }
            self.keys.pop();
        }
    }
}
