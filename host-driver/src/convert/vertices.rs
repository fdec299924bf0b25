//! Source vertices: a buffer's floats as 32-bit fixed point, on a scale that suits that buffer.

use hal6_api::glam::{DVec2, DVec3, Vec3};
use hal6_api::{DepthStencil, Error, MAX_UV_SETS, Result, Vertex, Vertices};
use hal6_protocol::layout::Packed;
use hal6_protocol::port::UV_FRACTION;
use hal6_protocol::vertex::{COARSE_Z_FRACTION, GUARD_CENTRE, Rhw, UNIT_FRACTION, Z_FRACTION};

use super::fixed::{fixed, log2, signed_field, two_to};
use crate::blob::{Blob, History};

/// The least rhw of a TL vertex. Games send 0 for things that have no depth.
pub const LEAST_RHW: f64 = 1.0 / (1u64 << 60) as f64;

/// The most that a texture coordinate may be, in size. `WRAPn` may add a half.
const UV_LIMIT: f64 = 8191.0;

/// The most that a TL vertex's x or y may be. Beyond it, 32 bits cannot say how a vertex snaps.
const SCREEN_LIMIT: f64 = (1 << 25) as f64;

/// A record's z, times 2 to its fraction bits, stays below this in size.
const Z_LIMIT: f64 = (1 << 29) as f64;

/// A normal counts as a unit vector if its length is this near to 1.
const UNIT_TOLERANCE: f64 = 1.0 / 65536.0;

/// A buffer keeps its grid through an update unless a new one would be more than this many times finer.
const COARSEST_KEPT: f64 = 8.0;

/// The centre and the step of a buffer's positions.
#[derive(Clone, Copy, Debug)]
pub struct Grid(DVec3, f64);

/// A vertex buffer, and its words in the board's memory.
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
    /// Every normal has a length of 1, or of 0.
    pub unit_normals: bool,
    pub least_rhw: f64,
    largest_z: f64,
    largest_uv: [f64; MAX_UV_SETS],
}

/// A record's z, with this many fraction bits.
fn record_z(z: f32, fraction: u32) -> i64 {
    let codes = f64::from(z) * f64::from(DepthStencil::FARTHEST) + 0.5;
    (codes * two_to(fraction as i32 - 24)).floor().clamp(-Z_LIMIT, Z_LIMIT - 1.0) as i64
}

/// The depth code of a z from 0 to 1: what a level TL triangle would write.
pub fn depth_code(z: f32) -> u32 {
    record_z(z, 24) as u32
}

impl SourceVertices {
    /// Refuses vertices whose positions cannot be converted.
    pub fn check(vertices: &Vertices) -> Result<()> {
        if !vertices.format().transformed {
            return Ok(());
        }
        let sizes = vertices.iter().map(|vertex| vertex.position.truncate().abs().max_element());
        check_size("x or y of a TL vertex", sizes.fold(0.0, f32::max).into(), SCREEN_LIMIT)
    }

    /// Converts vertices that have been checked. A new version of a buffer keeps the earlier one's grid if that
    /// suits it, so that the vertices which have not changed keep their words.
    pub fn after(vertices: &Vertices, earlier: Option<(Grid, History)>) -> Self {
        let largest = |part: &dyn Fn(&Vertex) -> f32| f64::from(vertices.iter().map(part).fold(0.0, f32::max));
        let positions = || vertices.iter().map(|vertex| vertex.position);
        let [low, high] = [Vec3::min, Vec3::max].map(|pick| positions().reduce(pick).unwrap_or_default().as_dvec3());

        let transformed = vertices.format().transformed;
        let middle = if transformed { DVec2::splat(GUARD_CENTRE as f64).extend(0.0) } else { (low + high) / 2.0 };
        let reach = (high - middle).max(middle - low);
        let size = match transformed {
            true => reach.truncate().max_element().max(2.0 * GUARD_CENTRE as f64),
            false => reach.max_element().max(middle.abs().max_element() * two_to(-24)).max(two_to(-150)),
        };
        // With the centre on the same grid as the words, all but the finest floats stay exact.
        let step = two_to(log2(size * 1.001) - 30);
        let (earlier, history) = earlier.unzip();
        let reach_from = |centre: DVec3| (high - centre).max(centre - low);
        let (centre, step, reach) = match earlier.filter(|_| !transformed) {
            Some(Grid(centre, kept))
                if reach_from(centre).max_element() * 1.001 < kept * two_to(31) && kept <= COARSEST_KEPT * step =>
            {
                (centre, kept, reach_from(centre))
            }
            // A buffer that has outgrown its grid is given room to grow again.
            Some(_) => ((middle / (2.0 * step)).round() * 2.0 * step, 2.0 * step, reach),
            None => ((middle / step).round() * step, step, reach),
        };
        let largest_z = largest(&|vertex| vertex.position.z.abs());
        let mut source = Self {
            vertices: vertices.clone(),
            blob: Blob::new(Vec::new()),
            centre,
            step,
            reach,
            coarse_z: transformed && largest_z * two_to(Z_FRACTION as i32) >= Z_LIMIT,
            unit_normals: (vertices.iter().map(|vertex| vertex.normal.as_dvec3().length()))
                .all(|length| length == 0.0 || (length - 1.0).abs() <= UNIT_TOLERANCE),
            least_rhw: vertices.iter().map(|vertex| f64::from(vertex.rhw)).fold(f64::MAX, f64::min).max(LEAST_RHW),
            largest_z,
            largest_uv: [0.0; MAX_UV_SETS],
        };
        source.convert_all(history.unwrap_or_default());
        source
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
        let sizes = |set: usize| self.vertices.iter().map(move |vertex| vertex.uv[set].abs().max_element());
        self.largest_uv = std::array::from_fn(|set| sizes(set).fold(0.0, f32::max).into());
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

    /// Refuses a coordinate set that did not fit its words.
    pub fn check_set(&self, set: usize) -> Result<()> {
        check_size("a texture coordinate", self.largest_uv[set], UV_LIMIT)
    }

    /// Refuses TL vertices whose z did not fit its words.
    pub fn check_z(&self) -> Result<()> {
        let found = if self.coarse_z { self.largest_z } else { 0.0 };
        check_size("z of a TL vertex", found, Z_LIMIT / two_to(COARSE_Z_FRACTION as i32) - 1.0)
    }

    fn convert(&self, vertex: &Vertex, push: &mut impl FnMut(i64)) {
        let format = self.vertices.format();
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
            let scale =
                if self.unit_normals { 1.0 } else { two_to(-1 - log2(normal.abs().max_element().max(two_to(-160)))) };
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

fn check_size(what: &str, found: f64, limit: f64) -> Result<()> {
    if found > limit {
        return Err(Error::Invalid(format!("{what} reaches {found} in size, past the hardware's limit of {limit}")));
    }
    Ok(())
}
