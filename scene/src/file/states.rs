//! Reads and writes render, light and stage states, by the names and types that `hal6-api` declares for them.

use hal6_api::{Argument, Color, StateEnum, StateInfo, StateValue, ValueType, Wrap};

use super::json::Json;
use super::node::{Node, Value};
use crate::Result;

/// The state that an object's entry sets.
pub fn read<S: StateEnum>(entry: &Node) -> Result<S> {
    let info: &StateInfo<S> = entry.choose(S::KIND, entry.key, S::table().iter().map(|info| (&info.name, info)))?;
    let dword = read_dword(entry, info.value_type)?;
    info.with_dword(dword).ok_or_else(|| entry.expected(format_args!("a value of {}", info.name)))
}

fn read_dword(node: &Node, value_type: ValueType) -> Result<u32> {
    Ok(match value_type {
        ValueType::Bool => node.read::<bool>()?.to_dword(),
        ValueType::Integer => node.read()?,
        ValueType::Float => node.read::<f32>()?.to_dword(),
        ValueType::Color => node.read::<Color>()?.to_dword(),
        ValueType::Wrap => node.read::<Wrap>()?.to_dword(),
        ValueType::Argument => node.read::<Argument>()?.to_dword(),
        ValueType::Enum(values) => match node.json {
            Json::Text(word) => node.choose("value", word, values.iter().copied())?,
            // `ZENABLE` is an enumeration that also takes `true` and `false`.
            _ if values.contains(&("TRUE", 1)) => node.read::<bool>()?.to_dword(),
            _ => return Err(node.expected(format_args!("a name such as {:?}", values[0].0))),
        },
    })
}

/// A state's name and value, or `None` if there is no such state.
pub fn write(state: impl StateEnum) -> Option<(&'static str, Json)> {
    let (info, dword) = state.info_and_dword()?;
    let value = match info.value_type {
        ValueType::Bool => bool::from_dword(dword)?.write(),
        ValueType::Integer => dword.write(),
        ValueType::Float => f32::from_dword(dword)?.write(),
        ValueType::Color => Color::from_dword(dword)?.write(),
        ValueType::Wrap => Wrap::from_dword(dword)?.write(),
        ValueType::Argument => Argument::from_dword(dword)?.write(),
        ValueType::Enum(values) => Json::text(values.iter().find(|&&(_, value)| value == dword)?.0),
    };
    Some((&info.name, value))
}
