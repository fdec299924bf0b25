//! Which ball of the FPGA each port of [`Top`](super::Top) is on. They are the same on boards v2.x,
//! v3.0.x and v3.1.6, but for the ESP32's.

use super::pll::OSCILLATOR_MHZ;

const PLAIN: &str = "IO_TYPE=LVCMOS33 PULLMODE=NONE";
const PULLED_UP: &str = "IO_TYPE=LVCMOS33 PULLMODE=UP";
const SDRAM: &str = "IO_TYPE=LVCMOS33 PULLMODE=NONE DRIVE=4 SLEWRATE=FAST";
/// A clock input that stays still with nothing on it.
const PULLED_DOWN: &str = "IO_TYPE=LVCMOS33 PULLMODE=DOWN";
const FIFO: &str = "IO_TYPE=LVCMOS33 PULLMODE=UP DRIVE=8 SLEWRATE=FAST";
/// The ball is the positive one of a pair.
const PAIR: &str = "IO_TYPE=LVCMOS33D DRIVE=4";

/// Each port, its balls from bit 0 up, and their electrical settings.
const PORTS: [(&str, &str, &str); 19] = [
    ("oscillator", "G2", PLAIN),
    ("uart_rx", "M1", PULLED_UP),
    ("uart_tx", "L4", PULLED_UP),
    ("led", "B2 C2 C1 D2 D1 E2 E1 H3", PLAIN),
    ("sdram_clock", "F19", SDRAM),
    ("sdram_clock_enable", "F20", SDRAM),
    ("sdram_select_n", "P20", SDRAM),
    ("sdram_command_n", "T20 T19 R20", SDRAM),
    ("sdram_bank", "P19 N20", SDRAM),
    ("sdram_address", "M20 M19 L20 L19 K20 K19 K18 J20 J19 H20 N19 G20 G19", SDRAM),
    ("sdram_mask", "U19 E20", SDRAM),
    ("sdram_data", "J16 L18 M18 N18 P18 T18 T17 U20 E19 D20 D19 C20 E18 F18 J18 J17", SDRAM),
    ("video", "A16 A14 A12 A17", PAIR),
    ("ft232h_clock", "B11", PULLED_DOWN),
    ("ft232h_flags_n", "A10 A9", PULLED_UP),
    ("ft232h_strobes_n", "B9 A7 C8 C6", FIFO),
    ("ft232h_data", "C11 A11 B10 C10 A8 B8 C7 B6", FIFO),
    ("esp32_gpio0", "L2", PULLED_UP),
    ("esp32_enable", "F1", PULLED_UP),
];

/// The ball that a bit of one of [`Top`](super::Top)'s ports is on.
pub fn ball(port: &str, bit: usize) -> Option<&'static str> {
    PORTS.iter().find(|(name, ..)| *name == port)?.1.split(' ').nth(bit)
}

/// The text of `constraints/ulx3s.lpf`.
pub fn constraints() -> String {
    let mut text = format!(
        "# hal6 on the ULX3S 85F. Written from bsp/src/ulx3s/pins.rs by `hal6 verilog`.\n\n\
         SYSCONFIG CONFIG_IOVOLTAGE=3.3 MCCLK_FREQ=62;\n\
         FREQUENCY PORT \"oscillator\" {OSCILLATOR_MHZ} MHZ;\n\
         FREQUENCY PORT \"ft232h_clock\" {} MHZ;\n",
        crate::ft232h::CLOCK_MHZ
    );
    for (port, balls, settings) in PORTS {
        text += "\n";
        for (bit, ball) in balls.split(' ').enumerate() {
            let name = if balls == ball { port.into() } else { format!("{port}[{bit}]") };
            text += &format!("LOCATE COMP \"{name}\" SITE \"{ball}\";\nIOBUF PORT \"{name}\" {settings};\n");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::PORTS;

    #[test]
    fn no_ball_is_used_twice() {
        let mut used = HashSet::new();
        for ball in PORTS.iter().flat_map(|(_, balls, _)| balls.split(' ')) {
            assert!(used.insert(ball), "{ball}");
        }
    }
}
