//! The link on the real board's top, with its SDRAM.

use hal6_driver::Link;
use hal6_protocol::memory::MEMORY_WORDS;
use hal6_sim::{Backend, Board, Faulty, Simulator};

#[test]
fn the_board_introduces_itself_and_keeps_what_is_written_over_a_bad_cable() {
    let board = Simulator::new(Board::Ulx3s, &Backend::Verilator).unwrap();
    let mut link = Link::connect(Faulty::new(board, 6, 3000)).unwrap();
    assert_eq!(link.info().clock_hz.value(), u64::from(Board::Ulx3s.clock_hz()));
    assert_eq!(link.info().baud.value(), u64::from(Board::Ulx3s.baud()));
    let words = |address: u32| Vec::from_iter((address..address + 1000).map(|index| index.wrapping_mul(0x9e37_79b1)));
    let addresses = [3, 0x1f_ff01, MEMORY_WORDS - 1000];
    addresses.iter().for_each(|&address| link.write_memory(address, &words(address)).unwrap());
    addresses.iter().for_each(|&address| assert_eq!(link.read_memory(address, 1000).unwrap(), words(address)));
    assert!(link.traffic().retries > 0);
}
