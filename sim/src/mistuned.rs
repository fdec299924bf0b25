//! A serial port that is opened at another baud rate than the board's.

use std::time::Duration;

use hal6_api::Result;
use hal6_driver::{LinkKind, Transport};

use crate::Simulator;

/// Gives each end the bytes that a UART at its rate would make of the other's bits.
pub struct Mistuned {
    board: Simulator,
    host_baud: u32,
}

impl Mistuned {
    /// A host at this rate. At the board's own, every byte gets through.
    pub fn new(board: Simulator, host_baud: u32) -> Self {
        Self { board, host_baud }
    }
}

/// What a receiver makes of bytes that follow each other with no gap. It drops any that has no stop bit.
fn resample(bytes: &[u8], sender_baud: u32, receiver_baud: u32) -> Vec<u8> {
    // Time is counted in the sender's bits.
    let high =
        |bit: usize| bytes.get(bit / 10).is_none_or(|&byte| (u32::from(byte) << 1 | 1 << 9) >> (bit % 10) & 1 == 1);
    let length = f64::from(sender_baud) / f64::from(receiver_baud);
    let (mut received, mut listens_from) = (Vec::new(), 0.0);
    for edge in (0..10 * bytes.len()).filter(|&bit| !high(bit) && (bit == 0 || high(bit - 1))) {
        let middle = |bit: u8| edge as f64 + (f64::from(bit) + 0.5) * length;
        if edge as f64 >= listens_from {
            listens_from = middle(9);
            let byte = (0..8).map(|bit| u8::from(high(middle(bit + 1) as usize)) << bit).sum::<u8>();
            received.extend(high(middle(9) as usize).then_some(byte));
        }
    }
    received
}

impl Transport for Mistuned {
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.board.send(&resample(bytes, self.host_baud, self.board.baud()))
    }

    fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>> {
        Ok(resample(&self.board.receive(timeout)?, self.board.baud(), self.host_baud))
    }

    fn now(&self) -> Duration {
        self.board.now()
    }

    fn kind(&self) -> LinkKind {
        self.board.kind()
    }
}

#[cfg(test)]
mod tests {
    use super::resample;

    #[test]
    fn bytes_survive_a_small_difference_in_rate_but_not_a_large_one() {
        let bytes = Vec::from_iter(0..=255);
        for baud in [970_000, 1_000_000, 1_030_000] {
            assert_eq!(resample(&bytes, 1_000_000, baud), bytes);
        }
        assert_eq!(resample(&[0xff], 1_000_000, 3_000_000), [0xfc]);
        assert_ne!(resample(&bytes, 1_000_000, 900_000), bytes);
    }
}
