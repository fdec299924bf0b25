//! A short way to write scenes in code, for the conformance cases and the random scenes.

use hal6_api::glam::{Mat4, Vec2, Vec3};
use hal6_api::{
    Argument, Change, Clear, Color, DrawFlags, Format, Light, LightState, Material, Primitive, RenderState, StageState,
    Target, Texture, TextureOp, Transform, Vertex, VertexFormat, Vertices,
};
use hal6_scene::{Command, Mesh, Scene};

/// A vertex whose format is the fields that it has been given.
#[derive(Clone, Copy, Debug, Default)]
pub struct Corner {
    pub vertex: Vertex,
    format: VertexFormat,
}

/// An untransformed vertex.
pub fn xyz(x: f32, y: f32, z: f32) -> Corner {
    let mut corner = Corner::default();
    corner.vertex.position = Vec3::new(x, y, z);
    corner
}

/// A TL vertex with an rhw of 1.
pub fn tl(x: f32, y: f32, z: f32) -> Corner {
    xyz(x, y, z).rhw(1.0)
}

impl Corner {
    pub fn rhw(mut self, rhw: f32) -> Self {
        (self.vertex.rhw, self.format.transformed) = (rhw, true);
        self
    }

    pub fn normal(mut self, normal: impl Into<Vec3>) -> Self {
        (self.vertex.normal, self.format.normal) = (normal.into(), true);
        self
    }

    pub fn diffuse(mut self, color: u32) -> Self {
        (self.vertex.diffuse, self.format.diffuse) = (Color(color), true);
        self
    }

    pub fn specular(mut self, color: u32) -> Self {
        (self.vertex.specular, self.format.specular) = (Color(color), true);
        self
    }

    /// Adds a coordinate set.
    pub fn uv(mut self, uv: impl Into<Vec2>) -> Self {
        self.vertex.uv[self.format.uv_sets] = uv.into();
        self.format.uv_sets += 1;
        self
    }
}

/// The corners, which all have the same fields, as a vertex buffer's contents.
pub fn vertices(corners: &[Corner]) -> Vertices {
    Vertices::new(corners[0].format, corners.iter().map(|corner| corner.vertex).collect())
        .expect("this crate writes only valid vertices")
}

/// One level of raw texels, `texel(x, y)` each, as bytes.
pub fn level(format: Format, width: u32, height: u32, mut texel: impl FnMut(u32, u32) -> u32) -> Vec<u8> {
    let size = format.bits_per_texel() / 8;
    (0..width * height).flat_map(|i| texel(i % width, i / width).to_le_bytes().into_iter().take(size)).collect()
}

/// A texture of one such level.
pub fn texture(format: Format, width: u32, height: u32, texel: impl FnMut(u32, u32) -> u32) -> Texture {
    Texture::new(format, width, height, vec![level(format, width, height, texel)])
        .expect("this crate writes only valid textures")
}

/// A scene that is being written. Each method adds commands to its end.
#[derive(Clone, Debug)]
pub struct Sketch {
    pub scene: Scene,
    /// TL vertices and probes are written for a target this many times as wide and high as the scene's.
    pub reduction: u32,
    /// The flags of the draws to come.
    pub flags: DrawFlags,
}

impl Sketch {
    pub fn new(target: Target) -> Self {
        Self { scene: Scene::new(target), reduction: 1, flags: DrawFlags::default() }
    }

    pub fn command(&mut self, command: Command) -> &mut Self {
        self.scene.commands.push(command);
        self
    }

    pub fn set(&mut self, change: Change) -> &mut Self {
        self.command(Command::Set(change))
    }

    fn set_all(&mut self, changes: impl Iterator<Item = Change>) -> &mut Self {
        self.scene.commands.extend(changes.map(Command::Set));
        self
    }

    /// Clears to a colour, depth 1 and stencil 0.
    pub fn clear(&mut self, color: u32) -> &mut Self {
        self.command(Command::Clear(Clear::all(Color(color))))
    }

    pub fn clear_depth(&mut self, z: f32) -> &mut Self {
        self.command(Command::Clear(Clear { z: Some(z), ..Clear::default() }))
    }

    pub fn render(&mut self, states: impl IntoIterator<Item = RenderState>) -> &mut Self {
        self.set_all(states.into_iter().map(Change::Render))
    }

    pub fn light_states(&mut self, states: impl IntoIterator<Item = LightState>) -> &mut Self {
        self.set_all(states.into_iter().map(Change::Light))
    }

    pub fn stage(&mut self, stage: usize, states: impl IntoIterator<Item = StageState>) -> &mut Self {
        self.set_all(states.into_iter().map(|state| Change::Stage(stage, state)))
    }

    pub fn color_op(&mut self, stage: usize, a: Argument, op: TextureOp, b: Argument) -> &mut Self {
        self.stage(stage, [StageState::ColorArg1(a), StageState::ColorOp(op), StageState::ColorArg2(b)])
    }

    pub fn alpha_op(&mut self, stage: usize, a: Argument, op: TextureOp, b: Argument) -> &mut Self {
        self.stage(stage, [StageState::AlphaArg1(a), StageState::AlphaOp(op), StageState::AlphaArg2(b)])
    }

    pub fn material(&mut self, material: Material) -> &mut Self {
        self.set(Change::Material(Some(material)))
    }

    pub fn lights(&mut self, lights: impl Into<Vec<Light>>) -> &mut Self {
        self.set(Change::Lights(lights.into()))
    }

    pub fn matrix(&mut self, which: Transform, matrix: Mat4) -> &mut Self {
        self.set(Change::Transform(which, matrix))
    }

    /// Adds a texture, and gives its name.
    pub fn declare(&mut self, texture: Texture) -> String {
        let name = format!("texture{}", self.scene.textures.len());
        self.scene.textures.insert(name.clone(), texture);
        name
    }

    pub fn bind(&mut self, stage: usize, texture: Texture) -> &mut Self {
        let name = self.declare(texture);
        self.command(Command::Texture(stage, Some(name)))
    }

    pub fn draw(&mut self, primitive: Primitive, corners: &[Corner], indices: Option<Vec<u16>>) -> &mut Self {
        let mut corners = corners.to_vec();
        for corner in corners.iter_mut().filter(|corner| corner.format.transformed) {
            corner.vertex.position /= Vec2::splat(self.reduction as f32).extend(1.0);
        }
        let name = format!("mesh{}", self.scene.meshes.len());
        self.scene.meshes.insert(name.clone(), Mesh { primitive, vertices: vertices(&corners), indices });
        self.command(Command::Draw(name, self.flags))
    }

    pub fn strip(&mut self, corners: &[Corner]) -> &mut Self {
        self.draw(Primitive::TriangleStrip, corners, None)
    }

    pub fn triangles(&mut self, corners: &[Corner], indices: &[u16]) -> &mut Self {
        self.draw(Primitive::TriangleList, corners, Some(indices.to_vec()))
    }
}
