//! The hardware and the golden model side by side, and drawing that both do exactly.

use hal6_api::glam::Vec2;
use hal6_api::{
    Blend, Color, Device, Format, Presentation, Primitive, RenderState, Result, Target, Texture, TlVertex, Vertices,
};
use hal6_driver::{Gpu, Transport};
use hal6_golden_model::GoldenModel;

use crate::tap::Tap;

pub struct Pair<T = Tap> {
    pub gpu: Gpu<T>,
    pub model: GoldenModel,
}

impl<T: Transport> Pair<T> {
    pub fn new(transport: T) -> Self {
        Self { gpu: Gpu::connect(transport).unwrap(), model: GoldenModel::new() }
    }

    /// With frames that overlap, and do not wait for the vertical sync.
    pub fn overlapping(transport: T) -> Self {
        let mut pair = Self::new(transport);
        pair.both(|device| device.set_presentation(Presentation::default().with_vsync(false).with_overlap(true)));
        pair
    }

    /// Makes the same calls on both.
    #[track_caller]
    pub fn both(&mut self, calls: impl Fn(&mut dyn Device) -> Result<()>) {
        calls(&mut self.model).unwrap();
        calls(&mut self.gpu).unwrap();
    }

    /// Starts a target on which draws add up, so that one which is lost or repeated shows.
    pub fn start(&mut self, target: Target) {
        use RenderState::{AlphaBlendEnable, DestBlend};
        self.both(|device| {
            device.set_target(target)?;
            [AlphaBlendEnable(true), DestBlend(Blend::One)]
                .into_iter()
                .try_for_each(|state| device.set_render_state(state))
        });
    }

    /// Demands the model's very colours.
    #[track_caller]
    pub fn check_color(&mut self) {
        let (found, expected) = (self.gpu.read_color().unwrap(), self.model.read_color().unwrap());
        let wrong = found.pixels().iter().zip(expected.pixels()).enumerate().find(|(_, (a, b))| a != b);
        assert_eq!(wrong, None, "(pixel, (found, expected))");
    }

    /// Demands the model's very depth and stencil.
    #[track_caller]
    pub fn check_depth(&mut self) {
        let (found, expected) = (self.gpu.read_depth().unwrap(), self.model.read_depth().unwrap());
        let mut pixels = found.pixels().iter().zip(expected.pixels()).enumerate();
        let wrong = pixels.find(|(_, (a, b))| a != b);
        assert_eq!(wrong, None, "(pixel, (found, expected))");
    }
}

/// A strip over the pixels from `first` on, which shows a texture once.
pub fn corners(first: [u32; 2], size: [u32; 2], z: f32, color: Color) -> [TlVertex; 4] {
    let [first, size] = [first, size].map(|pixels| Vec2::from(pixels.map(|pixel| pixel as f32)));
    [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
        .map(|uv| TlVertex { uv, ..TlVertex::new((first - 0.5 + uv * size).extend(z), color) })
}

pub fn strip(device: &mut dyn Device, corners: &[TlVertex]) -> Result<()> {
    device.draw_primitive(Primitive::TriangleStrip, &Vertices::from_typed(corners)?)
}

/// A square of dim noise, which differs with `number`. A texel is a word.
pub fn noise(side: u32, number: u32) -> Texture {
    let texel = |index: u32| ((index + 7919 * number).wrapping_mul(0x9e37_79b1) >> 3 & 0x0f0f_0f0f).to_le_bytes();
    Texture::new(Format::A8R8G8B8, side, side, vec![(0..side * side).flat_map(texel).collect()]).unwrap()
}

/// Copies a texture to the target, texel for pixel, and destroys it at once.
pub fn sprite(device: &mut dyn Device, first: [u32; 2], texture: &Texture) -> Result<()> {
    let handle = device.create_texture(texture)?;
    device.set_texture(0, Some(handle))?;
    strip(device, &corners(first, [texture.width(), texture.height()], 0.5, Color::WHITE))?;
    device.destroy_texture(handle)
}
