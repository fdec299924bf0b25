//! Converts a draw call to everything that must be sent to the board for it.

use std::ops::Range;

use hal6_api::{Draw, DrawFlags, Error, HandleTable, Primitive, Result, State, TextureHandle};
use hal6_protocol::command::Assembly;

use super::constants::{self, Constants};
use super::context::{Context, Shape};
use super::fixed::code;
use super::padding;
use super::pixel_state::PixelState;
use super::range::Ranges;
use super::resource::{LiveStage, TextureResource, VertexResource};
use super::runs::{self, Run};
use crate::blob::Blob;

/// The most indices that the wide profile's assembler can count.
const MOST_INDICES: usize = (1 << 24) - 1;

/// Vertices for the geometry engine, and the constants to transform and light them with.
#[derive(Clone, Debug)]
pub struct Batch {
    pub source: Blob,
    /// They are TL vertices.
    pub transformed: bool,
    /// The range of vertices that are used: indices into `list` if there is one, or else into `source`.
    pub used: Range<usize>,
    pub list: Option<Blob>,
    pub assembly: Assembly,
    pub constants: Constants,
}

/// A draw that needs nothing more of the device's state or resources.
#[derive(Clone, Debug)]
pub struct PreparedDraw {
    pub batch: Batch,
    pub indices: Option<Blob>,
    pub primitive: Primitive,
    /// The primitives to draw.
    pub primitives: Range<usize>,
    pub pixel_state: PixelState,
}

impl PreparedDraw {
    /// Checks a call, and converts it to as many draws as it needs. With `gather` they may list the vertices to transform.
    pub fn of_call(
        state: &State,
        textures: &HandleTable<TextureHandle, TextureResource>,
        buffer: &VertexResource,
        call: &Draw,
        gather: bool,
    ) -> Result<Vec<Self>> {
        let (count, mut draws) = (call.validate(buffer.vertices().len())?, Vec::new());
        if count == 0 {
            return Ok(draws);
        }
        state.check_draw(buffer.vertices().format(), call.flags)?;
        let (mut stages, mut sampling) = (Vec::new(), Vec::new());
        let has_alpha = |handle| textures.get(handle).is_ok_and(|resource| resource.texture().has_alpha());
        for (number, stage) in state.live_stages(has_alpha).into_iter().enumerate() {
            let resource = stage.texture.map(|handle| textures.get(handle)).transpose()?;
            if let Some(texture) = resource.map(TextureResource::texture) {
                texture.check_sampling(number, &stage, state)?;
                sampling.extend(texture.is_read(number, state).then_some(stage));
            }
            stages.push((stage, resource));
        }
        let ranges = Ranges::new(state, &sampling, buffer.vertices().format(), call.flags);
        runs::for_each(&ranges, buffer, call, count, |run| {
            let draw = Self::of_run(state, &stages, &run, call.flags)?;
            match run.indices.filter(|_| gather) {
                Some(indices) => draws.extend(draw.gathered(indices)),
                None => draws.push(draw),
            }
            Ok(())
        })?;
        Ok(draws)
    }

    fn of_run(state: &State, stages: &[LiveStage], run: &Run, flags: DrawFlags) -> Result<Self> {
        let &Run { buffer, primitive, count, indices, .. } = run;
        let found = primitive.index_count(count);
        if found > MOST_INDICES {
            return Err(Error::Limit { what: "the number of indices in one draw", found, limit: MOST_INDICES });
        }
        let rescaled = padding::rescale(state, stages, buffer)?;
        let (state, stages, source) = match &rescaled {
            Some(rescaled) => (&rescaled.state, &rescaled.stages[..], &*rescaled.source),
            None => (state, stages, buffer.source()),
        };
        let context = Context::new(state, stages, source, run, flags);
        let used = indices.map_or(0..found, |indices| {
            let (low, high) =
                indices.iter().fold((u16::MAX, 0), |(low, high), &index| (low.min(index), high.max(index)));
            low.into()..usize::from(high) + 1
        });
        let assembly = Assembly {
            topology: code(primitive as u8, 1),
            indexed: indices.is_some(),
            solid: context.shape == Shape::Triangles,
            source_words: source.words().into(),
            record_words: context.record_words().into(),
            first_index: used.start.into(),
        };
        let (constants, transformed) = (constants::of_draw(&context)?, context.transform.transformed);
        Ok(Self {
            batch: Batch { source: source.blob.clone(), transformed, used, list: None, assembly, constants },
            indices: indices.map(Blob::of_halves),
            primitive,
            primitives: 0..count,
            pixel_state: PixelState::new(&context)?,
        })
    }

    /// The indices up to the end of the last primitive.
    pub fn index_count(&self) -> usize {
        self.primitive.index_count(self.primitives.end)
    }

    /// The first half of the primitives and the rest, if there are several.
    pub fn halves(&self) -> Option<[Self; 2]> {
        let Range { start, end } = self.primitives;
        let middle = start.midpoint(end);
        (middle > start).then(|| [start..middle, middle..end].map(|primitives| Self { primitives, ..self.clone() }))
    }
}
