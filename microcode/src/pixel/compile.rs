//! Each step of the pixel pipeline as sums of products, in which 255 stands for 1.

use hal6_protocol::compact::{Barycentric, Operand, SHADER_REGISTERS, Scale, ShaderInput, ShaderOutput, Span};
use hal6_protocol::formula::{self, BlendInput, FogInput, StageInput};
use hal6_protocol::state::{
    Argument, Blend, Compare, FogMode, PixelState, Source, TargetFormat, TextureOp, TextureShape,
};

use super::builder::{Builder, Color, input, minus, named, not, plain, times};
use super::schedule::{ONE, Product};
use super::{CORNER_COLORS, DrawState, PixelProgram};

/// An operand of a formula, given the register that holds each input.
fn bind<I>(operand: formula::Operand<I>, register: impl Fn(I) -> Operand) -> Operand {
    if operand.complement { not(register(operand.input)) } else { register(operand.input) }
}

/// The same for a product.
fn bind_product<I>(product: formula::Product<I>, register: impl Fn(I) -> Operand) -> Product {
    let formula::Product { value, factor, subtract } = product;
    Product { value: bind(value, &register), factor: bind(factor, &register), subtract }
}

impl Builder {
    fn gouraud(&mut self, first: usize) -> Color {
        let weight = |corner: usize| named(SHADER_REGISTERS + Barycentric::ALL[corner] as usize).rgb;
        let products = Vec::from_iter((0..3).map(|corner| times(named(first + corner).rgb, weight(corner))));
        Color::by_halves(|span| self.scaled(span, Scale::Shares, products.clone()).half(span))
    }

    /// Takes a stage's texel from the sampler, and passes it back if it is a bump.
    fn texel(&mut self, shape: TextureShape) -> Color {
        let mut texel = self.scaled(Span::All, Scale::Unit, vec![plain(input(ShaderInput::Texel).rgb)]);
        if shape.luminance {
            texel = self.scaled(Span::All, Scale::Unit, vec![times(input(ShaderInput::Luminance).rgb, texel.rgb)]);
        }
        if shape.bumps_next {
            self.output(ShaderOutput::Bump, Span::Color, texel.rgb);
        }
        texel
    }

    /// One half of a stage. `sources` has each `Source`.
    fn operate(&mut self, span: Span, op: TextureOp, arguments: [Argument; 2], sources: &[Color]) -> Operand {
        let formula = formula::stage(op);
        let [first, second] = arguments.map(|Argument { source, complement, alpha_replicate }| {
            let color = sources[source as usize];
            let [rgb, alpha] = [if alpha_replicate { color.alpha } else { color.rgb }, color.alpha]
                .map(|x| if complement { not(x) } else { x });
            Color { rgb, alpha }
        });
        let first = if formula.passes_current { sources[Source::Current as usize] } else { first };
        let span = if formula.dot_product { Span::Across } else { span };
        let register = |name| match name {
            StageInput::Zero => not(ONE),
            StageInput::Arg1 => first.half(span),
            StageInput::Arg2 => second.half(span),
            StageInput::Alpha => formula.alpha.map_or(first, |source| sources[source as usize]).alpha,
        };
        let mut products = Vec::from_iter(formula.products.iter().map(|&product| bind_product(product, register)));
        if formula.signed {
            // A half is 32512.5; 254 × 128 rounds every sum the same way.
            products.push(minus(times(self.constant(0xfefe_fefe).rgb, self.constant(0x8080_8080).rgb)));
        }
        let products = products.repeat(1 << formula.doublings);
        if products.len() == 1 && formula.products[0].factor == formula::ONE {
            // A plain copy needs no instruction.
            products[0].value
        } else if formula.dot_product {
            self.scaled(span, Scale::Unit, products).alpha
        } else {
            self.sum(span, products)
        }
    }

    /// The last stage's result.
    fn stages(&mut self, draw: &DrawState, diffuse: Color, specular: Color, target: Color) -> Color {
        let [factor, fog] = [draw.texture_factor, draw.fog_color].map(|color| self.constant(color));
        let (mut current, mut current2) = (diffuse, diffuse);
        for &(state, shape) in &draw.stages {
            let texel = if shape.textured { self.texel(shape) } else { current };
            let premodulated = Color::by_halves(|span| {
                let wanted = if span == Span::Alpha { state.premodulate_alpha } else { state.premodulate_color };
                if wanted {
                    self.sum(span, vec![times(current.half(span), texel.half(span))])
                } else {
                    current.half(span)
                }
            });
            let sources = [diffuse, premodulated, texel, factor, specular, current2, target, fog];
            let rgb = self.operate(Span::Color, state.color_op, [state.color_arg1, state.color_arg2], &sources);
            let alpha = if formula::stage(state.color_op).dot_product {
                rgb
            } else {
                self.operate(Span::Alpha, state.alpha_op, [state.alpha_arg1, state.alpha_arg2], &sources)
            };
            (current, current2) = (Color { rgb, alpha }, current);
        }
        current
    }

    fn specular_and_fog(&mut self, draw: &DrawState, mut color: Color, specular: Color) -> Color {
        if draw.pixel.specular {
            color.rgb = self.sum(Span::Color, vec![plain(color.rgb), plain(specular.rgb)]);
        }
        if draw.pixel.fog {
            let fog_color = self.constant(draw.fog_color);
            let register = |name| match name {
                FogInput::Color => color.rgb,
                FogInput::FogColor => fog_color.rgb,
                FogInput::Factor => specular.alpha,
            };
            color.rgb = self.sum(Span::Color, formula::fog().map(|product| bind_product(product, register)).to_vec());
        }
        color
    }

    fn blend(&mut self, pixel: PixelState, source: Color, dest: Color) -> Color {
        if (pixel.source_blend, pixel.dest_blend) == (Blend::One, Blend::Zero) {
            return source;
        }
        // min(x, y) = x − saturate(x − y).
        let over = self.sum(Span::Alpha, vec![plain(source.alpha), minus(plain(not(dest.alpha)))]);
        let saturated = self.sum(Span::Alpha, vec![plain(source.alpha), minus(plain(over))]);
        let saturated = Color { rgb: saturated, alpha: ONE };
        Color::by_halves(|span| {
            let register = |name| match name {
                BlendInput::Zero => not(ONE),
                BlendInput::Source => source.half(span),
                BlendInput::Dest => dest.half(span),
                BlendInput::SourceAlpha => source.alpha,
                BlendInput::DestAlpha => dest.alpha,
                BlendInput::SaturatedAlpha => saturated.half(span),
            };
            let factor = |blend| bind(formula::blend_factor(blend), register);
            let products = vec![
                times(dest.half(span), factor(pixel.dest_blend)),
                times(source.half(span), factor(pixel.source_blend)),
            ];
            self.sum(span, products)
        })
    }

    /// Cuts red and blue to 5 bits and green to 6, and widens them again as they will read back.
    fn narrow(&mut self, rgb: Operand, dither: bool) -> Operand {
        let unit = self.channels(1, 1);
        let mut products = vec![times(rgb, self.channels(31, 63))];
        if dither {
            // Rounding to nearest supplies 127 of the threshold.
            products
                .extend([times(input(ShaderInput::Threshold).rgb, unit), minus(times(self.channels(127, 127), unit))]);
        }
        let code = self.sum(Span::Color, products);
        // A quarter of the code, or a sixteenth, rounded down.
        let products = vec![times(code, self.channels(64, 16)), minus(times(self.channels(96, 120), unit))];
        let top_bits = self.sum(Span::Color, products);
        let products = vec![times(code, self.channels(8, 4)), times(top_bits, unit)];
        self.scaled(Span::Color, Scale::Whole, products).rgb
    }
}

impl PixelProgram {
    /// The program that draws the picture.
    pub fn compile(draw: &DrawState) -> Self {
        let (mut p, pixel) = (Builder::new(), draw.pixel);
        let (diffuse, mut specular) = (p.gouraud(0), p.gouraud(CORNER_COLORS / 2));
        if pixel.fog_table != FogMode::None {
            specular.alpha = p.sum(Span::Alpha, vec![plain(input(ShaderInput::Fog).rgb)]);
        }
        let target = Color::by_halves(|span| p.sum(span, vec![plain(input(ShaderInput::Target).rgb)]));
        let mut color = p.stages(draw, diffuse, specular, target);
        if pixel.alpha_func != Compare::Always || pixel.stippled_alpha {
            p.output(ShaderOutput::Test, Span::Alpha, color.alpha);
        }
        if pixel.blend_first {
            color = p.blend(pixel, color, target);
            color = p.specular_and_fog(draw, color, specular);
        } else {
            color = p.specular_and_fog(draw, color, specular);
            color = p.blend(pixel, color, target);
        }
        if pixel.target == TargetFormat::R5G6B5 {
            color.rgb = p.narrow(color.rgb, pixel.dither);
        }
        if pixel.target == TargetFormat::A8R8G8B8 {
            p.output(ShaderOutput::Tile, Span::Alpha, color.alpha);
        }
        p.output(ShaderOutput::Tile, Span::Color, color.rgb);
        p.finish()
    }

    /// The program of a prefetch pass, which only samples these textures, to find the pages that they need.
    pub fn prefetch(textures: impl Iterator<Item = TextureShape>) -> Self {
        let mut p = Builder::new();
        textures.for_each(|shape| _ = p.texel(shape));
        p.finish()
    }
}
