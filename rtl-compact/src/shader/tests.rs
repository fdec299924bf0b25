//! Compiled pixel programs on the shader, against the golden model. This also checks `hal6_protocol::formula` and the
//! compiler's scheduling. The model's colour is rounded to 8 bits after each step, and then every code must be equal.

use hal6_api::{Argument, Blend, Color, Operation, PixelOrder, Source, Stage, State, Target, TargetFormat, TextureOp};
use hal6_blocks::bench::{Bench, rng};
use hal6_blocks::prelude::*;
use hal6_golden_model::stages::color::{Rgba, code, pack, unpack};
use hal6_golden_model::stages::pixel::{blend, fog, output};
use hal6_golden_model::stages::texture::combiner::{self, Inputs};
use hal6_microcode::pixel::{DrawState, PixelProgram};
use hal6_protocol::compact::{SHADER_LATENCY, ShaderOutput, Span, Store};
use hal6_protocol::state::{self as wire, CombinerState, PixelState, TextureShape};
use rand::Rng;
use rand::rngs::StdRng;

use super::Shader;
use crate::interpolator::Fragment;
use crate::load::Load;
use crate::sampler::Texel;
use crate::tests::{Loadable, any, load, word};

impl Loadable for Shader {
    fn port(&mut self) -> &mut Signal<In, Load> {
        &mut self.load
    }
}

/// A state, and its live stages, each with whether it has a texture.
#[derive(Debug)]
struct Draw {
    state: State,
    stages: Vec<(Stage, bool)>,
}

/// What the shader is given for one fragment.
#[derive(Debug)]
struct Given {
    fragment: Fragment,
    texels: Vec<Texel>,
    target: Color,
    luminance: u8,
}

/// What comes of it.
#[derive(Debug, Default, PartialEq)]
struct Outputs {
    color: Color,
    tested_alpha: Option<u8>,
    /// Blue, green and red of each bump.
    bumps: Vec<u8>,
    keyed: bool,
}

/// To the nearest codes. A tie goes up, whatever the error of `f64`.
fn round(color: Rgba) -> Rgba {
    unpack(pack(color + 1e-9))
}

/// A stage with these operations, on any arguments.
fn stage(rng: &mut StdRng, color: TextureOp, alpha: TextureOp) -> Stage {
    let mut argument = || Argument {
        source: any(rng, Source::ALL),
        complement: rng.random_bool(0.3),
        alpha_replicate: rng.random_bool(0.2),
    };
    let mut stage = Stage::new(0);
    [stage.color, stage.alpha] = [color, alpha].map(|op| Operation { op, arg1: argument(), arg2: argument() });
    if color.is_bump() || alpha.is_color_only() {
        stage.alpha = Operation::PASS;
    }
    stage
}

impl Draw {
    /// It draws the diffuse colour, to a target with alpha.
    fn plain(rng: &mut StdRng) -> Self {
        let mut state = State::new(Target { format: TargetFormat::A8R8G8B8, ..Target::new(64, 64) });
        (state.texture_factor, state.fog_color) = (Color(rng.random()), Color(rng.random()));
        state.alpha_blend_enable = true;
        Self { state, stages: Vec::new() }
    }

    /// The stage before this one, if this one has a texture for it to act on.
    fn before(&self, number: usize) -> Option<&Stage> {
        let textured = self.stages.get(number).is_some_and(|&(_, textured)| textured);
        self.stages[..number].last().filter(|_| textured).map(|(stage, _)| stage)
    }

    fn shape(&self, number: usize) -> TextureShape {
        TextureShape {
            textured: self.stages[number].1,
            bumps_next: self.before(number + 1).is_some_and(|stage| stage.color.op.is_bump()),
            luminance: self.before(number).is_some_and(|stage| stage.color.op == TextureOp::BumpEnvMapLuminance),
            ..TextureShape::default()
        }
    }

    fn compile(&self) -> PixelProgram {
        let op = |op: TextureOp| wire::TextureOp::ALL[op as usize - 1];
        let argument = |Argument { source, complement, alpha_replicate }| wire::Argument {
            source: wire::Source::ALL[source as usize],
            complement,
            alpha_replicate,
        };
        let stages = self.stages.iter().enumerate().map(|(number, (stage, _))| {
            let before = self.before(number);
            let combiner = CombinerState {
                color_op: op(stage.color.op),
                color_arg1: argument(stage.color.arg1),
                color_arg2: argument(stage.color.arg2),
                alpha_op: op(stage.alpha.op),
                alpha_arg1: argument(stage.alpha.arg1),
                alpha_arg2: argument(stage.alpha.arg2),
                premodulate_color: before.is_some_and(|before| before.color.op == TextureOp::Premodulate),
                premodulate_alpha: before.is_some_and(|before| before.alpha.op == TextureOp::Premodulate),
            };
            (combiner, self.shape(number))
        });
        let state = &self.state;
        let format = TargetFormat::ALL.iter().position(|&format| format == state.target.format).unwrap();
        let pixel = PixelState {
            alpha_func: if state.alpha_test_enable { wire::Compare::Greater } else { wire::Compare::Always },
            specular: state.specular_enable,
            fog: state.fog_enable,
            fog_table: wire::FogMode::ALL[state.table_fog.mode as usize],
            source_blend: wire::Blend::ALL[state.src_blend as usize - 1],
            dest_blend: wire::Blend::ALL[state.dest_blend as usize - 1],
            blend_first: state.pixel_order == PixelOrder::BlendFirst,
            target: wire::TargetFormat::ALL[format],
            dither: state.dither_enable,
            ..PixelState::default()
        };
        let (texture_factor, fog_color) = (state.texture_factor.0, state.fog_color.0);
        PixelProgram::compile(&DrawState { pixel, stages: stages.collect(), texture_factor, fog_color })
    }

    fn model(&self, diffuse: Color, specular: Color, given: &Given) -> Outputs {
        let (state, dest, mut specular) = (&self.state, unpack(given.target), unpack(specular));
        if state.table_fog.mode != hal6_api::FogMode::None {
            specular.w = given.fragment.fog.value() as f64 / 255.0;
        }
        let mut inputs = Inputs::new(state, unpack(diffuse), specular, dest);
        let (mut texels, mut bumps) = (given.texels.iter(), Vec::new());
        for (number, (stage, textured)) in self.stages.iter().enumerate() {
            let (previous, shape) = (inputs.current, self.shape(number));
            inputs.texture = if *textured { unpack(Color(texels.next().unwrap().color.word())) } else { previous };
            if shape.luminance {
                inputs.texture = round(inputs.texture * f64::from(given.luminance) / 255.0);
            }
            if shape.bumps_next {
                bumps.extend(&pack(inputs.texture).0.to_le_bytes()[..3]);
            }
            if let Some(before) = self.before(number) {
                inputs.current = round(combiner::premodulate(before, previous, inputs.texture));
            }
            (inputs.current, inputs.current2) = (round(combiner::combine(stage, &inputs)), previous);
        }

        let fogged = |color| round(fog::specular_and_fog(state, color, specular));
        let blended = |color| round(blend::blend(state, color, dest));
        let color = match state.pixel_order {
            PixelOrder::Direct3D => blended(fogged(inputs.current)),
            PixelOrder::BlendFirst => fogged(blended(inputs.current)),
        };
        let TilePixel { x, y } = given.fragment.position;
        Outputs {
            color: output::store(state.target.format, pack(color), output::threshold(state, x.word(), y.word())),
            tested_alpha: state.alpha_test_enable.then(|| code(inputs.current.w)),
            bumps,
            keyed: given.texels.iter().any(|texel| texel.keyed),
        }
    }
}

struct Rig {
    bench: Bench<Shader>,
    rng: StdRng,
}

impl Rig {
    fn new() -> Self {
        Self { bench: Bench::new(Shader::default(), |shader| &mut shader.clock), rng: rng() }
    }

    /// Loads a program, and the three vertices' diffuse and specular colours.
    fn load(&mut self, program: &PixelProgram, corners: [Color; 6]) {
        let corners = corners.into_iter().map(|color| color.0).enumerate().take(program.corner_colors);
        for (register, color) in corners.chain(program.constants.iter().copied()) {
            load(&mut self.bench, Store::Colors, 4 * register, color.to_le_bytes().map(i64::from));
        }
        load(&mut self.bench, Store::Recipe, 0, program.terms.iter().copied().map(word));
        self.bench.tick();
    }

    fn any_fragment(&mut self, draw: &Draw) -> Given {
        let rng = &mut self.rng;
        let b1 = rng.random_range(0..4096);
        let b2 = rng.random_range(0..4096 - b1);
        let textured = draw.stages.iter().filter(|&&(_, textured)| textured);
        Given {
            fragment: Fragment { b1: U::new(b1), b2: U::new(b2), ..Fragment::unpack(rng.random()) },
            texels: textured.map(|_| Texel::unpack(rng.random())).collect(),
            target: output::store(draw.state.target.format, Color(rng.random()), output::NO_DITHER),
            luminance: rng.random(),
        }
    }

    /// Shades a fragment, whose next texel comes with this chance in each clock. Also gives the clocks taken.
    fn shade(&mut self, given: &Given, chance: f64) -> (Outputs, usize) {
        let (bench, mut texels) = (&mut self.bench, given.texels.iter());
        let (mut outputs, mut pixel) = (Outputs::default(), given.target.0.to_le_bytes());
        (bench.offered.next, bench.fragment.next) = (true, given.fragment);
        bench.luminance.next = U::new(given.luminance.into());
        let mut taken = false;
        for clock in 1..2000 {
            // As from the sampler, a texel stays for a clock after it is taken.
            if taken {
                bench.texels.valid.next = false;
            } else if !bench.texels.valid.val()
                && self.rng.random_bool(chance)
                && let Some(&texel) = texels.next()
            {
                (bench.texels.valid.next, bench.texels.data.next) = (true, texel);
            }
            bench.target.next = u32::from_le_bytes(pixel).into();
            bench.settle();
            taken = bench.texels.valid.val() && bench.texels.ready.val();
            let shaded = bench.shaded.val();
            let value = shaded.value.value() as u8;
            match shaded.destination {
                ShaderOutput::Nowhere => {}
                ShaderOutput::Tile => pixel[shaded.channel.index()] = value,
                ShaderOutput::Bump => outputs.bumps.push(value),
                ShaderOutput::Test => outputs.tested_alpha = Some(value),
            }
            outputs.keyed |= shaded.keyed;
            bench.tick();
            if shaded.ends {
                assert!(texels.len() == 0 && !bench.texels.valid.val(), "a texel was not taken");
                bench.offered.next = false;
                bench.tick();
                return (Outputs { color: Color(u32::from_le_bytes(pixel)), ..outputs }, clock);
            }
        }
        panic!("the shader hangs");
    }

    /// Compares some fragments of a flat-shaded primitive with the model's.
    fn check(&mut self, draw: &Draw, fragments: usize) {
        let [diffuse, specular] = self.rng.random::<[u32; 2]>().map(Color);
        self.load(&draw.compile(), [diffuse, diffuse, diffuse, specular, specular, specular]);
        for _ in 0..fragments {
            let given = self.any_fragment(draw);
            let expected = draw.model(diffuse, specular, &given);
            assert_eq!(self.shade(&given, 0.2).0, expected, "{diffuse}, {specular}, {given:?}, {draw:?}");
        }
    }
}

/// The operations that a live stage can have: all but `DISABLE`.
fn operations() -> &'static [TextureOp] {
    &TextureOp::ALL[1..]
}

#[test]
fn every_stage_operation_gives_the_models_colour() {
    let mut rig = Rig::new();
    for &op in operations() {
        for number in 0..3 {
            let (mut draw, mut stage) = (Draw::plain(&mut rig.rng), stage(&mut rig.rng, op, op));
            if number == 0 {
                // These two change with each fragment.
                (stage.color.arg1, stage.color.arg2) = (Argument::TEXTURE, Argument::FBUFFER);
            }
            draw.stages.push((stage, true));
            rig.check(&draw, if number == 0 { 4 } else { 1 });
        }
    }
}

#[test]
fn cascades_of_stages_give_the_models_colours_and_bumps() {
    let mut rig = Rig::new();
    for number in 0..24 {
        let (mut draw, rng) = (Draw::plain(&mut rig.rng), &mut rig.rng);
        // The operations that act on the next stage come more often.
        let linking = [TextureOp::Premodulate, TextureOp::BumpEnvMap, TextureOp::BumpEnvMapLuminance];
        for _ in 0..if number == 0 { 8 } else { 3 } {
            let [color, alpha] =
                [(); 2].map(|()| if rng.random_bool(0.3) { any(rng, &linking) } else { any(rng, operations()) });
            let mut stage = stage(rng, color, alpha);
            stage.color.arg1.source = any(rng, &[Source::Current, Source::Current, Source::Current2]);
            stage.alpha.arg1.source = Source::Current;
            draw.stages.push((stage, color.is_bump() || rng.random_bool(0.8)));
        }
        draw.state.alpha_test_enable = rng.random();
        rig.check(&draw, 2);
    }
}

#[test]
fn every_blend_factor_gives_the_models_colour_on_either_side() {
    let mut rig = Rig::new();
    // The driver expands the two `BOTH` factors, which come last.
    let factors = &Blend::ALL[..wire::Blend::ALL.len()];
    for (number, &factor) in factors.iter().enumerate() {
        let other = factors[(number + 3) % factors.len()];
        for pair in [(factor, Blend::Zero), (Blend::Zero, factor), (factor, other)] {
            let mut draw = Draw::plain(&mut rig.rng);
            (draw.state.src_blend, draw.state.dest_blend) = pair;
            rig.check(&draw, 2);
        }
    }
}

#[test]
fn specular_and_fog_give_the_models_colour_before_or_after_the_blend() {
    let mut rig = Rig::new();
    for switches in 0..16 {
        let mut draw = Draw::plain(&mut rig.rng);
        let state = &mut draw.state;
        (state.specular_enable, state.fog_enable) = (switches & 1 != 0, switches & 2 != 0);
        state.table_fog.mode = hal6_api::FogMode::ALL[switches >> 2 & 1];
        state.pixel_order = PixelOrder::ALL[switches >> 3];
        (state.src_blend, state.dest_blend) = (Blend::SrcAlpha, Blend::InvSrcAlpha);
        rig.check(&draw, 2);
    }
}

#[test]
fn each_target_format_keeps_what_the_models_does_with_and_without_dither() {
    let mut rig = Rig::new();
    for &format in TargetFormat::ALL {
        for dither in [false, true] {
            let (mut draw, mut texture) = (Draw::plain(&mut rig.rng), Stage::new(0));
            texture.color.op = TextureOp::SelectArg1;
            draw.stages.push((texture, true));
            (draw.state.target.format, draw.state.dither_enable) = (format, dither);
            rig.check(&draw, if format == TargetFormat::R5G6B5 { 30 } else { 2 });
        }
    }
}

#[test]
fn gouraud_shading_is_the_nearest_code_and_a_term_takes_a_clock_for_each_channel() {
    let mut rig = Rig::new();
    let draw = Draw::plain(&mut rig.rng);
    let program = draw.compile();
    let channels = |span| match span {
        Span::All => 4,
        Span::Color | Span::Across => 3,
        Span::Alpha => 1,
    };
    let terms: usize = program.terms.iter().map(|term| channels(term.span)).sum();
    for _ in 0..30 {
        let corners = rig.rng.random::<[u32; 6]>().map(Color);
        rig.load(&program, corners);
        let given = rig.any_fragment(&draw);
        let (found, clocks) = rig.shade(&given, 1.0);
        let [b1, b2] = [given.fragment.b1, given.fragment.b2].map(|top_bits| (top_bits.value() as f64 + 0.5) / 4096.0);
        let exact = unpack(corners[0]) * (1.0 - b1 - b2) + unpack(corners[1]) * b1 + unpack(corners[2]) * b2;
        assert_eq!((found.color, clocks), (pack(round(exact)), terms + SHADER_LATENCY - 1));
    }
}
