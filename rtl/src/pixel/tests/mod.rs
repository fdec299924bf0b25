//! Tests of the per-pixel units, and random states in the hardware's form and the golden model's.

mod early;
mod write_back;

use hal6_api::{self as api, Color, DepthBuffer, PixelOrder, State, Target};
use hal6_blocks::prelude::*;
use hal6_protocol::state::{GlobalWord, PixelState, References, StencilState};
use rand::Rng;

use crate::broadcast::{StatePart, StateWrite};
use crate::raster::tests::global;

/// One state, twice.
pub struct Draw {
    pub pixel: PixelState,
    pub stencil: StencilState,
    pub references: References,
    pub fog_start: i32,
    pub fog_scale: i32,
    pub model: State,
}

impl Draw {
    /// Any state without table fog. A third of the time, each test always passes.
    pub fn random(rng: &mut impl Rng) -> Self {
        let mut pixel = PixelState::unpack(rng.random());
        let mut stencil = StencilState::unpack(rng.random());
        let references = References { depth_bias: rng.random_range(0..=16).into(), ..References::unpack(rng.random()) };
        (pixel.last_stage, pixel.fog_table) = Default::default();
        pixel.stippled_alpha &= rng.random::<bool>();
        for func in [&mut pixel.depth_func, &mut pixel.alpha_func, &mut stencil.func] {
            *func = Packed::unpack(rng.random_range(0..12).min(7));
        }
        for factor in [&mut pixel.source_blend, &mut pixel.dest_blend] {
            *factor = Packed::unpack(rng.random_range(0..11));
        }
        stencil.mask = (stencil.mask >> rng.random_range(0..8)).into();
        let (reference, op) = (references.stencil.value() as u8, |op| api::StencilOp::ALL[op as usize]);

        let format = api::TargetFormat::ALL[pixel.target as usize];
        let mut model = State::new(Target { format, ..Target::new(64, 64) });
        model.z_enable = if pixel.depth_is_w { DepthBuffer::W } else { DepthBuffer::Z };
        model.z_func = api::Compare::ALL[pixel.depth_func as usize];
        model.z_write_enable = pixel.depth_write;
        model.z_bias = references.depth_bias.value() as u8;
        model.stencil = api::Stencil {
            enable: true,
            func: api::Compare::ALL[stencil.func as usize],
            reference,
            mask: stencil.mask.value() as u8,
            write_mask: stencil.write_mask.value() as u8,
            fail: op(stencil.fail),
            z_fail: op(stencil.depth_fail),
            pass: op(stencil.pass),
        };
        (model.stipple_enable, model.stippled_alpha) = (pixel.stipple, pixel.stippled_alpha);
        model.stipple_pattern = rng.random();
        (model.alpha_test_enable, model.alpha_blend_enable) = (true, true);
        model.alpha_func = api::Compare::ALL[pixel.alpha_func as usize];
        model.alpha_ref = references.alpha.value() as u8;
        (model.specular_enable, model.fog_enable, model.fog_color) = (pixel.specular, pixel.fog, Color(rng.random()));
        model.src_blend = api::Blend::ALL[pixel.source_blend as usize];
        model.dest_blend = api::Blend::ALL[pixel.dest_blend as usize];
        model.pixel_order = PixelOrder::ALL[usize::from(pixel.blend_first)];
        model.dither_enable = pixel.dither;
        Self { pixel, stencil, references, fog_start: 0, fog_scale: 0, model }
    }

    /// Any of those that is `wanted`.
    pub fn such_that(rng: &mut impl Rng, wanted: fn(&Self) -> bool) -> Self {
        std::iter::repeat_with(|| Self::random(rng)).find(wanted).unwrap()
    }

    /// The words that start its state block.
    pub fn globals(&self) -> impl Iterator<Item = StateWrite> {
        GlobalWord::ALL.iter().map(|&word| {
            let value = match word {
                GlobalWord::Pixel => self.pixel.word(),
                GlobalWord::Stencil => self.stencil.word(),
                GlobalWord::References => self.references.word(),
                GlobalWord::FogColor => self.model.fog_color.0,
                GlobalWord::FogStart => self.fog_start as u32,
                GlobalWord::FogScale => self.fog_scale as u32,
                GlobalWord::LinePattern => 0xffff,
                _ => 0,
            };
            global(word, value)
        })
    }

    /// The words that end it.
    pub fn stipple(&self) -> impl Iterator<Item = StateWrite> {
        let rows = self.model.stipple_pattern.into_iter().enumerate().filter(|_| self.pixel.stipple);
        let blank = StateWrite { part: StatePart::Stipple, ..StateWrite::default() };
        rows.map(move |(row, bits)| StateWrite { index: row.into(), value: bits.into(), ..blank })
    }
}
