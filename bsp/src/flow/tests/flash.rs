//! Loading boards, with a pretend loader whose flash memory is a file.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::Pretend;
use crate::flow::flash::flash_with;
use crate::{Board, Destination, Error};

const KB: usize = 1024;

fn old_contents() -> Vec<u8> {
    Vec::from_iter((0..256 * KB).map(|byte| (byte % 251) as u8))
}

/// It ends within the second erase block, and differs from the old contents in its last byte only.
fn bitstream() -> Vec<u8> {
    [&old_contents()[..70_000], &[255]].concat()
}

impl Pretend {
    fn with_board(tools: &[&str]) -> Self {
        let pretend = Self::new(tools);
        fs::write(pretend.path("flash"), old_contents()).unwrap();
        fs::write(pretend.path("bitstream"), bitstream()).unwrap();
        pretend
    }

    fn path(&self, name: &str) -> PathBuf {
        fs::canonicalize(self.0.path()).unwrap().join(name)
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Gives the notes, none of which may come after the flash has changed.
    fn flash(&self, board: Board, destination: Destination) -> Result<Vec<String>, Error> {
        let (before, mut notes) = (self.bytes("flash"), Vec::new());
        let note = |note: &str| {
            assert!(self.bytes("flash") == before);
            notes.push(note.into());
        };
        flash_with(&self.toolbox(), &self.path("backups"), board, &self.path("bitstream"), destination, note)?;
        Ok(notes)
    }

    fn failure(&self, board: Board) -> String {
        self.flash(board, Destination::Flash).unwrap_err().to_string()
    }
}

#[test]
fn a_ulx3s_is_loaded_from_a_file_that_exists_without_touching_its_flash() {
    let pretend = Pretend::with_board(&["openFPGALoader"]);
    let file = pretend.path("bitstream");
    assert!(pretend.flash(Board::Ulx3s, Destination::Fpga).unwrap().is_empty());
    fs::remove_file(&file).unwrap();
    assert!(matches!(pretend.flash(Board::Ulx3s, Destination::Fpga), Err(Error::File { path, .. }) if path == file));
    let call = format!("openFPGALoader --board ulx3s --write-sram {}\n", file.display());
    assert_eq!(pretend.read("calls").unwrap(), call);
}

#[test]
fn the_command_that_is_printed_puts_a_ulx3s_flash_back() {
    let pretend = Pretend::with_board(&["openFPGALoader"]);
    let notes = pretend.flash(Board::Ulx3s, Destination::Flash).unwrap();
    assert!(notes[0].contains("overwrites the first 128 KB") && notes[0].contains("DFU bootloader"), "{notes:?}");
    assert!(pretend.bytes("flash").starts_with(&bitstream()));

    // The folder's name has a space, a semicolon and a dollar sign.
    let command = notes[1].lines().last().unwrap().trim();
    let shell = Command::new("sh").args(["-c", &format!("\"$0\"/{command}")]).arg(pretend.0.path()).status();
    assert!(shell.unwrap().success());
    assert!(pretend.bytes("flash") == old_contents());
}

#[test]
fn a_later_backup_leaves_the_first() {
    let pretend = Pretend::with_board(&["openFPGALoader"]);
    pretend.flash(Board::Ulx3s, Destination::Flash).unwrap();
    assert!(pretend.flash(Board::Ulx3s, Destination::Flash).unwrap()[1].contains("ulx3s-flash-2.bin"));
    assert!(pretend.bytes("backups/ulx3s-flash-1.bin") == old_contents()[..128 * KB]);
    assert!(pretend.bytes("backups/ulx3s-flash-2.bin").starts_with(&bitstream()));
}

#[test]
fn a_ulx3s_flash_that_cannot_be_saved_is_not_written() {
    for (fault, complaint) in [
        ("mute", "Failed to read flash\n(exit status: 0)\nThe flash memory could not be read to save it"),
        ("openFPGALoader.fails", "nothing was written"),
        ("backups", "backups: "),
    ] {
        let pretend = Pretend::with_board(&["openFPGALoader"]);
        pretend.write(fault, "");
        let message = pretend.failure(Board::Ulx3s);
        assert!(message.contains(complaint), "{message}");
        assert!(!pretend.read("calls").unwrap_or_default().contains("--write-flash"));
        assert_eq!(fs::read_dir(pretend.path("backups")).map_or(0, Iterator::count), 0);
    }
}

#[test]
fn a_failed_write_to_a_ulx3s_says_how_to_put_the_flash_back() {
    let pretend = Pretend::with_board(&["openFPGALoader"]);
    pretend.write("deaf", "");
    let message = pretend.failure(Board::Ulx3s);
    assert!(message.contains("write en: Error") && message.contains("--file-type bin"), "{message}");
}

#[test]
fn a_cu_is_loaded_by_iceprog_which_verifies() {
    let pretend = Pretend::with_board(&["openFPGALoader", "iceprog"]);
    pretend.flash(Board::CuV2, Destination::Fpga).unwrap();
    assert_eq!(pretend.read("calls").unwrap(), format!("iceprog {}\n", pretend.path("bitstream").display()));
    pretend.write("iceprog.fails", "Found difference between flash and file!");
    assert!(pretend.failure(Board::Cu).contains("Found difference"));
    assert!(Pretend::with_board(&[]).failure(Board::Cu).starts_with("iceprog is not installed"));
}

#[test]
fn without_iceprog_a_cu_is_read_back() {
    let pretend = Pretend::with_board(&["openFPGALoader"]);
    pretend.flash(Board::Cu, Destination::Fpga).unwrap();
    assert!(pretend.bytes("flash").starts_with(&bitstream()));
    assert_eq!(pretend.read("calls").unwrap().matches("--board ice40_generic").count(), 2);

    for (fault, complaint) in [
        ("deaf", "write en: Error\n(exit status: 0)\nThe flash memory differs from the bitstream at byte 70000."),
        ("mute", "could not be read to check what was written"),
    ] {
        let pretend = Pretend::with_board(&["openFPGALoader"]);
        pretend.write(fault, "");
        let message = pretend.failure(Board::Cu);
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn a_gzipped_bitstream_is_not_written_to_a_flash() {
    let pretend = Pretend::with_board(&["openFPGALoader", "iceprog"]);
    pretend.write("hal6.bit.gz", "");
    for &board in Board::ALL {
        let (backups, file) = (pretend.path("backups"), pretend.path("hal6.bit.gz"));
        let error = flash_with(&pretend.toolbox(), &backups, board, &file, Destination::Flash, |_| {}).unwrap_err();
        assert!(error.to_string().contains("hal6.bit.gz: unpack this file"), "{error}");
    }
    assert!(pretend.tools_run().is_empty());
}
