//! The game's files, which come in zip archives. A later archive's file replaces an earlier one's.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

const ADVICE: &str = "run `sudo apt install openarena-data`, or name the folder of .pk3 files with --data";
const MAX_FILE_BYTES: u64 = 128 << 20;

pub struct Paks {
    archives: Vec<(PathBuf, ZipArchive<BufReader<File>>)>,
    /// For each name in lower case, its archive and its number there.
    files: BTreeMap<String, (usize, usize)>,
}

impl Paks {
    pub fn open(folder: &Path) -> Result<Self> {
        let entries = folder.read_dir().with_context(|| format!("cannot read {} ({ADVICE})", folder.display()))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pk3")));
        paths.sort();
        ensure!(!paths.is_empty(), "{} holds no .pk3 file ({ADVICE})", folder.display());

        let mut paks = Self { archives: Vec::new(), files: BTreeMap::new() };
        for path in paths {
            let open = || anyhow::Ok(ZipArchive::new(BufReader::new(File::open(&path)?))?);
            let archive = open().with_context(|| format!("cannot read {}", path.display()))?;
            for number in 0..archive.len() {
                let name = archive.name_for_index(number).unwrap_or_default().to_lowercase();
                paks.files.insert(name, (paks.archives.len(), number));
            }
            paks.archives.push((path, archive));
        }
        Ok(paks)
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    /// The names that start and end so, without that start and end.
    pub fn list(&self, start: &str, end: &str) -> Vec<String> {
        self.files.keys().filter_map(|name| Some(name.strip_prefix(start)?.strip_suffix(end)?.into())).collect()
    }

    pub fn read(&mut self, name: &str) -> Result<Vec<u8>> {
        let &(archive, number) = self.files.get(name).with_context(|| format!("the game's data has no {name}"))?;
        let (path, archive) = &mut self.archives[archive];
        let mut read = || {
            let mut bytes = Vec::new();
            let length = archive.by_index(number)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
            ensure!(length as u64 <= MAX_FILE_BYTES, "it is longer than {MAX_FILE_BYTES} bytes");
            Ok(bytes)
        };
        read().with_context(|| format!("cannot read {name} in {}", path.display()))
    }

    /// Reads a text in lower case, since the game ignores case.
    pub fn read_text(&mut self, name: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.read(name)?).to_lowercase())
    }
}
