//! Checks any [`Device`](hal6_api::Device) against Direct3D 6 and against the golden model.
//!
//! - [`conformance`] checks a device against values that were measured on Windows or worked out on paper.
//! - [`mod@reference`] checks it against pictures that another implementation of Direct3D drew.
//! - [`compare`] checks that each pixel is within the tolerance of a correct fixed-point pipeline.
//! - [`explain`] finds the stage at which one of its pixels goes wrong.
//! - [`random`] makes scenes to compare, and shrinks those that fail.
//! - [`report`] shows comparisons on one page.
//!
//! ```
//! use hal6_verify::{compare::compare, random};
//!
//! # let mut device = hal6_golden_model::GoldenModel::new();
//! let comparison = compare(&random::scene(7), &mut device)?;
//! assert!(comparison.passed(), "{comparison}");
//! # Ok::<(), hal6_scene::Error>(())
//! ```

pub mod compare;
pub mod conformance;
pub mod explain;
mod failure;
mod play;
pub mod random;
pub mod reference;
pub mod report;
#[doc(hidden)]
pub mod sketch;
mod texels;
mod tolerance;
mod walk;

pub use failure::Failure;
