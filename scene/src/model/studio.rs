//! Sets a model up to be seen: at the origin, left-handed, with lights and a camera that frames it.

use hal6_api::glam::{DVec3, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};
use hal6_api::{
    Blend, Change, Clear, Color, Compare, Cull, Light, LightState, MagFilter, Material, MinFilter, MipFilter,
    RenderState, StageState, Target, TextureOp, Transform, Vertex, VertexFormat, Vertices,
};

use super::split::split;
use super::{Coverage, Model, Part, Point};
use crate::error::Locate;
use crate::{Command, Error, Mesh, Result, Scene};

const TARGET: Target = Target::new(320, 240);
const BACKGROUND: Color = Color::rgb(0x62, 0x74, 0x8c);
const AMBIENT: Color = Color::rgb(0x50, 0x50, 0x54);
/// From the model towards the camera, which is in front, to the right and above.
const TOWARDS_CAMERA: Vec3 = Vec3::new(0.55, 0.42, -0.8);
/// The field of view from top to bottom, in radians.
const FIELD_OF_VIEW: f32 = 0.6;
/// The fraction of the picture's width or height that the model may fill.
const FILL: f32 = 0.95;

impl Model {
    pub(super) fn into_scene(mut self) -> Result<Scene> {
        if self.parts.is_empty() && !self.has_dropped {
            return Err(Error::input("the model has nothing to draw"));
        }
        let mut scene = Scene::new(TARGET);
        let placement = Placement::of(&self.parts);
        let mut draws = Vec::new();
        let mut settings = Vec::new();
        self.parts.sort_by_key(|part| part.finish.coverage == Coverage::Translucent);
        for part in &self.parts {
            let next = settings_for(part);
            draws.extend(next.iter().filter(|command| !settings.contains(*command)).cloned());
            settings = next;
            for mesh in meshes_of(part, &placement).at(&part.location)? {
                let name = format!("part{}", scene.meshes.len());
                draws.push(Command::draw(&name));
                scene.origin.mesh_locations.insert(name.clone(), part.location.clone());
                scene.meshes.insert(name, mesh);
            }
        }

        scene.commands.push(Command::Clear(Clear::all(BACKGROUND)));
        let set_up = camera(&scene).into_iter().chain(lights_and_states());
        scene.commands.extend(set_up.map(Command::Set).chain(draws));
        scene.textures = self.textures.into_iter().filter_map(|(name, texture)| Some((name, texture?))).collect();
        scene.remove_unused();
        scene.origin.texture_locations = scene.textures.keys().map(|name| (name.clone(), name.clone())).collect();
        scene.origin.warnings = self.warnings.lines;
        scene.origin.named = self.files;
        scene.origin.is_model = true;
        scene.validate()?;
        Ok(scene)
    }
}

/// Moves a model into the unit sphere, in 64 bits, before its positions are cut to 32.
struct Placement {
    centre: DVec3,
    radius: f64,
}

impl Placement {
    fn of(parts: &[Part]) -> Self {
        let drawn =
            parts.iter().flat_map(|part| part.indices.iter().map(|&index| part.points[index as usize].position));
        let (low, high) =
            drawn.fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(low, high), p| (low.min(p), high.max(p)));
        Self { centre: low.midpoint(high), radius: (low.distance(high) / 2.0).max(f64::MIN_POSITIVE) }
    }

    /// Negating z turns right-handed into left-handed, and leaves the model's left on its left.
    fn apply(&self, point: &Point) -> (Vec3, Vec3) {
        let flip = Vec3::new(1.0, 1.0, -1.0);
        (((point.position - self.centre) / self.radius).as_vec3() * flip, point.normal.normalize_or_zero() * flip)
    }
}

fn is_lit(part: &Part) -> bool {
    part.has_normals && !part.finish.unlit
}

fn meshes_of(part: &Part, placement: &Placement) -> Result<Vec<Mesh>> {
    let format = VertexFormat {
        normal: is_lit(part),
        diffuse: part.has_colors || !is_lit(part),
        uv_sets: part.finish.texture.is_some().into(),
        ..VertexFormat::default()
    };
    let vertex = |index: u32| {
        let point = &part.points[index as usize];
        let (position, normal) = placement.apply(point);
        let channels = (point.color * part.finish.color * 255.0).round().to_array();
        let mut vertex =
            Vertex { position, normal, diffuse: channels.map(|channel| channel as u8).into(), ..Vertex::default() };
        vertex.uv[0] = point.uv;
        vertex
    };
    let corners = part.primitive.corners();
    let meshes = split(&part.indices, corners).into_iter().map(|mut piece| {
        // Direct3D's front faces are clockwise.
        piece.indices.chunks_exact_mut(corners).for_each(|primitive| primitive[1..].reverse());
        let vertices = Vertices::new(format, piece.vertices.into_iter().map(vertex).collect())?;
        Ok(Mesh { primitive: part.primitive, vertices, indices: Some(piece.indices) })
    });
    meshes.collect()
}

/// Every state that differs from one part to another.
fn settings_for(part: &Part) -> Vec<Command> {
    let finish = &part.finish;
    // Ambient light never takes a vertex's colour, so the material holds their mean.
    let mean = part.points.iter().map(|point| point.color).sum::<Vec4>() / part.points.len() as f32;
    let material = Material {
        diffuse: finish.color,
        ambient: finish.color * mean,
        specular: finish.specular.extend(1.0),
        emissive: finish.emissive.extend(1.0),
        power: finish.power,
    };
    let cutoff = match finish.coverage {
        Coverage::Cutout(cutoff) => Some((cutoff * 255.0).ceil().min(255.0) as u32),
        Coverage::Opaque | Coverage::Translucent => None,
    };
    let translucent = finish.coverage == Coverage::Translucent;
    let render_states = [
        RenderState::SpecularEnable(is_lit(part) && finish.power > 0.0 && finish.specular != Vec3::ZERO),
        RenderState::AlphaTestEnable(cutoff.is_some()),
        RenderState::AlphaRef(cutoff.unwrap_or(0)),
        RenderState::AlphaBlendEnable(translucent),
        RenderState::ZWriteEnable(!translucent),
    ];
    let stage_states = [
        StageState::AddressU(finish.address[0]),
        StageState::AddressV(finish.address[1]),
        StageState::MagFilter(if finish.blocky { MagFilter::Point } else { MagFilter::Linear }),
    ];
    let changes =
        render_states.map(Change::Render).into_iter().chain(stage_states.map(|state| Change::Stage(0, state)));
    let changes = changes.chain([Change::Material(Some(material))]);
    changes.map(Command::Set).chain([Command::Texture(0, finish.texture.clone())]).collect()
}

/// The lights, and the states that all parts share.
fn lights_and_states() -> [Change; 9] {
    let key = Light::directional([0.72, 0.69, 0.63], [0.1, -0.65, 0.75]);
    let fill = Light { specular: false, ..Light::directional([0.3, 0.32, 0.37], [-0.95, -0.1, 0.0]) };
    let back = Light { specular: false, ..Light::directional([0.45, 0.45, 0.47], [0.6, -0.15, -0.75]) };
    [
        Change::Lights(vec![key, fill, back]),
        Change::Light(LightState::Ambient(AMBIENT)),
        // Files are careless about winding, and many surfaces are meant to show from both sides.
        Change::Render(RenderState::CullMode(Cull::None)),
        Change::Render(RenderState::AlphaFunc(Compare::GreaterEqual)),
        Change::Render(RenderState::SrcBlend(Blend::SrcAlpha)),
        Change::Render(RenderState::DestBlend(Blend::InvSrcAlpha)),
        Change::Stage(0, StageState::AlphaOp(TextureOp::Modulate)),
        Change::Stage(0, StageState::MinFilter(MinFilter::Linear)),
        Change::Stage(0, StageState::MipFilter(MipFilter::Point)),
    ]
}

/// The nearest camera that keeps the whole model in view all through a turn about the y axis.
fn camera(scene: &Scene) -> [Change; 2] {
    let aspect = TARGET.width as f32 / TARGET.height as f32;
    let back = TOWARDS_CAMERA.normalize();
    let right = back.cross(Vec3::Y).normalize();
    let up = right.cross(back);
    let slope = (FIELD_OF_VIEW / 2.0).tan() * FILL;
    // A point p is inside one side of the view if the camera is at least p·side away.
    let sides = [right / (slope * aspect), up / slope, -up / slope].map(|side| side + back);
    // Turning p about y makes that product largest when its level part lines up with the side's.
    let level_and_y = |v: Vec3| Vec2::new(v.xz().length(), v.y);
    let sides = sides.map(level_and_y);
    let positions =
        scene.meshes.values().flat_map(|mesh| mesh.vertices.iter()).map(|vertex| level_and_y(vertex.position));
    let distance = positions.flat_map(|p| sides.map(|side| side.dot(p))).fold(1.5, f32::max);
    let (near, far) = ((distance - 1.0) / 2.0, distance + 2.0);
    [
        Change::Transform(Transform::View, Mat4::look_at_lh(back * distance, Vec3::ZERO, Vec3::Y)),
        Change::Transform(Transform::Projection, Mat4::perspective_lh(FIELD_OF_VIEW, aspect, near, far)),
    ]
}
