//! A draw with a texture whose sides are not powers of two. That texture covers only part of its padded copy, so the
//! coordinates and bump offsets that its stage reads are put on the copy's scale.

use hal6_api::glam::Vec2;
use hal6_api::{HandleTable, Result, State, TextureHandle, Vertex, VertexFormat, Vertices};

use super::{SourceVertices, TextureResource};

/// The state and the vertices that draw the same with padded textures. `None` if no live stage has one.
pub fn rescale(
    state: &State,
    textures: &HandleTable<TextureHandle, TextureResource>,
    source: &SourceVertices,
) -> Result<Option<(State, SourceVertices)>> {
    let mut textured = Vec::new();
    for (number, stage) in state.live_stages(|_| true).iter().enumerate() {
        let Some(handle) = stage.texture else { continue };
        let texture = textures.get(handle)?.texture();
        texture.check_sampling(number, stage, state)?;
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
    let vertex = |vertex: &Vertex| Vertex {
        uv: std::array::from_fn(|place| sets.get(place).map_or(Vec2::ZERO, |&(index, scale)| vertex.uv[index] * scale)),
        ..*vertex
    };
    let format = VertexFormat { uv_sets: sets.len(), ..source.vertices.format() };
    let vertices = Vertices::new(format, source.vertices.iter().map(vertex).collect())?;
    Ok(Some((scaled, source.with_coordinates(&vertices))))
}
