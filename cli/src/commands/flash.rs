//! `hal6 flash`: loads a bitstream, and identifies the board to see that it runs.

use std::fmt::Display;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use hal6_bsp::{Board, Destination};

use crate::board::{BUILD_FOLDER, BoardOption, check_board};
use crate::device::Port;
use crate::failure::{Failure, Result};
use crate::output::{remark, say};
use crate::progress;
use crate::selftest::identity;

/// The loader takes the USB chip from its serial driver, so the port is gone for a moment after it.
const PORT_ATTEMPTS: u32 = 20;
const RETRY_INTERVAL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Arguments {
    /// The bitstream, or the folder that `hal6 synth` wrote it to
    #[arg(default_value = BUILD_FOLDER)]
    bitstream: PathBuf,
    #[command(flatten)]
    board: BoardOption,
    /// Write the board's flash memory, so that the design is still there after a power-off. On a ULX3S, what
    /// this overwrites is first saved to a file
    #[arg(long)]
    permanent: bool,
    /// The serial port on which to identify the board afterwards [default: that of the one board on USB]
    #[arg(long, value_name = "PATH")]
    port: Option<String>,
}

impl Arguments {
    pub fn run(self) -> Result {
        let (board, mut bitstream) = (self.board.board()?, self.bitstream);
        check_board(&bitstream, board)?;
        if bitstream.is_dir() {
            bitstream.push(board.bitstream_name());
        }
        if !bitstream.is_file() {
            let (path, make) = (bitstream.display(), format!("hal6 synth --board {board}"));
            return Err(Failure::input(format!("{path}: there is no such bitstream; `{make}` makes one")));
        }
        hal6_scene::refuse_lfs_pointer(&bitstream)?;
        let spinner = progress::spinner("loading the bitstream");
        let destination = if self.permanent { Destination::Flash } else { Destination::Fpga };
        hal6_bsp::flash_with_notes(board, &bitstream, destination, |note| spinner.suspend(|| say(note)))?;
        drop(spinner);
        identify(board, self.port.as_deref())
    }
}

/// A board that is silent is an error. One whose port cannot be opened is not: it may have been loaded by another cable.
fn identify(board: Board, path: Option<&str>) -> Result {
    let spinner = progress::spinner("identifying the board");
    for _ in (0..PORT_ATTEMPTS).take_while(|_| Port::serial(path, None, board).is_err()) {
        thread::sleep(RETRY_INTERVAL);
    }
    let identified = identity::identify(|baud| Port::serial(path, baud, board));
    drop(spinner);
    let port = path.map_or("--device usb".into(), |path| format!("--port {path}"));
    let mut selftest = format!("hal6 selftest --board {board} {port}");
    let not_identified = |why: &dyn Display| {
        remark(format!("warning: the bitstream was loaded, but the board could not be identified: {why}"))
    };
    match identified {
        Ok(Ok(identified)) if !identified.is(board) => {
            not_identified(&"another kind of board answered; name its port with --port")
        }
        Ok(Ok(identified)) => {
            say(format!("The board answers: {}.", identified.describe()));
            if let Some(baud) = identified.other_baud() {
                say(format!("That is not its default baud rate, so give --baud {baud} to each command."));
                selftest += &format!(" --baud {baud}");
            }
            say(format!("`{selftest}` tests the rest of it."));
        }
        Ok(Err(diagnosis)) => {
            let advice = diagnosis.advice;
            return Err(Failure::run(format!("the bitstream was loaded, but the board does not answer: {advice}")));
        }
        Err(failure) => not_identified(&failure),
    }
    Ok(())
}
