//! Handles to a device's resources, and the table in which a device keeps them.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, Result};

/// Names a texture that a device holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TextureHandle(u64);

/// Names a vertex buffer that a device holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VertexBufferHandle(u64);

/// Names a further render target that a device holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TargetHandle(u64);

/// A kind of handle that a [`HandleTable`] gives out.
pub trait Handle: Copy + Ord {
    /// What the handle names, for messages.
    const RESOURCE: &'static str;

    /// A handle unlike any other in this process.
    fn unique() -> Self;
}

fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Handle for TextureHandle {
    const RESOURCE: &'static str = "texture";

    fn unique() -> Self {
        Self(next_serial())
    }
}

impl Handle for VertexBufferHandle {
    const RESOURCE: &'static str = "vertex buffer";

    fn unique() -> Self {
        Self(next_serial())
    }
}

impl Handle for TargetHandle {
    const RESOURCE: &'static str = "target";

    fn unique() -> Self {
        Self(next_serial())
    }
}

/// A device's resources, by handle. No handle is given out twice, so a stale one is always caught.
#[derive(Clone, Debug)]
pub struct HandleTable<H, T>(BTreeMap<H, T>);

impl<H, T> Default for HandleTable<H, T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<H: Handle, T> HandleTable<H, T> {
    /// Stores a resource under a new handle.
    pub fn insert(&mut self, resource: T) -> H {
        let handle = H::unique();
        self.0.insert(handle, resource);
        handle
    }

    /// The resource that a handle names.
    pub fn get(&self, handle: H) -> Result<&T> {
        self.0.get(&handle).ok_or(Error::StaleHandle(H::RESOURCE))
    }

    /// The resource that a handle names, to change it.
    pub fn get_mut(&mut self, handle: H) -> Result<&mut T> {
        self.0.get_mut(&handle).ok_or(Error::StaleHandle(H::RESOURCE))
    }

    /// Takes a resource out. Its handle is stale from then on.
    pub fn remove(&mut self, handle: H) -> Result<T> {
        self.0.remove(&handle).ok_or(Error::StaleHandle(H::RESOURCE))
    }

    /// Every resource, to change it.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.values_mut()
    }

    /// Every resource, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> {
        self.0.iter().map(|(&handle, resource)| (handle, resource))
    }
}
