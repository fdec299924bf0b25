//! A corner of an OBJ file's point, line or face: `v`, `v/vt`, `v//vn` or `v/vt/vn`.

use crate::{Error, Result};

/// Places, from 0, among the file's positions, texture coordinates and normals.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Corner {
    pub position: u32,
    pub uv: Option<u32>,
    pub normal: Option<u32>,
}

impl Corner {
    /// Reads a corner, given how many of each of the three the file has had. They are numbered from
    /// 1, or backwards from −1.
    pub fn parse(word: &str, counts: [usize; 3]) -> Result<Self> {
        let malformed = || Error::input(format!("{word:?} is not a corner such as 1, 1/2, 1//3 or 1/2/3"));
        let mut places = [None; 3];
        for (slot, number) in word.split('/').enumerate().filter(|(_, number)| !number.is_empty()) {
            let what = ["vertices", "texture coordinates", "normals"].get(slot).ok_or_else(malformed)?;
            let (number, count): (isize, _) = (number.parse().map_err(|_| malformed())?, counts[slot]);
            if slot > 0 && count == 0 {
                // Stripping a file of its normals or coordinates often leaves the faces as they were.
                continue;
            }
            let size = number.unsigned_abs();
            if !(1..=count).contains(&size) {
                return Err(Error::input(format!("index {number} is out of range for {count} {what}")));
            }
            places[slot] = Some(if number > 0 { size - 1 } else { count - size } as u32);
        }
        let [position, uv, normal] = places;
        Ok(Self { position: position.ok_or_else(malformed)?, uv, normal })
    }

    /// Whether it has texture coordinates, and a normal.
    pub fn has(&self) -> (bool, bool) {
        (self.uv.is_some(), self.normal.is_some())
    }
}
