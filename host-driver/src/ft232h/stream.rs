//! A stream of bytes each way over the chip's bulk endpoints.

use std::time::Duration;

use hal6_api::{Error, Result};

use super::pipes::{BulkPipes, Completion};

/// The size of the largest transfer, which is a whole number of packets at either speed.
pub const TRANSFER_BYTES: usize = 16 << 10;

/// The IN transfers that are kept queued. An idle chip ends one each time its latency timer runs out, so these last
/// 128 ms without a call. After that the chip holds the board's bytes back, and loses none.
const READS: usize = 64;

/// Every packet to the host starts with the modem status and the line status, which mean nothing in a FIFO.
const STATUS_BYTES: usize = 2;

/// `send` waits only when this much is queued, which is four times what the protocol leaves unacknowledged.
const MOST_UNSENT: usize = 256 << 10;

/// The chip is not read while this much waits for `receive`.
const MOST_UNREAD: usize = 4 << 20;

/// How long the chip may refuse bytes.
const PATIENCE: Duration = Duration::from_secs(2);

/// The longest single wait. No more counts against [`PATIENCE`], since the program may have been suspended.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// The most completions that one `poll` takes, so that a chip that never stops sending cannot hold a call.
const MOST_COMPLETIONS: usize = 1024;

pub struct Stream<P: BulkPipes> {
    pub pipes: P,
    location: String,
    /// The bytes that were submitted, and that the chip has not taken.
    unsent: usize,
    /// The IN transfers that are queued.
    reads: usize,
    unread: Vec<u8>,
    /// The time spent waiting since the chip last took a byte. Time between calls does not count, because the board
    /// may then be waiting for the host to read.
    refused: Duration,
    /// After a failure nobody knows which bytes have arrived, so every later call fails too.
    failure: Option<String>,
}

impl<P: BulkPipes> Stream<P> {
    pub fn new(pipes: P, location: &str) -> Result<Self> {
        let packet = pipes.packet_bytes();
        if !matches!(packet, 64 | 512) {
            return Err(Error::device(format!(
                "the device at {location} is not an FT232H: its packets have {packet} bytes, and not 512 or 64"
            )));
        }
        let (location, unread) = (location.into(), Vec::new());
        let mut stream = Self { pipes, location, unsent: 0, reads: 0, unread, refused: Duration::ZERO, failure: None };
        stream.queue_reads();
        Ok(stream)
    }

    pub fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.poll(Duration::ZERO);
        for piece in bytes.chunks(TRANSFER_BYTES) {
            self.wait_until_unsent(MOST_UNSENT - piece.len())?;
            self.unsent += piece.len();
            self.pipes.submit_out(piece.to_vec());
        }
        self.check()
    }

    pub fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>> {
        let began = self.pipes.now();
        self.poll(Duration::ZERO);
        while self.unread.is_empty() {
            self.check()?;
            let left = timeout.saturating_sub(self.pipes.now().saturating_sub(began));
            if left.is_zero() {
                break;
            }
            self.poll(left.min(LONGEST_WAIT));
        }
        let bytes = std::mem::take(&mut self.unread);
        self.queue_reads();
        Ok(bytes)
    }

    fn wait_until_unsent(&mut self, most: usize) -> Result<()> {
        while self.unsent > most && self.failure.is_none() {
            self.poll(LONGEST_WAIT);
        }
        self.check()
    }

    fn check(&self) -> Result<()> {
        self.failure.as_ref().map_or(Ok(()), |failure| Err(Error::device(failure.clone())))
    }

    /// Waits for one completion, and takes the others that are ready.
    fn poll(&mut self, mut timeout: Duration) {
        if self.failure.is_some() {
            return;
        }
        let (began, unsent) = (self.pipes.now(), self.unsent);
        for _ in 0..MOST_COMPLETIONS {
            match self.pipes.wait(std::mem::take(&mut timeout)) {
                None => break,
                Some(Completion::Sent(count)) => self.unsent = self.unsent.saturating_sub(count),
                Some(Completion::Received(transfer)) => self.take_transfer(&transfer),
                Some(Completion::Failed(fault)) => {
                    self.failure = Some(fault.to_error(&self.location).to_string());
                    return;
                }
            }
        }
        if self.unsent == 0 || self.unsent < unsent {
            self.refused = Duration::ZERO;
        } else {
            self.refused += self.pipes.now().saturating_sub(began).min(LONGEST_WAIT);
        }
        if self.refused >= PATIENCE {
            self.failure = Some(format!(
                "the board has taken no byte from the FT232H at {} for {} s: load the bitstream with `hal6 flash`, \
                 and check the wires against docs/ft232h.md",
                self.location,
                PATIENCE.as_secs()
            ));
        }
        self.queue_reads();
    }

    /// Only the last packet of a transfer can be short, so the packets start at multiples of the full size.
    fn take_transfer(&mut self, transfer: &[u8]) {
        self.reads = self.reads.saturating_sub(1);
        for packet in transfer.chunks(self.pipes.packet_bytes()) {
            self.unread.extend_from_slice(packet.get(STATUS_BYTES..).unwrap_or_default());
        }
    }

    fn queue_reads(&mut self) {
        while self.reads < READS && self.unread.len() < MOST_UNREAD && self.failure.is_none() {
            self.pipes.submit_in(TRANSFER_BYTES);
            self.reads += 1;
        }
    }
}

impl<P: BulkPipes> Drop for Stream<P> {
    /// Closing the device cancels its transfers, which would cut off the program's last frame.
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.wait_until_unsent(0).ok();
        }
    }
}
