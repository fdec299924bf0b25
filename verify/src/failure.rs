//! Why a device did not pass a check.

/// Why a device did not pass a conformance case or a reference scene.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The device gave a wrong result. The text says where, and gives both values.
    #[error("{0}")]
    Wrong(String),
    /// The check could not be made: a file is bad, or the device refused a call or broke down.
    #[error(transparent)]
    Stopped(#[from] hal6_scene::Error),
}

impl From<hal6_api::Error> for Failure {
    fn from(error: hal6_api::Error) -> Self {
        Self::Stopped(error.into())
    }
}
