//! The compact profile has no memory but its block RAM, so it has its own command set, called *orders*. The host fills
//! those RAMs, starts an engine job or draws a *part* (the portion of a primitive in one tile), and stores the results.
//!
//! Packets are the same as the wide profile's, but a `Status` has only its first word. It is sent between orders, each
//! time that `done` passes a multiple of 512. An order is an [`Order`] word followed by its payload bytes, with no
//! alignment; a zero byte between orders is skipped. A `Reply` ends with one to four zero bytes, which pad it to a
//! whole word.
//!
//! A frame has two halves. In the first, the tile RAM and the cache RAM hold the engine's programs, one at a time, and
//! the host sends jobs. In the second they hold pixels and texture pages, and the host sends each tile's parts.

use crate::port::{Bounds, Value};
use crate::prelude::*;
use crate::state::{Addressing, Format};

/// log2 of the size in bytes of the receive buffer.
pub const BUFFER_LOG: usize = 11;
/// The width of a tile, in pixels. Eight tiles make a *bin*, which is the wide profile's tile.
pub const TILE_WIDTH: usize = 32;
/// The height of a tile.
pub const TILE_HEIGHT: usize = 16;
/// The address in `Tile` of the first depth and stencil.
pub const TILE_DEPTH: usize = 512;
/// The words of a page of texels.
pub const PAGE_WORDS: usize = 16;
/// The number of slots in the cache, each the size of a page. Word n of the cache is the tag of slot n: the `Page` that
/// it holds, or 0.
pub const SLOTS: usize = 64;
/// The first slot that holds texels. Those before it hold the tags, and the two tables below.
pub const FIRST_SLOT: usize = 8;
/// The cache address of a table with four words for each texture sample of a fragment; see `SampleWord`.
pub const SAMPLE_TABLE: usize = 64;
/// The cache address of a table of recently reported misses, which filters out most duplicate reports.
pub const MISS_TABLE: usize = 96;
/// The size of that table, in words.
pub const REMEMBERED_MISSES: usize = 32;
/// The mip level number that marks a palette's pages. A palette is stored as 64 rows of four 32-bit texels.
pub const PALETTE_LEVEL: usize = 15;
/// The address in `Steps` of the stipple pattern: two words for each row.
pub const STIPPLE: usize = 64;
/// The address in `Steps` of the line pattern.
pub const LINE_PATTERN: usize = 128;
/// The most terms in a pixel program.
pub const PROGRAM_TERMS: usize = 256;
/// The number of shader registers. From this number up, an operand or result is this plus a `ShaderInput`, a
/// `Barycentric` or a `ShaderOutput`.
pub const SHADER_REGISTERS: usize = 120;
/// The clocks from a sum's last term until a term may read the sum. A write to the tile waits as long after the
/// alpha test.
pub const SHADER_LATENCY: usize = 6;

codes! {
    /// What an order does. It starts once the pipeline is idle.
    pub enum Verb {
        /// Nothing. It is a single byte.
        Nop,
        /// Writes the words that follow.
        Write,
        /// Writes the one word that follows to every address in the range.
        Fill,
        /// A `Write` to `Job` or `Part`. Replies with each `Sent` of the job, or each `Miss` of the part.
        Ask,
        /// Replies with words of `Tile`; or for `Control`, with the `Counters`.
        Read,
    }

    /// The RAM or register that an order accesses.
    pub enum Store {
        /// Nothing.
        None,
        /// 512 × 36 bits: the engine's operands, or each `Attribute`.
        Data,
        /// 1,024 × 32 bits: the tile's colours row by row, then its depth and stencil; or the low
        /// bits of the engine's instructions.
        Tile,
        /// 1,024 × 32 bits: the texture cache, or the high bits of the instructions.
        Cache,
        /// 256 × 16 bits: for each word of `Values`, the matching 12 bits of the plane's x step and y step; then the
        /// stipple and line patterns.
        Steps,
        /// 21 × 12 bits: the current values of the three edge planes, the three weight planes and the depth plane, each
        /// as three words, the lowest first.
        Values,
        /// 512 × 8 bits: blue, green, red and alpha of each of the shader's registers.
        Colors,
        /// 256 × 32 bits: the pixel program, which is a list of `Term`s.
        Recipe,
        /// The register that `Control` names.
        Control,
        /// Writing any word runs the engine's program.
        Job,
        /// Writing a `Part` draws it, which changes `Values`.
        Part,
    }

    /// A register of the pixel pipeline.
    pub enum Control {
        /// A `PixelState`, whose `last_stage` is the index of the last texture sample. Only stages with a texture take
        /// a sample.
        Pixel,
        /// A `StencilState`.
        Stencil,
        /// A `References`.
        References,
        /// The limit of the cache's linear probing: how many slots the sampler searches after the one that a page
        /// hashes to.
        Reach,
    }

    /// The quantity that an attribute word belongs to.
    pub enum Group {
        /// The u of a coordinate pair or of a sample.
        U,
        /// Its v.
        V,
        /// w, and the values that all coordinate pairs share. Its `number` is 0.
        W,
        /// The bump luminance of a sample, in 256ths of a code.
        Luminance,
    }

    /// A word of a `Group`. The first six are the words that set-up sends.
    pub enum Member {
        /// The value at the first vertex. In `Luminance`, the value when the bump texel's L is 0.
        Base,
        /// The second vertex's value minus the first's.
        Delta1,
        /// The third vertex's value minus the first's.
        Delta2,
        /// The slope in x of a weighted coordinate; in `W`, of the weights' sum.
        SlopeX,
        /// The same in y.
        SlopeY,
        /// The offset that set-up adds to the level of detail. Only in `W`.
        LodOffset,
        /// The state block's `FogStart`. Only in `W`.
        FogStart,
        /// The state block's `FogScale`. Only in `W`.
        FogScale,
        /// For a bump-mapped sample: 256 times the change in the coordinate for each unit of du. In `Luminance`, the
        /// same for each unit of L.
        ByDu,
        /// The same for dv.
        ByDv,
        /// Only in `U`: the sample's `TextureShape`.
        Shape,
        /// Only in `U`: the sample's `SamplerState`.
        Sampler,
    }

    /// The state of one sample, in the cache's `SAMPLE_TABLE`.
    pub enum SampleWord {
        /// A `Binding`.
        Binding,
        /// The colour key.
        Key,
        /// The border colour.
        Border,
    }

    /// The channels that a sum is computed for, one after another.
    pub enum Span {
        /// Blue, green, red and alpha.
        All,
        /// Blue, green and red.
        Color,
        /// Alpha.
        Alpha,
        /// The products of blue, green and red are added into one sum, which is written to alpha: a dot product.
        Across,
    }

    /// How a sum is scaled to an 8-bit channel.
    pub enum Scale {
        /// It is divided by 255, rounded and saturated.
        Unit,
        /// It is divided by the sum of the three barycentric weights, 8,192, and rounded.
        Shares,
        /// Its low byte is kept.
        Whole,
    }

    /// A term's `value`, when it is not a register.
    pub enum ShaderInput {
        /// The next sample's texel. A sum that reads it must have only this term, and span all channels.
        Texel,
        /// The tile's pixel.
        Target,
        /// The luminance of the last texel.
        Luminance,
        /// Table fog's factor.
        Fog,
        /// The pixel's dither threshold: 16 times its entry in the Bayer matrix, plus 8.
        Threshold,
    }

    /// A term's `factor`, when it is not a register: a vertex's barycentric weight at the fragment, in Q0.13.
    pub enum Barycentric {
        First,
        Second,
        Third,
    }

    /// Where a sum goes, if not to a register.
    pub enum ShaderOutput {
        /// Nowhere: the sum is a no-op, which fills a delay slot.
        Nowhere,
        /// To the tile, if the fragment has passed its tests.
        Tile,
        /// To the interpolator, to perturb the next sample.
        Bump,
        /// To the alpha test and to `STIPPLEDALPHA`.
        Test,
    }
}

record! {
    /// The first word of an order.
    pub struct Order {
        /// The operation.
        verb: Verb,
        /// The RAM or register that it accesses.
        store: Store,
        /// The bytes in each word, minus one. A word that is written is sign-extended.
        last_byte: U<3>,
        /// The first word's address.
        address: U<10>,
        /// The number of words, minus one.
        last_word: U<10>,
    }

    /// A word from the engine, in five bytes.
    pub struct Sent {
        /// The word.
        value: Value,
        /// Its `Port`. Every word from set-up has port 8, and is identified by its position in the sequence.
        port: U<4>,
    }

    /// The performance counters. Reading them clears them.
    pub struct Counters {
        /// The clocks in which the pipeline worked, or the interpreter moved a byte or a word.
        cycles: U<32>,
        /// The pixels that the edge-walker found covered.
        fragments: U<16>,
    }

    /// The part of a primitive's `Bounds` that is to be drawn. It lies in one tile.
    pub struct Part {
        /// Its pixels, in the bin.
        bounds: Bounds,
        /// The x offset of the part from the primitive's whole `Bounds`, at whose first pixel set-up evaluates the
        /// planes.
        skip_x: U<6>,
        /// The y offset.
        skip_y: U<6>,
    }

    /// The address of a word that the interpolator reads.
    pub struct Attribute {
        /// The word within the group.
        member: Member,
        /// The group.
        group: Group,
        /// The number of the pair or of the sample.
        number: U<3>,
    }

    /// The texture that a sample reads.
    pub struct Binding {
        /// The texture's ID in the tags of its pages; never 0.
        texture: U<8>,
        /// Its format.
        format: Format,
        /// A texel takes 32 bits, not 16.
        long: bool,
        /// The format is DXT.
        compressed: bool,
        /// The colour key applies.
        keyed: bool,
        /// log2 of the first level's width.
        log_width: U<4>,
        /// log2 of its height.
        log_height: U<4>,
        /// `ADDRESSU`.
        address_u: Addressing,
        /// `ADDRESSV`.
        address_v: Addressing,
    }

    /// The tag of a page. A page is four rows of four words, and a word is two 16-bit texels or one 32-bit texel. With
    /// DXT, each column of words is one block; a `Dxt1` block uses only the column's last two words.
    pub struct Page {
        /// Its column in the level, in pages.
        column: U<8>,
        /// Its row.
        row: U<8>,
        /// The mip level.
        level: U<4>,
        /// The texture's ID.
        texture: U<8>,
    }

    /// A cache miss, in four bytes. The fragment is still drawn, with wrong texels.
    pub struct Miss {
        /// The page.
        page: Page,
        /// The index of the texture sample that missed.
        turn: U<3>,
    }

    /// One of the two operands of a term.
    pub struct Operand {
        /// A register, a `ShaderInput` or a `Barycentric`.
        name: U<7>,
        /// Its alpha is replicated to every channel.
        alpha: bool,
        /// The operand is 255 minus the value.
        complement: bool,
    }

    /// An instruction of a pixel program: a multiply-accumulate, which takes one clock for each channel.
    pub struct Term {
        /// The multiplicand.
        value: Operand,
        /// The multiplier.
        factor: Operand,
        /// The product is subtracted. Never set in a sum's first term.
        subtract: bool,
        /// This is the sum's last term. Apart from `span`, the fields below matter only when this is set.
        last: bool,
        /// The sum's channels.
        span: Span,
        /// How the sum is scaled.
        scale: Scale,
        /// A register or a `ShaderOutput`.
        result: U<7>,
        /// This is the program's last term.
        ends: bool,
    }
}

// Earlier names, which released programs use.
pub use self::{
    Barycentric as Share, Counters as Tally, Operand as Ingredient, PROGRAM_TERMS as RECIPE_TERMS,
    SAMPLE_TABLE as TURN_TABLE, SHADER_LATENCY as MIXER_LATENCY, SHADER_REGISTERS as MIXER_REGISTERS,
    SampleWord as TurnWord, ShaderInput as Feed, ShaderOutput as Drain,
};

impl Page {
    /// The hash of the page: the first slot in which the sampler looks for it. Neighbouring pages, and the next mip
    /// level, hash to other slots.
    pub fn home(self) -> usize {
        let (column, row, level) = (self.column.index(), self.row.index(), self.level.index());
        let slot = ((row & 4) << 3 | (level & 1) << 4 | (row & 3) << 2 | column & 3) ^ (self.texture.index() % SLOTS);
        if slot < FIRST_SLOT { slot + SLOTS - FIRST_SLOT } else { slot }
    }
}
