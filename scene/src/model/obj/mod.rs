//! Wavefront OBJ files. They are read here, statement by statement, and not by `tobj`: that gives no
//! line for a fault, and refuses or misreads what exporters write, such as colours on only some vertices.

mod corner;
mod mtl;
mod polygon;
mod statement;

use std::collections::HashMap;
use std::path::Path;

use hal6_api::Primitive;
use hal6_api::glam::{DVec3, Vec2, Vec3, Vec4};

use self::corner::Corner;
use self::mtl::Library;
use self::statement::{Statement, statements};
use super::{Model, Part, Point, normals};
use crate::limits::Budget;
use crate::{Error, Result, Scene};

/// Faces without normals are smooth across edges gentler than this, in radians.
const CREASE: f32 = 0.9;

/// The scene that shows the text of the OBJ file at `path`.
pub fn read(text: &str, path: &Path) -> Result<Scene> {
    let mut file = File::default();
    for statement in statements(text) {
        file.take(&statement, path).map_err(|error| statement.blame(error))?;
    }
    if file.groups.is_empty() {
        file.add_point_cloud();
    }
    file.into_model()?.into_scene()
}

/// What a file has said so far.
#[derive(Default)]
struct File {
    positions: Vec<DVec3>,
    /// One for each position.
    colors: Vec<Option<Vec3>>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    library: Library,
    /// The last `usemtl`.
    material: String,
    /// Whether the last `s` turned smoothing off.
    flat: bool,
    /// The corners of each style's points, lines or triangles, in the order that the styles first came.
    groups: Vec<(Style, Vec<Corner>)>,
    group_of: HashMap<Style, usize>,
    budget: Budget,
    model: Model,
}

/// What the elements of a group have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Style {
    primitive: Primitive,
    material: String,
    flat: bool,
    has_uv: bool,
    has_normals: bool,
    has_colors: bool,
}

/// What stands for full strength among some colours. Some programs write them from 0 to 255.
fn white(mut colors: impl Iterator<Item = Vec3>) -> f32 {
    if colors.any(|color| color.max_element() >= 2.0) { 255.0 } else { 1.0 }
}

impl File {
    fn take(&mut self, statement: &Statement, path: &Path) -> Result<()> {
        match statement.keyword.to_ascii_lowercase().as_str() {
            "v" => self.add_vertex(statement)?,
            "vt" => {
                let numbers = statement.numbers(1..=3)?;
                self.uvs.push(Vec2::new(numbers[0] as f32, numbers.get(1).map_or(0.0, |&v| v as f32)));
            }
            "vn" => self.add_normal(statement)?,
            kind @ ("f" | "l" | "p") => self.add_element(kind, statement)?,
            "s" => self.flat = statement.words().any(|word| word == "0" || word.eq_ignore_ascii_case("off")),
            "usemtl" => self.material.clone_from(&statement.rest),
            "mtllib" => self.library.add(&statement.rest, path, &mut self.model)?,
            "g" | "o" | "mg" | "usemap" | "maplib" => {}
            _ => self.model.warn_once("keyword", || {
                let (line, keyword) = (statement.line, &statement.keyword);
                format!("line {line}: hal6 does not read {keyword:?}; drawing without any such line")
            }),
        }
        Ok(())
    }

    /// A fourth number is a weight, which only curves use, and a seventh is an alpha.
    fn add_vertex(&mut self, statement: &Statement) -> Result<()> {
        self.budget.add_geometry(1, 0)?;
        let numbers = statement.numbers(3..=7)?;
        self.colors.push(match numbers[3..] {
            [] | [_] => None,
            [r, g, b, ..] => Some(DVec3::new(r, g, b).as_vec3()),
            [_, _] => return Err(Error::input("a vertex's colour has 3 numbers, not 2")),
        });
        self.positions.push(DVec3::from_slice(&numbers));
        Ok(())
    }

    /// For a face with no area, exporters write the NaN that they came to.
    fn add_normal(&mut self, statement: &Statement) -> Result<()> {
        if statement.words().any(statement::is_nan) {
            let warning = || format!("line {}: this normal is not a number; making one for each such", statement.line);
            self.model.warn_once("normal", warning);
            self.normals.push(Vec3::ZERO);
        } else {
            self.normals.push(DVec3::from_slice(&statement.numbers(3..=3)?).as_vec3());
        }
        Ok(())
    }

    fn add_element(&mut self, kind: &str, statement: &Statement) -> Result<()> {
        let counts = [self.positions.len(), self.uvs.len(), self.normals.len()];
        let corners = statement.words().map(|word| Corner::parse(word, counts)).collect::<Result<Vec<_>>>()?;
        let Some(first) = corners.first() else {
            return Err(Error::input(format!("this \"{kind}\" names no vertex")));
        };
        if corners.iter().any(|corner| corner.has() != first.has()) {
            return Err(Error::input("some corners have texture coordinates or normals, and some do not"));
        }
        let (primitive, corners) = match (kind, corners.len()) {
            ("p", _) | (_, 1) => (Primitive::PointList, corners),
            ("l", _) | (_, 2) => (Primitive::LineList, corners.windows(2).flatten().copied().collect()),
            (_, 3) => (Primitive::TriangleList, corners),
            _ => {
                let outline: Vec<_> = corners.iter().map(|corner| self.positions[corner.position as usize]).collect();
                (Primitive::TriangleList, polygon::triangulate(&outline)?.into_iter().map(|n| corners[n]).collect())
            }
        };
        self.budget.add_geometry(0, corners.len())?;
        self.add_to_group(primitive, &corners);
        Ok(())
    }

    /// A file of vertices alone is a cloud of points, with a normal for each or for none.
    fn add_point_cloud(&mut self) {
        let has_normals = self.normals.len() == self.positions.len();
        for position in 0..self.positions.len() as u32 {
            let corner = Corner { position, uv: None, normal: has_normals.then_some(position) };
            self.add_to_group(Primitive::PointList, &[corner]);
        }
    }

    fn add_to_group(&mut self, primitive: Primitive, corners: &[Corner]) {
        let (has_uv, has_normals) = corners[0].has();
        let has_colors = corners.iter().any(|corner| self.colors[corner.position as usize].is_some());
        let style =
            Style { primitive, material: self.material.clone(), flat: self.flat, has_uv, has_normals, has_colors };
        let group = *self.group_of.entry(style).or_insert_with_key(|style| {
            self.groups.push((style.clone(), Vec::new()));
            self.groups.len() - 1
        });
        self.groups[group].1.extend(corners);
    }

    fn into_model(mut self) -> Result<Model> {
        let white = white(self.colors.iter().flatten().copied());
        for (style, corners) in self.groups {
            let Style { primitive, has_normals, has_colors, .. } = style;
            let (mut finish, mapping) = self.library.finish(&style.material, style.has_uv, &mut self.model)?;
            if has_colors {
                // A vertex's colour stands in for the material's.
                finish.color = Vec3::ONE.extend(finish.color.w);
            }
            let point = |Corner { position, uv, normal }| {
                let uv = mapping.transform_point2(uv.map_or(Vec2::ZERO, |index| self.uvs[index as usize]));
                Point {
                    position: self.positions[position as usize],
                    normal: normal.map_or(Vec3::ZERO, |index| self.normals[index as usize]),
                    color: self.colors[position as usize].map_or(Vec4::ONE, |color| (color / white).extend(1.0)),
                    // In an OBJ file, v runs up the image.
                    uv: Vec2::new(uv.x, 1.0 - uv.y),
                }
            };
            let (distinct, indices) = super::index(corners);
            let points = distinct.into_iter().map(point).collect();
            let part = Part { primitive, points, indices, has_normals, has_colors, finish };
            self.model.add_part(part, if style.flat { normals::FLAT } else { CREASE })?;
        }
        Ok(self.model)
    }
}
