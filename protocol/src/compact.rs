//! The compact profile has no memory but its block RAM, so it takes *orders* in place of commands:
//! the host fills those memories, starts a job or a part of a primitive, and keeps what comes back.
//!
//! Packets are the same, but a `Status` has only its first word and comes between orders, each time
//! that `done` passes a multiple of 512. An order is an [`Order`] word and the bytes that it
//! announces, with no alignment; a zero byte between orders is passed over. A `Reply` ends with one
//! to four zero bytes, which fill its last word.
//!
//! A frame has two halves. First the tile and the cache hold one of the engine's programs after
//! another, and the host sends jobs. Then they hold pixels and pages, and it sends each tile's parts.

use crate::port::{Bounds, Value};
use crate::prelude::*;
use crate::state::{Addressing, Format};

/// The log of the size of the receive buffer.
pub const BUFFER_LOG: usize = 11;
/// The columns of a tile. Eight tiles make a *bin*, which is the wide profile's tile.
pub const TILE_WIDTH: usize = 32;
/// Its rows.
pub const TILE_HEIGHT: usize = 16;
/// The address in `Tile` of the first depth and stencil.
pub const TILE_DEPTH: usize = 512;
/// The words of a page of texels.
pub const PAGE_WORDS: usize = 16;
/// The cache is this many slots of a page each. Word n of the cache is the `Page` in slot n, or 0.
pub const SLOTS: usize = 64;
/// The first slot that holds texels. Those before it hold the tags, and the two tables below.
pub const FIRST_SLOT: usize = 8;
/// Where the cache has four words for each texture sample of a fragment, named by `SampleWord`.
pub const SAMPLE_TABLE: usize = 64;
/// Where the cache has the misses that were reported last, so that few are reported twice.
pub const MISS_TABLE: usize = 96;
/// The words of that table.
pub const REMEMBERED_MISSES: usize = 32;
/// The level whose pages hold a palette, as 64 rows of four long texels.
pub const PALETTE_LEVEL: usize = 15;
/// The address in `Steps` of the stipple pattern: two words for each row.
pub const STIPPLE: usize = 64;
/// The address in `Steps` of the line pattern.
pub const LINE_PATTERN: usize = 128;
/// The most terms in a pixel program.
pub const PROGRAM_TERMS: usize = 256;
/// The shader's registers. A higher number is this plus a `ShaderInput`, a `Barycentric` or a `ShaderOutput`.
pub const SHADER_REGISTERS: usize = 120;
/// The clocks from a sum's last term until a term may read the sum. A write to the tile waits as long after the
/// alpha test.
pub const SHADER_LATENCY: usize = 6;

codes! {
    /// What an order does. It starts once the pipeline is idle.
    pub enum Verb {
        /// Nothing. It is a single byte.
        Nop,
        /// The words follow.
        Write,
        /// One word follows, for every address.
        Fill,
        /// A `Write` to `Job` or `Part`. Replies with each `Sent` of the job, or each `Miss` of the part.
        Ask,
        /// Replies with words of `Tile`; or for `Control`, with the `Counters`.
        Read,
    }

    /// What a word is for.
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
        /// 256 × 16 bits: for each word of `Values`, the digit of its step in x and in y; then the patterns.
        Steps,
        /// 21 × 12 bits: three digits, the lowest first, of each edge, of each weight and of depth.
        Values,
        /// 512 × 8 bits: blue, green, red and alpha of each of the shader's registers.
        Colors,
        /// 256 × 32 bits: the pixel program, which is a list of `Term`s.
        Recipe,
        /// The register that `Control` names.
        Control,
        /// Any word: runs the engine's program.
        Job,
        /// A `Part`: draws it. That changes `Values`.
        Part,
    }

    /// A register of the pixel pipeline.
    pub enum Control {
        /// A `PixelState`, whose `last_stage` is the number of the last sample. Only stages with a texture take one.
        Pixel,
        /// A `StencilState`.
        Stencil,
        /// A `References`.
        References,
        /// How many slots past its home the sampler looks for a page.
        Reach,
    }

    /// What the interpolator works out.
    pub enum Group {
        /// The u of a coordinate pair or of a sample.
        U,
        /// Its v.
        V,
        /// w, and what all pairs share. Its number is 0.
        W,
        /// The bump luminance of a sample, in 256ths of a code.
        Luminance,
    }

    /// A word of a `Group`. The first six are the words that set-up sends.
    pub enum Member {
        /// The value at the first vertex; of `Luminance`, where L is 0.
        Base,
        /// What the second vertex adds.
        Delta1,
        /// What the third adds.
        Delta2,
        /// The slope in x of a weighted coordinate; in `W`, of the weights' sum.
        SlopeX,
        /// The same in y.
        SlopeY,
        /// Only in `W`.
        LodOffset,
        /// Only in `W`.
        FogStart,
        /// Only in `W`.
        FogScale,
        /// Of a sample: 256 times what each step of a bump's du adds; in `Luminance`, of its L.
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

    /// The channels that a sum is made for, one after another.
    pub enum Span {
        /// Blue, green, red and alpha.
        All,
        /// Blue, green and red.
        Color,
        /// Alpha.
        Alpha,
        /// Blue, green and red make one sum, which goes to alpha.
        Across,
    }

    /// How a sum becomes a channel.
    pub enum Scale {
        /// It is divided by 255, rounded and saturated.
        Unit,
        /// It is divided by the sum of the three barycentric weights, 8,192, and rounded.
        Shares,
        /// Its low byte is kept.
        Whole,
    }

    /// A term's `value` that is no register.
    pub enum ShaderInput {
        /// The next sample's texel. Its sum has this one term, and spans all channels.
        Texel,
        /// The tile's pixel.
        Target,
        /// The luminance of the last texel.
        Luminance,
        /// Table fog's factor.
        Fog,
        /// The pixel's dither threshold: 16 times its rank, plus 8.
        Threshold,
    }

    /// A term's `factor` that is no register: a vertex's barycentric weight at the fragment, in Q0.13.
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
        /// What it does.
        verb: Verb,
        /// With which memory.
        store: Store,
        /// The bytes of each word, less one. A word that is written is filled up with its sign.
        last_byte: U<3>,
        /// The first word's address.
        address: U<10>,
        /// The number of words, less one.
        last_word: U<10>,
    }

    /// A word from the engine, in five bytes.
    pub struct Sent {
        /// The word.
        value: Value,
        /// Its `Port`. All of set-up's are 8, and are known by their order.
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
        /// How far they start to the right of the whole bounds, where set-up starts the planes.
        skip_x: U<6>,
        /// How far below.
        skip_y: U<6>,
    }

    /// The address of a word that the interpolator reads.
    pub struct Attribute {
        /// Which word.
        member: Member,
        /// Of what.
        group: Group,
        /// The number of the pair or of the sample.
        number: U<3>,
    }

    /// The texture that a sample reads.
    pub struct Binding {
        /// The number by which its pages are known; never 0.
        texture: U<8>,
        /// Its format.
        format: Format,
        /// A texel takes 32 bits, not 16.
        long: bool,
        /// The format is DXT.
        compressed: bool,
        /// The colour key applies.
        keyed: bool,
        /// The log of the first level's width.
        log_width: U<4>,
        /// The log of its height.
        log_height: U<4>,
        /// `ADDRESSU`.
        address_u: Addressing,
        /// `ADDRESSV`.
        address_v: Addressing,
    }

    /// Names a page: four rows of four words. A word is two texels, or one long one. With DXT each
    /// column of words is a block, and the two of `Dxt1` are the last.
    pub struct Page {
        /// Its column in the level, in pages.
        column: U<8>,
        /// Its row.
        row: U<8>,
        /// The mip level.
        level: U<4>,
        /// The texture's number.
        texture: U<8>,
    }

    /// A page that was not in the cache, in four bytes. The fragment is drawn all the same, wrongly.
    pub struct Miss {
        /// The page.
        page: Page,
        /// The number of the sample that wanted it.
        turn: U<3>,
    }

    /// One of the two operands of a term.
    pub struct Operand {
        /// A register, a `ShaderInput` or a `Barycentric`.
        name: U<7>,
        /// Its alpha stands for every channel.
        alpha: bool,
        /// It is taken from 255.
        complement: bool,
    }

    /// An instruction of a pixel program: a multiply-accumulate, which takes one clock for each channel.
    pub struct Term {
        /// The multiplicand.
        value: Operand,
        /// The multiplier.
        factor: Operand,
        /// The product is subtracted. That of a sum's first term never is.
        subtract: bool,
        /// It is the sum's last term. The fields below matter only then, but for `span`.
        last: bool,
        /// The sum's channels.
        span: Span,
        /// How it becomes a channel.
        scale: Scale,
        /// A register or a `ShaderOutput`.
        result: U<7>,
        /// It is the program's last.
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
    /// The first slot in which the sampler looks for it. Neighbours, and the next level, have others.
    pub fn home(self) -> usize {
        let (column, row, level) = (self.column.index(), self.row.index(), self.level.index());
        let slot = ((row & 4) << 3 | (level & 1) << 4 | (row & 3) << 2 | column & 3) ^ (self.texture.index() % SLOTS);
        if slot < FIRST_SLOT { slot + SLOTS - FIRST_SLOT } else { slot }
    }
}
