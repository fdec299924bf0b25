//! Random textures and texture stages.

use hal6_api::{
    Address, Argument, Color, Format, LegacyFilter, MAX_STAGES, MagFilter, MinFilter, MipFilter, Palette,
    RenderState as R, Source, StageState as S, Texture, TextureBlend, TextureOp,
};
use hal6_scene::Command;

use super::dice::Dice;
use crate::sketch::{Sketch, level};

/// The modes of `TEXTUREMAPBLEND` that a device takes.
pub const MAP_BLENDS: [TextureBlend; 6] = [
    TextureBlend::Decal,
    TextureBlend::Modulate,
    TextureBlend::DecalAlpha,
    TextureBlend::ModulateAlpha,
    TextureBlend::Copy,
    TextureBlend::Add,
];

/// A small texture of noise, now and then long and thin.
fn texture(dice: &mut Dice, format: Format) -> Texture {
    let usual = [(); 2].map(|()| dice.pick(&[1, 2, 4, 4, 8, 8, 16, 32]));
    let [width, height]: [u32; 2] = dice.mostly(0.97, usual, &[[1024, 1], [2, 256], [64, 64]]);
    let full_chain = width.max(height).ilog2() as usize + 1;
    let count = dice.mostly(0.5, full_chain, &[1, full_chain.div_ceil(2)]);
    noise(dice, format, [width, height], count, 0.3)
}

/// A texture of `count` levels of noise. If its format allows, it has by `key_chance` a key that many texels match.
pub fn noise(dice: &mut Dice, format: Format, [width, height]: [u32; 2], count: usize, key_chance: f32) -> Texture {
    let keyed = !format.is_compressed() && !format.is_bump() && dice.chance(key_chance);
    let key = dice.bits() >> (32 - format.bits_per_texel());

    let make_level = |number: usize| {
        let (width, height) = ((width >> number).max(1), (height >> number).max(1));
        if format.is_compressed() {
            (0..format.level_bytes(width, height)).map(|_| dice.bits() as u8).collect()
        } else {
            level(format, width, height, |_, _| if keyed && dice.chance(0.25) { key } else { dice.color() })
        }
    };
    let levels = (0..count).map(make_level).collect();
    let texture = if format == Format::P8 {
        let colors = std::array::from_fn(|_| Color(dice.color()));
        Texture::palettized(Palette::new(colors, dice.chance(0.5)), width, height, levels)
    } else {
        Texture::new(format, width, height, levels)
    };
    let keyed = texture.and_then(|texture| if keyed { texture.with_color_key(key) } else { Ok(texture) });
    keyed.expect("its sizes, levels and key fit its format")
}

fn argument(dice: &mut Dice, usual: Source) -> Argument {
    Argument {
        source: dice.mostly(0.55, usual, Source::ALL),
        complement: dice.chance(0.15),
        alpha_replicate: dice.chance(0.1),
    }
}

/// Binds a texture, or none, and says how to sample it.
fn set_sampler(dice: &mut Dice, sketch: &mut Sketch, stage: usize, bump: bool) {
    if dice.chance(0.15) {
        sketch.command(Command::Texture(stage, None));
        return;
    }
    let usual = dice.pick(if bump { &[Format::V8U8, Format::L6V5U5, Format::X8L8V8U8] } else { Format::ALL });
    let format = dice.mostly(0.9, usual, Format::ALL);
    sketch.bind(stage, texture(dice, format));
    sketch.stage(
        stage,
        [
            S::TexCoordIndex(dice.mostly(0.75, stage % 2, &[0, 1, 2, 3, 4, 5, 6, 7])),
            S::AddressU(dice.mostly(0.3, Address::Wrap, Address::ALL)),
            S::AddressV(dice.mostly(0.3, Address::Wrap, Address::ALL)),
            S::BorderColor(Color(dice.color())),
            S::MagFilter(dice.pick(&MagFilter::ALL[..2])),
            S::MinFilter(dice.pick(&MinFilter::ALL[..2])),
            S::MipFilter(dice.pick(MipFilter::ALL)),
            S::MipMapLodBias(dice.mostly(0.6, 0.0, &[-1.5, -0.25, 0.7, 2.0])),
            S::MaxMipLevel(dice.mostly(0.8, 0, &[1, 2, 20])),
        ],
    );
    if bump {
        let reach = dice.mostly(0.9, 0.3, &[2.0, 8.0]);
        let entries = [S::BumpEnvMat00, S::BumpEnvMat01, S::BumpEnvMat10, S::BumpEnvMat11];
        sketch.stage(stage, entries.map(|entry| entry(dice.real(-reach, reach))));
        sketch.stage(stage, [S::BumpEnvLScale(dice.real(-0.5, 2.0)), S::BumpEnvLOffset(dice.real(-0.2, 0.7))]);
    }
}

/// Sets up to eight stages, or stage 0 by the older render states.
pub fn set_stages(dice: &mut Dice, sketch: &mut Sketch) {
    sketch.render([R::TextureFactor(Color(dice.color())), R::ColorKeyEnable(dice.chance(0.6))]);
    if dice.chance(0.15) {
        set_sampler(dice, sketch, 0, false);
        sketch.stage(1, [S::ColorOp(TextureOp::Disable)]).render([
            R::TextureMapBlend(dice.pick(&MAP_BLENDS)),
            R::TextureMag(dice.pick(&LegacyFilter::ALL[..2])),
            R::TextureMin(dice.pick(LegacyFilter::ALL)),
            R::TextureAddress(dice.pick(Address::ALL)),
        ]);
        return;
    }

    let count = dice.pick(&[0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 5, 6, MAX_STAGES]);
    let alpha_ops: Vec<_> = TextureOp::ALL.iter().copied().filter(|op| !op.is_color_only()).collect();
    for stage in 0..count {
        let op = dice.pick(&TextureOp::ALL[1..]);
        sketch.color_op(stage, argument(dice, Source::Texture), op, argument(dice, Source::Current));
        sketch.alpha_op(stage, argument(dice, Source::Texture), dice.pick(&alpha_ops), argument(dice, Source::Current));
        set_sampler(dice, sketch, stage, op.is_bump());
    }
    if count < MAX_STAGES {
        sketch.stage(count, [S::ColorOp(TextureOp::Disable)]);
    }
}
