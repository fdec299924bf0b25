//! The design as a graph of cells and of the connections between them.

use std::collections::HashMap;

use crate::chip::{Block, Point};
use crate::{Error, delays, package, yosys};

/// The cells that nextpnr packs into the I/O tile of the port that they are wired to.
const PAD_CELLS: [&str; 3] = ["TRELLIS_IO", "IDDRX", "ODDRX"];

/// What decides where a cell can go.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// It goes anywhere in the fabric, and takes this area. A LUT with its flip-flop takes 1.
    Logic(f32),
    Hard(Block),
    /// It is at a port.
    Fixed(Point),
}

pub(crate) struct Cell {
    pub name: String,
    pub kind: Kind,
    pub clock_to_output: f32,
}

/// The way from a net's driver to one of its sinks.
pub(crate) struct Connection {
    pub net: u64,
    pub from: usize,
    pub to: usize,
    /// How many sinks the net has.
    pub fanout: usize,
    /// The delays apart from the wire's.
    pub input: delays::Input,
}

/// A design for the ECP5-85F, with its ports on their pins.
pub struct Netlist {
    /// In the order of their names, with the ports last.
    pub(crate) cells: Vec<Cell>,
    pub(crate) connections: Vec<Connection>,
}

impl Netlist {
    /// Reads the module `hal6` of yosys's JSON, and takes the ports' positions from the text of an LPF file.
    pub fn read(json: &str, constraints: &str) -> Result<Self, Error> {
        let mut module = serde_json::from_str::<yosys::File>(json)?.modules.hal6;
        // These only record the modules that yosys flattened.
        module.cells.retain(|_, cell| cell.r#type != "$scopeinfo");
        let pads = pad_nets(&module, &package::ports(constraints)?);
        let mut cells = Vec::from_iter(module.cells.iter().map(|(name, cell)| Cell {
            name: name.clone(),
            kind: pad_position(cell, &pads).map_or_else(|| kind(&cell.r#type), Kind::Fixed),
            clock_to_output: delays::clock_to_output(cell),
        }));

        let mut drivers = HashMap::new();
        let mut sinks = Vec::new();
        for (index, cell) in module.cells.values().enumerate() {
            for pin in cell.pins() {
                if pin.is_output {
                    drivers.insert(pin.net, (index, delays::output(cell, pin.port)));
                } else {
                    sinks.push((pin.net, index, delays::input(cell, pin.port)));
                }
            }
        }
        for (name, port) in &module.ports {
            for (net, &point) in port.bits.iter().filter_map(|bit| pads.get_key_value(&bit.as_u64()?)) {
                if drivers.contains_key(net) {
                    sinks.push((
                        *net,
                        cells.len(),
                        delays::Input { delay: 0.0, is_endpoint: true, is_dedicated: false },
                    ));
                } else {
                    drivers.insert(*net, (cells.len(), 0.0));
                }
                cells.push(Cell { name: name.clone(), kind: Kind::Fixed(point), clock_to_output: 0.0 });
            }
        }

        sinks.sort_by_key(|&(net, ..)| net);
        let mut connections = Vec::new();
        for sinks in sinks.chunk_by(|a, b| a.0 == b.0) {
            let Some(&(from, output_delay)) = drivers.get(&sinks[0].0) else { continue };
            for &(net, to, mut input) in sinks {
                input.delay += output_delay;
                // A flip-flop shares a slice with the logic that drives it alone.
                input.is_dedicated |= sinks.len() == 1 && cells[to].kind == kind("TRELLIS_FF") && is_lut(&cells[from]);
                connections.push(Connection { net, from, to, fanout: sinks.len(), input });
            }
        }
        Ok(Self { cells, connections })
    }

    /// The hard blocks of one kind, as indices into the cells.
    pub(crate) fn blocks(&self, block: Block) -> Vec<usize> {
        Vec::from_iter((0..self.cells.len()).filter(|&cell| self.cells[cell].kind == Kind::Hard(block)))
    }
}

/// A LUT counts for more than a flip-flop, since it has more wires.
fn kind(cell_type: &str) -> Kind {
    let area = match cell_type {
        "LUT4" => 0.6,
        "TRELLIS_FF" => 0.4,
        "CCU2C" => 1.2,
        "TRELLIS_DPR16X4" => 4.0,
        _ => 0.01,
    };
    Block::of(cell_type).map_or(Kind::Logic(area), Kind::Hard)
}

fn is_lut(cell: &Cell) -> bool {
    matches!(cell.kind, Kind::Logic(_)) && cell.kind != kind("TRELLIS_FF")
}

fn pad_position(cell: &yosys::Cell, pads: &HashMap<u64, Point>) -> Option<Point> {
    let is_pad =
        cell.attributes.syn_useioff.is_some() || PAD_CELLS.iter().any(|prefix| cell.r#type.starts_with(prefix));
    is_pad.then(|| cell.pins().find_map(|pin| pads.get(&pin.net).copied()))?
}

/// The position of each net that is a port, or is on the inner side of a port's bidirectional buffer.
fn pad_nets(module: &yosys::Module, ports: &HashMap<&str, Point>) -> HashMap<u64, Point> {
    let mut pads = HashMap::new();
    for (name, port) in &module.ports {
        for (index, bit) in port.bits.iter().enumerate() {
            let point = ports.get(format!("{name}[{index}]").as_str()).or(ports.get(name.as_str()));
            pads.extend(bit.as_u64().zip(point.copied()));
        }
    }
    for buffer in module.cells.values().filter(|cell| cell.r#type == "TRELLIS_IO") {
        if let Some(point) = buffer.pins().find(|pin| pin.port == "B").and_then(|pin| pads.get(&pin.net).copied()) {
            pads.extend(buffer.pins().map(|pin| (pin.net, point)));
        }
    }
    pads
}
