//! Cases whose right answers are known without the golden model, for any device.
//!
//! Those in `wine/` restate, in hal6's own code, what Wine's test suite measured on Windows. Those
//! in `paper/` have values that follow from the formulas of `docs/direct3d6.md`.
//!
//! ```
//! # let mut device = hal6_golden_model::GoldenModel::new();
//! for case in hal6_verify::conformance::cases() {
//!     case.run(&mut device)?;
//! }
//! # Ok::<(), hal6_verify::Failure>(())
//! ```

/// Lists a module's functions as its `CASES`, each with the test of Wine's that it restates, if any.
macro_rules! cases {
    ($($check:ident),* $(,)?) => {
        pub const CASES: &[Case] = &[$(Case { name: stringify!($check), wine_test: None, check: $check }),*];
    };
    ($($check:ident: $test:literal),* $(,)?) => {
        pub const CASES: &[Case] = &[$(Case { name: stringify!($check), wine_test: Some($test), check: $check }),*];
    };
}

mod expect;
mod paper;
mod shapes;
mod wine;

use hal6_api::Device;

use crate::Failure;

/// What every file of cases uses.
mod prelude {
    pub use hal6_api::glam::{Mat4, Vec3, Vec4};
    pub use hal6_api::{Argument as A, LightState as L, RenderState as R, StageState as S, *};

    pub use super::Case;
    pub use super::expect::{Checked, expect, expect_color};
    pub use super::shapes::*;
    pub use crate::sketch::{Corner, Sketch, texture, tl, xyz};
}

/// One behaviour of Direct3D 6, and a check of it.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    name: &'static str,
    wine_test: Option<&'static str>,
    check: fn(&mut dyn Device) -> expect::Checked,
}

/// Every case: Wine's, then those worked out on paper.
pub fn cases() -> impl Iterator<Item = Case> {
    wine::GROUPS.iter().chain(paper::GROUPS).copied().flatten().copied()
}

impl Case {
    /// A name that no other case has.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The file and function of Wine 10.0's tests that the values come from; `None` if from paper.
    pub fn wine_test(&self) -> Option<&'static str> {
        self.wine_test
    }

    /// Runs the case. It sets its own targets and frees what it creates, so one device serves for all.
    pub fn run(&self, device: &mut dyn Device) -> Result<(), Failure> {
        (self.check)(device).map_err(|failure| match failure {
            Failure::Wrong(what) => Failure::Wrong(format!("{}: {what}", self.name)),
            stopped => stopped,
        })
    }
}
