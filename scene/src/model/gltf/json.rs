//! Parses the JSON of a glTF file in bounded memory. What is never drawn is passed over without being stored.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::{Error, Result};

/// The most values that are stored. A small object takes a hundred times as much memory as its text.
const MOST_VALUES: usize = 4_000_000;

/// The keys of the document that matter.
const KEPT: [&str; 15] = [
    "accessors",
    "asset",
    "bufferViews",
    "buffers",
    "extensionsRequired",
    "extensionsUsed",
    "images",
    "materials",
    "meshes",
    "nodes",
    "samplers",
    "scene",
    "scenes",
    "skins",
    "textures",
];

/// The document without its animations, cameras and `extras`, and the number of values in it.
pub fn parse(text: &str) -> Result<(Value, usize)> {
    let (mut parser, count) = (serde_json::Deserializer::from_str(text), Cell::new(0));
    let document = Reader { level: Level::Document, count: &count }.deserialize(&mut parser);
    let document = document.and_then(|document| parser.end().map(|()| document));
    Ok((document.map_err(|error| Error::in_json(&error, text))?, count.get()))
}

#[derive(Clone, Copy)]
enum Level {
    Document,
    /// All the objects of one kind. In version 1 they have names, of which `extras` may be one.
    Collection,
    Inner,
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    level: Level,
    count: &'a Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.count.set(self.count.get() + 1);
        if self.count.get() > MOST_VALUES {
            return Err(de::Error::custom(format_args!("the model is past the limit of {MOST_VALUES} JSON values")));
        }
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, switch: bool) -> Result<Value, E> {
        Ok(switch.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| list.next_element_seed(Self { level: Level::Inner, ..self }).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Value, A::Error> {
        let mut entries = Map::new();
        while let Some(key) = object.next_key::<String>()? {
            let level = match (self.level, key.as_str()) {
                (Level::Document, "asset") | (Level::Collection, _) => Some(Level::Inner),
                (Level::Document, key) => KEPT.contains(&key).then_some(Level::Collection),
                (Level::Inner, key) => (key != "extras").then_some(Level::Inner),
            };
            if let Some(level) = level {
                entries.insert(key, object.next_value_seed(Self { level, ..self })?);
            } else {
                object.next_value::<IgnoredAny>()?;
            }
        }
        Ok(entries.into())
    }
}
