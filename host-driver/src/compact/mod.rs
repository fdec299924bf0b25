//! The driver of the compact profile. That board has no external memory, so the host stores what the board computes
//! (transformed vertices, bounding boxes, plane equations and pixels), and sends each back when the board needs it. The
//! host computes none of them.
//!
//! [`geometry`], [`setup`] and [`tiles`] are the phases of a frame, and each is sent in [`rounds`].

mod area;
mod board;
mod cache;
mod engine;
mod geometry;
mod pages;
mod program;
mod rounds;
mod setup;
mod state;
mod tiles;

use hal6_api::{Result, Target};

use crate::Transport;
use crate::convert::{Batch, PreparedDraw};
pub use board::Board;
pub use tiles::{Arrived, Buffers};

impl<T: Transport> Board<T> {
    /// Renders draws into the buffers. After an error their contents are undefined.
    pub fn render(
        &mut self,
        target: Target,
        draws: &[PreparedDraw],
        buffers: &mut Buffers,
        arrived: Arrived,
    ) -> Result<()> {
        let binned = geometry::bin(self, draws)?;
        let primitives = setup::set_up(self, target, draws, &binned)?;
        tiles::draw(self, target, draws, &primitives, buffers, arrived)
    }

    /// Transforms a batch, and gives its records.
    pub fn process(&mut self, batch: &Batch) -> Result<Vec<u32>> {
        Ok(geometry::transform(self, &[batch])?.records)
    }
}
