//! Reads the fixed-size records of the game's binary files, with every offset checked.

use anyhow::{Context, Result};
use bytemuck::Pod;

const _: () = assert!(cfg!(target_endian = "little"), "the records are read as they lie, and are little-endian");

/// The `count` items from number `first` up.
pub fn span<'a, T>(items: &'a [T], first: u32, count: u32, what: &str) -> Result<&'a [T]> {
    let span = items.get(first as usize..).and_then(|rest| rest.get(..count as usize));
    span.with_context(|| format!("{what} are out of range"))
}

/// The `count` records from byte `offset` up.
pub fn records<T: Pod>(bytes: &[u8], offset: u32, count: u32, what: &str) -> Result<Vec<T>> {
    let bytes = span(bytes, offset, count.saturating_mul(size_of::<T>() as u32), what)?;
    Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
}

/// The record that the bytes start with.
pub fn header<T: Pod>(bytes: &[u8]) -> Result<T> {
    bytes.get(..size_of::<T>()).map(bytemuck::pod_read_unaligned).context("a header is cut short")
}

/// A name that is padded with zeros, in lower case.
pub fn name(padded: &[u8]) -> String {
    String::from_utf8_lossy(padded.split(|&byte| byte == 0).next().unwrap_or_default()).to_lowercase()
}
