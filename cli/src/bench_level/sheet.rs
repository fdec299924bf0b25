//! A sheet is one face of the level, flat or curved: a grid of triangles over a function of two coordinates.

use hal6_api::Vertex;
use hal6_api::glam::{Mat4, Vec2, Vec3};

use super::materials::Material;

/// A texture repeats after this many units. Fewer would mean more misses in the texture cache.
const REPEAT: f32 = 320.0;
/// How far outside the frustum, in clip space, a sheet is still drawn.
const MARGIN: f32 = 420.0;

pub struct Sheet {
    pub material: Material,
    /// Columns and rows.
    cells: [u16; 2],
    /// Both coordinates, `st`, run from 0 to 1. Seen from the front, they grow to the right and downwards.
    shape: Box<dyn Fn(Vec2) -> Vec3>,
    is_flat: bool,
}

impl Sheet {
    pub fn curved(material: Material, cells: [u16; 2], shape: impl Fn(Vec2) -> Vec3 + 'static) -> Self {
        Self { material, cells, shape: Box::new(shape), is_flat: false }
    }

    pub fn flat(material: Material, cells: [u16; 2], corner: Vec3, across: Vec3, down: Vec3) -> Self {
        Self { is_flat: true, ..Self::curved(material, cells, move |st| corner + across * st.x + down * st.y) }
    }

    pub fn point(&self, st: Vec2) -> Vec3 {
        (self.shape)(st)
    }

    pub fn normal(&self, st: Vec2) -> Vec3 {
        let [across, down] = Vec2::AXES.map(|axis| self.point(st + axis * 0.01) - self.point(st - axis * 0.01));
        across.cross(down).normalize_or_zero()
    }

    /// The lengths of the two lines through its middle.
    pub fn size(&self) -> Vec2 {
        const STEPS: u8 = 8;
        Vec2::from(Vec2::AXES.map(|axis| {
            let point = |step: u8| self.point(axis * (f32::from(step) / f32::from(STEPS) - 0.5) + 0.5);
            (0..STEPS).map(|step| point(step).distance(point(step + 1))).sum()
        }))
    }

    /// A curved sheet always counts as facing the eye, and the device culls its back.
    pub fn faces(&self, eye: Vec3) -> bool {
        !self.is_flat || self.normal(Vec2::ZERO).dot(eye - self.point(Vec2::ZERO)) > 0.0
    }

    /// A game culls whole leaves of its BSP tree, and so draws much that is a little outside the frustum.
    pub fn is_near_frustum(&self, to_clip_space: Mat4) -> bool {
        let points: Vec<_> = self.grid().map(|st| to_clip_space * self.point(st).extend(1.0)).collect();
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
        sides.iter().all(|side| points.iter().any(|point| side.extend(1.0).dot(*point) > -MARGIN))
    }

    pub fn vertices(&self, light_map_uv: impl Fn(Vec2) -> Vec2) -> impl Iterator<Item = Vertex> {
        let repeats = self.size() / REPEAT;
        self.grid().map(move |st| {
            let mut vertex = Vertex { position: self.point(st), ..Vertex::default() };
            (vertex.uv[0], vertex.uv[1]) = (st * repeats, light_map_uv(st));
            vertex
        })
    }

    pub fn indices(&self) -> impl Iterator<Item = u16> {
        let [columns, rows] = self.cells;
        let corners = (0..rows).flat_map(move |y| (0..columns).map(move |x| y * (columns + 1) + x));
        corners.flat_map(move |corner| [0, 1, columns + 1, columns + 1, 1, columns + 2].map(|step| corner + step))
    }

    fn grid(&self) -> impl Iterator<Item = Vec2> {
        let [columns, rows] = self.cells;
        let fraction = |part: u16, whole: u16| f32::from(part) / f32::from(whole);
        (0..=rows).flat_map(move |y| (0..=columns).map(move |x| Vec2::new(fraction(x, columns), fraction(y, rows))))
    }
}
