//! The driver's constants and the microcode together, against the golden model's stages. The
//! programs run on the interpreter, to which the engine's own tests hold the RTL.

mod clip;
mod setup;
mod vertex;

use hal6_api::glam::{DVec2, I64Vec2, Mat4, Vec3};
use hal6_api::{Color, Draw, Format, HandleTable, Primitive, State, Target, Texture, Vertex, VertexFormat, Vertices};
use hal6_golden_model::stages::color;
use hal6_golden_model::stages::context::Context;
use hal6_golden_model::stages::geometry::vertex::ScreenVertex;
use hal6_golden_model::stages::geometry::{assembly, transform};
use hal6_microcode::{Interpreter, Microcode};
use hal6_protocol::engine::{Program, inbox};
use hal6_protocol::layout::Packed;
use hal6_protocol::port::{Port, PortWord, Transformed, UV_FRACTION};
use hal6_protocol::vertex::{RecordWord, Rhw, Z_FRACTION};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::fixed::two_to;
use super::{PreparedDraw, TextureResource, VertexResource};

/// Runs `case` with each of `count` seeds. They all run on one interpreter, so each starts with the registers that the
/// last one left.
fn cases(count: u64, mut case: impl FnMut(&mut Interpreter, &mut StdRng)) {
    let mut thread = Interpreter::new(&Microcode::assemble());
    for seed in 0..count {
        println!("seed {seed}");
        case(&mut thread, &mut StdRng::seed_from_u64(seed));
    }
}

#[track_caller]
fn assert_near(what: &str, found: f64, expected: f64, bound: f64) {
    assert!((found - expected).abs() <= bound, "{what} is {found}, not {expected} ± {bound}");
}

fn pick<T: Copy>(rng: &mut StdRng, choices: &[T]) -> T {
    choices[rng.random_range(0..choices.len())]
}

/// A position in the cube that extends `reach` from the origin.
fn within(rng: &mut StdRng, reach: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| rng.random_range(-reach..reach)))
}

/// Vertices in such a cube, with any normals, colours and coordinates.
fn cloud(rng: &mut StdRng, count: usize, reach: f32) -> Vec<Vertex> {
    let vertex = |_| Vertex {
        position: within(rng, reach),
        rhw: rng.random_range(0.2..1.0),
        normal: within(rng, 1.0).normalize(),
        diffuse: Color(rng.random()),
        specular: Color(rng.random()),
        uv: [(); 8].map(|()| within(rng, 4.0).truncate()),
    };
    (0..count).map(vertex).collect()
}

const COLORED: VertexFormat =
    VertexFormat { transformed: false, normal: false, diffuse: true, specular: true, uv_sets: 2 };

/// A camera that sees the whole of the cube from −1 to 1, however the model is turned.
fn camera(rng: &mut StdRng) -> State {
    let mut state = State::new(Target::new(rng.random_range(16..=2048), rng.random_range(16..=2048)));
    let middle = within(rng, 20.0);
    state.world = Mat4::from_translation(middle)
        * Mat4::from_axis_angle(within(rng, 1.0).normalize(), rng.random_range(0.0..6.0));
    state.view = Mat4::look_at_lh(middle + within(rng, 1.0).normalize() * 5.0, middle, Vec3::Y);
    state.projection = Mat4::perspective_lh(1.2, 1.0, 1.0, 10.0);
    state
}

/// A draw, as the driver and the model each see it. Its one stage samples the second coordinate set.
struct Both {
    draw: PreparedDraw,
    model: Context,
    /// The records of its vertices, and whether each needs clipping.
    records: Vec<(Vec<u32>, bool)>,
}

impl Both {
    /// Converts a draw, and runs the vertex program on each of its vertices.
    fn new(
        thread: &mut Interpreter,
        mut state: State,
        primitive: Primitive,
        format: VertexFormat,
        vertices: Vec<Vertex>,
    ) -> Self {
        let vertices = Vertices::new(format, vertices).unwrap();
        let texture = Texture::new(Format::A8R8G8B8, 2, 2, vec![vec![0; 16], vec![0; 4]]).unwrap();
        let (mut on_board, mut in_model, mut buffers) =
            (HandleTable::default(), HandleTable::default(), HandleTable::default());
        let stage = &mut state.stages[0];
        (stage.texture, stage.tex_coord_index) = (Some(on_board.insert(TextureResource::new(texture.clone()))), 1);
        let buffer = buffers.insert(VertexResource::new(&vertices));
        let call = Draw::new(primitive, buffer);
        let draw = PreparedDraw::of_call(&state, &on_board, buffers.get(buffer).unwrap(), &call, false).unwrap();
        let [draw] = draw.try_into().unwrap();
        state.stages[0].texture = Some(in_model.insert(texture));
        let model = Context::new(&state, &in_model, &vertices, call.flags).unwrap();

        draw.batch.constants.0.iter().for_each(|&(number, value)| thread.set_constant(number, value));
        let transform = |source| {
            thread.give(0, source);
            let sent = thread.run(Program::Vertex);
            assert_eq!(sent.len(), draw.batch.assembly.record_words.index() + 1);
            let (record, end) = (stored(&sent), Transformed::unpack(sent[sent.len() - 1].value.pack()));
            assert!(end.outside || end.place.word() == record[0]);
            (record, end.outside)
        };
        let records =
            draw.batch.source.words().chunks(draw.batch.assembly.source_words.index()).map(transform).collect();
        Self { draw, model, records }
    }

    /// Runs the job that the assembler makes of the first primitive. Record `n` has the address `n`.
    fn assemble(&self, thread: &mut Interpreter) -> Vec<PortWord> {
        let batch = &self.draw.batch;
        let clipped = !batch.assembly.solid || self.records.iter().any(|&(_, outside)| outside);
        for corner in 0..3 {
            let (vertex, offset) = (corner.min(self.records.len() - 1), corner * inbox::CORNER);
            if clipped {
                thread.give(offset, &self.records[vertex].0);
                thread.give(
                    offset + inbox::SOURCE,
                    &batch.source.words()[vertex * batch.assembly.source_words.index()..][..4],
                );
            } else {
                thread.give(offset, &self.records[vertex].0[..1]);
                thread.give(offset + inbox::ADDRESS, &[vertex as u32]);
            }
        }
        thread.run(if clipped { Program::Clip } else { Program::Triangle })
    }

    /// What the model leaves of the first primitive.
    fn polygon(&self) -> Vec<ScreenVertex> {
        let corners = self.model.vertices.iter().map(|vertex| transform::transform_and_light(&self.model, vertex));
        assembly::to_screen(&self.model, corners.collect())
    }
}

/// A z as records hold it, so that rounding it down gives the nearest depth code.
fn centred(z: f64) -> f64 {
    z * (1.0 - two_to(-24)) + two_to(-25)
}

fn stored(sent: &[PortWord]) -> Vec<u32> {
    sent.iter().filter(|word| word.port == Port::Store).map(|word| word.value.value() as u32).collect()
}

/// The words of a TL record.
#[derive(Clone, Copy)]
struct Record<'a>(&'a [u32]);

/// How far a record may be from the model's vertex.
struct Bounds {
    /// In pixels, before it snaps.
    position: f64,
    z: f64,
    /// In codes, with the half of rounding.
    color: f64,
    uv: f64,
}

impl Record<'_> {
    fn snapped(self) -> I64Vec2 {
        let xy = i64::from(self.0[RecordWord::Place as usize].cast_signed());
        I64Vec2::new((xy & 0xffff) - 16384, (xy >> 16) + 16384)
    }

    /// 1/w, on the draw's own scale.
    fn rhw(self) -> f64 {
        let Rhw { exponent, mantissa } = Rhw::unpack(self.0[RecordWord::Rhw as usize].into());
        mantissa.value() as f64 * two_to(exponent.index() as i32)
    }

    fn check(self, expected: &ScreenVertex, bounds: &Bounds) {
        let number = |word: usize, fraction: u32| f64::from(self.0[word].cast_signed()) / two_to(fraction as i32);
        let position: DVec2 = self.snapped().as_dvec2() / 16.0;
        for axis in 0..2 {
            assert_near("the position", position[axis], expected.position[axis], 1.0 / 32.0 + bounds.position);
            let uv = number(RecordWord::ALL.len() + axis, UV_FRACTION);
            assert_near("a coordinate", uv, expected.attributes.uv[1][axis], bounds.uv);
        }
        assert_near("z", number(RecordWord::Z as usize, Z_FRACTION), centred(expected.z), bounds.z);
        for (word, expected) in
            [(RecordWord::Diffuse, expected.attributes.diffuse), (RecordWord::Specular, expected.attributes.specular)]
        {
            let found = color::unpack(Color(self.0[word as usize]));
            (0..4).for_each(|n| {
                assert_near(&format!("{word:?}[{n}]"), 255.0 * found[n], 255.0 * expected[n], bounds.color)
            });
        }
    }
}
