//! A corner of an OBJ file's point, line or face: `v`, `v/vt`, `v//vn` or `v/vt/vn`.

use crate::{Error, Result};

/// Indices, from 0, of the file's positions, texture coordinates and normals.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Corner {
    pub position: u32,
    pub uv: Option<u32>,
    pub normal: Option<u32>,
}

impl Corner {
    /// Reads a corner, given how many of each of the three stand `before` it, and the whole file's `totals`.
    /// They are numbered from 1 at the start of the file, or backwards from −1 at the corner.
    pub fn parse(word: &str, before: [usize; 3], totals: [usize; 3]) -> Result<Self> {
        let malformed = || Error::input(format!("{word:?} is not a corner such as 1, 1/2, 1//3 or 1/2/3"));
        let mut indices = [None; 3];
        for (slot, number) in word.split('/').enumerate().filter(|(_, number)| !number.is_empty()) {
            let what = ["vertices", "texture coordinates", "normals"].get(slot).ok_or_else(malformed)?;
            let number: isize = number.parse().map_err(|_| malformed())?;
            let (size, count) = (number.unsigned_abs(), if number < 0 { before[slot] } else { totals[slot] });
            // Exporters write 0 for none. Stripping a file of its normals or coordinates often leaves the faces as
            // they were.
            let is_absent = slot > 0 && (number == 0 || before[slot] == 0);
            if (1..=count).contains(&size) {
                indices[slot] = Some(if number > 0 { size - 1 } else { count - size } as u32);
            } else if !is_absent {
                return Err(Error::input(format!("index {number} is out of range for {count} {what}")));
            }
        }
        let [position, uv, normal] = indices;
        Ok(Self { position: position.ok_or_else(malformed)?, uv, normal })
    }
}
