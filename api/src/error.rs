//! What can go wrong, and the checks that several parts of the vocabulary share.

/// The result of a call on a device.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. A call that fails for bad input changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value that has no meaning, such as an index out of range or a number that is not finite.
    #[error("{0}")]
    Invalid(String),
    /// A state or format that Direct3D 6 defines but the device cannot honour.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// A count or a size past one of the device's limits.
    #[error("{what} is {found}, past the limit of {limit}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// The amount asked for.
        found: usize,
        /// The largest amount allowed.
        limit: usize,
    },
    /// A call that needs a target came before [`Device::set_target`](crate::Device::set_target).
    #[error("the device has no target yet: call set_target first")]
    NoTarget,
    /// A handle to the named kind of resource that the device does not hold.
    #[error("the {0} was destroyed, or belongs to another device")]
    StaleHandle(&'static str),
    /// The device itself failed: a lost link, a stalled simulation, no memory left.
    #[error(transparent)]
    Device(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// A failure of the device, from another error or from a message.
    pub fn device(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Device(cause.into())
    }

    /// Whether the caller's input is at fault (exit status 2) and not the device (status 1).
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Device(_))
    }
}

/// Refuses infinities and NaNs.
pub(crate) fn check_finite(what: &str, numbers: &[f32]) -> Result<()> {
    match numbers.iter().find(|number| !number.is_finite()) {
        Some(number) => Err(Error::Invalid(format!("{what} holds {number}, which is not a finite number"))),
        None => Ok(()),
    }
}

/// Passes a finite number on.
pub(crate) fn finite(what: &str, number: f32) -> Result<f32> {
    check_finite(what, &[number]).map(|()| number)
}

/// Passes a finite number on, unless it is negative.
pub(crate) fn not_negative(what: &str, number: f32) -> Result<f32> {
    if finite(what, number)? < 0.0 {
        return Err(Error::Invalid(format!("{what} is {number}, but must not be negative")));
    }
    Ok(number)
}

/// Refuses an amount past its limit.
pub(crate) fn check_limit(what: &'static str, found: usize, limit: usize) -> Result<()> {
    if found > limit {
        return Err(Error::Limit { what, found, limit });
    }
    Ok(())
}

/// Refuses the named state if it is `requested`.
pub(crate) fn refuse_if(requested: bool, state: impl std::fmt::Display) -> Result<()> {
    if requested {
        return Err(Error::Unsupported(state.to_string()));
    }
    Ok(())
}
