//! Which ball of the FPGA each port of [`Top`](super::Top) is on.

/// The LEDs, from bit 0 up. The two versions of the board differ in no other pin.
pub const V1_LEDS: &str = "J11 K11 K12 K14 L12 L14 M12 N14";
pub const V2_LEDS: &str = "J11 K11 G12 H12 K14 J12 L14 K12";

/// The text of `constraints/cu.pcf` or `constraints/cu-v2.pcf`.
pub fn constraints(board: &str, leds: &str) -> String {
    let mut text = format!("# Written from bsp/src/cu/pins.rs by `hal6 verilog --board {board}`.\n\n");
    for (port, ball) in [("oscillator", "P7"), ("reset_n", "P8"), ("uart_rx", "P14"), ("uart_tx", "M9")] {
        text += &format!("set_io {port} {ball}\n");
    }
    for (bit, ball) in leds.split(' ').enumerate() {
        text += &format!("set_io led[{bit}] {ball}\n");
    }
    text
}
