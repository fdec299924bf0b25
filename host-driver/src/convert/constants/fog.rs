//! The constants of vertex fog: a linear ramp over distance, whose value the engine turns into the fog factor.

use hal6_api::{FogMode, State};
use hal6_protocol::constants::{DrawConstant, EXPONENT_FRACTION, Switches};

use super::lighting::Space;
use super::list::Constants;
use crate::convert::fixed::{HIGHEST, fixed, floating, two_to};
use crate::convert::table_fog::Ramp;
use crate::convert::transform::Rows;
use crate::convert::vertices::SourceVertices;

pub fn write(
    constants: &mut Constants,
    switches: &mut Switches,
    state: &State,
    source: &SourceVertices,
    space: &Space,
) {
    let mode = state.vertex_fog.mode;
    switches.fog = true;
    switches.range_fog = state.range_fog_enable;
    switches.exp_fog = mode != FogMode::Linear;
    switches.square_fog = mode == FogMode::Exp2;
    let step = if switches.range_fog {
        space.eye().step
    } else {
        let depth = Rows::new([(state.view.as_dmat4() * state.world.as_dmat4()).row(2)], source);
        constants.set(DrawConstant::FogDepth, &depth.words[0]);
        1.0 / depth.scale
    };

    let ramp = Ramp::new(&state.vertex_fog);
    let argument = |steps: f64| match ((steps * step - ramp.start) / (ramp.end - ramp.start)).clamp(0.0, ramp.opaque) {
        x if switches.exp_fog => x,
        // Linear fog that starts where it ends hides everything.
        _ if ramp.start == ramp.end => 0.0,
        x => 1.0 - x,
    };
    let near = (ramp.start.min(ramp.horizon()) / step).floor().clamp(0.0, HIGHEST - 1.0);
    let far = (ramp.start.max(ramp.horizon()) / step).ceil().clamp(near + 1.0, HIGHEST);
    constants.set(DrawConstant::FogRange, &[near as i64, far as i64]);
    constants.set(DrawConstant::FogStart, &[fixed(argument(near), EXPONENT_FRACTION)]);
    let slope = (argument(far) - argument(near)) / (far - near);
    constants.set(DrawConstant::FogScale, &floating(slope * two_to(EXPONENT_FRACTION as i32)));
}
