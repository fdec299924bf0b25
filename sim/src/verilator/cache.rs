//! The folder that keeps built simulators. Those used least recently are removed, so that it stays small.
//!
//! Several processes may use it at once. Each holds a shared lock on the folder from looking for a program until it
//! has started it, and files are removed only under the exclusive lock. A running program needs no file.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use fs4::fs_std::FileExt;

/// The most programs that are kept, and the most bytes. The one used last stays, whatever its size.
const MOST_PROGRAMS: usize = 32;
const MOST_BYTES: u64 = 256 << 20;

/// How the names of the cache's files start, and those of the folders that programs are built in.
const PROGRAM_PREFIX: &str = "simulator-";
const BUILD_PREFIX: &str = "hal6-verilator-";

/// What a build has left untouched for this long belongs to no build that is still running.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// The path of a program in the cache. No process removes it until this is dropped.
pub struct Program {
    path: PathBuf,
    cache: PathBuf,
    /// A cache that cannot be written may have no lock.
    lock: Option<File>,
}

impl Program {
    /// The program with this `key`. If the cache lacks it, `build` makes it in an empty folder and gives its path.
    pub fn get(cache: &Path, key: &str, build: impl FnOnce(&Path) -> io::Result<PathBuf>) -> io::Result<Self> {
        let in_cache = |error| io::Error::other(format!("cannot write to {}: {error}", cache.display()));
        fs::create_dir_all(cache).map_err(in_cache)?;
        let lock = File::create(cache.join("lock")).or_else(|_| File::open(cache.join("lock"))).ok();
        lock.iter().try_for_each(FileExt::lock_shared)?;
        let program = Self { path: cache.join(format!("{PROGRAM_PREFIX}{key}")), cache: cache.into(), lock };
        let path = &program.path;
        if !path.exists() {
            // Whoever comes second waits here, and then finds the program.
            let building = File::create(path.with_extension("lock")).map_err(in_cache)?;
            building.lock_exclusive()?;
            if !path.exists() {
                remove_abandoned_builds(&std::env::temp_dir());
                // Verilator cannot build where the path has a space, as a home folder's may.
                let folder = tempfile::Builder::new().prefix(BUILD_PREFIX).tempdir()?;
                let partial = path.with_extension("partial");
                fs::copy(build(folder.path())?, &partial).map_err(in_cache)?;
                fs::rename(partial, path)?;
            }
        }
        // The time of modification stands for that of the last use.
        File::open(path).and_then(|file| file.set_modified(SystemTime::now())).ok();
        Ok(program)
    }
}

impl AsRef<OsStr> for Program {
    fn as_ref(&self) -> &OsStr {
        self.path.as_os_str()
    }
}

impl Drop for Program {
    /// The last to let go of the cache trims it.
    fn drop(&mut self) {
        if let Some(lock) = &self.lock
            && FileExt::unlock(lock).and_then(|()| FileExt::try_lock_exclusive(lock)).unwrap_or(false)
        {
            evict(&self.cache);
            FileExt::unlock(lock).ok();
        }
    }
}

/// The entries of a folder whose names start with `prefix`, the newest first.
fn entries(folder: &Path, prefix: &str) -> Vec<(PathBuf, Metadata)> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let named = all.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
    let mut entries = Vec::from_iter(named.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?))));
    entries.sort_by_key(|(_, metadata)| Reverse(metadata.modified().ok()));
    entries
}

fn is_abandoned(metadata: &Metadata) -> bool {
    metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER))
}

/// Removes the programs past the limits, and what old builds have left. A file that cannot be removed does no harm.
fn evict(cache: &Path) {
    let (mut programs, mut bytes) = (0, 0);
    for (path, metadata) in entries(cache, PROGRAM_PREFIX) {
        if path.extension().is_none() {
            (programs, bytes) = (programs + 1, bytes + metadata.len());
            if programs > MOST_PROGRAMS || (programs > 1 && bytes > MOST_BYTES) {
                fs::remove_file(path.with_extension("lock")).ok();
                fs::remove_file(path).ok();
            }
        } else if is_abandoned(&metadata) {
            fs::remove_file(path).ok();
        }
    }
}

/// A build that is interrupted leaves its folder behind.
fn remove_abandoned_builds(folder: &Path) {
    for (path, _) in entries(folder, BUILD_PREFIX).iter().filter(|(_, metadata)| is_abandoned(metadata)) {
        fs::remove_dir_all(path).ok();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    /// A program that holds its key. Each build adds one to `builds`.
    fn get(cache: &Path, key: &str, builds: &AtomicUsize) -> Program {
        let build = |folder: &Path| {
            builds.fetch_add(1, Ordering::Relaxed);
            fs::write(folder.join("built"), key).map(|()| folder.join("built"))
        };
        Program::get(cache, key, build).unwrap()
    }

    fn plant(folder: &Path, name: &str, bytes: u64, hours_old: u64) {
        let file = File::create(folder.join(name)).unwrap();
        file.set_len(bytes).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3600 * hours_old)).unwrap();
    }

    fn names(folder: &Path) -> Vec<String> {
        let name = |(path, _): (PathBuf, _)| path.file_name().unwrap().to_str().unwrap().to_owned();
        let mut names = Vec::from_iter(entries(folder, "").into_iter().map(name));
        names.sort();
        names
    }

    #[test]
    fn the_programs_used_least_recently_go_once_nobody_holds_the_cache() {
        let (cache, builds) = (tempfile::tempdir().unwrap(), AtomicUsize::new(0));
        let cache = cache.path();
        (0..40).for_each(|age| plant(cache, &format!("simulator-{age:02}"), 1, 1 + age));
        let oldest = get(cache, "39", &builds);
        drop(get(cache, "new", &builds));
        assert_eq!(names(cache).len(), 43);

        drop(oldest);
        let kept = (0..30).chain([39]).map(|age| format!("simulator-{age:02}"));
        let expected =
            ["lock".into()].into_iter().chain(kept).chain(["simulator-new", "simulator-new.lock"].map(Into::into));
        assert_eq!((names(cache), builds.into_inner()), (expected.collect(), 1));
    }

    #[test]
    fn large_programs_and_old_leavings_go_and_other_files_stay() {
        let cache = tempfile::tempdir().unwrap();
        let cache = cache.path();
        plant(cache, "simulator-used", MOST_BYTES + 1, 2);
        plant(cache, "simulator-small", 1, 1);
        plant(cache, "simulator-old.partial", 1, 48);
        plant(cache, "simulator-old.lock", 0, 48);
        plant(cache, "notes", 1, 48);
        drop(get(cache, "used", &0.into()));
        assert_eq!(names(cache), ["lock", "notes", "simulator-used"]);
    }

    #[test]
    fn only_abandoned_builds_are_removed() {
        let temporary = tempfile::tempdir().unwrap();
        for (name, time) in [
            ("hal6-verilator-old", SystemTime::UNIX_EPOCH),
            ("hal6-verilator-running", SystemTime::now()),
            ("other", SystemTime::UNIX_EPOCH),
        ] {
            fs::create_dir(temporary.path().join(name)).unwrap();
            File::open(temporary.path().join(name)).unwrap().set_modified(time).unwrap();
        }
        remove_abandoned_builds(temporary.path());
        assert_eq!(names(temporary.path()), ["hal6-verilator-running", "other"]);
    }

    #[test]
    fn a_program_that_is_held_is_there_whatever_others_do() {
        let (cache, builds) = (tempfile::tempdir().unwrap(), AtomicUsize::new(0));
        let use_many = |first: usize| {
            for key in (first..first + 100).map(|number| (number % 50).to_string()) {
                let program = get(cache.path(), &key, &builds);
                assert_eq!(fs::read_to_string(&program.path).unwrap(), key);
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|user| drop(scope.spawn(move || use_many(13 * user)))));
        drop(get(cache.path(), "0", &builds));
        assert_eq!(names(cache.path()).len(), 1 + 2 * MOST_PROGRAMS);
    }
}
