//! What can be wrong with a netlist, its pins or a floorplan.

/// Bad input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not yosys's JSON with a module called `hal6`.
    #[error("this is not a netlist of hal6 from yosys: {0}")]
    Netlist(#[from] serde_json::Error),
    /// The constraints put a port on a ball that the package has no I/O on.
    #[error("the port {port} is on {ball}, which is not an I/O ball of the CABGA381 package")]
    UnknownBall {
        /// The port.
        port: String,
        /// The ball.
        ball: String,
    },
    /// The design does not fit the chip.
    #[error("the design has {cells} {kind}, and the ECP5-85F has {sites}")]
    TooManyCells {
        /// The kind of cell, in the plural.
        kind: &'static str,
        /// How many the design has.
        cells: usize,
        /// How many the chip has.
        sites: usize,
    },
    /// A floorplan's text has a mistake.
    #[error("line {line}: {problem}")]
    Syntax {
        /// The line, counted from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
}
