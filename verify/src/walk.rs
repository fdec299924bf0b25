//! Goes through a scene's clears and draws, with the state that each meets.

use std::collections::BTreeMap;

use hal6_api::{Change, Clear, Error, HandleTable, State};
use hal6_golden_model::stages::context::Context;
use hal6_scene::{Command, Result, Scene};

/// A command that can change pixels.
pub enum Action<'a> {
    Clear(Clear, &'a State),
    /// Draws the named mesh.
    Draw(&'a str, &'a mut Context),
}

/// Checks a scene, and hands each action to `act` with the number of its command.
pub fn walk(scene: &Scene, mut act: impl FnMut(usize, Action) -> Result<()>) -> Result<()> {
    scene.validate()?;
    let mut state = State::new(scene.target);
    let mut textures = HandleTable::default();
    let handles: BTreeMap<_, _> =
        scene.textures.iter().map(|(name, texture)| (name, textures.insert(texture.clone()))).collect();

    for (number, command) in scene.commands.iter().enumerate() {
        match command {
            Command::Set(change) => state.apply(change.clone())?,
            Command::Texture(stage, name) => {
                state.apply(Change::Texture(*stage, name.as_ref().map(|name| handles[name])))?;
            }
            Command::Clear(clear) => act(number, Action::Clear(*clear, &state))?,
            Command::Draw(name, flags) => {
                let mut context = Context::new(&state, &textures, &scene.meshes[name].vertices, *flags)?;
                act(number, Action::Draw(name, &mut context))?;
            }
            Command::Present => {}
            other => return Err(Error::Unsupported(format!("comparing {other:?}")).into()),
        }
    }
    Ok(())
}
