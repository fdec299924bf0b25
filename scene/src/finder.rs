//! Finds the files that a scene or a model names.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::names::NameIndex;

/// Resolves paths as Windows does: `\` separates, and letter case is free. It lists a folder once at most.
#[derive(Default)]
pub struct Finder {
    listings: RefCell<HashMap<PathBuf, NameIndex<OsString>>>,
}

impl Finder {
    /// The file that `name` means in `folder`, whether or not there is one.
    pub fn locate(&self, folder: &Path, name: &str) -> PathBuf {
        let name = name.replace('\\', "/");
        let (mut path, mut parts) = (folder.to_path_buf(), Path::new(&name).iter());
        for part in parts.by_ref() {
            if path.join(part).exists() {
                path.push(part);
            } else if let Some(alike) = self.only_alike(&path, part) {
                path.push(alike);
            } else {
                path.push(part);
                break;
            }
        }
        path.extend(parts);
        path
    }

    /// The first of these spellings that is a file. Exporters often write the path on the artist's machine, so
    /// each is also tried without its folders.
    pub fn search(&self, folder: &Path, spellings: &[&str]) -> Option<PathBuf> {
        let names = spellings.iter().flat_map(|&name| [name, name.rsplit(['/', '\\']).next().unwrap_or(name)]);
        names.map(|name| self.locate(folder, name)).find(|path| path.is_file())
    }

    /// The folder's entry that has this name but for letter case, if there is just one.
    fn only_alike(&self, folder: &Path, name: &OsStr) -> Option<OsString> {
        let mut listings = self.listings.borrow_mut();
        let listing = listings.entry(Path::new(".").join(folder).canonicalize().ok()?).or_insert_with_key(|folder| {
            let names = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
            names.map(|name| (name.to_string_lossy().into_owned(), name)).collect()
        });
        if let [only] = listing.get(&name.to_string_lossy()) { Some(only.clone()) } else { None }
    }
}
