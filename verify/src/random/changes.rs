//! Random changes to textures and meshes that already exist.

use hal6_api::{Color, Format, Rect, Target, Texture, Vertices};
use hal6_golden_model::stages::texture::texel;
use hal6_scene::{Command, Mesh, Scene};

use super::dice::Dice;
use super::textures::noise;

/// The formats that a target can be copied to.
pub const COPY_FORMATS: [Format; 7] = [
    Format::A8R8G8B8,
    Format::X8R8G8B8,
    Format::R5G6B5,
    Format::X1R5G5B5,
    Format::A1R5G5B5,
    Format::A4R4G4B4,
    Format::R3G3B2,
];

/// A rectangle of at most `most` columns and rows, on a surface of this size. It often touches an edge.
pub fn rect(dice: &mut Dice, size: (u32, u32), most: (u32, u32)) -> Rect {
    let [(x, width), (y, height)] = [(size.0, most.0), (size.1, most.1)].map(|(side, most)| {
        let most = side.min(most) as usize;
        let length = dice.count(1..=most).max(dice.count(1..=most)) as u32;
        let start = dice.count(0..=(side - length) as usize) as u32;
        (dice.mostly(0.7, start, &[0, side - length]), length)
    });
    Rect { x, y, width, height }
}

/// Updates part of a level of the named texture: from a new one, or now and then from one in use.
pub fn update(dice: &mut Dice, scene: &mut Scene, name: &str) -> Command {
    let texture = &scene.textures[name];
    let format = texture.format();
    let level = if dice.chance(0.7) { 0 } else { dice.count(0..=texture.levels().len() - 1) };
    let size = texture.level_size(level);
    let fits = |other: &Texture| other.format() == format && other.width() <= size.0 && other.height() <= size.1;
    let in_use = scene.textures.iter().find(|&(other, from)| other != name && fits(from) && !format.is_compressed());
    let (from, x, y) = match in_use.filter(|_| dice.chance(0.5)) {
        Some((from, other)) => {
            let [x, y] = [size.0 - other.width(), size.1 - other.height()].map(|room| dice.count(0..=room as usize));
            (from.clone(), x as u32, y as u32)
        }
        None => {
            let mut to = rect(dice, size, (12, 12));
            if format.is_compressed() {
                to = Rect::new(to.x & !3, to.y & !3, size.0.min(4), size.1.min(4));
            }
            let from = format!("texture{}", scene.textures.len());
            let patch = noise(dice, format, [to.width, to.height], 1, 0.0);
            scene.textures.insert(from.clone(), patch);
            (from, to.x, to.y)
        }
    };
    Command::UpdateTexture { texture: name.into(), from, level, x, y }
}

/// Replaces a run of palette entries, which holds that of the first texel.
pub fn palette(dice: &mut Dice, name: &str, texture: &Texture) -> Command {
    let (count, used) = (dice.pick(&[1, 3, 40, 101, 256]), usize::from(texture.levels()[0][0]));
    let first = used.saturating_sub(dice.count(0..=count - 1)).min(256 - count);
    Command::Palette { texture: name.into(), first, colors: (0..count).map(|_| Color(dice.color())).collect() }
}

/// Another colour key: none, the declared one, or one of the texels.
pub fn color_key(dice: &mut Dice, texture: &Texture, present: Option<u32>) -> Option<u32> {
    let Rect { x, y, .. } = rect(dice, texture.level_size(0), (1, 1));
    let keys = [None, texture.color_key(), Some(texel::raw(texture, 0, x, y))];
    let others: Vec<_> = keys.into_iter().filter(|&key| key != present).collect();
    dice.pick(&others)
}

/// Copies part of a target into the named texture.
pub fn copy(dice: &mut Dice, target: Target, name: &str, texture: &Texture) -> Command {
    let to = rect(dice, texture.level_size(0), (target.width, target.height));
    let [x, y] = [target.width - to.width, target.height - to.height].map(|room| dice.count(0..=room as usize) as u32);
    Command::CopyToTexture { texture: name.into(), source: Rect { x, y, ..to }, x: to.x, y: to.y }
}

/// Moves and recolours a run of vertices that holds one that is drawn. They stay within the mesh's bounds.
pub fn update_vertices(dice: &mut Dice, name: &str, mesh: &Mesh) -> Command {
    let all = &mesh.vertices;
    let drawn = match &mesh.indices {
        Some(indices) => usize::from(dice.pick(indices)),
        None => dice.count(0..=all.len() - 1),
    };
    let run = drawn.saturating_sub(dice.count(0..=3))..all.len().min(drawn + dice.count(1..=4));
    let mut vertices = all[run.clone()].to_vec();
    for vertex in &mut vertices {
        vertex.position = vertex.position.lerp(dice.pick(all).position, dice.real(0.2, 0.8));
        (vertex.diffuse, vertex.uv) = (Color(dice.color()), dice.pick(all).uv);
    }
    let vertices = Vertices::new(all.format(), vertices).expect("each lies between two valid vertices");
    Command::UpdateVertices { mesh: name.into(), first: run.start, vertices }
}

/// Spreads a mesh's vertices over a large buffer, whose others are never drawn.
pub fn scatter(dice: &mut Dice, mesh: &mut Mesh) {
    let count = mesh.vertices.len();
    let stride = dice.count(100..=400) / count;
    let mut vertices: Vec<_> = (0..count * stride).map(|_| dice.pick(&mesh.vertices)).collect();
    let positions: Vec<_> = (0..count).map(|number| number * stride + dice.count(0..=stride - 1)).collect();
    for (&position, &vertex) in positions.iter().zip(mesh.vertices.iter()) {
        vertices[position] = vertex;
    }
    let indices = mesh.indices.take().unwrap_or_else(|| (0..count as u16).collect());
    mesh.indices = Some(indices.into_iter().map(|index| positions[usize::from(index)] as u16).collect());
    mesh.vertices = Vertices::new(mesh.vertices.format(), vertices).expect("they are the mesh's own vertices");
}
