//! The sampler on intervals: all the colours within a small patch of coordinates and levels of detail.

use hal6_api::Stage;
use hal6_api::glam::{BVec4, DVec2, DVec3, DVec4, I64Vec2, Vec4Swizzles};
use hal6_golden_model::stages::color::mix;
use hal6_golden_model::stages::raster::interpolate::{Coordinates, Fragment};
use hal6_golden_model::stages::texture::sampler::{Bump, Levels, SUBTEXELS, Sampler};

use super::error_budget::{BILINEAR, BUMP_OFFSET, COORDINATE, LOD, LUMINANCE};
use super::interpolate::interpolate;
use super::interval::{Interval, TestResult};
use crate::texels::TexelBounds;

/// A patch more texels across than this is not searched: it may give any colour.
const WIDEST_PATCH: i64 = 24;

/// The range of a [`Bump`].
#[derive(Clone, Copy)]
pub struct BumpRange {
    offset: Interval,
    luminance: Interval,
}

impl BumpRange {
    /// The effect of a stage whose texel lies in an interval, or `None` if it is not a bump stage.
    pub fn new(stage: &Stage, texel: Interval) -> Option<Self> {
        stage.color.op.is_bump().then(|| {
            let bumps = texel.corners(BVec4::new(true, false, false, false)).map(|texel| Bump::new(stage, texel));
            let luminance = Interval::over(bumps.map(|bump| DVec4::splat(bump.luminance)));
            Self {
                offset: Interval::over(bumps.map(|bump| padded(bump.offset))),
                luminance: luminance.off_by(LUMINANCE).rounded(),
            }
        })
    }
}

fn padded(uv: DVec2) -> DVec4 {
    uv.extend(0.0).extend(0.0)
}

/// The ratio of each side of the padded texture to that of the texture, which is 1 for a power of two. Hardware pads a
/// texture to powers of two, so the errors of its coordinates grow by this ratio.
fn padding(sampler: Sampler) -> DVec2 {
    let size = sampler.size(0);
    size.map(u32::next_power_of_two).as_dvec2() / size.as_dvec2()
}

/// The texels that a stage may read for a fragment, and whether they get past the colour key.
pub fn sample(
    stage: &Stage,
    texture: &TexelBounds,
    fragment: &Fragment,
    bump: Option<BumpRange>,
) -> (Interval, TestResult) {
    let sampler = Sampler { stage, texture: &texture.low };
    let (set, padding) = (stage.tex_coord_index, padding(sampler));
    let mut uv = interpolate(fragment.vertices, &fragment.weights, |vertex| padded(vertex.attributes.uv[set]))
        .widened(padded(COORDINATE * padding));
    if let Some(bump) = bump {
        uv = uv.map2(bump.offset.widened(padded(BUMP_OFFSET * padding)), |uv, offset| uv + offset);
    }

    let (mut texel, mut unkeyed) = (Interval::EMPTY, TestResult::default());
    for Levels { level, fraction, bilinear } in choices(sampler, fragment) {
        let patch = |level| uv.ends().map(|end| sampler.position(level, end.xy()));
        // A filter's result rises with each texel, so the least and the greatest texels bound it.
        let read = |level| {
            let read = |texture| filter(Sampler { stage, texture }, level, patch(level), bilinear);
            texture.high.iter().map(read).fold(read(&texture.low), Interval::join)
        };
        let mut color = read(level);
        if fraction > 0.0 {
            color = color.map2(read(level + 1), |finer, coarser| mix(finer, coarser, fraction)).rounded();
        }
        texel = texel.join(color);
        match grid(patch(level), 0) {
            _ if sampler.texture.color_key().is_none() => unkeyed.allow(true),
            Some(positions) => {
                for nearest in positions.map(|position| sampler.nearest(level, position)) {
                    let (may_fail, may_pass) =
                        nearest.map_or((false, true), |(x, y)| texture.may_be_keyed(level, x, y));
                    unkeyed =
                        TestResult { may_pass: unkeyed.may_pass || may_pass, may_fail: unkeyed.may_fail || may_fail };
                }
            }
            None => unkeyed = TestResult::over([true, false]),
        }
    }
    let lit = bump.map_or(texel, |bump| texel.map2(bump.luminance, |a, b| a * b).rounded());
    (lit, unkeyed)
}

/// The mip levels and filters that may be chosen: at both ends of the interval of the level of detail, and at each
/// point between them where the choice changes.
fn choices(sampler: Sampler, fragment: &Fragment) -> Vec<Levels> {
    let exact = fragment.coordinates(sampler.stage.tex_coord_index);
    let [low, high] = [-1.0, 1.0].map(|sign: f64| {
        // The coordinates' error is in their slope too.
        let slope = |slope: DVec2, weights: DVec3| {
            (slope.abs() + sign * COORDINATE * padding(sampler) * weights.abs().element_sum()).max(DVec2::ZERO)
        };
        let (ddx, ddy) = (slope(exact.ddx, fragment.weights.ddx), slope(exact.ddy, fragment.weights.ddy));
        sampler.lod(&Coordinates { ddx, ddy, ..exact }) + sign * LOD
    });
    let whole = (0..sampler.texture.levels().len()).map(|level| level as f64);
    let between = whole.chain([f64::MIN_POSITIVE]).filter(|lod| (low..=high).contains(lod));
    let mut choices: Vec<_> = [low, high].into_iter().chain(between).map(|lod| sampler.levels(lod)).collect();
    choices.dedup();
    choices
}

/// The colours of a patch of one level.
fn filter(sampler: Sampler, level: usize, patch: [I64Vec2; 2], bilinear: bool) -> Interval {
    let search = |patch, phase, bilinear| {
        grid(patch, phase).map_or(Interval::ANY_COLOR, |positions| {
            Interval::over(positions.map(|position| sampler.filter(level, position, bilinear)))
        })
    };
    if !bilinear {
        return search(patch, 0, false);
    }
    // A bilinear surface has its extremes at texel centres, and no rounding takes it past its texels.
    let half = SUBTEXELS / 2;
    let texels = search([patch[0] - half, patch[1] + (half - 1)], 0, false);
    search(patch, half, true).off_by(BILINEAR).rounded().within(texels)
}

/// The corners of a patch, with the rows and columns inside it that lie `phase` steps into a texel.
fn grid([low, high]: [I64Vec2; 2], phase: i64) -> Option<impl Iterator<Item = I64Vec2>> {
    let stops = move |low: i64, high: i64| {
        let next = move |&at: &i64| (at < high).then(|| high.min(at + SUBTEXELS - (at - phase).rem_euclid(SUBTEXELS)));
        std::iter::successors(Some(low), next)
    };
    let positions = stops(low.y, high.y).flat_map(move |y| stops(low.x, high.x).map(move |x| I64Vec2::new(x, y)));
    ((high - low).max_element() <= WIDEST_PATCH * SUBTEXELS).then_some(positions)
}
