//! Tests of the rasterizer's units, and the words that set-up would send them.

mod guard;
mod interpolator;
mod loader;
mod walker;

use hal6_api::glam::I64Vec2;
use hal6_blocks::prelude::*;
use hal6_golden_model::stages::raster::{self, Scissor, Snapped};
use hal6_protocol::port::{Bounds, Port, PortWord};
use hal6_protocol::state::GlobalWord;
use rand::Rng;

use crate::broadcast::{StatePart, StateWrite};

pub fn word(port: Port, value: i64) -> PortWord {
    PortWord { port, value: U::new(value) }
}

pub fn global(global: GlobalWord, value: u32) -> StateWrite {
    StateWrite { part: StatePart::Global, global, value: value.into(), ..StateWrite::default() }
}

/// The three words of a plane: its two steps and its first value.
pub fn plane(first: Port, values: [i64; 3]) -> impl Iterator<Item = PortWord> {
    Port::ALL[first as usize..].iter().zip(values).map(|(&port, value)| word(port, value))
}

/// A triangle that winds clockwise, and the part of its box that is in the tile.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub corners: [Snapped; 3],
    pub scissor: Scissor,
}

impl Triangle {
    /// From corners in sixteenths of a pixel. `None` if it has no area or its box misses the tile.
    pub fn new(corners: [(i64, i64); 3], tile: (i64, i64)) -> Option<Self> {
        let [a, b, c] = corners.map(Snapped::from);
        let area = (b - a).perp_dot(c - a);
        let start = ((a.min(b).min(c) + 15) >> 4i64).max(I64Vec2::ZERO);
        let end = ((a.max(b).max(c) >> 4i64) + 1).min(tile.into());
        let corners = if area > 0 { [a, b, c] } else { [a, c, b] };
        (area != 0 && start.cmplt(end).all()).then_some(Self { corners, scissor: Scissor { start, end } })
    }

    /// At most twice `reach` pixels across. Half of them have edges through the centres of pixels.
    pub fn random(rng: &mut impl Rng, reach: i64, tile: (i64, i64)) -> Self {
        loop {
            let (x, y) = (rng.random_range(0..tile.0 * 16), rng.random_range(0..tile.1 * 16));
            let grid = if rng.random() { !15 } else { !0 };
            let mut near = |centre: i64| (centre + rng.random_range(-16 * reach..=16 * reach)) & grid;
            if let Some(triangle) = Self::new([(); 3].map(|()| (near(x), near(y))), tile) {
                return triangle;
            }
        }
    }

    /// `Bounds` and the three edges.
    pub fn outline(&self) -> Vec<PortWord> {
        let Scissor { start, end } = self.scissor;
        let [min_x, min_y, max_x, max_y] = [start.x, start.y, end.x - 1, end.y - 1].map(U::new);
        let mut words = vec![word(Port::Bounds, Bounds { min_x, min_y, max_x, max_y }.word().into())];
        for (edge, port) in [Port::Edge0StepX, Port::Edge1StepX, Port::Edge2StepX].into_iter().enumerate() {
            let from = self.corners[edge];
            let inward = (self.corners[(edge + 1) % 3] - from).perp();
            words.extend(plane(port, [16 * inward.x, 16 * inward.y, inward.dot(16 * start - from)]));
        }
        words
    }

    /// The pixels that the golden model draws, row by row.
    pub fn pixels(&self) -> Vec<I64Vec2> {
        let mut pixels = Vec::new();
        raster::triangle(self.corners, self.scissor, &mut |coverage| pixels.push(coverage.pixel));
        pixels
    }
}
