//! The registers in the ECP5's pads, which give a pin the same timing wherever the logic is placed.
//! They are vendor primitives, and do nothing in simulation.

use hal6_blocks::prelude::*;
use rust_hdl_core::prelude::Wrapper;

/// Makes a block the Verilog `$code`, which drives the listed ports.
macro_rules! primitive {
    ([$($generics:tt)*] $Block:ty, $($port:ident),*: $code:expr) => {
        impl<$($generics)*> Logic for $Block {
            fn update(&mut self) {}

            fn connect(&mut self) {
                $(self.$port.connect();)*
            }

            fn hdl(&self) -> Verilog {
                Verilog::Wrapper(Wrapper { code: $code.into(), cores: String::new() })
            }
        }
    };
}

/// Output pins, which are high until the first clock.
#[derive(LogicBlock, Default)]
pub struct OutputPads<const N: usize> {
    pub clock: Signal<In, Clock>,
    pub value: Signal<In, U<N>>,
    pub pins: Signal<Out, U<N>>,
}

// Without `keep`, yosys would merge registers that hold the same value.
primitive!([const N: usize] OutputPads<N>, pins: format!(
    "(* keep *) OFS1P3BX pads[{N}-1:0] (.SCLK(clock), .SP(1'b1), .PD(1'b0), .D(value), .Q(pins));\n"
));

/// The SDRAM's data pins, with a register each way.
#[derive(LogicBlock, Default)]
pub struct DataPads {
    pub clock: Signal<In, Clock>,
    pub value: Signal<In, U<16>>,
    pub drive: Signal<In, bool>,
    pub seen: Signal<Out, U<16>>,
    pub pins: Signal<InOut, U<16>>,
}

primitive!([] DataPads, seen, pins: "wire [15:0] driven, floating, sensed;
(* keep *) OFS1P3BX value_pads[15:0] (.SCLK(clock), .SP(1'b1), .PD(1'b0), .D(value), .Q(driven));
(* keep *) OFS1P3BX drive_pads[15:0] (.SCLK(clock), .SP(1'b1), .PD(1'b0), .D(!drive), .Q(floating));
IFS1P3BX input_pads[15:0] (.SCLK(clock), .SP(1'b1), .PD(1'b0), .D(sensed), .Q(seen));
BB buffers[15:0] (.B(pins), .I(driven), .T(floating), .O(sensed));
");

/// The FT232H's data pins, with a register each way, and its two flags.
///
/// The chip may change a pin right at the clock's edge, while the clock takes 3 ns more than the data to reach a
/// pad's register. So each input goes through the longest delay that its pad has, which is about that much.
#[derive(LogicBlock, Default)]
pub struct FifoPads {
    pub clock: Signal<In, Clock>,
    pub value: Signal<In, U<8>>,
    pub drive: Signal<In, bool>,
    pub flag_pins: Signal<In, U<2>>,
    /// The flags above the data. All are high until the first clock.
    pub seen: Signal<Out, U<10>>,
    pub pins: Signal<InOut, U<8>>,
}

primitive!([] FifoPads, seen, pins: "wire [7:0] driven, floating, sensed;
wire [9:0] delayed;
(* keep *) OFS1P3BX value_pads[7:0] (.SCLK(clock), .SP(1'b1), .PD(1'b0), .D(value), .Q(driven));
(* keep *) OFS1P3BX drive_pads[7:0] (.SCLK(clock), .SP(1'b1), .PD(1'b0), .D(!drive), .Q(floating));
DELAYG #(.DEL_MODE(\"USER_DEFINED\"), .DEL_VALUE(127)) delays[9:0] (.A({flag_pins, sensed}), .Z(delayed));
IFS1P3BX input_pads[9:0] (.SCLK(clock), .SP(1'b1), .PD(1'b0), .D(delayed), .Q(seen));
BB buffers[7:0] (.B(pins), .I(driven), .T(floating), .O(sensed));
");

/// Output pins that send one bit while the clock is high and another while it is low.
#[derive(LogicBlock, Default)]
pub struct DoubleRatePads<const N: usize> {
    pub clock: Signal<In, Clock>,
    pub early: Signal<In, U<N>>,
    pub late: Signal<In, U<N>>,
    pub pins: Signal<Out, U<N>>,
}

primitive!([const N: usize] DoubleRatePads<N>, pins: format!(
    "ODDRX1F pads[{N}-1:0] (.SCLK(clock), .RST(1'b0), .D0(early), .D1(late), .Q(pins));\n"
));
