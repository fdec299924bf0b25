//! Words for the board, known by their content.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// Clones share the words.
#[derive(Clone, Debug)]
pub struct Blob {
    hash: u64,
    words: Arc<[u32]>,
}

impl Blob {
    pub fn new(words: Vec<u32>) -> Self {
        let mut hasher = DefaultHasher::new();
        words.hash(&mut hasher);
        Self { hash: hasher.finish(), words: words.into() }
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Whether another clone of it is still held.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.words) > 1
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.words, &other.words) || self.words == other.words
    }
}

impl Eq for Blob {}

impl Hash for Blob {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}
