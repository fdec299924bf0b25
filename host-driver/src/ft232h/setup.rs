//! The control requests that make an FT232H a synchronous FIFO.

use std::time::Duration;

use hal6_api::{Error, Result};

use super::pipes::{ControlPipe, UsbFault};

const RESET: u8 = 0x00;
const SET_FLOW_CONTROL: u8 = 0x02;
const SET_LATENCY_TIMER: u8 = 0x09;
const SET_BIT_MODE: u8 = 0x0b;
const READ_EEPROM: u8 = 0x90;

/// The index of the chip's only port.
const PORT: u16 = 1;

/// The values of [`RESET`].
const RESET_PORT: u16 = 0;
const PURGE_TO_BOARD: u16 = 1;
const PURGE_TO_HOST: u16 = 2;

/// The values of [`SET_BIT_MODE`]: a mode, above a mask of pins.
const MODE_FROM_EEPROM: u16 = 0x00ff;
const MODE_SYNCHRONOUS_FIFO: u16 = 0x40ff;

/// The flow control that FTDI's example for this mode selects. It goes in the index.
const RTS_CTS: u16 = 0x0100;

/// The least that FTDI's driver allows. The board does not wait for it, but flushes its replies with SIWU#.
const LATENCY_MILLISECONDS: u16 = 2;

/// How long the chip gets to leave its last mode.
const SETTLE: Duration = Duration::from_millis(10);

/// Checks the EEPROM, empties the chip, and starts its clock. A chip with the wrong EEPROM is left as it was.
pub fn select_fifo(pipe: &mut impl ControlPipe, location: &str) -> Result<()> {
    let lost = |fault: UsbFault| fault.to_error(location);
    let word = pipe.control_in(READ_EEPROM, 0, 0, 2).map_err(lost)?;
    // The low four bits of the first byte select the port's hardware.
    let problem = match word[..] {
        [low, _] if low & 0xf == 1 => return configure(pipe).map_err(lost),
        [0xff, 0xff] => "is blank or missing",
        [_, _] => "selects another mode",
        _ => "cannot be read",
    };
    Err(Error::device(format!(
        "the EEPROM of the FT232H at {location} {problem}: set it to \"245 FIFO\" with FT_Prog, or with \
         `ftdi_eeprom --flash-eeprom` and `cha_type=FIFO` as docs/ft232h.md shows, then plug it in again"
    )))
}

fn configure(pipe: &mut impl ControlPipe) -> Result<(), UsbFault> {
    pipe.control_out(RESET, RESET_PORT, PORT)?;
    pipe.control_out(SET_BIT_MODE, MODE_FROM_EEPROM, PORT)?;
    pipe.pause(SETTLE);
    pipe.control_out(RESET, PURGE_TO_BOARD, PORT)?;
    pipe.control_out(RESET, PURGE_TO_HOST, PORT)?;
    pipe.control_out(SET_LATENCY_TIMER, LATENCY_MILLISECONDS, PORT)?;
    pipe.control_out(SET_FLOW_CONTROL, 0, RTS_CTS | PORT)?;
    pipe.control_out(SET_BIT_MODE, MODE_SYNCHRONOUS_FIFO, PORT)
}
