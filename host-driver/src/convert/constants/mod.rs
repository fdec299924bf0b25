//! The engine's constants for a draw: matrices joined, lights moved to model space, scales chosen.

mod fog;
mod lighting;
mod processing;
mod transform;

use hal6_api::{Color, Cull, DrawFlags, FogMode, Result, Shade, State};
use hal6_protocol::constants::{DrawConstant, Switches};
use hal6_protocol::layout::Packed;

use super::SourceVertices;
use super::bounds::Bounds;
use super::draw::{Context, Shape};
use lighting::Space;
pub use processing::Processing;
pub use transform::{ClipVolume, Transform};

/// The constants that a draw reads, each with its number.
#[derive(Clone, Debug, Default)]
pub struct Constants(pub Vec<(usize, i64)>);

impl Constants {
    fn put(&mut self, places: std::ops::Range<usize>, values: &[i64]) {
        debug_assert_eq!(places.len(), values.len());
        self.0.extend(places.zip(values.iter().copied()));
    }

    fn set(&mut self, run: DrawConstant, values: &[i64]) {
        self.put(run.places(), values);
    }
}

pub fn of_draw(context: &Context) -> Result<Constants> {
    let Context { state, source, transform, .. } = context;
    let mut constants = Constants::default();
    transform.write(&mut constants, transform::TIE_BIAS);
    if let Some(step) = context.distance.w_step {
        constants.set(DrawConstant::WScale, &transform.w_scale(step));
    }
    constants.set(DrawConstant::Corners, &[context.primitive.corners() as i64]);
    constants.set(DrawConstant::ScissorMin, &context.scissor[0].map(i64::from));
    constants.set(DrawConstant::ScissorMax, &context.scissor[1].map(i64::from));
    constants.set(DrawConstant::RecordWords, &[context.record_words() as i64]);
    constants.set(DrawConstant::Sets, &[context.sets.into()]);
    constants.set(DrawConstant::PairFlags, &[context.pair_flags().into()]);

    let switches = Switches {
        affine: !state.texture_perspective,
        needs_w: context.distance.w_step.is_some(),
        cull_cw: state.cull_mode == Cull::Cw,
        cull_ccw: state.cull_mode == Cull::Ccw,
        flat: state.shade_mode == Shade::Flat,
        points: context.shape == Shape::Points,
        lines: context.shape == Shape::Lines,
        last_pixel: state.last_pixel,
        ..colors(&mut constants, state, source, &context.bounds, context.flags, state.needs_fog_factor())?
    };
    constants.set(DrawConstant::Switches, &[switches.word().into()]);
    Ok(constants)
}

/// Sets what a vertex's two colours depend on, and gives the switches for that.
fn colors(
    constants: &mut Constants,
    state: &State,
    source: &SourceVertices,
    bounds: &Bounds,
    flags: DrawFlags,
    needs_fog: bool,
) -> Result<Switches> {
    let format = source.vertices.format();
    constants.set(DrawConstant::SourceWords, &[source.words() as i64]);
    constants.set(DrawConstant::Offsets, &source.offsets().map(|offset| offset as i64));
    let mut switches = Switches {
        transformed: format.transformed,
        own_diffuse: format.diffuse,
        own_specular: format.specular,
        ..Switches::default()
    };
    let space = Space::new(state, source);
    if let Some(material) = state.lit_material(format, flags) {
        switches.own_fog = needs_fog && format.specular;
        switches.normalize = !bounds.unit_normals;
        lighting::write(constants, &mut switches, state, material, &space)?;
    } else {
        constants.set(DrawConstant::Colors, &[Color::WHITE.0.into(), 0]);
    }
    if needs_fog && !format.transformed && state.vertex_fog.mode != FogMode::None {
        fog::write(constants, &mut switches, state, source, &space);
    }
    if switches.lit || switches.range_fog {
        space.write(constants, &mut switches);
    }
    Ok(switches)
}
