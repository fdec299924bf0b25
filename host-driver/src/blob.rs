//! A blob: an immutable block of words for the board's memory, identified by a digest of its contents.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

/// How many earlier versions a blob remembers.
const HISTORY_LENGTH: usize = 8;

/// A resource's earlier versions. If one of those is on the board, only the words that differ from it need to be sent.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// The digests of the last few, the newest first.
    recent: Vec<u64>,
    /// The digest of the one that was last put on the board. All versions share this.
    resident: Arc<AtomicU64>,
}

impl History {
    pub fn digests(&self) -> impl Iterator<Item = u64> {
        let resident = self.resident.load(Ordering::Relaxed);
        self.recent.iter().copied().filter(move |&digest| digest != resident).chain([resident])
    }
}

/// The part of the board that reads a blob. Two blobs can have one address only if this is equal too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reader {
    /// Commands, vertices and indices are needed only until their frame is binned.
    Geometry,
    /// State blocks and textures are needed until it is rendered. The tag stands for how the words are decoded.
    Renderer { decode_tag: u64 },
}

#[derive(Debug)]
struct Contents {
    digest: u64,
    words: Arc<[u32]>,
    reader: Reader,
    history: History,
}

/// Clones share the words.
#[derive(Clone, Debug)]
pub struct Blob(Arc<Contents>);

/// A weak reference to a blob that has been put on the board.
#[derive(Debug)]
pub struct WeakBlob {
    contents: Weak<Contents>,
    digest: u64,
    resident: Weak<AtomicU64>,
}

impl WeakBlob {
    /// Whether any clone of the blob is still held.
    pub fn is_alive(&self) -> bool {
        self.contents.strong_count() > 0
    }

    /// Whether the blob is alive, or is the newest version on the board of a resource that is still alive.
    pub fn is_wanted(&self) -> bool {
        self.is_alive()
            || self.resident.upgrade().is_some_and(|resident| resident.load(Ordering::Relaxed) == self.digest)
    }

    pub fn holds(&self, blob: &Blob) -> bool {
        std::ptr::eq(self.contents.as_ptr(), Arc::as_ptr(&blob.0))
    }
}

impl Blob {
    pub fn new(words: Vec<u32>) -> Self {
        Self::after(words, History::default())
    }

    /// A new version of a resource.
    pub fn after(words: Vec<u32>, history: History) -> Self {
        Self::read_by(Reader::Geometry, words, history)
    }

    /// The same, for any reader.
    pub fn read_by(reader: Reader, words: Vec<u32>, history: History) -> Self {
        let mut hasher = DefaultHasher::new();
        (&words, reader).hash(&mut hasher);
        Self(Arc::new(Contents { digest: hasher.finish(), words: words.into(), reader, history }))
    }

    /// 16-bit numbers, two to a word, the first in the low half.
    pub fn of_halves(halves: &[u16]) -> Self {
        let word = |two: &[u16]| two.iter().rev().fold(0, |word, &half| word << 16 | u32::from(half));
        Self::new(halves.chunks(2).map(word).collect())
    }

    /// One of the numbers of [`Blob::of_halves`].
    pub fn half(&self, position: usize) -> usize {
        usize::from((self.words()[position / 2] >> (position % 2 * 16)) as u16)
    }

    pub fn words(&self) -> &Arc<[u32]> {
        &self.0.words
    }

    pub fn reader(&self) -> Reader {
        self.0.reader
    }

    pub fn digest(&self) -> u64 {
        self.0.digest
    }

    /// The versions before this one.
    pub fn earlier(&self) -> &History {
        &self.0.history
    }

    /// The history for the next version: the earlier versions and this one.
    pub fn history(&self) -> History {
        let earlier = self.earlier().recent.iter().copied().filter(|&digest| digest != self.digest());
        let recent = [self.digest()].into_iter().chain(earlier).take(HISTORY_LENGTH).collect();
        History { recent, resident: self.earlier().resident.clone() }
    }

    /// Notes that this version is on the board.
    pub fn note_resident(&self) -> WeakBlob {
        let (digest, resident) = (self.digest(), &self.earlier().resident);
        resident.store(digest, Ordering::Relaxed);
        WeakBlob { contents: Arc::downgrade(&self.0), digest, resident: Arc::downgrade(resident) }
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.reader(), self.words()) == (other.reader(), other.words())
    }
}

impl Eq for Blob {}

impl Hash for Blob {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.digest().hash(hasher);
    }
}
