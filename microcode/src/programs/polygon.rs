//! What follows clipping: a record for each vertex that is left, and the shapes that draw them.

use hal6_protocol::port::{Reference, UV_FRACTION};
use hal6_protocol::vertex::Rhw;

use super::bin;
use super::clip::{Polygon, pooled};
use super::math::{RATIO, RATIO_FRACTION, RHW_WIDENING, Reciprocal, align_rhw, dot};
use super::prelude::*;
use super::transform::{Projected, unpack_position};

/// The words of a record before its coordinates.
pub const FIRST_COORDINATE: i64 = RecordWord::ALL.len() as i64;

pub fn store_and_bin(p: &mut Builder, polygon: Polygon, end: Label) {
    let switches = p.define(constant(DrawConstant::Switches));
    p.set(Port::Polygon, 0);
    for_each_vertex(p, polygon, 0, |p, n| store(p, switches, polygon, n, end));
    p.either(on!(switches, points | lines), |p| outline(p, switches, polygon, end), |p| fan(p, switches, polygon, end));
}

/// Runs `body` for each of the polygon's vertices from `first` on. There must be one.
fn for_each_vertex(p: &mut Builder, polygon: Polygon, first: i64, body: impl FnOnce(&mut Builder, Value)) {
    p.scope(|p| {
        let n = p.define(first);
        p.repeat(|p| {
            p.scope(|p| body(p, n));
            p.set(n, n + 1);
            less(n, polygon.count)
        });
    });
}

/// The number in the pool of the polygon's vertex `n`.
fn pool_number(p: &mut Builder, polygon: Polygon, n: Value) -> Value {
    p.set(Shift, times(n, 4));
    let number = p.define(shr(polygon.list, 0).shifted());
    p.set(number, and(number, 15));
    number
}

/// Stores vertex `n`'s record, and leaves its position on the screen as its first word in the pool.
fn store(p: &mut Builder, switches: Value, polygon: Polygon, n: Value, unseen: Label) {
    let number = pool_number(p, polygon, n);
    p.block(|p, stored| {
        p.block(|p, changed| {
            copy_record(p, switches, number, changed);
            p.goto(stored);
        });
        make_record(p, switches, number, unseen);
    });
}

/// A corner that is inside the clip volume has its record already. Goes to `changed` for any other vertex, and if flat
/// shading or `WRAPn` makes the record depend on the first corner.
fn copy_record(p: &mut Builder, switches: Value, number: Value, changed: Label) {
    let any_wrap = (0..8).map(|pair| 0b011 << (3 * pair)).sum::<i64>();
    p.branch(!less(number, 3), changed);
    p.branch(on!(switches, flat), changed);
    let next = p.define(constant(DrawConstant::PairFlags));
    p.branch(any(next, any_wrap), changed);
    p.set(next, times(number, inbox::CORNER as i64));
    p.set(Index, next);
    p.branch(equal(given(RecordWord::Rhw as usize).indexed(), 0), changed);

    let position = p.define(given(RecordWord::Place as usize).indexed());
    RecordWord::ALL.iter().for_each(|&word| p.set(Port::Store, given(word as usize).indexed()));
    let end = p.define(next + constant(DrawConstant::RecordWords));
    p.set(next, next + FIRST_COORDINATE);
    p.when(less(next, end), |p| {
        p.repeat(|p| {
            p.set(Index, next);
            p.set(Port::Store, given(0).indexed());
            p.set(next, next + 1);
            less(next, end)
        });
    });
    let first_word = pooled(p, number)[0];
    p.set(first_word, position);
}

/// Projects a vertex of the pool, and interpolates its attributes.
fn make_record(p: &mut Builder, switches: Value, number: Value, unseen: Label) {
    let [x, y, z, w, second, third] = pooled(p, number).map(|word| p.define(word));
    let fractions = [p.define(RATIO - second), second, third];
    p.set(fractions[0], fractions[0] - third);

    // Only the eye itself is inside the volume with a w of 0, and from there nothing has an area.
    p.branch(less(w, 1), unseen);
    let projected = Projected::new(p);
    p.either(
        on!(switches, transformed),
        |p| correct_perspective(p, number, fractions, projected.rhw),
        |p| {
            // Near the eye, the planes' epsilon would reach far off the screen.
            let high = p.define(w + shr(w, 5));
            let low = p.define(-high);
            [x, y, z].into_iter().for_each(|coordinate| p.set(coordinate, clamp(coordinate, low, high)));
        },
    );
    projected.project(p, switches, [x, y, z, w]);
    let position = pooled(p, number)[0];
    p.set(position, projected.position);

    p.scope(|p| store_colors(p, switches, fractions));
    p.scope(|p| store_coordinates(p, fractions));
    projected.store_w(p, switches);
}

/// TL vertices are clipped on the screen, where rhw is linear, and other attributes are linear only
/// when multiplied by it.
fn correct_perspective(p: &mut Builder, number: Value, fractions: [Value; 3], rhw: Value) {
    p.block(|p, done| {
        p.set(Index, times(number, inbox::CORNER as i64));
        p.when(less(number, 3), |p| {
            p.set(rhw, given(inbox::SOURCE + 3).indexed());
            p.goto(done);
        });

        let weights = p.registers();
        let exponent = align_rhw(p, weights, of_corners(inbox::SOURCE + 3));
        let sum = p.define(1);
        for (weight, fraction) in weights.into_iter().zip(fractions) {
            p.set(weight, max(weight, 1 << 10));
            p.set(fraction, max(fraction, 0));
            p.set(weight, mul(weight, fraction, UNIT_FRACTION + RHW_WIDENING));
            p.set(sum, sum + weight);
        }
        let reciprocal = Reciprocal::of(p, sum, 3);
        p.set(exponent, exponent + length(sum, 0));
        p.set(exponent, exponent - i64::from(RATIO_FRACTION));
        p.set(exponent, clamp(exponent, 0, mask!(Rhw: exponent)));
        p.set(rhw, shr(reciprocal.mantissa, RATIO_FRACTION - UNIT_FRACTION));
        p.set(rhw, exponent + and(rhw, mask!(Rhw: mantissa)));

        p.set(fractions[0], RATIO);
        for corner in 1..3 {
            p.set(fractions[corner], reciprocal.divide(weights[corner], RATIO_FRACTION));
            p.set(fractions[0], fractions[0] - fractions[corner]);
        }
    });
}

/// Flat shading: a vertex takes the first one's colours, but keeps its own fog factor.
pub fn shade(p: &mut Builder, flat: Test, word: RecordWord, targets: [Target; 3]) {
    let colors = of_corners(word as usize);
    let own = if word == RecordWord::Specular { ALPHA } else { 0 };
    p.either(
        flat,
        |p| {
            let shared = p.define(and(colors[0], (ALPHA | RGB) & !own));
            (0..3).for_each(|corner| p.set(targets[corner], shared + and(colors[corner], own)));
        },
        |p| (0..3).for_each(|corner| p.set(targets[corner], colors[corner])),
    );
}

fn store_colors(p: &mut Builder, switches: Value, fractions: [Value; 3]) {
    let colors: [Value; 3] = p.registers();
    let store_mean = p.routine(|p| {
        let mean = p.define(colors[0]);
        p.block(|p, known| {
            p.when(equal(mean, colors[1]), |p| p.branch(equal(mean, colors[2]), known));
            let (channels, [sum]) = (p.registers::<3>(), p.registers());
            p.set(mean, 0);
            for shift in [0, 8, 16, 24] {
                (0..3).for_each(|corner| p.set(channels[corner], and(colors[corner], 0xff << shift)));
                dot(p, sum, 0, channels, fractions, RATIO_FRACTION + shift - 8);
                p.set(sum, mul(sum, 1, 8));
                p.set(mean, mean + times(sum, 1 << shift));
            }
        });
        p.set(Port::Store, mean);
    });
    for word in [RecordWord::Diffuse, RecordWord::Specular] {
        shade(p, on!(switches, flat), word, colors.map(Target::from));
        p.call(store_mean);
    }
}

/// How far the second and third corners' coordinates are from the first's, for the pair at the
/// index. With `WRAPn`, whose flags for u and v are the low bits of `flags`, that is under a half.
pub fn coordinate_deltas(p: &mut Builder, axis: usize, flags: Value) -> (Value, [Value; 2]) {
    let [first, second, third] = of_corners(axis).map(Value::indexed);
    let scratch = p.define(-first);
    let deltas = [second, third].map(|other| p.define(scratch + other));
    p.when(any(flags, 1 << axis), |p| {
        for delta in deltas {
            p.set(scratch, mul(delta, 1, UV_FRACTION));
            p.set(delta, delta - times(scratch, 1 << UV_FRACTION));
        }
    });
    (first, deltas)
}

fn store_coordinates(p: &mut Builder, fractions: [Value; 3]) {
    let (flags, last) = (p.define(constant(DrawConstant::PairFlags)), p.define(constant(DrawConstant::RecordWords)));
    let next = p.define(FIRST_COORDINATE + 1);
    p.when(less(next, last), |p| {
        p.repeat(|p| {
            p.set(Index, next - 1);
            for axis in 0..2 {
                p.scope(|p| {
                    let (first, deltas) = coordinate_deltas(p, axis, flags);
                    let sum = p.define(first);
                    p.set(sum, sum + mul(deltas[0], fractions[1], RATIO_FRACTION));
                    p.set(Port::Store, sum + mul(deltas[1], fractions[2], RATIO_FRACTION));
                });
            }
            p.set(flags, shr(flags, 3));
            p.set(next, next + 2);
            less(next, last)
        });
    });
}

/// The position on the screen of the polygon's vertex `n`.
fn position_of(p: &mut Builder, polygon: Polygon, n: Value) -> Value {
    let number = pool_number(p, polygon, n);
    let position = pooled(p, number)[0];
    p.set(number, position);
    number
}

/// The `Reference` to the record of the polygon's vertex `n`.
fn record_of(p: &mut Builder, n: Value) -> Value {
    p.define(mask!(Reference: in_polygon) + times(n, constant(DrawConstant::RecordWords)))
}

/// Bins a solid polygon as triangles that share its first vertex.
fn fan(p: &mut Builder, switches: Value, polygon: Polygon, end: Label) {
    p.branch(less(polygon.count, 3), end);
    for_each_vertex(p, polygon, 2, |p, n| {
        let corners = [p.define(0), p.define(n - 1), n];
        let (positions, records) = (corners.map(|n| position_of(p, polygon, n)), corners.map(|n| record_of(p, n)));
        bin::triangle(p, switches, positions, records);
    });
}

/// Bins a polygon's vertices as points, or its edges as lines. A triangle is first culled whole.
fn outline(p: &mut Builder, switches: Value, polygon: Polygon, end: Label) {
    let corners = p.define(constant(DrawConstant::Corners));
    let after = |p: &mut Builder, n: Value| {
        let next = p.define(n + 1);
        p.when(equal(next, polygon.count), |p| p.set(next, 0));
        next
    };

    p.when(equal(corners, 3), |p| {
        let area = p.define(0);
        for_each_vertex(p, polygon, 0, |p, n| {
            let [a, b] = [n, after(p, n)].map(|n| {
                let position = position_of(p, polygon, n);
                unpack_position(p, position)
            });
            p.set(area, area + times(a[0], b[1]));
            p.set(area, area - times(a[1], b[0]));
        });
        p.when(less(area, 1), |p| p.branch(on!(switches, cull_ccw), end));
        p.when(!less(area, 0), |p| p.branch(on!(switches, cull_cw), end));
    });

    for_each_vertex(p, polygon, 0, |p, n| {
        let next = after(p, n);
        p.when(equal(corners, 2), |p| p.branch(equal(next, 0), end));
        let (positions, records) = ([n, next].map(|n| position_of(p, polygon, n)), [n, next].map(|n| record_of(p, n)));
        bin::line(p, switches, positions, records);
    });
}
