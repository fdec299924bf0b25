//! Goes through the commands of a scene that use a target, with the state and the resources that each meets.

use std::collections::BTreeMap;

use hal6_api::{Change, Clear, Error, HandleTable, Rect, State, Target, Targets, Viewport};
use hal6_golden_model::stages::context::Context;
use hal6_scene::{Command, Mesh, Result, Scene};

use crate::texels::TexelBounds;

/// A command that changes or reads pixels.
pub enum Action<'a> {
    Clear(Clear, Viewport),
    Draw {
        name: &'a str,
        /// The mesh, with every update so far.
        mesh: &'a Mesh,
        /// Its textures hold the lower bound of each texel.
        context: &'a mut Context,
        /// The texture of each live stage.
        textures: &'a [Option<&'a TexelBounds>],
    },
    Blit {
        name: &'a str,
        texture: &'a TexelBounds,
        source: Rect,
        to: Rect,
        keyed: bool,
    },
    /// `walk` has no pixels, so a caller that needs the texels must make the copy.
    Copy {
        texture: &'a mut TexelBounds,
        source: Rect,
        x: u32,
        y: u32,
    },
    Present,
}

/// Where an action takes place.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// The number of its command.
    pub command: usize,
    /// The name of the selected target, or `None` for the main one.
    pub further: Option<&'a str>,
    pub target: Target,
}

/// Checks a scene, and hands each action to `act`.
pub fn walk<'a>(scene: &'a Scene, mut act: impl FnMut(Site<'a>, Action) -> Result<()>) -> Result<()> {
    scene.validate()?;
    let mut targets = Targets::default();
    targets.set_main(scene.target, None);
    let further: BTreeMap<_, _> =
        scene.targets.iter().map(|(name, &target)| (name, targets.create(target, Some(name.as_str())))).collect();
    let mut textures = HandleTable::default();
    let handles: BTreeMap<_, _> = (scene.textures.iter())
        .map(|(name, texture)| (name, textures.insert(TexelBounds::exactly(texture.clone()))))
        .collect();
    let mut meshes = scene.meshes.clone();

    for (number, command) in scene.commands.iter().enumerate() {
        let (state, &mut selected): (&mut State, _) = targets.current_mut()?;
        let site = Site { command: number, further: selected, target: state.target };
        match command {
            Command::Set(change) => state.apply(change.clone())?,
            Command::Texture(stage, name) => {
                state.apply(Change::Texture(*stage, name.as_ref().map(|name| handles[name])))?;
            }
            Command::Clear(clear) => act(site, Action::Clear(*clear, state.viewport))?,
            Command::Draw(name, flags) => {
                let mesh = &meshes[name];
                let least = |handle| textures.get(handle).map(|bounds| &bounds.low);
                let context = &mut Context::with_textures(state, least, &mesh.vertices, *flags)?;
                let bounds = context.stages.iter().map(|(stage, _)| textures.get(stage.texture?).ok());
                let textures = &bounds.collect::<Vec<_>>();
                act(site, Action::Draw { name, mesh, context, textures })?;
            }
            Command::Present => act(site, Action::Present)?,
            Command::UpdateTexture { texture, from, level, x, y } => {
                let from = textures.get(handles[from])?.clone();
                textures.get_mut(handles[texture])?.update(*level, *x, *y, &from)?;
            }
            Command::Palette { texture, first, colors } => {
                textures.get_mut(handles[texture])?.change(|texture| texture.update_palette(*first, colors))?;
            }
            Command::ColorKey(texture, key) => {
                textures.get_mut(handles[texture])?.change(|texture| texture.set_color_key(*key))?;
            }
            Command::UpdateVertices { mesh, first, vertices } => {
                meshes.get_mut(mesh).map_or(Ok(()), |mesh| mesh.vertices.update(*first, vertices))?;
            }
            Command::PreloadTexture(_) | Command::PreloadMesh(_) => {}
            Command::Blit { texture: name, source, to, keyed } => {
                let texture = textures.get(handles[name])?;
                let source = texture.low.check_blit(*source, *keyed, *to, state.target)?;
                act(site, Action::Blit { name, texture, source, to: *to, keyed: *keyed })?;
            }
            Command::CopyToTexture { texture, source, x, y } => {
                let texture = textures.get_mut(handles[texture])?;
                act(site, Action::Copy { texture, source: *source, x: *x, y: *y })?;
            }
            Command::SelectTarget(name) => targets.select(name.as_ref().map(|name| further[name]))?,
            other => return Err(Error::Unsupported(format!("comparing {other:?}")).into()),
        }
    }
    Ok(())
}
