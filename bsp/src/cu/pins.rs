//! Which ball of the FPGA each port of [`Top`](super::Top) is on.

use crate::Board;

/// The LEDs, from bit 0 up. The two versions of the board differ in no other pin.
const V1_LEDS: &str = "J11 K11 K12 K14 L12 L14 M12 N14";
const V2_LEDS: &str = "J11 K11 G12 H12 K14 J12 L14 K12";

/// The text of `constraints/cu.pcf` or `constraints/cu-v2.pcf`.
pub fn constraints(board: Board) -> String {
    let leds = if board == Board::CuV2 { V2_LEDS } else { V1_LEDS };
    let mut text = format!("# Written from bsp/src/cu/pins.rs by `hal6 verilog --board {board}`.\n\n");
    for (port, ball) in [("oscillator", "P7"), ("reset_n", "P8"), ("uart_rx", "P14"), ("uart_tx", "M9")] {
        text += &format!("set_io {port} {ball}\n");
    }
    for (bit, ball) in leds.split(' ').enumerate() {
        text += &format!("set_io led[{bit}] {ball}\n");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::{Board, constraints};

    #[test]
    fn the_constraints_files_are_what_the_pins_give() {
        for board in [Board::Cu, Board::CuV2] {
            let file = std::fs::read_to_string(format!("{}/../constraints/{board}.pcf", env!("CARGO_MANIFEST_DIR")));
            assert!(
                file.unwrap() == constraints(board),
                "replace constraints/{board}.pcf with `hal6 verilog`'s hal6.pcf"
            );
        }
    }
}
