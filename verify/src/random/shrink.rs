//! Shrinks a failing scene: takes away whatever the failure does not need, until nothing more can go.

use hal6_api::{Change, Texture, VertexFormat, Vertices};
use hal6_golden_model::stages::geometry::assembly;
use hal6_scene::{Command, Mesh, Scene};

/// A scene as small as can be found for which `fails` still holds. `fails` sees only valid scenes.
///
/// Commands, primitives, lights, vertex fields and mip levels go. The target keeps its size, so a
/// pixel keeps its coordinates.
pub fn shrink(scene: &Scene, mut fails: impl FnMut(&Scene) -> bool) -> Scene {
    let mut shrinker = Shrinker { best: scene.clone(), fails: &mut fails };
    loop {
        let before = shrinker.best.clone();
        shrinker.drop_commands();
        for name in shrinker.best.meshes.keys().cloned().collect::<Vec<_>>() {
            shrinker.drop_primitives(&name);
            shrinker.drop_fields(&name);
        }
        shrinker.drop_lights();
        shrinker.drop_levels();
        if shrinker.best == before {
            return shrinker.best;
        }
    }
}

struct Shrinker<'a> {
    best: Scene,
    fails: &'a mut dyn FnMut(&Scene) -> bool,
}

impl Shrinker<'_> {
    /// Keeps an edit if the scene still fails after it.
    fn attempt(&mut self, edit: impl FnOnce(&mut Scene)) -> bool {
        let mut candidate = self.best.clone();
        edit(&mut candidate);
        candidate.remove_unused();
        let kept = candidate != self.best && candidate.validate().is_ok() && (self.fails)(&candidate);
        if kept {
            self.best = candidate;
        }
        kept
    }

    /// Takes ever shorter runs out of a list, which `put` writes into a scene.
    fn thin<T: Clone>(&mut self, mut items: Vec<T>, put: impl Fn(&mut Scene, &[T])) {
        let mut run = items.len();
        while run > 0 {
            let mut start = 0;
            while start < items.len() {
                let fewer = [&items[..start], &items[items.len().min(start + run)..]].concat();
                if self.attempt(|scene| put(scene, &fewer)) {
                    items = fewer;
                } else {
                    start += run;
                }
            }
            run /= 2;
        }
    }

    fn drop_commands(&mut self) {
        self.thin(self.best.commands.clone(), |scene, commands| scene.commands = commands.to_vec());
    }

    /// Rewrites a mesh as a plain list of fewer primitives. One that is updated keeps its vertices.
    fn drop_primitives(&mut self, name: &str) {
        let mesh = self.best.meshes[name].clone();
        let primitive = mesh.primitive.list();
        let is_updated = (self.best.commands.iter())
            .any(|command| matches!(command, Command::UpdateVertices { mesh, .. } if mesh == name));
        let numbers = (0..mesh.primitive_count().unwrap_or(0)).collect();
        self.thin(numbers, |scene, numbers| {
            let corners =
                numbers.iter().flat_map(|&number| assembly::corners(mesh.primitive, mesh.indices.as_deref(), number));
            if is_updated {
                let indices = Some(corners.map(|index| index as u16).collect());
                scene.meshes.insert(name.into(), Mesh { primitive, vertices: mesh.vertices.clone(), indices });
            } else if let Ok(vertices) =
                Vertices::new(mesh.vertices.format(), corners.map(|index| mesh.vertices[index]).collect())
            {
                scene.meshes.insert(name.into(), Mesh { primitive, vertices, indices: None });
            }
        });
    }

    fn drop_fields(&mut self, name: &str) {
        let edits: [fn(&mut VertexFormat); 5] = [
            |format| format.uv_sets = 0,
            |format| format.uv_sets = format.uv_sets.saturating_sub(1),
            |format| format.normal = false,
            |format| format.specular = false,
            |format| format.diffuse = false,
        ];
        for edit in edits {
            self.attempt(|scene| {
                let updates = scene.commands.iter_mut().filter_map(|command| match command {
                    Command::UpdateVertices { mesh, vertices, .. } if mesh == name => Some(vertices),
                    _ => None,
                });
                for vertices in updates.chain(scene.meshes.get_mut(name).map(|mesh| &mut mesh.vertices)) {
                    let mut format = vertices.format();
                    edit(&mut format);
                    if let Ok(fewer) = Vertices::new(format, vertices.to_vec()) {
                        *vertices = fewer;
                    }
                }
            });
        }
    }

    fn drop_lights(&mut self) {
        for index in 0..self.best.commands.len() {
            if let Command::Set(Change::Lights(lights)) = self.best.commands[index].clone() {
                self.thin(lights, |scene, lights| {
                    scene.commands[index] = Command::Set(Change::Lights(lights.to_vec()))
                });
            }
        }
    }

    /// Tries to replace each texture with a single texel, and failing that with its first level alone.
    fn drop_levels(&mut self) {
        for (name, texture) in self.best.textures.clone() {
            let sizes = [(1, 1), (texture.width(), texture.height())];
            for smaller in sizes.into_iter().filter_map(|size| first_texels(&texture, size).ok()) {
                if self.attempt(|scene| drop(scene.textures.insert(name.clone(), smaller))) {
                    break;
                }
            }
        }
    }
}

/// A texture of one level, from the start of another's bytes.
fn first_texels(texture: &Texture, (width, height): (u32, u32)) -> hal6_api::Result<Texture> {
    let format = texture.format();
    let levels = vec![texture.levels()[0][..format.level_bytes(width, height)].to_vec()];
    let smaller = match texture.palette() {
        Some(palette) => Texture::palettized(palette.clone(), width, height, levels)?,
        None => Texture::new(format, width, height, levels)?,
    };
    texture.color_key().into_iter().try_fold(smaller, Texture::with_color_key)
}
