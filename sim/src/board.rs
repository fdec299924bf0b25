//! The boards that can be simulated.

use std::sync::LazyLock;

use hal6_api::{Error, Result};
use hal6_bsp::{Board, cu, ft232h, sdram, ulx3s};
use hal6_driver::LinkKind;
use rust_hdl::prelude::generate_verilog_unchecked;

use crate::{Backend, Pins, Simulator, Top, built};

/// The SDRAM's wait after power-up, cut short: it is no part of any frame.
const POWER_UP_MICROSECONDS: u32 = 2;

impl Top for ulx3s::Simulated {
    fn pins(&mut self) -> Pins<'_> {
        Pins { clock: &mut self.clock, rx: &mut self.rx, tx: &mut self.tx, busy: &self.busy, fault: &self.fault }
    }

    fn explain(fault: u8) -> String {
        match fault.checked_sub(128) {
            Some(fault) => format!("the FT232H was misused: {}", ft232h::describe_fault(fault)),
            None => format!("the SDRAM was misused: {}", sdram::describe_fault(fault)),
        }
    }
}

impl Top for cu::Simulated {
    fn pins(&mut self) -> Pins<'_> {
        Pins { clock: &mut self.clock, rx: &mut self.rx, tx: &mut self.tx, busy: &self.busy, fault: &self.fault }
    }

    fn explain(fault: u8) -> String {
        format!("fault {fault}")
    }
}

impl Simulator {
    /// Simulates a board, with its memory and its video output.
    pub fn new(board: Board, backend: &Backend) -> Result<Self> {
        match board {
            Board::Ulx3s => start(board, ulx3s, &[], backend),
            Board::Cu | Board::CuV2 => start(board, cu::Simulated::default, &[], backend),
            _ => Err(unsupported(board)),
        }
    }

    /// The same, behind a link with its real rate and a round trip of 1 ms, so that [`Transport::now`] tells the time
    /// that a program would see. An FT232H's bytes go through a model of the chip, and the board's pins.
    ///
    /// [`Transport::now`]: hal6_driver::Transport::now
    pub fn over(board: Board, backend: &Backend, link: LinkKind) -> Result<Self> {
        let plugged = || ulx3s::Simulated::with_ft232h(POWER_UP_MICROSECONDS, true);
        let simulator = match (link, board, backend) {
            // Its bytes go through its UART bit by bit already.
            (LinkKind::Uart, _, Backend::Built(_)) => return Self::new(board, backend),
            (LinkKind::Uart, ..) => Self::new(board, backend)?,
            (_, _, Backend::Built(_)) => return Err(Error::Unsupported("an FT232H on a design that was built".into())),
            (LinkKind::Ft232h, Board::Ulx3s, _) => start(board, plugged, &[ulx3s::FT232H_PLUSARG], backend)?,
            _ => return Err(Error::Unsupported(format!("an FT232H on the board {board}"))),
        };
        Ok(simulator.behind(link, board.baud()))
    }

    /// The Verilog that is simulated for a board. [`Backend::Verilog`] takes an edited copy.
    pub fn verilog(board: Board) -> Result<String> {
        // It takes a second to write, so simulators share it.
        static WIDE: LazyLock<String> = LazyLock::new(|| verilog_of(ulx3s));
        static COMPACT: LazyLock<String> = LazyLock::new(|| verilog_of(cu::Simulated::default));
        match board {
            Board::Ulx3s => Ok(WIDE.clone()),
            Board::Cu | Board::CuV2 => Ok(COMPACT.clone()),
            _ => Err(unsupported(board)),
        }
    }
}

fn ulx3s() -> ulx3s::Simulated {
    ulx3s::Simulated::new(POWER_UP_MICROSECONDS)
}

fn start<T: Top>(board: Board, make: fn() -> T, plusargs: &[&str], backend: &Backend) -> Result<Simulator> {
    let clock_hz = board.clock_hz();
    match backend {
        Backend::Native => hal6_rtl::elaborate(|| Simulator::of(make(), clock_hz, backend)),
        Backend::Built(folder) => Simulator::verilated::<T>(|| built::verilog(board, folder), &[], clock_hz, backend),
        _ => Simulator::verilated::<T>(|| Simulator::verilog(board), plusargs, clock_hz, backend),
    }
}

/// The tests check the boards' wiring, which spares each run the time.
fn verilog_of<T: Top>(make: impl FnOnce() -> T + Send) -> String {
    hal6_rtl::elaborate(|| {
        let mut top = make();
        top.connect_all();
        generate_verilog_unchecked(&top)
    })
}

fn unsupported(board: Board) -> Error {
    Error::Unsupported(format!("simulating the board {board}"))
}
