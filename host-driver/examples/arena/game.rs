//! What is loaded, and the order in which a frame is drawn.

use anyhow::Result;
use hal6_api::glam::{Mat4, Vec3};
use hal6_api::*;

use crate::bsp::Level;
use crate::camera::Camera;
use crate::hud::Hud;
use crate::light_maps::{Lamp, LightMaps};
use crate::pak::Paks;
use crate::player::Player;
use crate::route::{EYE_HEIGHT, Route};
use crate::shader::Shaders;
use crate::sky::Sky;
use crate::textures::Textures;
use crate::visibility::Visibility;
use crate::world::World;

/// In units a second. A player is 56 units tall.
const SPEED: f32 = 160.0;
/// How far along the route the player is ahead of the camera.
const LEAD: f32 = 110.0;

pub struct Game {
    level: Level,
    target: Target,
    route: Route,
    world: World,
    light_maps: LightMaps,
    sky: Sky,
    player: Player,
    hud: Hud,
}

impl Game {
    /// Sends every texture and vertex buffer to the device, so that no frame stalls when one comes into view.
    pub fn load(device: &mut dyn Device, paks: &mut Paks, level: Level, target: Target) -> Result<Self> {
        let route = Route::find(&level, 2.0 * LEAD)?;
        let shaders = Shaders::load(paks)?;
        device.set_target(target)?;
        device.set_render_state(RenderState::DitherEnable(true))?;
        for stage in 0..2 {
            device.set_stage_state(stage, StageState::MagFilter(MagFilter::Linear))?;
            device.set_stage_state(stage, StageState::MinFilter(MinFilter::Linear))?;
            device.set_stage_state(stage, StageState::TexCoordIndex(stage))?;
        }
        device.set_stage_state(0, StageState::MipFilter(MipFilter::Point))?;
        device.set_stage_state(1, StageState::Address(Address::Clamp))?;

        let hud = Hud::load(device, paks, target)?;
        let mut textures = Textures::default();
        let player = Player::load(device, paks, &mut textures)?;
        let light_maps = LightMaps::load(device, &level)?;
        let world = World::load(device, paks, &mut textures, &level, &shaders, &light_maps)?;
        let sky = Sky::load(device, paks, &mut textures, &level, &shaders)?;
        Ok(Self { level, target, route, world, light_maps, sky, player, hud })
    }

    /// Draws the frame that is `time` seconds into the run. At the route's end the run starts again.
    pub fn draw(&mut self, device: &mut dyn Device, time: f32) -> Result<()> {
        let distance = time * SPEED % (self.route.length() - LEAD);
        let feet = self.route.at(distance + LEAD);
        let heading = self.route.heading(distance + LEAD);
        let eye = self.route.at(distance) + Vec3::Z * EYE_HEIGHT;
        let camera = Camera::new(eye, feet + Vec3::Z * 44.0, self.target, 2.0 * self.level.diameter());
        let (sine, cosine) = (3.0 * time).sin_cos();
        let position = feet + Vec3::new(24.0 * cosine, 24.0 * sine, 32.0);
        let lamp = Lamp { position, color: Vec3::new(1.0, 0.7, 0.3), range: 100.0 };

        let visibility = Visibility::new(&self.level, &camera);
        let triangles = self.world.cull(&self.level, &visibility);
        self.light_maps.shine(device, &self.level, self.world.faces_drawn(), &lamp)?;

        device.clear(Clear::all(Color::BLACK))?;
        device.set_transform(Transform::Projection, camera.projection())?;
        device.set_transform(Transform::View, camera.view())?;
        // What is near goes first, so that the depth test rejects what it hides before any texel is read.
        self.player.draw(device, Mat4::from_translation(feet) * Mat4::from_rotation_z(heading), &lamp, time)?;
        self.world.draw_opaque(device, time)?;
        self.sky.draw(device, &self.level, &visibility, &camera, time)?;
        self.world.draw_translucent(device, time)?;
        self.hud.draw(device, &self.level.name, triangles)
    }
}
