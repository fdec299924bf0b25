//! The depth test, by z or by w, and the comparisons that all tests share.

use glam::Mat4;
use hal6_api::{Compare, DepthBuffer, DepthStencil, State};

/// Each unit of `ZBIAS` subtracts this much from a fragment's 24-bit depth.
pub const BIAS_STEP: u32 = 256;

/// Whether `incoming FUNC stored` holds.
pub fn compare<T: Ord>(func: Compare, incoming: T, stored: T) -> bool {
    match func {
        Compare::Never => false,
        Compare::Less => incoming < stored,
        Compare::Equal => incoming == stored,
        Compare::LessEqual => incoming <= stored,
        Compare::Greater => incoming > stored,
        Compare::NotEqual => incoming != stored,
        Compare::GreaterEqual => incoming >= stored,
        Compare::Always => true,
    }
}

/// The 24-bit code of a depth, which is first clamped to 0..1.
pub fn code(depth: f64) -> u32 {
    (depth.clamp(0.0, 1.0) * f64::from(DepthStencil::FARTHEST) + 0.5) as u32
}

/// The w of the far plane, where the projection gives z/w = 1; or 65,536 if it has no far plane. A W buffer stores w
/// divided by this.
pub fn far_w(projection: &Mat4) -> f64 {
    let (third, fourth) = (projection.z_axis.as_dvec4(), projection.w_axis.as_dvec4());
    let far = (fourth.w - fourth.z) / (third.z - third.w) * third.w + fourth.w;
    if far.is_finite() && far > 0.0 { far } else { 65536.0 }
}

/// The 24-bit depth that a fragment is tested with and writes: z, or for a W buffer w / far w, less `ZBIAS`.
pub fn fragment_code(state: &State, z: f64, w: f64) -> u32 {
    let depth = if state.z_enable == DepthBuffer::W { w / far_w(&state.projection) } else { z };
    code(depth).saturating_sub(BIAS_STEP * u32::from(state.z_bias))
}

/// Whether a fragment passes. With the test off, all do.
pub fn passes(state: &State, incoming: u32, stored: u32) -> bool {
    state.z_enable == DepthBuffer::Off || compare(state.z_func, incoming, stored)
}

/// Whether a fragment that is drawn writes its depth. Turning the test off stops the write too.
pub fn writes(state: &State) -> bool {
    state.z_enable != DepthBuffer::Off && state.z_write_enable
}
