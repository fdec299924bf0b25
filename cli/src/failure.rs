//! Why a command ends early: one message, and the exit status that goes with it.

use std::fmt::{self, Display};

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Clone, Debug)]
pub struct Failure {
    message: String,
    is_bad_input: bool,
}

impl Failure {
    /// Bad arguments or input: status 2.
    pub fn input(message: impl Display) -> Self {
        Self { message: message.to_string(), is_bad_input: true }
    }

    /// A mismatch or a failed run: status 1.
    pub fn run(message: impl Display) -> Self {
        Self { message: message.to_string(), is_bad_input: false }
    }

    pub fn is_bad_input(&self) -> bool {
        self.is_bad_input
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<hal6_api::Error> for Failure {
    fn from(error: hal6_api::Error) -> Self {
        Self { is_bad_input: error.is_bad_input(), ..Self::run(error) }
    }
}

impl From<hal6_scene::Error> for Failure {
    fn from(error: hal6_scene::Error) -> Self {
        Self { is_bad_input: error.is_bad_input(), ..Self::run(error) }
    }
}

impl From<hal6_bsp::Error> for Failure {
    fn from(error: hal6_bsp::Error) -> Self {
        use hal6_bsp::Error::{Floorplan, Rate, TakesNoFloorplan};
        let is_bad_input = matches!(error, Floorplan { .. } | TakesNoFloorplan | Rate(_));
        Self { is_bad_input, ..Self::run(error) }
    }
}
