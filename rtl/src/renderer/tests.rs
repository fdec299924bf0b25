use hal6_api::glam::{DVec3, I64Vec2};
use hal6_api::{self as api, Color, DrawFlags, HandleTable, TlVertex, Vertices};
use hal6_blocks::bench::{Bench, Memory, Source, rng};
use hal6_blocks::prelude::*;
use hal6_golden_model::stages::color::unpack;
use hal6_golden_model::stages::context::Context;
use hal6_golden_model::stages::geometry::vertex::{Attributes, ScreenVertex};
use hal6_golden_model::stages::pixel;
use hal6_golden_model::stages::pixel::depth;
use hal6_golden_model::stages::pixel::output::Pixel;
use hal6_golden_model::stages::raster::interpolate::Interpolator;
use hal6_golden_model::stages::raster::{Coverage, Weights};
use hal6_protocol::command::{Frame, Register, StateBlock};
use hal6_protocol::port::{Port, PortWord};
use hal6_protocol::state::{Blend, CombinerState, Compare, StageWord, TextureOp};
use rand::Rng;
use rand::rngs::StdRng;

use super::Renderer;
use crate::broadcast::{RegisterWrite, StateWrite};
use crate::pixel::tests::Draw;
use crate::raster::tests::{Triangle, plane, word};

const COLORS: usize = 0x1000;
const DEPTHS: usize = 0x3000;
const BACKGROUND: Pixel =
    Pixel { color: Color(0xff00_ff00), depth_stencil: api::DepthStencil { depth: 0x80_0000, stencil: 3 } };

/// A frame of flat triangles: the words that draw it, and the golden model's picture of it.
struct Scene {
    size: I64Vec2,
    blocks: Vec<u32>,
    words: Vec<PortWord>,
    picture: Vec<Pixel>,
    fragments: u64,
}

impl Scene {
    fn new(width: i64, height: i64) -> Self {
        let picture = vec![BACKGROUND; (width * height) as usize];
        Self { size: I64Vec2::new(width, height), blocks: Vec::new(), words: Vec::new(), picture, fragments: 0 }
    }

    /// Stores a random state whose one stage gives the diffuse colour. It has no fog, so that each
    /// colour is rounded just once, and the picture must be exact.
    fn state(&mut self, rng: &mut impl Rng) -> (PortWord, Context) {
        // Most fragments should be drawn, and show what was under them.
        let mut draw = Draw::such_that(rng, |draw| {
            [draw.pixel.alpha_func, draw.stencil.func] == [Compare::Always; 2]
                && ![Compare::Never, Compare::Equal].contains(&draw.pixel.depth_func)
                && [draw.pixel.source_blend, draw.pixel.dest_blend] == [Blend::SrcAlpha, Blend::InvSrcAlpha]
        });
        (draw.pixel.fog, draw.model.fog_enable, draw.pixel.coarse_z) = Default::default();
        (draw.pixel.blend_first, draw.model.pixel_order) = (false, api::PixelOrder::Direct3D);
        let (color_op, alpha_op) = (TextureOp::SelectArg1, TextureOp::SelectArg1);
        let mut stage = [0; StageWord::ALL.len()];
        stage[StageWord::Combiner as usize] = CombinerState { color_op, alpha_op, ..CombinerState::default() }.word();
        let value = |write: StateWrite| write.value.word();
        let words: Vec<_> = draw.globals().map(value).chain(stage).chain(draw.stipple().map(value)).collect();
        let block = StateBlock { address: self.blocks.len().into(), words: words.len().into() };
        self.blocks.extend(words);

        let vertices = Vertices::from_typed::<TlVertex>(&[]).unwrap();
        let mut context = Context::new(&draw.model, &HandleTable::default(), &vertices, DrawFlags::default()).unwrap();
        context.stages.clear();
        (word(Port::State, block.word().into()), context)
    }

    /// Draws in the tile whose first pixel is `origin`, with random colours and depth.
    fn draw(
        &mut self,
        origin: I64Vec2,
        (state, context): &(PortWord, Context),
        triangle: Triangle,
        rng: &mut impl Rng,
    ) {
        let [diffuse, specular, z, w]: [i64; 4] = [32, 32, 24, 24].map(|bits| rng.random_range(1..1 << bits));
        self.words
            .extend([*state].into_iter().chain(triangle.outline()).chain(plane(Port::DepthStepX, [0, 0, z << 8])));
        for port in [Port::Weight0StepX, Port::Weight1StepX, Port::Weight2StepX] {
            self.words.extend(plane(port, [5, 7, 1 << 20]));
        }
        for (port, values) in
            [(Port::Diffuse0, [diffuse; 3]), (Port::Specular0, [specular; 3]), (Port::WBase, [w, 0, 0])]
        {
            self.words.extend(plane(port, values));
        }
        self.words.extend([word(Port::Draw, 0), word(Port::End, 0)]);

        let [diffuse, specular] = [diffuse, specular].map(|color| unpack(Color(color as u32)));
        let [z, w] = [z, w].map(|code| code as f64 / f64::from(api::DepthStencil::FARTHEST));
        let (attributes, rhw) = (
            Attributes { diffuse, specular, ..Attributes::default() },
            1.0 / w / depth::far_w(&context.state.projection),
        );
        let vertex = ScreenVertex { z, rhw, attributes, ..ScreenVertex::default() };
        let interpolator = Interpolator { vertices: [vertex; 3], perspective: false };
        for pixel in triangle.pixels().into_iter().map(|pixel| pixel + origin) {
            let coverage = Coverage { pixel, weights: Weights { at: DVec3::X, ddx: DVec3::ZERO, ddy: DVec3::ZERO } };
            let target = &mut self.picture[(pixel.y * self.size.x + pixel.x) as usize];
            pixel::shade(context, &interpolator.fragment(&coverage), target, &mut |_| {});
            self.fragments += 1;
        }
    }

    fn end_tile(&mut self) {
        self.words.extend([word(Port::TileEnd, 0), word(Port::End, 0)]);
    }

    /// Renders it and checks the picture. Gives the clocks that the second half of its fragments
    /// took to start, by when the tile is open and the texture cache is emptied.
    fn render(&self, bench: &mut Bench<Renderer>, chance: f64) -> u64 {
        let (last_x, last_y) = (U::new(self.size.x - 1), U::new(self.size.y - 1));
        for (register, value) in [
            (Register::ColorSource, BACKGROUND.color.0),
            (Register::DepthSource, 0x0380_0000),
            (Register::ColorBuffer, COLORS as u32),
            (Register::DepthBuffer, DEPTHS as u32),
            (Register::Frame, Frame { last_x, last_y, store_depth: true, ..Frame::default() }.word()),
        ] {
            bench.register.next = RegisterWrite { valid: true, register, value: value.into() };
            bench.tick();
        }
        (bench.register.next, bench.start.next) = (RegisterWrite::default(), true);
        bench.tick();
        bench.start.next = false;

        let (mut blocks, mut target) = (Memory::new(self.blocks.clone()), Memory::new(vec![0; 0x5000]));
        let (mut source, began) = (Source::new(self.words.clone(), chance), bench.clocks());
        let (mut fragments, mut admitted) = (0, Vec::new());
        while !bench.idle.val() {
            source.drive(&mut bench.i);
            blocks.drive_reader(&mut bench.state_memory);
            target.drive_writer(&mut bench.tile_writes);
            bench.settle();
            source.observe(&bench.i);
            blocks.observe_reader(&bench.state_memory);
            target.observe_writer(&bench.tile_writes);
            fragments += u64::from(bench.fragment.val());
            admitted.extend(bench.interpolator_activity.val().busy.then(|| bench.clocks()));
            bench.tick();
            assert!(bench.clocks() - began < 30_000, "the renderer hangs");
        }
        for (offset, Pixel { color, depth_stencil }) in self.picture.iter().enumerate() {
            let expected = [color.0, u32::from(depth_stencil.stencil) << 24 | depth_stencil.depth];
            assert_eq!([COLORS, DEPTHS].map(|buffer| target.words[buffer + offset]), expected, "pixel {offset}");
        }
        assert_eq!([fragments, admitted.len() as u64], [self.fragments; 2]);
        admitted[admitted.len() - 1] - admitted[admitted.len() / 2]
    }
}

/// Runs a test on a stack that is large enough to build the renderer on.
fn with_renderer(test: fn(&mut Bench<Renderer>, &mut StdRng)) {
    let run = move || test(&mut Bench::new(Renderer::default(), |renderer| &mut renderer.clock), &mut rng());
    std::thread::Builder::new().stack_size(16 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn overlapping_triangles_in_changing_states_give_the_models_picture() {
    with_renderer(|bench, rng| {
        // Each frame starts with the block that the last one ended with, which has changed in memory.
        for (width, chance) in [(69, 1.0), (5, 0.8)] {
            let mut scene = Scene::new(width, 3);
            let states = [(); 3].map(|()| scene.state(rng));
            for left in (0..width).step_by(64) {
                for state in states.iter().chain(&states[..1]) {
                    for _ in 0..3 {
                        scene.draw(I64Vec2::new(left, 0), state, Triangle::random(rng, 8, (5, 3)), rng);
                    }
                }
                scene.end_tile();
            }
            assert!(scene.picture.iter().any(|pixel| pixel.color != BACKGROUND.color));
            scene.render(bench, chance);
        }
    });
}

#[test]
fn large_triangles_take_a_clock_for_each_pixel_and_small_ones_for_each_word() {
    with_renderer(|bench, rng| {
        let whole = Triangle::new([(-16, -16), (4000, -16), (-16, 4000)], (40, 5)).unwrap();
        let small = |n: i64| Triangle::new([(32 * n, 0), (32 * n + 32, 0), (32 * n, 64)], (40, 5)).unwrap();
        for (triangles, clocks_each) in [(vec![whole; 6], 201), ((0..20).map(small).collect(), 34)] {
            let mut scene = Scene::new(40, 5);
            let state = scene.state(rng);
            for &triangle in &triangles {
                scene.draw(I64Vec2::ZERO, &state, triangle, rng);
            }
            scene.end_tile();
            let clocks = scene.render(bench, 1.0);
            assert!(clocks <= triangles.len() as u64 / 2 * clocks_each, "{clocks} clocks");
        }
    });
}
