//! Clipping: Sutherland and Hodgman's method, which cuts a primitive by one plane after another.
//!
//! Only positions are cut, each with its barycentrics in the first primitive. [`polygon`] works out
//! colours and coordinates from those afterwards, for the vertices that are left.

use hal6_protocol::engine::REGISTERS;

use super::math::{RATIO, RATIO_FRACTION, Reciprocal};
use super::polygon;
use super::prelude::*;
use super::transform::{self, CLIP_EPSILON, PLANES};

/// A vertex is clip x, y, z and w, and the weights of the second and third corners.
const VERTEX_WORDS: usize = 6;

/// The vertices that there is room for: three, and two for each plane.
const POOL: usize = 3 + 2 * PLANES.len();

/// The most vertices of a polygon: three, and one for each plane.
const MOST_VERTICES: i64 = 3 + PLANES.len() as i64;

const FIRST_POOL_REGISTER: usize = REGISTERS - POOL * VERTEX_WORDS;

/// The words of the numbered vertex in the pool. They last until the index changes.
pub fn pooled(p: &mut Builder, number: Value) -> [Value; VERTEX_WORDS] {
    p.set(Index, times(number, VERTEX_WORDS as i64));
    std::array::from_fn(|word| Value::at(Location::Register(FIRST_POOL_REGISTER + word)).indexed())
}

/// What is left of the primitive.
#[derive(Clone, Copy)]
pub struct Polygon {
    /// The numbers of its vertices in the pool, four bits each, the first lowest.
    pub list: Value,
    /// How many there are.
    pub count: Value,
}

pub fn program(p: &mut Builder) {
    p.reserve_from(FIRST_POOL_REGISTER);
    p.block(|p, end| {
        let [list, count] = p.registers();
        let polygon = Polygon { list, count };
        p.scope(|p| {
            let crossed = crossed_planes(p, end);
            fill_pool(p);
            p.set(list, 0x210);
            p.set(count, constant(DrawConstant::Corners));

            let (plane @ [axis, sign, sloped], fresh) = (p.registers(), p.define(3));
            let cut = p.routine(|p| cut(p, polygon, plane, fresh, end));
            for plane in PLANES {
                p.when(any(crossed, plane.flag), |p| {
                    p.set(axis, plane.axis as i64);
                    p.set(sign, plane.sign);
                    p.set(sloped, i64::from(plane.sloped));
                    p.call(cut);
                });
            }
        });
        polygon::store_and_bin(p, polygon, end);
    });
    p.set(Port::End, 0);
}

/// The planes that any corner is outside of. Goes to `unseen` if all are outside of one.
fn crossed_planes(p: &mut Builder, unseen: Label) -> Value {
    let some = p.define(0);
    p.scope(|p| {
        let (all, [flags]) = (p.define(-1), p.registers());
        for (rhw, position) in
            of_corners(RecordWord::Rhw as usize).into_iter().zip(of_corners(RecordWord::Place as usize))
        {
            p.set(flags, 0);
            p.when(equal(rhw, 0), |p| p.set(flags, position));
            p.set(all, and(all, flags));
            p.set(some, some - and(some, flags));
            p.set(some, some + flags);
        }
        p.branch(!equal(all, 0), unseen);
    });
    some
}

/// Transforms the corners again, since a record has no room for a position in clip space.
fn fill_pool(p: &mut Builder) {
    p.scope(|p| {
        let (corner, clip) = (p.define(0), p.registers());
        p.repeat(|p| {
            p.set(Index, times(corner, inbox::CORNER as i64));
            transform::to_clip(p, clip, [0, 1, 2].map(|axis| given(inbox::SOURCE + axis).indexed()));
            let [x, y, z, w, second, third] = pooled(p, corner);
            p.copy([x, y, z, w], clip);
            for (weight, bit) in [(second, 1), (third, 2)] {
                p.set(clip[0], and(corner, bit));
                p.set(weight, times(clip[0], RATIO / bit));
            }
            p.set(corner, corner + 1);
            less(corner, constant(DrawConstant::Corners))
        });
    });
}

/// A vertex's number, and how far inside the plane it is.
type Measured = [Value; 2];

/// Keeps what is inside one plane. `fresh` is the first unused vertex of the pool.
fn cut(p: &mut Builder, Polygon { list, count }: Polygon, plane: [Value; 3], fresh: Value, unseen: Label) {
    let (old_list, left) = (p.define(list), p.define(count));
    let (first, digit) = (p.define(and(list, 15)), p.define(1));
    p.copy([list, count], [0.into(); 2]);
    // Only rounding, in a polygon that has no area, can make too many vertices.
    let keep = |p: &mut Builder, number: Value| {
        p.branch(equal(count, MOST_VERTICES), unseen);
        p.set(list, list + times(number, digit));
        p.set(digit, times(digit, 16));
        p.set(count, count + 1);
    };
    let is_outside = |[_, distance]: Measured| less(distance, -CLIP_EPSILON);

    let [this, next]: [Measured; 2] = [p.registers(), p.registers()];
    p.set(this[0], first);
    measure(p, plane, this);
    p.block(|p, done| {
        p.repeat(|p| {
            p.when(!is_outside(this), |p| keep(p, this[0]));
            p.set(old_list, shr(old_list, 4));
            p.set(next[0], and(old_list, 15));
            p.set(left, left - 1);
            p.when(equal(left, 0), |p| {
                p.set(next[0], constant(DrawConstant::Corners));
                p.branch(less(next[0], 3), done);
                p.set(next[0], first);
            });
            measure(p, plane, next);

            p.block(|p, same_side| {
                let [inside, outside]: [Measured; 2] = [p.registers(), p.registers()];
                let leave = |p: &mut Builder, from, to, crosses: Test| {
                    p.branch(!crosses, same_side);
                    p.copy(inside, from);
                    p.copy(outside, to);
                };
                p.either(
                    is_outside(this),
                    |p| leave(p, next, this, !is_outside(next)),
                    |p| leave(p, this, next, is_outside(next)),
                );
                p.branch(equal(fresh, POOL as i64), unseen);
                crossing(p, plane, inside, outside, fresh);
                keep(p, fresh);
                p.set(fresh, fresh + 1);
            });
            p.copy(this, next);
            !equal(left, 0)
        });
    });
    p.branch(equal(count, 0), unseen);
}

/// The coordinate of a pooled vertex on a plane's axis.
fn on_axis(p: &mut Builder, number: Value, axis: Value) -> Value {
    p.set(Index, axis + times(number, VERTEX_WORDS as i64));
    Value::at(Location::Register(FIRST_POOL_REGISTER)).indexed()
}

fn measure(p: &mut Builder, [axis, sign, sloped]: [Value; 3], [number, distance]: Measured) {
    let w = pooled(p, number)[3];
    p.set(distance, times(w, sloped));
    let coordinate = on_axis(p, number, axis);
    p.set(distance, distance + times(coordinate, sign));
}

/// Makes vertex `fresh` where an edge leaves. Going from the inside out, two triangles that share
/// the edge get the very same vertex, so no crack opens between them.
fn crossing(p: &mut Builder, [axis, sign, sloped]: [Value; 3], inside: Measured, outside: Measured, fresh: Value) {
    let (t, span) = (inside[1], outside[1]);
    p.set(t, max(t, 0));
    p.set(span, t - span);
    p.scope(|p| {
        let reciprocal = Reciprocal::of(p, span, 3);
        p.set(t, reciprocal.divide(t, RATIO_FRACTION));
    });

    let words = pooled(p, inside[0]).map(|word| p.define(word));
    for (word, far) in words.into_iter().zip(pooled(p, outside[0])) {
        p.set(span, word - far);
        p.set(word, word - mul(span, t, RATIO_FRACTION));
    }
    let made = pooled(p, fresh);
    p.copy(made, words);

    // Put it on the plane exactly.
    p.set(span, times(words[3], sloped));
    let coordinate = on_axis(p, fresh, axis);
    p.set(coordinate, 0 - times(span, sign));
}
