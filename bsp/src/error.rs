//! What can go wrong on the way to a bitstream.

use std::io;
use std::path::{Path, PathBuf};

use crate::Board;

/// A failure to make or load a bitstream.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No board has this name.
    #[error("no board is called {0:?}; the boards are: {all}", all = board_names())]
    UnknownBoard(String),
    /// A program is not on the `PATH`.
    #[error("{tool} is not installed; to install it, run `{install}`")]
    MissingTool {
        /// The program.
        tool: &'static str,
        /// A command that installs it.
        install: &'static str,
    },
    /// A program failed, or the design did not meet timing.
    #[error("{tool} failed:\n{message}")]
    ToolFailed {
        /// The program.
        tool: &'static str,
        /// The last lines that it printed.
        message: String,
    },
    /// A folder holds no design for a board.
    #[error("{} holds no design for this board; `hal6 synth --board {board}` makes one", folder.display())]
    NotBuilt {
        /// The board.
        board: Board,
        /// The folder.
        folder: PathBuf,
    },
    /// A floorplan has a mistake, or none can be made from a netlist.
    #[error("{}: {reason}", path.display())]
    Floorplan {
        /// The file at fault.
        path: PathBuf,
        /// What is wrong with it.
        reason: hal6_floorplan::Error,
    },
    /// A floorplan was given for a board that has none.
    #[error("this board takes no floorplan")]
    TakesNoFloorplan,
    /// A clock or a baud rate is not one that the board can have.
    #[error("cannot build for {0}")]
    Rate(String),
    /// A file could not be read, written or run.
    #[error("{}: {reason}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        reason: io::Error,
    },
}

fn board_names() -> String {
    Vec::from_iter(Board::ALL.iter().map(|board| board.name())).join(", ")
}

/// Names the file that an error is about.
pub(crate) fn about<E: Into<io::Error>>(path: &Path) -> impl FnOnce(E) -> Error {
    move |reason| Error::File { path: path.into(), reason: reason.into() }
}
