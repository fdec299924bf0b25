//! Gives triangles the normals that their file left out.

use std::collections::HashMap;

use hal6_api::glam::DVec3;

use super::{Part, Point};
use crate::Result;
use crate::limits::Budget;

/// The crease of flat shading: only faces in one plane share a normal.
pub const FLAT: f32 = 0.001;

/// Faces that meet at one position and point much the same way. They share a normal there.
struct Patch {
    first: DVec3,
    sum: DVec3,
}

/// Gives a normal to every vertex that has none, or one that points nowhere.
///
/// Faces within `crease` radians of each other are smooth; a vertex on a sharper edge is doubled.
pub fn complete(part: &mut Part, crease: f32) -> Result<()> {
    let usable = |point: &Point| part.has_normals && point.normal.try_normalize().is_some();
    if part.points.iter().all(usable) {
        return Ok(());
    }
    let threshold = f64::from(crease).cos();
    let mut patches: Vec<Patch> = Vec::new();
    let mut patches_at: HashMap<[u64; 3], Vec<usize>> = HashMap::new();
    let mut corners: Vec<(u32, Option<usize>)> = Vec::new();

    for triangle in part.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| part.points[index as usize].position);
        // Its length is twice the face's area, so large faces count for more.
        let weighted = (b - a).cross(c - a);
        let facing = weighted.normalize_or(DVec3::Y);
        for index in triangle {
            let point = &part.points[*index as usize];
            let patch = (!usable(point)).then(|| {
                let here = patches_at.entry(point.position.to_array().map(f64::to_bits)).or_default();
                // Looking only at the latest few keeps the tip of a fine cone from taking quadratic time.
                let alike =
                    here.iter().rev().take(32).copied().find(|&patch| patches[patch].first.dot(facing) >= threshold);
                let patch = alike.unwrap_or_else(|| {
                    here.push(patches.len());
                    patches.push(Patch { first: facing, sum: DVec3::ZERO });
                    patches.len() - 1
                });
                patches[patch].sum += weighted;
                patch
            });
            corners.push((*index, patch));
        }
        // Each patch is a vertex at least.
        Budget::default().add_geometry(patches.len(), 0)?;
    }

    let with_normal = |(index, patch): (u32, Option<usize>)| {
        let point = part.points[index as usize];
        let made = patch.map(|patch| patches[patch].sum.normalize_or(patches[patch].first).as_vec3());
        Point { normal: made.unwrap_or(point.normal), ..point }
    };
    let (distinct, indices) = super::index(corners);
    Budget::default().add_geometry(distinct.len(), 0)?;
    (part.points, part.indices) = (distinct.into_iter().map(with_normal).collect(), indices);
    part.has_normals = true;
    Ok(())
}
