//! Adds to a finished scene what programs send by accident, and names it for the record of coverage.

use hal6_api::RenderState as R;
use hal6_api::glam::{Vec2, Vec3};
use hal6_api::{Antialias, Change, MagFilter, MinFilter, Rop2, StageState, Vertex, Vertices};
use hal6_golden_model::stages::geometry::assembly;
use hal6_scene::{Command, Mesh, Scene};

use super::dice::Dice;

const NOT_FINITE: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

pub fn add(dice: &mut Dice, scene: &mut Scene) {
    scene.meshes.values_mut().for_each(|mesh| spoil_mesh(dice, mesh));
    for mut command in std::mem::take(&mut scene.commands) {
        match &mut command {
            Command::Draw(..) if dice.chance(0.1) => scene.commands.extend(ignored_states(dice).map(Command::Set)),
            Command::Set(Change::Viewport(viewport)) if dice.chance(0.05) => viewport.max_z = viewport.min_z,
            Command::Set(Change::Material(Some(material))) if dice.chance(0.05) => {
                material.power = dice.pick(&[128.0, 1000.0, 30_000.0]);
            }
            Command::Set(Change::Stage(_, state)) if dice.chance(0.1) => match state {
                StageState::MagFilter(filter @ MagFilter::Linear) => *filter = dice.pick(&MagFilter::ALL[2..]),
                StageState::MinFilter(filter @ MinFilter::Linear) => *filter = MinFilter::Anisotropic,
                _ => {}
            },
            _ => {}
        }
        scene.commands.push(command);
    }
}

/// Two quality hints, or a state that cannot be honoured and then its default.
fn ignored_states(dice: &mut Dice) -> impl Iterator<Item = Change> + use<> {
    let pairs = [
        [R::Antialias(Antialias::SortIndependent), R::Anisotropy(4)],
        [R::EdgeAntialias(true), R::TranslucentSortIndependent(true)],
        [true, false].map(R::ZVisible),
        [true, false].map(R::MonoEnable),
        [Rop2::XorPen, Rop2::CopyPen].map(R::Rop2),
        [0, u32::MAX].map(R::PlaneMask),
    ];
    dice.pick(&pairs).into_iter().map(Change::Render)
}

fn spoil_mesh(dice: &mut Dice, mesh: &mut Mesh) {
    let (format, mut vertices) = (mesh.vertices.format(), mesh.vertices.to_vec());
    if format.transformed && dice.chance(0.06) {
        let shift = dice.pick(&[12_000.0, -12_000.0, 1e30]);
        vertices.iter_mut().for_each(|vertex| vertex.position.z += shift);
    }
    if dice.chance(0.05) {
        let shift = Vec2::new(dice.pick(&[10_000.0, -30_001.0]), dice.pick(&[0.0, 8191.0]));
        vertices.iter_mut().flat_map(|vertex| &mut vertex.uv).for_each(|uv| *uv += shift);
    }
    if dice.chance(0.15) {
        let number = dice.count(0..=vertices.len() - 1);
        make_undrawable(dice, &mut vertices[number]);
    }
    if dice.chance(0.2) {
        let mut unused = Vertex { position: dice.vector(-1.0, 1.0) * dice.pick(&[1e4, 1e9, 3e38]), ..vertices[0] };
        if dice.chance(0.5) {
            make_undrawable(dice, &mut unused);
        }
        // After a list of lines or triangles, it starts a primitive that is never finished.
        let is_left_over = mesh.primitive == mesh.primitive.list() && mesh.primitive.corners() > 1 && dice.chance(0.5);
        match (&mut mesh.indices, is_left_over) {
            (Some(indices), true) => indices.push(vertices.len() as u16),
            (indices @ None, false) => *indices = Some(Vec::from_iter(0..vertices.len() as u16)),
            _ => {}
        }
        vertices.push(unused);
    }
    mesh.vertices = Vertices::new(format, vertices).expect("it has the same format, and few vertices");
}

/// Spoils one field. If the vertex's format lacks that field, it stays drawable.
fn make_undrawable(dice: &mut Dice, vertex: &mut Vertex) {
    let number = dice.pick(&NOT_FINITE);
    match dice.count(0..=4) {
        0 => vertex.position[dice.count(0..=2)] = number,
        1 => vertex.normal[dice.count(0..=2)] = number,
        2 => vertex.uv[0][dice.count(0..=1)] = number,
        3 => vertex.rhw = number,
        _ => vertex.rhw = -dice.real(0.1, 2.0),
    }
}

/// Each kind of odd mesh, and whether one with `count` primitives is of it.
pub fn mesh_kinds(mesh: &Mesh, count: usize) -> [(&'static str, bool); 10] {
    let mut is_used = vec![false; mesh.vertices.len()];
    let corners = (0..count).flat_map(|number| assembly::corners(mesh.primitive, mesh.indices.as_deref(), number));
    corners.for_each(|index| is_used[index] = true);
    let any = |used: bool, test: fn(&Vertex) -> bool| {
        mesh.vertices.iter().zip(&is_used).any(|(vertex, &is_used)| is_used == used && test(vertex))
    };
    let length = mesh.indices.as_ref().map_or(mesh.vertices.len(), Vec::len);
    let transformed = mesh.vertices.format().transformed;
    [
        ("position not finite", any(true, |vertex| !vertex.position.is_finite())),
        ("normal not finite", any(true, |vertex| !vertex.normal.is_finite())),
        ("uv not finite", any(true, |vertex| !vertex.uv[0].is_finite())),
        ("rhw not finite", any(true, |vertex| !vertex.rhw.is_finite())),
        ("rhw negative", any(true, |vertex| vertex.rhw.is_finite() && vertex.rhw < 0.0)),
        ("z beyond 10,000", transformed && any(true, |vertex| vertex.is_drawable() && vertex.position.z.abs() > 1e4)),
        ("uv beyond 8,192", any(true, |vertex| vertex.is_drawable() && vertex.uv[0].abs().max_element() > 8192.0)),
        ("unused and huge", any(false, |vertex| vertex.position.abs().cmpgt(Vec3::splat(1e8)).any())),
        ("unused and not drawable", any(false, |vertex| !vertex.is_drawable())),
        ("incomplete primitive", length > mesh.primitive.index_count(count)),
    ]
}

/// Each kind of odd state, and whether a change is of it.
pub fn change_kinds(change: &Change) -> [(&'static str, bool); 4] {
    let mut hints = hal6_api::IgnoredHints::default();
    hints.note(change);
    [
        ("quality hint", hints.warning().is_some()),
        ("ZVISIBLE on and off", *change == Change::Render(R::ZVisible(true))),
        ("MinZ = MaxZ", matches!(change, Change::Viewport(viewport) if viewport.min_z == viewport.max_z)),
        ("power above 8,192", matches!(change, Change::Material(Some(material)) if material.power > 8192.0)),
    ]
}
