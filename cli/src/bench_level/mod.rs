//! `bench-level`: five generated frames that cost what a level of a Quake 3 game does.
//!
//! Its draws, triangles, vertices, overdraw and textures are in the amounts of a busy view of OpenArena's oa_dm3.

mod halls;
mod light_maps;
mod materials;
mod sheet;

use std::collections::btree_map::{BTreeMap, Entry};

use hal6_api::glam::{Mat4, Vec3};
use hal6_api::{
    Address, Blend, Change, Clear, Color, Compare, MagFilter, MinFilter, MipFilter, Primitive, RenderState, StageState,
    Target, TargetFormat, TextureOp, Transform, Vertex, VertexFormat, Vertices,
};
use hal6_scene::{Command, Mesh, Scene};

use crate::failure::Result;
use light_maps::LightMaps;
use materials::Finish;

const TARGET: Target = Target { width: 640, height: 480, format: TargetFormat::R5G6B5 };
const FRAMES: usize = 5;
const DEGREES_A_FRAME: f32 = 3.0;

/// One draw: the sheets that share a material and a light map.
#[derive(Default)]
struct Batch {
    vertices: Vec<Vertex>,
    indices: Vec<u16>,
}

/// The camera turns from frame to frame. If `streamed`, each frame has its own vertices, in camera space.
pub fn scene(streamed: bool) -> Result<Scene> {
    let mut scene = Scene::new(TARGET);
    scene.description = "Light-mapped halls that cost what a game's level does".into();
    let projection = Mat4::perspective_lh(2.0 * 0.75_f32.atan(), 4.0 / 3.0, 4.0, 8192.0);
    let views: [_; FRAMES] = std::array::from_fn(|frame| {
        let (sine, cosine) = (halls::HEADING + DEGREES_A_FRAME * frame as f32).to_radians().sin_cos();
        Mat4::look_to_lh(halls::EYE, Vec3::new(sine, 0.0, cosine), Vec3::Y)
    });

    let (sheets, lamps) = halls::build();
    let (mut light_maps, mut batches) = (LightMaps::default(), BTreeMap::<_, Batch>::new());
    for sheet in &sheets {
        let chart = light_maps.bake(sheet, &lamps);
        // A game leaves out the faces that are turned away or far outside the frustum.
        if sheet.faces(halls::EYE) && views.iter().any(|&view| sheet.is_near_frustum(projection * view)) {
            let batch = batches.entry((sheet.material.finish(), sheet.material, chart.page)).or_default();
            batch.indices.extend(sheet.indices().map(|index| batch.vertices.len() as u16 + index));
            batch.vertices.extend(sheet.vertices(|st| chart.uv(st)));
        }
    }
    for &(_, material, page) in batches.keys() {
        if let Entry::Vacant(entry) = scene.textures.entry(material.name()) {
            entry.insert(material.texture()?);
        }
        scene.textures.insert(light_map_name(page), light_maps.texture(page)?);
    }

    scene.commands.extend(shared_state(projection).map(Command::Set));
    for (frame, view) in views.into_iter().enumerate() {
        scene.commands.push(Command::Clear(Clear::all(Color::BLACK)));
        if !streamed {
            scene.commands.push(Command::Set(Change::Transform(Transform::View, view)));
        }
        for (&(finish, material, page), batch) in &batches {
            let name = format!("{}-{page}", material.name());
            let name = if streamed { format!("frame{frame}-{name}") } else { name };
            scene.meshes.insert(name.clone(), batch.mesh(if streamed { view } else { Mat4::IDENTITY })?);
            scene.commands.extend(finish_state(finish).map(|state| Command::Set(Change::Render(state))));
            scene.commands.push(Command::Texture(0, Some(material.name())));
            scene.commands.push(Command::Texture(1, Some(light_map_name(page))));
            scene.commands.push(Command::draw(name));
        }
        scene.commands.push(Command::Present);
    }
    Ok(scene)
}

impl Batch {
    fn mesh(&self, matrix: Mat4) -> Result<Mesh> {
        let moved = |vertex: &Vertex| Vertex { position: matrix.transform_point3(vertex.position), ..*vertex };
        let format = VertexFormat { uv_sets: 2, ..VertexFormat::default() };
        let vertices = Vertices::new(format, self.vertices.iter().map(moved).collect())?;
        Ok(Mesh { primitive: Primitive::TriangleList, vertices, indices: Some(self.indices.clone()) })
    }
}

fn light_map_name(page: usize) -> String {
    format!("light-map{page}")
}

fn shared_state(projection: Mat4) -> [Change; 13] {
    [
        Change::Transform(Transform::Projection, projection),
        Change::Render(RenderState::SrcBlend(Blend::SrcAlpha)),
        Change::Render(RenderState::DestBlend(Blend::InvSrcAlpha)),
        Change::Render(RenderState::AlphaFunc(Compare::GreaterEqual)),
        Change::Render(RenderState::AlphaRef(128)),
        Change::Stage(0, StageState::MagFilter(MagFilter::Linear)),
        Change::Stage(0, StageState::MinFilter(MinFilter::Linear)),
        Change::Stage(0, StageState::MipFilter(MipFilter::Point)),
        Change::Stage(1, StageState::ColorOp(TextureOp::Modulate)),
        Change::Stage(1, StageState::TexCoordIndex(1)),
        Change::Stage(1, StageState::MagFilter(MagFilter::Linear)),
        Change::Stage(1, StageState::MinFilter(MinFilter::Linear)),
        Change::Stage(1, StageState::Address(Address::Clamp)),
    ]
}

fn finish_state(finish: Finish) -> [RenderState; 3] {
    [
        RenderState::AlphaTestEnable(finish == Finish::AlphaTested),
        RenderState::AlphaBlendEnable(finish == Finish::Blended),
        RenderState::ZWriteEnable(finish != Finish::Blended),
    ]
}

#[cfg(test)]
mod tests {
    use hal6_api::Device;
    use hal6_golden_model::GoldenModel;

    use super::*;

    /// One frame of the scene, with the state that all share.
    fn frame(scene: &Scene, number: usize) -> Scene {
        let shared = scene.commands.iter().position(|command| matches!(command, Command::Clear(_))).unwrap();
        let frames: Vec<_> = scene.commands[shared..].split_inclusive(|command| *command == Command::Present).collect();
        assert_eq!(frames.len(), FRAMES);
        let mut frame = scene.clone();
        frame.commands = [&scene.commands[..shared], frames[number]].concat();
        frame.remove_unused();
        frame
    }

    #[test]
    fn a_frame_costs_what_a_level_does_and_is_the_same_when_streamed() {
        let [resident, streamed] = [false, true].map(|streamed| scene(streamed).unwrap());
        assert_eq!(streamed.meshes.len(), FRAMES * resident.meshes.len());
        let [resident, streamed] = [resident, streamed].map(|scene| frame(&scene, FRAMES - 1));
        let triangles: usize = resident.meshes.values().map(|mesh| mesh.primitive_count().unwrap()).sum();
        let texels: usize = resident.textures.values().flat_map(|texture| texture.levels()).map(Vec::len).sum();
        assert!((70..=101).contains(&resident.meshes.len()), "{} draws", resident.meshes.len());
        assert!((4000..=5000).contains(&triangles), "{triangles} triangles");
        assert!((3_500_000..=4_700_000).contains(&texels), "{texels} bytes of textures");

        let [resident, streamed] = [resident, streamed].map(|scene| {
            let mut model = GoldenModel::new();
            scene.play(&mut model).unwrap();
            assert!((430_000..=700_000).contains(&model.fragments()), "{} fragments", model.fragments());
            model.read_color().unwrap().to_rgb8()
        });
        let different = resident.iter().zip(&streamed).filter(|(a, b)| a.abs_diff(**b) > 9).count();
        assert!(different < resident.len() / 1000, "{different} channels differ");
    }
}
