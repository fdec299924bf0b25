//! The fourth layer: the SDRAM's data pins, its address pins and its cells.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use hal6_api::Result;
use hal6_bsp::description::Sdram;
use hal6_bsp::sdram::word_address;
use hal6_driver::{Link, Transport};
use hal6_protocol::memory::MEMORY_WORDS;

use super::diagnosis::{Diagnosis, Outcome};

/// Cells are tested in blocks of so many words.
const BLOCK_WORDS: u32 = 1024;
const BLOCKS: u32 = MEMORY_WORDS / BLOCK_WORDS;

/// The blocks that are tested first, and always.
const SAMPLE: u32 = 16;

const SOLDER: &str = "look for a solder bridge or a dry joint there, on the SDRAM's pins first";

/// What the tests do to memory.
pub trait Memory {
    fn write(&mut self, address: u32, words: &[u32]) -> Result<()>;
    fn read(&mut self, address: u32, count: usize) -> Result<Vec<u32>>;
    fn copy(&mut self, source: u32, destination: u32, count: usize) -> Result<()>;
}

impl<T: Transport> Memory for Link<T> {
    fn write(&mut self, address: u32, words: &[u32]) -> Result<()> {
        self.write_memory(address, words)
    }

    fn read(&mut self, address: u32, count: usize) -> Result<Vec<u32>> {
        self.read_memory(address, count)
    }

    fn copy(&mut self, source: u32, destination: u32, count: usize) -> Result<()> {
        self.copy_words(source, destination, count)
    }
}

/// Tests the pins, and then cells until all are done or `time_limit` has run out.
pub fn check(memory: &mut impl Memory, sdram: Sdram, time_limit: Duration) -> Outcome {
    check_data_pins(memory, sdram)?;
    check_address_pins(memory, sdram)?;
    let (start, mut tested) = (Instant::now(), 0);
    while tested == 0 || (tested < BLOCKS && start.elapsed() < time_limit) {
        let end = (2 * tested).max(SAMPLE);
        // With its bits reversed, any run of numbers is spread over the whole memory.
        let address = |number: u32| (number.reverse_bits() >> (32 - BLOCKS.ilog2())) * BLOCK_WORDS;
        check_cells(memory, &Vec::from_iter((tested..end).map(address)))?;
        tested = end;
    }
    let cells = match tested {
        BLOCKS => format!("all {} MB", MEMORY_WORDS >> 18),
        _ => format!("a sample of {} KB", tested * BLOCK_WORDS / 256),
    };
    Ok(format!("every data pin and address pin works, and each bit of {cells} holds a 0 and a 1"))
}

/// A pin's name on the chip, with the FPGA's ball.
fn pin_name(sdram: Sdram, prefix: &str, port: &str, bit: u32) -> String {
    format!("{prefix}{bit} (ball {})", (sdram.ball)(port, bit as usize).unwrap_or("unknown"))
}

/// Walks a one and then a zero along the data pins, at one address, so that no address pin matters.
fn check_data_pins(memory: &mut impl Memory, sdram: Sdram) -> Outcome<()> {
    // The pins that have read low where they should be high, and the other way round; and that have read so at all.
    let (mut fell, mut rose, mut was_low, mut was_high) = (0, 0, 0, 0);
    for pin in 0..16 {
        let word = 0xffff_0000 ^ (0x1_0001 << pin);
        memory.write(0, &[word])?;
        let found = memory.read(0, 1)?[0];
        for (found, half) in [(found as u16, word as u16), ((found >> 16) as u16, (word >> 16) as u16)] {
            (fell, rose, was_low, was_high) =
                (fell | half & !found, rose | found & !half, was_low | !found, was_high | found);
        }
    }
    let describe = |pin: u32| {
        let fault = match [was_low, was_high].map(|pins: u16| pins >> pin & 1 == 1) {
            [true, false] => "is stuck low",
            [false, true] => "is stuck high",
            _ => "reads wrongly, as if it were open or shorted to another",
        };
        format!("data pin {} {fault}", pin_name(sdram, "DQ", "sdram_data", pin))
    };
    let faults = Vec::from_iter((0..16).filter(|pin| (fell | rose) >> pin & 1 == 1).map(describe));
    if faults.is_empty() { Ok(()) } else { Err(Diagnosis::new(faults.join("; "), SOLDER)) }
}

/// Writes to the word at which all address pins are low, and to each at which one is high. If two of those turn out to
/// be the same word, their pins are at fault.
fn check_address_pins(memory: &mut impl Memory, sdram: Sdram) -> Outcome<()> {
    let row_pins = (0..13).map(|pin| (word_address(0, 1 << pin, 0), ("A", "sdram_address", pin)));
    let column_pins = (1..9).map(|pin| (word_address(0, 0, 1 << pin), ("A", "sdram_address", pin)));
    let bank_pins = (0..2).map(|pin| (word_address(1 << pin, 0, 0), ("BA", "sdram_bank", pin)));
    let pins = row_pins.chain(column_pins).chain(bank_pins).map(|(address, pin)| (address, Some(pin)));
    let addresses = Vec::from_iter(pins.chain([(0, None)]));
    for (number, (address, _)) in (0..).zip(&addresses) {
        memory.write(*address, &[number])?;
    }
    let mut faulty = BTreeSet::new();
    for (number, (address, pin)) in addresses.iter().enumerate() {
        let found = memory.read(*address, 1)?[0] as usize;
        // Any other wrong value is the fault of a cell.
        if let Some((_, other)) = addresses.get(found).filter(|_| found > number) {
            faulty.extend([*pin, *other].into_iter().flatten());
        }
    }
    let names = Vec::from_iter(faulty.into_iter().map(|(prefix, port, pin)| pin_name(sdram, prefix, port, pin)));
    let cause = match &names[..] {
        [] => return Ok(()),
        [pin] => format!("address pin {pin} has no effect: it is open, stuck, or shorted to a stronger one"),
        pins => format!("address pins {} are joined, or else each is stuck", pins.join(" and ")),
    };
    Err(Diagnosis::new(cause, SOLDER))
}

/// Has the board copy a pattern from each block to the next, and reads only the last. So all of memory takes a few
/// seconds, where reading it over the UART would take minutes.
fn check_cells(memory: &mut impl Memory, blocks: &[u32]) -> Outcome<()> {
    for inversion in [0, u32::MAX] {
        let pattern = Vec::from_iter((1..=BLOCK_WORDS).map(|offset| offset.wrapping_mul(0x9e37_79b1) ^ inversion));
        memory.write(blocks[0], &pattern)?;
        blocks.windows(2).try_for_each(|pair| memory.copy(pair[0], pair[1], pattern.len()))?;

        // An error is in every copy after it, so halving finds the first block that has it.
        let (mut good, mut unknown, mut wrong) = (0, blocks.len(), None);
        while good < unknown {
            let block = if wrong.is_none() { unknown - 1 } else { (good + unknown) / 2 };
            let found = memory.read(blocks[block], pattern.len())?;
            match found.iter().zip(&pattern).position(|(found, written)| found != written) {
                Some(offset) => {
                    (unknown, wrong) = (block, Some((blocks[block] + offset as u32, found[offset], pattern[offset])))
                }
                None => good = block + 1,
            }
        }
        if let Some((address, found, written)) = wrong {
            memory.write(address, &[written])?;
            let advice = if memory.read(address, 1)? == [written] {
                "that word works on its own, so timing or power is marginal: build with `hal6 synth --clock 75`, and try \
                 another USB port"
            } else {
                "it is wrong on its own too, so the SDRAM has a bad cell: replace the chip"
            };
            let cause = format!("the word at {address:#08x} holds {found:#010x}, not {written:#010x}");
            return Err(Diagnosis::new(cause, advice));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Memory whose addresses, and whose words as they are stored, go through functions.
    struct Flawed {
        words: Vec<u32>,
        map_address: fn(u32) -> u32,
        store: fn(u32, u32) -> u32,
    }

    impl Memory for Flawed {
        fn write(&mut self, address: u32, words: &[u32]) -> Result<()> {
            for (address, &word) in (address..).zip(words) {
                self.words[(self.map_address)(address) as usize] = (self.store)(address, word);
            }
            Ok(())
        }

        fn read(&mut self, address: u32, count: usize) -> Result<Vec<u32>> {
            Ok((address..).take(count).map(|address| self.words[(self.map_address)(address) as usize]).collect())
        }

        fn copy(&mut self, source: u32, destination: u32, count: usize) -> Result<()> {
            let words = self.read(source, count)?;
            self.write(destination, &words)
        }
    }

    fn test_result(map_address: fn(u32) -> u32, store: fn(u32, u32) -> u32) -> String {
        let mut memory = Flawed { words: vec![0; MEMORY_WORDS as usize], map_address, store };
        check(&mut memory, hal6_bsp::Board::Ulx3s.description().sdram.unwrap(), Duration::MAX)
            .unwrap_or_else(|diagnosis| diagnosis.cause)
    }

    #[test]
    fn each_kind_of_fault_is_named() {
        let same: fn(u32) -> u32 = |address| address;
        let whole: fn(u32, u32) -> u32 = |_, word| word;
        assert!(test_result(same, whole).contains("all 32 MB"));
        assert_eq!(test_result(same, |_, word| word | 0x8_0008), "data pin DQ3 (ball N18) is stuck high");
        let bridged = test_result(same, |_, word| word | (word >> 1 & 0x1_0001) | (word << 1 & 0x2_0002));
        assert!(bridged.contains("DQ0 (ball J16) reads wrongly") && bridged.contains("DQ1 (ball L18)"), "{bridged}");

        assert!(
            test_result(|address| address | 1 << 22, whole).starts_with("address pin A12 (ball G19) has no effect")
        );
        let both_high = |address: u32| if address >> 21 == 0 { address } else { address | 3 << 21 };
        assert!(test_result(both_high, whole).starts_with("address pins A11 (ball G20) and A12 (ball G19) are joined"));

        let stuck_low: fn(u32, u32) -> u32 = |address, word| if address == 0x7f_fffe { word & !1 } else { word };
        let stuck_high: fn(u32, u32) -> u32 = |address, word| if address == 0x7f_fffe { word | 1 } else { word };
        for cell in [stuck_low, stuck_high] {
            assert!(test_result(same, cell).starts_with("the word at 0x7ffffe holds"));
        }
    }
}
