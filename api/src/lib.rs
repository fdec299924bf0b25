//! The Direct3D 6 vocabulary of hal6: states, formats, vertices and the [`Device`] trait.
//!
//! This crate names things and checks them. It draws nothing and holds none of the pipeline's
//! arithmetic, so the golden model and the hardware's driver can share it without sharing mistakes.
//!
//! Matrices are [`glam::Mat4`]. A Direct3D row is a glam column, so a position reaches clip space
//! as `projection * view * world * p`. Use glam's left-handed (`_lh`) constructors.
//!
//! ```
//! use hal6_api::{Clear, Color, Device, Primitive, Result, Target, TlVertex, Vertices};
//!
//! fn triangle(device: &mut dyn Device) -> Result<()> {
//!     device.set_target(Target::new(160, 120))?;
//!     device.clear(Clear::all(Color::BLACK))?;
//!     let vertices = Vertices::from_typed(&[
//!         TlVertex::new([10.0, 10.0, 0.5], Color::rgb(255, 0, 0)),
//!         TlVertex::new([150.0, 20.0, 0.5], Color::rgb(0, 255, 0)),
//!         TlVertex::new([60.0, 110.0, 0.5], Color::rgb(0, 0, 255)),
//!     ])?;
//!     device.draw_primitive(Primitive::TriangleList, &vertices)?;
//!     device.present()
//! }
//! ```

mod argument;
mod blit;
mod capabilities;
mod change;
mod color;
mod device;
mod draw;
mod enums;
mod error;
mod format;
mod handle;
mod hints;
mod light;
mod light_state;
mod presentation;
mod rect;
mod stage;
mod stage_state;
mod state;
mod state_enum;
mod state_value;
mod surface;
mod target;
mod targets;
mod texture;
mod vertex;
mod viewport;

pub use argument::*;
pub use blit::*;
pub use capabilities::*;
pub use change::*;
pub use color::*;
pub use device::*;
pub use draw::*;
pub use enums::*;
pub use error::*;
pub use format::*;
pub use glam;
pub use handle::*;
pub use hints::*;
pub use light::*;
pub use light_state::*;
pub use presentation::*;
pub use rect::*;
pub use stage::*;
pub use stage_state::*;
pub use state::*;
pub use state_enum::*;
pub use state_value::*;
pub use surface::*;
pub use target::*;
pub use targets::*;
pub use texture::*;
pub use vertex::*;
pub use viewport::*;
