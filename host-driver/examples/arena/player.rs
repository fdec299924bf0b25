//! The running player: legs, a torso and a head, joined at tags and lit by the device.
//!
//! Only the legs change shape, so only their vertices are sent in each frame, and they are the game's coarsest.
//! The torso and the head ride on them, for a matrix each.

use anyhow::{Context, Result, ensure};
use hal6_api::glam::{Mat4, Vec3};
use hal6_api::*;

use crate::light_maps::Lamp;
use crate::md3::{Model, Pose};
use crate::pak::Paks;
use crate::pass::{self, Pass, Tint};
use crate::textures::Textures;

pub const FOLDER: &str = "models/players/sarge";
/// How far the model's origin is above its feet.
const HIP_HEIGHT: f32 = 24.0;

pub struct Player {
    legs: Part,
    torso: Part,
    head: Part,
    run: Animation,
    stand: Pose,
}

struct Part {
    model: Model,
    /// One for each of the model's meshes.
    resources: Vec<(VertexBufferHandle, TextureHandle)>,
}

#[derive(Clone, Copy)]
struct Animation {
    first: u16,
    count: u16,
    frames_a_second: u16,
}

impl Player {
    pub fn load(device: &mut dyn Device, paks: &mut Paks, textures: &mut Textures) -> Result<Self> {
        let file = format!("{FOLDER}/animation.cfg");
        let (stand, run) = animations(&paks.read_text(&file)?).with_context(|| format!("{file} is corrupt"))?;
        let stand = stand.pose(0.0);
        let mut part = |model, skin, pose| {
            Part::load(device, paks, textures, model, skin, pose).with_context(|| format!("the player's {skin} part"))
        };
        Ok(Self {
            legs: part("lower_2", "lower", run.pose(0.0))?,
            torso: part("upper", "upper", stand)?,
            head: part("head", "head", Pose { frames: [0, 0], blend: 0.0 })?,
            run,
            stand,
        })
    }

    pub fn draw(&self, device: &mut dyn Device, feet: Mat4, lamp: &Lamp, time: f32) -> Result<()> {
        let pose = self.run.pose(time);
        for (mesh, &(buffer, _)) in self.legs.model.meshes.iter().zip(&self.legs.resources) {
            device.update_vertex_buffer(buffer, 0, &self.legs.model.vertices(mesh, pose)?)?;
        }

        // Only vertices with normals are lit, so this leaves the level alone.
        let lamp_light =
            Light { range: lamp.range, attenuation: [0.0, 1.0, 0.0], ..Light::point(lamp.color, lamp.position) };
        device.set_lights(&[Light::directional([0.6, 0.6, 0.65], [0.3, 0.2, -1.0]), lamp_light])?;
        device.set_light_state(LightState::Ambient(Color::rgb(130, 130, 140)))?;
        device.set_material(Material::matte(Vec3::ONE))?;
        pass::set_sides(device, false, false)?;

        let legs = feet * Mat4::from_translation(Vec3::Z * HIP_HEIGHT);
        let torso = legs * self.legs.model.tag("tag_torso", pose)?;
        let head = torso * self.torso.model.tag("tag_head", self.stand)?;
        for (part, place) in [(&self.legs, legs), (&self.torso, torso), (&self.head, head)] {
            device.set_transform(Transform::World, place)?;
            for (mesh, &(buffer, skin)) in part.model.meshes.iter().zip(&part.resources) {
                Pass { tint: Tint::Vertex, ..Pass::default() }.apply(device, &[skin], None, time)?;
                device.draw(&Draw::indexed(Primitive::TriangleList, buffer, &mesh.indices))?;
            }
        }
        device.set(Change::Material(None))?;
        Ok(device.set_transform(Transform::World, Mat4::IDENTITY)?)
    }
}

impl Part {
    fn load(
        device: &mut dyn Device,
        paks: &mut Paks,
        textures: &mut Textures,
        model: &str,
        skin: &str,
        pose: Pose,
    ) -> Result<Self> {
        let model = Model::load(paks, &format!("{FOLDER}/{model}.md3"))?;
        // Each line of a skin is a mesh's name and its image's. A coarser mesh's name may end in _1 or _2.
        let skin = paks.read_text(&format!("{FOLDER}/{skin}_default.skin"))?;
        let mut resources = Vec::new();
        for mesh in &model.meshes {
            let name = mesh.name.trim_end_matches("_1").trim_end_matches("_2");
            let image = skin.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(','));
            let image = image.with_context(|| format!("the skin has no image for {name}"))?;
            let buffer = device.create_vertex_buffer(&model.vertices(mesh, pose)?)?;
            device.preload_vertex_buffer(buffer)?;
            resources.push((buffer, textures.get(device, paks, image)?));
        }
        Ok(Self { model, resources })
    }
}

impl Animation {
    fn pose(&self, time: f32) -> Pose {
        let frames = time * f32::from(self.frames_a_second);
        let key_frame = |later| usize::from(self.first) + (frames as usize + later) % usize::from(self.count);
        Pose { frames: [0, 1].map(key_frame), blend: frames.fract() }
    }
}

/// The torso's stance and the legs' run, from a table that has a line for each animation, in a fixed order.
fn animations(table: &str) -> Result<(Animation, Animation)> {
    const FIRST_OF_TORSO: usize = 6;
    const STAND: usize = 11;
    const FIRST_OF_LEGS: usize = 13;
    const RUN: usize = 15;
    let animation = |line: &str| {
        let mut numbers = line.split_whitespace().map_while(|word| word.parse::<i16>().ok()).map(i16::unsigned_abs);
        Some(Animation { first: numbers.next()?, count: numbers.next()?.max(1), frames_a_second: numbers.nth(1)? })
    };
    let all: Vec<_> = table.lines().filter_map(animation).collect();
    ensure!(all.len() > RUN, "it has too few animations");
    // The table counts the torso's frames too, which the legs' model lacks.
    let first = (all[RUN].first.saturating_add(all[FIRST_OF_TORSO].first)).checked_sub(all[FIRST_OF_LEGS].first);
    Ok((all[STAND], Animation { first: first.context("its animations are out of order")?, ..all[RUN] }))
}
