//! Reads an MD3 model, which stores every vertex in every key frame, and interpolates between those frames.

use std::f32::consts::TAU;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use hal6_api::glam::{Mat3, Mat4, Quat, Vec3};
use hal6_api::{ModelVertex, Vertices};

use crate::pak::Paks;
use crate::records::{header, name, records};

pub struct Model {
    pub meshes: Vec<Mesh>,
    frames: usize,
    /// The places where other models are attached, frame after frame.
    tags: Vec<FileTag>,
}

pub struct Mesh {
    pub name: String,
    pub indices: Vec<u16>,
    uvs: Vec<[f32; 2]>,
    /// Frame after frame.
    vertices: Vec<FileVertex>,
}

/// A moment between two key frames.
#[derive(Clone, Copy)]
pub struct Pose {
    pub frames: [usize; 2],
    pub blend: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FileHeader {
    pub magic: [u8; 4],
    pub version: u32,
    pub name_and_flags: [u8; 68],
    pub frames: u32,
    pub tags: u32,
    pub meshes: u32,
    pub skins: u32,
    pub frames_at: u32,
    pub tags_at: u32,
    pub meshes_at: u32,
    pub length: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FileTag {
    pub name: [u8; 64],
    pub origin: [f32; 3],
    pub axes: [f32; 9],
}

/// Its offsets count from its own start.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FileMesh {
    pub magic: [u8; 4],
    pub name: [u8; 64],
    pub flags: u32,
    pub frames: u32,
    pub shaders: u32,
    pub vertices: u32,
    pub triangles: u32,
    pub triangles_at: u32,
    pub shaders_at: u32,
    pub uvs_at: u32,
    pub vertices_at: u32,
    pub length: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FileVertex {
    /// In 64ths of a unit.
    pub position: [i16; 3],
    /// The angles from z and about z, in 256ths of a turn.
    pub normal: [u8; 2],
}

impl Model {
    pub fn load(paks: &mut Paks, file: &str) -> Result<Self> {
        Self::parse(&paks.read(file)?).with_context(|| format!("{file} is corrupt"))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let file: FileHeader = header(bytes)?;
        ensure!(&file.magic == b"IDP3" && file.version == 15 && file.frames > 0, "it is not an MD3 model");
        let tags = records(bytes, file.tags_at, file.tags.saturating_mul(file.frames), "the tags")?;
        let (mut meshes, mut rest, mut skip) = (Vec::new(), bytes, file.meshes_at);
        for _ in 0..file.meshes {
            rest = rest.get(skip as usize..).filter(|_| skip > 0).context("a mesh is out of range")?;
            let mesh: FileMesh = header(rest)?;
            let indices: Vec<u32> = records(rest, mesh.triangles_at, mesh.triangles.saturating_mul(3), "the indices")?;
            ensure!(indices.iter().all(|&index| index < mesh.vertices.min(1 << 16)), "an index is out of range");
            meshes.push(Mesh {
                name: name(&mesh.name),
                indices: indices.iter().map(|&index| index as u16).collect(),
                uvs: records(rest, mesh.uvs_at, mesh.vertices, "the texture coordinates")?,
                vertices: records(rest, mesh.vertices_at, mesh.vertices.saturating_mul(file.frames), "the vertices")?,
            });
            skip = mesh.length;
        }
        Ok(Self { meshes, frames: file.frames as usize, tags })
    }

    /// The matrix of whatever is attached to a tag.
    pub fn tag(&self, wanted: &str, pose: Pose) -> Result<Mat4> {
        let count = self.tags.len() / self.frames;
        let [from, to] = self.key_frames(pose)?.map(|frame| {
            let tag = self.tags[frame * count..][..count].iter().find(|tag| name(&tag.name) == wanted)?;
            Some((Quat::from_mat3(&Mat3::from_cols_array(&tag.axes)).normalize(), Vec3::from(tag.origin)))
        });
        let (from, to) = from.zip(to).with_context(|| format!("the model has no {wanted}"))?;
        Ok(Mat4::from_rotation_translation(from.0.lerp(to.0, pose.blend), from.1.lerp(to.1, pose.blend)))
    }

    pub fn vertices(&self, mesh: &Mesh, pose: Pose) -> Result<Vertices> {
        let [from, to] = self.key_frames(pose)?.map(|frame| &mesh.vertices[frame * mesh.uvs.len()..]);
        let vertex = |((from, to), &uv): ((&FileVertex, &FileVertex), &[f32; 2])| ModelVertex {
            position: from.position().lerp(to.position(), pose.blend),
            normal: from.normal().lerp(to.normal(), pose.blend).normalize_or(Vec3::Z),
            uv: uv.into(),
        };
        Ok(Vertices::from_typed(&from.iter().zip(to).zip(&mesh.uvs).map(vertex).collect::<Vec<_>>())?)
    }

    fn key_frames(&self, pose: Pose) -> Result<[usize; 2]> {
        let last = pose.frames[0].max(pose.frames[1]);
        ensure!(last < self.frames, "an animation needs frame {last} of a model that has {}", self.frames);
        Ok(pose.frames)
    }
}

impl FileVertex {
    fn position(&self) -> Vec3 {
        Vec3::from(self.position.map(f32::from)) / 64.0
    }

    fn normal(&self) -> Vec3 {
        let [tilt, turn] = self.normal.map(|angle| f32::from(angle) * TAU / 256.0);
        Vec3::new(turn.cos() * tilt.sin(), turn.sin() * tilt.sin(), tilt.cos())
    }
}
