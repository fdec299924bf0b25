//! Collects a program's sums, and allocates their registers. Every sum has a register of its own.

use hal6_protocol::compact::{Operand, SHADER_REGISTERS, Scale, ShaderInput, ShaderOutput, Span};

use super::schedule::{self, ONE, Product, Sum};
use super::{CORNER_COLORS, PixelProgram};

/// Where a colour's red, green and blue are, and where its alpha is.
#[derive(Clone, Copy)]
pub struct Color {
    pub rgb: Operand,
    pub alpha: Operand,
}

pub fn named(name: usize) -> Color {
    let rgb = Operand { name: name.into(), alpha: false, complement: false };
    Color { rgb, alpha: Operand { alpha: true, ..rgb } }
}

pub fn input(input: ShaderInput) -> Color {
    named(SHADER_REGISTERS + input as usize)
}

pub fn not(x: Operand) -> Operand {
    Operand { complement: !x.complement, ..x }
}

pub fn times(value: Operand, factor: Operand) -> Product {
    Product { value, factor, subtract: false }
}

pub fn plain(x: Operand) -> Product {
    times(x, ONE)
}

pub fn minus(product: Product) -> Product {
    Product { subtract: true, ..product }
}

impl Color {
    pub fn half(self, span: Span) -> Operand {
        if span == Span::Alpha { self.alpha } else { self.rgb }
    }

    pub fn by_halves(mut half: impl FnMut(Span) -> Operand) -> Self {
        Self { rgb: half(Span::Color), alpha: half(Span::Alpha) }
    }
}

pub struct Builder {
    sums: Vec<Sum>,
    constants: Vec<(usize, u32)>,
    registers: usize,
}

impl Builder {
    pub fn new() -> Self {
        Self { sums: Vec::new(), constants: vec![(ONE.name.index(), u32::MAX)], registers: CORNER_COLORS + 1 }
    }

    fn register(&mut self) -> usize {
        self.registers += 1;
        self.registers - 1
    }

    pub fn constant(&mut self, color: u32) -> Color {
        let known = self.constants.iter().find(|&&(_, held)| held == color).map(|&(register, _)| register);
        named(known.unwrap_or_else(|| {
            let register = self.register();
            self.constants.push((register, color));
            register
        }))
    }

    /// A constant with these red and blue, and this green.
    pub fn channels(&mut self, outer: u32, green: u32) -> Operand {
        self.constant(outer << 16 | green << 8 | outer).rgb
    }

    pub fn scaled(&mut self, span: Span, scale: Scale, products: Vec<Product>) -> Color {
        let result = self.register();
        self.sums.push(Sum { products, span, scale, result });
        named(result)
    }

    pub fn sum(&mut self, span: Span, products: Vec<Product>) -> Operand {
        self.scaled(span, Scale::Unit, products).half(span)
    }

    pub fn output(&mut self, output: ShaderOutput, span: Span, x: Operand) {
        let (products, result) = (vec![plain(x)], SHADER_REGISTERS + output as usize);
        self.sums.push(Sum { products, span, scale: Scale::Unit, result });
    }

    /// Schedules the sums, and drops the sums and constants that nothing needs.
    pub fn finish(mut self) -> PixelProgram {
        let terms = schedule::terms(self.sums);
        let reads =
            |register: usize| terms.iter().any(|term| term.value.name == register || term.factor.name == register);
        self.constants.retain(|&(register, _)| reads(register));
        let corner_colors = (0..CORNER_COLORS).rfind(|&register| reads(register)).map_or(0, |last| last + 1);
        PixelProgram { terms, constants: self.constants, corner_colors }
    }
}
