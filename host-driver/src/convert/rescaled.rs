//! A cache of a vertex buffer's copies with rescaled texture coordinates, which draws with padded textures need.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hal6_api::glam::Vec2;
use hal6_api::{Result, Vertex, VertexFormat, Vertices};

use super::vertices::SourceVertices;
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

    /// The copy of `source` that has these sets, which is made if it is not in the cache.
    pub fn of(&self, source: &SourceVertices, sets: Sets) -> Result<Arc<SourceVertices>> {
        let mut all = self.all();
        let known = all.iter().position(|copy| copy.sets == sets).map(|number| all.remove(number));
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
        uv: std::array::from_fn(|number| {
            sets.get(number).map_or(Vec2::ZERO, |&(index, scale)| vertex.uv[index] * scale)
        }),
        ..*vertex
    };
    Vertices::new(VertexFormat { uv_sets: sets.len(), ..vertices.format() }, vertices.iter().map(vertex).collect())
}
