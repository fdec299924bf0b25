//! The golden model with one small fault, as a device.

use hal6_api::glam::Vec3;
use hal6_api::{RenderState as R, StageState as S, *};
use hal6_golden_model::GoldenModel;

/// What is changed on its way to the model.
#[derive(Clone, Copy)]
pub enum Fault {
    Render(fn(R) -> R),
    Stage(fn(S) -> S),
    Light(fn(&mut Light)),
    Vertex(fn(&mut Vertex)),
    TlVertex(fn(&mut Vertex)),
    Blit(fn(&mut Blit)),
    /// Changes each pixel on its way into a texture.
    Copy(fn(Color) -> Color),
    /// The named call does nothing.
    Lose(&'static str),
}

pub const HALF_PIXEL: Fault = Fault::TlVertex(|vertex| vertex.position.x += 0.5);

/// A fault that replaces the states that match a pattern.
macro_rules! replace {
    ($kind:ident, $from:pat => $to:expr) => {
        Fault::$kind(|state| if let $from = state { $to } else { state })
    };
}
pub(crate) use replace;

pub const SWAPPED_STENCIL_OP: Fault =
    replace!(Render, R::StencilPass(StencilOp::Incr) => R::StencilPass(StencilOp::Decr));

pub const FAULTS: &[(&str, Fault)] = &[
    ("a shift of half a pixel", HALF_PIXEL),
    ("a shift of 1/16 pixel", Fault::TlVertex(|vertex| vertex.position.y += 0.0625)),
    ("truncated positions", Fault::TlVertex(|vertex| vertex.position.x = (vertex.position.x * 16.0).floor() / 16.0)),
    ("16-bit depth", Fault::TlVertex(|vertex| vertex.position.z = (vertex.position.z * 65535.0).round() / 65535.0)),
    ("no perspective", Fault::TlVertex(|vertex| vertex.rhw = 1.0)),
    ("a lost bit of diffuse", Fault::Vertex(|vertex| vertex.diffuse.0 &= !0x100)),
    ("a shift of 1/1024 in u", Fault::Vertex(|vertex| vertex.uv[0].x += 1.0 / 1024.0)),
    ("a tilted normal", Fault::Vertex(|vertex| vertex.normal += 0.03 * vertex.normal.cross(Vec3::Y))),
    ("lights 3% too dim", Fault::Light(|light| light.color *= 0.97)),
    ("no spot falloff", Fault::Light(|light| light.falloff = 1.0)),
    ("the next mip level", replace!(Stage, S::MaxMipLevel(level) => S::MaxMipLevel(level + 1))),
    ("a level of detail 1/8 off", replace!(Stage, S::MipMapLodBias(bias) => S::MipMapLodBias(bias + 0.125))),
    ("MIRROR as WRAP", replace!(Stage, S::AddressV(Address::Mirror) => S::AddressV(Address::Wrap))),
    ("ADDSMOOTH as ADD", replace!(Stage, S::ColorOp(TextureOp::AddSmooth) => S::ColorOp(TextureOp::Add))),
    ("a swapped stencil operation", SWAPPED_STENCIL_OP),
    ("no ZBIAS", replace!(Render, R::ZBias(_) => R::ZBias(0))),
    ("no last pixel", replace!(Render, R::LastPixel(_) => R::LastPixel(false))),
    ("no dither", replace!(Render, R::DitherEnable(_) => R::DitherEnable(false))),
    ("no colour key", replace!(Render, R::ColorKeyEnable(_) => R::ColorKeyEnable(false))),
    ("one pixel order", replace!(Render, R::PixelOrder(_) => R::PixelOrder(PixelOrder::Direct3D))),
    ("fog 5% too dense", replace!(Render, R::FogTableDensity(density) => R::FogTableDensity(1.05 * density))),
];

pub const SHIFTED_BLIT: Fault = Fault::Blit(|blit| blit.to.x = blit.to.x.saturating_sub(1));

/// Faults that only scenes of version 2 can show.
pub const CHANGE_FAULTS: &[(&str, Fault)] = &[
    ("a blit one pixel to the left", SHIFTED_BLIT),
    ("a blit that ignores its key", Fault::Blit(|blit| blit.keyed = false)),
    ("a copy that adds a code", Fault::Copy(|color| color.to_rgba().map(|code| code.saturating_add(1)).into())),
    ("a copy that loses alpha", Fault::Copy(|color| Color(color.0 | Color::BLACK.0))),
    ("a stale texture", Fault::Lose("update_texture")),
    ("a stale palette", Fault::Lose("update_palette")),
    ("a stale colour key", Fault::Lose("set_color_key")),
    ("stale vertices", Fault::Lose("update_vertex_buffer")),
];

pub struct Faulty {
    pub textures_created: usize,
    model: GoldenModel,
    fault: Fault,
}

impl Faulty {
    pub fn new(fault: Fault) -> Self {
        Self { textures_created: 0, model: GoldenModel::new(), fault }
    }
}

/// Hands these methods to the model as they are.
macro_rules! forward {
    ($($method:ident($($argument:ident: $Argument:ty),*) -> $Output:ty;)*) => {
        $(fn $method(&mut self, $($argument: $Argument),*) -> Result<$Output> {
            self.model.$method($($argument),*)
        })*
    };
}

/// The same, unless the fault is to lose the call.
macro_rules! forward_or_lose {
    ($($method:ident($($argument:ident: $Argument:ty),*);)*) => {
        $(fn $method(&mut self, $($argument: $Argument),*) -> Result<()> {
            match self.fault {
                Fault::Lose(stringify!($method)) => Ok(()),
                _ => self.model.$method($($argument),*),
            }
        })*
    };
}

impl Device for Faulty {
    fn capabilities(&self) -> Capabilities {
        self.model.capabilities()
    }

    fn set(&mut self, mut change: Change) -> Result<()> {
        match (self.fault, &mut change) {
            (Fault::Render(spoil), Change::Render(state)) => *state = spoil(*state),
            (Fault::Stage(spoil), Change::Stage(_, state)) => *state = spoil(*state),
            (Fault::Light(spoil), Change::Lights(lights)) => lights.iter_mut().for_each(spoil),
            _ => {}
        }
        self.model.set(change)
    }

    fn create_vertex_buffer(&mut self, vertices: &Vertices) -> Result<VertexBufferHandle> {
        let mut spoilt = vertices.to_vec();
        match self.fault {
            Fault::Vertex(spoil) => spoilt.iter_mut().for_each(spoil),
            Fault::TlVertex(spoil) if vertices.format().transformed => spoilt.iter_mut().for_each(spoil),
            _ => {}
        }
        self.model.create_vertex_buffer(&Vertices::new(vertices.format(), spoilt)?)
    }

    fn create_texture(&mut self, texture: &Texture) -> Result<TextureHandle> {
        self.textures_created += 1;
        self.model.create_texture(texture)
    }

    fn blit(&mut self, mut blit: Blit) -> Result<()> {
        match self.fault {
            Fault::Blit(spoil) => spoil(&mut blit),
            // The key that the blit needs may never have arrived.
            Fault::Lose("set_color_key") => blit.keyed &= self.model.read_texture(blit.texture)?.color_key().is_some(),
            _ => {}
        }
        self.model.blit(blit)
    }

    fn copy_to_texture(&mut self, texture: TextureHandle, source: Rect, x: u32, y: u32) -> Result<()> {
        let Fault::Copy(spoil) = self.fault else {
            return self.model.copy_to_texture(texture, source, x, y);
        };
        let (pixels, mut texels) = (self.model.read_color_rect(source)?, self.model.read_texture(texture)?);
        texels.copy_pixels(x, y, &Surface::from_fn(source.width, source.height, |x, y| spoil(pixels[(x, y)])))?;
        self.model.update_texture(texture, 0, 0, 0, &texels)
    }

    forward_or_lose! {
        update_texture(texture: TextureHandle, level: usize, x: u32, y: u32, from: &Texture);
        update_palette(texture: TextureHandle, first: usize, colors: &[Color]);
        set_color_key(texture: TextureHandle, key: Option<u32>);
        update_vertex_buffer(buffer: VertexBufferHandle, first: usize, vertices: &Vertices);
    }

    forward! {
        set_target(target: Target) -> ();
        destroy_texture(texture: TextureHandle) -> ();
        destroy_vertex_buffer(buffer: VertexBufferHandle) -> ();
        clear(clear: Clear) -> ();
        draw(draw: &Draw) -> ();
        process_vertices(buffer: VertexBufferHandle, flags: DrawFlags) -> Vec<ProcessedVertex>;
        read_color() -> Surface<Color>;
        read_depth() -> Surface<DepthStencil>;
        present() -> ();
        read_texture(texture: TextureHandle) -> Texture;
        create_target(target: Target) -> TargetHandle;
        select_target(target: Option<TargetHandle>) -> ();
        destroy_target(target: TargetHandle) -> ();
    }
}
