//! A draw's state block: everything that the rasterizer and the pixel pipeline read.

use hal6_api::{
    Argument, Blend, Compare, DepthBuffer, Error, FogMode, MagFilter, MinFilter, Operation, PixelOrder, Result, Shade,
    Stage, State, TextureOp,
};
use hal6_protocol::layout::Packed;
use hal6_protocol::number::U;
use hal6_protocol::state as wire;
use hal6_protocol::state::{GlobalWord, StageWord};

use super::context::{Context, Shape};
use super::fixed::{code, signed_field};
use super::texture::{BoardTexture, levels};
use crate::blob::{Blob, History, Reader};

/// A state block without its textures' addresses, which are known only once the textures are on the board.
#[derive(Clone, Debug, PartialEq)]
pub struct PixelState {
    words: Vec<u32>,
    /// Each stage that has a texture, and that texture.
    textures: Vec<(usize, BoardTexture)>,
}

impl PixelState {
    pub fn new(context: &Context) -> Result<Self> {
        let mut block =
            Self { words: GlobalWord::ALL.iter().map(|&word| global(context, word)).collect(), textures: vec![] };
        let mut before = None;
        for (number, (stage, texture)) in context.stages.iter().enumerate() {
            block.textures.extend(texture.map(|texture| (number, texture.clone())));
            let live = Live { context, stage, texture: *texture, before: before.filter(|_| texture.is_some()) };
            live.check_luminance()?;
            block.words.extend(StageWord::ALL.iter().map(|&word| live.word(word)));
            before = Some(stage);
        }
        // A stage knows only now whether the next one has a texture to perturb.
        for (number, pair) in context.stages.windows(2).enumerate() {
            let bumps_next = pair[0].0.color.op.is_bump() && pair[1].1.is_some();
            block.words[stage_word(number, StageWord::Shape)] |=
                wire::TextureShape { bumps_next, ..Default::default() }.word();
        }
        if stippled(context.state) {
            block.words.extend(context.state.stipple_pattern);
        }
        Ok(block)
    }

    /// The finished block, with the address that `address_of` gives for each texture.
    pub fn link<E>(&self, mut address_of: impl FnMut(&BoardTexture) -> Result<u32, E>) -> Result<Blob, E> {
        let mut words = self.words.clone();
        for (stage, texture) in self.textures() {
            words[stage_word(stage, StageWord::Place)] += address_of(texture)?;
        }
        Ok(Blob::read_by(Reader::Renderer { decode_tag: 0 }, words, History::default()))
    }

    /// One of the words that start the block.
    pub fn global<P: Packed>(&self, word: GlobalWord) -> P {
        P::unpack(self.words[word as usize].into())
    }

    /// One of a live stage's words.
    pub fn of_stage<P: Packed>(&self, stage: usize, word: StageWord) -> P {
        P::unpack(self.words[stage_word(stage, word)].into())
    }

    /// The rows of the stipple pattern, if it is in use.
    pub fn stipple(&self) -> &[u32] {
        let stages = self.global::<wire::PixelState>(GlobalWord::Pixel).last_stage.index() + 1;
        &self.words[stage_word(stages, StageWord::ALL[0])..]
    }

    /// Each stage that has a texture, and that texture.
    pub fn textures(&self) -> impl Iterator<Item = (usize, &BoardTexture)> {
        self.textures.iter().map(|(stage, texture)| (*stage, texture))
    }
}

/// Where a stage's word is in the block.
fn stage_word(stage: usize, word: StageWord) -> usize {
    GlobalWord::ALL.len() + stage * StageWord::ALL.len() + word as usize
}

/// `STIPPLEDALPHA` overrides the pattern.
fn stippled(state: &State) -> bool {
    state.stipple_enable && !state.stippled_alpha
}

fn compare(enable: bool, func: Compare) -> wire::Compare {
    code(if enable { func } else { Compare::Always } as u8, 1)
}

fn global(context: &Context, word: GlobalWord) -> u32 {
    let state = context.state;
    let (stencil, pattern) = (&state.stencil, state.line_pattern);
    let [left, top] = context.scissor[0];
    match word {
        GlobalWord::ScissorMin => wire::Corner { x: left.into(), y: top.into() }.word(),
        GlobalWord::Setup => wire::SetupState {
            pattern_step: (1u32 << 23).div_ceil(pattern.repeat.max(1).into()).into(),
            flat: state.shade_mode == Shade::Flat,
            needs_w: context.distance.w_step.is_some(),
            textures: context.sets.count_ones().into(),
        }
        .word(),
        GlobalWord::TextureSetup => wire::TextureSetup { flags: context.pair_flags().into() }.word(),
        GlobalWord::Pixel => pixel(context).word(),
        GlobalWord::Stencil => wire::StencilState {
            func: compare(stencil.enable, stencil.func),
            fail: code(stencil.fail as u8, 1),
            depth_fail: code(stencil.z_fail as u8, 1),
            pass: code(stencil.pass as u8, 1),
            mask: U::new(stencil.mask.into()),
            write_mask: U::new(if stencil.enable { stencil.write_mask.into() } else { 0 }),
        }
        .word(),
        GlobalWord::References => wire::References {
            stencil: U::new(stencil.reference.into()),
            alpha: U::new(state.alpha_ref.into()),
            depth_bias: U::new(state.z_bias.into()),
        }
        .word(),
        GlobalWord::TextureFactor => state.texture_factor.0,
        GlobalWord::FogColor => state.fog_color.0,
        GlobalWord::FogStart => context.distance.fog_words()[0],
        GlobalWord::FogScale => context.distance.fog_words()[1],
        GlobalWord::LinePattern if context.shape == Shape::Lines && pattern.repeat != 0 => pattern.pattern.into(),
        GlobalWord::LinePattern => 0xffff,
    }
}

fn pixel(context: &Context) -> wire::PixelState {
    let state = context.state;
    let depth = state.z_enable != DepthBuffer::Off;
    let (source, dest) = if state.alpha_blend_enable { state.blend_factors() } else { (Blend::One, Blend::Zero) };
    wire::PixelState {
        last_stage: (context.stages.len() - 1).into(),
        depth_func: compare(depth, state.z_func),
        depth_write: depth && state.z_write_enable,
        depth_is_w: state.z_enable == DepthBuffer::W,
        coarse_z: context.source.coarse_z,
        alpha_func: compare(state.alpha_test_enable, state.alpha_func),
        stipple: stippled(state),
        stippled_alpha: state.stippled_alpha,
        specular: state.specular_enable,
        fog: state.fog_enable,
        fog_table: code(context.distance.fog.map_or(FogMode::None, |_| state.table_fog.mode) as u8, 0),
        fog_by_w: context.distance.fog_by_w,
        source_blend: code(source as u8, 1),
        dest_blend: code(dest as u8, 1),
        blend_first: state.pixel_order == PixelOrder::BlendFirst,
        target: code(state.target.format as u8, 0),
        dither: state.dither_enable,
    }
}

/// A live stage.
struct Live<'a> {
    context: &'a Context<'a>,
    stage: &'a Stage,
    texture: Option<&'a BoardTexture>,
    /// The stage before, if this one has a texture for it to act on.
    before: Option<&'a Stage>,
}

impl Live<'_> {
    /// The stage that perturbs this one.
    fn bump(&self) -> Option<&Stage> {
        self.before.filter(|before| before.color.op.is_bump())
    }

    /// The scale and offset of the luminance that this stage's texel is multiplied by.
    fn luminance(&self) -> Option<[f64; 2]> {
        let bump = self.bump().filter(|bump| bump.color.op == TextureOp::BumpEnvMapLuminance)?;
        Some([bump.bump_luminance_scale, bump.bump_luminance_offset].map(f64::from))
    }

    fn luminance_fields(&self) -> [i64; 2] {
        self.luminance().map_or([0; 2], |[scale, offset]| [signed_field(scale, 8, 18), signed_field(offset, 8, 14)])
    }

    /// Values too large for their fields saturate. Mostly the luminance does too, and then that is harmless.
    fn check_luminance(&self) -> Result<()> {
        let Some(wanted) = self.luminance() else { return Ok(()) };
        let held = self.luminance_fields().map(|field| field as f64 / 256.0);
        let at = |[scale, offset]: [f64; 2], texel: u8| (f64::from(texel) * scale + 255.0 * offset).clamp(0.0, 255.0);
        if (0..=255).any(|texel| (at(wanted, texel) - at(held, texel)).abs() > 1.0) {
            return Err(Error::Unsupported(
                "BUMPENVLSCALE beyond ±512 with BUMPENVLOFFSET, or that beyond ±32,".into(),
            ));
        }
        Ok(())
    }

    fn word(&self, word: StageWord) -> u32 {
        let (stage, state) = (self.stage, self.context.state);
        let bump_row = |row: usize| {
            let entries = self.bump().map_or([0.0; 2], |bump| bump.bump_matrix[row]);
            let [u, v] = entries.map(|entry| U::new(signed_field(entry.into(), 11, 16)));
            wire::BumpRow { u, v }.word()
        };
        match (word, self.texture) {
            (StageWord::Combiner, _) => self.combiner().word(),
            (_, None) => 0,
            (StageWord::Shape, Some(BoardTexture { texture, .. })) => wire::TextureShape {
                textured: true,
                pair: self.context.pair(stage).into(),
                log_width: texture.width().ilog2().into(),
                log_height: texture.height().ilog2().into(),
                bumps_next: false,
                bumped: self.bump().is_some(),
                luminance: self.luminance().is_some(),
            }
            .word(),
            (StageWord::Place, Some(texture)) => wire::TexturePlace {
                address: texture.first_level().into(),
                format: texture.format(),
                keyed: state.color_key_enable && texture.texture.color_key().is_some(),
            }
            .word(),
            (StageWord::Sampler, Some(texture)) => wire::SamplerState {
                address_u: code(stage.address_u as u8, 1),
                address_v: code(stage.address_v as u8, 1),
                mag_linear: stage.mag_filter == MagFilter::Linear,
                min_linear: stage.min_filter == MinFilter::Linear,
                mip: code(stage.mip_filter as u8, 1),
                first_level: levels(stage, texture)[0].into(),
                last_level: levels(stage, texture)[1].into(),
                lod_bias: U::new(signed_field(stage.lod_bias.into(), 8, 14)),
            }
            .word(),
            (StageWord::Border, _) => stage.border_color.0,
            (StageWord::Key, Some(texture)) => texture.texture.color_key().unwrap_or(0),
            (StageWord::BumpU, _) => bump_row(0),
            (StageWord::BumpV, _) => bump_row(1),
            (StageWord::Luminance, _) => {
                let [scale, offset] = self.luminance_fields();
                wire::Luminance { scale: U::new(scale), offset: U::new(offset) }.word()
            }
        }
    }

    fn combiner(&self) -> wire::CombinerState {
        let argument = |Argument { source, complement, alpha_replicate }| wire::Argument {
            source: code(source as u8, 0),
            complement,
            alpha_replicate,
        };
        let (color, alpha) = (self.stage.color, self.stage.alpha);
        let premodulates =
            |half: fn(&Stage) -> Operation| self.before.is_some_and(|before| half(before).op == TextureOp::Premodulate);
        wire::CombinerState {
            color_op: code(color.op as u8, 1),
            color_arg1: argument(color.arg1),
            color_arg2: argument(color.arg2),
            alpha_op: code(alpha.op as u8, 1),
            alpha_arg1: argument(alpha.arg1),
            alpha_arg2: argument(alpha.arg2),
            premodulate_color: premodulates(|stage| stage.color),
            premodulate_alpha: premodulates(|stage| stage.alpha),
        }
    }
}
