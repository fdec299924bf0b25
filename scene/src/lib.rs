//! Scenes for hal6: lists of Direct3D 6 calls that can be loaded, edited, saved and played onto any
//! [`Device`](hal6_api::Device).
//!
//! A [`Scene`] comes from a scene file, from an OBJ or glTF model, from a [`Recorder`], or from code.
//!
//! ```no_run
//! # fn run(device: &mut dyn hal6_api::Device) -> Result<(), Box<dyn std::error::Error>> {
//! let mut scene = hal6_scene::Scene::load("spider.obj")?;
//! scene.resize(640, 480)?;
//! scene.play(device)?;
//! let picture = device.read_color()?;
//! # Ok(())
//! # }
//! ```

mod command;
mod dds;
mod disk;
mod error;
mod file;
mod finder;
mod limits;
mod load_save;
mod model;
mod names;
mod orbit;
mod play;
mod record;
mod resize;
mod scene;
mod validate;

pub use command::Command;
#[doc(hidden)]
pub use disk::{refuse_lfs_pointer, write as write_whole};
pub use error::{Error, Result};
pub use limits::{
    MAX_FILE_BYTES, MAX_SCENE_INDICES, MAX_SCENE_TARGET_PIXELS, MAX_SCENE_TEXTURE_BYTES, MAX_SCENE_VERTICES,
};
pub use play::Player;
pub use record::Recorder;
pub use scene::{Mesh, Scene};
