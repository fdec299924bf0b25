//! The first layer: something answers, at the right baud rate, and it is the right design.

use hal6_bsp::{BAUD_RATES, Board};
use hal6_driver::{Link, LinkKind, Transport};
use hal6_protocol::VERSION;
use hal6_protocol::packet::{BoardInfo, Profile};

use super::diagnosis::{Diagnosis, Outcome};
use crate::device::Port;
use crate::failure::Result;

const SILENCE: &str = "look at the LEDs. If 7 does not blink, no hal6 bitstream is loaded. If 4 is dark, the PLL has not \
                       locked. If 2 stays still during this test, no byte reaches the board: check the port and the cable";

/// A board that has answered.
pub struct Identified {
    pub port: Port,
    info: BoardInfo,
    revision: u32,
    /// The baud rate that the port was first opened at, if it has one.
    first_baud: Option<u32>,
}

/// Identifies a board, at its default baud rate and then at the others. `open` opens its port at a rate.
pub fn identify(open: impl Fn(Option<u32>) -> Result<Port>) -> Result<Outcome<Identified>> {
    let hello = |port: &mut Port| Link::connect(&mut port.transport).map(|link| (link.info(), link.revision()));
    let mut port = open(None)?;
    let first_baud = port.baud;
    let silence = match hello(&mut port) {
        Ok((info, revision)) => return Ok(Ok(Identified { port, info, revision, first_baud })),
        Err(error) => error,
    };
    let has_baud = port.transport.kind() == LinkKind::Uart;
    drop(port);
    for baud in BAUD_RATES.into_iter().filter(|&baud| has_baud && Some(baud) != first_baud) {
        // A port may not have every rate.
        if let Ok(mut port) = open(Some(baud))
            && let Ok((info, revision)) = hello(&mut port)
        {
            return Ok(Ok(Identified { port, info, revision, first_baud }));
        }
    }
    Ok(Err(Diagnosis::new(silence.to_string(), SILENCE)))
}

impl Identified {
    pub fn describe(&self) -> String {
        let BoardInfo { clock_hz, baud, memory_words, .. } = self.info;
        let (mhz, megabytes) = (clock_hz.value() as f64 / 1e6, memory_words.value() >> 18);
        let design = match self.info.profile {
            Profile::Wide => format!("the wide profile with {megabytes} MB"),
            Profile::Compact => "the compact profile".into(),
        };
        format!("{design}, at {mhz} MHz and {} baud; protocol {VERSION}, revision {}", baud.value(), self.revision)
    }

    /// The board's baud rate, if the port was first opened at another.
    pub fn other_baud(&self) -> Option<u32> {
        let baud = self.info.baud.value() as u32;
        self.first_baud.filter(|&first| first != baud).map(|_| baud)
    }

    /// Whether it has this board's profile.
    pub fn is(&self, board: Board) -> bool {
        self.info.profile == board.description().profile
    }

    pub fn check(&self, board: Board) -> Outcome {
        if !self.is(board) {
            let found = Board::ALL.iter().find(|&&other| self.is(other)).expect("each profile has a board");
            return Err(Diagnosis::new(
                format!("the bitstream is for another board: it is the {found}'s, not the {board}'s"),
                format!("give --board {found}, or build and load the right one with `hal6 synth --board {board}`"),
            ));
        }
        if let Some((baud, first)) = self.other_baud().zip(self.first_baud) {
            return Err(Diagnosis::new(
                format!("wrong baud rate: the port was opened at {first}, and the bitstream is built for {baud}"),
                format!("give --baud {baud} to this and every other command"),
            ));
        }
        if board.description().sdram.is_some() && self.revision == 0 {
            return Err(Diagnosis::new(
                "the bitstream is from an earlier release, which does not calibrate its SDRAM",
                "build and load it again, with `hal6 synth` and `hal6 flash`",
            ));
        }
        Ok(self.describe())
    }
}
