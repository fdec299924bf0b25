//! Cuts a polygon, convex or not, into triangles.

use hal6_api::glam::DVec3;

use crate::{Error, Result};

/// The most corners in a polygon. Cutting off ears can take time in the square of their number.
const MOST_CORNERS: usize = 10_000;

/// The numbers of the corners of triangles that cover the polygon, and wind the way it does.
pub fn triangulate(polygon: &[DVec3]) -> Result<Vec<usize>> {
    if polygon.len() > MOST_CORNERS {
        return Err(Error::input(format!("a polygon has {} corners, past the limit of {MOST_CORNERS}", polygon.len())));
    }
    let corners: Vec<DVec3> = polygon.iter().map(|corner| corner - polygon[0]).collect();
    let fan_normals = corners[1..].windows(2).map(|edge| edge[0].cross(edge[1]));
    let normal = fan_normals.clone().sum::<DVec3>().normalize_or(DVec3::Z);
    if fan_normals.clone().all(|triangle| triangle.dot(normal) >= 0.0) {
        // No triangle of the fan folds back over another.
        return Ok((2..polygon.len()).flat_map(|last| [0, last - 1, last]).collect());
    }

    let (across, along) = normal.any_orthonormal_pair();
    let flat: Vec<f64> = corners.iter().flat_map(|corner| [corner.dot(across), corner.dot(along)]).collect();
    let ears = earcutr::earcut(&flat, &[], 2).map_err(|_| Error::input("a polygon cannot be cut into triangles"))?;
    let wound = ears.as_chunks().0.iter().flat_map(|&[a, b, c]| {
        let agrees = (corners[b] - corners[a]).cross(corners[c] - corners[a]).dot(normal) >= 0.0;
        if agrees { [a, b, c] } else { [a, c, b] }
    });
    Ok(wound.collect())
}
