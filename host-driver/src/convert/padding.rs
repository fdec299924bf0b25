//! A draw with a texture whose sides are not powers of two. That texture covers only part of its padded copy, so the
//! coordinates and bump offsets that its stage reads are put on the copy's scale.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hal6_api::glam::Vec2;
use hal6_api::{HandleTable, Result, State, TextureHandle, Vertex, VertexFormat, Vertices};

use super::{SourceVertices, TextureResource, VertexResource};
use crate::blob::History;

/// The most rescaled copies that a buffer remembers.
const MOST_COPIES: usize = 16;

/// For each coordinate set of a rescaled copy: the buffer's set that it comes from, and its scale.
type Sets = Vec<(usize, Vec2)>;

#[derive(Debug)]
struct Rescaled {
    sets: Sets,
    /// `None` if the buffer has changed since it was made.
    source: Option<Arc<SourceVertices>>,
    history: History,
}

/// A buffer's rescaled copies, the most recently used last. They change with it, and are patched as it would be.
#[derive(Debug, Default)]
pub struct Copies(Mutex<Vec<Rescaled>>);

impl Copies {
    fn all(&self) -> MutexGuard<'_, Vec<Rescaled>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that the buffer has changed. Gives the words of the copies that this supersedes.
    pub fn retire(&self) -> usize {
        self.all().iter_mut().filter_map(|copy| copy.source.take()).map(|source| source.blob.words().len()).sum()
    }

    fn of(&self, source: &SourceVertices, sets: Sets) -> Result<Arc<SourceVertices>> {
        let mut all = self.all();
        let known = all.iter().position(|copy| copy.sets == sets).map(|place| all.remove(place));
        let (made, history) = known.map(|copy| (copy.source, copy.history)).unwrap_or_default();
        let made = match made {
            Some(made) => made,
            None => Arc::new(source.with_coordinates(&scaled(&source.vertices, &sets)?, history)),
        };
        if all.len() == MOST_COPIES {
            all.remove(0);
        }
        all.push(Rescaled { sets, source: Some(made.clone()), history: made.blob.history() });
        Ok(made)
    }
}

fn scaled(vertices: &Vertices, sets: &Sets) -> Result<Vertices> {
    let vertex = |vertex: &Vertex| Vertex {
        uv: std::array::from_fn(|place| sets.get(place).map_or(Vec2::ZERO, |&(index, scale)| vertex.uv[index] * scale)),
        ..*vertex
    };
    Vertices::new(VertexFormat { uv_sets: sets.len(), ..vertices.format() }, vertices.iter().map(vertex).collect())
}

/// The state and the vertices that draw the same with padded textures. `None` if no live stage has one.
pub fn rescale(
    state: &State,
    textures: &HandleTable<TextureHandle, TextureResource>,
    buffer: &VertexResource,
) -> Result<Option<(State, Arc<SourceVertices>)>> {
    let mut textured = Vec::new();
    for (number, stage) in state.live_stages(|_| true).iter().enumerate() {
        let Some(handle) = stage.texture else { continue };
        let texture = textures.get(handle)?.texture();
        let scale = [texture.width(), texture.height()].map(|side| side as f32 / side.next_power_of_two() as f32);
        textured.push((number, (stage.tex_coord_index, Vec2::from(scale))));
    }
    if textured.iter().all(|&(_, (_, scale))| scale == Vec2::ONE) {
        return Ok(None);
    }

    // Stages that share a coordinate set may need it on different scales, so the sets are dealt out again.
    let (mut scaled, mut sets) = (state.clone(), Vec::new());
    for (number, set @ (index, scale)) in textured {
        let place = sets.iter().position(|&known| known == set).unwrap_or(sets.len());
        sets.extend((place == sets.len()).then_some(set));
        (scaled.stages[number].tex_coord_index, scaled.wrap[place]) = (place, state.wrap[index]);
        if let Some(before) = number.checked_sub(1) {
            let rows = &mut scaled.stages[before].bump_matrix;
            *rows = rows.map(|row| (Vec2::from(row) * scale).into());
        }
    }
    Ok(Some((scaled, buffer.copies.of(buffer.source(), sets)?)))
}
