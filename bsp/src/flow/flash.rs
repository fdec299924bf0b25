//! Loading a bitstream into a board. Whatever is written to a flash memory is read back and compared.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use super::tool::{Program, Tool, Toolbox};
use crate::description::Programmer;
use crate::error::about;
use crate::{Board, Error};

const LOADER: Tool = Tool { name: "openFPGALoader", install: "sudo apt install openfpgaloader" };
const ICEPROG: Tool = Tool { name: "iceprog", install: "sudo apt install fpga-icestorm" };

/// The largest block that openFPGALoader erases at once, in bytes.
const ERASE_BLOCK: usize = 64 * 1024;

/// Where a bitstream goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Destination {
    /// Straight into the FPGA, until the power goes off. The Cu has no way to do that, and takes it as `Flash`.
    Fpga,
    /// Into the board's flash memory, from which the FPGA loads itself at each power-up. What this overwrites
    /// on a ULX3S is first saved, as `hal6/ulx3s-flash-N.bin` in the user's data folder.
    Flash,
}

/// Loads a bitstream into the board on USB, with openFPGALoader, or for a Cu with iceprog if that is installed.
pub fn flash(board: Board, bitstream: &Path, destination: Destination) -> Result<(), Error> {
    flash_with_notes(board, bitstream, destination, |_| {})
}

/// As [`flash`]. `note` is given what the user should know: what is overwritten, and how to put it back.
pub fn flash_with_notes(
    board: Board,
    bitstream: &Path,
    destination: Destination,
    note: impl FnMut(&str),
) -> Result<(), Error> {
    let backups = dirs::data_local_dir().unwrap_or_default().join("hal6");
    flash_with(&Toolbox::installed(), &backups, board, bitstream, destination, note)
}

pub fn flash_with(
    tools: &Toolbox,
    backups: &Path,
    board: Board,
    bitstream: &Path,
    destination: Destination,
    note: impl FnMut(&str),
) -> Result<(), Error> {
    // A whole path cannot be taken for an option.
    let bitstream = &fs::canonicalize(bitstream).map_err(about(bitstream))?;
    let programmer = board.description().programmer;
    let writes_flash = !matches!((programmer, destination), (Programmer::Jtag { .. }, Destination::Fpga));
    if writes_flash && bitstream.extension() == Some("gz".as_ref()) {
        // openFPGALoader would unpack it, and write more than is saved or compared.
        return Err(about(bitstream)(io::Error::other("unpack this file before it is written to a flash memory")));
    }
    let loader = tools.find(&LOADER, &[]);
    match programmer {
        Programmer::Jtag { loader_board, factory_design } if writes_flash => {
            let backup = Backup { folder: backups, board, factory_design };
            write_flash_over_jtag(&loader?, ["--board", loader_board], &backup, bitstream, note)
        }
        Programmer::Jtag { loader_board, .. } => {
            loader?.run(|command| command.args(["--board", loader_board, "--write-sram"]).arg(bitstream)).map(drop)
        }
        Programmer::SpiFlash { loader_board } => match (tools.find(&ICEPROG, &[]), loader) {
            // It verifies, and fails if the flash differs.
            (Ok(iceprog), _) => iceprog.run(|command| command.arg(bitstream)).map(drop),
            (Err(_), Ok(loader)) => write_flash_over_spi(&loader, ["--board", loader_board], bitstream),
            (Err(missing), Err(_)) => Err(missing),
        },
    }
}

/// On an iCE40, openFPGALoader exits with 0 after a failed write, even with `--verify`. So the comparison is made here.
fn write_flash_over_spi(loader: &Program, board: [&str; 2], bitstream: &Path) -> Result<(), Error> {
    let wanted = fs::read(bitstream).map_err(about(bitstream))?;
    let said = loader.run_for_output_tail(|command| command.args(board).arg("--write-flash").arg(bitstream))?;
    let found = read_flash(loader, board, erased_by(&wanted), "to check what was written")?;
    match wanted.iter().zip(found).position(|(&wanted, found)| wanted != found) {
        Some(byte) => Err(loader.failure(format!(
            "{said}\nThe flash memory differs from the bitstream at byte {byte}. Try again with another cable or \
             port, or with iceprog (`{}`).",
            ICEPROG.install
        ))),
        None => Ok(()),
    }
}

/// Where the old contents of a board's flash memory are saved.
struct Backup<'a> {
    folder: &'a Path,
    board: Board,
    /// What those contents are on a new board.
    factory_design: &'a str,
}

fn write_flash_over_jtag(
    loader: &Program,
    board: [&str; 2],
    backup: &Backup,
    bitstream: &Path,
    mut note: impl FnMut(&str),
) -> Result<(), Error> {
    let Backup { folder: backups, factory_design, .. } = *backup;
    let length = erased_by(&fs::read(bitstream).map_err(about(bitstream))?);
    // Reading is slow, so a folder that takes no file is refused before it. The probe has no name, so an
    // interrupted read leaves nothing behind.
    fs::create_dir_all(backups).and_then(|()| tempfile::tempfile_in(backups)).map_err(about(backups))?;
    note(&format!(
        "This overwrites the first {} KB of the flash memory, and with them the design that the board starts with: on \
         a new board, {factory_design}. They are saved first, which may take minutes.",
        length / 1024
    ));
    let old = read_flash(loader, board, length, "to save it, so nothing was written")?;
    let backup = save(&old, backups, backup.board).map_err(about(backups))?;

    let write = [&board[..], &["--write-flash", "--verify"]].concat();
    let path = backup.to_string_lossy();
    let restore = [&[LOADER.name], &write[..], &["--file-type", "bin", &path]].concat();
    let restore = shlex::try_join(restore).expect("a file's path has no NUL");
    let restore = format!("The flash memory's old contents are in {path}. To put them back, run\n    {restore}");
    note(&restore);
    match loader.run(|command| command.args(write).arg(bitstream)) {
        Err(Error::ToolFailed { message, .. }) => Err(loader.failure(format!("{message}\n{restore}"))),
        written => written.map(drop),
    }
}

/// How many bytes of flash memory may be erased to write a bitstream.
fn erased_by(bitstream: &[u8]) -> usize {
    bitstream.len().max(1).next_multiple_of(ERASE_BLOCK)
}

/// The flash memory's first bytes. openFPGALoader exits with 0 after a failed read, which shows only as a short file.
fn read_flash(loader: &Program, board: [&str; 2], length: usize, purpose: &str) -> Result<Vec<u8>, Error> {
    let folder = TempDir::new().map_err(about(&std::env::temp_dir()))?;
    let (file, size) = (folder.path().join("flash.bin"), length.to_string());
    let dump = ["--dump-flash", "--file-size", &size];
    let said = match loader.run_for_output_tail(|command| command.args(board).args(dump).arg(&file)) {
        Ok(said) => match fs::read(&file) {
            Ok(bytes) if bytes.len() == length => return Ok(bytes),
            _ => said,
        },
        Err(Error::ToolFailed { message, .. }) => message,
        Err(error) => return Err(error),
    };
    Err(loader.failure(format!("{said}\nThe flash memory could not be read {purpose}.")))
}

/// Fills a file, and gives it the first number that is free: an earlier backup may be the only copy of a design.
fn save(contents: &[u8], folder: &Path, board: Board) -> io::Result<PathBuf> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    let mut number = 1;
    loop {
        let path = folder.join(format!("{board}-flash-{number}.bin"));
        match file.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => file = taken.file,
            Err(failed) => return Err(failed.error),
        }
        number += 1;
    }
}
