//! Moves a scene's camera round what it draws.

use hal6_api::glam::{DMat4, DVec3, Mat4};
use hal6_api::{Change, Transform};

use crate::{Command, Scene};

impl Scene {
    /// The same scene from a camera that has gone round the middle of its geometry.
    ///
    /// A positive `yaw` takes the camera to its right, about the world's y axis, and a positive
    /// `pitch` takes it up; both are in radians. Lights and TL vertices stay where they are.
    /// Textures and vertices are shared, so a [`Player`](crate::Player) does not create them again.
    pub fn orbited(&self, yaw: f32, pitch: f32) -> Self {
        let mut scene = self.clone();
        let Some(pivot) = self.middle() else {
            return scene;
        };
        scene.spell_out_first_view();
        let about = |point, rotation| DMat4::from_translation(point) * rotation * DMat4::from_translation(-point);
        for command in &mut scene.commands {
            if let Command::Set(Change::Transform(Transform::View, view)) = command {
                let old = view.as_dmat4();
                let tilt = about(old.transform_point3(pivot), DMat4::from_rotation_x((-pitch).into()));
                *view = (tilt * old * about(pivot, DMat4::from_rotation_y(yaw.into()))).as_mat4();
            }
        }
        scene
    }

    /// Sets the default view by a command, if something is drawn with it.
    fn spell_out_first_view(&mut self) {
        let mut before_view = self
            .commands
            .iter()
            .take_while(|command| !matches!(command, Command::Set(Change::Transform(Transform::View, _))));
        if before_view.any(|command| matches!(command, Command::Draw(..))) {
            self.commands.insert(0, Command::Set(Change::Transform(Transform::View, Mat4::IDENTITY)));
            self.origin.locations.insert(0, "commands".into());
        }
    }

    /// The mean of the untransformed vertices that are drawn, in world space. It is near the subject, which
    /// has most of them, however far the floor reaches. A model is framed for a turn about the origin.
    fn middle(&self) -> Option<DVec3> {
        if self.origin.is_model {
            return Some(DVec3::ZERO);
        }
        let (mut world, mut sum, mut count) = (DMat4::IDENTITY, DVec3::ZERO, 0.0);
        for command in &self.commands {
            match command {
                Command::Set(Change::Transform(Transform::World, matrix)) => world = matrix.as_dmat4(),
                Command::Draw(name, _) => {
                    let mesh = self.meshes.get(name).filter(|mesh| !mesh.vertices.format().transformed);
                    for vertex in mesh.iter().flat_map(|mesh| mesh.vertices.iter()) {
                        sum += world.transform_point3(vertex.position.as_dvec3());
                        count += 1.0;
                    }
                }
                _ => {}
            }
        }
        Some(sum / count).filter(|middle| middle.is_finite())
    }
}
