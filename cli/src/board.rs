//! The options `--board` and `--link`, and the check that a bitstream was built for that board.

use std::path::Path;

use clap::ValueEnum;
use hal6_bsp::Board;
use hal6_driver::LinkKind;

use crate::failure::{Failure, Result};

/// Where `synth` writes, and `flash` reads, unless they are told otherwise.
pub const BUILD_FOLDER: &str = "hal6-build";

#[derive(clap::Args)]
pub struct BoardOption {
    /// The board
    #[arg(long, default_value_t, value_parser = board)]
    board: Board,
    /// The link to the board. One bitstream serves both
    #[arg(long, default_value = "uart", ignore_case = true)]
    link: Link,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Link {
    /// The board's own USB serial port
    Uart,
    /// An FT232H, on a board that takes one: on the ULX3S, at the header J1
    Ft232h,
}

impl BoardOption {
    /// The board, unless it cannot have the link.
    pub fn board(&self) -> Result<Board> {
        if self.link == Link::Ft232h && !self.board.description().has_ft232h {
            let with_one = Board::ALL.iter().filter(|board| board.description().has_ft232h);
            let names = Vec::from_iter(with_one.map(|board| board.name())).join(" or ");
            return Err(Failure::input(format!("--link ft232h goes with --board {names}, not {}", self.board)));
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

/// Refuses a bitstream, or a folder with one, that is for another kind of board only.
pub fn check_board(built: &Path, board: Board) -> Result {
    let suits = |board: Board| {
        let name = Path::new(board.bitstream_name());
        if built.is_dir() { built.join(name).is_file() } else { built.extension() == name.extension() }
    };
    match Board::ALL.iter().find(|&&other| suits(other) && !suits(board)) {
        Some(other) => Err(Failure::input(format!(
            "{}: this is built for another board than {board}; try --board {other}, or `hal6 synth --board {board}`",
            built.display()
        ))),
        None => Ok(()),
    }
}
