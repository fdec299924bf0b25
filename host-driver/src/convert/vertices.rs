//! Source vertices: a buffer's floats as 32-bit fixed point, on a scale that suits that buffer.

use hal6_api::glam::DVec3;
use hal6_api::{DepthStencil, Vertex, Vertices};
use hal6_protocol::layout::Packed;
use hal6_protocol::port::UV_FRACTION;
use hal6_protocol::vertex::{COARSE_Z_FRACTION, Rhw, UNIT_FRACTION, Z_FRACTION};

use super::bounds::{Bounds, LEAST_RHW, Z_LIMIT, has_unit_normal, is_far_off_screen};
use super::fixed::{fixed, log2, signed_field, two_to};
use crate::blob::{Blob, History};

/// A draw uses its buffer's words unless a grid for its own vertices would be more than this many times finer.
const COARSEST_SHARED: f64 = 256.0;

/// A buffer keeps its grid through an update unless a new one would be more than this many times finer.
const COARSEST_KEPT: f64 = 8.0;

/// The fixed-point format of a buffer's positions: their origin, and the value of their least significant bit.
#[derive(Clone, Copy, Debug)]
pub struct Grid(DVec3, f64);

/// A vertex buffer, and its words in the board's memory. A number that its word cannot hold saturates, but no draw
/// reads such a word: see [`range`](super::range).
#[derive(Clone, Debug)]
pub struct SourceVertices {
    pub vertices: Vertices,
    pub blob: Blob,
    /// A position is `centre` + `step` × its words.
    pub centre: DVec3,
    pub step: f64,
    /// How far positions lie from the centre, on each axis.
    pub reach: DVec3,
    /// A TL vertex's z has `COARSE_Z_FRACTION`.
    pub coarse_z: bool,
}

/// A record's z, with this many fraction bits.
fn record_z(z: f32, fraction: u32) -> i64 {
    let codes = f64::from(z) * f64::from(DepthStencil::FARTHEST) + 0.5;
    (codes * two_to(fraction as i32 - 24)).floor().clamp(-Z_LIMIT, Z_LIMIT - 1.0) as i64
}

/// The 24-bit depth of a z from 0 to 1: what a TL triangle at that constant z would write.
pub fn depth_code(z: f32) -> u32 {
    record_z(z, 24) as u32
}

/// Whether a vertex can be represented on its buffer's grid. Any other does not affect the choice of that grid, and its
/// words are 0.
fn is_on_grid(vertex: &Vertex, transformed: bool) -> bool {
    vertex.is_drawable() && !(transformed && is_far_off_screen(vertex))
}

impl SourceVertices {
    /// Converts vertices. A new version of a buffer keeps the earlier one's grid if that suits it, so that the vertices
    /// which have not changed keep their words.
    pub fn after(vertices: &Vertices, earlier: Option<(Grid, History)>) -> Self {
        let transformed = vertices.format().transformed;
        let bounds = Bounds::of(transformed, vertices.iter().filter(|vertex| is_on_grid(vertex, transformed)));
        let (middle, step) = (bounds.middle(), bounds.step());
        let reach = bounds.reach_from(middle);
        let (earlier, history) = earlier.unzip();
        // With the centre on the same grid as the words, all but the finest floats stay exact.
        let (centre, step, reach) = match earlier.filter(|_| !transformed) {
            Some(Grid(centre, kept))
                if bounds.reach_from(centre).max_element() * 1.001 < kept * two_to(31)
                    && kept <= COARSEST_KEPT * step =>
            {
                (centre, kept, bounds.reach_from(centre))
            }
            // A buffer that has outgrown its grid is given room to grow again.
            Some(_) => ((middle / (2.0 * step)).round() * 2.0 * step, 2.0 * step, reach),
            None => ((middle / step).round() * step, step, reach),
        };
        let (vertices, blob) = (vertices.clone(), Blob::new(Vec::new()));
        let mut source = Self { vertices, blob, centre, step, reach, coarse_z: bounds.coarse_z() };
        source.convert_all(history.unwrap_or_default());
        source
    }

    /// Whether the words are precise enough for a draw of those vertices that have these bounds.
    pub fn suits(&self, used: &Bounds) -> bool {
        self.step <= COARSEST_SHARED * used.step() && self.coarse_z == used.coarse_z()
    }

    /// The same vertices, on the same grid, with other texture coordinates.
    pub fn with_coordinates(&self, vertices: &Vertices, history: History) -> Self {
        let mut source = Self { vertices: vertices.clone(), ..self.clone() };
        source.convert_all(history);
        source
    }

    pub fn grid(&self) -> Grid {
        Grid(self.centre, self.step)
    }

    fn convert_all(&mut self, history: History) {
        let mut words = Vec::with_capacity(self.vertices.len() * self.words());
        self.vertices.iter().for_each(|vertex| self.convert(vertex, &mut |word| words.push(word as u32)));
        self.blob = Blob::after(words, history);
    }

    /// Where a vertex has its diffuse colour, its specular colour and its first coordinate.
    pub fn offsets(&self) -> [usize; 3] {
        let format = self.vertices.format();
        let diffuse = 3 + usize::from(format.transformed) + 3 * usize::from(format.normal);
        let specular = diffuse + usize::from(format.diffuse);
        [diffuse, specular, specular + usize::from(format.specular)]
    }

    /// The words of a vertex.
    pub fn words(&self) -> usize {
        self.offsets()[2] + 2 * self.vertices.format().uv_sets
    }

    fn convert(&self, vertex: &Vertex, push: &mut impl FnMut(i64)) {
        let format = self.vertices.format();
        if !is_on_grid(vertex, format.transformed) {
            return (0..self.words()).for_each(|_| push(0));
        }
        if format.transformed {
            // Rounding down keeps a position on its side of every boundary that snapping has.
            let steps =
                (vertex.position.truncate().as_dvec2() / self.step).floor() - self.centre.truncate() / self.step;
            steps.to_array().into_iter().for_each(|part| push(part as i64));
            push(record_z(vertex.position.z, if self.coarse_z { COARSE_Z_FRACTION } else { Z_FRACTION }));
            push(rhw(vertex.rhw).word().into());
        } else {
            let steps = (vertex.position.as_dvec3() - self.centre) / self.step;
            steps.to_array().into_iter().for_each(|part| push(fixed(part, 0)));
        }
        if format.normal {
            // The engine normalises the others, so each may drop its exponent.
            let normal = vertex.normal.as_dvec3();
            let scale = if has_unit_normal(vertex) {
                1.0
            } else {
                two_to(-1 - log2(normal.abs().max_element().max(two_to(-160))))
            };
            normal.to_array().into_iter().for_each(|part| push(fixed(part * scale, UNIT_FRACTION)));
        }
        for (present, color) in [(format.diffuse, vertex.diffuse), (format.specular, vertex.specular)] {
            if present {
                push(color.0.into());
            }
        }
        let coordinates = vertex.uv[..format.uv_sets].iter().flat_map(|uv| uv.to_array());
        coordinates.for_each(|coordinate| push(signed_field(coordinate.into(), UV_FRACTION, 32)));
    }
}

fn rhw(value: f32) -> Rhw {
    let value = f64::from(value).max(LEAST_RHW);
    let exponent = log2(value) - 21;
    let mantissa = fixed(value / two_to(exponent), 0).min((1 << 22) - 1);
    Rhw { exponent: (exponent + 86).into(), mantissa: (mantissa as u32).into() }
}
