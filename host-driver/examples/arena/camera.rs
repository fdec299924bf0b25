//! The camera. The level is right-handed with z up, and Direct3D's camera space is left-handed with y up.

use hal6_api::Target;
use hal6_api::glam::{Mat3, Mat4, Vec2, Vec3};

const NEAR: f32 = 4.0;

pub struct Camera {
    pub eye: Vec3,
    pub far: f32,
    /// The columns point right, up and ahead.
    axes: Mat3,
    /// Half the angles of view, across and upwards.
    angles: Vec2,
}

impl Camera {
    /// A camera that sees 90 degrees across the target's longer side.
    pub fn new(eye: Vec3, subject: Vec3, target: Target, far: f32) -> Self {
        let ahead = (subject - eye).normalize_or(Vec3::X);
        let right = ahead.cross(Vec3::Z).normalize_or(Vec3::Y);
        let size = Vec2::new(target.width as f32, target.height as f32);
        let angles = (size / size.max_element()).map(f32::atan);
        Self { eye, far, axes: Mat3::from_cols(right, right.cross(ahead), ahead), angles }
    }

    pub fn view(&self) -> Mat4 {
        Mat4::from_mat3(self.axes.transpose()) * Mat4::from_translation(-self.eye)
    }

    pub fn projection(&self) -> Mat4 {
        Mat4::perspective_lh(2.0 * self.angles.y, self.angles.x.tan() / self.angles.y.tan(), NEAR, self.far)
    }

    /// The inward normals of the frustum's four sides, each opened by a further angle.
    pub fn sides(&self, wider: f32) -> [Vec3; 4] {
        let Mat3 { x_axis: right, y_axis: up, z_axis: ahead } = self.axes;
        let Vec2 { x, y } = self.angles + wider;
        [(right, x), (-right, x), (up, y), (-up, y)].map(|(side, angle)| ahead * angle.sin() + side * angle.cos())
    }
}
