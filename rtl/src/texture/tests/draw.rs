//! A draw for the texture stages: its state as the hardware reads it, and what the golden model
//! makes of its fragments.

use hal6_api::glam::{DVec2, DVec4};
use hal6_api::{self as api, MagFilter, MinFilter, Texture, TextureOp};
use hal6_blocks::prelude::*;
use hal6_golden_model::stages::color::{Rgba, unpack};
use hal6_golden_model::stages::raster::interpolate::Coordinates;
use hal6_golden_model::stages::texture::combiner::{Inputs, combine, premodulate};
use hal6_golden_model::stages::texture::sampler::{Bump, Sampler};
use hal6_protocol::state::*;

use crate::fragment::{Barycentrics, StageWork};

/// The ports of one coordinate of a pair.
#[derive(Clone, Copy, Default)]
pub struct Plane {
    /// The base and the two deltas.
    pub values: [i64; 3],
    pub slopes: [i64; 2],
}

impl Plane {
    /// The coordinate less its base, in Q.18.
    pub fn offset(&self, barycentrics: &Barycentrics) -> f64 {
        let [b1, b2] = [barycentrics.b1, barycentrics.b2].map(|b| b.value() as i64);
        (self.values[1] * b1 + self.values[2] * b2) as f64 / f64::from(1 << 24)
    }
}

/// The attributes in a slot.
#[derive(Clone, Default)]
pub struct Primitive {
    pub pairs: [[Plane; 2]; 8],
    pub sum_slopes: [i64; 2],
    pub lod_offset: i64,
}

impl Primitive {
    /// By the formulas of [`hal6_protocol::port::Port`].
    pub fn coordinates(&self, pair: usize, barycentrics: &Barycentrics) -> Coordinates {
        let each = |of: &dyn Fn(&Plane, f64) -> f64| {
            DVec2::from(self.pairs[pair].map(|plane| of(&plane, (plane.offset(barycentrics) + 0.5).floor())))
        };
        let scale = (self.lod_offset as f64 + 1.0 - barycentrics.log_sum.value() as f64 / 256.0).exp2();
        let [ddx, ddy] = [0, 1].map(|axis| {
            let lost = |offset: f64| (offset * self.sum_slopes[axis] as f64 / 33_f64.exp2()).floor();
            each(&|plane, offset| (plane.slopes[axis] as f64 - lost(offset)) * scale)
        });
        Coordinates { uv: each(&|plane, offset| (plane.values[0] as f64 + offset) / f64::from(1 << 18)), ddx, ddy }
    }
}

/// Everything that stays the same for a run of fragments.
#[derive(Clone, Default)]
pub struct Draw {
    /// The live stages, each with its texture and that texture's address.
    pub stages: Vec<(api::Stage, Option<(Texture, usize)>)>,
    pub color_key_enable: bool,
    pub factor: u32,
    pub fog_color: u32,
    /// By slot.
    pub primitives: Vec<Primitive>,
}

/// To the nearest code, and upward from a tie.
fn rounded(color: Rgba) -> Rgba {
    (color * 255.0 + 0.500_001).floor() / 255.0
}

impl Draw {
    /// The last stage's result before it is rounded, in codes, and whether it is keyed out, if the
    /// level of detail is off by `lod_error`.
    pub fn shade(&self, work: &StageWork, lod_error: f64) -> (DVec4, bool) {
        let color = |word| unpack(api::Color(word));
        let diffuse = color(work.inputs.diffuse.word());
        let mut inputs = Inputs {
            diffuse,
            current: diffuse,
            texture: diffuse,
            current2: diffuse,
            factor: color(self.factor),
            specular: color(work.inputs.specular.word()),
            frame_buffer: color(work.inputs.fbuffer.word()),
            fog_color: color(self.fog_color),
        };
        let (mut keyed, mut bump, mut before) = (false, Bump::NONE, None);
        for (stage, texture) in &self.stages {
            let previous = rounded(inputs.current);
            (inputs.current, inputs.texture) = (previous, previous);
            if let Some((texture, _)) = texture {
                let sampler = Sampler { stage, texture };
                let at = self.primitives[work.barycentrics.slot.index()]
                    .coordinates(stage.tex_coord_index, &work.barycentrics);
                let (uv, lod) = (at.uv + bump.offset, sampler.lod(&at) + lod_error);
                inputs.texture = sampler.sample(uv, lod);
                if bump.luminance < 1.0 {
                    inputs.texture = rounded(inputs.texture * rounded(Rgba::splat(bump.luminance)));
                }
                keyed |= self.color_key_enable && sampler.keyed(uv, lod);
                inputs.current =
                    before.map_or(previous, |before| rounded(premodulate(before, previous, inputs.texture)));
            }
            bump = Bump::new(stage, inputs.texture);
            (inputs.current, inputs.current2, before) = (combine(stage, &inputs), previous, Some(stage));
        }
        (inputs.current * 255.0, keyed)
    }

    /// The words of a stage, in the order of [`StageWord`].
    pub fn stage_words(&self, number: usize) -> [u32; 9] {
        let (stage, bound) = &self.stages[number];
        let (texture, address) = bound.clone().unzip();
        let unbound = api::Stage::new(1);
        let before = if number > 0 && bound.is_some() { &self.stages[number - 1].0 } else { &unbound };
        let fixed = |value: f32, fraction_bits: i32| (value * 2_f32.powi(fraction_bits)) as i64;
        let argument = |argument: api::Argument| Argument {
            source: Source::ALL[argument.source as usize],
            complement: argument.complement,
            alpha_replicate: argument.alpha_replicate,
        };
        let combiner = CombinerState {
            color_op: Packed::unpack(stage.color.op as u128 - 1),
            color_arg1: argument(stage.color.arg1),
            color_arg2: argument(stage.color.arg2),
            alpha_op: Packed::unpack(stage.alpha.op as u128 - 1),
            alpha_arg1: argument(stage.alpha.arg1),
            alpha_arg2: argument(stage.alpha.arg2),
            premodulate_color: before.color.op == TextureOp::Premodulate,
            premodulate_alpha: before.alpha.op == TextureOp::Premodulate,
        };
        let Some(texture) = texture else { return [combiner.word(), 0, 0, 0, 0, 0, 0, 0, 0] };
        let shape = TextureShape {
            textured: true,
            pair: stage.tex_coord_index.into(),
            log_width: texture.width().ilog2().into(),
            log_height: texture.height().ilog2().into(),
            bumps_next: stage.color.op.is_bump() && self.stages.get(number + 1).is_some_and(|next| next.1.is_some()),
            bumped: before.color.op.is_bump(),
            luminance: before.color.op == TextureOp::BumpEnvMapLuminance,
        };
        let key = texture.color_key().filter(|_| self.color_key_enable);
        let format = match texture.format() {
            api::Format::Dxt2 | api::Format::Dxt3 => Format::Dxt3,
            api::Format::Dxt4 | api::Format::Dxt5 => Format::Dxt5,
            other => Format::ALL[other as usize],
        };
        let barycentrics = TexturePlace { address: address.unwrap().into(), format, keyed: key.is_some() };
        let last_level = if stage.mip_filter == api::MipFilter::None { 0 } else { texture.levels().len() as u32 - 1 };
        let sampler = SamplerState {
            address_u: Addressing::ALL[stage.address_u as usize - 1],
            address_v: Addressing::ALL[stage.address_v as usize - 1],
            mag_linear: stage.mag_filter == MagFilter::Linear,
            min_linear: stage.min_filter == MinFilter::Linear,
            mip: MipFilter::ALL[stage.mip_filter as usize - 1],
            first_level: stage.max_mip_level.min(last_level).into(),
            last_level: last_level.into(),
            lod_bias: U::new(fixed(stage.lod_bias, 8)),
        };
        let [bump_u, bump_v] =
            before.bump_matrix.map(|[u, v]| BumpRow { u: U::new(fixed(u, 11)), v: U::new(fixed(v, 11)) }.word());
        let luminance = Luminance {
            scale: U::new(fixed(before.bump_luminance_scale, 8)),
            offset: U::new(fixed(before.bump_luminance_offset, 8)),
        };
        let (border, key) = (stage.border_color.0, key.unwrap_or(0));
        [
            combiner.word(),
            shape.word(),
            barycentrics.word(),
            sampler.word(),
            border,
            key,
            bump_u,
            bump_v,
            luminance.word(),
        ]
    }
}

/// Appends a texture to memory as [`hal6_protocol::memory`] lays it out, and gives its address.
pub fn store(memory: &mut Vec<u32>, texture: &Texture) -> usize {
    memory.resize(memory.len().next_multiple_of(16), 0);
    memory.extend(texture.palette().iter().flat_map(|palette| palette.colors().map(|color| color.0)));
    let (address, size) = (memory.len(), texture.format().bits_per_texel() / 8);
    for (level, bytes) in texture.levels().iter().enumerate() {
        let (width, height) = texture.level_size(level);
        let (width, height, columns) = (width as usize, height as usize, width.div_ceil(4) as usize);
        let texel = |barycentrics: usize| {
            let (x, y) = (
                barycentrics / 16 % columns * 4 + barycentrics % 4,
                barycentrics / 16 / columns * 4 + barycentrics / 4 % 4,
            );
            if x < width && y < height { &bytes[(y * width + x) * size..][..size] } else { &[0; 4][..size] }
        };
        let blocks = match texture.format().is_compressed() {
            true => bytes.clone(),
            false => (0..columns * height.div_ceil(4) * 16).flat_map(texel).copied().collect(),
        };
        memory.extend(blocks.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
    }
    address
}
