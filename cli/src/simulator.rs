//! The options of a simulation: what runs it, on what Verilog, and its waveforms.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use hal6_bsp::Board;
use hal6_sim::{Backend, Setup, Simulator};

use crate::board::check_board;
use crate::failure::{Failure, Result};
use crate::input::pair;
use crate::output::{check_file, remark};
use crate::progress;

const SLOW: &str = "rust-hdl's simulator is running, which is slow: a small frame takes minutes. For the fast one, \
                    install Verilator (on Debian or Ubuntu, `sudo apt install verilator g++ make`)";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Engine {
    Verilator,
    Native,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Simulation")]
pub struct SimulatorOptions {
    /// What runs the RTL: Verilator, or rust-hdl's own slow simulator [default: verilator, if it is installed]
    #[arg(long)]
    simulator: Option<Engine>,
    /// Simulate this in place of the generated design: an edited copy of hal6_sim.v from `hal6 verilog`
    #[arg(long, value_name = "FILE", conflicts_with = "vcd")]
    verilog: Option<PathBuf>,
    /// Simulate at gate level what `hal6 synth` wrote to this folder: an iCE40's bitstream, or an ECP5's netlist
    #[arg(long, value_name = "DIR", conflicts_with_all = ["verilog", "vcd", "simulator"])]
    built: Option<PathBuf>,
    /// Write waveforms
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// The cycles that --vcd writes, counted from power-up
    #[arg(long, value_name = "FROM..TO", default_value = "0..10000", value_parser = cycles, requires = "vcd")]
    cycles: Range<u64>,
}

fn cycles(text: &str) -> std::result::Result<Range<u64>, String> {
    let (start, end) = pair(text, "..", "5000..6000")?;
    if start < end { Ok(start..end) } else { Err("the range is empty".into()) }
}

impl SimulatorOptions {
    /// Refuses options that do not go together, and says so if the run will be slow. `files` are the
    /// command's other files.
    pub fn check(&self, files: &[&Path]) -> Result {
        if self.simulator == Some(Engine::Native) && self.vcd.as_ref().or(self.verilog.as_ref()).is_some() {
            return Err(Failure::input("--vcd and --verilog need Verilator, not --simulator native"));
        }
        if let Some(path) = self.built.as_ref().filter(|path| path.is_file()) {
            return Err(Failure::input(format!(
                "{}: --built takes the folder that `hal6 synth` wrote",
                path.display()
            )));
        }
        let folders = self.built.iter().flat_map(|folder| [folder.clone(), folder.join("work")]);
        let built = folders.flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        self.verilog.iter().cloned().chain(built).try_for_each(|path| hal6_scene::refuse_lfs_pointer(&path))?;
        self.vcd.iter().try_for_each(|path| check_file(path, files))?;
        if self.backend() == Backend::Native {
            remark(format!("note: {SLOW}"));
        }
        Ok(())
    }

    /// Whether any of the options is given.
    pub fn are_given(&self) -> bool {
        self.simulator.is_some() || self.verilog.is_some() || self.built.is_some() || self.writes_waveforms()
    }

    /// Whether the RTL runs as it is, with no file read or written.
    pub fn is_plain(&self) -> bool {
        self.verilog.is_none() && self.built.is_none() && !self.writes_waveforms()
    }

    pub fn writes_waveforms(&self) -> bool {
        self.vcd.is_some()
    }

    fn backend(&self) -> Backend {
        if let Some(folder) = &self.built {
            return Backend::Built(folder.clone());
        }
        match (&self.vcd, &self.verilog, self.simulator) {
            (Some(path), ..) => Backend::Waveform { path: partial(path), clocks: self.cycles.clone() },
            (_, Some(path), _) => Backend::Verilog(path.clone()),
            (.., Some(Engine::Verilator)) => Backend::Verilator,
            (.., Some(Engine::Native)) => Backend::Native,
            (.., None) => Backend::fastest(),
        }
    }

    /// A running simulator, and its waveform, which must be dropped after it.
    pub fn start(&self, board: Board, setup: Setup) -> Result<(Simulator, Option<Waveform>)> {
        let _spinner = progress::spinner("starting the simulator, which the first run must build");
        let simulator = Simulator::with(board, &self.backend(), setup).inspect_err(|_| {
            let _ = self.vcd.as_deref().map(partial).map(fs::remove_file);
        });
        if let (Err(hal6_api::Error::Invalid(_)), Some(folder)) = (&simulator, &self.built) {
            check_board(folder, board)?;
        }
        Ok((simulator?, self.vcd.clone().map(Waveform)))
    }
}

/// A VCD file that is being written under another name. It gets its own when the run ends, well
/// or not: the waveforms of a failed run are the ones most wanted. Ctrl-C leaves the other name.
pub struct Waveform(PathBuf);

fn partial(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(".partial");
    name.into()
}

impl Drop for Waveform {
    fn drop(&mut self) {
        if let Err(cause) = fs::rename(partial(&self.0), &self.0) {
            remark(format!("warning: the waveforms stay in {}: {cause}", partial(&self.0).display()));
        }
    }
}
