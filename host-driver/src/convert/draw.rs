//! A draw call, as all that must be sent for it.

use std::ops::Range;

use hal6_api::{Draw, DrawFlags, Error, Fill, HandleTable, Operation, Primitive, Result, Stage, State, TextureHandle};
use hal6_protocol::command::Assembly;
use hal6_protocol::vertex::RecordWord;

use super::bounds::Bounds;
use super::constants::{self, Constants, Transform};
use super::fixed::code;
use super::pixel_state::{PixelState, needs_lod};
use super::range::Ranges;
use super::runs::{self, Run};
use super::table_fog::Distance;
use super::{BoardTexture, SourceVertices, TextureResource, VertexResource, padding};
use crate::blob::Blob;

/// The most indices that the wide profile's assembler can count.
const MOST_INDICES: usize = (1 << 24) - 1;

/// What a draw's primitives are drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Points,
    Lines,
    Triangles,
}

/// The first and last pixel that may be drawn.
pub fn scissor(state: &State, flags: DrawFlags) -> [[u32; 2]; 2] {
    let (viewport, target) = (&state.viewport, state.target);
    match flags.do_not_clip {
        true => [[0, 0], [target.width - 1, target.height - 1]],
        false => [[viewport.x, viewport.y], [viewport.x + viewport.width - 1, viewport.y + viewport.height - 1]],
    }
}

/// What several parts of a draw's conversion need to agree on.
pub struct Context<'a> {
    pub state: &'a State,
    pub source: &'a SourceVertices,
    /// Of the vertices that are used.
    pub bounds: Bounds,
    pub flags: DrawFlags,
    pub primitive: Primitive,
    pub shape: Shape,
    /// The live stages. There is at least one.
    pub stages: Vec<(Stage, Option<&'a BoardTexture>)>,
    /// A bit for each coordinate set that they sample at. In that order the sets become pairs.
    pub sets: u8,
    /// The first and last pixel that may be drawn.
    pub scissor: [[u32; 2]; 2],
    pub transform: Transform,
    pub distance: Distance,
}

impl<'a> Context<'a> {
    fn new(
        state: &'a State,
        textures: &'a HandleTable<TextureHandle, TextureResource>,
        source: &'a SourceVertices,
        &Run { primitive, bounds, .. }: &Run,
        flags: DrawFlags,
    ) -> Result<Self> {
        let live = state.live_stages(|handle| textures.get(handle).is_ok_and(|held| held.texture().has_alpha()));
        let on_board = |handle| textures.get(handle).map(TextureResource::on_board);
        let with_texture = |stage: Stage| Ok((stage, stage.texture.map(on_board).transpose()?));
        let mut stages = live.into_iter().map(with_texture).collect::<Result<Vec<_>>>()?;
        if stages.is_empty() {
            let mut pass = Stage::new(0);
            (pass.color, pass.alpha) = (Operation::PASS, Operation::PASS);
            stages.push((pass, None));
        }
        let textured = stages.iter().filter(|(_, texture)| texture.is_some());
        let sets = textured.fold(0, |sets, (stage, _)| sets | 1 << stage.tex_coord_index);

        let scissor = scissor(state, flags);
        let transform = Transform::new(state, source, scissor);
        let distance = Distance::new(state, transform.largest_w(&bounds));
        let shape = match (primitive.corners(), state.fill_mode) {
            (1, _) | (3, Fill::Point) => Shape::Points,
            (2, _) | (_, Fill::Wireframe) => Shape::Lines,
            _ => Shape::Triangles,
        };
        Ok(Self { state, source, bounds, flags, primitive, shape, stages, sets, scissor, transform, distance })
    }

    /// The coordinate pair of a stage that has a texture.
    pub fn pair(&self, stage: &Stage) -> u32 {
        (self.sets & ((1 << stage.tex_coord_index) - 1)).count_ones()
    }

    /// The flags of `TextureSetup`.
    pub fn pair_flags(&self) -> u32 {
        let textured = self.stages.iter().filter_map(|(stage, texture)| Some((stage, (*texture)?)));
        textured.fold(0, |flags, (stage, texture)| {
            let wrap = self.state.wrap[stage.tex_coord_index];
            let own = u32::from(wrap.u) | u32::from(wrap.v) << 1 | u32::from(needs_lod(stage, texture)) << 2;
            flags | own << (3 * self.pair(stage))
        })
    }

    /// The words of a TL record.
    pub fn record_words(&self) -> usize {
        RecordWord::ALL.len() + 2 * self.sets.count_ones() as usize + usize::from(self.distance.w_step.is_some())
    }
}

/// Vertices for the engine, and how it is to treat them.
#[derive(Clone, Debug)]
pub struct Batch {
    pub source: Blob,
    /// The vertices that are used: of the source, or if there is a `list` of their numbers, of that.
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
        let mut sampling = Vec::new();
        for (number, stage) in state.live_stages(|_| true).into_iter().enumerate() {
            if let Some(handle) = stage.texture {
                let texture = textures.get(handle)?.texture();
                texture.check_sampling(number, &stage, state)?;
                sampling.extend(texture.is_read(number, state).then_some(stage));
            }
        }
        let ranges = Ranges::new(state, &sampling, buffer.vertices().format(), call.flags);
        runs::for_each(&ranges, buffer, call, count, |run| {
            let draw = Self::of_run(state, textures, &run, call.flags)?;
            match run.indices.filter(|_| gather) {
                Some(indices) => draws.extend(draw.gathered(indices)),
                None => draws.push(draw),
            }
            Ok(())
        })?;
        Ok(draws)
    }

    fn of_run(
        state: &State,
        textures: &HandleTable<TextureHandle, TextureResource>,
        run: &Run,
        flags: DrawFlags,
    ) -> Result<Self> {
        let &Run { buffer, primitive, count, indices, .. } = run;
        let found = primitive.index_count(count);
        if found > MOST_INDICES {
            return Err(Error::Limit { what: "the number of indices in one draw", found, limit: MOST_INDICES });
        }
        let rescaled = padding::rescale(state, textures, buffer)?;
        let (state, source) = rescaled.as_ref().map_or((state, buffer.source()), |(state, source)| (state, source));
        let context = Context::new(state, textures, source, run, flags)?;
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
        let constants = constants::of_draw(&context)?;
        Ok(Self {
            batch: Batch { source: source.blob.clone(), used, list: None, assembly, constants },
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
