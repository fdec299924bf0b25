//! The level's mip-mapped 16-bit textures, each made from a pattern and a seed.

use hal6_api::glam::{Vec2, Vec3, Vec4};
use hal6_api::{Format, Result, Texture};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Arch,
    Beam,
    Ceiling,
    Column,
    Crate,
    Floor,
    Glass,
    Grate,
    Step,
    Trim,
    Wall,
}

/// How a material is drawn. Draws are sorted in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finish {
    Opaque,
    AlphaTested,
    Blended,
}

/// Each hall has its own texture for each role.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Material {
    pub hall: u8,
    pub role: Role,
}

impl Material {
    pub fn name(self) -> String {
        format!("{:?}{}", self.role, self.hall).to_lowercase()
    }

    pub fn finish(self) -> Finish {
        match self.role {
            Role::Grate => Finish::AlphaTested,
            Role::Glass => Finish::Blended,
            _ => Finish::Opaque,
        }
    }

    pub fn texture(self) -> Result<Texture> {
        let side = if matches!(self.role, Role::Beam | Role::Glass | Role::Step | Role::Trim) { 128 } else { 256 };
        let centre = |n: usize| (Vec2::new((n % side) as f32, (n / side) as f32) + 0.5) / side as f32;
        let largest = (0..side * side).map(|n| self.color(centre(n))).collect::<Vec<_>>();
        let levels = std::iter::successors(Some(largest), |level| (level.len() > 1).then(|| halve(level)));
        let bytes = |texel: Vec4| (texel * 255.0).to_array().map(|channel| channel as u8);
        let levels: Vec<Vec<u8>> = levels.map(|level| level.into_iter().flat_map(bytes).collect()).collect();
        let format = if self.finish() == Finish::Opaque { Format::R5G6B5 } else { Format::A4R4G4B4 };
        Texture::from_rgba8(format, side as u32, side as u32, &levels)
    }

    /// Every pattern is courses of blocks with joints between them.
    fn color(self, uv: Vec2) -> Vec4 {
        // The colour, the blocks across and down, how far each course is shifted, and the alpha of a block.
        let (color, blocks, shift, alpha) = match self.role {
            Role::Arch => ([0.75, 0.68, 0.55], [4.0, 2.0], 0.0, 1.0),
            Role::Beam => ([0.45, 0.3, 0.18], [1.0, 8.0], 0.25, 1.0),
            Role::Ceiling => ([0.55, 0.5, 0.45], [2.0, 2.0], 0.0, 1.0),
            Role::Column => ([0.8, 0.78, 0.7], [8.0, 1.0], 0.0, 1.0),
            Role::Crate => ([0.7, 0.5, 0.28], [8.0, 1.0], 0.0, 1.0),
            Role::Floor => ([0.62, 0.6, 0.55], [5.0, 5.0], 0.0, 1.0),
            Role::Glass => ([0.4, 0.7, 0.9], [4.0, 3.0], 0.0, 0.4),
            Role::Grate => ([0.5, 0.5, 0.55], [8.0, 4.0], 0.0, 0.0),
            Role::Step => ([0.65, 0.62, 0.6], [2.0, 4.0], 0.5, 1.0),
            Role::Trim => ([0.5, 0.45, 0.35], [8.0, 8.0], 0.0, 1.0),
            Role::Wall => ([0.72, 0.48, 0.36], [8.0, 16.0], 0.5, 1.0),
        };
        let (blocks, seed) = (Vec2::from(blocks), u32::from(self.hall) << 8 | self.role as u32);
        let position = uv * blocks + Vec2::X * shift * (uv.y * blocks.y).floor();
        let is_joint = (position.fract() / blocks).min_element() < 0.012;
        let tint = Vec3::from([0.0, 1.0, 2.0].map(|channel| 0.9 + 0.2 * noise(seed, Vec2::new(channel, 999.0))));
        let grain =
            0.7 + 0.2 * noise(seed, position % blocks) + 0.1 * noise(seed, uv * 32.0) + 0.1 * noise(seed, uv * 256.0);
        let color = Vec3::from(color) * tint * grain;
        if is_joint { (color * 0.55).extend(1.0) } else { color.extend(alpha) }
    }
}

/// A number from 0 to 1 that depends only on the seed and on the unit square that the point is in.
fn noise(seed: u32, point: Vec2) -> f32 {
    let mix = |hash: u32, word: u32| (hash ^ hash >> 15 ^ word).wrapping_mul(0x9e37_79b1);
    ([seed, point.x as u32, point.y as u32, 0].into_iter().fold(1, mix) >> 8) as f32 / (1 << 24) as f32
}

/// The next mip level of a square one.
fn halve(level: &[Vec4]) -> Vec<Vec4> {
    let side = level.len().isqrt();
    let corners = (0..side).step_by(2).flat_map(|y| (0..side).step_by(2).map(move |x| y * side + x));
    corners.map(|at| (level[at] + level[at + 1] + level[at + side] + level[at + side + 1]) / 4.0).collect()
}
