//! Chooses and opens what a command draws on.

use std::path::Path;
use std::thread;

use clap::ValueEnum;
use hal6_api::{Device, Presentation, Target};
use hal6_bsp::Board;
use hal6_driver::{Ft232h, LinkKind, Statistics, Transport, Usb};
use hal6_golden_model::GoldenModel;

use crate::failure::{Failure, Result};
use crate::simulator::{SimulatorOptions, Waveform};

/// The most simulators that run side by side. Each holds a board's whole memory.
const MOST_SIMULATORS: usize = 8;

/// The size of the picture on a board's monitor.
pub const SCREEN: Target = Target::new(640, 480);

pub type Gpu = hal6_driver::Gpu<Box<dyn Transport + Send>>;

/// How many such frames a board's core draws in a second. One with video keeps their vertices and textures; one
/// without needs the link for all of each.
pub fn frame_rate(gpu: &Gpu, frame: &Statistics) -> f64 {
    if gpu.has_video() { 1e6 * frame.clock_mhz / frame.core_cycles.max(1) as f64 } else { 1.0 / frame.board_seconds }
}

/// Each frame is sent while the last is drawn, and none waits for the vertical sync.
pub fn flat_out() -> Presentation {
    Presentation::default().with_vsync(false).with_overlap(true)
}

/// Puts a blank frame of `size` on the board's screen, if it has one, and counts from there. Scan-out
/// then takes the share of the memory's time that it does while a program shows such frames.
pub fn start_screen(gpu: &mut Gpu, size: Target) -> Result {
    if gpu.has_video() {
        gpu.set_target(Target::new(size.width.min(SCREEN.width), size.height.min(SCREEN.height)))?;
        // Scan-out starts on a picture of a new size only at a vertical sync.
        gpu.set_presentation(Presentation::default())?;
        gpu.present()?;
    }
    gpu.set_presentation(flat_out())?;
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
    board: Board,
    /// The way to a ULX3S. One bitstream serves both
    #[arg(long, default_value = "uart", ignore_case = true)]
    link: Link,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Link {
    /// The board's own USB serial port
    Uart,
    /// An FT232H on the header J1
    Ft232h,
}

impl BoardOption {
    /// The board, unless it cannot have the link.
    pub fn board(&self) -> Result<Board> {
        if self.link == Link::Ft232h && self.board != Board::Ulx3s {
            return Err(Failure::input(format!("--link ft232h goes with --board ulx3s, not {}", self.board)));
        }
        Ok(self.board)
    }

    pub fn link(&self) -> LinkKind {
        match self.link {
            Link::Uart => LinkKind::Uart,
            Link::Ft232h => LinkKind::Ft232h,
        }
    }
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
    /// The board's serial port, or an FT232H's serial number or location [default: that of the one board on USB]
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

    /// Whether there may be a screen to present frames on.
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
        self.check(files)?;
        self.reopen()
    }

    /// The same, to time frames: a simulated board is behind a link with its real rate and delay.
    pub fn open_timed(&self, files: &[&Path]) -> Result<Renderer> {
        self.check(files)?;
        self.connect(self.board.link(), true)
    }

    /// A second simulated ULX3S, timed, on the link that the first does not have. `None` for any other device.
    pub fn open_on_other_link(&self) -> Result<Option<Renderer>> {
        let other = if self.board.link() == LinkKind::Uart { LinkKind::Ft232h } else { LinkKind::Uart };
        let has_both = self.kind() == Kind::Sim && self.board.board()? == Board::Ulx3s && self.simulation.is_plain();
        has_both.then(|| self.connect(other, true)).transpose()
    }

    fn check(&self, files: &[&Path]) -> Result {
        self.board.board()?;
        if self.kind() != Kind::Usb && self.port.is_some() {
            return Err(Failure::input("--port goes with --device usb"));
        }
        if self.kind() == Kind::Sim {
            self.simulation.check(files)?;
        } else if self.simulation.are_given() {
            return Err(Failure::input("--simulator, --verilog, --built and --vcd go with --device sim"));
        }
        Ok(())
    }

    /// Opens the device again, or another like it.
    pub fn reopen(&self) -> Result<Renderer> {
        self.connect(self.board.link(), false)
    }

    fn connect(&self, link: LinkKind, timed: bool) -> Result<Renderer> {
        let (board, fast) = (self.board.board()?, link == LinkKind::Ft232h);
        let mut waveform = None;
        let transport: Box<dyn Transport + Send> = match (self.kind(), &self.port) {
            (Kind::Golden, _) => return Ok(Renderer::Model(Box::default())),
            // What `hal6 serve` offers is a serial port, whichever link is named.
            (Kind::Usb, Some(id)) if fast && !Path::new(id).exists() => Box::new(Ft232h::open(id)?),
            (Kind::Usb, None) if fast => Box::new(Ft232h::find()?),
            (Kind::Usb, Some(path)) => Box::new(open_port(path, board)?),
            (Kind::Usb, None) => Box::new(Usb::find()?),
            (Kind::Sim, _) => {
                let simulator;
                (simulator, waveform) = self.simulation.start(board, (timed || fast).then_some(link))?;
                Box::new(simulator)
            }
        };
        let mut gpu = Box::new(Gpu::connect(transport)?);
        gpu.set_presentation(flat_out())?;
        Ok(Renderer::Hardware { gpu, _waveform: waveform })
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
