//! Random cameras and meshes. Vertices are aimed at the viewport, so that most draws show something.

use hal6_api::glam::{Mat4, Vec2, Vec3};
use hal6_api::{Change, DrawFlags, Primitive, Transform, Viewport};

use super::dice::Dice;
use crate::sketch::{Corner, Sketch, tl, xyz};

/// The transforms of a draw, and the size of what they show.
pub struct Camera {
    viewport: Viewport,
    projection: Mat4,
    /// From camera space to model space, as near as a singular world matrix allows.
    to_model: Mat4,
    /// From camera space to world space.
    pub to_world: Mat4,
    /// The scene lies 1 to 10 of these units from the eye.
    pub unit: f32,
    /// Whether the projection makes w the depth.
    pub perspective: bool,
}

/// Sets a viewport and three matrices.
pub fn set_camera(dice: &mut Dice, sketch: &mut Sketch) -> Camera {
    let target = sketch.scene.target;
    let mut viewport = Viewport::new(0, 0, target.width, target.height);
    if dice.chance(0.25) {
        let [x, y, right, below] = [(); 4].map(|()| dice.count(0..=12) as u32);
        viewport = Viewport::new(x, y, target.width - x - right, target.height - y - below);
    }
    if dice.chance(0.15) {
        (viewport.clip_x, viewport.clip_width) = (dice.real(-1.5, -0.3), dice.real(1.0, 3.0));
        (viewport.clip_y, viewport.clip_height) = (dice.real(0.3, 1.5), dice.real(1.0, 3.0));
        (viewport.min_z, viewport.max_z) = dice.pick(&[(0.0, 1.0), (-0.5, 1.0), (0.25, 1.0), (1.0, 0.0)]);
    }

    let unit = dice.mostly(0.8, 1.0, &[0.001, 0.03, 50.0, 1000.0]);
    let perspective = dice.chance(0.75);
    let projection = if perspective {
        let (near, far) = dice.pick(&[(1.0, 10.0), (1.0, 10.0), (2.0, 8.0), (0.5, 100.0), (0.1, 1000.0)]);
        Mat4::perspective_lh(dice.real(0.6, 1.8), 1.25, near * unit, far * unit)
    } else {
        Mat4::orthographic_lh(-4.0 * unit, 4.0 * unit, -3.0 * unit, 3.0 * unit, unit, 10.0 * unit)
    };
    let away = dice.mostly(0.9, 5.0, &[0.0, 1000.0]);
    let to_world = Mat4::from_rotation_translation(dice.rotation(), dice.vector(-away, away) * unit);

    let scale = match dice.count(0..=5) {
        0 => dice.vector(0.3, 3.0),
        1 => Vec3::splat(dice.real(0.1, 10.0)) * Vec3::new(dice.pick(&[1.0, -1.0]), 1.0, 1.0),
        _ => Vec3::ONE,
    };
    let origin = to_world.transform_point3((dice.vector(-1.5, 1.5) + 5.0 * Vec3::Z) * unit);
    let mut world = Mat4::from_scale_rotation_translation(scale, dice.rotation(), origin);
    let to_model = (world.as_dmat4().inverse() * to_world.as_dmat4()).as_mat4();
    if dice.chance(0.03) {
        // Flattened, as for a shadow.
        world.y_axis *= 0.0;
    }

    sketch.set(Change::Viewport(viewport)).matrix(Transform::World, world);
    sketch.matrix(Transform::View, to_world.inverse()).matrix(Transform::Projection, projection);
    Camera { viewport, projection, to_model, to_world, unit, perspective }
}

impl Camera {
    /// The vertex that lands at `position`, from (0, 0) to (1, 1) across the viewport, at a depth in units.
    fn model_vertex(&self, position: Vec2, depth: f32) -> Corner {
        let Viewport { clip_x, clip_y, clip_width, clip_height, .. } = self.viewport;
        let clip = Vec2::new(clip_x + position.x * clip_width, clip_y - position.y * clip_height);
        let w = if self.perspective { depth.abs().max(0.5) * self.unit } else { 1.0 };
        let across = clip * w / Vec2::new(self.projection.x_axis.x, self.projection.y_axis.y);
        let Vec3 { x, y, z } = self.to_model.transform_point3(across.extend(depth * self.unit));
        xyz(x, y, z)
    }

    /// The same position in pixels.
    fn pixel(&self, position: Vec2) -> Vec2 {
        let Viewport { x, y, width, height, .. } = self.viewport;
        Vec2::new(x as f32, y as f32) + position * Vec2::new(width as f32, height as f32)
    }
}

/// Positions across the viewport, in one of several styles, most of them awkward.
fn positions(dice: &mut Dice, count: usize) -> Vec<Vec2> {
    let style = dice.count(0..=11);
    let [start, end] = [(); 2].map(|()| dice.vector(0.0, 1.0).truncate());
    let mut positions: Vec<Vec2> = Vec::new();
    for _ in 0..count {
        let mut within = |least, most| dice.vector(least, most).truncate();
        let position = match style {
            // Slivers, tiny triangles, ones that reach far off the screen, and ones that need no clipping.
            0 => start.lerp(end, within(-0.5, 1.5).x) + within(-0.015, 0.015),
            1 => start + within(-0.06, 0.06),
            2 if positions.len() % 3 == 1 => within(-100.0, 100.0),
            3..=6 => within(0.0, 1.0),
            _ => within(-0.4, 1.4),
        };
        // Now and then an edge is level or upright.
        let last = positions.last().copied().unwrap_or(position);
        positions.push(dice.mostly(0.9, position, &[position.with_x(last.x), position.with_y(last.y)]));
    }
    positions
}

/// Covers the target with a far, shaded quad, so that later draws blend with colours that vary.
pub fn draw_backdrop(dice: &mut Dice, sketch: &mut Sketch) {
    let (right, bottom) = (sketch.scene.target.width as f32, sketch.scene.target.height as f32);
    sketch.strip(&[(0.0, bottom), (0.0, 0.0), (right, bottom), (right, 0.0)].map(|(x, y)| {
        let corner =
            tl(x, y, dice.real(0.97, 1.0)).rhw(dice.real(0.2, 1.0)).diffuse(dice.color()).specular(dice.color());
        corner.uv(dice.vector(-0.5, 1.5).truncate()).uv(dice.vector(-0.5, 1.5).truncate())
    }));
}

/// Draws a mesh of a random primitive and vertex format.
pub fn draw(dice: &mut Dice, sketch: &mut Sketch, camera: &Camera) {
    let primitive = dice.mostly(0.45, Primitive::TriangleList, Primitive::ALL);
    let length = match primitive {
        Primitive::PointList => dice.count(10..=30),
        Primitive::LineList => 2 * dice.count(2..=8),
        Primitive::TriangleList => 3 * dice.count(2..=6),
        _ => dice.count(4..=8),
    };
    let indexed = dice.chance(0.3);
    let count = if indexed { dice.count(6..=12) } else { length };
    let indices = indexed.then(|| (0..length).map(|_| dice.count(0..=count - 1) as u16).collect());

    let transformed = dice.chance(0.4);
    let [normal, diffuse, specular] = [0.65, 0.7, 0.6].map(|probability| dice.chance(probability));
    let uv_sets = dice.mostly(0.6, 2, &[0, 1, 3, 4, 5, 6, 7, 8, 8]);
    let uv_reach = dice.pick(&[0.2, 0.6, 0.6, 1.0, 1.5, 3.0, 8.0]);
    let uv_centre = dice.mostly(0.9, 0.5, &[-20.0, 1000.0]);
    let (nearest, furthest) = dice.mostly(0.65, (1.5, 9.0), &[(-2.0, 12.0), (-2.0, 12.0), (0.2, 12.0), (4.0, 4.0)]);
    let rhw_scale = dice.mostly(0.9, 1.0 / camera.unit, &[0.0, 1e13]);
    let grid = dice.mostly(0.6, 0.0, &[1.0, 2.0, 16.0]);

    let mut corners = Vec::new();
    for position in positions(dice, count) {
        let depth = dice.real(nearest, furthest);
        let mut corner = if transformed {
            let pixel = camera.pixel(position);
            let pixel = if grid > 0.0 { (pixel * grid).round() / grid } else { pixel };
            tl(pixel.x, pixel.y, depth / 10.0).rhw(rhw_scale / depth.abs().max(0.5))
        } else {
            camera.model_vertex(position, depth)
        };
        if normal && !transformed {
            let facing = camera.to_model.transform_vector3(dice.vector(-1.0, 1.0) - 0.7 * Vec3::Z);
            corner = corner.normal(facing.normalize_or_zero() * dice.mostly(0.85, 1.0, &[0.0, 0.3, 5.0]));
        }
        if diffuse {
            corner = corner.diffuse(dice.color());
        }
        if specular {
            corner = corner.specular(dice.color() & 0xff7f_7f7f);
        }
        for _ in 0..uv_sets {
            corner = corner.uv(dice.vector(-uv_reach, uv_reach).truncate() + uv_centre);
        }
        corners.push(corner);
    }
    sketch.flags = DrawFlags { do_not_light: dice.chance(0.1), do_not_clip: dice.chance(0.1) };
    sketch.draw(primitive, &corners, indices);
}
