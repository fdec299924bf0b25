//! Chooses and opens what a command draws on.

use std::path::Path;
use std::thread;

use clap::ValueEnum;
use hal6_api::{Device, Target};
use hal6_bsp::Board;
use hal6_driver::{Statistics, Transport, Usb};
use hal6_golden_model::GoldenModel;

use crate::failure::{Failure, Result};
use crate::simulator::{SimulatorOptions, Waveform};

/// The most simulators that run side by side. Each holds a board's whole memory.
const MOST_SIMULATORS: usize = 8;

/// The size of the picture on a board's monitor.
pub const SCREEN: Target = Target::new(640, 480);

pub type Gpu = hal6_driver::Gpu<Box<dyn Transport + Send>>;

/// How many such frames a board draws in a second. One with video keeps their vertices and textures; one
/// without needs the link for all of each.
pub fn frame_rate(gpu: &Gpu, frame: &Statistics) -> f64 {
    if gpu.has_video() { 1e6 * frame.clock_mhz / frame.core_cycles.max(1) as f64 } else { 1.0 / frame.board_seconds }
}

/// Puts a blank frame of `size` on the board's screen, if it has one, and counts from there. Scan-out
/// then takes the share of the memory's time that it does while a program shows such frames.
pub fn start_screen(gpu: &mut Gpu, size: Target) -> Result {
    if gpu.has_video() {
        gpu.set_target(Target::new(size.width.min(SCREEN.width), size.height.min(SCREEN.height)))?;
        gpu.present()?;
    }
    Ok(gpu.reset_statistics()?)
}

/// Opens a port at the rate of the board that is seen on it, or else at that of `board`.
fn open_port(path: &str, board: Board) -> Result<Usb> {
    let seen = Usb::boards().into_iter().flatten().find(|seen| seen.path == path);
    Ok(Usb::open(path, seen.map_or(board.baud(), |seen| seen.baud))?)
}

#[derive(clap::Args)]
pub struct BoardOption {
    /// The board
    #[arg(long, default_value_t, value_parser = board)]
    pub board: Board,
}

fn board(name: &str) -> std::result::Result<Board, String> {
    let all = Vec::from_iter(Board::ALL.iter().map(|board| board.name())).join(", ");
    name.parse().map_err(|_| format!("this build of hal6 has no such board; it has: {all}"))
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    /// The RTL, simulated
    Sim,
    /// The floating-point golden model
    Golden,
    /// A board
    Usb,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Device")]
pub struct DeviceOptions {
    /// What draws [default: sim, or usb with --port]
    #[arg(long)]
    device: Option<Kind>,
    #[command(flatten)]
    board: BoardOption,
    /// The board's serial port [default: that of the one board on USB]
    #[arg(long, value_name = "PATH")]
    port: Option<String>,
    #[command(flatten)]
    simulation: SimulatorOptions,
}

/// An open device.
pub enum Renderer {
    Model(Box<GoldenModel>),
    Hardware { gpu: Box<Gpu>, _waveform: Option<Waveform> },
}

impl Renderer {
    pub fn device(&mut self) -> &mut dyn Device {
        match self {
            Self::Model(model) => model.as_mut(),
            Self::Hardware { gpu, .. } => gpu.as_mut(),
        }
    }

    /// The driver, unless the golden model draws.
    pub fn gpu(&mut self) -> Option<&mut Gpu> {
        match self {
            Self::Model(_) => None,
            Self::Hardware { gpu, .. } => Some(gpu),
        }
    }
}

impl DeviceOptions {
    fn kind(&self) -> Kind {
        self.device.unwrap_or(if self.port.is_some() { Kind::Usb } else { Kind::Sim })
    }

    /// Whether there may be a screen to present frames on. A simulation would only wait for its vertical sync.
    pub fn has_screen(&self) -> bool {
        self.kind() == Kind::Usb
    }

    /// Refuses the golden model, and gives the `reason`.
    pub fn need_hardware(&self, reason: &str) -> Result {
        match self.kind() {
            Kind::Golden => Err(Failure::input(format!("{reason}: use --device sim or usb"))),
            _ => Ok(()),
        }
    }

    /// Opens the device. `files` are those that the command reads or writes besides.
    pub fn open(&self, files: &[&Path]) -> Result<Renderer> {
        if self.kind() != Kind::Usb && self.port.is_some() {
            return Err(Failure::input("--port goes with --device usb"));
        }
        if self.kind() == Kind::Sim {
            self.simulation.check(files)?;
        } else if self.simulation.are_given() {
            return Err(Failure::input("--simulator, --verilog, --built and --vcd go with --device sim"));
        }
        self.reopen()
    }

    /// Opens the device again, or another like it.
    pub fn reopen(&self) -> Result<Renderer> {
        let board = self.board.board;
        let mut waveform = None;
        let transport: Box<dyn Transport + Send> = match (self.kind(), &self.port) {
            (Kind::Golden, _) => return Ok(Renderer::Model(Box::default())),
            (Kind::Usb, Some(path)) => Box::new(open_port(path, board)?),
            (Kind::Usb, None) => Box::new(Usb::find()?),
            (Kind::Sim, _) => {
                let simulator;
                (simulator, waveform) = self.simulation.start(board)?;
                Box::new(simulator)
            }
        };
        Ok(Renderer::Hardware { gpu: Box::new(Gpu::connect(transport)?), _waveform: waveform })
    }

    /// Whether a device that has failed can be opened again. That would start its waveforms afresh.
    pub fn can_reopen(&self) -> bool {
        !self.simulation.writes_waveforms()
    }

    /// Opens a device for each processor, but no more than there are `jobs`.
    pub fn open_several(&self, jobs: usize, files: &[&Path]) -> Result<Vec<Renderer>> {
        let processors = thread::available_parallelism().map_or(1, usize::from);
        let count =
            if self.kind() == Kind::Usb || !self.can_reopen() { 1 } else { processors.min(MOST_SIMULATORS).min(jobs) };
        (0..count).map(|number| if number == 0 { self.open(files) } else { self.reopen() }).collect()
    }
}
