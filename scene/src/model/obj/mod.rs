//! Wavefront OBJ files. They are read here, statement by statement, and not by `tobj`: that gives no
//! line for a fault, and refuses or misreads what exporters write, such as colours on only some vertices.

mod attributes;
mod corner;
mod library;
mod mtl;
mod polygon;
mod statement;

use std::collections::HashMap;
use std::path::Path;

use hal6_api::Primitive;
use hal6_api::glam::{Vec2, Vec3, Vec4};

use self::attributes::{Attributes, KEYWORDS};
use self::corner::Corner;
use self::library::Library;
use self::statement::{Statement, statements};
use super::{Model, Part, Point, normals};
use crate::error::Locate;
use crate::limits::Budget;
use crate::{Error, Result, Scene};

/// Faces without normals are smooth across edges gentler than this, in radians.
const CREASE: f32 = 0.9;

/// The scene that shows the text of the OBJ file at `path`.
pub fn read(text: &str, path: &Path) -> Result<Scene> {
    let mut file = File { materials: vec![String::new()], ..File::default() };
    // A face may use vertices that come after it, so those are all read first.
    for statement in statements(text) {
        file.attributes.take(&statement, &mut file.model.warnings).map_err(|error| statement.blame(error))?;
    }
    for statement in statements(text) {
        file.take(&statement, path).map_err(|error| statement.blame(error))?;
    }
    if file.groups.is_empty() && !file.model.has_dropped {
        file.add_point_cloud()?;
    } else if !file.library.is_empty() && !file.groups.iter().any(|group| group.style.material > 0) {
        file.model.warnings.push("no \"usemtl\" comes before any face; drawing without the materials".into());
    }
    file.into_model()?.into_scene()
}

/// What a file has said so far.
#[derive(Default)]
struct File {
    attributes: Attributes,
    /// How many of each kind of attribute stand before the present statement.
    passed: [usize; 3],
    library: Library,
    /// The names that `usemtl` has given, after an empty one that stands for none.
    materials: Vec<String>,
    index_of_material: HashMap<String, usize>,
    /// The index of the last `usemtl`'s name.
    material: usize,
    /// Whether the last `s` turned smoothing off.
    flat: bool,
    /// In the order that their styles first came.
    groups: Vec<Group>,
    group_of: HashMap<Style, usize>,
    budget: Budget,
    model: Model,
}

/// The points, lines or triangles of one style.
struct Group {
    style: Style,
    corners: Vec<Corner>,
    /// The lines of its first and last element. A point cloud has none.
    lines: Option<(usize, usize)>,
}

/// What the elements of a group have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Style {
    primitive: Primitive,
    material: usize,
    flat: bool,
    has_uv: bool,
    has_normals: bool,
    has_colors: bool,
}

impl Group {
    fn location(&self) -> String {
        match self.lines {
            Some((first, last)) if first == last => format!("line {first}"),
            Some((first, last)) => format!("lines {first} to {last}"),
            None => "the vertices".into(),
        }
    }
}

/// What stands for full strength among some colours. Some programs write them from 0 to 255.
fn white(mut colors: impl Iterator<Item = Vec3>) -> f32 {
    if colors.any(|color| color.max_element() >= 2.0) { 255.0 } else { 1.0 }
}

impl File {
    fn take(&mut self, statement: &Statement, path: &Path) -> Result<()> {
        let keyword = statement.keyword.to_ascii_lowercase();
        if let Some(kind) = KEYWORDS.iter().position(|&attribute| attribute == keyword) {
            self.passed[kind] += 1;
            return Ok(());
        }
        match keyword.as_str() {
            kind @ ("f" | "l" | "p") => self.add_element(kind, statement)?,
            "s" => self.flat = statement.words().any(|word| word == "0" || word.eq_ignore_ascii_case("off")),
            "usemtl" => self.use_material(&statement.rest)?,
            "mtllib" => self.library.add(&statement.rest, path, &mut self.model)?,
            "g" | "o" | "mg" | "usemap" | "maplib" => {}
            _ => self.model.warnings.once("keyword", || {
                let (line, keyword) = (statement.line, &statement.keyword);
                format!("line {line}: hal6 does not read {keyword:?}; drawing without any such line")
            }),
        }
        Ok(())
    }

    fn use_material(&mut self, name: &str) -> Result<()> {
        self.material = *self.index_of_material.entry(name.into()).or_insert(self.materials.len());
        if self.material == self.materials.len() {
            self.budget.add_material()?;
            self.materials.push(name.into());
        }
        Ok(())
    }

    fn add_element(&mut self, kind: &str, statement: &Statement) -> Result<()> {
        Budget::default().add_geometry(0, statement.words().count())?;
        let corners = statement.words().map(|word| Corner::parse(word, self.passed, self.attributes.counts()));
        let corners = corners.collect::<Result<Vec<_>>>()?;
        let (primitive, corners) = match (kind, corners.len()) {
            (_, 0) => return Err(Error::input(format!("this \"{kind}\" names no vertex"))),
            ("p", _) | (_, 1) => (Primitive::PointList, corners),
            ("l", _) | (_, 2) => (Primitive::LineList, corners.windows(2).flatten().copied().collect()),
            (_, 3) => (Primitive::TriangleList, corners),
            _ => {
                let positions = corners.iter().map(|corner| self.attributes.positions[corner.position as usize]);
                let outline = Vec::from_iter(positions);
                if outline.iter().any(|position| position.is_nan()) {
                    self.model.has_dropped = true;
                    return Ok(());
                }
                (Primitive::TriangleList, polygon::triangulate(&outline)?.into_iter().map(|n| corners[n]).collect())
            }
        };
        self.budget.add_geometry(0, corners.len())?;
        let uvs = corners.iter().filter(|corner| corner.uv.is_some()).count();
        if (1..corners.len()).contains(&uvs) {
            self.model.warnings.once("some corners", || {
                format!("line {}: only some corners have texture coordinates; using 0 for the rest", statement.line)
            });
        }
        self.add_to_group(primitive, &corners, Some(statement.line))
    }

    /// A file of vertices alone is a cloud of points, with a normal for each or for none.
    fn add_point_cloud(&mut self) -> Result<()> {
        let [positions, _, normals] = self.attributes.counts();
        (0..positions as u32).try_for_each(|position| {
            let corner = Corner { position, uv: None, normal: (normals == positions).then_some(position) };
            self.add_to_group(Primitive::PointList, &[corner], None)
        })
    }

    /// Adds those primitives whose positions are all finite.
    fn add_to_group(&mut self, primitive: Primitive, corners: &[Corner], line: Option<usize>) -> Result<()> {
        let Attributes { positions, colors, .. } = &self.attributes;
        let is_finite =
            |corners: &&[Corner]| corners.iter().all(|corner| positions[corner.position as usize].is_finite());
        let kept = Vec::from_iter(corners.chunks(primitive.corners()).filter(is_finite).flatten().copied());
        self.model.has_dropped |= kept.len() < corners.len();
        if kept.is_empty() {
            return Ok(());
        }
        let normals = kept.iter().filter(|corner| corner.normal.is_some()).count();
        let style = Style {
            primitive,
            material: self.material,
            flat: self.flat,
            has_uv: kept.iter().any(|corner| corner.uv.is_some()),
            // Those that are missing can be made only for a face.
            has_normals: if primitive == Primitive::TriangleList { normals > 0 } else { normals == kept.len() },
            has_colors: kept.iter().any(|corner| colors[corner.position as usize].is_some()),
        };
        let index = *self.group_of.entry(style).or_insert(self.groups.len());
        if index == self.groups.len() {
            self.budget.add_part()?;
            self.groups.push(Group { style, corners: Vec::new(), lines: line.zip(line) });
        }
        let group = &mut self.groups[index];
        group.corners.extend(kept);
        group.lines = group.lines.map(|(first, _)| first).zip(line);
        Ok(())
    }

    fn into_model(mut self) -> Result<Model> {
        let Attributes { positions, colors, uvs, normals, .. } = &self.attributes;
        let white = white(colors.iter().flatten().copied());
        for group in self.groups {
            let (location, Style { primitive, material, flat, has_uv, has_normals, has_colors }) =
                (group.location(), group.style);
            let (mut finish, mapping) =
                self.library.finish(&self.materials[material], has_uv, &location, &mut self.model).at(&location)?;
            if has_colors {
                // A vertex's colour stands in for the material's.
                finish.color = Vec3::ONE.extend(finish.color.w);
            }
            let point = |Corner { position, uv, normal }| {
                let uv = mapping.transform_point2(uv.map_or(Vec2::ZERO, |index| uvs[index as usize]));
                Point {
                    position: positions[position as usize],
                    normal: normal.map_or(Vec3::ZERO, |index| normals[index as usize]),
                    color: colors[position as usize].map_or(Vec4::ONE, |color| (color / white).extend(1.0)),
                    // In an OBJ file, v runs up the image.
                    uv: Vec2::new(uv.x, 1.0 - uv.y),
                }
            };
            let (distinct, indices) = super::index(group.corners);
            Budget::default().add_geometry(distinct.len(), 0).at(&location)?;
            let points = distinct.into_iter().map(point).collect();
            let part = Part { location: location.clone(), primitive, points, indices, has_normals, has_colors, finish };
            self.model.add_part(part, if flat { normals::FLAT } else { CREASE }).at(&location)?;
        }
        Ok(self.model)
    }
}
