//! The Direct3D 6 pipeline in plain `f64`. It is hal6's specification: the hardware may merge, split
//! or reorder stages, but must give this picture.
//!
//! To read it, start at `draw.rs`, which takes a draw call down to fragments, and `stages/pixel/mod.rs`,
//! which takes a fragment into the target. Each stage that they name is a module of pure functions
//! in `stages/`:
//!
//! | Folder | Stages, in order |
//! |---|---|
//! | `geometry/` | transform, lighting, vertex fog, primitive assembly, clipping, projection, culling |
//! | `raster/` | snapping to 1/16 pixel, coverage, perspective-correct interpolation |
//! | `texture/` | for each of up to 8 stages: level of detail, addressing, texel decoding, filtering, the combiner |
//! | `pixel/` | colour key, stipple, alpha test, stencil and depth tests, specular, fog, blend, dither |
//!
//! Two of Direct3D's terms recur. A *TL vertex* is one that the application has already transformed and lit: it has
//! screen coordinates and *rhw*, the reciprocal of the homogeneous w. A *code* is the integer that stores a value
//! from 0 to 1: 0 to 255 for a colour channel, and 0 to 2²⁴ − 1 for a depth.
//!
//! ```
//! use hal6_api::{Color, Device, Primitive, Target, TlVertex, Vertices};
//! use hal6_golden_model::GoldenModel;
//!
//! let mut model = GoldenModel::new();
//! model.set_target(Target::new(8, 8))?;
//! model.watch(3, 1);
//! let corners = [[0.0, 0.0, 0.5], [5.0, 0.0, 0.5], [5.0, 5.0, 0.5]];
//! let vertices = Vertices::from_typed(&corners.map(|at| TlVertex::new(at, Color::WHITE)))?;
//! model.draw_primitive(Primitive::TriangleList, &vertices)?;
//! assert_eq!(model.read_color()?[(3, 1)], Color::WHITE);
//! assert_eq!((model.trace().len(), model.fragments()), (1, 15));
//! # Ok::<(), hal6_api::Error>(())
//! ```

mod device;
mod draw;
#[doc(hidden)]
pub mod stages;
mod trace;

pub use device::GoldenModel;
pub use trace::{FragmentTrace, Step};
