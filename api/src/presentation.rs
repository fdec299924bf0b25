//! How presented frames reach the screen.

/// The options of [`Device::present`](crate::Device::present). None of them changes a picture that is read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Presentation {
    /// A frame waits for the vertical sync. Without it a frame is shown once it is drawn, and the picture may tear.
    pub vsync: bool,
    /// `present` may return before its frame is drawn, so that the next frame is prepared and sent meanwhile.
    pub overlap: bool,
    /// Each pixel covers 2×2 of the screen's, so that a 320×240 frame fills it.
    pub doubled: bool,
}

impl Default for Presentation {
    /// With vertical sync, without overlap, and not doubled.
    fn default() -> Self {
        Self { vsync: true, overlap: false, doubled: false }
    }
}

impl Presentation {
    /// The same, with vertical sync on or off.
    pub const fn with_vsync(self, vsync: bool) -> Self {
        Self { vsync, ..self }
    }

    /// The same, with overlap on or off.
    pub const fn with_overlap(self, overlap: bool) -> Self {
        Self { overlap, ..self }
    }

    /// The same, doubled or not.
    pub const fn with_doubled(self, doubled: bool) -> Self {
        Self { doubled, ..self }
    }
}
