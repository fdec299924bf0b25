//! Fragments with error bounds: intervals of interpolated values, and tests that may either pass or fail.

use std::hash::{DefaultHasher, Hash, Hasher};

use hal6_api::glam::DVec4;
use hal6_api::{DepthBuffer, DepthStencil, FogMode};
use hal6_golden_model::stages::color::{code, pack, saturate, unpack};
use hal6_golden_model::stages::context::Context;
use hal6_golden_model::stages::geometry::vertex::ScreenVertex;
use hal6_golden_model::stages::pixel::{blend, depth, fog, output, stencil, stipple};
use hal6_golden_model::stages::raster::interpolate::{Fragment, Interpolator};
use hal6_golden_model::stages::raster::{Coverage, Weights};

use super::color;
use super::error_budget::{DEPTH, TABLE_FOG};
use super::interpolate::interpolate;
use super::interval::{Interval, TestResult};
use super::outcome::{Outcome, Outcomes};
use crate::texels::TexelBounds;

/// A point, line or triangle that is being drawn.
pub struct Shape<'a> {
    context: &'a Context,
    /// The texture of each live stage.
    textures: &'a [Option<&'a TexelBounds>],
    /// With its darkest colours, and with its brightest.
    ends: [Interpolator; 2],
    /// See [`Outcome::surface`].
    surface: u64,
    /// The depth codes that its fragments may be off.
    depth_error: u32,
}

impl<'a> Shape<'a> {
    pub fn new(context: &'a Context, textures: &'a [Option<&'a TexelBounds>], ends: [Interpolator; 2]) -> Self {
        let (state, vertices) = (&context.state, &ends[0].vertices);
        let z = vertices[0].z;
        let constant_z = context.vertices.format().transformed
            && state.z_enable == DepthBuffer::Z
            && vertices.iter().all(|vertex| vertex.z == z);

        // All TL shapes at the same constant z must get the same depth, so they count as one surface. Any other shape
        // is a surface of its own.
        let mut surface = DefaultHasher::new();
        (state.z_enable, state.z_bias, z.to_bits()).hash(&mut surface);
        if !constant_z {
            (state.texture_perspective, depth::far_w(&state.projection).to_bits()).hash(&mut surface);
            for vertex in vertices {
                [vertex.position.x, vertex.position.y, vertex.z, vertex.rhw].map(f64::to_bits).hash(&mut surface);
            }
        }
        let exact = constant_z && (z <= 0.0 || z >= 1.0);
        Self { context, textures, ends, surface: surface.finish(), depth_error: if exact { 0 } else { DEPTH as u32 } }
    }

    /// Adds to `after` every outcome that a fragment may leave, in a pixel that held `stored`.
    pub fn shade(&self, coverage: &Coverage, stored: Outcome, after: &mut Outcomes) {
        let state = &self.context.state;
        let fragment = self.ends[0].fragment(coverage);
        let Fragment { x, y, vertices, weights, .. } = fragment;
        let z = interpolate(vertices, &coverage.weights, |vertex| DVec4::splat(vertex.z));
        let w = interpolate(vertices, &weights, |vertex| DVec4::splat(vertex.rhw.recip()));
        let diffuse = self.color(&weights, |vertex| vertex.attributes.diffuse);
        let mut specular = self.color(&weights, |vertex| vertex.attributes.specular);
        if state.table_fog.mode != FogMode::None {
            // A step in the table may fall either way, so the distance has the error of a depth too.
            let error = DEPTH / f64::from(DepthStencil::FARTHEST);
            let (z, w) = (z.widened(DVec4::splat(error)), w.widened(w.high * error));
            let factor = z.map2(w, |z, w| DVec4::splat(fog::pixel_factor(state, z.x, w.x, 0.0)));
            specular = specular.with_alpha(factor.off_by(TABLE_FOG).rounded());
        }

        let dest = Interval::over(stored.color.map(unpack));
        let (source, unkeyed) = color::texture_stages(self.context, self.textures, &fragment, diffuse, specular, dest);
        let alphas = code(source.low.w)..=code(source.high.w);
        let survives = unkeyed.and(TestResult::over(
            alphas.map(|alpha| stipple::passes(state, x, y, alpha) && blend::alpha_test(state, alpha)),
        ));
        if survives.may_fail {
            after.allow(stored);
        }
        if !survives.may_pass {
            return;
        }

        let [near, far] = [0, 1].map(|end| depth::fragment_code(state, z.ends()[end].x, w.ends()[end].x));
        let codes = [near.saturating_sub(self.depth_error), (far + self.depth_error).min(DepthStencil::FARTHEST)];
        let depth_test = self.depth_test(codes, stored);
        let tested = |passed| Outcome { stencil: stencil::update(&state.stencil, stored.stencil, passed), ..stored };
        if depth_test.may_fail {
            after.allow(tested(false));
        }
        if depth_test.may_pass {
            let mut outcome = tested(true);
            if stencil::passes(&state.stencil, stored.stencil) {
                let store = |end| output::store(state.target.format, pack(end), output::threshold(state, x, y));
                outcome.color = color::finish(state, source, specular, dest).ends().map(store);
                if depth::writes(state) {
                    (outcome.depth, outcome.surface) = (codes, Some(self.surface));
                }
            }
            after.allow(outcome);
        }
    }

    fn color(&self, weights: &Weights, part: fn(&ScreenVertex) -> DVec4) -> Interval {
        let [darkest, brightest] = self.ends.each_ref().map(|end| interpolate(&end.vertices, weights, part));
        darkest.join(brightest).map(saturate).rounded()
    }

    fn depth_test(&self, [near, far]: [u32; 2], stored: Outcome) -> TestResult {
        let state = &self.context.state;
        if stored.surface == Some(self.surface) {
            return TestResult::over([depth::passes(state, near, near)]);
        }
        // The two extremes, and the closest that the two ranges come to a tie.
        let [stored_near, stored_far] = stored.depth;
        let closest = stored_near.clamp(near, far);
        let pairs = [(near, stored_far), (far, stored_near), (closest, closest.clamp(stored_near, stored_far))];
        TestResult::over(pairs.map(|(incoming, stored)| depth::passes(state, incoming, stored)))
    }
}
