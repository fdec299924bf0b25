//! The FPGA's own memories, as primitives that yosys recognises.

use crate::prelude::*;

/// The clocks from a [`Ram`]'s read address to its data.
pub const RAM_LATENCY: usize = 1;

/// A block RAM of 2^`A` words. A word arrives one clock after its address, late in that clock, so
/// it should go straight to a register.
///
/// Reading the word that is being written gives nothing useful on the chip. So that no design comes to rely on it, it
/// gives pseudo-random bits when the Verilog is simulated, and zero in rust-hdl's simulator.
#[derive(LogicBlock)]
pub struct Ram<T: Synth, const A: usize> {
    pub clock: Signal<In, Clock>,
    /// The word to read.
    pub read_address: Signal<In, U<A>>,
    /// The word at the last clock's `read_address`.
    pub read_data: Signal<Out, T>,
    /// The word to write.
    pub write_address: Signal<In, U<A>>,
    /// Its new value.
    pub write_data: Signal<In, T>,
    /// Whether to write.
    pub write_enable: Signal<In, bool>,
    _words: Vec<T>,
    _style: &'static str,
}

/// A RAM of 2^`A` words in logic cells, for up to 32 or so. A word follows its address at once.
#[derive(LogicBlock)]
pub struct SmallRam<T: Synth, const A: usize> {
    pub clock: Signal<In, Clock>,
    /// The word to read.
    pub read_address: Signal<In, U<A>>,
    /// The word at `read_address`.
    pub read_data: Signal<Out, T>,
    /// The word to write.
    pub write_address: Signal<In, U<A>>,
    /// Its new value.
    pub write_data: Signal<In, T>,
    /// Whether to write.
    pub write_enable: Signal<In, bool>,
    _words: Vec<T>,
    _style: &'static str,
}

macro_rules! constructors {
    ($($Ram:ident $style:literal),*) => {$(
        impl<T: Synth, const A: usize> $Ram<T, A> {
            /// A memory that starts with `words`, and zeros after them. Never written, it is a ROM.
            pub fn holding(words: impl IntoIterator<Item = T>) -> Self {
                let mut words: Vec<T> = words.into_iter().collect();
                assert!(words.len() <= 1 << A, "{} words do not fit", words.len());
                words.resize(1 << A, T::default());
                Self {
                    clock: Signal::default(),
                    read_address: Signal::default(),
                    read_data: Signal::default(),
                    write_address: Signal::default(),
                    write_data: Signal::default(),
                    write_enable: Signal::default(),
                    _words: words,
                    _style: $style,
                }
            }
        }

        impl<T: Synth, const A: usize> Default for $Ram<T, A> {
            fn default() -> Self {
                Self::holding([])
            }
        }
    )*};
}
constructors!(Ram "block", SmallRam "distributed");

impl<T: Synth, const A: usize> Ram<T, A> {
    /// Makes a ROM of look-up tables, for a chip that has no block RAM to spare.
    pub fn in_logic(self) -> Self {
        Self { _style: "logic", ..self }
    }
}

/// The array, its first contents and its write port.
fn declare<T: Synth>(attributes: &str, style: &str, words: &[T]) -> String {
    let (top, depth) = (T::BITS - 1, words.len());
    let contents: String = (words.iter().enumerate())
        .filter(|(_, word)| **word != T::default())
        .map(|(address, word)| format!("    words[{address}] = {};\n", word.verilog()))
        .collect();
    // Both FPGAs power up with zeros. Saying so word by word makes yosys slow.
    let guard = if contents.is_empty() { "SYNTHESIS" } else { "NEVER_DEFINED" };
    format!(
        "(* {attributes}ram_style = \"{style}\" *) reg [{top}:0] words[0:{depth}-1];
`ifndef {guard}
integer index;
initial begin
    for (index = 0; index < {depth}; index = index + 1) words[index] = 0;
{contents}end
`endif
always @(posedge clock) if (write_enable) words[write_address] <= write_data;
"
    )
}

impl<T: Synth, const A: usize> Logic for Ram<T, A> {
    fn update(&mut self) {
        if self.clock.pos_edge() {
            let (read, write) = (self.read_address.val(), self.write_address.val());
            self.read_data.next = self._words[read.index()];
            if self.write_enable.val() {
                self._words[write.index()] = self.write_data.val();
                if read == write {
                    self.read_data.next = T::default();
                }
            }
        }
    }

    fn connect(&mut self) {
        self.read_data.connect();
    }

    fn hdl(&self) -> Verilog {
        let (declaration, copies) = (declare("no_rw_check, ", self._style, &self._words), T::BITS.div_ceil(32));
        Verilog::Custom(format!(
            "{declaration}`ifndef SYNTHESIS
reg [31:0] garbage = 32'h9e3779b9;
`endif
always @(posedge clock) begin
    read_data <= words[read_address];
`ifndef SYNTHESIS
    if (write_enable && write_address == read_address) begin
        read_data <= {{{copies}{{garbage}}}};
        garbage <= {{garbage[30:0], ^(garbage & 32'h80200003)}};
    end
`endif
end
"
        ))
    }
}

impl<T: Synth, const A: usize> Logic for SmallRam<T, A> {
    fn update(&mut self) {
        if self.clock.pos_edge() && self.write_enable.val() {
            self._words[self.write_address.val().index()] = self.write_data.val();
        }
        self.read_data.next = self._words[self.read_address.val().index()];
    }

    fn connect(&mut self) {
        self.read_data.connect();
    }

    fn hdl(&self) -> Verilog {
        Verilog::Custom(declare("", self._style, &self._words) + "always @(*) read_data = words[read_address];\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::Bench;

    #[test]
    fn a_read_has_the_declared_latency() {
        let mut bench = Bench::new(Ram::<U<4>, 4>::holding((0..16).map(U::new)), |ram| &mut ram.clock);
        let found =
            bench.latency(4, |ram, random| ram.read_address.next = U::unpack(random()), |ram| ram.read_data.val());
        assert_eq!(found, RAM_LATENCY);
    }
}
