//! File operations whose errors name the file.

use std::fs::{self, File};
use std::io::{BufReader, ErrorKind};
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::Error;
use crate::error::about;

pub fn read_text(path: &Path) -> Result<String, Error> {
    fs::read_to_string(path).map_err(about(path))
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    serde_json::from_reader(BufReader::new(File::open(path).map_err(about(path))?)).map_err(about(path))
}

/// Writes a file under another name, and renames it once it is whole.
pub fn write_whole(path: &Path, text: &str) -> Result<(), Error> {
    let partial = path.with_extension("partial");
    fs::write(&partial, text).and_then(|()| fs::rename(&partial, path)).map_err(|reason| {
        let _ = fs::remove_file(&partial);
        about(path)(reason)
    })
}

/// Removes a file, if it exists.
pub fn remove(path: &Path) -> Result<(), Error> {
    fs::remove_file(path).or_else(|reason| match reason.kind() {
        ErrorKind::NotFound => Ok(()),
        _ => Err(about(path)(reason)),
    })
}
