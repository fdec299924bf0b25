//! The edge-walker against the golden model's rasterizer.

use hal6_api::glam::{DVec3, I64Vec2};
use hal6_api::{LinePattern, State, Target};
use hal6_blocks::bench::{Bench, Sink, rng};
use hal6_blocks::prelude::*;
use hal6_golden_model::stages::pixel::stipple;
use hal6_golden_model::stages::raster::{self, Scissor, interpolate};
use hal6_protocol::compact::{LINE_PATTERN, Part, STIPPLE, Store};
use hal6_protocol::port::Bounds;
use rand::Rng;

use super::{Covered, Walker};
use crate::load::Load;
use crate::tests::{Loadable, any, load, signed, word};

impl Loadable for Walker {
    fn port(&mut self) -> &mut Signal<In, Load> {
        &mut self.load
    }
}

/// Three edges, three weights and depth. Each has its step in x, its step in y and its first value.
type Planes = [[i64; 3]; 7];

/// Planes that cover every pixel.
const EVERYWHERE: Planes = [[0, 0, 1]; 7];

/// What the walker made of a part.
struct Walk {
    /// Row by row.
    covered: Vec<Covered>,
    fragments: usize,
    clocks: u64,
}

impl Walk {
    fn pixels(&self) -> Vec<I64Vec2> {
        let pixel = |TilePixel { x, y }| I64Vec2::new(word(x), word(y));
        self.covered.iter().map(|covered| pixel(covered.position)).collect()
    }
}

/// A walker with a solid line pattern.
fn walker() -> Bench<Walker> {
    let mut bench = Bench::new(Walker::default(), |walker| &mut walker.clock);
    load(&mut bench, Store::Steps, LINE_PATTERN, [0xffff]);
    bench
}

fn area(x: i64, y: i64, width: i64, height: i64) -> Scissor {
    Scissor { start: I64Vec2::new(x, y), end: I64Vec2::new(x + width, y + height) }
}

/// Draws the pixels of `area`. The planes start `skip` pixels to the left of it and above it.
fn walk(bench: &mut Bench<Walker>, planes: Planes, area: Scissor, skip: I64Vec2, take: f64) -> Walk {
    let digits = || planes.into_iter().flat_map(|plane| [0, 12, 24].map(|shift| plane.map(|value| value >> shift)));
    load(bench, Store::Steps, 0, digits().flat_map(|[x, y, _]| [x, y]));
    load(bench, Store::Values, 0, digits().map(|[_, _, first]| first));
    let ([min_x, min_y], [max_x, max_y]) = (area.start.to_array().map(U::new), (area.end - 1).to_array().map(U::new));
    let part = Part { bounds: Bounds { min_x, min_y, max_x, max_y }, skip_x: U::new(skip.x), skip_y: U::new(skip.y) };
    bench.draw.next = true;
    load(bench, Store::Part, 0, [word(part)]);
    bench.draw.next = false;

    let (mut sink, mut fragments, start) = (Sink::new(take), 0, bench.clocks());
    while bench.busy.val() {
        sink.drive(&mut bench.o);
        bench.settle();
        sink.observe(&bench.o);
        fragments += usize::from(bench.fragment.val());
        bench.tick();
        assert!(bench.clocks() - start < 10_000, "the walker hangs");
    }
    sink.items.sort_by_key(|covered| covered.position.word());
    Walk { covered: sink.items, fragments, clocks: bench.clocks() - start }
}

#[test]
fn triangles_have_the_models_pixels_and_barycentric_weights() {
    let (mut bench, mut rng, mut pixels) = (walker(), rng(), 0);
    while pixels < 200 {
        let area = area(rng.random_range(2..26), rng.random_range(2..11), 6, 5);
        let skip = I64Vec2::new(rng.random_range(0..3), rng.random_range(0..3));
        // On a grid of whole pixels, edges pass through pixels' centres and the fill rule decides.
        let grid = any(&mut rng, &[1, 16]);
        let mut corners = [(); 3].map(|()| {
            (16 * area.start + I64Vec2::new(rng.random_range(-24..112), rng.random_range(-24..96))) / grid * grid
        });
        let double_area = (corners[1] - corners[0]).perp_dot(corners[2] - corners[0]);
        match double_area {
            0 => continue,
            ..0 => corners.swap(1, 2),
            _ => {}
        }

        // A vertex's weight is its rhw times the edge that faces it.
        let (mut planes, rhw) = (EVERYWHERE, [(); 3].map(|()| rng.random_range(1..=16i64)));
        for vertex in 0..3 {
            let (from, to) = (corners[(vertex + 1) % 3], corners[(vertex + 2) % 3]);
            let normal = (to - from).perp();
            planes[vertex] = [16 * normal.x, 16 * normal.y, normal.dot(16 * (area.start - skip) - from)];
            planes[3 + vertex] = planes[vertex].map(|value| value * rhw[vertex] * ((1 << 30) / double_area.abs()));
        }
        let coarse_z: bool = rng.random();
        let fraction = if coarse_z { 24 } else { 32 };
        let depth = [signed(&mut rng, fraction - 3), signed(&mut rng, fraction - 3), 1 << (fraction - 1)];
        (planes[6], bench.pixel.next.coarse_z) = (depth, coarse_z);

        let mut expected = Vec::new();
        raster::triangle(corners, area, &mut |coverage| expected.push(coverage));
        let found = walk(&mut bench, planes, area, skip, 0.5);
        assert_eq!(found.pixels(), Vec::from_iter(expected.iter().map(|coverage| coverage.pixel)), "{corners:?}");
        assert_eq!(found.fragments, expected.len());
        for (covered, coverage) in found.covered.iter().zip(&expected) {
            let weights = interpolate::correct(coverage.weights, DVec3::from(rhw.map(|rhw| rhw as f64))).at;
            for (found, exact) in [(covered.b1, weights.y), (covered.b2, weights.z)] {
                let error = found.value() as f64 - exact * f64::from(1 << 24);
                assert!((-1.1..0.1).contains(&error), "{covered:?} should have {weights}");
            }
            let offset = coverage.pixel - area.start + skip;
            let at = |[x, y, first]: [i64; 3]| first + x * offset.x + y * offset.y;
            assert_eq!(word(covered.sum), 1 + planes[3..6].iter().copied().map(at).sum::<i64>());
            assert_eq!(word(covered.z), (at(depth) >> (fraction - 24)).clamp(0, 0xff_ffff));
        }
        pixels += expected.len();
    }
}

#[test]
fn a_patterned_line_has_the_models_pixels() {
    let mut bench = walker();
    for (repeat, pattern) in [(1, 0b1011_0001_1100_1010), (3, 0b0000_0101_0011_0110)] {
        load(&mut bench, Store::Steps, LINE_PATTERN, [pattern.into()]);
        let mut planes = EVERYWHERE;
        planes[2] = [(1u32 << 23).div_ceil(repeat.into()).into(), 0, 0];
        let (ends, mut expected) = ([2, 29].map(|x| 16 * I64Vec2::new(x, 9)), Vec::new());
        raster::line(ends[0], ends[1], true, LinePattern { repeat, pattern }, &mut |inked| expected.push(inked.pixel));
        let found = walk(&mut bench, planes, area(2, 9, 28, 1), I64Vec2::ZERO, 1.0);
        assert_eq!((found.fragments, found.pixels()), (expected.len(), expected));
    }
}

#[test]
fn stipple_leaves_out_the_models_pixels_but_counts_them() {
    let (mut bench, mut state) = (walker(), State::new(Target::new(64, 64)));
    (state.stipple_enable, state.stipple_pattern, bench.pixel.next.stipple) = (true, rng().random(), true);
    load(
        &mut bench,
        Store::Steps,
        STIPPLE,
        state.stipple_pattern.iter().flat_map(|&row| [row, row >> 16].map(i64::from)),
    );
    for area in [area(11, 2, 10, 2), area(43, 61, 10, 3)] {
        let found = walk(&mut bench, EVERYWHERE, area, I64Vec2::ZERO, 1.0);
        let drawn = area.pixels().filter(|&(x, y)| stipple::passes(&state, x, y, 255));
        assert_eq!(found.pixels(), Vec::from_iter(drawn.map(|(x, y)| I64Vec2::new(x.into(), y.into()))));
        assert_eq!(found.fragments, area.pixels().count());
    }
}

#[test]
fn moves_and_covered_pixels_take_their_stated_clocks() {
    let mut bench = walker();
    let mut row = |outside: i64, inside: i64| {
        let mut planes = EVERYWHERE;
        planes[0] = [1, 0, -outside];
        walk(&mut bench, planes, area(0, 0, outside + inside, 1), I64Vec2::ZERO, 1.0).clocks
    };
    let base = row(2, 2);
    assert_eq!([row(3, 2) - base, row(2, 3) - base], [25, 25 + 28]);
}
