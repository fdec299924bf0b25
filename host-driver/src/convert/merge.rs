//! Merges consecutive small draws of TL vertices that have the same state into one.
//!
//! On the wide profile a draw takes about 2,000 clocks however small it is, since its vertices and then its primitives
//! must each pass through the engines before the next draw starts. Programs that transform their own vertices often
//! draw a polygon at a time. Untransformed draws are left alone: each buffer has its own matrix.

use std::borrow::Cow;

use super::draw::{Batch, PreparedDraw};
use super::fixed::code;
use super::runs::corner_positions;
use crate::blob::{Blob, History};

/// The most indices, and the most vertices, of a draw that is merged with others.
const SMALL: usize = 96;

/// The most draws in one. This bounds what is sent again when a draw in the middle is added or dropped, and keeps the
/// vertices' numbers within 16 bits.
const MOST_MERGED: usize = 256;

impl PreparedDraw {
    fn is_small_and_transformed(&self) -> bool {
        let Batch { transformed, list, used, .. } = &self.batch;
        *transformed && list.is_none() && used.len().max(self.index_count()) <= SMALL
    }

    fn merges_with(&self, next: &Self) -> bool {
        self.is_small_and_transformed()
            && next.is_small_and_transformed()
            && self.primitive.list() == next.primitive.list()
            && self.batch.constants.0 == next.batch.constants.0
            && self.pixel_state == next.pixel_state
    }

    /// The corners of its primitives, numbered from its first used vertex.
    fn list_indices(&self) -> impl Iterator<Item = usize> {
        let corners = |n| corner_positions(self.primitive, n).into_iter().take(self.primitive.corners());
        let vertex = |at| self.indices.as_ref().map_or(at, |indices| indices.half(at) - self.batch.used.start);
        self.primitives.clone().flat_map(corners).map(vertex)
    }
}

/// One draw of a list of primitives, which does what these do in turn.
fn merge(draws: &[PreparedDraw], history: History) -> PreparedDraw {
    let mut merged = draws[0].clone();
    let stride = merged.batch.assembly.source_words.index();
    let (mut words, mut indices) = (Vec::new(), Vec::new());
    for draw in draws {
        let (first, used) = (words.len() / stride, &draw.batch.used);
        indices.extend(draw.list_indices().map(|index| (first + index) as u16));
        words.extend(&draw.batch.source.words()[used.start * stride..used.end * stride]);
    }
    merged.primitive = merged.primitive.list();
    merged.primitives = 0..indices.len() / merged.primitive.corners();
    merged.indices = (!indices.iter().copied().eq(0..indices.len() as u16)).then(|| Blob::of_halves(&indices));
    merged.batch.used = 0..words.len() / stride;
    merged.batch.source = Blob::after(words, history);
    let assembly = &mut merged.batch.assembly;
    (assembly.topology, assembly.first_index) = (code(merged.primitive as u8, 1), 0.into());
    assembly.indexed = merged.indices.is_some();
    merged
}

/// The draws of a pass, merged where they can be. `histories` holds the earlier versions of each merged draw's
/// vertices, from the same pass of earlier frames, so that only the vertices which change are sent.
pub fn merged<'a>(draws: &'a [PreparedDraw], histories: &mut Vec<History>) -> Cow<'a, [PreparedDraw]> {
    let groups = Vec::from_iter(draws.chunk_by(PreparedDraw::merges_with).flat_map(|run| run.chunks(MOST_MERGED)));
    let mut earlier = std::mem::take(histories).into_iter();
    if groups.len() == draws.len() {
        return Cow::Borrowed(draws);
    }
    let one_draw = |group: &[PreparedDraw]| match group {
        [draw] => draw.clone(),
        _ => {
            let draw = merge(group, earlier.next().unwrap_or_default());
            histories.push(draw.batch.source.history());
            draw
        }
    };
    groups.into_iter().map(one_draw).collect()
}
