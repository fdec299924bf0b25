//! The parts of yosys's JSON netlist that placement needs.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

#[derive(Deserialize)]
pub struct File {
    pub modules: Modules,
}

#[derive(Deserialize)]
pub struct Modules {
    pub hal6: Module,
}

#[derive(Deserialize)]
pub struct Module {
    #[serde(default)]
    pub ports: BTreeMap<String, Port>,
    pub cells: BTreeMap<String, Cell>,
}

#[derive(Deserialize)]
pub struct Port {
    /// Each is a net's number, or a string for a constant.
    pub bits: Vec<Value>,
}

#[derive(Deserialize)]
pub struct Cell {
    pub r#type: String,
    #[serde(default)]
    pub parameters: Parameters,
    #[serde(default)]
    pub attributes: Attributes,
    #[serde(default)]
    port_directions: BTreeMap<String, Direction>,
    #[serde(default)]
    connections: BTreeMap<String, Vec<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub struct Parameters {
    /// The clock of a multiplier's output register.
    pub reg_output_clk: Option<String>,
}

#[derive(Default, Deserialize)]
pub struct Attributes {
    /// Marks a flip-flop that goes in an I/O tile.
    pub syn_useioff: Option<IgnoredAny>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Input,
    Output,
    Inout,
}

/// One bit of a cell's port.
pub struct Pin<'a> {
    pub port: &'a str,
    pub net: u64,
    pub is_output: bool,
}

impl Cell {
    /// The pins that are not tied to a constant. Clocks have a network of their own, so their pins are left out.
    pub fn pins(&self) -> impl Iterator<Item = Pin<'_>> {
        let signals = self.connections.iter().filter(|(port, _)| !port.contains("CLK") && *port != "WCK");
        signals.flat_map(|(port, bits)| {
            let is_output = self.port_directions.get(port) == Some(&Direction::Output);
            bits.iter().filter_map(Value::as_u64).map(move |net| Pin { port, net, is_output })
        })
    }
}
