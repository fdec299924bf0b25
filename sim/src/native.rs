//! rust-hdl's own simulator, in a direct loop. `verilator/harness.cpp` is the same loop.

use hal6_api::{Error, Result};
use hal6_bsp::simulation::Top;

use crate::engine::{Batch, Engine, QUIET_CLOCKS};

pub struct Native(pub Box<dyn Top>);

impl Native {
    fn set_clock(&mut self, level: bool) -> Result<()> {
        self.0.pins().clock.next = level.into();
        hal6_blocks::stream::settle(&mut *self.0).map_err(|why| Error::device(format!("the simulation stopped: {why}")))
    }
}

impl Engine for Native {
    fn run(&mut self, input: &[u8], most_clocks: u32) -> Result<Batch> {
        let (mut batch, mut quiet) = (Batch::default(), 0);
        while batch.clocks < most_clocks && !batch.idle && batch.fault == 0 {
            let (pins, byte) = (self.0.pins(), input.get(batch.taken));
            pins.rx.valid.next = byte.is_some();
            pins.rx.data.next = byte.map_or(0, |&byte| u32::from(byte)).into();
            pins.tx.ready.next = true;
            self.set_clock(false)?;

            let pins = self.0.pins();
            batch.taken += usize::from(byte.is_some() && pins.rx.ready.val());
            if pins.tx.valid.val() {
                batch.output.push(pins.tx.data.val().value() as u8);
                batch.output_clocks = batch.clocks + 1;
            }
            quiet = if byte.is_some() || pins.tx.valid.val() || pins.busy.val() { 0 } else { quiet + 1 };
            batch.idle = quiet == QUIET_CLOCKS;
            batch.fault = pins.fault.val().value() as u8;
            self.set_clock(true)?;
            batch.clocks += 1;
        }
        Ok(batch)
    }
}
