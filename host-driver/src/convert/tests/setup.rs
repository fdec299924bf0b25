//! Culling, binning and set-up: the planes cover exactly the model's pixels, with its values.

use std::collections::BTreeMap;

use hal6_api::glam::{DVec3, DVec4};
use hal6_api::{Cull, DepthBuffer, Fill, LinePattern, MipFilter, Shade, Viewport, Wrap};
use hal6_golden_model::stages::geometry::cull;
use hal6_golden_model::stages::pixel::depth;
use hal6_golden_model::stages::raster;
use hal6_golden_model::stages::raster::interpolate::{Fragment, Interpolator, weigh};
use hal6_protocol::port::{self, BoxEnd, Reference, Value};

use super::*;

/// Depth may be off by this, beside half a step of its plane for each pixel from the start of the box.
const Z: f64 = 2.0 / (1 << 24) as f64;

/// How far a barycentric may be off, beside the rounding of its planes.
const WEIGHT: f64 = 1.0 / (1 << 19) as f64;

/// The depth codes that w may be off, since rhw has 22 bits.
const W: f64 = 4.0;

/// How far a coordinate's slopes may be off, as a fraction of the steepest.
const LOD: f64 = 0.001;

/// A set-up job's words by their ports, with each plane's value at one pixel.
#[derive(Clone, Debug, PartialEq)]
struct Pixel([i64; Port::ALL.len()]);

const EDGES: [Port; 3] = [Port::Edge0, Port::Edge1, Port::Edge2];
const WEIGHTS: [Port; 3] = [Port::Weight0, Port::Weight1, Port::Weight2];

impl Pixel {
    fn new(sent: &[PortWord]) -> Self {
        let mut pixel = Self([0; Port::ALL.len()]);
        let kept = sent.iter().filter(|word| word.port != Port::Bounds);
        kept.for_each(|word| pixel.0[word.port as usize] = word.value.signed_value());
        pixel
    }

    fn moved(&self, by: I64Vec2) -> Self {
        let mut moved = self.clone();
        for plane in EDGES.into_iter().chain(WEIGHTS).chain([Port::Depth]).map(|port| port as usize) {
            moved.0[plane] =
                Value::new(self.0[plane] + by.x * self.0[plane - 2] + by.y * self.0[plane - 1]).signed_value();
        }
        moved
    }

    fn is_inside(&self, pattern: LinePattern) -> bool {
        let inked = pattern.repeat == 0 || pattern.pattern >> (self.0[Port::Edge2 as usize] >> 23 & 15) & 1 == 1;
        inked && EDGES.map(|port| port as usize).iter().all(|&n| [self.0[n], self.0[n - 2], self.0[n - 1]] > [0; 3])
    }

    /// The words of `N` ports in a row.
    fn words<const N: usize>(&self, first: Port) -> [f64; N] {
        std::array::from_fn(|offset| self.0[first as usize + offset] as f64)
    }

    /// `reach` is the size of the primitive's box, across and down together.
    fn check(&self, state: &State, expected: &Fragment, reach: f64) {
        // Each plane's steps are within a half of the truth, and depth is the sum of two.
        assert_near("z", self.words::<1>(Port::Depth)[0] / two_to(32), centred(expected.z), Z + reach / two_to(32));
        let weights = DVec3::from(WEIGHTS.map(|port| self.0[port as usize].max(0) as f64));
        let sum = weights.element_sum();
        assert!(sum < two_to(35));
        let (normalized, error) = (weights / sum, WEIGHT + 2.0 * reach / sum);
        assert!(error < 1.0 / 4096.0, "the weights sum to only {sum}");

        for (first, expected) in [(Port::Diffuse0, expected.diffuse), (Port::Specular0, expected.specular)] {
            let found: DVec4 =
                weigh([0, 1, 2].map(|n| color::unpack(Color(self.0[first as usize + n] as u32))), normalized);
            (0..4).for_each(|n| assert_near("a channel", found[n], expected[n], error));
        }
        let mix = |[base, second, third]: [f64; 3]| {
            (base, second * normalized.y + third * normalized.z, 1.0 + error * (second.abs() + third.abs()))
        };
        if state.z_enable == DepthBuffer::W {
            let (base, gain, bound) = mix(self.words(Port::WBase));
            let code = expected.w / depth::far_w(&state.projection) * two_to(24);
            assert_near("w", base + gain, code, bound + W);
        }
        let coordinates = expected.coordinates(1);
        for (axis, (port, slopes)) in
            [(Port::UBase, Port::USlopeX), (Port::VBase, Port::VSlopeX)].into_iter().enumerate()
        {
            let ((base, gain, bound), one) = (mix(self.words(port)), two_to(UV_FRACTION as i32));
            // With `WRAPn`, whole textures make no difference.
            let off = base + gain - coordinates.uv[axis] * one;
            let wraps = [state.wrap[1].u, state.wrap[1].v][axis];
            assert_near("a coordinate's error", if wraps { off - (off / one).round() * one } else { off }, 0.0, bound);

            let [slope_x, slope_y, offset] = self.words(Port::SlopeX);
            let found = (DVec2::from(self.words(slopes)) - DVec2::new(slope_x, slope_y) * gain / two_to(33))
                * offset.exp2()
                / sum;
            // The model gives a line's slope as that along x, whichever its major axis is.
            let found = if expected.weights.ddy == DVec3::ZERO { DVec2::X * found.element_sum() } else { found };
            let expected = DVec2::new(coordinates.ddx[axis], coordinates.ddy[axis]);
            let scale = coordinates.ddx.length().max(coordinates.ddy.length());
            assert_near("a slope's error", (found - expected).length(), 0.0, LOD * scale + 1.0 / one);
        }
    }
}

/// The pixels that the first primitive's bin entries draw in tiles of some size, each in its order.
fn rasterize(thread: &mut Interpreter, both: &Both, tile: i64) -> BTreeMap<[i64; 2], Vec<Pixel>> {
    let sent = both.assemble(thread);
    let (polygon, state) = (stored(&sent), both.draw.pixel_state.link(|_| Ok::<_, ()>(0)).unwrap());
    let mut pixels = BTreeMap::<_, Vec<_>>::new();
    for entry in
        sent.split_inclusive(|word| word.port == Port::Bin).filter(|entry| entry[entry.len() - 1].port == Port::Bin)
    {
        let word = |port: Port| entry.iter().rfind(|word| word.port == port).unwrap().value.pack();
        for (corner, port) in [Port::Corner0, Port::Corner1, Port::Corner2].into_iter().enumerate() {
            let Reference { address, in_polygon } = Reference::unpack(word(port));
            let record = if in_polygon { &polygon[address.index()..] } else { &both.records[address.index()].0 };
            thread.give(corner * inbox::CORNER, &record[..both.draw.batch.assembly.record_words.index()]);
        }
        let ends = [Port::BoxMin, Port::Bin].map(|port| BoxEnd::unpack(word(port)));
        let [low, high] = ends.map(|end| I64Vec2::new(end.x.index() as i64, end.y.index() as i64));
        for origin in rectangle(low / tile, high / tile).map(|number| number * tile) {
            let (first, last) = (low.max(origin), high.min(origin + tile - 1));
            let [min_x, min_y, max_x, max_y] =
                [first.x, first.y, last.x, last.y].map(|pixel| ((pixel % tile) as u32).into());
            let bounds = port::Bounds { min_x, min_y, max_x, max_y }.word();
            thread.give(inbox::STATE, &[(ends[1].shape as u32) << 30, bounds, first.x as u32, first.y as u32]);
            thread.give(inbox::STATE_WORDS, &state.words()[..=hal6_protocol::state::GlobalWord::TextureSetup as usize]);
            let planes = thread.run(Program::Setup);
            if planes.iter().any(|word| word.port == Port::Draw) {
                let start = Pixel::new(&planes);
                let stepped = rectangle(first, last).map(|at| (at, start.moved(at - first)));
                for (at, pixel) in stepped.filter(|(_, pixel)| pixel.is_inside(both.model.state.line_pattern)) {
                    pixels.entry(at.into()).or_default().push(pixel);
                }
            }
        }
    }
    pixels
}

fn rectangle(first: I64Vec2, last: I64Vec2) -> impl Iterator<Item = I64Vec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| I64Vec2::new(x, y)))
}

/// Draws a TL primitive in any state, and gives the number of its fragments.
fn check(thread: &mut Interpreter, rng: &mut StdRng, primitive: Primitive, fill: Fill) -> usize {
    let mut state = State::new(Target::new(2048, 2048));
    let [x, y] = [(); 2].map(|()| pick(rng, &[0, 37, 1958]));
    (state.viewport, state.fill_mode, state.last_pixel) = (Viewport::new(x, y, 90, 80), fill, rng.random());
    state.cull_mode = pick(rng, &[Cull::None, Cull::None, Cull::Cw, Cull::Ccw]);
    state.shade_mode = pick(rng, &[Shade::Gouraud, Shade::Gouraud, Shade::Flat]);
    (state.z_enable, state.texture_perspective) = (pick(rng, &[DepthBuffer::Z, DepthBuffer::W]), rng.random_bool(0.8));
    (state.wrap[1], state.stages[0].mip_filter) =
        (Wrap { u: rng.random_bool(0.3), v: rng.random_bool(0.3) }, MipFilter::Linear);
    if primitive.corners() == 2 && rng.random() {
        state.line_pattern = LinePattern { repeat: rng.random_range(1..5), pattern: rng.random() };
    }

    // On a coarse grid, many edges pass through the centres of pixels.
    let (reach, grid) = (pick(rng, &[1.5, 6.0, 6.0, 30.0, 30.0, 800.0]), pick(rng, &[1.0, 0.5, 1.0 / 256.0]));
    let (middle, least_rhw) =
        (Vec3::new(x as f32 + 45.0, y as f32 + 40.0, 0.0) + within(rng, 45.0), pick(rng, &[0.1, 0.5]));
    let mut vertices = cloud(rng, primitive.corners(), reach);
    for vertex in &mut vertices {
        vertex.position = (((vertex.position + middle) / grid).round() * grid).with_z(rng.random());
        vertex.rhw = rng.random_range(least_rhw..1.0) * 10.0;
    }
    let both = Both::new(thread, state, primitive, VertexFormat { transformed: true, ..COLORED }, vertices);
    let mut pixels = rasterize(thread, &both, 64);
    assert!(rasterize(thread, &both, 16) == pixels, "the planes depend on the tile");

    let (state, polygon, mut count) = (&both.model.state, both.polygon(), 0);
    let snapped: Vec<_> = polygon.iter().map(|vertex| raster::snap(vertex.position)).collect();
    for shape in assembly::shapes(primitive, fill, polygon.len()) {
        let points: Vec<_> = shape.iter().map(|&index| snapped[index]).collect();
        if cull::keeps_outline(state, primitive, &snapped) && cull::keeps_shape(state.cull_mode, &points) {
            let interpolator = Interpolator::new(state, &polygon, &shape);
            raster::cover(state, both.model.scissor, &points, &mut |coverage| {
                let here = pixels.entry(coverage.pixel.into()).or_default();
                assert!(!here.is_empty(), "{} is not drawn", coverage.pixel);
                here.remove(0).check(state, &interpolator.fragment(&coverage), f64::from(4.0 * reach + 2.0).min(170.0));
                count += 1;
            });
        }
    }
    assert_eq!(pixels.iter().find(|(_, here)| !here.is_empty()).map(|(at, _)| at), None, "a pixel too many is drawn");
    count
}

#[test]
fn solid_triangles() {
    let mut fragments = 0;
    cases(600, |thread, rng| fragments += check(thread, rng, Primitive::TriangleList, Fill::Solid));
    assert!(fragments > 50_000, "{fragments}");
}

#[test]
fn points_lines_and_outlines() {
    use Primitive::{LineList, PointList, TriangleList};
    for (primitive, fill) in [
        (PointList, Fill::Solid),
        (LineList, Fill::Solid),
        (TriangleList, Fill::Wireframe),
        (TriangleList, Fill::Point),
    ] {
        let mut fragments = 0;
        cases(400, |thread, rng| fragments += check(thread, rng, primitive, fill));
        assert!(fragments > 200, "{fragments}");
    }
}
