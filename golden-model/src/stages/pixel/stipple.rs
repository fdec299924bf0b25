//! Stipple: discards fragments by a 32×32 bit pattern, or with `STIPPLEDALPHA` by comparing alpha with an ordered
//! dither matrix (screen-door transparency).

use hal6_api::State;

/// A pixel's entry, 0 to 15, in the 4×4 Bayer matrix. Dither uses it too.
pub fn bayer(x: u32, y: u32) -> u8 {
    const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    BAYER[y as usize % 4][x as usize % 4]
}

/// Whether a fragment with this alpha is drawn.
pub fn passes(state: &State, x: u32, y: u32, alpha: u8) -> bool {
    if state.stippled_alpha {
        alpha > 16 * bayer(x, y) + 7
    } else {
        !state.stipple_enable || state.stipple_pattern[y as usize % 32] >> (x % 32) & 1 == 1
    }
}
