//! `ProcessVertices`: the engine's records come back to the host, and become floats again.

use hal6_api::{ClipFlags, Color, DrawFlags, ProcessedVertex, State, Vertex};
use hal6_protocol::command::Assembly;
use hal6_protocol::constants::{DrawConstant, Switches};
use hal6_protocol::layout::Packed;
use hal6_protocol::vertex::ProcessedWord;

use super::{Constants, Transform};
use crate::convert::fixed::two_to;
use crate::convert::{Batch, SourceVertices};

/// One call of `ProcessVertices` on vertices in model space.
pub struct Processing {
    pub batch: Batch,
    /// What the engine's w is multiplied by.
    scale: f64,
}

impl Processing {
    pub const RECORD_WORDS: usize = ProcessedWord::ALL.len();

    pub fn new(state: &State, source: &SourceVertices, flags: DrawFlags) -> Self {
        let viewport = &state.viewport;
        let last = [viewport.x + viewport.width - 1, viewport.y + viewport.height - 1];
        let transform = Transform::new(state, source, [[viewport.x, viewport.y], last]);
        let mut constants = Constants::default();
        transform.write(&mut constants, [0.0; 2]);
        if flags.do_not_clip {
            constants.set(DrawConstant::Planes, &[0]);
        }
        constants.set(DrawConstant::Sets, &[0]);
        let switches =
            Switches { process: true, ..super::colors(&mut constants, state, source, flags, state.fog_enable) };
        constants.set(DrawConstant::Switches, &[switches.word().into()]);

        let assembly = Assembly {
            source_words: source.words().into(),
            record_words: Self::RECORD_WORDS.into(),
            ..Assembly::default()
        };
        let batch =
            Batch { source: source.blob.clone(), used: 0..source.vertices.len(), list: None, assembly, constants };
        Self { batch, scale: transform.to_clip.scale }
    }

    /// Reads a vertex's record.
    pub fn decode(&self, vertex: &Vertex, record: &[u32]) -> ProcessedVertex {
        let word = |name: ProcessedWord| record[name as usize];
        let float = |name: ProcessedWord| f64::from(word(name) as i32) * two_to(record[name as usize + 1] as i32);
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
    pub fn copy(vertex: &Vertex) -> ProcessedVertex {
        let &Vertex { position, rhw, diffuse, specular, uv, .. } = vertex;
        let [sx, sy, sz] = position.to_array();
        ProcessedVertex { sx, sy, sz, rhw, diffuse, specular, uv, clip: ClipFlags::default() }
    }
}
