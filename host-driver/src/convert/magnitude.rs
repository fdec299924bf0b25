//! Sorts positions into groups of like size. Each group gets a scale of its own, so that a vertex at 1e30 costs those
//! near the origin no precision.

use hal6_api::Vertex;

/// A group ends where the next size down is smaller by more than 2 to this power.
const WIDEST_GAP: usize = 8;

/// The same, compared with the group's largest.
const WIDEST_GROUP: usize = 16;

/// The biased exponent of a position's largest coordinate.
pub fn exponent(vertex: &Vertex) -> u8 {
    (vertex.position.abs().max_element().to_bits() >> 23) as u8
}

/// The group of each exponent, among those that occur. Groups count from 0, the largest.
pub fn groups(exponents: impl Iterator<Item = u8>) -> [u8; 256] {
    let mut occurs = [false; 256];
    exponents.for_each(|exponent| occurs[usize::from(exponent)] = true);
    let (mut groups, mut group, mut ends) = ([0; 256], 0, None);
    for exponent in (1..256).rev().filter(|&exponent| occurs[exponent]) {
        let (mut largest, smallest) = ends.unwrap_or((exponent, exponent));
        if smallest - exponent > WIDEST_GAP || largest - exponent > WIDEST_GROUP {
            (group, largest) = (group + 1, exponent);
        }
        (groups[exponent], ends) = (group, Some((largest, exponent)));
    }
    // The origin has no size of its own.
    groups[0] = group;
    groups
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_gap_or_too_wide_a_range_starts_a_group() {
        let exponents = [250, 140, 133, 126, 120, 119, 0];
        let groups = super::groups(exponents.into_iter());
        assert_eq!(exponents.map(|exponent| groups[usize::from(exponent)]), [0, 1, 1, 1, 2, 2, 2]);
    }
}
