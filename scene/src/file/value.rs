//! How each type of value is written in a scene file.

use hal6_api::glam::{Mat4, Vec2, Vec3, Vec4};
use hal6_api::{self as api, Argument, Color, SdkEnum, Source, Wrap};

use super::json::Json;
use super::node::{Node, Value};
use crate::Result;

impl Value for bool {
    fn read(node: &Node) -> Result<Self> {
        match node.json {
            Json::Bool(switch) => Ok(*switch),
            Json::Text(word) => node.choose("switch", word, [("TRUE", true), ("FALSE", false)].into_iter()),
            _ => Err(node.expected("true or false")),
        }
    }

    fn write(&self) -> Json {
        Json::Bool(*self)
    }
}

impl Value for f32 {
    fn read(node: &Node) -> Result<Self> {
        match *node.json {
            Json::Number(number) if (number as f32).is_finite() => Ok(number as f32),
            Json::Number(number) => Err(node.error(format!("{number:e} is not finite as a 32-bit float"))),
            _ => Err(node.expected("a finite number")),
        }
    }

    /// The shortest decimal, in all but the rare case that it comes back changed by way of `f64`.
    fn write(&self) -> Json {
        let short = self.to_string().parse().ok().filter(|&short: &f64| short as f32 == *self);
        Json::Number(short.unwrap_or(f64::from(*self)))
    }
}

/// A whole number up to `max`, as a number or a `"0x…"` string.
fn whole_number(node: &Node, max: u32) -> Option<u32> {
    let number = match node.json {
        Json::Number(number) => Some(*number as u32).filter(|&whole| f64::from(whole) == *number),
        Json::Text(text) => u32::from_str_radix(text.trim().to_ascii_lowercase().strip_prefix("0x")?, 16).ok(),
        _ => None,
    };
    number.filter(|&number| number <= max)
}

macro_rules! whole_numbers {
    ($($Type:ty: $max:expr),*) => {$(
        impl Value for $Type {
            fn read(node: &Node) -> Result<Self> {
                let number = whole_number(node, $max).map(|number| number as Self);
                number.ok_or_else(|| node.expected(format_args!("a whole number from 0 to {}", $max)))
            }

            fn write(&self) -> Json {
                Json::Number(*self as f64)
            }
        }
    )*};
}
whole_numbers!(u16: 0xffff, u32: u32::MAX, usize: u32::MAX);

impl Value for Color {
    fn read(node: &Node) -> Result<Self> {
        whole_number(node, u32::MAX).map(Color).ok_or_else(|| node.expected("a colour as \"0xAARRGGBB\""))
    }

    fn write(&self) -> Json {
        Json::text(self)
    }
}

impl Value for String {
    fn read(node: &Node) -> Result<Self> {
        node.text().map(Self::from)
    }

    fn write(&self) -> Json {
        Json::text(self)
    }
}

/// Writes values as a list.
pub fn list<'a, T: Value + 'a>(values: impl IntoIterator<Item = &'a T>) -> Json {
    Json::List(values.into_iter().map(T::write).collect())
}

impl<T: Value> Value for Vec<T> {
    fn read(node: &Node) -> Result<Self> {
        node.items()?.map(|item| item.read()).collect()
    }

    fn write(&self) -> Json {
        list(self)
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    fn read(node: &Node) -> Result<Self> {
        let wrong_length = || node.expected(format_args!("a list of {N}"));
        if !matches!(node.json, Json::List(items) if items.len() == N) {
            return Err(wrong_length());
        }
        node.read::<Vec<T>>()?.try_into().map_err(|_| wrong_length())
    }

    fn write(&self) -> Json {
        list(self)
    }
}

/// `null`, or a value.
impl<T: Value> Value for Option<T> {
    fn read(node: &Node) -> Result<Self> {
        match node.json {
            Json::Null => Ok(None),
            _ => node.read().map(Some),
        }
    }

    fn write(&self) -> Json {
        self.as_ref().map_or(Json::Null, T::write)
    }
}

/// Declares that a type is written as another.
macro_rules! written_as {
    ($Type:ty, $Written:ty, $from:expr, $to:expr) => {
        impl Value for $Type {
            fn read(node: &Node) -> Result<Self> {
                node.read::<$Written>().map($from)
            }

            fn write(&self) -> Json {
                <$Written>::write(&$to(self))
            }
        }
    };
}
written_as!(Vec2, [f32; 2], Vec2::from, Vec2::to_array);
written_as!(Vec3, [f32; 3], Vec3::from, Vec3::to_array);
// A Direct3D row is a glam column.
written_as!(Mat4, [[f32; 4]; 4], |rows| Mat4::from_cols_array_2d(&rows), Mat4::to_cols_array_2d);

/// A colour as RGB or RGBA floats.
impl Value for Vec4 {
    fn read(node: &Node) -> Result<Self> {
        match node.read::<Vec<f32>>()?[..] {
            [r, g, b] => Ok(Self::new(r, g, b, 1.0)),
            [r, g, b, a] => Ok(Self::new(r, g, b, a)),
            _ => Err(node.expected("a list of 3 or 4")),
        }
    }

    fn write(&self) -> Json {
        self.to_array().write()
    }
}

/// The value of an enumeration that `word` names.
pub fn named<T: SdkEnum>(node: &Node, kind: &str, word: &str) -> Result<T> {
    node.choose(kind, word, T::ALL.iter().map(|&value| (value.name(), value)))
}

macro_rules! named_values {
    ($($Enum:ident)*) => {$(
        impl Value for api::$Enum {
            fn read(node: &Node) -> Result<Self> {
                match node.json {
                    Json::Text(word) => named(node, "value", word),
                    _ => Err(node.expected(format_args!("a name such as {:?}", Self::ALL[0].name()))),
                }
            }

            fn write(&self) -> Json {
                Json::text(self)
            }
        }
    )*};
}
named_values!(Format LightType Primitive TargetFormat);

/// A source and its modifiers, joined by `|`.
impl Value for Argument {
    fn read(node: &Node) -> Result<Self> {
        let sources = Source::ALL.iter().map(|&source| (source.name(), Some(source), false));
        let words = sources.chain([("COMPLEMENT", None, true), ("ALPHAREPLICATE", None, false)]);
        let (mut found, mut complement, mut alpha_replicate) = (Vec::new(), false, false);
        for word in node.text()?.split('|') {
            match node.choose("argument", word, words.clone().map(|meaning| (meaning.0, meaning)))? {
                (_, Some(source), _) => found.push(source),
                (_, None, true) => complement = true,
                (_, None, false) => alpha_replicate = true,
            }
        }
        match found[..] {
            [source] => Ok(Self { source, complement, alpha_replicate }),
            _ => Err(node.expected("one source, such as TEXTURE, beside any modifiers")),
        }
    }

    fn write(&self) -> Json {
        let complement = if self.complement { "|COMPLEMENT" } else { "" };
        let replicate = if self.alpha_replicate { "|ALPHAREPLICATE" } else { "" };
        Json::text(format_args!("{}{complement}{replicate}", self.source))
    }
}

/// `U` and `V` joined by `|`, or their bits as a number.
impl Value for Wrap {
    fn read(node: &Node) -> Result<Self> {
        let flag = |word| node.choose("flag", word, [("U", 1), ("V", 2), ("NONE", 0), ("0", 0), ("", 0)].into_iter());
        let bits = match (whole_number(node, 3), node.json) {
            (Some(bits), _) => bits,
            (None, Json::Text(text)) => text.split('|').try_fold(0, |bits, word| flag(word).map(|bit| bits | bit))?,
            (None, _) => return Err(node.expected("\"U\", \"V\", \"U|V\" or 0")),
        };
        Ok(Self { u: bits & 1 != 0, v: bits & 2 != 0 })
    }

    fn write(&self) -> Json {
        Json::text(["NONE", "U", "V", "U|V"][usize::from(self.u) + 2 * usize::from(self.v)])
    }
}
