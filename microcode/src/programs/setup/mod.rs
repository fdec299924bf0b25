//! Set-up: from a bin entry to the planes and attributes that the rasterizer needs in one tile.
//!
//! A plane's steps are rounded, so its value depends a little on where it starts. Every tile
//! therefore starts from the first pixel of the primitive's whole box, and steps to its own, which
//! makes the picture the same for any size of tile.

mod attributes;
mod edges;
mod planes;

use hal6_protocol::port::{Bounds, Shape};
use hal6_protocol::state::{GlobalWord, SetupState};
use hal6_protocol::vertex::Rhw;

use super::math::{RHW_WIDENING, align_rhw};
use super::prelude::*;
use super::transform::unpack_position;
use edges::Edges;

/// One of the first words of the state block.
fn state(word: GlobalWord) -> Value {
    given(inbox::STATE_WORDS + word as usize)
}

/// Tests whether any of the named fields of the `SetupState` is not 0.
macro_rules! wanted {
    ($($field:ident)|+) => { any(state(GlobalWord::Setup), mask!(SetupState: $($field)|+)) };
}
use wanted;

pub fn program(p: &mut Builder) {
    p.block(|p, end| {
        let corners = of_corners(RecordWord::Place as usize).map(|position| unpack_position(p, position));
        let (edges, rhw) = (Edges::new(p), p.registers::<3>());
        let open = p.routine(|p| {
            edges.reject_if_outside(p, end);
            edges.open(p);
        });

        p.block(|p, planes_sent| {
            p.either(
                !any(given(inbox::STATE), 3 << inbox::SHAPE_PLACE),
                |p| {
                    edges.of_triangle(p, corners);
                    p.block(|p, general| {
                        check_plain(p, edges, general);
                        edges.open(p);
                        edges.send(p, 2);
                        planes::from_here(p, edges);
                        p.branch(!wanted!(textures), planes_sent);
                        for (rhw, word) in rhw.into_iter().zip(of_corners(RecordWord::Rhw as usize)) {
                            p.set(rhw, times(word, 1 << RHW_WIDENING));
                        }
                        p.goto(planes_sent);
                    });
                    p.call(open);
                    edges.send(p, 2);
                },
                |p| {
                    p.either(
                        any(given(inbox::STATE), (Shape::Point as i64) << inbox::SHAPE_PLACE),
                        |p| edges.of_point(p),
                        |p| edges.of_line(p, [corners[0], corners[1]]),
                    );
                    p.call(open);
                    edges.send_pattern(p);
                },
            );
            align_rhw(p, rhw, of_corners(RecordWord::Rhw as usize));
            planes::from_box(p, edges, corners, rhw);
        });
        attributes::send(p, edges, rhw);
        p.set(Port::Draw, 0);
    });
    p.set(Port::End, 0);
}

/// Most triangles have a quicker way to the same planes. Goes to `general` unless the box starts in
/// this tile, the area is not tiny, and the corners' rhw have one exponent.
fn check_plain(p: &mut Builder, edges: Edges, general: Label) {
    p.branch(!any(given(inbox::BOUNDS), mask!(Bounds: min_x)), general);
    p.branch(!any(given(inbox::BOUNDS), mask!(Bounds: min_y)), general);
    p.branch(less(edges.area, planes::LEAST_PLAIN_AREA), general);
    let [first, others @ ..] = of_corners(RecordWord::Rhw as usize);
    let (first, [difference]) = (p.define(first), p.registers());
    for other in others {
        p.set(difference, first - other);
        p.branch(any(difference, mask!(Rhw: exponent)), general);
    }
}
