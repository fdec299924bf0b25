//! Starts a simulator for a board, from the board's description.

use std::sync::OnceLock;

use hal6_api::{Error, Result};
use hal6_bsp::simulation::Straps;
use hal6_bsp::{Board, Rates, sdram};
use hal6_driver::LinkKind;
use hal6_protocol::packet::Profile;

use crate::simulator::{Backend, Simulator};
use crate::{built, clock_gating, verilator};

/// More clocks than calibration takes.
const CALIBRATION_CLOCKS: u64 = 500_000;

/// How a simulated board is set up.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The link that it is behind, as for [`Simulator::over`].
    pub link: Option<LinkKind>,
    /// The board calibrates its SDRAM, as a real one does.
    pub calibrate: bool,
    /// The SDRAM's read window and any faults on its pins.
    pub wiring: sdram::Wiring,
    /// One bit of a weight in the texture filter is inverted.
    pub faulty_sampler: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self { link: None, calibrate: false, wiring: Straps::usual().wiring, faulty_sampler: false }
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
        } else if ft232h && !board.description().has_ft232h {
            return refuse(&format!("an FT232H on the board {board}"));
        } else if setup.faulty_sampler && !matches!(backend, Backend::Verilator | Backend::Waveform { .. }) {
            return refuse("a planted fault in the sampler, unless Verilator runs the design's own Verilog");
        }
        let straps = Straps { ft232h, calibrate: setup.calibrate, wiring: setup.wiring };
        let mut simulator = start(board, backend, straps, setup.faulty_sampler)?;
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
        static TEXTS: [OnceLock<String>; Board::ALL.len()] = [const { OnceLock::new() }; Board::ALL.len()];
        // The tests check each board's wiring, which spares every run the time.
        let write = || {
            let mut top = (board.description().simulated)(Straps::usual());
            top.connect_all();
            verilator::verilog_of(top.as_ref())
        };
        Ok(TEXTS[board as usize].get_or_init(|| hal6_rtl::elaborate(write)).clone())
    }
}

fn start(board: Board, backend: &Backend, straps: Straps, faulty_sampler: bool) -> Result<Simulator> {
    let rates = match backend {
        Backend::Built(folder) => Rates::of_build(board, folder).map_err(|error| Error::Invalid(error.to_string()))?,
        _ => Rates::of(board),
    };
    let verilog = || match backend {
        Backend::Built(folder) => built::verilog(board, folder, rates),
        _ => {
            let mut verilog = Simulator::verilog(board)?;
            if faulty_sampler {
                verilog = plant_sampler_fault(board, &verilog);
            }
            if matches!(backend, Backend::Verilator) && board.description().profile == Profile::Wide {
                verilog = clock_gating::add_gates(&verilog);
            }
            Ok(verilog)
        }
    };
    let (make, explain) = (board.description().simulated, board.description().explain_fault);
    let simulator = match backend {
        Backend::Native => hal6_rtl::elaborate(|| Simulator::of_boxed(make(straps), explain, rates.clock_hz, backend))?,
        _ => Simulator::verilated(verilog, &[&straps.plusarg()], explain, rates.clock_hz, backend)?,
    };
    Ok(simulator.with_baud(rates.baud))
}

fn plant_sampler_fault(board: Board, verilog: &str) -> String {
    let lerp = if board.description().profile == Profile::Wide { "bilinear" } else { "lerp" };
    verilog.replace(&format!(".weight({lerp}$weight)"), &format!(".weight({lerp}$weight ^ 9'd32)"))
}
