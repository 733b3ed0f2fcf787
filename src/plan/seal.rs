//! The seal: a short hash of what an object means, in parts, so that a function's work can be told from an edit.
//!
//! Seals are stored in users' repositories. A change to anything that is hashed here needs a new [`Format`].

use std::fmt;

use smol_str::{SmolStr, ToSmolStr};
use twox_hash::XxHash3_64;

use crate::kube::compare::Normal;
use crate::package::{Object, annotation};
use crate::pipeline::Function;
use crate::yaml::{Node, Value};

const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const LONG_HASH: usize = 6;
/// No container can have this name.
const JOB_NAME: &str = "metadata.name";
/// The final seal of an object that the later mutators did not change.
pub(super) const UNCHANGED: &str = "unchanged";

/// The fields that one of the followed functions writes, or all the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Part {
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

    fn digits(self, format: Format) -> usize {
        match (self, format) {
            (Self::Rest, _) => LONG_HASH,
            (Self::Image, Format::Lines) => 0,
            _ => 3,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Parts(u8);

impl Parts {
    pub(super) fn has(self, part: Part) -> bool {
        self.0 & 1 << part as u8 != 0
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Part> + Clone {
        Part::ALL.into_iter().filter(move |part| self.has(*part))
    }
}

impl FromIterator<Part> for Parts {
    fn from_iter<I: IntoIterator<Item = Part>>(parts: I) -> Self {
        Self(parts.into_iter().fold(0, |bits, part| bits | 1 << part as u8))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    /// `s1`: one word. Release 0.2.0 wrote it on every object.
    Word,
    /// `s2`, for objects with containers. Each image has a line above the word, and so has a Job's name, which holds a
    /// hash of its images. Git merges changes of two lines only if an unchanged line stands between them, so a blank
    /// one does.
    Lines,
}

impl Format {
    fn prefix(self) -> &'static str {
        match self {
            Self::Word => "s1",
            Self::Lines => "s2",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Seal {
    format: Format,
    /// A container's name and the hash of its image.
    lines: Vec<(SmolStr, SmolStr)>,
    /// By [`Part`].
    hashes: [SmolStr; 5],
}

impl Seal {
    pub(super) fn of(meaning: &Normal) -> Self {
        let has_pods = Object::from(&**meaning).pod_template().is_some();
        Self::in_format(meaning, if has_pods { Format::Lines } else { Format::Word })
    }

    fn in_format(meaning: &Normal, format: Format) -> Self {
        let mut hasher = Hasher {
            kind: meaning.text("kind").unwrap_or_default(),
            format,
            keys: Vec::with_capacity(16),
            bytes: Part::ALL.map(|_| Vec::with_capacity(1000)),
            lines: Vec::new(),
        };
        hasher.add(meaning, Part::Rest);
        let bytes_of = |part: Part| hasher.bytes.get(part as usize).map_or(&[][..], Vec::as_slice);
        let hashes = Part::ALL.map(|part| hash(bytes_of(part), part.digits(format)));
        Self { format, lines: hasher.lines, hashes }
    }

    /// The seal of the object as it was built. A damaged one fits no object, so that it hides no edit.
    pub(super) fn on(object: &Node) -> Option<Self> {
        object.at(&["metadata", "annotations", annotation::SEAL]).map(Self::read)
    }

    /// The seal of the object as its pipeline left it.
    pub(super) fn final_on(object: &Node) -> Option<Self> {
        let text = object.at(&["metadata", "annotations", annotation::FINAL_SEAL])?;
        if text.as_str() == Some(UNCHANGED) { Self::on(object) } else { Some(Self::read(text)) }
    }

    fn read(text: &Node) -> Self {
        let damaged = || Self { format: Format::Word, lines: Vec::new(), hashes: Default::default() };
        text.as_str().and_then(Self::parse).unwrap_or_else(damaged)
    }

    fn parse(text: &str) -> Option<Self> {
        let words: Vec<_> = text.split_ascii_whitespace().collect();
        let (lines, [last]) = words.as_chunks() else { return None };
        let format = [Format::Word, Format::Lines].into_iter().find(|format| last.starts_with(format.prefix()))?;
        let mut digits = last.chars().skip(format.prefix().len());
        let hashes = Part::ALL.map(|part| digits.by_ref().take(part.digits(format)).collect());
        let lines = lines.iter().map(|[name, hash]| (SmolStr::new(name), SmolStr::new(hash))).collect();
        digits.next().is_none().then_some(Self { format, lines, hashes })
    }

    /// The parts in which the object is not the one that was sealed.
    pub(super) fn mismatches(&self, meaning: &Normal) -> Parts {
        let actual = Self::in_format(meaning, self.format);
        let differs = |part: &Part| {
            self.hashes.get(*part as usize) != actual.hashes.get(*part as usize)
                || !self.lines_of(*part).eq(actual.lines_of(*part))
        };
        Part::ALL.into_iter().filter(differs).collect()
    }

    fn lines_of(&self, part: Part) -> impl Iterator<Item = &(SmolStr, SmolStr)> {
        self.lines.iter().filter(move |(name, _)| part == if name == JOB_NAME { Part::Rest } else { Part::Image })
    }
}

impl fmt::Display for Seal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|(name, hash)| write!(f, "{name} {hash}\n\n"))?;
        f.write_str(self.format.prefix())?;
        self.hashes.iter().try_for_each(|hash| f.write_str(hash))
    }
}

/// What a seal covers: the object without its layout, its defaults and the annotations that are not the user's.
pub(crate) fn meaning(object: &Node) -> Normal {
    Normal::of(object, annotation::is_reserved)
}

pub(crate) fn seal_of(object: &Node) -> SmolStr {
    Seal::of(&meaning(object)).to_smolstr()
}

/// True as well if it has none.
pub(crate) fn fits_its_seal(object: &Node) -> bool {
    Seal::final_on(object).or_else(|| Seal::on(object)).is_none_or(|seal| seal.mismatches(&meaning(object)).is_empty())
}

/// A fast hash is enough: it only has to detect accidental edits.
fn hash(bytes: &[u8], digits: usize) -> SmolStr {
    let hash = XxHash3_64::oneshot(bytes).to_le_bytes().into_iter().take(digits);
    hash.filter_map(|byte| DIGITS.get(usize::from(byte) % DIGITS.len()).copied().map(char::from)).collect()
}

/// The bytes to hash for each part. A tag and a length come before each value, so that no two trees give the same.
struct Hasher<'a> {
    kind: &'a str,
    format: Format,
    keys: Vec<&'a str>,
    bytes: [Vec<u8>; 5],
    lines: Vec<(SmolStr, SmolStr)>,
}

impl<'a> Hasher<'a> {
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
        let has_lines = self.format == Format::Lines;
        for (key, value) in map.entries() {
            self.keys.push(key);
            match if part == Part::Rest { Part::starting_at(self.kind, &self.keys) } else { None } {
                Some(Part::Image) if has_lines => self.add_line(map.text("name").unwrap_or_default(), value),
                Some(inner) => {
                    self.write(inner, b'/', self.keys.join("/").as_bytes());
                    self.add(value, inner);
                }
                None if has_lines && self.kind == "Job" && self.keys == ["metadata", "name"] => {
                    self.add_line(JOB_NAME, value);
                }
                // A function adds this map where it is absent, so the map itself must not count.
                None if key == "metadata" && !value.entries().is_empty() => self.add_entries(value, part),
                None => {
                    self.write(part, b':', key.as_bytes());
                    self.add(value, part);
                }
            }
            self.keys.pop();
        }
    }

    fn add_line(&mut self, name: &str, value: &Node) {
        let is_word = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_graphic());
        let hash = hash(value.as_str().unwrap_or_default().as_bytes(), LONG_HASH);
        self.lines.push((if is_word { name } else { "unnamed" }.into(), hash));
    }
}
