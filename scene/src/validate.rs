//! Checks a whole scene before anything is drawn.

use std::collections::BTreeMap;

use hal6_api::{Change, HandleTable, Rect, TargetHandle, Targets, Texture, TextureHandle, Vertices};

use crate::error::Locate;
use crate::limits::Budget;
use crate::scene::{find, find_mut};
use crate::{Command, Error, Mesh, Result, Scene};

impl Scene {
    /// Makes every check that a device with the whole pipeline makes, and those of the limits.
    pub fn validate(&self) -> Result<()> {
        let check = || {
            let mut validator = Validator::new(self)?;
            self.for_each_command(|command| validator.check(command))
        };
        check().map_err(|error| self.blame(error))
    }
}

/// As much of a device as the checks need. Its texels never change, since no check depends on them.
#[derive(Default)]
struct Validator {
    budget: Budget,
    targets: Targets<()>,
    target_handles: BTreeMap<String, TargetHandle>,
    textures: HandleTable<TextureHandle, Texture>,
    texture_handles: BTreeMap<String, TextureHandle>,
    meshes: BTreeMap<String, (Vertices, usize)>,
}

impl Validator {
    fn new(scene: &Scene) -> Result<Self> {
        let mut validator = Self::default();
        scene.target.validate()?;
        validator.targets.set_main(scene.target, ());
        for (name, &target) in &scene.targets {
            target.validate().at(format_args!("targets.{name}"))?;
            validator.budget.add_target(target).at(format_args!("targets.{name}"))?;
            validator.target_handles.insert(name.clone(), validator.targets.create(target, ()));
        }
        for (name, texture) in &scene.textures {
            validator.budget.add_texture(texture)?;
            validator.texture_handles.insert(name.clone(), validator.textures.insert(texture.clone()));
        }
        for (name, mesh @ Mesh { vertices, indices, .. }) in &scene.meshes {
            validator.budget.add_geometry(vertices.len(), indices.as_ref().map_or(0, Vec::len))?;
            let primitives = mesh.primitive_count().at(format_args!("meshes.{name}"))?;
            validator.meshes.insert(name.clone(), (vertices.clone(), primitives));
        }
        Ok(validator)
    }

    fn texture(&mut self, name: &str) -> Result<&mut Texture> {
        Ok(self.textures.get_mut(*find(&self.texture_handles, "texture", name)?)?)
    }

    fn check(&mut self, command: &Command) -> Result<()> {
        let (state, ()) = self.targets.current_mut()?;
        let target = state.target;
        match command {
            Command::Clear(clear) => clear.validate()?,
            Command::Set(Change::Texture(..)) => {
                return Err(Error::input("a scene binds textures by name, with Command::Texture"));
            }
            Command::Set(change) => state.apply(change.clone())?,
            Command::Texture(stage, name) => {
                let handle = name.as_ref().map(|name| find(&self.texture_handles, "texture", name)).transpose()?;
                state.apply(Change::Texture(*stage, handle.copied()))?;
            }
            Command::Draw(name, flags) => {
                let (vertices, primitives) = find(&self.meshes, "mesh", name)?;
                if *primitives > 0 {
                    state.check_draw(vertices.format(), *flags)?;
                    self.check_sampling()?;
                }
            }
            Command::Present => {}
            Command::UpdateTexture { texture, from, level, x, y } => {
                let from = self.texture(from)?.clone();
                self.texture(texture)?.check_update(*level, *x, *y, &from)?;
            }
            Command::Palette { texture, first, colors } => self.texture(texture)?.update_palette(*first, colors)?,
            Command::ColorKey(texture, key) => self.texture(texture)?.set_color_key(*key)?,
            Command::UpdateVertices { vertices, .. } if vertices.is_empty() => {
                return Err(Error::input("the update has no vertices"));
            }
            Command::UpdateVertices { mesh, first, vertices } => {
                self.budget.add_geometry(vertices.len(), 0)?;
                find_mut(&mut self.meshes, "mesh", mesh)?.0.update(*first, vertices)?;
            }
            Command::PreloadTexture(name) => self.texture(name).map(drop)?,
            Command::PreloadMesh(name) => find(&self.meshes, "mesh", name).map(drop)?,
            Command::Blit { texture, source, to, keyed } => {
                self.texture(texture)?.check_blit(*source, *keyed, *to, target)?;
            }
            Command::CopyToTexture { texture, source, x, y } => {
                source.check_on(target)?;
                self.texture(texture)?.check_copy(Rect { x: *x, y: *y, ..*source })?;
            }
            Command::SelectTarget(name) => {
                let handle = name.as_ref().map(|name| find(&self.target_handles, "target", name)).transpose()?;
                self.targets.select(handle.copied())?;
            }
        }
        Ok(())
    }

    fn check_sampling(&self) -> Result<()> {
        let (state, ()) = self.targets.current()?;
        // Whether a texture has alpha has no say in which stages are live.
        for (number, stage) in state.live_stages(|_| true).iter().enumerate() {
            if let Some(texture) = stage.texture {
                self.textures.get(texture)?.check_sampling(number, stage, state)?;
            }
        }
        Ok(())
    }
}
