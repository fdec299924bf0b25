//! Cuts a draw into runs of primitives that can share one set of number formats, and leaves out those that are not
//! drawn. Nearly every draw is one run, straight from its buffer.

use std::collections::HashMap;

use hal6_api::{Draw, MAX_VERTICES, Primitive, Result, Vertex, Vertices};

use super::bounds::{Bounds, is_coarse};
use super::magnitude;
use super::range::Ranges;
use super::resource::VertexResource;

/// Primitives that one job of the hardware draws.
pub struct Run<'a> {
    /// The draw's buffer, or a copy of some of its vertices.
    pub buffer: &'a VertexResource,
    pub primitive: Primitive,
    pub count: usize,
    /// They end with the last primitive.
    pub indices: Option<&'a [u16]>,
    /// The bounds of the vertices that are used.
    pub bounds: Bounds,
}

/// A primitive that is drawn.
struct Drawn {
    corners: [u16; 3],
    in_range: bool,
    /// Primitives of one group need the same number formats.
    group: u8,
}

/// Where a primitive's vertices are among a draw's indices. The one that gives flat shading its colours is first, and
/// the last is repeated to make three.
pub fn corner_positions(primitive: Primitive, n: usize) -> [usize; 3] {
    match primitive {
        Primitive::PointList => [n; 3],
        Primitive::LineList => [2 * n, 2 * n + 1, 2 * n + 1],
        Primitive::LineStrip => [n, n + 1, n + 1],
        Primitive::TriangleList => [3 * n, 3 * n + 1, 3 * n + 2],
        Primitive::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
        Primitive::TriangleFan => [n + 1, n + 2, 0],
    }
}

/// Those of a draw's `count` primitives that are drawn, in order.
fn drawn(vertices: &Vertices, call: &Draw, count: usize, ranges: &Ranges) -> Result<Vec<Drawn>> {
    let transformed = vertices.format().transformed;
    let classify = |n| {
        let corners = corner_positions(call.primitive, n).map(|at| call.indices.map_or(at as u16, |list| list[at]));
        let all = corners.map(|index| &vertices[usize::from(index)]);
        let size = |vertex| if transformed { is_coarse_at(vertex).into() } else { magnitude::exponent(vertex) };
        let group = all.into_iter().map(size).fold(0, u8::max);
        all.into_iter()
            .all(Vertex::is_drawable)
            .then(|| Ok(Drawn { corners, in_range: ranges.fits(&all[..call.primitive.corners()])?, group }))
    };
    let mut drawn = (0..count).filter_map(classify).collect::<Result<Vec<_>>>()?;
    if !transformed {
        let groups = magnitude::groups(drawn.iter().map(|primitive| primitive.group));
        drawn.iter_mut().for_each(|primitive| primitive.group = groups[usize::from(primitive.group)]);
    }
    Ok(drawn)
}

fn is_coarse_at(vertex: &Vertex) -> bool {
    is_coarse(vertex.position.z.into())
}

/// Hands `take` each run of a draw that has `count` whole primitives.
pub fn for_each(
    ranges: &Ranges,
    buffer: &VertexResource,
    call: &Draw,
    count: usize,
    mut take: impl FnMut(Run) -> Result<()>,
) -> Result<()> {
    let (vertices, list) = (buffer.vertices(), call.primitive.list());
    let drawn = drawn(vertices, call, count, ranges)?;
    let indices_of = |run: &[Drawn]| Vec::from_iter(run.iter().flat_map(|one| &one.corners[..list.corners()]).copied());
    for run in drawn.chunk_by(|a, b| (a.in_range, a.group) == (b.in_range, b.group)) {
        if !run[0].in_range {
            // Each primitive is reduced in its own way, so they share no vertex.
            for run in run.chunks(MAX_VERTICES / list.corners()) {
                let mut copy = Vec::from_iter(indices_of(run).into_iter().map(|index| vertices[usize::from(index)]));
                copy.chunks_mut(list.corners()).try_for_each(|corners| ranges.reduce(corners))?;
                let copy = VertexResource::new(&Vertices::new(vertices.format(), copy)?);
                take(Run::new(&copy, list, run.len(), None))?;
            }
        } else if run.len() == count {
            let indices = call.indices.map(|indices| &indices[..call.primitive.index_count(count)]);
            Run::new(buffer, call.primitive, count, indices).with_precision(&mut take)?;
        } else {
            Run::new(buffer, list, run.len(), Some(&indices_of(run))).with_precision(&mut take)?;
        }
    }
    Ok(())
}

impl<'a> Run<'a> {
    fn new(buffer: &'a VertexResource, primitive: Primitive, count: usize, indices: Option<&'a [u16]>) -> Self {
        let vertices = buffer.vertices();
        let used = (0..primitive.index_count(count)).map(|at| &vertices[indices.map_or(at, |list| list[at].into())]);
        Self { buffer, primitive, count, indices, bounds: Bounds::of(vertices.format().transformed, used) }
    }

    /// Passes the run to `take`. If the buffer's other vertices have made its fixed-point format too coarse, the run
    /// gets a copy of its own vertices.
    fn with_precision(self, take: &mut impl FnMut(Run) -> Result<()>) -> Result<()> {
        if self.buffer.source().suits(&self.bounds) {
            return take(self);
        }
        let (vertices, mut copy, mut numbers) = (self.buffer.vertices(), Vec::new(), HashMap::new());
        let indices = self.indices.map(|indices| {
            let renumber = |&index: &u16| {
                *numbers.entry(index).or_insert_with(|| {
                    copy.push(vertices[usize::from(index)]);
                    (copy.len() - 1) as u16
                })
            };
            Vec::from_iter(indices.iter().map(renumber))
        });
        if indices.is_none() {
            copy.extend(&vertices[..self.primitive.index_count(self.count)]);
        }
        let copy = VertexResource::new(&Vertices::new(vertices.format(), copy)?);
        take(Run { buffer: &copy, indices: indices.as_deref(), ..self })
    }
}
