//! What the interpolator and the sampler weigh by barycentrics: colours, coordinates and w.

use hal6_protocol::port::UV_FRACTION;
use hal6_protocol::state::{GlobalWord, SetupState, TextureSetup};

use super::edges::Edges;
use super::{state, wanted};
use crate::programs::polygon::{FIRST_COORDINATE, coordinate_deltas, shade};
use crate::programs::prelude::*;

/// For u and for v: the base, two deltas and two slopes.
const COORDINATES: [[Port; 5]; 2] = [
    [Port::UBase, Port::UDelta1, Port::UDelta2, Port::USlopeX, Port::USlopeY],
    [Port::VBase, Port::VDelta1, Port::VDelta2, Port::VSlopeX, Port::VSlopeY],
];

/// A pair's flag, in `TextureSetup`, that it needs a level of detail.
const NEEDS_LOD: i64 = 0b100;

/// The bits by which a coordinate's slope is shifted right.
const SLOPE_SHIFT: u32 = 33;

pub fn send(p: &mut Builder, edges: Edges, rhw: [Value; 3]) {
    let diffuse = [Port::Diffuse0, Port::Diffuse1, Port::Diffuse2];
    let specular = [Port::Specular0, Port::Specular1, Port::Specular2];
    shade(p, wanted!(flat), RecordWord::Diffuse, diffuse.map(Target::from));
    shade(p, wanted!(flat), RecordWord::Specular, specular.map(Target::from));

    p.when(wanted!(needs_w | textures), |p| {
        let textures = mask!(SetupState: textures);
        let end = p.define(and(state(GlobalWord::Setup), textures));
        p.set(end, FIRST_COORDINATE + mul(end, 2, textures.trailing_zeros()));
        p.when(wanted!(needs_w), |p| {
            p.set(Index, end);
            let [first, second, third] = of_corners(0).map(Value::indexed);
            let negated = p.define(-first);
            p.set(Port::WBase, first);
            p.set(Port::WDelta1, negated + second);
            p.set(Port::WDelta2, negated + third);
        });
        p.when(wanted!(textures), |p| send_coordinates(p, edges, rhw, end));
    });
}

fn send_coordinates(p: &mut Builder, edges: Edges, rhw: [Value; 3], end: Value) {
    let flags = p.define(and(state(GlobalWord::TextureSetup), mask!(TextureSetup: flags)));
    let any_lod = (0..8).map(|pair| NEEDS_LOD << (3 * pair)).sum::<i64>();
    p.when(any(flags, any_lod), |p| weigh_slopes(p, edges, rhw));

    let [_, second, third] = edges.each;
    let next = p.define(FIRST_COORDINATE);
    p.repeat(|p| {
        p.set(Index, next);
        for (axis, [base, delta1, delta2, slopes @ ..]) in COORDINATES.into_iter().enumerate() {
            p.scope(|p| {
                let (first, deltas) = coordinate_deltas(p, axis, flags);
                p.set(base, first);
                p.set(delta1, deltas[0]);
                p.set(delta2, deltas[1]);
                p.when(any(flags, NEEDS_LOD), |p| {
                    for (along, port) in slopes.into_iter().enumerate() {
                        let sum = p.define(mul(deltas[0], second.slope[along], SLOPE_SHIFT));
                        p.set(port, sum + mul(deltas[1], third.slope[along], SLOPE_SHIFT));
                    }
                });
            });
        }
        p.set(flags, shr(flags, 3));
        p.set(next, next + 2);
        less(next, end)
    });
}

/// Replaces the edges' slopes with the weights', scaled to fit 33 bits, and sends their sum's.
/// The weight planes' own steps will not do, since those of a sliver wrap around.
fn weigh_slopes(p: &mut Builder, edges: Edges, rhw: [Value; 3]) {
    const HEADROOM: u32 = 2;
    let [first, second, third] = edges.each;
    let [size, other] = [second, third].map(|edge| p.define(length(edge.slope[0], edge.slope[1])));
    p.set(size, max(size, other));
    p.set(Shift, size);
    for (axis, port) in [Port::SlopeX, Port::SlopeY].into_iter().enumerate() {
        for (edge, rhw) in edges.each.into_iter().zip(rhw) {
            p.set(edge.slope[axis], mul(edge.slope[axis], rhw, HEADROOM).shifted());
        }
        p.set(other, first.slope[axis] + second.slope[axis]);
        p.set(port, other + third.slope[axis]);
    }
    p.set(size, size - length(edges.area, 0));
    p.set(Port::LodOffset, size + i64::from(SLOPE_SHIFT - UV_FRACTION + HEADROOM + 4));
}
