//! The result of one layer of the self-test.

use crate::failure::Failure;

/// What a layer found to be so, or why it failed.
pub type Outcome<T = String> = Result<T, Diagnosis>;

/// Why a layer failed.
#[derive(Debug)]
pub struct Diagnosis {
    pub cause: String,
    /// What to try.
    pub advice: String,
}

impl Diagnosis {
    pub fn new(cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { cause: cause.into(), advice: advice.into() }
    }
}

/// The driver's own errors say what to try.
impl From<hal6_api::Error> for Diagnosis {
    fn from(error: hal6_api::Error) -> Self {
        Failure::from(error).into()
    }
}

impl From<Failure> for Diagnosis {
    fn from(failure: Failure) -> Self {
        Self::new(failure.to_string(), "")
    }
}
