//! Instruction scheduling. The shader has no interlock, so each sum must come when its operands are ready, and no-ops
//! fill the clocks in which none is.

use std::collections::HashMap;
use std::ops::Range;

use hal6_protocol::compact::{Operand, SHADER_LATENCY, SHADER_REGISTERS, Scale, ShaderInput, ShaderOutput, Span, Term};

use hal6_protocol::number::U;

use super::CORNER_COLORS;

/// The register after the vertices' colours holds 255 in every channel.
pub const ONE: Operand = Operand { name: U::new(CORNER_COLORS as i64), alpha: false, complement: false };

const TILE: usize = SHADER_REGISTERS + ShaderOutput::Tile as usize;
const TEST: usize = SHADER_REGISTERS + ShaderOutput::Test as usize;
const NOWHERE: usize = SHADER_REGISTERS + ShaderOutput::Nowhere as usize;

#[derive(Clone, Copy)]
pub struct Product {
    pub value: Operand,
    pub factor: Operand,
    pub subtract: bool,
}

pub struct Sum {
    pub products: Vec<Product>,
    pub span: Span,
    pub scale: Scale,
    pub result: usize,
}

impl Sum {
    fn channels(&self) -> Range<usize> {
        match self.span {
            Span::All => 0..4,
            Span::Color | Span::Across => 0..3,
            Span::Alpha => 3..4,
        }
    }

    /// The registers and channels that it reads, each with the clock at which it does.
    fn reads(&self) -> impl Iterator<Item = (usize, (usize, usize))> {
        let steps = self.channels().flat_map(|channel| self.products.iter().map(move |product| (channel, product)));
        let both = |(clock, (channel, product)): (usize, (usize, &Product))| {
            [product.value, product.factor].map(|x| (clock, (x.name.index(), if x.alpha { 3 } else { channel })))
        };
        steps.enumerate().flat_map(both).filter(|&(_, (name, _))| name < SHADER_REGISTERS)
    }

    fn uses(&self, other: &Self) -> bool {
        self.reads().any(|(_, (register, _))| register == other.result)
    }

    fn reads_input(&self, input: ShaderInput) -> bool {
        self.products.iter().any(|product| product.value.name == SHADER_REGISTERS + input as usize)
    }

    /// It has an effect outside the shader.
    fn has_effect(&self) -> bool {
        self.result >= SHADER_REGISTERS || self.reads_input(ShaderInput::Texel)
    }

    /// It must come after an earlier sum.
    fn follows(&self, earlier: &Self) -> bool {
        let in_order = |sum: &Self| sum.has_effect() || sum.reads_input(ShaderInput::Luminance);
        self.uses(earlier)
            || (in_order(self) && in_order(earlier))
            || (self.result == TILE && earlier.reads_input(ShaderInput::Target))
    }

    fn terms(&self) -> impl Iterator<Item = Term> {
        self.products.iter().enumerate().map(|(n, &Product { value, factor, subtract })| {
            let (last, result) = (n + 1 == self.products.len(), self.result.into());
            Term { value, factor, subtract, last, span: self.span, scale: self.scale, result, ends: false }
        })
    }
}

/// Drops the sums that nothing needs. One that is only copied to the tile goes there itself.
fn needed(sums: Vec<Sum>) -> Vec<Sum> {
    let mut kept: Vec<Sum> = Vec::new();
    for sum in sums.into_iter().rev() {
        let users = Vec::from_iter((0..kept.len()).filter(|&user| kept[user].uses(&sum)));
        let copies = |user: &Sum| {
            let copied = user.products[0].value;
            (user.result, user.span) == (TILE, sum.span)
                && user.products.len() == 1
                && user.scale == Scale::Unit
                && user.products[0].factor == ONE
                && !copied.complement
                && (!copied.alpha || sum.span == Span::Alpha)
        };
        match users[..] {
            [user] if !sum.has_effect() && !sum.reads_input(ShaderInput::Target) && copies(&kept[user]) => {
                kept[user] = Sum { result: TILE, ..sum }
            }
            [] if !sum.has_effect() => {}
            _ => kept.push(sum),
        }
    }
    kept.reverse();
    kept
}

/// The program's terms, by list scheduling: of the sums that may come next, it takes the first that waits least.
pub fn terms(sums: Vec<Sum>) -> Vec<Term> {
    let (mut left, mut terms, mut now) = (needed(sums), Vec::new(), 0);
    let mut ready: HashMap<(usize, usize), usize> = HashMap::new();
    loop {
        let wait = |sum: &Sum| {
            let test = (sum.result == TILE).then_some((0, (TEST, 3)));
            let waits = sum.reads().chain(test).filter_map(|(clock, read)| ready.get(&read)?.checked_sub(now + clock));
            waits.max().unwrap_or(0)
        };
        let free = (0..left.len()).filter(|&n| !left[..n].iter().any(|earlier| left[n].follows(earlier)));
        let Some((wait, next)) = free.map(|n| (wait(&left[n]), n)).min() else { break };
        let sum = if wait == 0 {
            left.remove(next)
        } else {
            let span = [Span::Alpha, Span::Alpha, Span::Color, Span::All][wait.min(4) - 1];
            Sum {
                products: vec![Product { value: ONE, factor: ONE, subtract: false }],
                span,
                scale: Scale::Unit,
                result: NOWHERE,
            }
        };
        for channel in sum.channels() {
            now += sum.products.len();
            ready.insert((sum.result, if sum.span == Span::Across { 3 } else { channel }), now - 1 + SHADER_LATENCY);
        }
        terms.extend(sum.terms());
    }

    terms.last_mut().into_iter().for_each(|last| last.ends = true);
    terms
}
