//! The geometry engine's constants for a draw: the product of the matrices, the lights in model space, and the scale
//! factors.

mod fog;
mod lighting;
mod list;
mod transform;

use hal6_api::{Color, Cull, DrawFlags, FogMode, Result, Shade, State};
use hal6_protocol::constants::{DrawConstant, Switches};
use hal6_protocol::layout::Packed;

use self::lighting::Space;
pub use self::list::Constants;
use super::bounds::Bounds;
use super::context::{Context, Shape};
use super::transform::Transform;
use super::vertices::SourceVertices;

/// The constants of a draw.
pub fn of_draw(context: &Context) -> Result<Constants> {
    let Context { state, source, transform, .. } = context;
    let mut constants = Constants::default();
    transform::write(&mut constants, transform, transform::TIE_BIAS);
    if let Some(step) = context.distance.w_step {
        constants.set(DrawConstant::WScale, &transform::w_scale(transform, step));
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

/// The constants of `ProcessVertices`.
pub fn of_processing(
    state: &State,
    source: &SourceVertices,
    transform: &Transform,
    flags: DrawFlags,
) -> Result<Constants> {
    let bounds = Bounds::of(false, source.vertices.iter());
    let mut constants = Constants::default();
    transform::write(&mut constants, transform, [0.0; 2]);
    if flags.do_not_clip {
        constants.set(DrawConstant::Planes, &[0]);
    }
    constants.set(DrawConstant::Sets, &[0]);
    let switches =
        Switches { process: true, ..colors(&mut constants, state, source, &bounds, flags, state.fog_enable)? };
    constants.set(DrawConstant::Switches, &[switches.word().into()]);
    Ok(constants)
}

/// Sets the constants of lighting and vertex fog, which decide a vertex's diffuse and specular colours, and returns
/// their switches.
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
