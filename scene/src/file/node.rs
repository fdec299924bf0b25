//! A cursor into the JSON tree that knows its path from the root, so that every error can say where it is.

use std::fmt;

use super::json::Json;
use crate::names::alike;
use crate::{Error, Result};

/// Below this likeness, from 0 to 1, the nearest name is no help, and up to so many are listed instead.
const FAINT_LIKENESS: f64 = 0.5;
const MOST_LISTED: usize = 16;

/// A type that a scene file can hold. Reading what `write` gave returns an equal value.
pub trait Value: Sized {
    fn read(node: &Node) -> Result<Self>;
    fn write(&self) -> Json;
}

/// A value and where it is. It prints as its path in the file, such as `commands[3].draw.mesh`.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub json: &'a Json,
    /// The value's key, if it is in an object.
    pub key: &'a str,
    /// The value's index, if it is in a list.
    index: Option<usize>,
    parent: Option<&'a Node<'a>>,
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = self.key.escape_debug();
        match (self.parent, self.index) {
            (None, _) => Ok(()),
            (Some(parent), Some(index)) => write!(f, "{parent}[{index}]"),
            (Some(Node { parent: None, .. }), None) => write!(f, "{key}"),
            (Some(parent), None) => write!(f, "{parent}.{key}"),
        }
    }
}

impl<'a> Node<'a> {
    pub fn root(json: &'a Json) -> Self {
        Self { json, key: "", index: None, parent: None }
    }

    pub fn read<T: Value>(&self) -> Result<T> {
        T::read(self)
    }

    pub fn error(&self, cause: impl fmt::Display) -> Error {
        Error::input(cause).at(self)
    }

    /// The error for a value that is not `wanted`.
    pub fn expected(&self, wanted: impl fmt::Display) -> Error {
        let found = match self.json {
            Json::List(items) => format!("a list of {}", items.len()),
            Json::Object(_) => "an object".into(),
            Json::Text(text) => quoted(text),
            scalar => scalar.to_string(),
        };
        self.error(format!("expected {wanted}, found {found}"))
    }

    pub fn text(&self) -> Result<&'a str> {
        match self.json {
            Json::Text(text) => Ok(text),
            _ => Err(self.expected("a string")),
        }
    }

    /// The members of a list.
    pub fn items(&self) -> Result<impl ExactSizeIterator<Item = Node<'_>>> {
        let Json::List(items) = self.json else {
            return Err(self.expected("a list"));
        };
        Ok(items.iter().enumerate().map(|(index, json)| Node { json, key: "", index: Some(index), parent: Some(self) }))
    }

    /// The members of an object, as they were written.
    pub fn entries(&self) -> Result<impl ExactSizeIterator<Item = Node<'_>>> {
        let Json::Object(entries) = self.json else {
            return Err(self.expected("an object"));
        };
        Ok(entries.iter().map(|(key, json)| Node { json, key, index: None, parent: Some(self) }))
    }

    /// The members of an object that may have each of `keys` once, and no other.
    pub fn fields<const N: usize>(&self, keys: [&'static str; N]) -> Result<[Field<'_>; N]> {
        let mut fields = keys.map(|key| Field { key, node: None, parent: self });
        for entry in self.entries()? {
            let known = entry.choose("key", entry.key, keys.into_iter().zip(0..))?;
            if fields[known].node.replace(entry).is_some() {
                return Err(entry.error("this key is given twice"));
            }
        }
        Ok(fields)
    }

    /// The choice whose name is `word`, in any letter case. If there is none, suggests some.
    pub fn choose<N: AsRef<str>, T>(
        &self,
        kind: &str,
        word: &str,
        choices: impl Iterator<Item = (N, T)> + Clone,
    ) -> Result<T> {
        let word = word.trim();
        if let Some((_, choice)) = choices.clone().find(|(name, _)| alike(name.as_ref(), word)) {
            return Ok(choice);
        }
        let likeness = |name: &str| {
            let (word, name) = (shorten(word).to_ascii_uppercase(), shorten(name).to_ascii_uppercase());
            let after_prefix = word.split_once('_').map_or("", |(_, rest)| rest);
            let [whole, bare] = [&word, after_prefix].map(|word| strsim::normalized_damerau_levenshtein(word, &name));
            whole.max(bare)
        };
        let few: Vec<_> = choices.clone().take(MOST_LISTED + 1).map(|(name, _)| quoted(name.as_ref())).collect();
        let scored = choices.map(|(name, _)| (likeness(name.as_ref()), name));
        let advice = match scored.min_by(|a, b| b.0.total_cmp(&a.0)) {
            Some((..FAINT_LIKENESS, _)) if few.len() <= MOST_LISTED => format!("the choices are {}", few.join(", ")),
            Some((_, nearest)) => format!("the nearest is {}", quoted(nearest.as_ref())),
            None if kind == "key" => "this object takes none".into(),
            None => "the scene has none".into(),
        };
        Err(self.error(format!("unknown {kind} {}; {advice}", quoted(word))))
    }
}

/// A key that an object may have.
pub struct Field<'a> {
    pub node: Option<Node<'a>>,
    key: &'static str,
    parent: &'a Node<'a>,
}

impl<'a> Field<'a> {
    pub fn required(&self) -> Result<&Node<'a>> {
        self.node.as_ref().ok_or_else(|| self.parent.error(format!("the key {:?} is missing", self.key)))
    }

    pub fn read<T: Value>(&self) -> Result<T> {
        self.required()?.read()
    }

    pub fn optional<T: Value>(&self) -> Result<Option<T>> {
        self.node.as_ref().map(T::read).transpose()
    }

    pub fn or<T: Value>(&self, default: T) -> Result<T> {
        Ok(self.optional()?.unwrap_or(default))
    }

    /// Refuses the key, if it is there.
    pub fn forbid(&self, why: &str) -> Result<()> {
        self.node.map_or(Ok(()), |node| Err(node.error(why)))
    }
}

/// As much of a user's word as a message needs.
fn shorten(word: &str) -> &str {
    word.char_indices().nth(60).map_or(word, |(end, _)| &word[..end])
}

fn quoted(word: &str) -> String {
    format!("{:?}", shorten(word))
}
