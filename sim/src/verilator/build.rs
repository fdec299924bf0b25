//! Builds a design with Verilator, once: the program is kept under a hash of all that went into it.

use std::fs;
use std::io;
use std::path::Path;
use std::process::Command;

use sha2::{Digest, Sha256};

use super::cache::Program;

const HARNESS: &str = include_str!("harness.cpp");

/// Lint is a test of its own, and a netlist would not pass it. The C++ compiler must inline
/// Verilator's helpers for wide numbers: at the default, `-Os`, a run takes twice as long. The DFG optimiser of
/// Verilator 5.048 stops with an internal error on records that are assigned field by field.
const OPTIONS: &str = "--cc --exe --build -j 2 --top-module top -o simulator -Wno-fatal -Wno-lint -Wno-style \
                       -Wno-UNOPTFLAT -O3 -fno-dfg --x-assign fast --x-initial fast --no-timing --output-split-cfuncs 500 \
                       -MAKEFLAGS OPT_FAST=-O2 -MAKEFLAGS OPT_GLOBAL=-O0 -CFLAGS -finline-limit=2000 -CFLAGS -fpeel-loops";

/// How much of a failed build's messages is shown.
const QUOTED_LINES: usize = 12;

const HOW_TO_INSTALL: &str = "on Debian or Ubuntu, `sudo apt install verilator g++ make` gives all that it needs";

pub fn is_installed() -> bool {
    Command::new("verilator").arg("--version").output().is_ok_and(|output| output.status.success())
}

/// The program that simulates `verilog`.
pub fn program(verilog: &str, tracing: bool) -> io::Result<Program> {
    let options = if tracing { format!("{OPTIONS} --trace") } else { OPTIONS.into() };
    let hash = Sha256::new().chain_update(&options).chain_update(HARNESS).chain_update(verilog).finalize();
    let cache = dirs::cache_dir().ok_or(io::Error::other("there is no cache folder; set HOME"))?.join("hal6");
    Program::get(&cache, &format!("{hash:.24x}"), |folder| {
        compile(folder, verilog, &options).map(|()| folder.join("obj_dir/simulator"))
    })
}

fn compile(folder: &Path, verilog: &str, options: &str) -> io::Result<()> {
    fs::write(folder.join("top.v"), verilog)?;
    fs::write(folder.join("harness.cpp"), HARNESS)?;
    let output = (Command::new("verilator").args(options.split_whitespace()).args(["top.v", "harness.cpp"]))
        .current_dir(folder)
        .output()
        .map_err(|error| io::Error::other(format!("cannot run verilator ({error}); {HOW_TO_INSTALL}")))?;
    if output.status.success() {
        return Ok(());
    }
    let messages = String::from_utf8_lossy(&output.stderr);
    if let Some(start) = messages.find("%Error: top.v:") {
        let errors = Vec::from_iter(messages[start..].lines().take(QUOTED_LINES)).join("\n");
        return Err(io::Error::new(io::ErrorKind::InvalidData, format!("Verilator refuses the design:\n{errors}")));
    }
    let lines = Vec::from_iter(messages.lines());
    let errors = lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n");
    Err(io::Error::other(format!("verilator failed ({HOW_TO_INSTALL}):\n{errors}")))
}
