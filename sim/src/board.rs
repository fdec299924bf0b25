//! The boards that can be simulated.

use std::sync::LazyLock;

use hal6_api::{Error, Result};
use hal6_bsp::{Board, Rates, cu, ft232h, sdram, ulx3s};
use hal6_driver::LinkKind;
use rust_hdl_core::prelude::generate_verilog_unchecked;

use crate::{Backend, Pins, Simulator, Top, built};

/// The SDRAM's wait after power-up, cut short: it is no part of any frame.
const POWER_UP_MICROSECONDS: u32 = 2;

/// More clocks than calibration takes.
const CALIBRATION_CLOCKS: u64 = 500_000;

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

/// How a simulated board is set up.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The link that it is behind, as for [`Simulator::over`].
    pub link: Option<LinkKind>,
    /// As on [`ulx3s::Straps`].
    pub calibrate: bool,
    pub wiring: sdram::Wiring,
    /// One bit of a weight in the texture filter is inverted.
    pub faulty_sampler: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self { link: None, calibrate: false, wiring: ulx3s::Straps::usual().wiring, faulty_sampler: false }
    }
}

impl Simulator {
    /// Simulates a board, with its memory and its video output.
    pub fn new(board: Board, backend: &Backend) -> Result<Self> {
        Self::with(board, backend, Setup::default())
    }

    /// The same, behind a link with its real rate and a round trip of 1 ms, so that [`Transport::now`] tells the time
    /// that a program would see. An FT232H's bytes go through a model of the chip, and the board's pins.
    ///
    /// [`Transport::now`]: hal6_driver::Transport::now
    pub fn over(board: Board, backend: &Backend, link: LinkKind) -> Result<Self> {
        Self::with(board, backend, Setup { link: Some(link), ..Setup::default() })
    }

    /// The same, in any set-up.
    #[doc(hidden)]
    pub fn with(board: Board, backend: &Backend, setup: Setup) -> Result<Self> {
        let (is_built, ft232h) = (matches!(backend, Backend::Built(_)), setup.link == Some(LinkKind::Ft232h));
        let refuse = |what: &str| Err(Error::Unsupported(what.into()));
        if is_built && (ft232h || setup.wiring != Setup::default().wiring) {
            return refuse(if ft232h {
                "an FT232H on a design that was built"
            } else {
                "faults around a built design"
            });
        } else if ft232h && board != Board::Ulx3s {
            return refuse(&format!("an FT232H on the board {board}"));
        } else if setup.faulty_sampler && !matches!(backend, Backend::Verilator | Backend::Waveform { .. }) {
            return refuse("a planted fault in the sampler, unless Verilator runs the design's own Verilog");
        }
        let straps = ulx3s::Straps { ft232h, calibrate: setup.calibrate, wiring: setup.wiring };
        let mut simulator = match board {
            Board::Ulx3s => start(board, || ulx3s(straps), &[&straps.plusarg()], backend, setup)?,
            Board::Cu | Board::CuV2 => start(board, cu::Simulated::default, &[], backend, setup)?,
            _ => return Err(unsupported(board)),
        };
        // A built design is never idle, and its bytes go through its UART bit by bit already.
        if setup.calibrate && !is_built {
            simulator.run_until_idle(CALIBRATION_CLOCKS)?;
        }
        Ok(match setup.link {
            Some(link) if !is_built => simulator.behind(link),
            _ => simulator,
        })
    }

    /// The Verilog that is simulated for a board. [`Backend::Verilog`] takes an edited copy.
    pub fn verilog(board: Board) -> Result<String> {
        // It takes a second to write, so simulators share it.
        static WIDE: LazyLock<String> = LazyLock::new(|| verilog_of(|| ulx3s(ulx3s::Straps::usual())));
        static COMPACT: LazyLock<String> = LazyLock::new(|| verilog_of(cu::Simulated::default));
        match board {
            Board::Ulx3s => Ok(WIDE.clone()),
            Board::Cu | Board::CuV2 => Ok(COMPACT.clone()),
            _ => Err(unsupported(board)),
        }
    }
}

fn ulx3s(straps: ulx3s::Straps) -> ulx3s::Simulated {
    ulx3s::Simulated::strapped(POWER_UP_MICROSECONDS, straps)
}

fn start<T: Top>(
    board: Board,
    make: impl FnOnce() -> T + Send,
    plusargs: &[&str],
    backend: &Backend,
    setup: Setup,
) -> Result<Simulator> {
    let rates = match backend {
        Backend::Built(folder) => Rates::of_build(board, folder).map_err(|error| Error::Invalid(error.to_string()))?,
        _ => Rates::of(board),
    };
    let verilog = || match backend {
        Backend::Built(folder) => built::verilog(board, folder, rates),
        _ if setup.faulty_sampler => Ok(spoil_sampler(board, &Simulator::verilog(board)?)),
        _ => Simulator::verilog(board),
    };
    let simulator = match backend {
        Backend::Native => hal6_rtl::elaborate(|| Simulator::of(make(), rates.clock_hz, backend))?,
        _ => Simulator::verilated::<T>(verilog, plusargs, rates.clock_hz, backend)?,
    };
    Ok(simulator.with_baud(rates.baud))
}

fn spoil_sampler(board: Board, verilog: &str) -> String {
    let lerp = if board == Board::Ulx3s { "bilinear" } else { "lerp" };
    verilog.replace(&format!(".weight({lerp}$weight)"), &format!(".weight({lerp}$weight ^ 9'd32)"))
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
