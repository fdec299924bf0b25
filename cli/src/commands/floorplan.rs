//! `hal6 floorplan`: chooses the sites of an ECP5-85F's block RAMs and multipliers.

use std::path::PathBuf;

use crate::failure::{Failure, Result};
use crate::output::{check_file, say, write};
use crate::progress;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that `hal6 synth --board ulx3s --no-route` wrote to
    #[arg(value_name = "DIR")]
    built: PathBuf,
    /// The file to write, for `hal6 synth --floorplan`
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The seed of the annealer
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Arguments {
    pub fn run(self) -> Result {
        let [netlist, pins] = ["netlist.json", "hal6.lpf"].map(|name| self.built.join("work").join(name));
        check_file(&self.output, &[&netlist, &pins])?;
        let spinner = progress::spinner("annealing");
        let (floorplan, estimate) = hal6_bsp::make_floorplan(&self.built, self.seed).map_err(Failure::input)?;
        drop(spinner);
        write(&self.output, floorplan.to_string())?;
        let (path, cost, slowest) = (self.output.display(), estimate.cost, estimate.slowest_path);
        say(format!("{path}: its cost is {cost:.0}, and its slowest path is estimated at {slowest:.1} ns"));
        Ok(())
    }
}
