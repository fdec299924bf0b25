//! What the geometry engine's constants and the pixel state of one draw are both made from.

use hal6_api::{DrawFlags, Fill, Operation, Primitive, Stage, State};
use hal6_protocol::vertex::RecordWord;

use super::bounds::Bounds;
use super::resource::{LiveStage, TextureResource};
use super::runs::Run;
use super::table_fog::Distance;
use super::texture::{BoardTexture, needs_lod};
use super::transform::{Transform, scissor};
use super::vertices::SourceVertices;

/// What a draw's primitives are drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Points,
    Lines,
    Triangles,
}

/// A draw's state and resources, and what follows from them.
pub struct Context<'a> {
    pub state: &'a State,
    pub source: &'a SourceVertices,
    /// The bounds of the vertices that are used.
    pub bounds: Bounds,
    pub flags: DrawFlags,
    pub primitive: Primitive,
    pub shape: Shape,
    /// The live stages. There is at least one.
    pub stages: Vec<(Stage, Option<&'a BoardTexture>)>,
    /// A bit for each texture coordinate set that is sampled. The hardware stores only those sets, in order, and calls
    /// each a *pair* (u and v).
    pub sets: u8,
    /// The first and last pixel that may be drawn.
    pub scissor: [[u32; 2]; 2],
    pub transform: Transform,
    pub distance: Distance,
}

impl<'a> Context<'a> {
    pub fn new(
        state: &'a State,
        stages: &[LiveStage<'a>],
        source: &'a SourceVertices,
        &Run { primitive, bounds, .. }: &Run,
        flags: DrawFlags,
    ) -> Self {
        let with_texture = |&(stage, texture): &LiveStage<'a>| (stage, texture.map(TextureResource::on_board));
        let mut stages = Vec::from_iter(stages.iter().map(with_texture));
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
        Self { state, source, bounds, flags, primitive, shape, stages, sets, scissor, transform, distance }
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

    /// The number of words in a record, which is a transformed and lit vertex.
    pub fn record_words(&self) -> usize {
        RecordWord::ALL.len() + 2 * self.sets.count_ones() as usize + usize::from(self.distance.w_step.is_some())
    }
}
