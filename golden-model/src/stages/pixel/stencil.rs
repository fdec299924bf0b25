//! The stencil test, and what it leaves in the stencil buffer.

use hal6_api::{Stencil, StencilOp};

use super::depth::compare;

/// Whether a fragment passes. With the test off, all do.
pub fn passes(stencil: &Stencil, stored: u8) -> bool {
    !stencil.enable || compare(stencil.func, stencil.reference & stencil.mask, stored & stencil.mask)
}

/// The result of an operation, before the write mask.
pub fn operate(op: StencilOp, stored: u8, reference: u8) -> u8 {
    match op {
        StencilOp::Keep => stored,
        StencilOp::Zero => 0,
        StencilOp::Replace => reference,
        StencilOp::IncrSat => stored.saturating_add(1),
        StencilOp::DecrSat => stored.saturating_sub(1),
        StencilOp::Invert => !stored,
        StencilOp::Incr => stored.wrapping_add(1),
        StencilOp::Decr => stored.wrapping_sub(1),
    }
}

/// The new stencil value, after the operation that the results of the stencil and depth tests select.
pub fn update(stencil: &Stencil, stored: u8, depth_passed: bool) -> u8 {
    let op = match (passes(stencil, stored), depth_passed) {
        _ if !stencil.enable => StencilOp::Keep,
        (false, _) => stencil.fail,
        (true, false) => stencil.z_fail,
        (true, true) => stencil.pass,
    };
    (operate(op, stored, stencil.reference) & stencil.write_mask) | (stored & !stencil.write_mask)
}
