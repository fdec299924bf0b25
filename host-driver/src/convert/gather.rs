//! A draw whose indices pick a few scattered vertices of a large buffer. It is given a list of those, so that the
//! others are not transformed.

use hal6_protocol::extended::GATHERED_VERTICES;

use super::draw::PreparedDraw;
use crate::blob::Blob;

impl PreparedDraw {
    /// Splits this into draws that transform only the vertices that it uses, if that saves enough of them.
    pub(super) fn gathered(self, indices: &[u16]) -> Vec<Self> {
        let range = self.batch.used.clone();
        // A list of primitives can be cut anywhere, so it may use any number of vertices.
        let step = if self.primitive == self.primitive.list() { self.primitive.corners() } else { indices.len() };
        let mut numbers = vec![None; range.len()];
        let mut parts: Vec<(Vec<u16>, Vec<u16>)> = vec![Default::default()];
        for group in indices.chunks(step) {
            if let Some((list, _)) = parts.last().filter(|(list, _)| !list.is_empty())
                && list.len() + step > GATHERED_VERTICES
            {
                list.iter().for_each(|&index| numbers[usize::from(index) - range.start] = None);
                parts.push(Default::default());
            }
            let (list, renumbered) = parts.last_mut().expect("there is at least one");
            renumbered.extend(group.iter().map(|&index| {
                *numbers[usize::from(index) - range.start].get_or_insert_with(|| {
                    list.push(index);
                    (list.len() - 1) as u16
                })
            }));
        }

        let transformed: usize = parts.iter().map(|(list, _)| list.len()).sum();
        if transformed >= range.len() - range.len() / 32 || parts[0].0.len() > GATHERED_VERTICES {
            return vec![self];
        }
        let whole = parts.len() == 1;
        let draw = |(list, renumbered): &(Vec<u16>, Vec<u16>)| {
            let mut draw = self.clone();
            (draw.batch.used, draw.batch.list) = (0..list.len(), Some(Blob::of_halves(list)));
            (draw.batch.assembly.first_index, draw.indices) = (0.into(), Some(Blob::of_halves(renumbered)));
            if !whole {
                draw.primitives = 0..renumbered.len() / step;
            }
            draw
        };
        parts.iter().map(draw).collect()
    }
}
