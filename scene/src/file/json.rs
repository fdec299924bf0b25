//! JSON as a tree that keeps an object's entries as they were written: in order, repeats included.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::{Error, Result};

#[derive(Debug)]
pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(Box<str>),
    List(Box<[Json]>),
    Object(Box<[(Box<str>, Json)]>),
}

impl Json {
    pub fn parse(text: &str) -> Result<Self> {
        serde_json::from_str(text).map_err(|error| Error::in_json(&error, text))
    }

    pub fn text(text: impl fmt::Display) -> Self {
        Self::Text(text.to_string().into())
    }

    pub fn object<'a>(entries: impl IntoIterator<Item = (&'a str, Json)>) -> Self {
        Self::Object(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// Writes the value on one line, or with a line for each member if it is a large one.
    fn print(&self, f: &mut fmt::Formatter<'_>, depth: usize, spread: bool) -> fmt::Result {
        let (brackets, members): (_, Vec<_>) = match self {
            Self::Null => return f.write_str("null"),
            Self::Bool(switch) => return write!(f, "{switch}"),
            Self::Number(number) if *number == 0.0 || (1e-5..1e10).contains(&number.abs()) => {
                return write!(f, "{number}");
            }
            Self::Number(number) => return write!(f, "{number:e}"),
            Self::Text(text) => return write!(f, "{}", serde_json::Value::from(&**text)),
            Self::List(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
            Self::Object(entries) => (['{', '}'], entries.iter().map(|(key, value)| (Some(&**key), value)).collect()),
        };
        write!(f, "{}", brackets[0])?;
        for (index, (key, value)) in members.iter().enumerate() {
            match (spread, index) {
                (false, 0) => {}
                (false, _) => f.write_str(", ")?,
                (true, _) => write!(f, "{}\n{}", if index == 0 { "" } else { "," }, "  ".repeat(depth + 1))?,
            }
            if let Some(key) = key {
                write!(f, "{}: ", serde_json::Value::from(*key))?;
            }
            let large = value.holds_objects() && (depth == 0 || key.is_some()) && spread;
            value.print(f, depth + 1, large)?;
        }
        if spread {
            write!(f, "\n{}", "  ".repeat(depth))?;
        }
        write!(f, "{}", brackets[1])
    }

    fn holds_objects(&self) -> bool {
        let is_or_holds = |value: &Self| matches!(value, Self::Object(_)) || value.holds_objects();
        match self {
            Self::List(items) => items.iter().any(is_or_holds),
            Self::Object(entries) => entries.iter().any(|(_, value)| is_or_holds(value)),
            _ => false,
        }
    }
}

/// A whole file, with a line for each texture, vertex and command.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.print(f, 0, true)
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, switch: bool) -> Result<Json, E> {
        Ok(Json::Bool(switch))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        Ok(Json::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Json::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| object.next_entry().transpose()).collect::<Result<_, _>>().map(Json::Object)
    }
}
