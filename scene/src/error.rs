//! One message for whatever goes wrong, with the file and the location in it.

use std::fmt;
use std::path::{Path, PathBuf};

/// The result of loading, playing or saving a scene.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a scene could not be loaded, played or saved. It prints as `file: location: cause`.
#[derive(Debug, thiserror::Error)]
pub struct Error {
    file: Option<PathBuf>,
    location: Option<String>,
    cause: String,
    bad_input: bool,
}

impl Error {
    /// Whether the input is at fault (exit status 2), and not the device or the disk (status 1).
    pub fn is_bad_input(&self) -> bool {
        self.bad_input
    }

    /// A fault in the input.
    pub(crate) fn input(cause: impl fmt::Display) -> Self {
        Self { file: None, location: None, cause: cause.to_string(), bad_input: true }
    }

    /// A failure that the input is not to blame for.
    pub(crate) fn failure(cause: impl fmt::Display) -> Self {
        Self { bad_input: false, ..Self::input(cause) }
    }

    /// A fault in the syntax of some JSON.
    pub(crate) fn in_json(error: &serde_json::Error, text: &str) -> Self {
        let (line, column, message) = (error.line(), error.column(), error.to_string());
        let cause = message.trim_end_matches(&format!(" at line {line} column {column}"));
        // The parser says only what it expected. Show what stands there, such as NaN or a comment.
        let rest = text.lines().nth(line.saturating_sub(1)).and_then(|line| line.get(column.saturating_sub(1)..));
        let found: String = rest.filter(|_| error.is_syntax()).unwrap_or_default().chars().take(12).collect();
        let quote = if found.trim_end().is_empty() { String::new() } else { format!(", at {:?}", found.trim_end()) };
        Self::input(format_args!("{cause}{quote}")).at(format_args!("line {line}, column {column}"))
    }

    /// Names the location, unless a closer one is known.
    pub(crate) fn at(mut self, location: impl fmt::Display) -> Self {
        if self.file.is_some() {
            // The fault is in another file, which this location refers to.
            self = Self { bad_input: self.bad_input, ..Self::input(&self) };
        }
        self.location.get_or_insert_with(|| location.to_string());
        self
    }

    /// Names the file, unless it is known.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.into());
        self
    }
}

impl From<hal6_api::Error> for Error {
    fn from(error: hal6_api::Error) -> Self {
        Self { bad_input: error.is_bad_input(), ..Self::input(error) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(location) = self.location.as_ref().filter(|location| !location.is_empty()) {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.cause)
    }
}

/// Gives the error of a result its location.
pub(crate) trait Locate<T> {
    fn at(self, location: impl fmt::Display) -> Result<T>;
}

impl<T, E: Into<Error>> Locate<T> for Result<T, E> {
    fn at(self, location: impl fmt::Display) -> Result<T> {
        self.map_err(|error| error.into().at(location))
    }
}
