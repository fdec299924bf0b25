//! `hal6 selftest`: tests a board a layer at a time, and stops at the first that fails.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use hal6_driver::{Gpu, Link, Transport};

use crate::device::DeviceOptions;
use crate::failure::{Failure, Result};
use crate::output::{check_file, say, write};
use crate::progress;
use crate::selftest::diagnosis::{Diagnosis, Outcome};
use crate::selftest::identity::{self, Identified};
use crate::selftest::plant::{self, Plant};
use crate::selftest::{link, memory, phase, units};

/// A real board tests all its memory well within this time. One that `hal6 serve` simulates does not.
const MEMORY_TIME_LIMIT: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write the report
    #[arg(long, value_name = "FILE", default_value = "hal6-selftest.txt")]
    report: PathBuf,
    #[arg(long, value_name = "FAULT", help = plant::HELP)]
    plant: Vec<Plant>,
    #[command(flatten)]
    device: DeviceOptions,
}

/// The lines that have been printed, for the report.
#[derive(Default)]
struct Log(String);

impl Log {
    fn line(&mut self, line: String) {
        say(&line);
        self.0 += &(line + "\n");
    }

    /// Tests a layer. If it fails, the error is its name.
    fn layer(&mut self, name: &'static str, test: impl FnOnce() -> Outcome) -> std::result::Result<(), &'static str> {
        let spinner = progress::spinner(format!("testing the {name}"));
        let outcome = test();
        drop(spinner);
        match outcome {
            Ok(found) => {
                self.line(format!("pass  {name:14}{found}"));
                Ok(())
            }
            Err(diagnosis) => Err(self.failure(name, diagnosis)),
        }
    }

    fn failure(&mut self, name: &'static str, Diagnosis { cause, advice }: Diagnosis) -> &'static str {
        self.line(format!("FAIL  {name:14}{cause}"));
        if !advice.is_empty() {
            self.line(format!("      {:14}{advice}", "what to try:"));
        }
        name
    }
}

impl Arguments {
    pub fn run(self) -> Result {
        let (board, simulated) = (self.device.board()?, self.device.is_simulated());
        self.device.need_hardware("the golden model has no hardware to test")?;
        self.device.check(&[&self.report])?;
        check_file(&self.report, &[])?;
        if !simulated && !self.plant.is_empty() {
            return Err(Failure::input("--plant goes with --device sim"));
        }

        let identified = identity::identify(|baud| match baud.or(self.device.baud()) {
            baud if simulated => plant::simulate(&self.device, &self.plant, baud),
            baud => self.device.open_port(baud),
        });
        let identified = match identified {
            Err(failure) if failure.is_bad_input() => return Err(failure),
            identified => identified.unwrap_or_else(|failure| Err(failure.into())),
        };

        let mut log = Log::default();
        log.line(match simulated {
            true => format!("Testing a simulated {board}. For a real one, give --device usb."),
            false => format!("Testing a {board}."),
        });
        let failed = match identified {
            Ok(identified) => self.test(&mut log, identified, board).err(),
            Err(diagnosis) => Some(log.failure("identity", diagnosis)),
        };
        let result = failed.map_or("the self-test passed".into(), |layer| format!("the self-test failed at: {layer}"));
        write(&self.report, format!("{}\n{}\nResult: {result}\n", heading(), log.0))?;
        let summary = format!("{result}. The report is in {}", self.report.display());
        if failed.is_some() {
            return Err(Failure::run(summary));
        }
        say(summary);
        Ok(())
    }

    fn test(
        &self,
        log: &mut Log,
        mut identified: Identified,
        board: hal6_bsp::Board,
    ) -> std::result::Result<(), &'static str> {
        log.layer("identity", || identified.check(board))?;
        let transport = &mut identified.port.transport;
        let kind = transport.kind();
        let mut link = Link::connect(&mut *transport).map_err(|error| log.failure("link", error.into()))?;
        log.layer("link", || link::check(&mut link))?;

        if let Some(sdram) = board.description().sdram {
            let report = link.read_memory_report().map_err(|error| log.failure("SDRAM phase", error.into()))?;
            log.layer("SDRAM phase", || phase::check(report, link.info().clock_hz.value()))?;
            log.layer("memory", || {
                let time_limit = if self.device.is_simulated() { Duration::ZERO } else { MEMORY_TIME_LIMIT };
                let found = memory::check(&mut link, sdram, time_limit)?;
                if report.steps.any() && !report.passed {
                    let cause = "it works now, but failed the board's own test at power-up";
                    return Err(Diagnosis::new(cause, "try another USB port, and build with `hal6 synth --clock 75`"));
                }
                Ok(found)
            })?;
        }
        link::check_retries(link.traffic(), kind).map_err(|diagnosis| log.failure("link", diagnosis))?;

        let mut gpu = Gpu::connect(transport).map_err(|error| log.failure("link", error.into()))?;
        units::UNITS.iter().try_for_each(|unit| log.layer(unit.name, || unit.check(&mut gpu)))?;
        link::check_retries(gpu.statistics().traffic, kind).map_err(|diagnosis| log.failure("link", diagnosis))
    }
}

/// What someone who reads the report must know of the run.
fn heading() -> String {
    let arguments = Vec::from_iter(env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned())).join(" ");
    let (version, system, processor) = (env!("CARGO_PKG_VERSION"), env::consts::OS, env::consts::ARCH);
    format!("hal6 {version}, on {system} ({processor})\nCommand: hal6 {arguments}\n")
}
