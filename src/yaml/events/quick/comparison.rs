//! Compares text with a node straight from the scanner's marks, which is quicker than making a tree of it.

use std::borrow::Cow;

use super::mark::{Form, Mark};
use crate::yaml::events::token::{Event, Style};
use crate::yaml::scalar::{is_null, is_surely_string};
use crate::yaml::tree::{Node, Value};

/// Up to here it is cheap to compare each key with all before it.
const MOST_KEYS: usize = 32;

/// The keys and values of a map of strings.
pub(crate) type Strings<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

pub(super) struct Comparison<'a, 'm> {
    pub source: &'a str,
    pub marks: std::slice::Iter<'m, Mark>,
    /// What the text has in the map that is not compared.
    pub excepted: Strings<'a>,
}

impl<'a> Comparison<'a, '_> {
    /// Succeeds if the next marks mean the node, with its keys in its order. `except` leads to a map of strings that may
    /// differ, and is empty off the way there.
    pub(super) fn node(&mut self, node: &Node, except: &[&str]) -> Option<()> {
        let mark = self.marks.next()?;
        match (&node.value, mark.form) {
            (Value::List(items), Form::Open { is_map: false, .. }) => {
                items.iter().try_for_each(|item| self.node(item, &[]))?;
                self.close()
            }
            (Value::Map(_), Form::Open { is_map: true, .. }) => self.entries(node, except),
            (Value::Text(text), _) => (*text == *self.string(mark)?).then_some(()),
            _ => {
                let Event::Scalar { text, style: Style::Plain, .. } = mark.token(self.source).event else {
                    return None;
                };
                let value = if is_null(&text) { Value::Null } else { Value::Plain(text.into()) };
                Node::new(node.place, value).means(node).then_some(())
            }
        }
    }

    fn entries(&mut self, map: &Node, except: &[&str]) -> Option<()> {
        let is_excepted = |key: &str| matches!(except, [last] if *last == key);
        let mut wanted = map.entries().iter().filter(|(key, _)| !is_excepted(key));
        let mut has_excepted = false;
        while self.close().is_none() {
            let key = self.key()?;
            if is_excepted(&key) && !std::mem::replace(&mut has_excepted, true) {
                self.read_excepted()?;
                continue;
            }
            let (_, value) = wanted.next().filter(|(name, _)| *name == *key)?;
            self.node(value, except.strip_prefix(&[&*key]).unwrap_or_default())?;
        }
        wanted.next().is_none().then_some(())
    }

    fn read_excepted(&mut self) -> Option<()> {
        self.marks.next().filter(|mark| matches!(mark.form, Form::Open { is_map: true, .. }))?;
        while self.close().is_none() {
            let entry = (self.key()?, self.marks.next().and_then(|mark| self.string(mark))?);
            if self.excepted.len() == MOST_KEYS || self.excepted.iter().any(|(key, _)| *key == entry.0) {
                return None;
            }
            self.excepted.push(entry);
        }
        Some(())
    }

    /// Takes the next mark only if it ends a collection.
    fn close(&mut self) -> Option<()> {
        self.marks.as_slice().first().filter(|mark| mark.form == Form::Close)?;
        self.marks.next().map(drop)
    }

    /// As in a tree, a key is its text whatever that looks like.
    #[inline]
    fn key(&mut self) -> Option<Cow<'a, str>> {
        let Event::Scalar { text, .. } = self.marks.next()?.token(self.source).event else { return None };
        (text != "<<" && !is_null(&text)).then_some(text)
    }

    #[inline]
    fn string(&self, mark: &Mark) -> Option<Cow<'a, str>> {
        let Event::Scalar { text, style, .. } = mark.token(self.source).event else { return None };
        (style == Style::Text || is_surely_string(&text)).then_some(text)
    }
}
