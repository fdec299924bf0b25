//! Writing blocks as Verilog.

use std::fs;
use std::path::{Path, PathBuf};

use rust_hdl_core::module_defines::ModuleDefines;
use rust_hdl_core::prelude::{Block, check_all};

use super::files::write_whole;
use super::icarus::for_icarus;
use crate::description::{Description, Family};
use crate::error::about;
use crate::{Board, Error, Rates};

/// What the tools are given.
pub struct Design {
    /// Its top module is `hal6`.
    pub verilog: String,
    pub constraints: String,
    pub rates: Rates,
}

impl Design {
    pub fn of(board: &Description, rates: Rates) -> Self {
        Self { verilog: generate("hal6", || (board.top)(rates)), constraints: (board.constraints)(), rates }
    }

    /// Makes the folder if need be, and gives the files written.
    pub fn write(&self, folder: &Path, family: Family) -> Result<Vec<PathBuf>, Error> {
        fs::create_dir_all(folder).map_err(about(folder))?;
        let (verilog, constraints) = (folder.join("hal6.v"), folder.join(family.constraints_name()));
        write_whole(&verilog, &self.verilog)?;
        write_whole(&constraints, &self.constraints)?;
        Ok(vec![verilog, constraints])
    }
}

/// A block's Verilog. Its module is `name`, and those inside are `name$field$field`.
pub fn generate(name: &str, make: impl FnOnce() -> Box<dyn Block> + Send) -> String {
    hal6_rtl::elaborate(|| {
        let mut block = make();
        block.connect_all();
        check_all(block.as_ref()).expect("the block is wired wrongly");
        let mut modules = ModuleDefines::default();
        block.accept(name, &mut modules);
        modules.defines()
    })
}

/// Writes the board's design as `hal6.v` and `hal6.lpf` or `hal6.pcf`, and its core alone as `hal6_core.v`. Each
/// top module is named after its file. Gives the files' paths.
pub fn write_verilog(board: Board, folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let board = board.description();
    let mut files = Design::of(board, board.rates).write(folder, board.fpga.family)?;
    let core = generate("hal6_core", || (board.core)(board.rates));
    let path = folder.join("hal6_core.v");
    write_whole(&path, &for_icarus(&core))?;
    files.push(path);
    Ok(files)
}
