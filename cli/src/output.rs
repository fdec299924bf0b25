//! Where results go. A path is checked before the long run, and written whole or not at all after it.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::failure::{Failure, Result};
use crate::interrupt;

/// Prints a line of results. If nobody reads them any more, the work still goes on to its end.
pub fn say(line: impl Display) {
    if let Err(cause) = writeln!(io::stdout(), "{line}")
        && cause.kind() != io::ErrorKind::BrokenPipe
    {
        LOST.get_or_init(|| cause);
    }
}

/// Why a line of results could not be written.
static LOST: OnceLock<io::Error> = OnceLock::new();

/// Fails if any results were lost, as on a full disk.
pub fn check_said() -> Result {
    LOST.get().map_or(Ok(()), |cause| Err(Failure::run(format!("cannot write to standard output: {cause}"))))
}

/// Prints a line on standard error, if that is still open.
pub fn remark(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

fn refuse(path: &Path, why: impl Display) -> Failure {
    Failure::input(format!("{}: cannot write here: {why}", path.display()))
}

/// A file's path from the root, without links or `..` as far as it exists.
fn whole(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let in_folder = || Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    Ok(fs::canonicalize(&path).ok().or_else(in_folder).unwrap_or(path))
}

/// Refuses a file that could not be written, or that is one of the `others` that the command names.
pub fn check_file(path: &Path, others: &[&Path]) -> Result {
    let is_folder = path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/");
    if is_folder || (path.exists() && !path.is_file()) {
        return Err(refuse(path, "it is not an ordinary file"));
    }
    let file = whole(path).map_err(|cause| refuse(path, cause))?;
    if others.iter().any(|other| whole(other).is_ok_and(|other| other == file)) {
        return Err(refuse(path, "the command uses that file for something else"));
    }
    match file.parent().filter(|folder| folder.is_dir()) {
        Some(folder) => {
            let tried = file.try_exists().and_then(|_| tempfile::tempfile_in(folder));
            tried.map(drop).map_err(|cause| refuse(path, cause.kind()))
        }
        None => Err(refuse(path, "its folder does not exist")),
    }
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result {
    Ok(interrupt::deferred(|| hal6_scene::write_whole(path, bytes.as_ref()))?)
}

/// Makes a folder if need be, and refuses one that takes no files.
pub fn make_folder(path: &Path) -> Result<PathBuf> {
    if path.exists() && !path.is_dir() {
        return Err(refuse(path, "it is not a folder"));
    }
    let made = fs::create_dir_all(path).and_then(|()| tempfile::tempfile_in(path));
    made.map(|_| path.into()).map_err(|cause| refuse(path, cause.kind()))
}
