//! A Verilated design in a process of its own, on two pipes. It ends when its input does, so it
//! never outlives this process.

mod build;
mod cache;
mod console;

pub use build::is_installed;

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::ops::Range;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use hal6_api::{Error, Result};
use rust_hdl_core::module_defines::ModuleDefines;
use rust_hdl_core::prelude::Block;

use self::console::Console;
use crate::engine::{Batch, Engine, QUIET_CLOCKS};

pub struct Verilated {
    process: Child,
    answers: BufReader<ChildStdout>,
    console: Console,
    /// Why the design has stopped. Every later batch reports it again.
    stop_message: Option<String>,
}

/// A design's Verilog, with the top module that the harness expects.
pub fn verilog_of(top: &dyn Block) -> String {
    let mut modules = ModuleDefines::default();
    top.accept("top", &mut modules);
    modules.defines()
}

/// A user's own Verilog.
pub fn read(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).map_err(|error| Error::Invalid(format!("cannot read {}: {error}", path.display())))
}

/// Builds the design if need be, and starts it. It writes a `waveform` for a range of clocks.
pub fn start(verilog: &str, plusargs: &[&str], waveform: Option<(&Path, &Range<u64>)>) -> Result<Verilated> {
    if let Some((path, _)) = waveform {
        File::create(path).map_err(|error| Error::Invalid(format!("cannot write {}: {error}", path.display())))?;
    }
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::InvalidData => Error::Invalid(error.to_string()),
        _ => Error::device(format!("cannot start the simulator: {error}")),
    };
    let program = build::program(verilog, waveform.is_some()).map_err(failed)?;
    let mut command = Command::new(&program);
    command.arg(QUIET_CLOCKS.to_string());
    if let Some((path, clocks)) = waveform {
        command.arg(path).args([clocks.start, clocks.end].map(|clock| clock.to_string()));
    }
    command.args(plusargs.iter().map(|name| format!("+{name}")));
    let (console, printed) = Console::new().map_err(failed)?;
    let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(printed).spawn().map_err(failed)?;
    let answers = BufReader::new(process.stdout.take().expect("it was piped"));
    Ok(Verilated { process, answers, console, stop_message: None })
}

impl Verilated {
    fn exchange(&mut self, input: &[u8], most_clocks: u32) -> io::Result<Batch> {
        // Waiting for a process that has crashed closes its input.
        let requests = self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        requests
            .write_all(&[[most_clocks, input.len() as u32].map(u32::to_ne_bytes).as_flattened(), input].concat())?;
        let mut answer = [[0; 4]; 7];
        self.answers.read_exact(answer.as_flattened_mut())?;
        let [clocks, taken, output_clocks, idle, fault, stopped, length] = answer.map(u32::from_ne_bytes);
        let mut output = vec![0; length as usize];
        self.answers.read_exact(&mut output)?;
        if stopped != 0 && self.stop_message.is_none() {
            self.stop_message = Some(self.console.last_lines());
        }
        self.console.forward();
        let (taken, stop_message) = (taken as usize, self.stop_message.clone());
        Ok(Batch { clocks, taken, output, output_clocks, idle: idle != 0, fault: fault as u8, stop_message })
    }

    /// The error for a process that no longer answers: how it ended, and what it printed last.
    fn crash(&mut self) -> Error {
        let status = self.process.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        Error::device(format!("the simulator has ended ({status})\n{}", self.console.last_lines()).trim_end())
    }
}

impl Engine for Verilated {
    fn run(&mut self, input: &[u8], most_clocks: u32) -> Result<Batch> {
        self.exchange(input, most_clocks).map_err(|_| self.crash())
    }
}

impl Drop for Verilated {
    /// Waiting closes its input first. Once it has ended, its waveform is complete.
    fn drop(&mut self) {
        self.process.wait().ok();
        self.console.forward();
    }
}
