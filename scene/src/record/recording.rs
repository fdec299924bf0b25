//! The scene that a recorder has so far, and the names that it has for the device's resources.

use std::collections::HashMap;
use std::ops::Range;

use hal6_api::{
    Change, Clear, Color, DepthStencil, Draw, Format, MAX_STAGES, MAX_TEXTURE_SIZE, Primitive, Rect, Result, Surface,
    Target, TargetHandle, Texture, TextureHandle, VertexBufferHandle, Vertices, Viewport,
};

use crate::{Command, Mesh, Scene};

/// One way in which a vertex buffer has been drawn. A scene has a mesh for each.
#[derive(Debug)]
struct Drawn {
    name: String,
    /// The vertices that have changed in the buffer since the mesh was last drawn.
    dirty: Option<Range<usize>>,
}

/// The meshes of one vertex buffer, by primitive and indices.
type Meshes = HashMap<(Primitive, Option<Vec<u16>>), Drawn>;

#[derive(Debug)]
pub struct Recording {
    pub scene: Scene,
    pub texture_names: HashMap<TextureHandle, String>,
    pub target_names: HashMap<TargetHandle, String>,
    pub bound: [Option<TextureHandle>; MAX_STAGES],
    meshes: HashMap<VertexBufferHandle, Meshes>,
}

impl Recording {
    pub fn new(target: Target) -> Self {
        Self {
            scene: Scene::new(target),
            texture_names: HashMap::new(),
            target_names: HashMap::new(),
            bound: [None; MAX_STAGES],
            meshes: HashMap::new(),
        }
    }

    pub fn push(&mut self, command: Command) {
        self.scene.commands.push(command);
    }

    /// Declares a texture, and gives its name.
    pub fn declare(&mut self, texture: Texture) -> String {
        let name = format!("texture{}", self.scene.textures.len());
        self.scene.textures.insert(name.clone(), texture);
        name
    }

    /// Records a draw from a buffer that now holds `vertices`.
    pub fn draw(&mut self, draw: &Draw, vertices: &Vertices) -> Result<()> {
        let Self { scene, meshes, .. } = self;
        let key = (draw.primitive, draw.indices.map(<[u16]>::to_vec));
        let drawn = meshes.entry(draw.buffer).or_default().entry(key).or_insert_with_key(|(primitive, indices)| {
            let name = format!("mesh{}", scene.meshes.len());
            let mesh = Mesh { primitive: *primitive, vertices: vertices.clone(), indices: indices.clone() };
            scene.meshes.insert(name.clone(), mesh);
            Drawn { name, dirty: None }
        });
        if let Some(dirty) = drawn.dirty.take() {
            let (first, vertices) = (dirty.start, Vertices::new(vertices.format(), vertices[dirty].to_vec())?);
            scene.commands.push(Command::UpdateVertices { mesh: drawn.name.clone(), first, vertices });
        }
        scene.commands.push(Command::Draw(drawn.name.clone(), draw.flags));
        Ok(())
    }

    /// Notes that some of a buffer's vertices have changed. Each of its meshes is updated when it is next drawn.
    pub fn invalidate(&mut self, buffer: VertexBufferHandle, changed: Range<usize>) {
        if changed.is_empty() {
            return;
        }
        for drawn in self.meshes.get_mut(&buffer).into_iter().flat_map(HashMap::values_mut) {
            let dirty = drawn.dirty.get_or_insert(changed.clone());
            *dirty = dirty.start.min(changed.start)..dirty.end.max(changed.end);
        }
    }

    /// Records a preload of each mesh that a buffer has so far.
    pub fn preload(&mut self, buffer: VertexBufferHandle) {
        let meshes = self.meshes.get(&buffer).into_iter().flat_map(HashMap::values);
        let mut names: Vec<_> = meshes.map(|drawn| drawn.name.clone()).collect();
        names.sort();
        self.scene.commands.extend(names.into_iter().map(Command::PreloadMesh));
    }

    /// Records pixels as blits, of which there are several if no texture is large enough.
    pub fn write_color(&mut self, x: u32, y: u32, pixels: &Surface<Color>) -> Result<()> {
        let pieces = |side: u32| {
            (0..side).step_by(MAX_TEXTURE_SIZE as usize).map(move |start| (start, MAX_TEXTURE_SIZE.min(side - start)))
        };
        for (top, height) in pieces(pixels.height()) {
            for (left, width) in pieces(pixels.width()) {
                let piece = pixels.crop(Rect::new(left, top, width, height))?;
                let texels = piece.pixels().iter().flat_map(|color| color.0.to_le_bytes()).collect();
                let name = self.declare(Texture::new(Format::A8R8G8B8, width, height, vec![texels])?);
                self.push(Command::blit(name, Rect::new(x + left, y + top, width, height)));
            }
        }
        Ok(())
    }

    /// Records the depth and stencil of a fresh target as clears of runs of pixels. It changes the viewport.
    pub fn write_depth(&mut self, pixels: &Surface<DepthStencil>) {
        for (y, row) in (0..).zip(pixels.pixels().chunks(pixels.width() as usize)) {
            let mut x = 0;
            for run in row.chunk_by(PartialEq::eq) {
                let (DepthStencil { depth, stencil }, length) = (run[0], run.len() as u32);
                if (depth, stencil) != (DepthStencil::FARTHEST, 0) {
                    let z = (f64::from(depth) / f64::from(DepthStencil::FARTHEST)) as f32;
                    self.push(Command::Set(Change::Viewport(Viewport::new(x, y, length, 1))));
                    self.push(Command::Clear(Clear { color: None, z: Some(z), stencil: Some(stencil) }));
                }
                x += length;
            }
        }
    }
}
