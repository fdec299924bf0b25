//! `ProcessVertices`: the engine's records come back to the host, and become floats again.

use hal6_api::{ClipFlags, Color, DrawFlags, ProcessedVertex, Result, State, Vertex, Vertices};
use hal6_protocol::command::Assembly;
use hal6_protocol::vertex::ProcessedWord;

use super::draw::Batch;
use super::fixed::two_to;
use super::resource::VertexResource;
use super::transform::{Transform, scissor};
use super::vertices::SourceVertices;
use super::{constants, magnitude};

/// From this `RhwExponent` up, w has at most four bits, and so is 0 but for the rounding of the transform.
const ZERO_W_EXPONENT: i32 = -32;

/// One job of `ProcessVertices`, on vertices in model space.
pub struct Processing {
    batch: Batch,
    /// What the engine's w is multiplied by.
    scale: f64,
}

impl Processing {
    const RECORD_WORDS: usize = ProcessedWord::ALL.len();

    /// Processes a buffer. `run` has the board transform a batch, and gives its records.
    pub fn of_buffer(
        state: &State,
        buffer: &VertexResource,
        flags: DrawFlags,
        mut run: impl FnMut(&Batch) -> Result<Vec<u32>>,
    ) -> Result<Vec<ProcessedVertex>> {
        let vertices = buffer.vertices();
        state.check_lighting(vertices.format(), flags)?;
        if vertices.format().transformed {
            return Ok(vertices.iter().map(Self::copy).collect());
        }
        let mut processed = Vec::from_iter(vertices.iter().map(|vertex| ProcessedVertex::not_finite(vertex, flags)));
        let mut finite = Vec::from_iter((0..vertices.len()).filter(|&number| vertices[number].is_drawable()));
        let groups = magnitude::groups(finite.iter().map(|&number| magnitude::exponent(&vertices[number])));
        let group = |&number: &usize| groups[usize::from(magnitude::exponent(&vertices[number]))];
        finite.sort_by_key(group);
        for numbers in finite.chunk_by(|a, b| group(a) == group(b)) {
            let source = if numbers.len() == vertices.len() {
                buffer.source()
            } else {
                let copy = numbers.iter().map(|&number| vertices[number]).collect();
                &SourceVertices::after(&Vertices::new(vertices.format(), copy)?, None)
            };
            let job = Self::new(state, source, flags)?;
            for (&number, record) in numbers.iter().zip(run(&job.batch)?.chunks(Self::RECORD_WORDS)) {
                processed[number] = job.decode(&vertices[number], record);
            }
        }
        Ok(processed)
    }

    fn new(state: &State, source: &SourceVertices, flags: DrawFlags) -> Result<Self> {
        let transform = Transform::new(state, source, scissor(state, DrawFlags::default()));
        let constants = constants::of_processing(state, source, &transform, flags)?;
        let assembly = Assembly {
            source_words: source.words().into(),
            record_words: Self::RECORD_WORDS.into(),
            ..Assembly::default()
        };
        let batch = Batch {
            source: source.blob.clone(),
            transformed: false,
            used: 0..source.vertices.len(),
            list: None,
            assembly,
            constants,
        };
        Ok(Self { batch, scale: transform.to_clip.scale })
    }

    /// Reads a vertex's record.
    fn decode(&self, vertex: &Vertex, record: &[u32]) -> ProcessedVertex {
        let word = |name: ProcessedWord| record[name as usize];
        let w_is_zero = word(ProcessedWord::RhwExponent) as i32 >= ZERO_W_EXPONENT;
        let float = |name: ProcessedWord| match w_is_zero {
            true => f64::INFINITY,
            false => f64::from(word(name) as i32) * two_to(record[name as usize + 1] as i32),
        };
        ProcessedVertex {
            sx: float(ProcessedWord::X) as f32,
            sy: float(ProcessedWord::Y) as f32,
            sz: float(ProcessedWord::Z) as f32,
            rhw: (float(ProcessedWord::Rhw) * self.scale) as f32,
            diffuse: Color(word(ProcessedWord::Diffuse)),
            specular: Color(word(ProcessedWord::Specular)),
            uv: vertex.uv,
            clip: ClipFlags(word(ProcessedWord::Flags) as u8),
        }
    }

    /// A TL vertex needs no processing.
    fn copy(vertex: &Vertex) -> ProcessedVertex {
        let &Vertex { position, rhw, diffuse, specular, uv, .. } = vertex;
        let [sx, sy, sz] = position.to_array();
        ProcessedVertex { sx, sy, sz, rhw, diffuse, specular, uv, clip: ClipFlags::default() }
    }
}
