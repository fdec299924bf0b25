//! A timing model of the link between the host and a board: USB's latency, and the link's bandwidth.

use std::collections::VecDeque;
use std::time::Duration;

use hal6_driver::LinkKind;
use hal6_protocol::packet::FLAG;

/// Half of a round trip.
const DELAY: Duration = Duration::from_micros(500);

/// The most bytes that reach the board together, once the last of them is due. That is a packet of commands, and the
/// board acts on none of a packet before its end.
const PIECE_BYTES: usize = 1100;

pub struct Wire {
    seconds_per_byte: f64,
    /// The link is half duplex: both directions use the same bandwidth.
    half_duplex: bool,
    /// The bytes that the link buffers before the board has to wait.
    buffer_bytes: usize,
    /// Pieces for the board, each with when it can start; and when the link is free to carry the first.
    down: VecDeque<(Duration, Vec<u8>)>,
    down_free: Duration,
    /// Bytes for the host, with when they arrive; and when the link has carried them all.
    up: VecDeque<(Duration, Vec<u8>)>,
    up_free: Duration,
}

impl Wire {
    pub fn new(kind: LinkKind, baud: u32) -> Self {
        // A UART sends ten bits for a byte, and has a few registers. An FT232H has a buffer.
        let (rate, half_duplex, buffer_bytes) = match kind {
            LinkKind::Ft232h => (LinkKind::FT232H_RATE, true, 1024),
            _ => (f64::from(baud) / 10.0, false, 32),
        };
        let (down, down_free, up, up_free) = Default::default();
        Self { seconds_per_byte: 1.0 / rate, half_duplex, buffer_bytes, down, down_free, up, up_free }
    }

    fn duration(&self, bytes: usize) -> Duration {
        Duration::from_secs_f64(bytes as f64 * self.seconds_per_byte)
    }

    pub fn is_empty(&self) -> bool {
        self.down.is_empty() && self.up.is_empty()
    }

    /// The host sends bytes.
    pub fn send_down(&mut self, bytes: &[u8], now: Duration) {
        self.down.extend(bytes.chunks(PIECE_BYTES).map(|piece| (now + DELAY, piece.to_vec())));
    }

    /// The board sends bytes. Each packet arrives at its own end, so that a long one does not delay those before it.
    pub fn send_up(&mut self, bytes: &[u8], now: Duration) {
        bytes.chunk_by(|&a, &b| [a, b] != [FLAG; 2]).for_each(|packet| self.send_piece_up(packet.to_vec(), now));
    }

    fn send_piece_up(&mut self, bytes: Vec<u8>, now: Duration) {
        let duration = self.duration(bytes.len());
        self.up_free = self.up_free.max(now) + duration;
        self.up.push_back((self.up_free + DELAY, bytes));
        if self.half_duplex {
            let start = self.down.front().map_or(now, |&(start, _)| start.min(now));
            self.down_free = self.down_free.max(start) + duration;
        }
    }

    /// When the next piece reaches the board.
    fn next_down(&self) -> Option<Duration> {
        self.down.front().map(|(start, piece)| self.down_free.max(*start) + self.duration(piece.len()))
    }

    /// Adds what has reached the board to the bytes that it has yet to take. If it is holding an FT232H back,
    /// the link stands still.
    pub fn deliver_down(&mut self, waiting: &mut Vec<u8>, now: Duration) {
        while let Some(arrival) = self.next_down().filter(|&arrival| arrival <= now) {
            if self.half_duplex && waiting.len() > PIECE_BYTES {
                self.down_free = now;
                return;
            }
            self.down_free = arrival;
            waiting.extend(self.down.pop_front().into_iter().flat_map(|(_, piece)| piece));
        }
    }

    /// Takes what has reached the host.
    pub fn deliver_up(&mut self, now: Duration) -> Vec<u8> {
        let arrived = self.up.iter().take_while(|&&(arrival, _)| arrival <= now).count();
        self.up.drain(..arrived).flat_map(|(_, bytes)| bytes).collect()
    }

    /// When bytes next arrive, at either end.
    pub fn next_arrival(&self) -> Option<Duration> {
        self.next_down().into_iter().chain(self.up.front().map(|&(arrival, _)| arrival)).min()
    }

    /// The time until which the link's back-pressure stalls the board.
    pub fn holds_board_until(&self) -> Duration {
        self.up_free.saturating_sub(self.duration(self.buffer_bytes))
    }
}
