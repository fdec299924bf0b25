//! Reads a Quake 3 level. Every index is checked here, so the rest of the program can trust them.

use anyhow::{Context, Result, bail, ensure};
use bytemuck::{Pod, Zeroable};
use hal6_api::glam::{Vec2, Vec3};

use crate::pak::Paks;
use crate::patch;
use crate::records::{header, name, records, span};

pub const LIGHT_MAP_SIDE: usize = 128;
/// No level reaches farther from the origin.
const MAX_COORDINATE: f32 = 131_072.0;

pub struct Level {
    pub name: String,
    pub surfaces: Vec<Surface>,
    /// The faces of the level's fixed part, in the order of the leaves, which keeps neighbours together.
    pub faces: Vec<Face>,
    /// The BSP tree. Its root is the first.
    pub nodes: Vec<Node>,
    pub leaves: Vec<Leaf>,
    pub light_maps: Vec<Vec<[u8; 3]>>,
    /// The potentially visible set: for each cluster of leaves, a bit for each cluster that it may see.
    pub pvs: Vec<Vec<u8>>,
    pub spawn_points: Vec<Vec3>,
    bounds: Bounds,
}

/// What faces are made of.
pub struct Surface {
    pub shader: String,
    pub is_drawn: bool,
    pub is_liquid: bool,
}

pub struct Face {
    pub surface: usize,
    pub light_map: Option<usize>,
    pub corners: Vec<Corner>,
    /// Clockwise, as seen from the front.
    pub triangles: Vec<[u16; 3]>,
    pub bounds: Bounds,
    /// The plane of a flat face.
    pub plane: Option<Plane>,
}

#[derive(Clone, Copy, Default)]
pub struct Corner {
    pub position: Vec3,
    pub uv: Vec2,
    pub light_map_uv: Vec2,
    /// From 0 to 255.
    pub color: Vec3,
    pub alpha: f32,
}

pub struct Node {
    pub plane: Plane,
    pub front: Child,
    pub back: Child,
}

#[derive(Clone, Copy)]
pub enum Child {
    Node(usize),
    Leaf(usize),
}

pub struct Leaf {
    /// A leaf inside a wall has none.
    pub cluster: Option<usize>,
    pub faces: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Plane {
    normal: Vec3,
    offset: f32,
}

impl Plane {
    /// How far in front a point is.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}

#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let empty = Self { min: Vec3::MAX, max: Vec3::MIN };
        points.into_iter().fold(empty, |Self { min, max }, point| Self { min: min.min(point), max: max.max(point) })
    }

    pub fn is_within(&self, distance: f32, other: &Self) -> bool {
        (self.min - other.max).max(other.min - self.max).max_element() <= distance
    }
}

impl Face {
    pub fn each_triangle(&self) -> impl Iterator<Item = [&Corner; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| &self.corners[usize::from(index)]))
    }
}

/// The file stores light at a quarter of its strength. A colour that would saturate keeps its hue.
pub fn full_strength(stored: Vec3) -> Vec3 {
    stored * (255.0 / stored.max_element().max(1.0)).min(4.0)
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FileHeader {
    pub magic: [u8; 4],
    pub version: u32,
    /// The offset and length of each of the file's tables.
    pub lumps: [[u32; 2]; 17],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FileSurface {
    pub shader: [u8; 64],
    pub flags: u32,
    pub contents: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FileNode {
    pub plane: u32,
    /// A negative number is the complement of a leaf's.
    pub children: [i32; 2],
    pub bounds: [i32; 6],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FileLeaf {
    pub cluster: i32,
    pub area_and_bounds: [i32; 7],
    /// Each such pair is the first and the count.
    pub faces: [u32; 2],
    pub brushes: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FileVertex {
    pub position: [f32; 3],
    pub uv: [f32; 2],
    pub light_map_uv: [f32; 2],
    pub normal: [f32; 3],
    pub color: [u8; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FileFace {
    pub surface: u32,
    pub fog: i32,
    pub kind: u32,
    pub vertices: [u32; 2],
    pub indices: [u32; 2],
    pub light_map: i32,
    pub light_map_placement: [u32; 13],
    pub normal: [f32; 3],
    pub patch_size: [u32; 2],
}

impl FileHeader {
    fn lump<T: Pod>(&self, bytes: &[u8], number: usize, what: &str) -> Result<Vec<T>> {
        let [offset, length] = self.lumps[number];
        records(bytes, offset, length / size_of::<T>() as u32, what)
    }
}

impl Level {
    pub fn load(paks: &mut Paks, map: &str) -> Result<Self> {
        let file = format!("maps/{}.bsp", map.to_lowercase());
        ensure!(paks.has(&file), "there is no map {map} among these: {}", paks.list("maps/", ".bsp").join(" "));
        Self::parse(map, &paks.read(&file)?).with_context(|| format!("{file} is corrupt"))
    }

    pub fn parse(map: &str, bytes: &[u8]) -> Result<Self> {
        let file: FileHeader = header(bytes)?;
        ensure!(&file.magic == b"IBSP" && file.version == 46, "it is not a Quake 3 level");
        let surfaces: Vec<_> = file.lump(bytes, 1, "the surfaces")?.iter().map(surface).collect();
        let texels: Vec<[u8; 3]> = file.lump(bytes, 14, "the light maps")?;
        let light_maps: Vec<_> = texels.chunks_exact(LIGHT_MAP_SIDE * LIGHT_MAP_SIDE).map(<[_]>::to_vec).collect();
        let leaf_faces: Vec<u32> = file.lump(bytes, 5, "the leaves' faces")?;
        let (vertices, indices) = (file.lump(bytes, 10, "the vertices")?, file.lump(bytes, 11, "the indices")?);
        let file_faces: Vec<FileFace> = file.lump(bytes, 13, "the faces")?;

        let (mut faces, mut leaves, mut renumbered) = (Vec::new(), Vec::new(), vec![None; file_faces.len()]);
        for leaf in file.lump::<FileLeaf>(bytes, 4, "the leaves")? {
            let mut own = Vec::new();
            for &number in span(&leaf_faces, leaf.faces[0], leaf.faces[1], "a leaf's faces")? {
                let place = renumbered.get_mut(number as usize).context("a leaf's face is out of range")?;
                if place.is_none() {
                    let face = face(&file_faces[number as usize], &vertices, &indices, light_maps.len())?;
                    ensure!(face.surface < surfaces.len(), "a face's surface is out of range");
                    *place = Some(faces.len());
                    faces.push(face);
                }
                own.extend(*place);
            }
            leaves.push(Leaf { cluster: leaf.cluster.try_into().ok(), faces: own });
        }

        let nodes = tree(&file.lump(bytes, 3, "the nodes")?, &file.lump(bytes, 2, "the planes")?, leaves.len())?;
        let pvs = pvs(&file.lump(bytes, 16, "the visible sets")?)?;
        let spawn_points = spawn_points(&name(&file.lump(bytes, 0, "the entities")?));
        let bounds = Bounds::around(faces.iter().flat_map(|face| &face.corners).map(|corner| corner.position));
        Ok(Self { name: map.into(), surfaces, faces, nodes, leaves, light_maps, pvs, spawn_points, bounds })
    }

    /// No two points of the level are farther apart.
    pub fn diameter(&self) -> f32 {
        self.bounds.min.distance(self.bounds.max)
    }
}

fn surface(file: &FileSurface) -> Surface {
    const NO_DRAW: u32 = 0x80;
    const LAVA_SLIME_OR_WATER: u32 = 0x38;
    let (is_drawn, is_liquid) = (file.flags & NO_DRAW == 0, file.contents & LAVA_SLIME_OR_WATER != 0);
    Surface { shader: name(&file.shader), is_drawn, is_liquid }
}

fn corner(file: &FileVertex) -> Result<Corner> {
    ensure!(file.position.iter().all(|value| value.abs() <= MAX_COORDINATE), "a vertex is outside the world");
    // The level's compiler leaves rubbish in coordinates that nothing reads.
    let [uv, light_map_uv] =
        [file.uv, file.light_map_uv].map(|uv| uv.map(|c| if c.abs() < 1e6 { c } else { 0.0 }).into());
    let [red, green, blue, alpha] = file.color.map(f32::from);
    let color = full_strength(Vec3::new(red, green, blue));
    Ok(Corner { position: file.position.into(), uv, light_map_uv, color, alpha })
}

fn face(file: &FileFace, vertices: &[FileVertex], indices: &[u32], light_maps: usize) -> Result<Face> {
    const POLYGON: u32 = 1;
    const PATCH: u32 = 2;
    const MESH: u32 = 3;
    const FLARE: u32 = 4;
    let vertices = span(vertices, file.vertices[0], file.vertices[1], "a face's vertices")?;
    let corners = vertices.iter().map(corner).collect::<Result<Vec<_>>>()?;
    let (corners, triangles) = match file.kind {
        POLYGON | MESH => {
            let indices = span(indices, file.indices[0], file.indices[1], "a face's indices")?;
            ensure!(corners.len() <= 1 << 16, "a face has more vertices than an index can name");
            ensure!(indices.iter().all(|&index| (index as usize) < corners.len()), "an index is out of range");
            (corners, indices.as_chunks().0.iter().map(|triangle| triangle.map(|index| index as u16)).collect())
        }
        PATCH => patch::tessellate(&corners, file.patch_size.map(|side| side as usize))?,
        FLARE => Default::default(),
        other => bail!("a face is of the unknown kind {other}"),
    };
    let normal = Vec3::from(file.normal).try_normalize().filter(|_| file.kind == POLYGON);
    Ok(Face {
        surface: file.surface as usize,
        light_map: file.light_map.try_into().ok().filter(|&number| number < light_maps),
        bounds: Bounds::around(corners.iter().map(|corner| corner.position)),
        plane: normal.zip(corners.first()).map(|(normal, on)| Plane { normal, offset: normal.dot(on.position) }),
        corners,
        triangles,
    })
}

fn tree(nodes: &[FileNode], planes: &[[f32; 4]], leaves: usize) -> Result<Vec<Node>> {
    ensure!(!nodes.is_empty(), "it has no BSP tree");
    // A walk from the root ends, since no node is reached twice.
    let mut reached: Vec<_> = (0..nodes.len()).map(|number| number == 0).collect();
    let mut child = |number: i32| match usize::try_from(number) {
        Ok(node) if reached.get(node) == Some(&false) => {
            reached[node] = true;
            Ok(Child::Node(node))
        }
        Err(_) if (!number as usize) < leaves => Ok(Child::Leaf(!number as usize)),
        _ => bail!("its nodes do not make a tree"),
    };
    let node = |file: &FileNode| {
        let &[x, y, z, offset] = planes.get(file.plane as usize).context("a node's plane is out of range")?;
        let plane = Plane { normal: Vec3::new(x, y, z), offset };
        Ok(Node { plane, front: child(file.children[0])?, back: child(file.children[1])? })
    };
    nodes.iter().map(node).collect()
}

fn pvs(bytes: &[u8]) -> Result<Vec<Vec<u8>>> {
    if bytes.is_empty() {
        return Ok(Vec::new());
    }
    let [clusters, row_bytes]: [u32; 2] = header(bytes)?;
    let rows = span(bytes, 8, clusters.saturating_mul(row_bytes), "the visible sets")?;
    Ok(rows.chunks(row_bytes.max(1) as usize).map(<[u8]>::to_vec).collect())
}

/// Each entity is a list of quoted keys and values, in braces.
fn spawn_points(entities: &str) -> Vec<Vec3> {
    let spawn_point = |entity: &str| {
        let quoted: Vec<_> = entity.split('"').skip(1).step_by(2).collect();
        let value = |key| quoted.as_chunks().0.iter().find(|[name, _]| *name == key).map(|[_, value]| *value);
        value("classname").filter(|class| class.starts_with("info_player_") || class.ends_with("spawn"))?;
        let numbers: Vec<f32> = value("origin")?.split_whitespace().map_while(|word| word.parse().ok()).collect();
        Some(Vec3::from_array(numbers.try_into().ok()?))
    };
    entities.split('}').filter_map(spawn_point).filter(|point| point.is_finite()).collect()
}
