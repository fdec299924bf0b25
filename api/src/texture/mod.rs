//! A checked texture: its mip levels as raw bytes, its palette and its colour key.

mod update;

use std::sync::Arc;

use crate::error::check_limit;
use crate::{Address, Color, Error, Format, MAX_TEXTURE_SIZE, Result, Stage, State};

/// The 256 colours that the texels of a `P8` texture pick from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    colors: Arc<[Color; 256]>,
    has_alpha: bool,
}

impl Palette {
    /// A palette. Unless it `has_alpha`, every colour becomes opaque.
    pub fn new(colors: [Color; 256], has_alpha: bool) -> Self {
        let opaque = if has_alpha { 0 } else { Color::BLACK.0 };
        let colors = Arc::new(colors.map(|color| Color(color.0 | opaque)));
        Self { colors, has_alpha }
    }

    /// The colours, by index.
    pub fn colors(&self) -> &[Color; 256] {
        &self.colors
    }

    /// Whether the colours carry alpha.
    pub fn has_alpha(&self) -> bool {
        self.has_alpha
    }
}

/// A texture. Clones share the texels.
///
/// If a side is not a power of two, the texture has one level, is not compressed, and can be drawn only
/// with `CLAMP`, as under Direct3D's `NONPOW2CONDITIONAL`.
///
/// The unused `X` bits of texels and of the colour key are cleared, so the two compare as they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    format: Format,
    width: u32,
    height: u32,
    levels: Arc<[Vec<u8>]>,
    palette: Option<Palette>,
    color_key: Option<u32>,
}

impl Texture {
    /// A texture from the raw bytes of its mip levels, largest first. The chain may stop early.
    ///
    /// For `P8`, use [`Texture::palettized`].
    pub fn new(format: Format, width: u32, height: u32, levels: Vec<Vec<u8>>) -> Result<Self> {
        if format == Format::P8 {
            return Err(Error::Invalid("a P8 texture needs a palette".into()));
        }
        Self::build(format, width, height, levels, None)
    }

    /// A `P8` texture from the indices of its mip levels.
    pub fn palettized(palette: Palette, width: u32, height: u32, levels: Vec<Vec<u8>>) -> Result<Self> {
        Self::build(Format::P8, width, height, levels, Some(palette))
    }

    /// A texture from mip levels of red, green, blue and alpha bytes, packed by [`Format::pack`].
    pub fn from_rgba8(format: Format, width: u32, height: u32, levels: &[impl AsRef<[u8]>]) -> Result<Self> {
        check_levels(Format::A8R8G8B8, width, height, levels)?;
        let pack = |level: &[u8]| {
            let mut bytes = Vec::new();
            for &pixel in level.as_chunks::<4>().0 {
                let texel = format.pack(pixel.into())?;
                bytes.extend(&texel.to_le_bytes()[..format.bits_per_texel() / 8]);
            }
            Some(bytes)
        };
        let levels = levels.iter().map(|level| pack(level.as_ref())).collect::<Option<_>>();
        let levels = levels.ok_or_else(|| Error::Unsupported(format!("packing pixels into {format}")))?;
        Self::new(format, width, height, levels)
    }

    fn build(
        format: Format,
        width: u32,
        height: u32,
        mut levels: Vec<Vec<u8>>,
        palette: Option<Palette>,
    ) -> Result<Self> {
        check_levels(format, width, height, &levels)?;
        if !format.is_compressed() {
            let mask = &format.used_bits().to_le_bytes()[..format.bits_per_texel() / 8];
            for level in &mut levels {
                level.iter_mut().zip(mask.iter().cycle()).for_each(|(byte, mask)| *byte &= mask);
            }
        }
        Ok(Self { format, width, height, levels: levels.into(), palette, color_key: None })
    }

    /// Gives the texture a colour key: a raw texel in its own format, or an index for `P8`.
    pub fn with_color_key(mut self, key: u32) -> Result<Self> {
        let format = self.format;
        if format.is_compressed() || format.is_bump() {
            return Err(Error::Unsupported(format!("a colour key on a {format} texture")));
        }
        if u64::from(key) >> format.bits_per_texel() != 0 {
            return Err(Error::Invalid(format!("the colour key {key:#x} is wider than a {format} texel")));
        }
        self.color_key = Some(key & format.used_bits());
        Ok(self)
    }

    /// The format of the texels.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The width of the largest level.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height of the largest level.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The bytes of each mip level, largest first, row by row from the top. There is at least one.
    pub fn levels(&self) -> &[Vec<u8>] {
        &self.levels
    }

    /// The width and height of a mip level.
    pub fn level_size(&self, level: usize) -> (u32, u32) {
        (halve(self.width, level), halve(self.height, level))
    }

    /// The palette of a `P8` texture.
    pub fn palette(&self) -> Option<&Palette> {
        self.palette.as_ref()
    }

    /// The raw texel that discards a pixel while `COLORKEYENABLE` is on.
    pub fn color_key(&self) -> Option<u32> {
        self.color_key
    }

    /// Whether both sides are powers of two.
    pub fn is_power_of_two(&self) -> bool {
        self.width.is_power_of_two() && self.height.is_power_of_two()
    }

    /// Whether an operation or the colour key reads the texture, if it is bound to the stage of this number.
    #[doc(hidden)]
    pub fn is_read(&self, number: usize, state: &State) -> bool {
        use crate::{Operation, Source, TextureOp as Op};
        let stages = state.live_stages(|_| self.has_alpha());
        let Some(stage) = stages.get(number) else { return false };
        let premodulated =
            stages[..number].last().is_some_and(|before| [before.color.op, before.alpha.op].contains(&Op::Premodulate));
        let reads = |half: Operation| {
            half.names(Source::Texture)
                || matches!(half.op, Op::BlendTextureAlpha | Op::BlendTextureAlphaPm)
                || (premodulated
                    && (half.names(Source::Current) || half.op == Op::BlendCurrentAlpha || half.op.is_bump()))
        };
        let bumps = stage.color.op.is_bump() && stages.get(number + 1).is_some_and(|next| next.texture.is_some());
        let keyed = state.color_key_enable && self.color_key.is_some();
        keyed || bumps || reads(stage.color) || (stage.color.op != Op::DotProduct3 && reads(stage.alpha))
    }

    /// Refuses a live stage, of this number, that reads the texture and cannot sample it.
    pub fn check_sampling(&self, number: usize, stage: &Stage, state: &State) -> Result<()> {
        let wrap = state.wrap[stage.tex_coord_index];
        let needs = match [stage.address_u, stage.address_v] {
            _ if self.is_power_of_two() || !self.is_read(number, state) => return Ok(()),
            [Address::Clamp, Address::Clamp] if !wrap.u && !wrap.v => return Ok(()),
            [Address::Clamp, Address::Clamp] => format!("WRAP{} must be off", stage.tex_coord_index),
            _ => "ADDRESSU and ADDRESSV must be CLAMP".into(),
        };
        let Self { width, height, .. } = self;
        Err(Error::Invalid(format!(
            "stage {number} has a {width}x{height} texture, whose sides are not powers of two, so {needs}"
        )))
    }

    /// Whether the format, or the palette, carries alpha.
    pub fn has_alpha(&self) -> bool {
        self.palette.as_ref().map_or(self.format.has_alpha(), Palette::has_alpha)
    }
}

/// A side of the largest level, as it is at `level`.
fn halve(side: u32, level: usize) -> u32 {
    (side >> level.min(31)).max(1)
}

fn check_levels(format: Format, width: u32, height: u32, levels: &[impl AsRef<[u8]>]) -> Result<()> {
    let longest = width.max(height);
    check_limit("the texture's longer side", longest as usize, MAX_TEXTURE_SIZE as usize)?;
    if width == 0 || height == 0 {
        return Err(Error::Invalid(format!("the {width}x{height} texture is empty")));
    }
    if !(width.is_power_of_two() && height.is_power_of_two()) && (format.is_compressed() || levels.len() > 1) {
        return Err(Error::Invalid(format!(
            "the texture is {width}x{height}, but its sides must be powers of two if it has mip levels or is compressed"
        )));
    }
    let most = longest.ilog2() as usize + 1;
    if !(1..=most).contains(&levels.len()) {
        return Err(Error::Invalid(format!(
            "a {width}x{height} texture has 1 to {most} mip levels, not {}",
            levels.len()
        )));
    }
    for (level, bytes) in levels.iter().enumerate() {
        let (width, height) = (halve(width, level), halve(height, level));
        let (found, needed) = (bytes.as_ref().len(), format.level_bytes(width, height));
        if found != needed {
            return Err(Error::Invalid(format!(
                "mip level {level} has {found} bytes, but {width}x{height} texels take {needed}"
            )));
        }
    }
    Ok(())
}
