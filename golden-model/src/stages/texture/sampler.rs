//! The sampler: picks mip levels, addresses texels and filters them.

use glam::{DVec2, I64Vec2, UVec2};
use hal6_api::{Address, MagFilter, MinFilter, MipFilter, Stage, Texture, TextureOp};

use super::texel;
use crate::stages::color::{Rgba, mix, unpack};
use crate::stages::raster::interpolate::Coordinates;

/// The sub-texel steps in a texel: positions in a mip level have 8 fraction bits.
pub const SUBTEXELS: i64 = 256;

/// The mip levels that a sample reads, and how they are filtered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Levels {
    /// The finer level.
    pub level: usize,
    /// The trilinear weight of the next coarser level; 0 if that is not read.
    pub fraction: f64,
    /// Whether each level is filtered bilinearly.
    pub bilinear: bool,
}

/// A stage's texture, with the states that say how to read it.
#[derive(Clone, Copy, Debug)]
pub struct Sampler<'a> {
    /// The states.
    pub stage: &'a Stage,
    /// The texture.
    pub texture: &'a Texture,
}

impl Sampler<'_> {
    /// A level's width and height.
    pub fn size(&self, level: usize) -> UVec2 {
        self.texture.level_size(level).into()
    }

    /// The level of detail: log2 of the largest derivative of u or v along x or y, in texels per pixel, plus
    /// `MIPMAPLODBIAS`.
    pub fn lod(&self, coordinates: &Coordinates) -> f64 {
        let step = coordinates.ddx.abs().max(coordinates.ddy.abs()) * self.size(0).as_dvec2();
        step.max_element().log2() + f64::from(self.stage.lod_bias)
    }

    /// Selects the mip levels and the filter for a level of detail. At 0 or below, the texture is magnified.
    pub fn levels(&self, lod: f64) -> Levels {
        let stage = self.stage;
        let last = (self.texture.levels().len() - 1) as f64;
        let allowed = lod.max(stage.max_mip_level.into()).min(last);
        let level = match stage.mip_filter {
            MipFilter::None => 0.0,
            MipFilter::Point => (allowed + 0.5).floor(),
            MipFilter::Linear => allowed,
        };
        let bilinear =
            if lod <= 0.0 { stage.mag_filter == MagFilter::Linear } else { stage.min_filter == MinFilter::Linear };
        Levels { level: level as usize, fraction: level.fract(), bilinear }
    }

    /// Coordinates as a position in a level, to the nearest 1/256 texel.
    pub fn position(&self, level: usize, uv: DVec2) -> I64Vec2 {
        let limit = I64Vec2::splat(1 << 60);
        let steps = uv * self.size(level).as_dvec2() * SUBTEXELS as f64;
        (steps + 0.5).floor().as_i64vec2().clamp(-limit, limit)
    }

    /// The filtered colour at these coordinates.
    pub fn sample(&self, uv: DVec2, lod: f64) -> Rgba {
        let Levels { level, fraction, bilinear } = self.levels(lod);
        let read = |level| self.filter(level, self.position(level, uv), bilinear);
        if fraction == 0.0 { read(level) } else { mix(read(level), read(level + 1), fraction) }
    }

    /// The colour at a position in one level: the nearest texel, or the bilinear blend of the four nearest.
    pub fn filter(&self, level: usize, position: I64Vec2, bilinear: bool) -> Rgba {
        if !bilinear {
            return self.tap(level, whole_texels(position));
        }
        let from_centre = position - SUBTEXELS / 2;
        let corner = whole_texels(from_centre);
        let weight = (from_centre - corner * SUBTEXELS).as_dvec2() / SUBTEXELS as f64;
        let row = |left| mix(self.tap(level, left), self.tap(level, left + I64Vec2::X), weight.x);
        mix(row(corner), row(corner + I64Vec2::Y), weight.y)
    }

    /// Whether the colour key discards a sample. The nearest texel of the finer level decides.
    pub fn keyed(&self, uv: DVec2, lod: f64) -> bool {
        let level = self.levels(lod).level;
        self.keyed_at(level, self.position(level, uv))
    }

    /// Whether the texel at a position is the colour key. The border never is.
    pub fn keyed_at(&self, level: usize, position: I64Vec2) -> bool {
        match (self.texture.color_key(), self.nearest(level, position)) {
            (Some(key), Some((x, y))) => texel::raw(self.texture, level, x, y) == key,
            _ => false,
        }
    }

    /// The texel at a position, or `None` for the border.
    pub fn nearest(&self, level: usize, position: I64Vec2) -> Option<(u32, u32)> {
        self.locate(level, whole_texels(position))
    }

    fn locate(&self, level: usize, texel: I64Vec2) -> Option<(u32, u32)> {
        let size = self.size(level);
        address(self.stage.address_u, texel.x, size.x).zip(address(self.stage.address_v, texel.y, size.y))
    }

    fn tap(&self, level: usize, texel: I64Vec2) -> Rgba {
        unpack(match self.locate(level, texel) {
            Some((x, y)) => texel::fetch(self.texture, level, x, y),
            None => self.stage.border_color,
        })
    }
}

fn whole_texels(position: I64Vec2) -> I64Vec2 {
    position.div_euclid(I64Vec2::splat(SUBTEXELS))
}

/// Applies an addressing mode to a texel index, in a row or column of `size` texels. `None` is the border.
pub fn address(mode: Address, index: i64, size: u32) -> Option<u32> {
    let size = i64::from(size);
    let texel = match mode {
        Address::Wrap => index.rem_euclid(size),
        Address::Mirror => index.rem_euclid(2 * size).min((-1 - index).rem_euclid(2 * size)),
        Address::Clamp => index.clamp(0, size - 1),
        Address::Border => index,
    };
    (0..size).contains(&texel).then_some(texel as u32)
}

/// Environment-mapped bump mapping: how a `BUMPENVMAP` stage perturbs the next stage's sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bump {
    /// Added to the coordinates.
    pub offset: DVec2,
    /// Multiplies all four channels.
    pub luminance: f64,
}

impl Bump {
    /// No change.
    pub const NONE: Self = Self { offset: DVec2::ZERO, luminance: 1.0 };

    /// The effect of a stage that sampled `texel`.
    pub fn new(stage: &Stage, texel: Rgba) -> Self {
        if !stage.color.op.is_bump() {
            return Self::NONE;
        }
        let [du, dv] = [texel.x, texel.y].map(|channel| (channel * 255.0 - 128.0) / 128.0);
        let [along_u, along_v] = stage.bump_matrix.map(|row| DVec2::from(row.map(f64::from)));
        let luminance = match stage.color.op {
            TextureOp::BumpEnvMapLuminance => {
                texel.z * f64::from(stage.bump_luminance_scale) + f64::from(stage.bump_luminance_offset)
            }
            _ => 1.0,
        };
        Self { offset: du * along_u + dv * along_v, luminance: luminance.clamp(0.0, 1.0) }
    }
}
