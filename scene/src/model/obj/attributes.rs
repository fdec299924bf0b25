//! The positions, colours, texture coordinates and normals of an OBJ file.

use hal6_api::glam::{DVec3, Vec2, Vec3};

use super::statement::Statement;
use crate::limits::Budget;
use crate::model::Warnings;
use crate::{Error, Result};

/// The keywords of a position, a texture coordinate and a normal.
pub const KEYWORDS: [&str; 3] = ["v", "vt", "vn"];

/// All that a file's corners may refer to. Only a position can be NaN.
#[derive(Default)]
pub struct Attributes {
    pub positions: Vec<DVec3>,
    /// One for each position.
    pub colors: Vec<Option<Vec3>>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    budget: Budget,
}

impl Attributes {
    /// How many there are of each of [`KEYWORDS`].
    pub fn counts(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }

    /// Takes a statement if it is one of [`KEYWORDS`]. For a face with no area, exporters write the NaN or the
    /// infinity that they came to.
    pub fn take(&mut self, statement: &Statement, warnings: &mut Warnings) -> Result<()> {
        let mut warn = |what: &str, instead: &str| {
            warnings.once(what, || format!("line {}: this {what} is not finite; {instead}", statement.line));
        };
        match statement.keyword.to_ascii_lowercase().as_str() {
            "v" => {
                self.budget.add_geometry(1, 0)?;
                let numbers = statement.numbers(3..=7)?;
                // A fourth number is a weight, which only curves use, and a seventh is an alpha.
                let mut color = match numbers[3..] {
                    [] | [_] => None,
                    [r, g, b, ..] => Some(DVec3::new(r, g, b).as_vec3()),
                    [_, _] => return Err(Error::input("a vertex's colour has 3 numbers, not 2")),
                };
                if color.take_if(|color| color.is_nan()).is_some() {
                    warn("colour", "drawing without any such");
                }
                let position = DVec3::from_slice(&numbers);
                if position.is_nan() {
                    warn("position", "drawing without whatever uses any such");
                }
                self.positions.push(position);
                self.colors.push(color);
            }
            "vt" => {
                let numbers = statement.numbers(1..=3)?;
                let uv = Vec2::new(numbers[0] as f32, numbers.get(1).map_or(0.0, |&v| v as f32));
                if uv.is_nan() {
                    warn("texture coordinate", "using 0 for each such");
                }
                self.uvs.push(Vec2::select(uv.is_nan_mask(), Vec2::ZERO, uv));
            }
            "vn" => {
                let numbers = statement.numbers(1..=3)?;
                if numbers.iter().any(|number| number.is_nan()) {
                    warn("normal", "making one for each such");
                    self.normals.push(Vec3::ZERO);
                } else {
                    statement.check_count(numbers.len(), 3)?;
                    self.normals.push(DVec3::from_slice(&numbers).as_vec3());
                }
            }
            _ => {}
        }
        Ok(())
    }
}
