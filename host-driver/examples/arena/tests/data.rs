//! A tiny game made from nothing: a corridor with a pillar in it, a hidden room, and a player of three squares.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use bytemuck::{Zeroable, bytes_of, cast_slice};
use hal6_api::glam::{Mat3, Vec2, Vec3};
use image::{ImageFormat, Rgba, RgbaImage};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use crate::bsp::{self, FileFace, FileLeaf, FileNode, FileSurface, LIGHT_MAP_SIDE};
use crate::{md3, player};

pub const WALL: [u8; 4] = [255, 128, 0, 255];
/// A quarter of half strength.
const BAKED: u8 = 32;
/// The two corners of each box. The hidden room is in a cluster of its own.
pub const CORRIDOR: [Vec3; 2] = [Vec3::new(0.0, -128.0, 0.0), Vec3::new(768.0, 128.0, 128.0)];
pub const PILLAR: [Vec3; 2] = [Vec3::new(400.0, -40.0, 0.0), Vec3::new(464.0, 40.0, 128.0)];
const HIDDEN_ROOM: [Vec3; 2] = [Vec3::new(900.0, -64.0, 0.0), Vec3::new(1000.0, 64.0, 128.0)];

pub type Files = BTreeMap<String, Vec<u8>>;

fn padded<const N: usize>(name: &str) -> [u8; N] {
    std::array::from_fn(|n| name.as_bytes().get(n).copied().unwrap_or(0))
}

/// The faces of the corridor are numbers 0 to 5, the pillar's 6 to 11, and the hidden room's 12 to 17.
pub fn level() -> Vec<u8> {
    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    for ([min, max], inwards) in [(CORRIDOR, 1.0), (PILLAR, -1.0), (HIDDEN_ROOM, 1.0)] {
        for outward in [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z] {
            let (normal, across) = (-outward * inwards, Vec3::new(outward.y, outward.z, outward.x));
            let chart = Vec2::new((faces.len() % 5) as f32, (faces.len() / 5) as f32) * 24.0 + 0.5;
            let (first, normal_array) = (vertices.len() as u32, normal.into());
            faces.push(FileFace {
                kind: 1,
                vertices: [first, 4],
                indices: [0, 6],
                normal: normal_array,
                ..Zeroable::zeroed()
            });
            vertices.extend([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|uv| {
                let way = outward + across * (2.0 * uv.x - 1.0) + across.cross(normal) * (2.0 * uv.y - 1.0);
                let position = (min.midpoint(max) + way * (max - min) / 2.0).into();
                let light_map_uv = ((chart + uv * 23.0) / LIGHT_MAP_SIDE as f32).into();
                bsp::FileVertex { position, uv: uv.into(), light_map_uv, ..Zeroable::zeroed() }
            }));
        }
    }
    let surface = FileSurface { shader: padded("textures/wall"), flags: 0, contents: 1 };
    let node = FileNode { children: [!1, !0], ..Zeroable::zeroed() };
    let leaves = [(0, [0, 12]), (1, [12, 6])].map(|(cluster, faces)| FileLeaf { cluster, faces, ..Zeroable::zeroed() });
    let leaf_faces: Vec<u32> = (0..18).collect();
    let lumps: [(usize, &[u8]); 11] = [
        (0, br#"{ "classname" "info_player_deathmatch" "origin" "48 0 24" }"#),
        (1, bytes_of(&surface)),
        (2, cast_slice(&[1.0_f32, 0.0, 0.0, 800.0])),
        (3, bytes_of(&node)),
        (4, cast_slice(&leaves)),
        (5, cast_slice(&leaf_faces)),
        (10, cast_slice(&vertices)),
        (11, cast_slice(&[0_u32, 1, 2, 2, 1, 3])),
        (13, cast_slice(&faces)),
        (16, &[2, 0, 0, 0, 1, 0, 0, 0, 0b01, 0b10]),
        (14, &[BAKED; 3 * LIGHT_MAP_SIDE * LIGHT_MAP_SIDE]),
    ];
    let (mut header, mut body) = (bsp::FileHeader { magic: *b"IBSP", version: 46, lumps: [[0; 2]; 17] }, Vec::new());
    for (number, lump) in lumps {
        header.lumps[number] = [size_of_val(&header) + body.len(), lump.len()].map(|bytes| bytes as u32);
        body.extend(lump);
    }
    [bytes_of(&header), &body].concat()
}

/// A square of side 16 that faces backwards. In the second key frame it is 32 units to the left.
pub fn model(tag: &str) -> Vec<u8> {
    let tags = [md3::FileTag { name: padded(tag), origin: [0.0, 0.0, 16.0], axes: Mat3::IDENTITY.to_cols_array() }; 2];
    let vertices = [0, 32].map(|left| {
        let corners = [[8, 8], [-8, 8], [8, -8], [-8, -8]];
        corners.map(|[y, z]| md3::FileVertex { position: [0, 64 * (y + left), 64 * z], normal: [64, 128] })
    });
    let (indices, uvs) = ([0_u32, 1, 2, 2, 1, 3], [[0.5_f32; 2]; 4]);
    let mut mesh = md3::FileMesh { name: padded("square"), frames: 2, vertices: 4, triangles: 2, ..Zeroable::zeroed() };
    mesh.triangles_at = size_of_val(&mesh) as u32;
    mesh.uvs_at = mesh.triangles_at + size_of_val(&indices) as u32;
    mesh.vertices_at = mesh.uvs_at + size_of_val(&uvs) as u32;
    let mut header =
        md3::FileHeader { magic: *b"IDP3", version: 15, frames: 2, tags: 1, meshes: 1, ..Zeroable::zeroed() };
    header.tags_at = size_of_val(&header) as u32;
    header.meshes_at = header.tags_at + size_of_val(&tags) as u32;
    [bytes_of(&header), bytes_of(&tags), bytes_of(&mesh), bytes_of(&indices), bytes_of(&uvs), bytes_of(&vertices)]
        .concat()
}

/// An image with one colour in its left half and another in its right.
fn image(halves: [[u8; 4]; 2]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_fn(64, 64, |x, _| Rgba(halves[x as usize / 32])).write_to(&mut bytes, ImageFormat::Tga).unwrap();
    bytes.into_inner()
}

pub fn files() -> Files {
    let of_player = |name: &str| format!("{}/{name}", player::FOLDER);
    let mut files = Files::from([
        ("maps/test.bsp".into(), level()),
        ("textures/wall.tga".into(), image([WALL; 2])),
        ("skin.tga".into(), image([[0, 0, 255, 255]; 2])),
        ("gfx/2d/bigchars.tga".into(), image([[0; 4]; 2])),
        (of_player("icon_default.tga"), image([[0, 255, 0, 255], [0; 4]])),
        (of_player("animation.cfg"), "0 2 2 1\n".repeat(25).into()),
        (of_player("lower_2.md3"), model("tag_torso")),
        (of_player("upper.md3"), model("tag_head")),
        (of_player("head.md3"), model("")),
    ]);
    for part in ["lower", "upper", "head"] {
        files.insert(of_player(&format!("{part}_default.skin")), "square,skin.tga".into());
    }
    files
}

/// A folder that holds the files in one archive.
pub fn install(files: &Files) -> TempDir {
    let folder = TempDir::new().unwrap();
    let mut archive = zip::ZipWriter::new(std::fs::File::create(folder.path().join("pak0.pk3")).unwrap());
    for (name, bytes) in files {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap();
    folder
}
