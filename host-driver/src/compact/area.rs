//! Rectangles of pixels, and cutting them into bins, tiles and smaller pieces.

use std::ops::RangeInclusive;

use hal6_protocol::memory::TILE_SIZE;
use hal6_protocol::port::Bounds;

/// Pixels of the target: the first and last column, and the first and last row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area(pub [[usize; 2]; 2]);

impl Area {
    /// The top left pixel.
    pub fn first(self) -> (usize, usize) {
        (self.0[0][0], self.0[1][0])
    }

    pub fn size(self) -> [usize; 2] {
        self.0.map(|[first, last]| last + 1 - first)
    }

    /// Its pieces in a grid of cells of this size, row by row.
    pub fn cut(self, cell: [usize; 2]) -> impl Iterator<Item = Self> {
        let cells =
            move |axis: usize| -> RangeInclusive<usize> { self.0[axis][0] / cell[axis]..=self.0[axis][1] / cell[axis] };
        let piece = move |axis: usize, n: usize| {
            [self.0[axis][0].max(n * cell[axis]), self.0[axis][1].min((n + 1) * cell[axis] - 1)]
        };
        cells(1).flat_map(move |row| cells(0).map(move |column| Self([piece(0, column), piece(1, row)])))
    }

    /// The same pixels, counted within their bin.
    pub fn bounds(self) -> Bounds {
        let [[min_x, max_x], [min_y, max_y]] = self.0.map(|ends| ends.map(|end| (end % TILE_SIZE as usize).into()));
        Bounds { min_x, min_y, max_x, max_y }
    }
}
