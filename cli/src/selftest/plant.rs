//! Faults that can be planted in a simulated board, to see what the self-test makes of them.

use std::str::FromStr;

use hal6_bsp::Board;
use hal6_sim::{Faulty, LinkKind, Setup};

use crate::device::{DeviceOptions, Port};
use crate::failure::{Failure, Result};

pub const HELP: &str = "Plant a fault in the simulation: stuck-low=PIN, stuck-high=PIN, joined=PIN,PIN, no-phase, \
                        window=PHASE, baud, noise, other-board or sampler";

/// A noisy link corrupts one byte in so many.
const NOISE_SPACING: u32 = 3000;

/// The rate at which a host with the wrong one opens the port.
const WRONG_BAUD: u32 = 1_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Plant {
    /// One of the SDRAM's data pins.
    StuckLow(u32),
    StuckHigh(u32),
    /// Two of its address pins.
    Joined(u32, u32),
    NoPhase,
    /// Not a fault: the read window starts at this phase.
    Window(u32),
    Baud,
    Noise,
    OtherBoard,
    Sampler,
}

impl FromStr for Plant {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let below = |end: u32, number: &str| {
            let number = number.trim().parse().ok().filter(|&number| number < end);
            number.ok_or(format!("it needs a number from 0 to {} after the =", end - 1))
        };
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        Ok(match (name.trim().to_lowercase().as_str(), value) {
            ("stuck-low", pin) => Self::StuckLow(below(16, pin)?),
            ("stuck-high", pin) => Self::StuckHigh(below(16, pin)?),
            ("joined", pins) => match pins.split_once(',').map(|(a, b)| (below(13, a), below(13, b))) {
                Some((Ok(a), Ok(b))) if a != b => Self::Joined(a, b),
                _ => return Err("it needs two address pins from 0 to 12, as in joined=3,4".into()),
            },
            ("no-phase", "") => Self::NoPhase,
            ("window", phase) => Self::Window(phase.trim().parse().map_err(|_| "it needs a phase after the =")?),
            ("baud", "") => Self::Baud,
            ("noise", "") => Self::Noise,
            ("other-board", "") => Self::OtherBoard,
            ("sampler", "") => Self::Sampler,
            _ => return Err("there is no such fault; --help lists them".into()),
        })
    }
}

/// Starts the simulated board, with its faults, behind a port at this rate.
pub fn simulate(device: &DeviceOptions, plants: &[Plant], mut baud: Option<u32>) -> Result<Port> {
    let (mut board, mut setup) = (device.board()?, Setup::default());
    (setup.link, setup.calibrate) = (Some(device.link()), true);
    let usual = setup.wiring;
    let no_sdram = |board: Board| Failure::input(format!("--plant: the {board} has no SDRAM"));
    for plant in plants {
        let wiring = &mut setup.wiring;
        match *plant {
            Plant::StuckLow(pin) => wiring.stuck_low = (wiring.stuck_low.value() | 1 << pin).into(),
            Plant::StuckHigh(pin) => wiring.stuck_high = (wiring.stuck_high.value() | 1 << pin).into(),
            Plant::Joined(a, b) => wiring.joined = (wiring.joined.value() | 1 << a | 1 << b).into(),
            Plant::NoPhase => wiring.window_width = 0.into(),
            Plant::Window(phase) => {
                let steps = (device.board()?.description().sdram.ok_or_else(|| no_sdram(board))?.phase_steps)();
                if phase >= steps {
                    return Err(Failure::input(format!("--plant window: it needs a phase from 0 to {}", steps - 1)));
                }
                wiring.window_first = phase.into();
            }
            Plant::Baud if device.link() != LinkKind::Uart => {
                return Err(Failure::input("--plant baud: an FT232H has no baud rate"));
            }
            Plant::Baud => baud = baud.or(Some(WRONG_BAUD)),
            Plant::Noise => {}
            Plant::OtherBoard => {
                let profile = device.board()?.description().profile;
                let other = Board::ALL.iter().find(|other| other.description().profile != profile);
                board = *other.expect("each profile has a board");
            }
            Plant::Sampler => setup.faulty_sampler = true,
        }
    }
    if setup.wiring != usual && board.description().sdram.is_none() {
        return Err(no_sdram(board));
    }
    let mut port = device.simulate(board, setup, baud)?;
    if plants.contains(&Plant::Noise) {
        port.transport = Box::new(Faulty::new(port.transport, 0, NOISE_SPACING));
    }
    Ok(port)
}
