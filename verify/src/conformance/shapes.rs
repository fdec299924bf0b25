//! The targets, quads and textures that many cases start from.

use hal6_api::glam::Mat4;
use hal6_api::{Blend, Format, RenderState, Target, TargetFormat, Texture, Viewport};

use crate::sketch::{Corner, Sketch, level, texture, tl, xyz};

/// The middle of Wine's target.
pub const CENTRE: (u32, u32) = (320, 240);
/// The codes that a depth worked out on paper may be off: the error budget's, and 4 for `f32` inputs.
pub const DEPTH_ERROR: u32 = 20;
/// Coordinates that stretch a texture over [`rectangle`] or [`full`], the right way up.
pub const UPRIGHT: [[f32; 2]; 4] = [[0.0, 1.0], [0.0, 0.0], [1.0, 1.0], [1.0, 0.0]];
/// The same, upside down.
pub const FLIPPED: [[f32; 2]; 4] = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
/// The states that add each fragment to the target.
pub const ADDITIVE: [RenderState; 2] = [RenderState::AlphaBlendEnable(true), RenderState::DestBlend(Blend::One)];
/// The states that lay each fragment over the target by its alpha.
pub const TRANSLUCENT: [RenderState; 3] = [
    RenderState::AlphaBlendEnable(true),
    RenderState::SrcBlend(Blend::SrcAlpha),
    RenderState::DestBlend(Blend::InvSrcAlpha),
];

/// Wine's 640×480 target without alpha, cleared to a colour, but with only one pixel in `reduction`
/// each way. Pixel centres are at whole numbers, so those that are kept have the same values.
pub fn screen(reduction: u32, color: u32) -> Sketch {
    let target = Target { width: 640 / reduction, height: 480 / reduction, format: TargetFormat::X8R8G8B8 };
    let mut sketch = Sketch { reduction, ..Sketch::new(target) };
    sketch.clear(color);
    sketch
}

/// A target with alpha, cleared to opaque black.
pub fn canvas(width: u32, height: u32) -> Sketch {
    let mut sketch = Sketch::new(Target::new(width, height));
    sketch.clear(0xff00_0000);
    sketch
}

/// A clockwise strip of untransformed vertices: bottom left, top left, bottom right, top right.
pub fn quad([left, right]: [f32; 2], [bottom, top]: [f32; 2], z: f32) -> [Corner; 4] {
    [xyz(left, bottom, z), xyz(left, top, z), xyz(right, bottom, z), xyz(right, top, z)]
}

/// The quad that fills the viewport under identity matrices.
pub fn full(z: f32) -> [Corner; 4] {
    quad([-1.0, 1.0], [-1.0, 1.0], z)
}

/// A strip of TL vertices, in the order of [`quad`].
pub fn rectangle([left, right]: [f32; 2], [top, bottom]: [f32; 2], z: f32) -> [Corner; 4] {
    [tl(left, bottom, z), tl(left, top, z), tl(right, bottom, z), tl(right, top, z)]
}

/// A textured rectangle whose edges are those of its pixels, half a pixel from their centres.
pub fn sprite(width: u32, height: u32) -> [Corner; 4] {
    let corners = rectangle([-0.5, width as f32 - 0.5], [-0.5, height as f32 - 0.5], 0.5);
    with(corners, UPRIGHT, Corner::uv)
}

/// Gives each corner its own value of a field.
pub fn with<T: Copy, const N: usize>(
    corners: [Corner; N],
    values: [T; N],
    set: fn(Corner, T) -> Corner,
) -> [Corner; N] {
    std::array::from_fn(|i| set(corners[i], values[i]))
}

/// Gives all corners one diffuse colour.
pub fn painted<const N: usize>(corners: [Corner; N], color: u32) -> [Corner; N] {
    corners.map(|corner| corner.diffuse(color))
}

/// A projection with a view of 90°, so that x and y reach the viewport's edges where they equal z.
pub fn perspective(near: f32, far: f32) -> Mat4 {
    let stretch = far / (far - near);
    Mat4::from_cols_array_2d(&[
        [1.0, 0.0, 0.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, stretch, 1.0],
        [0.0, 0.0, -near * stretch, 0.0],
    ])
}

/// A texture of one row of raw texels.
pub fn row(format: Format, texels: &[u32]) -> Texture {
    texture(format, texels.len() as u32, 1, |x, _| texels[x as usize])
}

/// The `0xRRGGBB` nearest to a grey level from 0 to 255.
pub fn grey(level: f64) -> u32 {
    level.round() as u32 * 0x01_0101
}

/// A colour for each position that is far from those of its neighbours.
pub fn noise(x: u32, y: u32) -> u32 {
    fastrand::Rng::with_seed(u64::from(x) << 32 | u64::from(y)).u32(..)
}

/// A viewport with another clip volume: its left, top, width and height, and its range of z.
pub fn clip_volume(viewport: Viewport, sides: [f32; 4], [min_z, max_z]: [f32; 2]) -> Viewport {
    let [clip_x, clip_y, clip_width, clip_height] = sides;
    Viewport { clip_x, clip_y, clip_width, clip_height, min_z, max_z, ..viewport }
}

/// Moves a corner to another z.
pub fn at_depth(mut corner: Corner, z: f32) -> Corner {
    corner.vertex.position.z = z;
    corner
}

/// A square texture whose mip levels each have one colour.
pub fn plain_levels(side: u32, colors: &[u32]) -> hal6_api::Result<Texture> {
    let levels = (0..).zip(colors).map(|(n, &color)| level(Format::A8R8G8B8, side >> n, side >> n, |_, _| color));
    Texture::new(Format::A8R8G8B8, side, side, levels.collect())
}
