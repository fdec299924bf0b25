//! A draw with a texture whose sides are not powers of two. That texture covers only part of its padded copy, so the
//! coordinates and bump offsets that its stage reads are put on the copy's scale.

use std::sync::Arc;

use hal6_api::glam::Vec2;
use hal6_api::{Result, State};

use super::resource::{LiveStage, VertexResource};
use super::vertices::SourceVertices;

/// What draws the same picture with the padded textures.
pub struct PaddedDraw<'a> {
    /// Its `WRAPn` flags follow the renumbered coordinate sets.
    pub state: State,
    pub stages: Vec<LiveStage<'a>>,
    pub source: Arc<SourceVertices>,
}

/// `None` if no live stage has a padded texture.
pub fn rescale<'a>(state: &State, stages: &[LiveStage<'a>], buffer: &VertexResource) -> Result<Option<PaddedDraw<'a>>> {
    let mut textured = Vec::new();
    for (number, (stage, resource)) in stages.iter().enumerate() {
        let Some(texture) = resource.map(|resource| resource.texture()) else { continue };
        let scale = [texture.width(), texture.height()].map(|side| side as f32 / side.next_power_of_two() as f32);
        textured.push((number, (stage.tex_coord_index, Vec2::from(scale))));
    }
    if textured.iter().all(|&(_, (_, scale))| scale == Vec2::ONE) {
        return Ok(None);
    }

    // Stages that share a coordinate set may need it on different scales, so the sets are renumbered.
    let (mut scaled, mut stages, mut sets) = (state.clone(), stages.to_vec(), Vec::new());
    for (number, set @ (index, scale)) in textured {
        let new_index = sets.iter().position(|&known| known == set).unwrap_or(sets.len());
        sets.extend((new_index == sets.len()).then_some(set));
        (stages[number].0.tex_coord_index, scaled.wrap[new_index]) = (new_index, state.wrap[index]);
        if let Some(before) = number.checked_sub(1) {
            let rows = &mut stages[before].0.bump_matrix;
            *rows = rows.map(|row| (Vec2::from(row) * scale).into());
        }
    }
    Ok(Some(PaddedDraw { state: scaled, stages, source: buffer.copies.of(buffer.source(), sets)? }))
}
