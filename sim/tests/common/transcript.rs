//! Keeps the bytes that a board sends, each lot with its clock.

use std::time::Duration;

use hal6_api::Result;
use hal6_driver::Transport;
use hal6_sim::Simulator;

pub struct Transcript {
    board: Simulator,
    pub received: Vec<(u64, Vec<u8>)>,
}

impl Transcript {
    pub fn of(board: Simulator) -> Self {
        Self { board, received: Vec::new() }
    }
}

impl Transport for Transcript {
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.board.send(bytes)
    }

    fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>> {
        let bytes = self.board.receive(timeout)?;
        self.received.push((self.board.clocks(), bytes.clone()));
        Ok(bytes)
    }

    fn now(&self) -> Duration {
        self.board.now()
    }
}
