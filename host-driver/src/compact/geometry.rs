//! The geometry phase: the host's equivalent of the wide profile's assembler and binner. It follows indices, makes an
//! engine job of each vertex and each primitive, and stores the results. A *record* is a transformed and lit vertex.

use std::iter::zip;

use hal6_api::Result;
use hal6_protocol::engine::{Program, inbox};
use hal6_protocol::layout::Packed;
use hal6_protocol::port::{BoxEnd, Port, Reference, Transformed};
use hal6_protocol::state::Corner;

use super::board::{Board, invalid_reply};
use super::engine::{self, Job};
use crate::Transport;
use crate::convert::{Batch, PreparedDraw, corner_positions};

/// The vertices of some batches, once they are transformed.
pub struct Vertices {
    pub records: Vec<u32>,
    /// For each vertex of each batch: the offset of its record, and whether it needs clipping.
    offsets: Vec<Vec<(usize, bool)>>,
}

/// The words of a source vertex, counted from the first that is used.
fn source(batch: &Batch, vertex: usize) -> &[u32] {
    let words = batch.assembly.source_words.index();
    let number = batch.list.as_ref().map_or(batch.used.start + vertex, |list| list.half(vertex));
    &batch.source.words()[number * words..][..words]
}

/// Has the board transform and light each vertex that the batches use.
pub fn transform(board: &mut Board<impl Transport>, batches: &[&Batch]) -> Result<Vertices> {
    let all: Vec<(usize, usize)> = (0..batches.len())
        .flat_map(|batch| (0..batches[batch].used.len()).map(move |vertex| (batch, vertex)))
        .collect();
    let results = engine::run(board, Program::Vertex, all.len(), |number| {
        let (batch, vertex) = (batches[all[number].0], all[number].1);
        Job { constants: &batch.constants.0, inbox: source(batch, vertex).iter().copied().enumerate().collect() }
    })?;
    board.counted.vertices += all.len() as u64;

    let mut vertices = Vertices { records: Vec::new(), offsets: vec![Vec::new(); batches.len()] };
    for ((batch, _), words) in zip(all, results) {
        let whole = |(_, record): &(_, &[_])| record.len() == batches[batch].assembly.record_words.index();
        let (&(_, end), record) =
            words.split_last().filter(whole).ok_or_else(|| invalid_reply("record of a vertex"))?;
        vertices.offsets[batch].push((vertices.records.len(), Transformed::unpack(end.pack()).outside));
        vertices.records.extend(record.iter().map(|(_, word)| word.value() as u32));
    }
    Ok(vertices)
}

/// A shape that has survived clipping and culling.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub draw: usize,
    /// The offsets of its vertices' records.
    pub corners: [usize; 3],
    /// Its bounding box.
    pub first: Corner,
    pub last: BoxEnd,
}

/// All that is to be drawn, in order.
pub struct Binned {
    pub records: Vec<u32>,
    pub entries: Vec<Entry>,
}

/// A primitive's vertices, counted from the first that is used.
fn corners(draw: &PreparedDraw, n: usize) -> [usize; 3] {
    let positions = corner_positions(draw.primitive, n);
    positions.map(|position| draw.indices.as_ref().map_or(position, |list| list.half(position) - draw.batch.used.start))
}

/// Has the board transform, clip and cull the draws' primitives, and find their bounding boxes.
pub fn bin(board: &mut Board<impl Transport>, draws: &[PreparedDraw]) -> Result<Binned> {
    let Vertices { mut records, offsets } = transform(board, &Vec::from_iter(draws.iter().map(|draw| &draw.batch)))?;
    let primitives: Vec<(usize, [usize; 3])> = (draws.iter().enumerate())
        .flat_map(|(number, draw)| draw.primitives.clone().map(move |n| (number, corners(draw, n))))
        .collect();
    board.counted.triangles += primitives.len() as u64;
    let (plain, clipped): (Vec<usize>, Vec<usize>) = (0..primitives.len()).partition(|&number| {
        let (draw, corners) = primitives[number];
        draws[draw].batch.assembly.solid && corners.iter().all(|&vertex| !offsets[draw][vertex].1)
    });

    let mut results = vec![Vec::new(); primitives.len()];
    for (program, numbers) in [(Program::Triangle, plain), (Program::Clip, clipped)] {
        let sent = engine::run(board, program, numbers.len(), |job| {
            let (draw, corners) = primitives[numbers[job]];
            let (batch, mut words) = (&draws[draw].batch, Vec::new());
            for (corner, vertex) in corners.into_iter().enumerate() {
                let (first, record) = (corner * inbox::CORNER, &records[offsets[draw][vertex].0..]);
                if program == Program::Triangle {
                    // Instead of an address, the engine is given the corner's number.
                    words.extend([(first, record[0]), (first + inbox::ADDRESS, corner as u32)]);
                } else {
                    words.extend(zip(first.., record.iter().copied()).take(batch.assembly.record_words.index()));
                    words.extend(zip(first + inbox::SOURCE.., source(batch, vertex).iter().copied()).take(4));
                }
            }
            Job { constants: &batch.constants.0, inbox: words }
        })?;
        zip(numbers, sent).for_each(|(number, sent)| results[number] = sent);
    }

    let mut entries = Vec::new();
    for ((draw, corners), sent) in zip(primitives, results) {
        let (mut entry, polygon) = (Entry { draw, ..Entry::default() }, records.len());
        for (port, word) in sent {
            match port {
                Port::Store => records.push(word.value() as u32),
                Port::Corner0 | Port::Corner1 | Port::Corner2 => {
                    let Reference { address, in_polygon } = Reference::unpack(word.pack());
                    let offset = match in_polygon {
                        true => Some(polygon + address.index()),
                        false => corners.get(address.index()).map(|&vertex| offsets[draw][vertex].0),
                    };
                    let stored =
                        |offset: &usize| offset + draws[draw].batch.assembly.record_words.index() <= records.len();
                    entry.corners[port as usize - Port::Corner0 as usize] =
                        offset.filter(stored).ok_or_else(|| invalid_reply("corner of a primitive"))?;
                }
                Port::BoxMin => entry.first = Corner::unpack(word.pack()),
                Port::Bin => entries.push(Entry { last: BoxEnd::unpack(word.pack()), ..entry }),
                _ => {}
            }
        }
    }
    Ok(Binned { records, entries })
}
