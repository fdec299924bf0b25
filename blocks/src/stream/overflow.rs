//! Stops a simulation when a FIFO loses a word, and names the FIFO. It synthesizes to one AND gate.

use std::cell::Cell;

use rust_hdl_core::prelude::{Atom, NamedPath, Probe};

use crate::prelude::*;

/// The most passes over a design that its logic may take to settle.
const MOST_PASSES: usize = 200;

thread_local! {
    /// Some FIFO has overflowed in rust-hdl's simulator, in which a block does not know its own name.
    static OVERFLOWED: Cell<bool> = const { Cell::new(false) };
}

/// A FIFO's input handshake. With a margin, the sender does not look at `ready`, so any refusal is an overflow. With
/// none, it is an overflow if the sender does not offer a refused word again in the next clock.
#[derive(LogicBlock, Default)]
pub struct OverflowCheck<T: Synth, const MARGIN: usize> {
    pub clock: Signal<In, Clock>,
    pub data: Signal<In, T>,
    pub valid: Signal<In, bool>,
    pub ready: Signal<In, bool>,
    /// The FIFO takes the word.
    pub push: Signal<Out, bool>,
    overflowed: Signal<Out, bool>,
    _refused: Option<T>,
}

impl<T: Synth, const MARGIN: usize> Logic for OverflowCheck<T, MARGIN> {
    fn update(&mut self) {
        self.push.next = self.valid.val() && self.ready.val();
        if self.clock.pos_edge() {
            let offered = self.valid.val().then(|| self.data.val());
            let withdrawn = self._refused.is_some() && offered != self._refused;
            self._refused = offered.filter(|_| !self.ready.val());
            if withdrawn || (MARGIN > 0 && self._refused.is_some()) {
                self.overflowed.next = true;
                OVERFLOWED.set(true);
            }
        }
    }

    fn connect(&mut self) {
        self.push.connect();
        self.overflowed.connect();
    }

    fn hdl(&self) -> Verilog {
        let top = T::BITS - 1;
        Verilog::Custom(format!(
            "always @(*) push = valid && ready;
initial overflowed = 0;
`ifndef SYNTHESIS
`ifndef YOSYS
reg refused = 0;
reg [{top}:0] refused_data;
always @(posedge clock) begin
    refused <= valid && !ready;
    if (valid && !ready) refused_data <= data;
    if (refused && ({MARGIN} > 0 || !valid || data != refused_data)) begin
        overflowed <= 1;
        $display(\"FIFO overflow in %m\");
        $stop;
    end
end
`endif
`endif
"
        ))
    }
}

/// Finds the hierarchical name of the check that has fired.
#[derive(Default)]
struct Finder {
    path: NamedPath,
    found: String,
}

impl Probe for Finder {
    fn visit_start_scope(&mut self, name: &str, _: &dyn Block) {
        self.path.push(name);
    }

    fn visit_atom(&mut self, name: &str, signal: &dyn Atom) {
        if name == "overflowed" && signal.vcd() == true.vcd() {
            self.found = self.path.flat(".");
        }
    }

    fn visit_end_scope(&mut self, _: &str, _: &dyn Block) {
        self.path.pop();
    }
}

/// Runs rust-hdl's simulator until no signal changes. It fails if the logic oscillates, or if a FIFO overflows.
pub fn settle(design: &mut (impl Block + ?Sized)) -> Result<(), String> {
    let settled = (0..MOST_PASSES).any(|_| {
        design.update_all();
        !design.has_changed()
    });
    if OVERFLOWED.take() {
        let mut finder = Finder::default();
        design.accept("top", &mut finder);
        return Err(format!("FIFO overflow in {}", finder.found));
    }
    if settled { Ok(()) } else { Err("the logic oscillates".into()) }
}

#[cfg(test)]
mod tests {
    use crate::bench::Bench;
    use crate::prelude::*;

    /// Offers a word in every clock, and takes none.
    fn flood<const MARGIN: usize>(word: fn(usize) -> usize) {
        let mut bench = Bench::new(Fifo::<U<8>, 3, MARGIN>::default(), |fifo| &mut fifo.clock);
        for clock in 0..12 {
            (bench.i.valid.next, bench.i.data.next) = (true, word(clock).into());
            bench.tick();
        }
    }

    #[test]
    #[should_panic(expected = "FIFO overflow in top.input_check")]
    fn a_sender_that_ignores_ready_stops_the_simulation() {
        flood::<0>(|clock| clock);
    }

    #[test]
    #[should_panic(expected = "FIFO overflow in top.input_check")]
    fn so_does_one_that_exceeds_its_margin_with_equal_words() {
        flood::<2>(|_| 7);
    }

    #[test]
    fn a_sender_may_wait_for_ready() {
        flood::<0>(|clock| clock.min(8));
    }
}
